"""Give one card to families that would look the same in it, such as Noto Sans CJK's regions."""

from collections.abc import Callable, Hashable, Sequence

from fontsearch.search import Hit
from fontsearch.web.samples import Sample

_REGIONS = {
    "japanese": "JP",
    "korean": "KR",
    "chinese-simplified": "SC",
    "chinese-traditional": "TC",
}


def folded(
    find: Callable[[int], Sequence[Hit]], top: int, sample: Sample, phrase: str
) -> list[list[Hit]]:
    """The best `top` groups of what `find(count)` gives, each led by the one to show."""
    depth = top * 2
    while True:
        groups = _groups(hits := find(depth), top, sample)
        if len(groups) == top or len(hits) < depth:
            break
        depth *= 4
    scripts = *sample.scripts, sample.reader
    region = next((f" {_REGIONS[script]}" for script in scripts if script in _REGIONS), "")

    def place(hit: Hit) -> tuple[bool, bool]:
        return hit.name.casefold() != phrase.strip().casefold(), not hit.name.endswith(region)

    return [sorted(group, key=place) for group in groups]


def _groups(hits: Sequence[Hit], top: int, sample: Sample) -> list[list[Hit]]:
    groups: list[list[Hit]] = []
    marked: dict[Hashable, list[Hit]] = {}
    for hit in hits:
        marks = _marks(hit, sample)
        group = next((marked[mark] for mark in marks if mark in marked), [])
        if not group:
            if len(groups) == top:
                break
            groups.append(group)
        group.append(hit)
        marked |= dict.fromkeys(marks, group)
    return groups


def _marks(hit: Hit, sample: Sample) -> list[Hashable]:
    """Variants' names begin alike, and they share a collection file or their Latin letters."""
    font, file = hit.font, hit.file
    marks: list[Hashable] = [file.path] if file and file.path else []
    if sample.script_for(font).startswith("latin"):
        marks.append(font.same_latin_as or font.name)
        if file and file.look and file.look.vector and not file.look.estimated:
            marks.append(tuple(file.look.vector))
    return [(font.name.partition(" ")[0], mark) for mark in marks]
