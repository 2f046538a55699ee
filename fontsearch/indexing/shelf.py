"""Where the user's library keeps its sources, and whether its index still reflects them."""

from collections.abc import Mapping
from pathlib import Path

import msgspec

from fontsearch import storage
from fontsearch.errors import FontsearchError
from fontsearch.indexing import layout
from fontsearch.records import Font

CATALOGUE = storage.bundled("")
VECTORS, RULES = "vectors.safetensors", "rules.toml"
SETTINGS = {"vectors": VECTORS, "rules": RULES}
FORMAT = 1


class Source(msgspec.Struct, kw_only=True):
    format: int = FORMAT
    name: str
    location: str
    added: float
    """In seconds since 1970. Where two sources describe one family, the later leads."""
    fonts: list[Font]


class _Version(msgspec.Struct):
    format: int


def folder() -> Path:
    return storage.home() / "sources"


def stored() -> dict[str, Path]:
    """The files of the sources, and of the user's vectors and rules, by name."""
    paths = sorted(folder().iterdir()) if folder().is_dir() else []
    return {path.name: path for path in paths if not path.name.startswith(".")}


def stamp(files: Mapping[str, Path]) -> str:
    """Changes when a source does, and when fontsearch is upgraded or moved."""
    catalogue = CATALOGUE / layout.INDEX_FILE
    states = {name: path.stat() for name, path in {str(catalogue): catalogue, **files}.items()}
    return ascii(sorted((name, state.st_size, state.st_mtime_ns) for name, state in states.items()))


def read_sources(files: Mapping[str, Path]) -> list[Source]:
    sources = [read_source(path) for name, path in files.items() if name.endswith(".json")]
    return sorted(sources, key=lambda source: source.added)


def read_source(path: Path) -> Source:
    content = path.read_bytes()
    try:
        if msgspec.json.decode(content, type=_Version).format > FORMAT:
            raise FontsearchError(f"{path}: was stored by a newer fontsearch; upgrade fontsearch")
        source = msgspec.json.decode(content, type=Source)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise FontsearchError(
            f"{path}: is damaged; run `fontsearch sources --remove {path.stem}` and add it again"
        ) from error
    for font in source.fonts:
        layout.anchor_to(storage.home(), font)
    return source
