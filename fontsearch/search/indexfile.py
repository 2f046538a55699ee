"""An index file opened for reading: its records, and which entry is which style of which font."""

from functools import cache, partial
from pathlib import Path

import msgspec

from fontsearch.errors import FontsearchError
from fontsearch.indexing import index_format, sourcefiles
from fontsearch.packs import Blobs, Pack
from fontsearch.records import Font, FontFile
from fontsearch.storage import home, resolved

_DECODER = msgspec.json.Decoder(Font)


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
        return cls(place, index_format.open_pack(place))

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

    def font(self, family: int) -> Font:
        return index_format.anchor_to(self.folder, _DECODER.decode(self._records[family]))

    def font_of(self, entry: int) -> Font:
        return self.font(self.families.item(entry))

    def file_of(self, font: Font, entry: int) -> FontFile | None:
        """The entry's style, within its family's record."""
        return font.files[self._styles.item(entry)] if font.files else None

    def first_entry(self, family: int) -> int:
        return int(self.families.searchsorted(family))


def _sound_index() -> Pack:
    from fontsearch.indexing.library import sound_index

    return sound_index()


def _twin(about: bytes) -> Pack:
    """The same sources give the same index, so a search can go on in it from where it was."""
    pack = _sound_index()
    if pack["about"].tobytes() != about:
        raise FontsearchError(f"{home()}: its index was damaged and has been made anew; try again")
    return pack
