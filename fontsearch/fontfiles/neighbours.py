"""The licence files around a font. A folder on disk and a folder in a zip are read alike."""

import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path, PurePath
from typing import NamedTuple

from fontsearch import textfiles
from fontsearch.errors import FontsearchError
from fontsearch.fontfiles import archives, naming
from fontsearch.fontfiles.notices import words_of
from fontsearch.fontfiles.opening import open_tables
from fontsearch.storage import resolved

REACH = 4
"""A font's folder and three above it, as in Family/fonts/ttf/static."""


class LicenceFile(NamedTuple):
    name: str
    text: str


class Folder:
    def __init__(self, paths: Sequence[PurePath], archive: archives.Archive | None = None) -> None:
        self._archive = archive
        self._fonts = [path for path in paths if archives.is_font_name(path.name)]
        self.licences = [path for path in paths if archives.is_licence_name(path.name)]

    def files(self) -> list[LicenceFile]:
        files = []
        for path in self.licences:
            with suppress(FontsearchError):
                files.append(LicenceFile(path.name, _decoded(self._read_licence(path))))
        return files

    @cached_property
    def families(self) -> dict[PurePath, str]:
        """Its first font and, if there is one, the first of another family."""
        found: dict[PurePath, str] = {}
        for path in self._fonts:
            # A damaged font is reported when its own turn comes.
            with suppress(Exception), open_tables(self._source(path)) as tables:
                names = naming.read_names(tables)
                family = naming.family_name(tables, names, path.stem)
                damaged = "name" in tables and not names
                if not damaged and (not found or not _related([*found.values(), family])):
                    found[path] = family
            if len(found) > 1:
                break
        return found

    def _read_licence(self, path: PurePath) -> bytes:
        if self._archive:
            return self._archive.read(path)
        return textfiles.read_bytes(Path(path), archives.LICENCE_LIMIT)

    def _source(self, path: PurePath) -> bytes | Path:
        return self._archive.read(path) if self._archive else Path(path)


Place = Sequence[Folder]
"""The folders from a font's own up to the one in which licence files are looked for."""


def places(folders: Sequence[Folder]) -> list[Place]:
    """`folders` go upwards from a font's own."""
    return [folders[: height + 1] for height in range(len(folders[:REACH]))]


def on_disk(folder: Path) -> list[Folder]:
    """The folder and those above it."""
    found = []
    real = resolved(folder)
    for each in (real, *real.parents)[:REACH]:
        try:
            found.append(_listed(each, each.stat().st_mtime_ns))
        except OSError:
            break
    return found


def in_zip(archive: archives.Archive) -> Callable[[PurePath], list[Folder]]:
    """Like `on_disk`, for the folders of one zip."""
    members = defaultdict(list)
    for path in sorted([*archive.fonts(), *archive.licences()]):
        members[PurePath(path.parent)].append(path)
    folders = {parent: Folder(paths, archive) for parent, paths in members.items()}
    return lambda folder: [
        folders.get(each) or Folder([]) for each in (PurePath(folder), *PurePath(folder).parents)
    ]


def licence_paths(folder: Path) -> tuple[Path, ...]:
    """The files that can change the verdict on the fonts in `folder`.

    They are the licence files within reach and, where there are any, the fonts that show whether
    the folders hold more than one family.
    """
    folders = on_disk(folder)
    while folders and not folders[-1].licences:
        folders.pop()
    return tuple(Path(path) for each in folders for path in (*each.licences, *each.families))


@lru_cache(maxsize=32)
def _listed(folder: Path, _changed: int) -> Folder:
    named = (
        path
        for path in folder.iterdir()
        if archives.is_font_name(path.name) or archives.is_licence_name(path.name)
    )
    return Folder(sorted(filter(os.path.isfile, named)))


@lru_cache(maxsize=16)
def _decoded(data: bytes) -> str:
    return textfiles.decode(data, "licence")


def holds_one_family(place: Place) -> bool:
    return _related([family for folder in place for family in folder.families.values()])


def _related(families: list[str]) -> bool:
    """Ray, Ray Mono and RayDisplay are one family here."""
    firsts = sorted(("".join(words_of(family)[:1]) for family in families), key=len)
    return all(first.startswith(firsts[0]) for first in firsts)
