"""An index file opened for reading: its records, and which entry is which style of which font."""

from pathlib import Path

import msgspec

from fontsearch.errors import FontsearchError
from fontsearch.indexing import layout, shelf
from fontsearch.packs import Blobs
from fontsearch.records import Font, FontFile
from fontsearch.storage import home

_DECODER = msgspec.json.Decoder(Font)


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.pack = layout.open_pack(folder)
        self.about = msgspec.json.decode(self.pack["about"].data, type=layout.About)
        self._records = Blobs(self.pack, "fonts")
        self.families = self.pack["entries.family"]
        self._styles = self.pack["entries.style"]

    @classmethod
    def of_folder(cls, folder: Path) -> "Store":
        if folder.name == layout.INDEX_FILE and folder.is_file():
            folder = folder.parent
        if not (folder / layout.INDEX_FILE).is_file():
            raise FontsearchError(
                f"{folder}: holds no index; build one with `fontsearch index SOURCE --out {folder}`"
            )
        return cls(folder.resolve())

    @classmethod
    def of_library(cls) -> "Store":
        """The library's index is made from its sources, so a stale or damaged one is made again."""
        files = shelf.stored()
        if not files:
            return cls(shelf.CATALOGUE)
        try:
            if (store := cls(home())).about.stamp == shelf.stamp(files):
                return store
        except (FontsearchError, FileNotFoundError):
            pass
        from fontsearch.indexing.library import rebuild

        rebuild()
        return cls(home() if shelf.stored() else shelf.CATALOGUE)

    def __len__(self) -> int:
        return len(self._records)

    def font(self, family: int) -> Font:
        return layout.anchor_to(self.folder, _DECODER.decode(self._records[family]))

    def font_of(self, entry: int) -> Font:
        return self.font(self.families.item(entry))

    def file_of(self, font: Font, entry: int) -> FontFile | None:
        """The entry's style, within its family's record."""
        return font.files[self._styles.item(entry)] if font.files else None

    def first_entry(self, family: int) -> int:
        return int(self.families.searchsorted(family))
