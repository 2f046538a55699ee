"""Turn some of a WOFF2 font's packed outlines into plain `glyf` and `loca` tables.

fontTools takes each point in turn, which for a film in Japanese is a tenth of the whole run.
"""

import struct
from collections.abc import Collection, Iterator
from itertools import accumulate

import numpy as np
from fontTools.ttLib.woff2 import unpack255UShort
from numpy.typing import NDArray

from fontsearch.fontfiles.woff2 import PackedGlyphs

Numbers = NDArray[np.int64]


def _triplet(flag: int) -> tuple[int, int, int, int, int, int]:
    """The bits, base and sign of x and of y, in the table of WOFF2, section 5.2."""
    first, second = (1 if flag & bit else -1 for bit in (1, 2))
    if flag < 10:
        return 0, 0, 1, 8, flag // 2 * 256, first
    if flag < 20:
        return 8, (flag - 10) // 2 * 256, first, 0, 0, 1
    if flag < 84:
        return 4, 1 + (flag - 20) // 16 * 16, first, 4, 1 + (flag - 20) % 16 // 4 * 16, second
    if flag < 120:
        return 8, 1 + (flag - 84) // 12 * 256, first, 8, 1 + (flag - 84) % 12 // 4 * 256, second
    bits = 12 if flag < 124 else 16
    return bits, 0, first, bits, 0, second


_TRIPLETS = np.array(list(map(_triplet, range(128)))).T


def outline_tables(packed: PackedGlyphs, wanted: Collection[int]) -> dict[str, bytes]:
    """With no hinting, and long offsets. Glyphs that are not composite or `wanted` are empty."""
    glyphs = [b""] * len(packed.contours)
    for number, contours in enumerate(packed.contours):
        if contours < 0:
            *_, components, box, _ = packed.stored(number)
            glyphs[number] = b"\xff\xff" + box + components + b"\0\0"
    simple = [number for number in wanted if packed.contours[number] > 0]
    for number, glyph in zip(simple, _simple_glyphs(packed, simple), strict=True):
        glyphs[number] = glyph
    offsets = np.array([0, *accumulate(map(len, glyphs))], ">u4")
    return {"glyf": b"".join(glyphs), "loca": offsets.tobytes()}


def _simple_glyphs(packed: PackedGlyphs, numbers: list[int]) -> Iterator[bytes]:
    stored = list(map(packed.stored, numbers))
    kinds = np.frombuffer(b"".join(each[1] for each in stored), np.uint8)
    counts = np.array([len(each[1]) for each in stored], int)
    x_bits, x_base, x_sign, y_bits, y_base, y_sign = _TRIPLETS[:, kinds & 127]
    sizes, firsts = (x_bits + y_bits) // 8, np.cumsum(counts) - counts
    # A glyph's points are followed by the length of its instructions, which is passed over.
    starts = np.cumsum(sizes) - sizes
    lengths = np.array([len(each[2]) for each in stored], int)
    starts += np.repeat(np.cumsum(lengths) - lengths - starts[firsts], counts)
    data = np.frombuffer(b"".join(each[2] for each in stored) + bytes(4), np.uint8)
    both = data[starts[:, None] + np.arange(4)].view(">u4")[:, 0] >> (32 - 8 * sizes)
    dx, dy = x_sign * (x_base + (both >> y_bits)), y_sign * (y_base + both % (1 << y_bits))
    (x_flags, xs, x_ends), (y_flags, ys, y_ends) = _deltas(dx), _deltas(dy)
    flags = ((kinds < 128) | x_flags << 1 | y_flags << 2).astype(np.uint8).tobytes()
    for (contours, *_, box, _), first, last in zip(stored, firsts, firsts + counts, strict=True):
        x, y = dx[first:last].cumsum(), dy[first:last].cumsum()
        ends = list(accumulate(_shorts(contours), initial=-1))[1:]
        box = box or struct.pack(">4h", x.min(), y.min(), x.max(), y.max())
        head = struct.pack(f">h8s{len(ends) + 1}H", len(ends), box, *ends, 0)
        points = xs[x_ends[first] : x_ends[last]] + ys[y_ends[first] : y_ends[last]]
        yield head + flags[first:last] + points


def _deltas(steps: Numbers) -> tuple[Numbers, bytes, Numbers]:
    """Each step's flags as for x, less one place; all their bytes; and where each step starts."""
    size = abs(steps)
    short, long = (size > 0) & (size < 256), size >= 256
    pairs = np.where(short, size, steps).astype(">i2").view(np.uint8).reshape(-1, 2)
    flags = short + 8 * (~long & (steps >= 0))
    kept = np.stack([long, size > 0], 1)
    return flags, pairs[kept].tobytes(), np.concatenate([[0], kept.sum(1).cumsum()])


def _shorts(data: bytes) -> Iterator[int]:
    while data:
        value, data = unpack255UShort(data)
        yield value
