"""From a font file, or a zip of them, to the styles in it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from fontTools.ttLib import TTFont
from msgspec.structs import replace
from PIL.ImageFont import Layout

from fontsearch import textfiles
from fontsearch.errors import FontsearchError
from fontsearch.fontfiles import archives, ink, licences, naming, neighbours, terms
from fontsearch.fontfiles.folders import font_paths as font_paths
from fontsearch.fontfiles.folders import shown
from fontsearch.fontfiles.neighbours import Folder
from fontsearch.fontfiles.opening import face_count, open_face, open_tables
from fontsearch.fontfiles.scripts import scripts_of
from fontsearch.records import FontFile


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

    @contextmanager
    def skipping(self) -> Iterator[None]:
        """What cannot be read becomes a problem, and the reading goes on."""
        try:
            yield
        except FontsearchError as error:
            self.problems.append(shown(str(error)))


def distance_from_regular(file: FontFile, family: str = "") -> tuple[bool, int, int, bool, int]:
    """Sorts a family's plainest and fullest style first. "Foo" is plainer than "Foo Outline"."""
    covered = sum(file.characters[1::2]) - sum(file.characters[::2])
    return file.italic, abs(file.weight - 400), len(family), file.style != "Regular", -covered


def read_path(path: Path, only: int | None = None) -> Contents:
    """Never raises for a bad file: what went wrong is in `problems`. `only` picks one face."""
    contents = Contents([], [])
    with contents.skipping():
        if textfiles.require_file(path).stat().st_size > archives.FILE_LIMIT:
            remedy = "unpack it" if archives.is_zip_name(path.name) else "use a smaller version"
            limit = archives.FILE_LIMIT // textfiles.MEGABYTE
            raise FontsearchError(f"{path}: is over the limit of {limit} MB; {remedy}")
        data = textfiles.read_bytes(path, archives.FILE_LIMIT)
        contents = read_data(data, shown(path), neighbours.on_disk(path.parent), only)
        if not archives.is_zip(data):
            for face in contents.faces:
                face.file.path = str(path.absolute())
    return contents


def read_data(
    data: bytes, name: str, around: Sequence[Folder] = (), only: int | None = None
) -> Contents:
    """Like `read_path`, for a download. `name` appears in messages."""
    contents = Contents([], [])
    with contents.skipping():
        if archives.is_zip(data):
            _read_zip(data, name, [*around], contents)
        else:
            _read_font(data, name, [*around], contents, only)
    return contents


def _read_zip(data: bytes, name: str, around: list[Folder], into: Contents) -> None:
    """As if it were unpacked where it lies, into a folder of its own."""
    archive = archives.Archive(data, name)
    into.problems.extend(
        f"{name}/{path}: is a zip within a zip; unpack the outer one and use the folder"
        for path in archive.zips()
    )
    if not (into.problems or any(archive.fonts())):
        raise FontsearchError(f"{name}: holds no TTF, OTF, TTC, WOFF or WOFF2 file")
    inside = neighbours.in_zip(archive)
    for path in archive.fonts():
        with into.skipping():
            _read_font(archive.read(path), f"{name}/{path}", inside(path.parent) + around, into)


def _read_font(
    data: bytes, name: str, around: list[Folder], into: Contents, only: int | None = None
) -> None:
    try:
        count = face_count(data)
    except OSError as error:
        raise FontsearchError(f"{name}: {error}") from error
    for number in range(count) if only is None else [only]:
        place = f"{name} (face {number})" if count > 1 else name
        try:
            into.faces.extend(_read_face(data, number, name, around))
        except FontsearchError as error:
            into.problems.append(f"{place}: {error}")
        except Exception as error:  # fontTools meets damage with every kind of exception.
            cause = str(error) or type(error).__name__
            into.problems.append(f"{place}: is a damaged font ({cause}); get a fresh copy")


def _read_face(data: bytes, number: int, name: str, around: list[Folder]) -> list[Face]:
    # FreeType goes first: unlike fontTools, it unpacks no more of a WOFF than the header states.
    try:
        font = open_face(data, number, ink.PROBE_SIZE, Layout.BASIC)
    except OSError as error:
        if "pixel size" in str(error):
            raise FontsearchError("holds only bitmaps; use a font with outlines") from error
        raise
    ttfont = open_tables(data, number)
    _check_outlines(ttfont, len(data))
    characters = ink.drawn_characters(ttfont, font)
    if not characters:
        raise FontsearchError("draws no character in plain ink; use another version of the font")
    names = naming.read_names(ttfont)
    path = Path(name)
    family = naming.family_name(ttfont, names, path.stem)
    licence, text = terms.font_terms(names, family, path, around)
    # A collection's name says nothing of its faces.
    said = naming.style_in_file_name(path.stem, family) if face_count(data) == 1 else ""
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
        for style in naming.styles(ttfont, names, said)
    ]


def _check_outlines(ttfont: TTFont, size: int) -> None:
    if not any(tag in ttfont for tag in ("glyf", "CFF ", "CFF2")):
        raise FontsearchError("holds no outlines; use another version of the font")
    # Some tools count the last table's padding in its length, and then leave the padding out.
    ends = (entry.offset + entry.length - 3 for entry in ttfont.reader.tables.values())
    if ttfont.flavor != "woff2" and max(ends) > size:
        raise FontsearchError("is cut short; get a fresh copy")
