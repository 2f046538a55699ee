"""Where fontsearch keeps things, and how it writes them without ever leaving half a file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fontsearch.errors import FontsearchError


def bundled(name: str) -> Path:
    """A file or folder shipped in the package."""
    # Bundled tables are memory-mapped, so they must be real files; importlib.resources would
    # add nothing but its import time.
    return Path(__file__).with_name("data") / name


def home() -> Path:
    """The folder of the user's library. It may not exist yet."""
    if chosen := os.environ.get("FONTSEARCH_HOME"):
        return Path(chosen).expanduser().absolute()
    from platformdirs import user_data_path

    return user_data_path("fontsearch", appauthor=False)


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
