"""Find a font by the name that a user typed."""

from collections import defaultdict
from functools import cached_property
from pathlib import Path

import msgspec

from fontsearch.errors import UsageError
from fontsearch.records import Font
from fontsearch.search.indexfile import IndexFile
from fontsearch.storage import bundled
from fontsearch.tags import family_key


def style_named(font: Font, name: str) -> str | None:
    """The style that a name such as "Lemonada Bold" asks for."""
    key = family_key(name)
    stems = [family_key(each) for each in (font.name, *font.local_names)]
    styles = (file.style for file in font.files)
    return next((s for s in styles if any(stem + family_key(s) == key for stem in stems)), None)


class Names:
    def __init__(self, store: IndexFile) -> None:
        self._store = store
        pack = store.pack
        self._ids, self._names = msgspec.json.decode(
            pack["names"].data, type=tuple[list[str], list[str]]
        )
        self._local = (
            msgspec.json.decode(pack["local_names"].data, type=list[tuple[str, int]])
            if "local_names" in pack
            else []
        )

    @cached_property
    def _families(self) -> dict[str, list[int]]:
        families = defaultdict(list)
        for family, name in enumerate(self._names):
            families[family_key(name)].append(family)
        for name, family in self._local:
            families[family_key(name)].append(family)
        return dict(families)

    def find(self, name: str, to_download: bool = False) -> int:
        """The family with this id or name, whatever its case and spacing.

        Among namesakes it is the copy on disk, or with `to_download` one that has an address.
        """
        if name in self._ids:
            return self._ids.index(name)
        key = family_key(name)
        if key in self._families:
            return self._choose(self._families[key], name, to_download)
        # Results are printed with their style, as in "Lemonada Bold".
        for end in range(min(len(key), 300) - 1, 0, -1):
            namesakes = self._families.get(key[:end], ())
            styled = [each for each in namesakes if style_named(self._store.font(each), name)]
            if styled:
                return self._choose(styled, name, to_download)
        from difflib import get_close_matches

        alike = [each for each in self._families if each[:1] == key[:1]]
        keys = get_close_matches(key[:100], alike) or [
            k for k in self._families if key and key in k
        ]
        near = [self._names[self._families[each][0]] for each in keys[:3]]
        remedy = f"did you mean {' or '.join(near)}?" if near else "check the name"
        raise UsageError(f"font {name!r}: is not in the index; {remedy}")

    def _choose(self, namesakes: list[int], name: str, to_download: bool) -> int:
        """The user's copy leads, then a downloaded, a bundled, and one that is only known of."""

        def rank(family: int) -> tuple[bool, int, bool]:
            files = self._store.font(family).files
            paths = (Path(file.path) for file in files if file.path)
            bundles = [path.is_relative_to(bundled("")) for path in paths if path.is_file()]
            has_address = any(file.url for file in files)
            source = 3 if not bundles else 2 if all(bundles) else int(has_address)
            return to_download and not has_address, source, self._names[family] != name

        return min(namesakes, key=rank)
