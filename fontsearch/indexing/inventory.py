"""The list of the files that the library made, since it may share its folder with the user's."""

from collections.abc import Iterable
from pathlib import Path

from fontsearch import storage

FILE = ".inventory"
_HEADING = "fontsearch inventory 1"


def entry(path: Path) -> str:
    """A file's line: its folder within the library, and its name."""
    return storage.storable(f"{path.parent.name}/{path.name}")


def read() -> set[str] | None:
    """None if the library has no inventory, or a damaged one."""
    path = storage.home() / FILE
    lines = path.read_text("utf-8", "replace").splitlines() if path.is_file() else []
    return set(filter(None, lines[1:])) if lines[:1] == [_HEADING] else None


def write(entries: Iterable[str]) -> None:
    storage.write_bytes(storage.home() / FILE, "\n".join([_HEADING, *sorted(entries)]).encode())


def add(paths: Iterable[Path]) -> None:
    """Appending needs no lock, and a line that a full disk cut short spoils no other."""
    path = storage.home() / FILE
    with storage.reporting(path), path.open("ab") as file:
        file.write("".join(f"\n{entry(each)}" for each in paths).encode())
