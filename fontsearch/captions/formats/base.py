"""The interface of a caption format, and the names that writers give to fonts."""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from fontsearch.captions.cue import Cue, Header
from fontsearch.captions.look import Look
from fontsearch.captions.media import Media
from fontsearch.captions.typesetting.layout import SetCue
from fontsearch.captions.typesetting.typeface import Typeface
from fontsearch.captions.watchdog import Watchdog
from fontsearch.progress import Reporter

Files = Iterable[tuple[Path, bytes]]


class Track(NamedTuple):
    """All that a writer is given. `drawn` is the cues laid out in their fonts."""

    path: Path
    look: Look
    media: Media | None
    reporter: Reporter
    cues: Sequence[Cue] = ()
    drawn: Sequence[SetCue] = ()


class Format:
    name: str
    suffix: str  # How an output's name ends. A folder has none.
    input_suffixes: tuple[str, ...] = ()  # Empty for a format that is only written.
    styled = True  # It holds something of a cue's emotion or font.
    draws = True  # It lays text out in a frame, so every cue needs a font.
    carries_fonts = False  # It hands font files on, which their licences must allow.
    needs_ffmpeg = False
    native = "ass"  # The format whose styles, signs and comments it takes over as they are.
    lacks: tuple[str, ...] = (
        "class",
        "lang",
        "ruby",
        "styling",
        "vertical",
    )  # Of the names in `losses`.

    @property
    def is_pictures(self) -> bool:
        """It holds pixels, so no player can make up for a missing letter."""
        return self.draws and not (self.carries_fonts or self.input_suffixes)

    def keeps(self, header: Header) -> bool:
        return header.format == self.native

    def recognises(self, text: str, suffix: str) -> bool:
        """Whether a file is in this format. `text` starts at its first visible character."""
        return False

    def read(self, text: str, name: str, reporter: Reporter) -> list[Cue] | None:
        """None if there are no cues, and no other sign that the text is subtitles."""
        raise NotImplementedError

    def files(self, track: Track) -> Files:
        """The output's files. The first takes its place last."""
        raise NotImplementedError

    def write(self, track: Track, draft_of: Callable[[Path], Path], dog: Watchdog) -> None:
        """Override this, and not `files`, where another program does the writing."""
        for path, data in self.files(track):
            draft_of(path).write_bytes(data)

    def companions(self, path: Path, most_cues: int) -> list[Path]:
        """The other files that may be written, as far as their names are known beforehand."""
        return []

    def companion_folder(self, path: Path) -> Path | None:
        return None

    def earlier_companions(self, path: Path) -> list[Path]:
        """The images or fonts of an earlier output of this name, which this one takes over."""
        return []

    def check(self, track: Track, *, trial: bool) -> None:
        """Refuse, before there are cues, what could not be written. A `trial` may take a moment."""


def credit(face: Typeface) -> str:
    """The font's name and terms, on one line that can end no comment."""
    font = face.font
    parts = f"{font.name} ({font.license or 'licence unknown'}).", font.copyright or ""
    return " ".join(re.sub(r"[*<>\x00-\x1f]", " ", " ".join(parts)).split())[:500]


def plain_name(face: Typeface) -> str:
    """The font's name without anything that means something in ASS or CSS."""
    return " ".join(re.findall(r"\w+", face.font.name)) or "Font"


def style_names(fonts: Iterable[Typeface]) -> dict[Typeface, str]:
    names: dict[Typeface, str] = {}
    for face in fonts:
        name = plain_name(face)
        names[face] = f"{name} {len(names) + 1}" if name in names.values() else name
    return names
