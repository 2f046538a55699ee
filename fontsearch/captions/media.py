"""Ask the system's ffmpeg about a recording, and run it."""

import shutil
import subprocess
import tempfile
from collections.abc import Sequence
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


class _SideData(msgspec.Struct):
    rotation: float = 0


class Stream(msgspec.Struct):
    index: int
    codec_type: str = ""
    codec_name: str = ""
    width: int = 0
    height: int = 0
    sample_aspect_ratio: str = "1:1"
    avg_frame_rate: str = "0/0"
    disposition: dict[str, int] = {}
    side_data_list: list[_SideData] = []


class _Container(msgspec.Struct):
    duration: float = 0


class _Report(msgspec.Struct):
    streams: list[Stream] = []
    format: _Container = msgspec.field(default_factory=_Container)


class Media(NamedTuple):
    path: Path
    duration: float
    streams: list[Stream]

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
            turns = round(sum(data.rotation for data in video.side_data_list) / 90)
            if width and height:
                return (height, width) if turns % 2 else (width, height)
        return None


def has_ffmpeg() -> bool:
    return all(map(shutil.which, ("ffmpeg", "ffprobe")))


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
    command = ["ffprobe", "-v", "error", "-show_streams", "-show_format", "-of", "json"]
    done = subprocess.run([*command, *source(path)], capture_output=True, stdin=subprocess.DEVNULL)
    if not done.returncode:
        report = msgspec.json.decode(
            done.stdout.decode(errors="replace"), type=_Report, strict=False
        )
        media = Media(path, report.format.duration, report.streams)
        if media.of_type("audio") or media.of_type("video"):
            return media
    raise FontsearchError(f"{path}: is not audio or video that ffmpeg reads; {remedy}")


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
