"""Where fontsearch keeps things, and how it writes them without ever leaving half a file."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from fontsearch.errors import FontsearchError

_ABANDONED_AFTER = 3600


def bundled(name: str) -> Path:
    """A file or folder shipped in the package."""
    # Bundled tables are memory-mapped, so they must be real files; importlib.resources would
    # add nothing but its import time.
    return Path(__file__).with_name("data") / name


def home() -> Path:
    """The folder of the user's library. It may not exist yet."""
    if chosen := os.environ.get("FONTSEARCH_HOME"):
        return Path(chosen).expanduser().resolve()
    from platformdirs import user_data_path

    return user_data_path("fontsearch", appauthor=False).resolve()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft path with the same extension, which takes the place of `path` on success."""
    draft = path.with_name(f".draft-{os.urandom(6).hex()}{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            with draft.open("r+b") as written:
                os.fsync(written.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise FontsearchError(
            f"{path}: cannot be written ({error.strerror or error}); "
            "check the folder and its free space"
        ) from error


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(data)


def sweep_drafts(folder: Path) -> None:
    """Remove what killed runs left in `folder`. A draft that is still being written is younger."""
    for draft in folder.glob(".draft-*"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > _ABANDONED_AFTER:
                draft.unlink()
