"""What the library calls each source, and which one the user means by a name or a place."""

import os
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

from fontsearch import storage
from fontsearch.errors import FontsearchError
from fontsearch.indexing import index_format, sourcefiles
from fontsearch.indexing.sourcefiles import DOWNLOADS, SETTINGS, SYSTEM, Source
from fontsearch.records import Font
from fontsearch.tags import slug


def location_of(place: str | Path) -> str:
    """A crawl is the same source whether its folder or its file of records is named."""
    path = storage.resolved(Path(place))
    return storage.storable(str(path.parent if path.name == index_format.CRAWL_FILE else path))


def new_source(location: str, fonts: list[Font], others: list[Source]) -> Source:
    """A place keeps its name, and comes after every other whatever the clock says."""
    name = next((each.name for each in others if each.location == location), None)
    name = name or _free_name(location, others)
    added = max([time.time(), *(each.added + 0.001 for each in others)])
    return Source(name=name, location=location, added=added, fonts=fonts)


def _free_name(location: str, others: list[Source]) -> str:
    taken = {each.name for each in others} | {*SETTINGS, DOWNLOADS, SYSTEM} - {location}
    path = Path(location)
    legible = re.sub(r"\\udc..", " ", path.name if path.is_dir() else path.stem)
    stem = slug(legible)[:60].rstrip("-")
    names = chain([stem], (f"{stem}-{number}" for number in count(2)))
    return next(
        name
        for name in names
        if name not in taken and not os.path.lexists(sourcefiles.folder() / f"{name}.json")
    )


def readable_source(path: Path) -> Source | None:
    with suppress(FontsearchError):
        return sourcefiles.read_source(path) if path.suffix == ".json" else None
    return None


def named_file(name: str, files: Mapping[str, Path]) -> str:
    """The key in `files` of what the user named."""
    listed = {path.stem: key for key, path in files.items()}
    if name in listed:
        return listed[name]
    place = location_of(name) if name else None
    for key, path in files.items():
        if (source := readable_source(path)) and source.location == place:
            return key
    raise FontsearchError(
        f"{name}: is not a source of the library; give one of the names or places that "
        f"`fontsearch sources` lists ({', '.join(listed) or 'none'})"
    )
