"""Open one style of a font for drawing."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from PIL.ImageFont import FreeTypeFont, Layout

from fontsearch.errors import FontsearchError
from fontsearch.fontfiles.hashed import suffix_of
from fontsearch.records import FontFile

if TYPE_CHECKING:
    from fontTools.ttLib import TTFont

# fontTools remarks on every harmless oddity, and Python would print those remarks.
logging.getLogger("fontTools").addHandler(logging.NullHandler())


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
        doubtful = not _is_woff2(source)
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
        charmaps.number_glyphs(ttfont)
        return charmaps.is_legacy(ttfont)
    return False


def _is_woff2(source: Path | bytes) -> bool:
    return source.startswith(b"wOF2") if isinstance(source, bytes) else source.suffix == ".woff2"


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


def unpacked(data: bytes, face: int) -> bytes:
    """One face as a font that installs. Raises OSError."""
    return data if suffix_of(data) in (".ttf", ".otf") else rewritten(data, face, lambda _: None)


def saved(ttfont: "TTFont", flavor: str | None = None, reorder: bool = True) -> bytes:
    """A plain TTF or OTF unless `flavor` is "woff2", whatever the font was read from."""
    ttfont.flavor, ttfont.flavorData = flavor, None
    ttfont.save(file := BytesIO(), reorderTables=reorder)
    return file.getvalue()


def _readable(source: Path | bytes) -> BytesIO | Path:
    return BytesIO(source) if isinstance(source, bytes) else source


def _coordinates(font: FreeTypeFont, source: Path | bytes, file: FontFile) -> list[float]:
    if len(file.axes) == len(font.get_variation_axes()) == 1:
        return list(file.axes.values())
    # Pillow takes the axes in the font's order, but does not tell their tags.
    with open_tables(source, file.face) as ttfont:
        return [file.axes.get(axis.axisTag, axis.defaultValue) for axis in ttfont["fvar"].axes]
