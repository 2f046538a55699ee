"""Ask the system's ffmpeg about a recording, and run it."""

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


class Media(NamedTuple):
    path: Path
    duration: float
    streams: list[Stream]
    timecode: str | None = None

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
        for video in self.of_type("video"):
            mean, nominal = _rate(video.avg_frame_rate), _rate(video.r_frame_rate)
            # A phone's mean is a little off its nominal rate. Interlaced video may count fields.
            rate = nominal if not mean or abs(nominal - mean) < mean / 20 else mean
            if rate:
                return rate
        return None


def _rate(text: str) -> Fraction:
    return Fraction(0 if text.endswith("/0") else text)


def has_ffmpeg() -> bool:
    return all(map(shutil.which, ("ffmpeg", "ffprobe")))


def mkv_keeps_rotation() -> bool:
    versions = _report("-show_library_versions").library_versions
    return any(v.name == "libavformat" and v.version >= _FIRST_TO_ROTATE_MKV for v in versions)


def built_with(parts: Literal["filters", "encoders"]) -> set[str]:
    """The names that ffmpeg lists, each after a column of flags."""
    command = ["ffmpeg", "-hide_banner", f"-{parts}"]
    done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL)
    if done.returncode:
        raise FfmpegError(_last_words(done.stderr))
    rows = map(str.split, done.stdout.decode(errors="replace").splitlines())
    return {row[1] for row in rows if len(row) > 1}


def source(path: Path) -> list[str]:
    """The arguments that open a file, and keep a playlist in disguise off the network."""
    return ["-protocol_whitelist", "file", "-i", f"file:{path.absolute()}"]


def probe(path: Path, remedy: str = "give a recording") -> Media:
    report = _report("-show_streams", "-show_format", *source(path))
    media = Media(path, _duration(path, report.format), report.streams, _timecode(report))
    if media.of_type("audio") or media.of_type("video"):
        return media
    raise FontsearchError(f"{path}: is not audio or video that ffmpeg reads; {remedy}")


def _report(*arguments: str) -> _Report:
    """What ffprobe says, which is nothing if it fails."""
    command = ["ffprobe", "-v", "error", "-of", "json", *arguments]
    done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL)
    text = "{}" if done.returncode else done.stdout.decode(errors="replace")
    return msgspec.json.decode(text, type=_Report, strict=False)


def _duration(path: Path, container: _Container) -> float:
    """Of files that start late, some state their length and others the time at which they end."""
    start, stated = container.start_time, container.duration
    if not _LATE_START < start < stated:
        return stated
    last = ["-read_intervals", f"{start + stated}%", "-show_entries", "packet", *source(path)]
    end = max((each.pts_time + each.duration_time for each in _report(*last).packets), default=0)
    return min(stated, end - start) if end > start else stated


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
