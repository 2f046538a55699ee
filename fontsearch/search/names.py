"""Find a font by the name that a user typed. Every command and the page look names up here."""

from functools import cached_property
from pathlib import Path

import msgspec

from fontsearch.briefs.mentions import Match, NameTable
from fontsearch.errors import UsageError
from fontsearch.records import Font
from fontsearch.search.indexfile import IndexFile
from fontsearch.storage import bundled
from fontsearch.tags import family_key
from fontsearch.words.spelling import near_spellings

LONGEST_KEY = 300
SUGGESTIONS = 3


def style_named(font: Font, name: str) -> str | None:
    """The style that a name such as "Lemonada Bold" asks for."""
    key = family_key(name)
    stems = [family_key(each) for each in (font.name, *font.local_names, *font.former_names)]
    styles = (file.style for file in font.files)
    return next((s for s in styles if any(stem + family_key(s) == key for stem in stems)), None)


class Names:
    def __init__(self, store: IndexFile) -> None:
        self._store, self._table = store, NameTable(store.pack.__getitem__)

    @cached_property
    def _ids(self) -> list[str]:
        names = self._store.pack["names"].data
        return msgspec.json.decode(names, type=tuple[list[str], msgspec.Raw])[0]

    def exactly(self, name: str, to_download: bool = False) -> int | None:
        """The family with this id, or this name in any case, spacing or language, and any style.

        Among namesakes it is the copy on disk, or with `to_download` one that has an address.
        """
        if name in self._ids:
            return self._ids.index(name)
        key = family_key(name)[:LONGEST_KEY]
        found = self._table.look_up([key[:end] for end in range(len(key), 0, -1)])
        for stem, matches in found.items():
            families = [match.target for match in matches if match.whole]
            if stem != key:
                families = [each for each in families if style_named(self._store.font(each), name)]
            if families:
                return self._choose(families, name, to_download)
        return None

    def find(self, name: str, to_download: bool = False) -> int:
        """Also by a part of its name that no other family has, such as bebas."""
        if (family := self.exactly(name, to_download)) is not None:
            return family
        key = family_key(name)[:LONGEST_KEY]
        parts = self._table.look_up([key]).get(key, [])
        if len({self._store.names[match.target] for match in parts}) == 1:
            return self._choose([match.target for match in parts], name, to_download)
        near = list(dict.fromkeys(self._near(key, parts)))[:SUGGESTIONS]
        remedy = f"did you mean {' or '.join(near)}?" if near else "check the name"
        raise UsageError(f"font {name!r}: is not in the index; {remedy}")

    def _near(self, key: str, parts: list[Match]) -> list[str]:
        """Names that hold the key, or that are a slip away from it, the best known first."""
        names = self._store.names
        if not parts:
            keys = list(dict.fromkeys(map(family_key, names)))
            meant = [each for _, each in near_spellings(key, keys + self._table.spellings)]
            held = [each for each in keys if key and key in each][:100]
            parts = [
                match for found in self._table.look_up(meant or held).values() for match in found
            ]
            parts.sort(key=lambda match: 0 if meant else -match.fame)
        return [names[match.target] for match in parts]

    def _choose(self, namesakes: list[int], name: str, to_download: bool) -> int:
        """The user's copy leads, then a downloaded, a bundled, and one that is only known of."""

        def rank(family: int) -> tuple[bool, int, bool, int]:
            files = self._store.font(family).files
            paths = (Path(file.path) for file in files if file.path)
            bundles = [path.is_relative_to(bundled("")) for path in paths if path.is_file()]
            has_address = any(file.url for file in files)
            source = 3 if not bundles else 2 if all(bundles) else int(has_address)
            return (
                to_download and not has_address,
                source,
                self._store.names[family] != name,
                family,
            )

        return min(namesakes, key=rank)
