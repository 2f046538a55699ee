"""Open one style of a font for drawing."""

from contextlib import suppress
from functools import partial
from io import BytesIO
from pathlib import Path

from PIL.ImageFont import FreeTypeFont, Layout

from fontsearch.errors import FontsearchError
from fontsearch.records import FontFile

UNMAPPED = "\U0010fffe"
"""No font has this character, so it draws the missing-glyph box."""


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
    """The default instance. Raises OSError, as Pillow does."""
    font = _with_best_table(source, face, size, layout)
    try:
        font.getbbox("A")
    except OSError:
        # FreeType gives up on some faulty hinting programs, and Pillow cannot switch them off.
        return _with_best_table(_without_hinting(source, face), 0, size, layout)
    return font


def _with_best_table(
    source: Path | bytes, face: int, size: float, layout: Layout | None
) -> FreeTypeFont:
    # Not ImageFont.truetype, which answers a bad file with a system font of the same name.
    opened = partial(FreeTypeFont, size=size, index=face, layout_engine=layout)
    with suppress(OSError):
        return opened(_readable(source), encoding="unic")
    # Old picture fonts have no Unicode table, only a Mac Roman or a symbol one, perhaps empty.
    for encoding, letters in (("armn", "Aa0"), ("symb", "Aa0\uf041\uf061\uf030")):
        with suppress(OSError):
            font = opened(_readable(source), encoding=encoding)
            if len({bytes(font.getmask(letter)) for letter in letters + UNMAPPED}) > 1:
                return font
    return opened(_readable(source))


def _without_hinting(source: Path | bytes, face: int) -> bytes:
    from fontTools.ttLib import TTFont

    plain = BytesIO()
    try:
        with TTFont(_readable(source), fontNumber=face, recalcBBoxes=False) as tables:
            tables["glyf"].removeHinting()
            for tag in {"fpgm", "prep", "cvt ", "cvar"} & set(tables.keys()):
                del tables[tag]
            tables.flavor = None
            tables.save(plain)
    except Exception as error:  # fontTools meets damage with every kind of exception.
        raise OSError("its outlines cannot be drawn") from error
    return plain.getvalue()


def _readable(source: Path | bytes) -> BytesIO | Path:
    return BytesIO(source) if isinstance(source, bytes) else source


def _coordinates(font: FreeTypeFont, source: Path | bytes, file: FontFile) -> list[float]:
    if len(file.axes) == len(font.get_variation_axes()) == 1:
        return list(file.axes.values())
    # Pillow takes the axes in the font's order, but does not tell their tags.
    from fontTools.ttLib import TTFont

    with TTFont(_readable(source), fontNumber=file.face, lazy=True) as tables:
        return [file.axes.get(axis.axisTag, axis.defaultValue) for axis in tables["fvar"].axes]
