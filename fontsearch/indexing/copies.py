"""The library's copies of font files: which ones it made, and deleting those alone."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from fontsearch import storage
from fontsearch.errors import FontsearchError
from fontsearch.fontfiles.hashed import is_stored_name, stored_path
from fontsearch.fontfiles.terms import OWN_LICENCE
from fontsearch.indexing import index_format, inventory, sourcefiles
from fontsearch.records import Font


def folder() -> Path:
    return storage.home() / index_format.FONTS_FOLDER


def paths_of(fonts: Iterable[Font]) -> set[Path]:
    return {Path(file.path) for font in fonts for file in font.files if file.path}


def made() -> set[str]:
    """The inventory. Release 0.1.0 kept none, so there it is worked out from the sources."""
    if (listed := inventory.read()) is not None:
        return listed
    files = sourcefiles.stored()
    copied: set[Path] = set()
    found_there: set[Path] = set()
    for path in files.values():
        with suppress(FontsearchError):
            if path.suffix == ".json":
                source = sourcefiles.read_source(path)
                inside = Path(source.location).is_relative_to(folder())
                (found_there if inside else copied).update(paths_of(source.fonts))
    return set(map(inventory.entry, [*files.values(), *(copied - found_there) & _present()]))


def note(paths: Iterable[Path]) -> None:
    """Put files that the library is making in its inventory."""
    if inventory.read() is None:
        inventory.write(made())
    inventory.add(paths)


@contextmanager
def noting() -> Iterator[None]:
    """Fonts stored meanwhile are the library's own. One that was there already may not be."""
    before = _present()
    try:
        yield
    finally:
        # A copy that could not be noted is merely never deleted.
        with suppress(FontsearchError, OSError):
            if new := _present() - before:
                note(new)


def delete(paths: Iterable[Path], listed: set[str]) -> None:
    """Delete those that the library made, unless they were edited or handed to the user since."""
    for path in _present().intersection(paths):
        if inventory.entry(path) in listed and not path.with_suffix(OWN_LICENCE).exists():
            with suppress(FontsearchError, OSError):
                if stored_path(path.read_bytes(), path.parent) == path:
                    path.unlink()


def _present() -> set[Path]:
    return set(filter(is_stored_name, folder().glob("*")))
