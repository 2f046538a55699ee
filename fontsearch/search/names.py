"""Find a font by the name that a user typed."""

from collections import defaultdict
from functools import cached_property
from pathlib import Path

import msgspec

from fontsearch.errors import UsageError
from fontsearch.search.store import Store
from fontsearch.storage import bundled
from fontsearch.tags import family_key


class Names:
    def __init__(self, store: Store) -> None:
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

    def find(self, name: str) -> int:
        """The family with this id or name, whatever its case and spacing."""
        if name in self._ids:
            return self._ids.index(name)
        key = family_key(name)
        if key in self._families:
            return self._on_disk_first(self._families[key], name)
        # Results are printed with their style, as in "Lemonada Bold".
        for end in range(min(len(key), 300) - 1, 0, -1):
            styled = [
                family
                for family in self._families.get(key[:end], ())
                if key[end:] in (family_key(file.style) for file in self._store.font(family).files)
            ]
            if styled:
                return self._on_disk_first(styled, name)
        from difflib import get_close_matches

        alike = [each for each in self._families if each[:1] == key[:1]]
        keys = get_close_matches(key[:100], alike) or [
            k for k in self._families if key and key in k
        ]
        near = [self._names[self._families[each][0]] for each in keys[:3]]
        remedy = f"did you mean {' or '.join(near)}?" if near else "check the name"
        raise UsageError(f"font {name!r}: is not in the index; {remedy}")

    def _on_disk_first(self, namesakes: list[int], name: str) -> int:
        """The user's copy leads, then a bundled one, then one that is only known of."""
        return min(
            namesakes,
            key=lambda family: (self._whereabouts(family), self._names[family] != name),
        )

    def _whereabouts(self, family: int) -> int:
        paths = (Path(file.path) for file in self._store.font(family).files if file.path)
        return min(
            (path.is_relative_to(bundled("")) for path in paths if path.is_file()), default=2
        )
