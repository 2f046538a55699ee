"""An index file opened for reading: its records, and which entry is which style of which font."""

from functools import cached_property
from pathlib import Path

import msgspec

from fontsearch.errors import FontsearchError, UsageError
from fontsearch.indexing import layout, shelf
from fontsearch.packs import Blobs
from fontsearch.records import Font, FontFile
from fontsearch.storage import home
from fontsearch.tags import family_key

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

    @cached_property
    def _names(self) -> tuple[list[str], list[str]]:
        return msgspec.json.decode(self.pack["names"].data, type=tuple[list[str], list[str]])

    @cached_property
    def _keys(self) -> list[str]:
        return list(map(family_key, self._names[1]))

    def find(self, name: str) -> int:
        """The family with this id or name, whatever its case and spacing."""
        ids, names = self._names
        for spellings in (ids, names):
            if name in spellings:
                return spellings.index(name)
        keys = self._keys
        if (key := family_key(name)) in keys:
            return keys.index(key)
        # Results are printed with their style, as in "Lemonada Bold".
        prefixes = [family for family, each in enumerate(keys) if key.startswith(each)]
        for family in sorted(prefixes, key=lambda family: -len(keys[family])):
            styles = (family_key(file.style) for file in self.font(family).files)
            if key.removeprefix(keys[family]) in styles:
                return family
        from difflib import get_close_matches

        alike = {each: names[n] for n, each in enumerate(keys) if each[:1] == key[:1]}
        near = [alike[each] for each in get_close_matches(key[:100], alike)]
        near = near or [names[n] for n, each in enumerate(keys) if key and key in each][:3]
        remedy = f"did you mean {' or '.join(near)}?" if near else "check the name"
        raise UsageError(f"font {name!r}: is not in the index; {remedy}")
