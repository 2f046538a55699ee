"""From a font file, or a zip of them, to the styles in it."""

import logging
import stat
import struct
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from fontTools.ttLib import TTFont
from msgspec.structs import replace
from PIL.ImageFont import Layout

from fontsearch import textfiles
from fontsearch.errors import FontsearchError
from fontsearch.fontfiles import archives, ink, licences, naming, terms
from fontsearch.fontfiles.folders import font_paths as font_paths
from fontsearch.fontfiles.folders import is_readable_name as is_readable_name
from fontsearch.fontfiles.folders import shown
from fontsearch.fontfiles.opening import open_face
from fontsearch.fontfiles.scripts import scripts_of
from fontsearch.fontfiles.store import suffix_of
from fontsearch.records import FontFile

FACE_LIMIT = 256
OWN_LICENCE = ".LICENSE.txt"
"""A licence file named after a font with this ending speaks for that font alone."""

# fontTools remarks on every harmless oddity, and Python would print those remarks.
logging.getLogger("fontTools").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Face:
    """One style, with what its file says about the family."""

    family: str
    local_names: list[str]
    author: str | None
    license: str | None
    commercial: bool | None
    copyright: str | None
    scripts: list[str]
    file: FontFile
    """Its `path` is set when the font is a file of its own, and None inside a zip."""
    source: str
    """The file, or the zip and its member, for messages."""
    data: bytes = field(repr=False)
    """The whole font file. Styles from one file share the object."""
    license_text: str | None = field(repr=False)


class Reading(NamedTuple):
    faces: list[Face]
    problems: list[str]
    """A line for each file or face that was skipped."""


class _Terms(NamedTuple):
    licence: str | None = None
    text: str | None = None


def licence_paths(folder: Path) -> tuple[Path, ...]:
    """The files in `folder` that may state the licence of the fonts beside them."""
    try:
        return _licence_paths(folder, folder.stat().st_mtime_ns)
    except OSError:
        return ()


@lru_cache(maxsize=16)
def _licence_paths(folder: Path, _changed: int) -> tuple[Path, ...]:
    named = (path for path in folder.iterdir() if archives.is_licence_name(path.name))
    return tuple(sorted(path for path in named if path.is_file()))


def read_path(path: Path) -> Reading:
    """Never raises for a bad file: what went wrong is in `problems`."""
    name = shown(path)
    try:
        # Opening a pipe would wait for a writer.
        if not stat.S_ISREG(path.stat().st_mode):
            return Reading([], [f"{name}: is not a plain file; name a font file or a zip"])
        data = textfiles.read_bytes(path, archives.FILE_LIMIT)
    except OSError as error:
        return Reading([], [f"{name}: cannot be read ({error.strerror}); check the path"])
    except FontsearchError as error:
        return Reading([], [shown(str(error))])
    if archives.is_zip(data):
        return _read_zip(data, name)
    load = partial(textfiles.read_bytes, limit=archives.LICENCE_LIMIT)
    beside = licence_paths(path.parent)
    own = [each for each in beside if each.name == path.stem + OWN_LICENCE]
    own = own or [each for each in beside if not each.name.endswith(OWN_LICENCE)]
    reading = _read_font(data, name, lambda: _terms(partial(load, each) for each in own))
    for face in reading.faces:
        face.file.path = str(path.absolute())
    return reading


def read_data(data: bytes, name: str) -> Reading:
    """Like `read_path`, for a download. `name` appears in messages."""
    return _read_zip(data, name) if archives.is_zip(data) else _read_font(data, name, _Terms)


def _read_zip(data: bytes, name: str) -> Reading:
    try:
        archive = archives.Archive(data, name)
    except FontsearchError as error:
        return Reading([], [str(error)])
    licence_files = list(archive.licences())

    @cache
    def terms_for(folder: PurePosixPath) -> _Terms:
        for place in (folder, *folder.parents):
            if here := [path for path in licence_files if path.parent == place]:
                return _terms(partial(archive.read, path) for path in here)
        return _Terms()

    whole = Reading([], [])
    for path in archive.fonts():
        try:
            part = _read_font(archive.read(path), f"{name}/{path}", partial(terms_for, path.parent))
        except FontsearchError as error:
            part = Reading([], [str(error)])
        whole.faces.extend(part.faces)
        whole.problems.extend(part.problems)
    if not whole.faces and not whole.problems:
        whole.problems.append(f"{name}: holds no TTF, OTF, TTC, WOFF or WOFF2 file")
    return whole


def _terms(loaders: Iterable[Callable[[], bytes]]) -> _Terms:
    """What the licence files near a font agree on. A ban on commercial use outweighs the rest."""
    found: dict[str | None, str] = {}
    for load in loaders:
        with suppress(FontsearchError):
            text = _decoded(load())
            found.setdefault(licences.recognise(text), text)
    known = [licence for licence in found if licence]
    strict = [licence for licence in known if not licences.allows_commercial_use(licence)]
    if strict or len(known) == 1:
        licence = (strict or known)[0]
        return _Terms(licence, found[licence])
    return _Terms(None, found.get(None))


@lru_cache(maxsize=16)
def _decoded(data: bytes) -> str:
    return textfiles.decode(data, "licence")


def _read_font(data: bytes, name: str, nearby: Callable[[], _Terms]) -> Reading:
    suffix = suffix_of(data)
    if suffix is None or len(data) < 20:
        return Reading([], [f"{name}: is not a TTF, OTF, TTC, WOFF or WOFF2 font"])
    count = struct.unpack_from(">L", data, 8)[0] if suffix == ".ttc" else 1
    if not 0 < count <= FACE_LIMIT:
        return Reading([], [f"{name}: claims {count:,} faces, and the limit is {FACE_LIMIT}"])
    if "woff" in suffix and struct.unpack_from(">L", data, 16)[0] > archives.FILE_LIMIT:
        limit = archives.FILE_LIMIT // textfiles.MEGABYTE
        return Reading([], [f"{name}: unpacks to more than the limit of {limit} MB"])
    reading = Reading([], [])
    for number in range(count):
        place = f"{name} (face {number})" if count > 1 else name
        try:
            reading.faces.extend(_read_face(data, number, name, nearby))
        except FontsearchError as error:
            reading.problems.append(f"{place}: {error}")
        except Exception as error:  # fontTools meets damage with every kind of exception.
            cause = str(error) or type(error).__name__
            reading.problems.append(f"{place}: is a damaged font ({cause}); get a fresh copy")
    return reading


def _read_face(data: bytes, number: int, name: str, nearby: Callable[[], _Terms]) -> list[Face]:
    # FreeType goes first: unlike fontTools, it unpacks no more of a WOFF than the header states.
    try:
        font = open_face(data, number, ink.PROBE_SIZE, Layout.BASIC)
    except OSError as error:
        if "pixel size" in str(error):
            raise FontsearchError("holds only bitmaps; use a font with outlines") from error
        raise
    tables = TTFont(BytesIO(data), fontNumber=number, lazy=True)
    _check_outlines(tables, len(data))
    characters = ink.drawn_characters(tables, font)
    if not characters:
        raise FontsearchError("draws no character in plain ink; use another version of the font")
    names = naming.read_names(tables)
    licence, beside = terms.stated_licence(names), nearby()
    licence = licence or beside.licence
    text = beside.text if beside.licence in (licence, None) else None
    scripts = scripts_of(characters)
    return [
        Face(
            family=naming.family_name(tables, names) or PurePosixPath(name).stem,
            local_names=naming.local_names(tables, names),
            author=names.get(naming.DESIGNER) or names.get(naming.MAKER),
            license=licence,
            commercial=licences.allows_commercial_use(licence),
            copyright=names.get(naming.COPYRIGHT),
            scripts=scripts,
            file=replace(style, face=number, characters=characters),
            source=name,
            data=data,
            license_text=text or names.get(naming.LICENCE),
        )
        for style in naming.styles(tables, names)
    ]


def _check_outlines(tables: TTFont, size: int) -> None:
    if not any(tag in tables for tag in ("glyf", "CFF ", "CFF2")):
        raise FontsearchError("holds no outlines; use another version of the font")
    # Some tools count the last table's padding in its length, and then leave the padding out.
    ends = (entry.offset + entry.length - 3 for entry in tables.reader.tables.values())
    if tables.flavor != "woff2" and max(ends) > size:
        raise FontsearchError("is cut short; get a fresh copy")
