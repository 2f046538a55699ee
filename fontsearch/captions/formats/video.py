"""Write video: MKV with a track, MP4 with the captions burned in, or MOV of the captions alone."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from fontsearch.captions.embedding import Subset
from fontsearch.captions.formats.ass_writer import ass_bytes
from fontsearch.captions.layout import SetCue
from fontsearch.captions.look import Look
from fontsearch.captions.media import FfmpegError, Media, run_ffmpeg, source
from fontsearch.captions.typeface import Typeface
from fontsearch.errors import FontsearchError
from fontsearch.speech import Progress
from fontsearch.storage import replacing

_SCRIPT = "captions.ass"
# Not `subtitles=`, which shapes joined scripts wrongly.
_DRAW = f"ass={_SCRIPT}:fontsdir=fonts"
_USUAL_RATE = "30"
_BACKDROP = "0x30343c"
_MP4_SOUND = {"aac", "mp3", "ac3", "eac3", "alac"}
_MKV_SUBTITLES = {"ass", "subrip", "webvtt", "dvd_subtitle", "hdmv_pgs_subtitle", "dvb_subtitle"}


def write_video(
    out: Path,
    cues: Sequence[SetCue],
    fonts: Mapping[Typeface, Subset],
    look: Look,
    media: Media | None,
    progress: Progress,
) -> None:
    last = max((cue.cue.end for cue in cues), default=1.0)
    duration = media.duration if media and media.duration else last
    with tempfile.TemporaryDirectory(prefix="fontsearch-") as scratch, replacing(out) as draft:
        folder = Path(scratch)
        (folder / "fonts").mkdir()
        (folder / _SCRIPT).write_bytes(ass_bytes(cues, fonts, look, embed=False))
        files = [f"fonts/{subset.family}{subset.suffix}" for subset in fonts.values()]
        for name, subset in zip(files, fonts.values(), strict=True):
            (folder / name).write_bytes(subset.data)
        match out.suffix.lower():
            case ".mkv":
                arguments = _with_track(media, files)
            case ".mov":
                duration = max(duration, last)
                arguments = _transparent(media, look, duration)
            case _:
                arguments = _burned(media, look, duration)
        try:
            run_ffmpeg([*arguments, f"file:{draft.absolute()}"], folder, duration, progress)
        except FfmpegError as error:
            raise FontsearchError(
                f"{out}: ffmpeg could not write it ({error}); check the recording, the free "
                "space, and that ffmpeg was built with libass and libx264"
            ) from error


def _with_track(media: Media | None, fonts: list[str]) -> list[str]:
    """Every stream is copied as it is. Ours is the first subtitle track, and the default."""
    # Packets without a time, as AVI has them, cannot go into Matroska.
    arguments = ["-i", _SCRIPT, *(["-fflags", "+genpts", *source(media.path)] if media else [])]
    video, audio, subtitles, attached = (
        media.of_type(kind) if media else []
        for kind in ("video", "audio", "subtitle", "attachment")
    )
    subtitles = [s for s in subtitles if s.codec_name in {*_MKV_SUBTITLES, "mov_text"}]
    for stream in (*video, *audio, None, *subtitles, *attached):
        arguments += ["-map", f"1:{stream.index}" if stream else "0:0"]
    arguments += ["-c", "copy", "-disposition:s:0", "default", "-metadata:s:s:0", "title=Captions"]
    for number, stream in enumerate(subtitles, 1):
        arguments += [f"-disposition:s:{number}", "0"]
        arguments += [f"-c:s:{number}", "srt"] if stream.codec_name == "mov_text" else []
    for number, name in enumerate(fonts, len(attached)):
        arguments += ["-attach", name, f"-metadata:s:t:{number}", f"mimetype=font/{name[-3:]}"]
    return [*arguments, *(["-map_metadata", "1"] if media else [])]


def _blank(colour: str, size: tuple[int, int], rate: str, duration: float) -> str:
    return f"color=c={colour}:s={size[0]}x{size[1]}:r={rate}:d={duration:.3f}"


def _burned(media: Media | None, look: Look, duration: float) -> list[str]:
    # H.264 as players know it needs even sides.
    width, height = (side + side % 2 for side in look.dimensions)
    arguments = source(media.path) if media else []
    if media and media.frame:
        zoom = min(width / media.frame[0], height / media.frame[1])
        across, down = (2 * round(side * zoom / 2) for side in media.frame)
        picture = (
            f"[0:{media.of_type('video')[0].index}]scale={across}:{down},setsar=1,"
            f"pad={width}:{height}:-1:-1"
        )
    else:
        picture = _blank(_BACKDROP, (width, height), _USUAL_RATE, duration)
    arguments += [
        "-filter_complex",
        f"{picture},format=yuv420p,{_DRAW}[picture]",
        "-map",
        "[picture]",
    ]
    for number, sound in enumerate(media.of_type("audio") if media else []):
        codec = "copy" if sound.codec_name in _MP4_SOUND else "aac"
        arguments += ["-map", f"0:{sound.index}", f"-c:a:{number}", codec]
    return [
        *arguments,
        "-c:v",
        "libx264",
        "-preset",
        "veryfast",
        "-crf",
        "18",
        "-movflags",
        "+faststart",
    ]


def _transparent(media: Media | None, look: Look, duration: float) -> list[str]:
    """QuickTime Animation: lossless, and a frame like the one before it costs next to nothing."""
    rates = [video.avg_frame_rate for video in media.of_type("video")] if media else []
    rate = next((rate for rate in rates if not rate.startswith("0")), _USUAL_RATE)
    # Soft edges take on the colour beneath them, though it is transparent.
    clear = _blank(f"0x{bytes(look.outline_rgb).hex()}@0", look.dimensions, rate, duration)
    return [
        "-f",
        "lavfi",
        "-i",
        f"{clear},format=argb",
        "-vf",
        f"{_DRAW}:alpha=1",
        "-c:v",
        "qtrle",
        "-g",
        "300",
    ]
