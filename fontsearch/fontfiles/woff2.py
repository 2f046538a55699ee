"""Unpack only those outlines of a WOFF2 font that are asked for.

fontTools unpacks them all, in quadratic time: half a minute for a Japanese font. This finds where
each glyph starts in the packed streams (WOFF2, section 5.1), and has fontTools unpack it on use.
"""

import struct
from collections.abc import Iterator, Sequence
from typing import Any

from fontTools.misc.lazyTools import LazyDict
from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.woff2 import WOFF2GlyfTable, unpack255UShort

_STREAMS = WOFF2GlyfTable.subStreams[1:]
# How many bytes a point takes, by its flag.
_POINT_SIZES = (bytes([1] * 84 + [2] * 36 + [3] * 4 + [4] * 4)) * 2
_WORD_ARGUMENTS, _MORE_COMPONENTS, _HAS_INSTRUCTIONS = 0x0001, 0x0020, 0x0100
_SCALE_SIZES = {0x0008: 2, 0x0040: 4, 0x0080: 8}


class _Streams(WOFF2GlyfTable):  # type: ignore[misc]
    def _decodeGlyph(self, number: int) -> None:
        """`reconstruct` then only splits the table into its streams."""


class PackedGlyphs:
    def __init__(self, font: TTFont) -> None:
        self._table = table = _Streams()
        table.reconstruct(font.reader.tables["glyf"].loadData(font.reader.transformBuffer), font)
        self.contours: Sequence[int] = table.nContourStream
        self._streams = [getattr(table, name) for name in _STREAMS]
        self._starts = list(_starts(table))

    def stored(self, number: int) -> tuple[bytes, ...]:
        """The glyph's part of each stream."""
        parts = zip(self._streams, *self._starts[number : number + 2], strict=True)
        return tuple(stream[start:end] for stream, start, end in parts)

    def unpack(self, number: int) -> Any:
        for name, part in zip(_STREAMS, self.stored(number), strict=True):
            setattr(self._table, name, part)
        return WOFF2GlyfTable._decodeGlyph(self._table, number)


def is_packed(font: TTFont) -> bool:
    tables = font.reader.tables
    return font.flavor == "woff2" and "glyf" in tables and bool(tables["glyf"].transformed)


def unpack_lazily(font: TTFont) -> None:
    """Does nothing to a font that is not packed this way."""
    if not is_packed(font):
        return
    packed = PackedGlyphs(font)

    def unpack(glyph_name: str) -> Any:
        return packed.unpack(font.getGlyphID(glyph_name))

    font["loca"], font["glyf"] = newTable("loca"), newTable("glyf")
    font["glyf"].glyphOrder = font.getGlyphOrder()
    font["glyf"].glyphs = LazyDict(dict.fromkeys(font.getGlyphOrder(), unpack))


def _starts(packed: Any) -> Iterator[tuple[int, ...]]:
    """Each glyph's offset in each of `_STREAMS`, and then the streams' ends."""
    counts = flags = points = components = boxes = instructions = 0
    point_sizes = packed.flagStream.translate(_POINT_SIZES)
    for number, contours in enumerate(packed.nContourStream):
        yield counts, flags, points, components, boxes, instructions
        instructed, flag = contours > 0, _MORE_COMPONENTS
        first = flags
        for _ in range(contours):
            count, counts = _short(packed.nPointsStream, counts)
            flags += count
        points += sum(point_sizes[first:flags])
        while contours < 0 and flag & _MORE_COMPONENTS:
            (flag,) = struct.unpack_from(">H", packed.compositeStream, components)
            components += 8 if flag & _WORD_ARGUMENTS else 6
            components += next((size for bit, size in _SCALE_SIZES.items() if flag & bit), 0)
            instructed |= bool(flag & _HAS_INSTRUCTIONS)
        if instructed:
            length, points = _short(packed.glyphStream, points)
            instructions += length
        if packed.bboxBitmap[number >> 3] & (0x80 >> (number & 7)):
            boxes += 8
    yield counts, flags, points, components, boxes, instructions


def _short(stream: bytes, at: int) -> tuple[int, int]:
    """A variable-length number, and where the next one starts."""
    if stream[at] < 253:
        return stream[at], at + 1
    window = stream[at : at + 3]
    value, rest = unpack255UShort(window)
    return value, at + len(window) - len(rest)
