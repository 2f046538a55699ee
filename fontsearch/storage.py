"""Where fontsearch keeps things, and how it writes them without ever leaving half a file."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from fontsearch.errors import FontsearchError

_ABANDONED_AFTER = 3600
_DRAFT = ".draft-" + "[0-9a-f]" * 12
_REMEDIES = {
    PermissionError: "check that it is not read-only, or open in another program",
    FileExistsError: "a file or a broken link has the folder's name, so choose another",
}


class WriteError(FontsearchError):
    """The place is read-only, full or in use."""


def bundled(name: str) -> Path:
    """A file or folder shipped in the package."""
    # Bundled tables are memory-mapped, so they must be real files; importlib.resources would
    # add nothing but its import time.
    return Path(__file__).with_name("data") / name


def home() -> Path:
    """The folder of the user's library. It may not exist yet."""
    if chosen := os.environ.get("FONTSEARCH_HOME"):
        return resolved(Path(chosen).expanduser())
    from platformdirs import user_data_path

    return resolved(user_data_path("fontsearch", appauthor=False))


def resolved(path: Path) -> Path:
    """`path.resolve()`, which before Python 3.13 raises RuntimeError on a loop of links."""
    return Path(os.path.realpath(path))


def storable(text: str) -> str:
    """`text` with an escape for each byte of a file's name that is not UTF-8."""
    return text.encode(errors="backslashreplace").decode()


def json_bytes(value: object) -> bytes:
    """JSON for a script to read. A path that is not UTF-8 is escaped as Python would open it."""
    try:
        return msgspec.json.encode(value)
    except UnicodeEncodeError:
        import json

        return json.dumps(msgspec.to_builtins(value)).encode()


def begins(path: Path, mark: re.Pattern[bytes]) -> bool:
    """Whether `path` is a plain file whose first kilobyte matches."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return bool(mark.match(file.read(1024)))


@contextmanager
def reporting(path: Path, remedy: str = "") -> Iterator[None]:
    """Turn the system's refusal to write `path` into an error with a remedy."""
    try:
        yield
    except OSError as error:
        remedy = remedy or _REMEDIES.get(type(error), "check the folder and its free space")
        cause = error.strerror or error
        raise WriteError(f"{path}: cannot be written ({cause}); {remedy}") from error


@contextmanager
def replacing(path: Path, mapped: bool = False) -> Iterator[Path]:
    """Yield a draft path with the same extension, which takes the place of `path` on success.

    `mapped` is for a file that its readers keep open, and find with `newest`.
    """
    draft = path.with_name(f".draft-{os.urandom(6).hex()}{path.suffix}")
    with reporting(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            with draft.open("r+b") as written:
                os.fsync(written.fileno())
            if mapped:
                _supersede(path, draft)
            else:
                draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(data)


def sweep_drafts(folder: Path, older_than: float = _ABANDONED_AFTER) -> None:
    """Remove what killed runs left in `folder`. A draft that is still being written is younger."""
    for draft in [*folder.glob(_DRAFT), *folder.glob(f"{_DRAFT}.*")]:
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime >= older_than:
                draft.unlink()


def newest(path: Path) -> Path:
    """The file that holds what was last written to a mapped `path`."""
    return [path, *_generations(path)][-1]


def discard(path: Path) -> None:
    """Delete a mapped file and its generations, as far as no reader prevents it."""
    for each in (path, *_generations(path)):
        _deleted(each)
    with suppress(OSError):
        Path(f"{path}.newer").rmdir()


def _generations(path: Path) -> list[Path]:
    with suppress(OSError):
        numbered = (each for each in Path(f"{path}.newer").iterdir() if each.name.isdecimal())
        return sorted(numbered, key=lambda each: int(each.name))
    return []


def _supersede(path: Path, draft: Path) -> None:
    """Windows will not replace, rename or delete an open file, so a draft may have to go beside it.

    It then becomes the highest number in a folder of generations. Writers must take turns.
    """
    older = _generations(path)
    if not older:
        with suppress(PermissionError):
            draft.replace(path)
            return
    generation = Path(f"{path}.newer", str(int(older[-1].name) + 1 if older else 1))
    generation.parent.mkdir(exist_ok=True)
    draft.replace(generation)
    held = [each for each in older if not _deleted(each)]
    if _deleted(path) and not held:
        with suppress(OSError):
            generation.replace(path)
            generation.parent.rmdir()


def _deleted(path: Path) -> bool:
    with suppress(OSError):
        path.unlink(missing_ok=True)
        return True
    return False
