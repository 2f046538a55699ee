"""A font that a search found."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from fontsearch.fontfiles.previews import is_preview
from fontsearch.records import Font, FontFile

if TYPE_CHECKING:
    from fontsearch.search.indexfile import IndexFile


class TagScore(NamedTuple):
    tag: str
    score: float


class TagUse(NamedTuple):
    tag: str
    fonts: int
    score: float | None = None
    """The cosine to the word that was asked about."""


class Reading(msgspec.Struct):
    """How a phrase was understood."""

    like: list[str] = []
    unlike: list[str] = []
    tags: list[str] = []
    refused: list[str] = []
    scripts: list[str] = []
    corrections: dict[str, str] = {}
    unknown: list[str] = []
    letters: str = ""

    def __str__(self) -> str:
        lists = {"like ": self.like, "": self.tags, "not ": self.unlike + self.refused}
        lists |= {"in ": [script.title() for script in self.scripts]}
        lists |= {"with ": [" ".join(self.letters)] * bool(self.letters)}
        parts = [lead + ", ".join(words) for lead, words in lists.items() if words]
        parts += [f"read {typed!r} as {meant}" for typed, meant in self.corrections.items()]
        return "; ".join(parts)


class Hit:
    """Its record and its tags are worked out when they are first read."""

    def __init__(
        self, store: "IndexFile", entry: int, score: float, explain: Callable[[int], list[TagScore]]
    ) -> None:
        self.score = score
        self._store, self._entry, self._explain = store, entry, explain

    @cached_property
    def font(self) -> Font:
        return self._store.font_of(self._entry)

    @cached_property
    def file(self) -> FontFile | None:
        """The family's style that fits best. Its `path` is None when it is not on disk."""
        return self._store.file_of(self.font, self._entry)

    @property
    def name(self) -> str:
        """The family's. It is quicker than `font.name`."""
        return self._store.names[int(self._store.families[self._entry])]

    @property
    def title(self) -> str:
        """The family's name, and the style's where the styles were told apart."""
        style = self.file.style if self.file and self.file.look else "Regular"
        said = style == "Regular" or style.lower() in self.font.name.lower()
        return self.font.name if said else f"{self.font.name} {style}"

    @property
    def path(self) -> Path | None:
        """Of that style's file, if it is on disk now."""
        path = Path(self.file.path) if self.file and self.file.path else None
        return path if path and path.is_file() else None

    def refresh(self, downloaded: Font) -> None:
        """Take the record that a download filled in, and the same style within it."""
        if downloaded is self.font:
            return
        old = self.file or FontFile()
        self.font = downloaded
        self.file = min(
            downloaded.files,
            key=lambda f: (not f.path, f.url != old.url, abs(f.weight - old.weight), f.italic),
        )

    @property
    def tags(self) -> list[TagScore]:
        """The three that made the score, best first."""
        return self._explain(self._entry)

    def to_json(self) -> dict[str, object]:
        """One of the results of `fontsearch query --json`."""
        font, file, path = self.font, self.file, self.path
        return {
            "id": font.id,
            "name": font.name,
            "score": self.score,
            "tags": [tag._asdict() for tag in self.tags],
            "license": font.license,
            "commercial": font.commercial,
            "url": font.url,
            "file": str(path) if path else None,
            "style": file.style if file else None,
            "preview": is_preview(file),
        }

    def __repr__(self) -> str:
        return f"Hit({self.font.name!r}, {self.score:.3f})"
