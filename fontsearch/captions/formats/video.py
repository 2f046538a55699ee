"""Write video: MKV with a track, MP4 with the captions burned in, or MOV of the captions alone."""

import os
import re
import tempfile
from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

from fontsearch.captions.cue import clock
from fontsearch.captions.formats.ass import ass_bytes, ass_fonts
from fontsearch.captions.formats.base import Format, Track
from fontsearch.captions.media import (
    USUAL_RATE,
    LackingError,
    Media,
    Stream,
    built_with,
    mkv_keeps_rotation,
    run_ffmpeg,
    seconds_after_picture,
    source,
)
from fontsearch.captions.tonemap import HDR_TRANSFERS, colour_table
from fontsearch.captions.watchdog import Watchdog, watchdog
from fontsearch.errors import FontsearchError
from fontsearch.progress import Progress, no_progress

_SCRIPT = "captions.ass"
# Not `subtitles=`, which shapes joined scripts wrongly.
_DRAW = f"ass={_SCRIPT}:fontsdir=fonts"
_TRIAL_SECONDS = 0.5
_MOST_HOURS = 24
_UNNOTICED_SECONDS = 0.1
_BACKDROP = "0x30343c"
_COLOUR_TABLE = "colours.cube"
_TONE_MAP = f"format=gbrp12,lut3d={_COLOUR_TABLE},sidedata=delete"
_RGB_TO_BT709 = (
    "setparams=color_primaries=bt709:color_trc=bt709,scale=out_color_matrix=bt709:out_range=tv,"
    "format=yuv420p,setparams=colorspace=bt709:range=tv"
)
_QUALITY = ["-preset", "veryfast", "-crf", "18"]
_BROWSER_SOUND = {"aac", "mp3"}
# AAC spells out any other layout, such as AC-3's "5.1(side)", in a way that browsers refuse.
_BROWSER_LAYOUTS = "aformat=channel_layouts=mono|stereo|5.1|7.1"
_MKV_SUBTITLES = {"ass", "subrip", "webvtt", "dvd_subtitle", "hdmv_pgs_subtitle", "dvb_subtitle"}


class _Video(Format):
    needs_ffmpeg = True
    outlasts_recording = False

    def options(self, track: Track, fonts: list[str], duration: float) -> list[str]:
        """ffmpeg's arguments, all but the output's name."""
        raise NotImplementedError

    def filter_files(self, track: Track) -> dict[str, bytes]:
        """What the options name, besides the script and its fonts."""
        return {}

    def check(self, track: Track, *, trial: bool) -> None:
        pairs = pairwise(self.options(track, [], _TRIAL_SECONDS))
        encoders = {value for option, value in pairs if option.startswith("-c:")} - {"copy"}
        lacking = sorted(encoders and encoders - built_with("encoders"))
        if not self.carries_fonts and "ass" not in built_with("filters"):
            lacking.insert(0, "libass")
        if parts := " and ".join(lacking):
            raise LackingError(f"needs {parts}, which the ffmpeg on PATH was built without")
        if trial:
            with watchdog() as dog:
                output = ["-t", str(_TRIAL_SECONDS), "trial"]
                self._run(track, _TRIAL_SECONDS, output, no_progress, dog)

    def write(self, track: Track, draft_of: Callable[[Path], Path], dog: Watchdog) -> None:
        last = max((cue.end for cue in track.cues), default=1.0)
        duration = (track.media and track.media.duration) or last
        duration = max(duration, last) if self.outlasts_recording else duration
        # A mistyped time would otherwise be drawn for days.
        if self.is_pictures and duration == last > _MOST_HOURS * 3600:
            raise FontsearchError(
                f"{track.path}: would run to the last cue's end at {clock(last)}, over "
                f"{_MOST_HOURS} hours; correct that cue's times"
            )
        output = [f"file:{draft_of(track.path).absolute()}"]
        self._run(track, duration, output, track.reporter.stage("Writing video"), dog)

    def _run(
        self, track: Track, duration: float, output: list[str], progress: Progress, dog: Watchdog
    ) -> None:
        fonts = ass_fonts(track)
        files = {f"fonts/{subset.family}{subset.suffix}": subset.data for subset in fonts.values()}
        options = self.options(track, list(files), duration)
        files[_SCRIPT] = ass_bytes(track, fonts, embed=False)
        files |= self.filter_files(track)
        folder = Path(tempfile.gettempdir(), f"fontsearch-{os.urandom(8).hex()}")
        dog.remove_later(folder)
        folder.mkdir(mode=0o700)
        (folder / "fonts").mkdir()
        for name, data in files.items():
            (folder / name).write_bytes(data)
        if track.media and self.is_pictures:
            _extract_attachments(track.media, folder, dog)
        run_ffmpeg([*options, *output], folder, duration, progress, dog)


class Matroska(_Video):
    """Every stream is copied as it is. Ours is the first subtitle track, and the default."""

    name, suffix = "MKV", ".mkv"
    carries_fonts = True

    def write(self, track: Track, draft_of: Callable[[Path], Path], dog: Watchdog) -> None:
        if track.media and _to_turn(track.media.of_type("video")):
            track.reporter.note(
                f"{track.media.path}: is encoded again to stand upright, since this ffmpeg cannot "
                "put a rotation in MKV; ffmpeg 6.1 or later copies it as it is"
            )
        super().write(track, draft_of, dog)

    def options(self, track: Track, fonts: list[str], duration: float) -> list[str]:
        media = track.media
        # Packets without a time, as AVI has them, cannot go into Matroska.
        arguments = ["-i", _SCRIPT, *(["-fflags", "+genpts", *source(media.path)] if media else [])]
        video, audio, subtitles, attached = (
            media.of_type(kind) if media else []
            for kind in ("video", "audio", "subtitle", "attachment")
        )
        subtitles = [s for s in subtitles if s.codec_name in {*_MKV_SUBTITLES, "mov_text"}]
        for stream in (*video, *audio, None, *subtitles, *attached):
            arguments += ["-map", f"1:{stream.index}" if stream else "0:0"]
        arguments += ["-c", "copy", "-disposition:s:0", "default"]
        arguments += ["-metadata:s:s:0", "title=Captions"]
        for number, stream in _to_turn(video).items():
            # ffmpeg turns what it decodes, and keeps its bit depth and colours.
            encoder = "libx265" if stream.codec_name == "hevc" else "libx264"
            arguments += [f"-c:v:{number}", encoder, *_QUALITY]
        for number, stream in enumerate(subtitles, 1):
            arguments += [f"-disposition:s:{number}", "0"]
            arguments += [f"-c:s:{number}", "srt"] if stream.codec_name == "mov_text" else []
        for number, name in enumerate(fonts, len(attached)):
            arguments += ["-attach", name, f"-metadata:s:t:{number}", f"mimetype=font/{name[-3:]}"]
        return [*arguments, *_metadata(media, 1), "-f", "matroska"]


class Mp4(_Video):
    """H.264 that a browser plays: progressive, in ordinary range, with AAC or MP3 sound."""

    name, suffix = "MP4", ".mp4"

    def check(self, track: Track, *, trial: bool) -> None:
        if track.media and any(v.needs_dolby_vision for v in track.media.of_type("video")[:1]):
            raise FontsearchError(
                f"{track.media.path}: is Dolby Vision profile 5, whose colours would come out "
                "wrong; write .mkv, which copies the picture"
            )
        super().check(track, trial=trial)

    def filter_files(self, track: Track) -> dict[str, bytes]:
        transfer = _hdr_transfer(track.media)
        return {_COLOUR_TABLE: colour_table(transfer)} if transfer else {}

    def options(self, track: Track, fonts: list[str], duration: float) -> list[str]:
        look, media = track.look, track.media
        # H.264 as players know it needs even sides.
        width, height = (side + side % 2 for side in look.dimensions)
        arguments = source(media.path) if media else []
        if media and media.frame:
            picture = _picture(media, media.frame, width, height)
        else:
            picture = _blank(_BACKDROP, (width, height), USUAL_RATE, duration)
        graph = f"{picture},format=yuv420p,{_DRAW}[picture]"
        arguments += ["-filter_complex", graph, "-map", "[picture]"]
        for number, sound in enumerate(media.of_type("audio") if media else []):
            arguments += ["-map", f"0:{sound.index}", f"-c:a:{number}"]
            if sound.codec_name in _BROWSER_SOUND:
                arguments.append("copy")
            else:
                arguments += ["aac", f"-filter:a:{number}", _BROWSER_LAYOUTS]
                arguments += [f"-b:a:{number}", f"{96 * min(sound.channels or 2, 6)}k"]
        encoder = ["-c:v", "libx264", *_QUALITY]
        return [*arguments, *encoder, *_metadata(media, 0), "-movflags", "+faststart", "-f", "mp4"]


class QuickTime(_Video):
    """QuickTime Animation: lossless, and a frame like the one before it costs next to nothing."""

    name, suffix = "MOV", ".mov"
    outlasts_recording = True

    def options(self, track: Track, fonts: list[str], duration: float) -> list[str]:
        look, media = track.look, track.media
        rate = (media and media.frame_rate) or USUAL_RATE
        timecode = ["-timecode", media.timecode] if media and media.timecode else []
        # Soft edges take on the colour beneath them, though it is transparent.
        clear = _blank(f"0x{bytes(look.outline_rgb).hex()}@0", look.dimensions, rate, duration)
        picture = ["-f", "lavfi", "-i", f"{clear},format=argb", "-vf", f"{_DRAW}:alpha=1"]
        return [*picture, "-c:v", "qtrle", "-g", "300", *timecode, "-f", "mov"]


def _picture(media: Media, frame: tuple[int, int], width: int, height: int) -> str:
    """The filters that make a recording's picture ready to be drawn on."""
    video, zoom = media.of_type("video")[0], min(width / frame[0], height / frame[1])
    across, down = (max(2, 2 * round(side * zoom / 2)) for side in frame)
    # Frames that are not marked as interlaced pass through bwdif untouched.
    picture = f"[0:{video.index}]bwdif=send_frame:deint=interlaced,scale={across}:{down}"
    if _hdr_transfer(media):
        picture += f":in_color_matrix=bt2020,{_TONE_MAP},{_RGB_TO_BT709}"
    elif re.search("rgb|bgr|gbr|pal", video.pix_fmt):
        picture += f",format=gbrp,{_RGB_TO_BT709}"
    # A screen recorder stores no frames while nothing moves, and captions need some to be drawn on.
    picture += f",setsar=1,pad={width}:{height}:-1:-1,fps={media.frame_rate}:start_time=0"
    if (still := seconds_after_picture(media)) > _UNNOTICED_SECONDS:
        picture += f",tpad=stop_mode=clone:stop_duration={still:.3f}"
    return picture


def _metadata(media: Media | None, number: int) -> list[str]:
    """That of ffmpeg's input `number`, but for where it was filmed, as the video is for sharing."""
    if not media:
        return []
    places = (tag for tag in media.tags if "location" in tag.lower())
    cleared = (argument for tag in places for argument in ("-metadata", f"{tag}="))
    return ["-map_metadata", str(number), *cleared]


def _extract_attachments(media: Media, folder: Path, dog: Watchdog) -> None:
    """An MKV carries the fonts of its signs. libass passes over a file that is not a font."""
    dumps = [
        argument
        for stream in media.of_type("attachment")
        for argument in (f"-dump_attachment:{stream.index}", f"fonts/attached-{stream.index}")
    ]
    if dumps:
        nothing = ["-t", "0", "-c", "copy", "-sn", "-f", "null", "-"]
        run_ffmpeg([*dumps, *source(media.path), *nothing], folder, 0, no_progress, dog)


def _to_turn(videos: list[Stream]) -> dict[int, Stream]:
    """Those whose rotation MKV would lose, by their place among the videos."""
    turned = {number: video for number, video in enumerate(videos) if video.rotation}
    return {} if not turned or mkv_keeps_rotation() else turned


def _hdr_transfer(media: Media | None) -> str | None:
    videos = media.of_type("video")[:1] if media else []
    return next((v.color_transfer for v in videos if v.color_transfer in HDR_TRANSFERS), None)


def _blank(colour: str, size: tuple[int, int], rate: Fraction, duration: float) -> str:
    return f"color=c={colour}:s={size[0]}x{size[1]}:r={rate}:d={duration:.3f}"
