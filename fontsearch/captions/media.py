"""Ask the system's ffmpeg about a recording, and run it."""

import math
import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from fontsearch.captions.watchdog import Watchdog
from fontsearch.errors import FontsearchError
from fontsearch.progress import Progress

INSTALL_FFMPEG = (
    "install a full ffmpeg (apt-get install ffmpeg; or brew install ffmpeg-full, and put "
    "$(brew --prefix ffmpeg-full)/bin first on PATH)"
)
_LATE_START = 0.25
USUAL_RATE = Fraction(30)
# Captions cannot keep time on fewer frames a second. A rate above the last is only a clock's tick.
_SLOWEST_RATE, _SCREEN_RATE, _FASTEST_RATE = 10, 60, 240
# libavformat 60.16, of ffmpeg 6.1.
_FIRST_TO_ROTATE_MKV = 60 << 16 | 16 << 8


class _SideData(msgspec.Struct):
    rotation: float = 0
    dv_profile: int = 0


class Stream(msgspec.Struct):
    index: int
    codec_type: str = ""
    codec_name: str = ""
    width: int = 0
    height: int = 0
    sample_aspect_ratio: str = "1:1"
    avg_frame_rate: str = "0/0"
    r_frame_rate: str = "0/0"
    pix_fmt: str = ""
    color_transfer: str = ""
    channels: int = 0
    disposition: dict[str, int] = {}
    tags: dict[str, str] = {}
    side_data_list: list[_SideData] = []

    @property
    def rotation(self) -> float:
        return sum(data.rotation for data in self.side_data_list) % 360

    @property
    def needs_dolby_vision(self) -> bool:
        """Profile 5 has no picture that other decoders show in the right colours."""
        return any(data.dv_profile == 5 for data in self.side_data_list)


class _Container(msgspec.Struct):
    start_time: float = 0
    duration: float = 0
    tags: dict[str, str] = {}


class _Packet(msgspec.Struct):
    pts_time: float = 0
    duration_time: float = 0


class _Library(msgspec.Struct):
    name: str
    version: int


class _Report(msgspec.Struct):
    streams: list[Stream] = []
    packets: list[_Packet] = []
    library_versions: list[_Library] = []
    format: _Container = msgspec.field(default_factory=_Container)
    log: bytes = b""


class Media(NamedTuple):
    path: Path
    duration: float
    streams: list[Stream]
    timecode: str | None = None
    tags: Sequence[str] = ()
    """The names of its metadata."""

    def of_type(self, kind: str) -> list[Stream]:
        # An album cover is stored as a video stream.
        streams = (stream for stream in self.streams if not stream.disposition.get("attached_pic"))
        return [stream for stream in streams if stream.codec_type == kind]

    @property
    def frame(self) -> tuple[int, int] | None:
        """The picture as it is shown: in square pixels, and turned as a phone asks."""
        for video in self.of_type("video"):
            across, _, down = video.sample_aspect_ratio.partition(":")
            stretch = int(across) / int(down) if down.isdecimal() and int(across) * int(down) else 1
            width, height = round(video.width * stretch), video.height
            turns = round(video.rotation / 90)
            if width and height:
                return (height, width) if turns % 2 else (width, height)
        return None

    @property
    def frame_rate(self) -> Fraction | None:
        """A steady rate for the picture, which a phone or a screen recorder does not keep."""
        for video in self.of_type("video"):
            mean, nominal = _rate(video.avg_frame_rate), _rate(video.r_frame_rate)
            if math.isclose(nominal, 2 * mean, rel_tol=0.001):
                nominal /= 2  # Interlaced video may count fields.
            # Uneven frames make ffprobe name a multiple of their rate.
            if _SLOWEST_RATE <= nominal <= max(_SCREEN_RATE, 1.05 * mean):
                return nominal
            return USUAL_RATE * max(1, math.ceil(0.95 * mean / USUAL_RATE))
        return None


def _rate(text: str) -> Fraction:
    rate = Fraction(0 if text.endswith("/0") else text)
    return rate if rate <= _FASTEST_RATE else Fraction(0)


def has_ffmpeg() -> bool:
    return all(map(shutil.which, ("ffmpeg", "ffprobe")))


def mkv_keeps_rotation() -> bool:
    versions = _report("-show_library_versions").library_versions
    return any(v.name == "libavformat" and v.version >= _FIRST_TO_ROTATE_MKV for v in versions)


def built_with(parts: Literal["filters", "encoders"]) -> set[str]:
    """The names that ffmpeg lists, each after a column of flags."""
    done = _ask("ffmpeg", "-hide_banner", f"-{parts}")
    if done.returncode:
        raise FfmpegError(_last_words(done.stderr))
    rows = map(str.split, done.stdout.decode(errors="replace").splitlines())
    return {row[1] for row in rows if len(row) > 1}


def source(path: Path) -> list[str]:
    """The arguments that open a file, and keep a playlist in disguise off the network."""
    return ["-protocol_whitelist", "file", "-i", f"file:{path.absolute()}"]


def probe(path: Path, remedy: str = "give a recording") -> Media:
    report = _report("-show_streams", "-show_format", *source(path))
    media = Media(path, 0, report.streams, _timecode(report), list(report.format.tags))
    if media.of_type("audio") or media.of_type("video"):
        return media._replace(duration=_duration(path, report))
    raise FontsearchError(f"{path}: is not audio or video that ffmpeg reads; {remedy}")


def _ask(*command: str) -> "subprocess.CompletedProcess[bytes]":
    return subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL)


def _report(*arguments: str) -> _Report:
    """What ffprobe says, which is nothing if it fails."""
    done = _ask("ffprobe", "-v", "warning", "-of", "json", *arguments)
    text = "{}" if done.returncode else done.stdout.decode(errors="replace")
    report = msgspec.json.decode(text, type=_Report, strict=False)
    report.log = done.stderr
    return report


def _duration(path: Path, report: _Report) -> float:
    start, stated = report.format.start_time, report.format.duration
    # A browser's recording states no length, and a guess from the bit rate may be far out.
    if not stated or b"Estimating duration from bitrate" in report.log:
        return _measured(path) or stated
    # Of files that start late, some state their length and others the time at which they end.
    if _LATE_START < start < stated:
        return min(stated, _end(path, stated) or stated)
    return stated


def _measured(path: Path) -> float:
    """The length, by reading every packet."""
    nowhere = "-c", "copy", "-sn", "-f", "null", "-"
    done = _ask("ffmpeg", "-v", "quiet", "-progress", "pipe:1", *source(path), *nowhere)
    return max(map(int, re.findall(rb"out_time_us=(\d+)", done.stdout)), default=0) / 1e6


def _end(path: Path, near: float, *selection: str) -> float:
    """When the last packet ends, counted from the file's start, or 0 if none is found."""
    entries = "packet=pts_time,duration_time:format=start_time"
    report = _report(
        *selection, "-read_intervals", f"+{near}%", "-show_entries", entries, *source(path)
    )
    ends = (
        each.pts_time + each.duration_time - report.format.start_time for each in report.packets
    )
    return max([0, *ends])


def seconds_after_picture(media: Media) -> float:
    """How long the sound goes on after the last frame, as it does over a screen that is still."""
    video = media.of_type("video")[0]
    end = _end(media.path, media.duration, "-select_streams", str(video.index))
    return max(0, media.duration - end) if end else 0


def _timecode(report: _Report) -> str | None:
    holders: list[Stream | _Container] = [*report.streams, report.format]
    found = (text for h in holders for key, text in h.tags.items() if key.lower() == "timecode")
    return next((text for text in found if re.fullmatch(r"\d\d(:\d\d){2}[:;.]\d+", text)), None)


def run_ffmpeg(
    arguments: Sequence[str], folder: Path, duration: float, progress: Progress, dog: Watchdog
) -> None:
    """Run in `folder`, so that filters can name its files without any quoting."""
    command = ["ffmpeg", "-nostdin", "-y", "-v", "error", "-progress", "pipe:1", *arguments]
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=log) as ffmpeg,
        dog.watching(ffmpeg.pid),
    ):
        try:
            for line in ffmpeg.stdout or ():
                key, _, value = line.strip().partition(b"=")
                if key == b"out_time_us" and value.isdigit():
                    progress(min(int(value) / 1e6, duration), duration)
            ffmpeg.wait()
        except BaseException:
            ffmpeg.kill()
            ffmpeg.wait()
            raise
        log.seek(0)
        complaints = log.read()
        # ffmpeg 5 ends with 0 when only the end of the file could not be written.
        if ffmpeg.returncode or b"Error writing trailer" in complaints:
            raise FfmpegError(_last_words(complaints))
    progress(duration, duration)


def _last_words(log: bytes) -> str:
    return "; ".join(log.decode(errors="replace").strip().splitlines()[-2:]) or "it was stopped"


class FfmpegError(Exception):
    """What ffmpeg said as it failed."""


class LackingError(Exception):
    """ffmpeg is missing, or a part of it that an output needs."""
