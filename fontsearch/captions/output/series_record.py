"""What a series has done so far, kept in a hidden folder beside its outputs."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from fontsearch.captions.house_style import Palette
from fontsearch.errors import FontsearchError
from fontsearch.speech import Word
from fontsearch.storage import json_bytes, write_bytes

FORMAT = 1
FOLDER = ".fontsearch-series"


class Done(msgspec.Struct):
    """An output that was written."""

    made_from: str
    """A checksum of its input, its recording and the options."""
    palette: Palette
    """The series' fonts for the emotions that it shows."""


class _State(msgspec.Struct):
    format: int
    palette: Palette = {}


def checksum(*values: object) -> str:
    return hashlib.sha256(json_bytes(values)).hexdigest()[:32]


class SeriesRecord:
    """Each output has files of its own here, so that runs side by side lose no one's work."""

    def __init__(self, beside: Path) -> None:
        self._beside, self._folder = beside, beside / FOLDER
        self._state = self._folder / "series.json"

    def palette(self) -> Palette:
        state: _State = self._read(self._state, _State) or _State(FORMAT)
        if state.format > FORMAT:
            raise FontsearchError(
                f"{self._state}: has format {state.format}, newer than this fontsearch reads "
                f"({FORMAT}); upgrade fontsearch"
            )
        return state.palette

    def keep_palette(self, palette: Palette) -> None:
        write_bytes(self._state, json_bytes(_State(FORMAT, palette)))

    def done(self, out: Path) -> Done | None:
        found: Done | None = self._read(self._done(out), Done)
        return found

    def keep_done(self, out: Path, done: Done) -> None:
        write_bytes(self._done(out), json_bytes(done))

    def words(self, key: str) -> list[Word] | None:
        found: list[Word] | None = self._read(self._words(key), list[Word])
        return found

    def keep_words(self, key: str, words: Sequence[Word]) -> None:
        # A recogniser may give NumPy's numbers.
        plain = [Word(float(w.start), float(w.end), w.text, bool(w.doubted)) for w in words]
        write_bytes(self._words(key), json_bytes(plain))

    def _done(self, out: Path) -> Path:
        name = out.relative_to(self._beside).as_posix()
        return self._folder / f"output-v{FORMAT}-{checksum(name)}.json"

    def _words(self, key: str) -> Path:
        return self._folder / f"words-v{FORMAT}-{key}.json"

    @staticmethod
    def _read(path: Path, kind: Any) -> Any:
        with suppress(FileNotFoundError, NotADirectoryError):
            try:
                return msgspec.json.decode(path.read_bytes(), type=kind)
            except msgspec.DecodeError as error:
                raise FontsearchError(f"{path}: is damaged ({error}); delete it") from error
        return None
