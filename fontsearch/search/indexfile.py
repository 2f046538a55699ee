"""An index file opened for reading: its records, and which entry is which style of which font."""

from contextlib import suppress
from functools import cache, cached_property, partial
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from fontsearch.errors import FontsearchError
from fontsearch.indexing import index_format, sourcefiles
from fontsearch.packs import Blobs, Pack
from fontsearch.records import Font, FontFile
from fontsearch.search.allowed import Allowed
from fontsearch.storage import home, resolved


class IndexFile:
    def __init__(self, folder: Path, pack: Pack) -> None:
        """The records' paths are relative to `folder`."""
        self.folder, self.pack = folder, pack
        self.about = index_format.read_about(pack)
        self._records = Blobs(pack, "fonts")
        self.families = pack["entries.family"]
        self._styles = pack["entries.style"]

    @classmethod
    def of_folder(cls, folder: Path) -> "IndexFile":
        if folder.name == index_format.INDEX_FILE and not folder.is_dir():
            folder = folder.parent
        place = resolved(folder)
        if place == home() and sourcefiles.stored():
            return cls.of_library()
        if not index_format.holds_index(folder):
            raise FontsearchError(
                f"{folder}: holds no index; build one with `fontsearch index SOURCE --out {folder}`"
            )
        pack = index_format.open_pack(place)
        return cls(place, pack if index_format.is_current(pack) else _upgraded(place, pack))

    @classmethod
    def of_library(cls) -> "IndexFile":
        """The library's index is made from its sources, so a stale or damaged one is made again."""
        files = sourcefiles.stored()
        if not files:
            return cls(sourcefiles.CATALOGUE, index_format.open_pack(sourcefiles.CATALOGUE))
        found = (sourcefiles.current_index(place, files) for place in sourcefiles.index_folders())
        pack = next(filter(None, found), None) or _sound_index()
        # Checking every array now would slow each query, so damage is repaired when it is met.
        pack.repair = cache(partial(_twin, pack["about"].tobytes()))
        return cls(home(), pack)

    def __len__(self) -> int:
        return len(self._records)

    @cached_property
    def names(self) -> list[str]:
        """The families', in order, without decoding their records."""
        return msgspec.json.decode(self.pack["names"].data, type=tuple[msgspec.Raw, list[str]])[1]

    def font(self, family: int) -> Font:
        return index_format.decode_record(self.folder, self._records[family])

    def font_of(self, entry: int) -> Font:
        return self.font(self.families.item(entry))

    def file_of(self, font: Font, entry: int) -> FontFile | None:
        """The entry's style, within its family's record."""
        return font.files[self._styles.item(entry)] if font.files else None

    def first_entry(self, family: int) -> int:
        return int(self.families.searchsorted(np.int32(family)))

    def entries_of(self, family: int) -> range:
        return range(self.first_entry(family), self.first_entry(family + 1))

    def look_row(self, entry: int) -> int | None:
        """The entry's place in the `looks` arrays, if it has one."""
        row = int(self._described.searchsorted(entry))
        return row if row < len(self._described) and self._described[row] == entry else None

    def repeats_latin(self, allowed: Allowed | None) -> NDArray[np.bool_]:
        """For each look, whether a better-known family that is allowed has the same Latin letters.

        None does when the filters ask for another script.
        """
        leaders = self.pack["looks.leaders"]
        if allowed is None:
            return np.asarray(leaders >= 0)
        return np.asarray(
            (leaders >= 0) & allowed.mask[self._described[leaders]] & (not allowed.by_script)
        )

    @cached_property
    def _described(self) -> NDArray[np.int64]:
        return self.pack["looks.entries"] if self.about.words else np.empty(0, np.int64)


def _upgraded(folder: Path, old: Pack) -> Pack:
    with suppress(FontsearchError):
        pack = index_format.open_pack(sourcefiles.cache_folder(folder))
        pack.check()
        if index_format.read_about(pack).stamp == index_format.upgrade_stamp(old):
            return pack
    from fontsearch.indexing.build import upgraded_index

    return upgraded_index(folder, old)


def _sound_index() -> Pack:
    from fontsearch.indexing.library import sound_index

    return sound_index()


def _twin(about: bytes) -> Pack:
    """The same sources give the same index, so a search can go on in it from where it was."""
    pack = _sound_index()
    if pack["about"].tobytes() != about:
        raise FontsearchError(f"{home()}: its index was damaged and has been made anew; try again")
    return pack
