"""Fit cues to two lines: by new breaks, or else by splitting them in time.

The frame and the width decide how a cue is split, and its font only how its two lines break. The
cue as it came is kept in `origin`, so that another font or frame starts from that again.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import accumulate, pairwise, zip_longest

from msgspec.structs import replace

from fontsearch.captions.cue import NO_HEADER, Cue, joined, squeeze
from fontsearch.captions.look import Look
from fontsearch.captions.styling import guidelines
from fontsearch.captions.styling.breaking import Breaks, line_width
from fontsearch.captions.styling.corrections import Draft, are_alike, checksum, edits
from fontsearch.captions.styling.guidelines import LENIENCE, SHORTEST
from fontsearch.captions.styling.turns import Turn, inner_turns, turns
from fontsearch.captions.typesetting.typeface import Typeface
from fontsearch.captions.wordtimes import Onset, onsets
from fontsearch.languages import Language, language_of, languages_of, script_group
from fontsearch.languages.units import TITLE

# A cue may shrink by as much as no viewer notices before its breaks are changed, and by more
# before a line is parted from its translation.
_UNNOTICED, _STILL_READ = 0.94, 0.8
# The least time for a part of a cue: in seconds, and as a share of the mean part.
_GLIMPSE, _FAIR_SHARE = 0.2, 0.88
_JUDGED = ("emotion", "phrase", "font", "origin")


def drafts_of(cues: Sequence[Cue], look: Look, lang: str | None) -> list[Draft]:
    """The cues of two lines at most that take the place of these."""
    groups = _earlier_splits(cues)
    later = {at for places in groups.values() for at in places[1:]}
    earlier = [
        [cues[n] for n in groups.get(at, [at])] for at in range(len(cues)) if at not in later
    ]
    wholes = list(map(_as_it_came, earlier))
    languages = languages_of([whole.text for whole in wholes], lang)
    drafts = [
        draft
        for whole, olds, language in zip(wholes, earlier, languages, strict=True)
        for draft in _drafts(whole, olds, look, language)
    ]
    # The later parts of a cue may start after a cue that overlaps it.
    if all(before.start <= cue.start for before, cue in pairwise(cues)):
        drafts.sort(key=lambda draft: draft.cue.start)
    return drafts


def refitted(draft: Draft, face: Typeface, look: Look) -> list[str]:
    """The draft's lines, broken anew if its font is too wide for them and that helps."""

    def fits(line: str) -> bool:
        return face.width(line) * _UNNOTICED <= look.room

    cue, lang = draft.cue, draft.language
    if all(map(fits, cue.lines)) or len(turns(cue)) > 1:
        return cue.lines
    breaks = Breaks([(cue.text, 0)], lang, look.width or lang.line_width)
    widest = max(map(face.width, cue.lines))
    lines = breaks.one_cue(fits) or breaks.shares(2)
    return lines if max(map(face.width, lines)) < widest else cue.lines


def line_languages(lines: Sequence[str], usual: Language) -> list[Language]:
    """Of each line, which is the cue's `usual` one unless the line is in another script."""
    return [usual if script_group(line) == usual.group else language_of(line) for line in lines]


def _earlier_splits(cues: Sequence[Cue]) -> dict[int, list[int]]:
    """The places of the cues that were split from one and that could be joined again."""
    parts: defaultdict[str, list[int]] = defaultdict(list)
    for at, cue in enumerate(cues):
        if cue.origin and cue.origin.split:
            parts[cue.origin.split].append(at)
    groups = {}
    for places in parts.values():
        origin, members = cues[places[0]].origin, [cues[at] for at in places]
        whole = origin and origin.whole
        if whole and _letters([whole]) == _letters(members) and are_alike(members):
            groups[places[0]] = places
    return groups


def _as_it_came(earlier: list[Cue]) -> Cue:
    first = earlier[0]
    if len(earlier) > 1 and first.origin and first.origin.whole:
        return replace(first.origin.whole, header=first.header)
    if first.origin and first.origin.lines and not edits(first) & {"words", "breaks"}:
        return replace(first, lines=first.origin.lines)
    return first


def _drafts(whole: Cue, earlier: list[Cue], look: Look, lang: Language) -> list[Draft]:
    parts = _parts(whole, look, lang)
    drafts = []
    for part in parts:
        # It takes over what was judged and chosen for the cue that was on screen then.
        middle = (part.start + part.end) / 2
        old = next((cue for cue in earlier if middle <= cue.end), earlier[-1])
        judged = {name: getattr(old, name) for name in _JUDGED}
        draft = Draft.of(replace(part, **judged), lang)
        if len(parts) > 1 or len(earlier) > 1:
            draft.origin.split, draft.origin.whole = "", None
        draft.own_lines = whole.lines if len(parts) == 1 else part.lines
        drafts.append(draft)
    if len(parts) > 1:
        kept = replace(whole, problems=[], header=NO_HEADER, **dict.fromkeys(_JUDGED))
        drafts[0].origin.whole = kept
        for draft in drafts:
            draft.origin.split = checksum([float(whole.start), whole.lines])
    return drafts


def _letters(cues: Sequence[Cue]) -> list[str]:
    return sorted(squeeze("".join(line for cue in cues for line in cue.lines)))


def _parts(cue: Cue, look: Look, lang: Language) -> list[Cue]:
    if len(cue.lines) <= 2 and _acceptable(cue.lines, look, lang):
        return [cue]
    found = turns(cue)
    if len(found) == 2 and found[1].translation:
        return _side_by_side(cue, found, look, lang)
    layouts: list[list[str]] = []
    at, times = 0, cache(partial(_letter_times, cue))

    def cost(first: int, last: int) -> float:
        seconds = times()[at + last] - times()[at + first]
        return guidelines.time_cost(seconds, seconds, reading=0)

    for lines, own in _passages(found, look, lang):
        text, width = joined(lines), line_width(look, own)
        if own.width(text) <= width:
            needed = [[text]]
        elif len(lines) <= 2 and _acceptable(lines, look, own):
            needed = [lines]
        else:
            breaks = Breaks([(text, 0)], own, width)
            needed = [two] if (two := breaks.one_cue()) else breaks.cues(cost)
        first, *rest = needed
        if layouts and len(layouts[-1]) == len(first) == 1:
            first = layouts.pop() + first
        layouts += [first, *rest]
        at += len(squeeze(text))
    if len(layouts) == 1:
        return [replace(cue, lines=layouts[0])]
    edges = [0, *accumulate(len(squeeze("".join(lines))) for lines in layouts[:-1])]
    spans = _spans(cue, [times()[edge] for edge in edges[1:]])
    return [
        cue.part(lines, edge, *span)
        for lines, edge, span in zip(layouts, edges, spans, strict=True)
    ]


def _acceptable(lines: list[str], look: Look, lang: Language) -> bool:
    """Whether a subtitler's own lines can stay."""
    return all(
        own.width(line) <= (look.width or line_width(look, own) * LENIENCE)
        for line, own in zip(lines, line_languages(lines, lang), strict=True)
    ) and not any(TITLE.search(upper[-8:]) for upper in lines[:-1])


def _passages(
    found: list[Turn], look: Look, lang: Language
) -> Iterator[tuple[list[str], Language]]:
    """Each turn's lines. One that is broken anew is first parted at any turns inside a line."""
    for lines, *_ in found:
        [own] = line_languages([text := joined(lines)], lang)
        if len(inner := inner_turns(text)) == 1 or _acceptable(lines, look, own):
            yield lines, own
        else:
            yield from (([piece], own) for piece in inner)


def _side_by_side(cue: Cue, pair: list[Turn], look: Look, lang: Language) -> list[Cue]:
    """Two languages get a line each, and are split in step if either line is too long."""
    texts = [joined(turn.lines) for turn in pair]
    languages = line_languages(texts, lang)
    sides = [
        (text, own, look.width or look.room / _STILL_READ / own.group.advance)
        for text, own in zip(texts, languages, strict=True)
    ]
    count = max(math.ceil(own.width(text) / width) for text, own, width in sides)
    if count == 1:
        return [replace(cue, lines=texts)]
    shares = [Breaks([(text, 0)], own, width).shares(count) for text, own, width in sides]
    rows = list(zip_longest(*shares, fillvalue=""))
    sizes = [len(squeeze("".join(row))) for row in rows]
    step = (cue.end - cue.start) / sum(sizes)
    spans = _spans(cue, [cue.start + step * size for size in accumulate(sizes[:-1])])
    return [
        replace(cue, lines=list(filter(None, row)), start=start, end=end, words=[])
        for row, (start, end) in zip(rows, spans, strict=True)
    ]


def _letter_times(cue: Cue) -> list[float]:
    """When each letter starts, and then the cue's end."""
    edges = [*onsets(cue), Onset(len(squeeze(cue.text)), cue.end)]
    return [
        start + (end - start) * (at - first) / (last - first)
        for (first, start), (last, end) in pairwise(edges)
        for at in range(first, last)
    ] + [cue.end]


def _spans(cue: Cue, cuts: list[float]) -> list[tuple[float, float]]:
    """The cue's time, cut at these moments, with a gap of two frames before each."""
    # Times that were only guessed from the text's length give way to the shortest readable cue.
    least = _GLIMPSE if cue.words else SHORTEST + guidelines.gap()
    least = min(least, _FAIR_SHARE * (cue.end - cue.start) / (len(cuts) + 1))
    edges = [cue.start]
    for left, cut in zip(range(len(cuts), 0, -1), cuts, strict=True):
        edges.append(round(min(max(cut, edges[-1] + least), cue.end - left * least), 3))
    ends = [max(round(b - guidelines.gap(), 3), round((a + b) / 2, 3)) for a, b in pairwise(edges)]
    return list(zip(edges, [*ends, cue.end], strict=True))
