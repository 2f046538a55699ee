"""Where the user's library keeps its sources, and whether its index still reflects them."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from fontsearch import storage
from fontsearch.errors import FontsearchError
from fontsearch.indexing import index_format, inventory
from fontsearch.packs import Pack
from fontsearch.records import Font

CATALOGUE, CLASSICS = storage.bundled(""), storage.bundled("classics")
VECTORS, RULES = "vectors.safetensors", "rules.toml"
SETTINGS = {"vectors": VECTORS, "rules": RULES}
DOWNLOADS, SYSTEM = "downloads", "system"
BUNDLED, MINE = "catalogue", "mine"
"""What `--source` takes besides the sources' names, unless a source has that name."""
FORMAT = 1

_SOURCE = re.compile(rb'\{\s*"format":\s*\d+,\s*"name":\s*"[^"]*",\s*"location":')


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
    """The files of the sources, and of the user's vectors and rules, by name.

    The folder may hold the user's own files too, which are none of the library's business.
    """
    place = folder()
    paths = {
        path.name: path
        for path in (sorted(place.iterdir()) if place.is_dir() else ())
        if (path.suffix == ".json" or path.name in SETTINGS.values())
        and not path.name.startswith(".")
        and path.is_file()
    }
    ours = {name for name, path in paths.items() if storage.begins(path, _SOURCE)}
    if len(ours) < len(paths):
        made = inventory.read()
        ours |= (
            _in_use_without_inventory(paths, has_sources=bool(ours))
            if made is None
            else {name for name, path in paths.items() if inventory.entry(path) in made}
        )
    return {name: path for name, path in paths.items() if name in ours}


def _in_use_without_inventory(paths: Mapping[str, Path], has_sources: bool) -> set[str]:
    """Release 0.1.0 kept none, but its index names the files that it was built from."""
    used = set(SETTINGS.values()) if has_sources else set()
    with suppress(FontsearchError):
        built_from = index_format.read_about(index_format.open_pack(storage.home())).stamp
        used |= {name for name in paths if f"({name!a}," in built_from}
    return used


def index_folders() -> Iterator[Path]:
    """Where the index may lie: in the library or, if that cannot be written, in the cache."""
    yield storage.home()
    yield cache_folder(storage.home())


def cache_folder(folder: Path) -> Path:
    """Where to keep an index that belongs to `folder` but cannot be put there."""
    import hashlib

    from platformdirs import user_cache_path

    key = hashlib.sha256(os.fsencode(folder)).hexdigest()[:24]
    return user_cache_path("fontsearch", appauthor=False) / "libraries-v1" / key


def current_index(place: Path, files: Mapping[str, Path]) -> Pack | None:
    """The index in `place`, if it opens and was built from these files as they are now."""
    with suppress(FontsearchError, FileNotFoundError):
        pack = index_format.open_pack(place)
        if index_format.read_about(pack).stamp == stamp(files):
            return pack
    return None


def stamp(files: Mapping[str, Path]) -> str:
    """Changes when a source does, and when fontsearch is upgraded or moved."""
    catalogue = CATALOGUE / index_format.INDEX_FILE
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
    source.name = storage.storable(path.stem)
    for font in source.fonts:
        index_format.anchor_to(storage.home(), font)
    return source
