"""The weights in which a family comes."""

from collections.abc import Iterator

from fontsearch.records import Font, FontFile

USUAL_WEIGHTS = range(100, 1000, 100)


def hundreds(weight: float) -> int:
    """The nearest of the usual weights."""
    return min(max(int(weight + 50) // 100, 1), 9) * 100


def weighted_files(font: Font) -> Iterator[tuple[int, FontFile]]:
    """Each style's weight. A variable file also gives those between the instances it lists."""
    for file in font.files:
        yield hundreds(file.weight), file
    for file in font.files:
        if "wght" in file.axes:
            known = [f.weight for f in font.files if (f.path, f.face) == (file.path, file.face)]
            yield from ((each, file) for each in USUAL_WEIGHTS if min(known) < each < max(known))
