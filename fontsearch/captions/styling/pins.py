"""The fonts that a user tied to emotions."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from fontsearch.captions.cue import describe
from fontsearch.captions.styling.corrections import Draft
from fontsearch.captions.typesetting.pool import FontPool
from fontsearch.captions.typesetting.typeface import MOST_FOREIGN, Typeface
from fontsearch.languages import script_group

_MOST_LISTED = 12

Pins = Mapping[str, Sequence[Typeface]]
"""By emotion."""


def pinned_font(pins: Sequence[Typeface], text: str, pool: FontPool) -> Typeface | None:
    """The pin that suits the text best. One gives way only to text that is in another script."""
    script = script_group(text)
    able = [pin for pin in pins if pin.foreign_share(text) <= MOST_FOREIGN]

    def misfit(pin: Typeface) -> tuple[float, bool, int]:
        lacking = sum(map(str.isalnum, pin.lacks(text)))
        return pin.foreign_share(text), pin.made_for != script, lacking

    best = min(able, key=misfit, default=None)
    return best and pool.face(best.font, best.file, script)


def shortfalls(
    drafts: Sequence[Draft], roles: Sequence[str], faces: Sequence[Typeface], pins: Pins
) -> Iterator[str]:
    """What to tell the user where a font that they asked for does not draw all of a cue."""
    lacking: defaultdict[str, dict[int, str]] = defaultdict(dict)
    passed_over: defaultdict[str, list[int]] = defaultdict(list)
    for at, (draft, role, face) in enumerate(zip(drafts, roles, faces, strict=True)):
        pinned = {pin.font.id for pin in pins.get(role, ())}
        if "font" in draft.typed or face.font.id in pinned:
            if characters := face.lacks(draft.cue.text):
                lacking[face.font.name][at] = characters
        elif pinned:
            passed_over[role].append(at)
    for name, cues in lacking.items():
        first, characters = min(cues), "".join(dict.fromkeys("".join(cues.values())))
        listed = " ".join(characters[:_MOST_LISTED]) + " and more" * (
            len(characters) > _MOST_LISTED
        )
        yield (
            f"{describe(drafts[first].cue, first)}: {name} lacks {listed} "
            f"({len(cues)} of {len(drafts)} cues), so another font stands in for that"
        )
    for role, places in passed_over.items():
        names = " or ".join(dict.fromkeys(pin.font.name for pin in pins[role]))
        used = ", ".join(dict.fromkeys(faces[at].font.name for at in places))
        yield (
            f"{describe(drafts[places[0]].cue, places[0])}: is in a script that is not in {names} "
            f"({len(places)} of {len(drafts)} cues), so it is set in {used}; "
            f"pin a font for that script as well with --font {role}=NAME"
        )
