"""From a font file, or a zip of them, to the styles in it."""

import logging
import stat
import struct
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from fontTools.ttLib import TTFont
from msgspec.structs import replace
from PIL.ImageFont import Layout

from fontsearch import textfiles
from fontsearch.errors import FontsearchError
from fontsearch.fontfiles import archives, ink, licences, naming, neighbours, terms
from fontsearch.fontfiles.folders import font_paths as font_paths
from fontsearch.fontfiles.folders import is_readable_name as is_readable_name
from fontsearch.fontfiles.folders import shown
from fontsearch.fontfiles.hashed import suffix_of
from fontsearch.fontfiles.neighbours import Folder
from fontsearch.fontfiles.neighbours import licence_paths as licence_paths
from fontsearch.fontfiles.opening import open_face
from fontsearch.fontfiles.scripts import scripts_of
from fontsearch.fontfiles.terms import OWN_LICENCE as OWN_LICENCE
from fontsearch.records import FontFile

FACE_LIMIT = 256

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


class Contents(NamedTuple):
    faces: list[Face]
    problems: list[str]
    """A line for each file or face that was skipped."""


def distance_from_regular(file: FontFile, family: str = "") -> tuple[bool, int, int, bool, int]:
    """Sorts a family's plainest and fullest style first. "Foo" is plainer than "Foo Outline"."""
    covered = sum(file.characters[1::2]) - sum(file.characters[::2])
    return file.italic, abs(file.weight - 400), len(family), file.style != "Regular", -covered


def read_path(path: Path) -> Contents:
    """Never raises for a bad file: what went wrong is in `problems`."""
    name = shown(path)
    try:
        # Opening a pipe would wait for a writer.
        if not stat.S_ISREG(path.stat().st_mode):
            return Contents([], [f"{name}: is not a plain file; name a font file or a zip"])
        data = textfiles.read_bytes(path, archives.FILE_LIMIT)
    except OSError as error:
        return Contents([], [f"{name}: cannot be read ({error.strerror}); check the path"])
    except FontsearchError as error:
        return Contents([], [shown(str(error))])
    around = neighbours.on_disk(path.parent)
    if archives.is_zip(data):
        return _read_zip(data, name, around)
    contents = _read_font(data, name, around)
    for face in contents.faces:
        face.file.path = str(path.absolute())
    return contents


def read_data(data: bytes, name: str) -> Contents:
    """Like `read_path`, for a download. `name` appears in messages."""
    return (_read_zip if archives.is_zip(data) else _read_font)(data, name, [])


def _read_zip(data: bytes, name: str, around: list[Folder]) -> Contents:
    """As if it were unpacked where it lies, into a folder of its own."""
    try:
        archive = archives.Archive(data, name)
    except FontsearchError as error:
        return Contents([], [str(error)])
    inside = neighbours.in_zip(archive)
    whole = Contents([], [])
    for path in archive.fonts():
        try:
            part = _read_font(archive.read(path), f"{name}/{path}", inside(path.parent) + around)
        except FontsearchError as error:
            part = Contents([], [str(error)])
        whole.faces.extend(part.faces)
        whole.problems.extend(part.problems)
    if not whole.faces and not whole.problems:
        whole.problems.append(f"{name}: holds no TTF, OTF, TTC, WOFF or WOFF2 file")
    return whole


def _read_font(data: bytes, name: str, around: list[Folder]) -> Contents:
    suffix = suffix_of(data)
    if suffix is None or len(data) < 20:
        return Contents([], [f"{name}: is not a TTF, OTF, TTC, WOFF or WOFF2 font"])
    count = struct.unpack_from(">L", data, 8)[0] if suffix == ".ttc" else 1
    if not 0 < count <= FACE_LIMIT:
        return Contents([], [f"{name}: claims {count:,} faces, and the limit is {FACE_LIMIT}"])
    if "woff" in suffix and struct.unpack_from(">L", data, 16)[0] > archives.FILE_LIMIT:
        limit = archives.FILE_LIMIT // textfiles.MEGABYTE
        return Contents([], [f"{name}: unpacks to more than the limit of {limit} MB"])
    contents = Contents([], [])
    for number in range(count):
        place = f"{name} (face {number})" if count > 1 else name
        try:
            contents.faces.extend(_read_face(data, number, name, around))
        except FontsearchError as error:
            contents.problems.append(f"{place}: {error}")
        except Exception as error:  # fontTools meets damage with every kind of exception.
            cause = str(error) or type(error).__name__
            contents.problems.append(f"{place}: is a damaged font ({cause}); get a fresh copy")
    return contents


def _read_face(data: bytes, number: int, name: str, around: list[Folder]) -> list[Face]:
    # FreeType goes first: unlike fontTools, it unpacks no more of a WOFF than the header states.
    try:
        font = open_face(data, number, ink.PROBE_SIZE, Layout.BASIC)
    except OSError as error:
        if "pixel size" in str(error):
            raise FontsearchError("holds only bitmaps; use a font with outlines") from error
        raise
    ttfont = TTFont(BytesIO(data), fontNumber=number, lazy=True)
    _check_outlines(ttfont, len(data))
    characters = ink.drawn_characters(ttfont, font)
    if not characters:
        raise FontsearchError("draws no character in plain ink; use another version of the font")
    names = naming.read_names(ttfont)
    stem = PurePosixPath(name).stem
    family = naming.family_name(ttfont, names) or stem
    licence, text = terms.font_terms(names, family, stem, neighbours.places(around))
    scripts = scripts_of(characters)
    return [
        Face(
            family=family,
            local_names=naming.local_names(ttfont, names),
            author=names.get(naming.DESIGNER) or names.get(naming.MAKER),
            license=licence,
            commercial=licences.allows_commercial_use(licence),
            copyright=names.get(naming.COPYRIGHT),
            scripts=scripts,
            file=replace(style, face=number, characters=characters),
            source=name,
            data=data,
            license_text=text,
        )
        for style in naming.styles(ttfont, names)
    ]


def _check_outlines(ttfont: TTFont, size: int) -> None:
    if not any(tag in ttfont for tag in ("glyf", "CFF ", "CFF2")):
        raise FontsearchError("holds no outlines; use another version of the font")
    # Some tools count the last table's padding in its length, and then leave the padding out.
    ends = (entry.offset + entry.length - 3 for entry in ttfont.reader.tables.values())
    if ttfont.flavor != "woff2" and max(ends) > size:
        raise FontsearchError("is cut short; get a fresh copy")
