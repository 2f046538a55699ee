"""Unpack only those outlines of a WOFF2 font that are asked for.

fontTools unpacks them all, in quadratic time: half a minute for a Japanese font. This finds where
each glyph starts in the packed streams (WOFF2, section 5.1), and has fontTools unpack it on use.
"""

import struct
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any

from fontTools.misc.lazyTools import LazyDict
from fontTools.ttLib import TTFont, TTLibError, newTable
from fontTools.ttLib.woff2 import WOFF2GlyfTable, unpack255UShort

_HEADER = struct.Struct(">4H7L")
_BOXES = 4  # Which stream holds them, after that of the contours.
# How many bytes a point takes, by its flag.
_POINT_SIZES = (bytes([1] * 84 + [2] * 36 + [3] * 4 + [4] * 4)) * 2
_WORD_ARGUMENTS, _MORE_COMPONENTS, _HAS_INSTRUCTIONS = 0x0001, 0x0020, 0x0100
_SCALE_SIZES = {0x0008: 2, 0x0040: 4, 0x0080: 8}


class PackedGlyphs:
    def __init__(self, font: TTFont) -> None:
        data = font.reader.tables["glyf"].loadData(font.reader.transformBuffer)
        _, options, count, _, *sizes = _HEADER.unpack_from(data)
        ends = list(accumulate(sizes, initial=_HEADER.size))
        overlaps = (count + 7) // 8 if options & 1 else 0
        if ends[-1] + overlaps != len(data) or count != len(font.getGlyphOrder()):
            raise TTLibError("the packed 'glyf' table has the wrong size")
        contours, *streams = (data[start:end] for start, end in pairwise(ends))
        self.contours: Sequence[int] = struct.unpack(f">{count}h", contours)
        bitmap = (count + 31) // 32 * 4
        self._boxed, streams[_BOXES] = streams[_BOXES][:bitmap], streams[_BOXES][bitmap:]
        self._streams, self._overlapping = streams, data[ends[-1] :]
        self._starts = list(_starts(self.contours, streams, self._boxed))

    def stored(self, number: int) -> tuple[bytes, ...]:
        """The glyph's part of each stream."""
        parts = zip(self._streams, *self._starts[number : number + 2], strict=True)
        return tuple(stream[start:end] for stream, start, end in parts)

    def alone(self, number: int) -> bytes:
        """A packed table of this glyph only."""
        parts = list(self.stored(number))
        parts[_BOXES] = bytes([_bit(self._boxed, number), 0, 0, 0]) + parts[_BOXES]
        parts.insert(0, struct.pack(">h", self.contours[number]))
        header = _HEADER.pack(0, 1, 1, 0, *map(len, parts))
        return b"".join([header, *parts, bytes([_bit(self._overlapping, number)])])


def is_packed(font: TTFont) -> bool:
    tables = font.reader.tables
    return font.flavor == "woff2" and "glyf" in tables and bool(tables["glyf"].transformed)


def unpack_lazily(font: TTFont) -> None:
    """Does nothing to a font that is not packed this way."""
    if not is_packed(font):
        return
    packed, table, blank = PackedGlyphs(font), WOFF2GlyfTable(), TTFont()
    blank.setGlyphOrder([".notdef"])
    table.getGlyphName = font.getGlyphName  # Components are numbered as in the whole font.

    def unpack(glyph_name: str) -> Any:
        table.reconstruct(packed.alone(font.getGlyphID(glyph_name)), blank)
        return table.glyphs[".notdef"]

    font["loca"], font["glyf"] = newTable("loca"), newTable("glyf")
    font["glyf"].glyphOrder = font.getGlyphOrder()
    font["glyf"].glyphs = LazyDict(dict.fromkeys(font.getGlyphOrder(), unpack))


def _bit(bitmap: bytes, number: int) -> int:
    """The glyph's bit, moved to the first place in a byte."""
    return bitmap[number >> 3] << (number & 7) & 0x80 if bitmap else 0


def _starts(glyphs: Sequence[int], streams: list[bytes], boxed: bytes) -> Iterator[tuple[int, ...]]:
    """Each glyph's offset in each stream, and then the streams' ends."""
    counts = flags = points = components = boxes = instructions = 0
    count_stream, flag_stream, point_stream, component_stream, *_ = streams
    point_sizes = flag_stream.translate(_POINT_SIZES)
    for number, contours in enumerate(glyphs):
        yield counts, flags, points, components, boxes, instructions
        instructed, flag = contours > 0, _MORE_COMPONENTS
        first = flags
        for _ in range(contours):
            count, counts = _short(count_stream, counts)
            flags += count
        points += sum(point_sizes[first:flags])
        while contours < 0 and flag & _MORE_COMPONENTS:
            (flag,) = struct.unpack_from(">H", component_stream, components)
            components += 8 if flag & _WORD_ARGUMENTS else 6
            components += next((size for bit, size in _SCALE_SIZES.items() if flag & bit), 0)
            instructed |= bool(flag & _HAS_INSTRUCTIONS)
        if instructed:
            length, points = _short(point_stream, points)
            instructions += length
        boxes += 8 if _bit(boxed, number) else 0
    yield counts, flags, points, components, boxes, instructions


def _short(stream: bytes, at: int) -> tuple[int, int]:
    """A variable-length number, and where the next one starts."""
    if stream[at] < 253:
        return stream[at], at + 1
    window = stream[at : at + 3]
    value, rest = unpack255UShort(window)
    return value, at + len(window) - len(rest)
