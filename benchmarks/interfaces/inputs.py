"""The files that the interfaces are timed on. Each is made when it is first needed."""

import json
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

from benchmarks.captions import talk_lines
from benchmarks.search import write_synthetic
from benchmarks.timing import FONTSEARCH, Cost, run
from fontsearch.captions import Cue, style_cues, write_cues

BRIEF = "menu for a small wine bar, like Futura but warmer, not playful"


class Size(NamedTuple):
    """By default, ten times the usual amount of each."""

    records: int = 90_000
    files: int = 1650
    results: int = 100
    queries: int = 1000
    crawled: int = 2000
    lines: int = 10_000
    cues: int = 5000
    episodes: int = 50
    seconds: int = 300


SMALL, LARGE = Size(900, 16, 3, 10, 24, 100, 50, 2, 6), Size()


class Case(NamedTuple):
    name: str
    measure: Callable[[], Cost]
    amount: int = 0
    unit: str = ""
    """With none, only the small case is run."""


@dataclass
class Inputs:
    data: Path
    size: Size
    folder: Path
    site: str
    """The address of a stand-in for 1001 Fonts."""
    processor: bool

    def __post_init__(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)

    def made(self, name: str, make: Callable[[Path], object]) -> Path:
        if not (path := self.folder / name).exists():
            make(path)
        return path

    def written(self, name: str, text: Callable[[], str]) -> Path:
        return self.made(name, lambda path: path.write_text(text(), encoding="utf-8"))

    @property
    def table(self) -> Path:
        real = self.data / "font-tags/1001fonts-2019.json"
        return self.made("table.jsonl", lambda path: write_synthetic(real, self.size.records, path))

    @property
    def index(self) -> Path:
        """Of `table` alone."""
        return self.made("index", lambda out: run([*FONTSEARCH, "index", self.table, "--out", out]))

    @property
    def fonts(self) -> Path:
        def copy(folder: Path) -> None:
            folder.mkdir()
            for path in sorted((self.data / "google-fonts/files").iterdir())[: self.size.files]:
                shutil.copy(path, folder)

        return self.made("fonts", copy)

    @cached_property
    def remote(self) -> Path:
        """A table of the fonts `r0`, `r1` and so on, whose files are at `site`."""
        addresses = (f"{self.site}/download/family-{n}.zip" for n in range(self.size.results))
        records = [
            {"name": f"r{n}", "tags": ["calm", "warm", "soft"], "files": [address]}
            for n, address in enumerate(addresses)
        ]
        (path := self.folder / "remote.json").write_text(json.dumps(records), encoding="utf-8")
        return path

    def library(self, name: str, *sources: Path) -> Path:
        """A new `FONTSEARCH_HOME` with these added."""
        shutil.rmtree(home := self.folder / name, ignore_errors=True)
        run([*FONTSEARCH, "index", *sources], home)
        return home

    def spoken(self, count: int, lang: str = "en") -> list[list[str]]:
        """The lines of that many cues of real talks."""
        return list(islice(cycle(talk_lines(self.data / "line-breaks" / lang)), count))

    def lines(self, lang: str = "en") -> list[str]:
        return [line for cue in self.spoken(self.size.lines, lang) for line in cue][
            : self.size.lines
        ]

    def text(self, lang: str = "en") -> Path:
        return self.written(f"{lang}.txt", lambda: "\n".join(self.lines(lang)))

    @property
    def events(self) -> Path:
        def events() -> str:
            return "\n".join(
                json.dumps({"text": f"{line} ", "pause": 0.1}) for line in self.lines()
            )

        return self.written("events.jsonl", events)

    def cues(self, count: int, lang: str = "en") -> list[Cue]:
        spoken = enumerate(self.spoken(count, lang))
        return [Cue(start=3 * n, end=3 * n + 3, lines=lines) for n, lines in spoken]

    def srt(self, lang: str = "en") -> Path:
        count = self.size.cues
        return self.made(f"{lang}.srt", lambda path: write_cues(self.cues(count, lang), path))

    @cached_property
    def styled_cues(self) -> list[Cue]:
        return style_cues(self.cues(self.size.cues))

    def styled(self, suffix: str) -> Path:
        return self.made(f"styled.{suffix}", lambda path: write_cues(self.styled_cues, path))

    @property
    def episodes(self) -> list[Path]:
        def write(folder: Path) -> None:
            folder.mkdir()
            cues = self.cues(SMALL.cues * self.size.episodes)
            for n in range(self.size.episodes):
                write_cues(cues[n * SMALL.cues : (n + 1) * SMALL.cues], folder / f"ep{n}.srt")

        return sorted(self.made("episodes", write).iterdir())

    @property
    def video(self) -> Path:
        """A silent test pattern, small so that the encoder does not hide the captions' share."""
        source = f"smptebars=640x360:rate=24:duration={self.size.seconds}"
        make = ["ffmpeg", "-v", "error", "-f", "lavfi", "-i", source, "-preset", "ultrafast"]
        return self.made("video.mp4", lambda path: subprocess.run([*make, path], check=True))

    @property
    def video_srt(self) -> Path:
        count = self.size.seconds // 3
        return self.made("video.srt", lambda path: write_cues(self.cues(count), path))

    @property
    def speech(self) -> Path:
        """Eight seconds of one reader, whatever the size."""
        clip = min((self.data / "natural-speech/librispeech-train").glob("*.opus"))
        make = ["ffmpeg", "-v", "error", "-i", str(clip), "-t", "8", "-ar", "16000", "-ac", "1"]
        return self.made("speech.wav", lambda path: subprocess.run([*make, path], check=True))
