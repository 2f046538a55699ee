"""Open a font for drawing, or for its tables. Every font file is let in here, within limits."""

import logging
import struct
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from PIL.ImageFont import FreeTypeFont, Layout

from fontsearch.errors import FontsearchError
from fontsearch.fontfiles.archives import FILE_LIMIT
from fontsearch.fontfiles.hashed import suffix_of
from fontsearch.records import FontFile
from fontsearch.textfiles import MEGABYTE

if TYPE_CHECKING:
    from fontTools.ttLib import TTFont

# fontTools remarks on every harmless oddity, and Python would print those remarks.
logging.getLogger("fontTools").addHandler(logging.NullHandler())

FACE_LIMIT = 256
_HEADER_SIZE = 20
_MISTAKEN_FOR_FONTS = {
    (b"%!", b"\x80\x01"): ", but a Type 1 font; convert it, as FontForge does",
    (b"<!", b"<html", b"<HTML"): ", but a web page; download the font from that page",
    (b"version https://git",): ", but a Git LFS pointer; run `git lfs pull`",
}


def face_count(source: Path | bytes) -> int:
    """By the header alone. Raises OSError for what is not a font, or is past a limit."""
    header = _start(source, _HEADER_SIZE)
    suffix, limit = suffix_of(header), f"the limit of {FILE_LIMIT // MEGABYTE} MB"
    if suffix is None or len(header) < _HEADER_SIZE:
        known = (what for start, what in _MISTAKEN_FOR_FONTS.items() if header.startswith(start))
        seems = next(known, "") if header else ", but empty; get a fresh copy"
        raise OSError(f"is not a TTF, OTF, TTC, WOFF or WOFF2 font{seems}")
    if (len(source) if isinstance(source, bytes) else source.stat().st_size) > FILE_LIMIT:
        raise OSError(f"is over {limit}")
    faces, _, unpacked_size = struct.unpack_from(">3L", header, 8)
    if "woff" in suffix and unpacked_size > FILE_LIMIT:
        raise OSError(f"unpacks to more than {limit}")
    if suffix == ".ttc" and not 0 < faces <= FACE_LIMIT:
        raise OSError(f"claims {faces:,} faces, and the limit is {FACE_LIMIT}")
    return int(faces) if suffix == ".ttc" else 1


def font_bytes(source: Path | bytes) -> bytes:
    """The whole file. Raises OSError."""
    face_count(source)
    return source if isinstance(source, bytes) else source.read_bytes()


def open_font(
    source: Path | bytes, file: FontFile, size: float, layout: Layout | None = None
) -> FreeTypeFont:
    """The face and instance that `file` names, with an em of `size` pixels."""
    try:
        font = open_face(source, file.face, size, layout)
        if file.axes:
            font.set_variation_by_axes(_coordinates(font, source, file))
    except OSError as error:
        name = source if isinstance(source, Path) else f"style {file.style}"
        raise FontsearchError(
            f"{name}: cannot be opened as a font ({error}); index or download it again"
        ) from error
    return font


def open_face(source: Path | bytes, face: int, size: float, layout: Layout | None) -> FreeTypeFont:
    """The default instance, with characters found by Unicode. Raises OSError, as Pillow does."""
    # Not ImageFont.truetype, which answers a bad file with a system font of the same name.
    opened = partial(FreeTypeFont, size=size, layout_engine=layout)
    try:
        font = opened(_readable(source), index=face, encoding="unic")
        # FreeType may have guessed that map from the glyphs' names. A web font has its own.
        doubtful = suffix_of(_start(source, 4)) != ".woff2"
    except OSError:
        font, doubtful = opened(_readable(source), index=face), True
    if doubtful and _has_legacy_map(source, face):
        from fontsearch.fontfiles.charmaps import map_by_unicode

        source, face = rewritten(source, face, map_by_unicode), 0
        font = opened(_readable(source))
    try:
        font.getbbox("A")
    except OSError:
        # FreeType gives up on some faulty hinting programs, and Pillow cannot switch them off.
        return opened(_readable(rewritten(source, face, _remove_hinting)))
    return font


def open_tables(source: Path | bytes, face: int = 0) -> "TTFont":
    """One face's tables, each read when first used. fontTools is slow to import."""
    from fontTools.ttLib import TTFont

    file = _readable(source)
    return TTFont(file, fontNumber=face, lazy=True, recalcBBoxes=False, recalcTimestamp=False)


def _has_legacy_map(source: Path | bytes, face: int) -> bool:
    from fontsearch.fontfiles import charmaps

    with suppress(Exception), open_tables(source, face) as ttfont:
        if charmaps.has_windows_unicode(ttfont):  # Quick, and true of nearly every font.
            return False
        charmaps.number_glyphs(ttfont)
        return charmaps.is_legacy(ttfont)
    return False


def _start(source: Path | bytes, size: int) -> bytes:
    if isinstance(source, bytes):
        return source[:size]
    if source.exists() and not source.is_file():  # Opening a pipe would wait for ever.
        raise OSError("is not a plain file")
    with source.open("rb") as file:
        return file.read(size)


def _remove_hinting(ttfont: "TTFont") -> None:
    ttfont["glyf"].removeHinting()
    for tag in {"fpgm", "prep", "cvt ", "cvar"} & set(ttfont.keys()):
        del ttfont[tag]


def rewritten(source: Path | bytes, face: int, change: "Callable[[TTFont], None]") -> bytes:
    """One face as a plain TTF or OTF, after `change`. Raises OSError."""
    try:
        with open_tables(source, face) as ttfont:
            change(ttfont)
            return saved(ttfont)
    except Exception as error:  # fontTools meets damage with every kind of exception.
        raise OSError(f"its tables are damaged: {error}") from error


def unpacked(source: Path | bytes, face: int) -> bytes:
    """One face as a font that installs. Raises OSError."""
    plain = suffix_of(_start(source, 4)) in (".ttf", ".otf")
    return font_bytes(source) if plain else rewritten(source, face, lambda _: None)


def unpacked_suffix(path: Path, face: int) -> str:
    """The extension that suits what `unpacked` gives."""
    start = _start(path, 8)
    if suffix_of(start) == ".ttc":
        with suppress(Exception), open_tables(path, face) as tables:
            start = tables.sfntVersion.encode("latin-1")
    # A web font states what it holds in its second four bytes.
    return ".otf" if b"OTTO" in start else ".ttf"


def stated_name(path: Path, face: int) -> tuple[str, str]:
    """The family and the style, at a glance. Raises OSError."""
    family, style = FreeTypeFont(_readable(path), 12, face, layout_engine=Layout.BASIC).getname()
    return family or "", style or ""


def saved(ttfont: "TTFont", flavor: str | None = None, reorder: bool = True) -> bytes:
    """A plain TTF or OTF unless `flavor` is "woff2", whatever the font was read from."""
    ttfont.flavor, ttfont.flavorData = flavor, None
    ttfont.save(file := BytesIO(), reorderTables=reorder)
    return file.getvalue()


def _readable(source: Path | bytes) -> BytesIO | Path:
    face_count(source)
    return BytesIO(source) if isinstance(source, bytes) else source


def _coordinates(font: FreeTypeFont, source: Path | bytes, file: FontFile) -> list[float]:
    if len(file.axes) == len(font.get_variation_axes()) == 1:
        return list(file.axes.values())
    # Pillow takes the axes in the font's order, but does not tell their tags.
    with open_tables(source, file.face) as ttfont:
        return [file.axes.get(axis.axisTag, axis.defaultValue) for axis in ttfont["fvar"].axes]
