"""Open one style of a font for drawing."""

from contextlib import suppress
from functools import partial
from io import BytesIO
from pathlib import Path

from PIL.ImageFont import FreeTypeFont, Layout

from fontsearch.errors import FontsearchError
from fontsearch.records import FontFile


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
    # Not ImageFont.truetype, which answers a bad file with a system font of the same name.
    opened = partial(FreeTypeFont, size=size, index=face, layout_engine=layout)
    # Old picture fonts have no Unicode table, only a Mac Roman or a symbol one.
    for encoding in ("unic", "armn", "symb"):
        with suppress(OSError):
            return opened(_readable(source), encoding=encoding)
    return opened(_readable(source))


def _readable(source: Path | bytes) -> BytesIO | Path:
    return BytesIO(source) if isinstance(source, bytes) else source


def _coordinates(font: FreeTypeFont, source: Path | bytes, file: FontFile) -> list[float]:
    if len(file.axes) == len(font.get_variation_axes()) == 1:
        return list(file.axes.values())
    # Pillow takes the axes in the font's order, but does not tell their tags.
    from fontTools.ttLib import TTFont

    with TTFont(_readable(source), fontNumber=file.face, lazy=True) as tables:
        return [file.axes.get(axis.axisTag, axis.defaultValue) for axis in tables["fvar"].axes]
