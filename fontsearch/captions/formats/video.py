"""Write video: MKV with a track, MP4 with the captions burned in, or MOV of the captions alone."""

import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

from fontsearch.captions.formats.ass_writer import ass_bytes
from fontsearch.captions.look import Look
from fontsearch.captions.media import (
    INSTALL_FFMPEG,
    FfmpegError,
    Media,
    built_with,
    run_ffmpeg,
    source,
)
from fontsearch.captions.output.destination import Destination
from fontsearch.captions.output.watchdog import Watchdog, watchdog
from fontsearch.captions.typesetting.embedding import Subset
from fontsearch.captions.typesetting.layout import SetCue
from fontsearch.captions.typesetting.typeface import Typeface
from fontsearch.errors import FontsearchError
from fontsearch.progress import Progress, no_progress

_SCRIPT = "captions.ass"
# Not `subtitles=`, which shapes joined scripts wrongly.
_DRAW = f"ass={_SCRIPT}:fontsdir=fonts"
_TRIAL_SECONDS = 0.5
_USUAL_RATE = "30"
_BACKDROP = "0x30343c"
_MP4_SOUND = {"aac", "mp3", "ac3", "eac3", "alac"}
_MKV_SUBTITLES = {"ass", "subrip", "webvtt", "dvd_subtitle", "hdmv_pgs_subtitle", "dvb_subtitle"}


def check_video(destination: Destination, look: Look, media: Media | None, *, trial: bool) -> None:
    """Refuse what this ffmpeg cannot do. A `trial` also writes a moment of the video to scratch."""
    arguments = _arguments(destination.kind, [], look, media, _TRIAL_SECONDS)
    with _explained(destination.path):
        codecs = {value for option, value in pairwise(arguments) if option.startswith("-c:")}
        encoders = codecs - {"copy"}
        lacking = sorted(encoders and encoders - built_with("encoders"))
        if destination.kind != ".mkv" and "ass" not in built_with("filters"):
            lacking.insert(0, "libass")
        if lacking:
            raise FontsearchError(
                f"{destination.path}: needs {' and '.join(lacking)}, which the ffmpeg on PATH was "
                f"built without; {INSTALL_FFMPEG}, or write .ass, .vtt or a folder of PNGs"
            )
        if trial:
            with watchdog() as dog:
                folder = _scratch(dog, {_SCRIPT: ass_bytes([], {}, look, embed=False)})
                run_ffmpeg(
                    [*arguments, "-t", str(_TRIAL_SECONDS), "trial"], folder, 0, no_progress, dog
                )


def write_video(
    destination: Destination,
    cues: Sequence[SetCue],
    fonts: Mapping[Typeface, Subset],
    look: Look,
    media: Media | None,
    progress: Progress,
) -> None:
    last = max((cue.cue.end for cue in cues), default=1.0)
    duration = media.duration if media and media.duration else last
    if destination.kind == ".mov":
        duration = max(duration, last)
    files = {f"fonts/{subset.family}{subset.suffix}": subset.data for subset in fonts.values()}
    arguments = _arguments(destination.kind, list(files), look, media, duration)
    with _explained(destination.path), destination.drafts() as (draft_of, dog):
        draft = draft_of(destination.path)
        folder = _scratch(dog, {_SCRIPT: ass_bytes(cues, fonts, look, embed=False), **files})
        run_ffmpeg([*arguments, f"file:{draft.absolute()}"], folder, duration, progress, dog)


@contextmanager
def _explained(out: Path) -> Iterator[None]:
    try:
        yield
    except FfmpegError as error:
        raise FontsearchError(
            f"{out}: ffmpeg could not write it ({error}); check the recording and the free "
            "space, or choose another kind of output"
        ) from error


def _scratch(dog: Watchdog, files: Mapping[str, bytes]) -> Path:
    folder = Path(tempfile.gettempdir(), f"fontsearch-{os.urandom(8).hex()}")
    dog.remove_later(folder)
    folder.mkdir(mode=0o700)
    (folder / "fonts").mkdir()
    for name, data in files.items():
        (folder / name).write_bytes(data)
    return folder


def _arguments(
    kind: str, fonts: list[str], look: Look, media: Media | None, duration: float
) -> list[str]:
    if kind == ".mkv":
        return [*_with_track(media, fonts), "-f", "matroska"]
    if kind == ".mov":
        return [*_transparent(media, look, duration), "-f", "mov"]
    return [*_burned(media, look, duration), "-f", "mp4"]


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
