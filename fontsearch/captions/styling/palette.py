"""Choose each cue's font: from a small palette, or as the paper does, by one search a cue."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby

from fontsearch.captions.styling.corrections import Draft
from fontsearch.captions.styling.pins import Pins, pinned_font
from fontsearch.captions.styling.sentences import sentences
from fontsearch.captions.typesetting.pool import FontPool
from fontsearch.captions.typesetting.typeface import Typeface
from fontsearch.errors import FontsearchError
from fontsearch.languages import script_group
from fontsearch.languages.scripts import CJK, ScriptGroup

QUIET = "neutral"
MOST_EMOTIONS = 4

# How likely an emotion must be before a sentence leaves the quiet font. The models' probabilities
# are class-balanced, while most real talk is neutral, so they have to say more.
_SURE = {"text": 0.6, "voice": 0.6, "given": 0.5, "corrected": 0.4}
_SURE_OF_MOOD = 0.4
_CERTAIN = 0.99
_VOTERS, _SHORTLIST, _FINALISTS = 12, 8, 4
_DRAWBACK, _CLOSE, _WIDE = 0.3, 0.7, 1.15
_QUIET_LOOK = "plain sans serif"


def choose_fonts(
    drafts: Sequence[Draft], pool: FontPool, pins: Pins, every_cue: bool | None
) -> list[Typeface]:
    """A font for each draft, whose `role` is set on the way.

    With `every_cue=None`, a cue that was styled before is styled the same way again.
    """
    together: list[list[Draft]] = []
    alone: list[Draft] = []
    mood = _mood(drafts)
    for sentence in sentences([draft.cue for draft in drafts]):
        members: list[Draft] = []
        for draft in drafts[sentence.start : sentence.stop]:
            was_alone = draft.cue.origin is not None and draft.cue.origin.role is None
            (alone if (was_alone if every_cue is None else every_cue) else members).append(draft)
        if members:
            _give_roles(members, mood)
            together += [list(group) for _, group in groupby(members, lambda draft: draft.role)]
    _limit_roles(together, pins)

    typed = ((at, draft) for at, draft in enumerate(drafts) if "font" in draft.typed)
    faces = {id(draft): pool.required(draft.cue, at) for at, draft in typed}
    groups = [kept for group in together if (kept := [d for d in group if id(d) not in faces])]
    palette = _Palette(pool, pins, groups)
    for group in groups:
        faces |= dict.fromkeys(map(id, group), palette.font_for(group))
    for draft in alone:
        if id(draft) not in faces:
            faces[id(draft)] = palette.font_alone(draft)
    return [faces[id(draft)] for draft in drafts]


def role_of(draft: Draft) -> str:
    """The emotion whose pins apply, once fonts have been chosen."""
    return draft.role or _likeliest(_emotion(draft))


def _emotion(draft: Draft) -> Mapping[str, float]:
    return draft.cue.emotion or {QUIET: 1.0}


def _likeliest(emotion: Mapping[str, float]) -> str:
    return max(emotion, key=lambda name: (emotion[name], name == QUIET))


def _mood(drafts: Sequence[Draft]) -> str | None:
    """The emotion clearly heard in most of a recording, whose font should not come and go."""
    heard = [_emotion(draft) for draft in drafts if draft.emotion_from == "voice"]
    clear = Counter(_likeliest(each) for each in heard if max(each.values()) >= _SURE["voice"])
    return next((name for name, count in clear.items() if count > len(heard) / 2), None)


def _give_roles(sentence: list[Draft], mood: str | None) -> None:
    """One role for the sentence, decided by the user's corrections if there are any."""
    corrected = [draft for draft in sentence if draft.emotion_from == "corrected"]
    voters = corrected or sentence
    weights = [len(draft.cue.text) for draft in voters]
    mean: defaultdict[str, float] = defaultdict(float)
    for draft, weight in zip(voters, weights, strict=True):
        for name, probability in _emotion(draft).items():
            mean[name] += probability * weight / sum(weights)
    best = _likeliest(mean)
    needed = _SURE_OF_MOOD if best == mood else min(_SURE[draft.emotion_from] for draft in voters)
    sure = mean[best] >= needed - 1e-9
    for draft in sentence:
        draft.role = best if sure else QUIET
    for draft in corrected:
        if max(_emotion(draft).values()) >= _CERTAIN:
            draft.role = _likeliest(_emotion(draft))


def _limit_roles(groups: list[list[Draft]], pins: Pins) -> None:
    """A classifier of many emotions gets fonts for its commonest few."""
    counts = Counter(group[0].role for group in groups if group[0].role != QUIET)
    kept = {*pins, *(role for role, _ in counts.most_common(MOST_EMOTIONS))}
    for group in groups:
        if group[0].role not in kept and all(d.emotion_from != "corrected" for d in group):
            for draft in group:
                draft.role = QUIET


def _text(group: Sequence[Draft]) -> str:
    return "".join(dict.fromkeys("".join(draft.cue.text for draft in group)))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _key(group: Sequence[Draft]) -> tuple[str, ScriptGroup]:
    return group[0].role or QUIET, script_group(group[0].cue.text)


class _Palette:
    """For each role and script, one font, and spares for sentences that it cannot draw."""

    def __init__(self, pool: FontPool, pins: Pins, groups: list[list[Draft]]) -> None:
        self._pool, self._pins = pool, pins
        self._members: defaultdict[tuple[str, ScriptGroup], list[Draft]] = defaultdict(list)
        for group in groups:
            self._members[_key(group)] += group
        # The fonts of an earlier styling stay, so that one correction does not reshuffle them.
        self._fonts: dict[tuple[str, ScriptGroup], list[Typeface]] = defaultdict(list)
        earlier = Counter(
            (draft.cue.origin.role, script_group(draft.cue.text), face)
            for group in groups
            for draft in group
            if draft.cue.origin and draft.cue.origin.role and (face := self._earlier(draft))
        )
        for (role, script, face), _ in earlier.most_common():
            self._fonts[role, script].append(face)
        for role, script in sorted(self._members, key=lambda key: key[0] != QUIET):
            if not self._fonts[role, script] and role not in pins:
                self._fonts[role, script] = self._first_choice(role, script)

    def font_for(self, group: list[Draft]) -> Typeface:
        role, script = _key(group)
        text = _text(group)
        if pinned := self._pinned(role, group):
            return pinned
        own = self._unchanged(group[0])
        # Cues that had this font keep it though it lacks a character, since it may have been a pin.
        if own and own.draws(_text([d for d in group if self._unchanged(d) is not own])):
            return own
        served = any(face.draws(text) for face in self._fonts[role, script])
        if not served and self._ill_served(role, script, text):
            role = QUIET
        fonts = self._fonts[role, script]
        # When no font draws it all, the rest is borrowed from another font, a character at a time.
        for wanted in (text, _letters(text), ""):
            face = next((f for f in fonts if f.draws(wanted)), None)
            if face := face or next(iter(self._finalists(role, script, wanted)), None):
                if face not in fonts:
                    fonts.append(face)
                return face
        raise _no_fonts()

    def font_alone(self, draft: Draft) -> Typeface:
        text, emotion = draft.cue.text, _emotion(draft)
        if pinned := self._pinned(role_of(draft), [draft]):
            return pinned
        if own := self._unchanged(draft):
            return own
        for wanted in (text, _letters(text), ""):
            if found := self._pool.search(emotion, draft.cue.phrase, wanted, script_group(text)):
                return next(iter(found))
        raise _no_fonts()

    def _unchanged(self, draft: Draft) -> Typeface | None:
        same = draft.cue.origin and draft.cue.origin.role == draft.role and not draft.changed
        return self._earlier(draft) if same else None

    def _earlier(self, draft: Draft) -> Typeface | None:
        try:
            return None if "font" in draft.changed else self._pool.of(draft.cue)
        except FontsearchError:
            return None  # It has left the index, or this output may not carry it.

    def _pinned(self, role: str, group: Sequence[Draft]) -> Typeface | None:
        text = " ".join(draft.cue.text for draft in group)
        return pinned_font(self._pins.get(role, ()), text, self._pool)

    def _ill_served(self, role: str, script: ScriptGroup, text: str) -> bool:
        """Whether the few fonts that draw `text` show nothing of the emotion, as with a ♪."""
        able, best = (
            max(self._pool.search({role: 1.0}, None, wanted, script).values(), default=None)
            for wanted in (text, _letters(text))
        )
        return able is not None and best is not None and able < best / 2

    def _first_choice(self, role: str, script: ScriptGroup) -> list[Typeface]:
        """Of the best few, one that needs no spare."""
        finalists = self._finalists(role, script, script.probe)
        everything = _text(self._members[role, script])
        return sorted(finalists, key=lambda face: not face.draws(everything))[:1]

    def _finalists(self, role: str, script: ScriptGroup, text: str) -> list[Typeface]:
        """The best few fonts that draw `text`, by their scores for the role's strongest cues."""
        if not self._pool.search({role: 1.0}, None, text, script):
            return []
        members = sorted(self._members[role, script], key=lambda d: -_emotion(d).get(role, 0))
        phrases = [_QUIET_LOOK] if role == QUIET else [d.cue.phrase for d in members[:_VOTERS]]
        taken = self._taken(role)
        scores: defaultdict[Typeface, float] = defaultdict(float)
        for phrase in phrases:
            found = self._pool.search({role: 1.0}, phrase or None, text, script, _SHORTLIST)
            for face, score in found.items():
                # The Latin letters of a Japanese font are an afterthought.
                drawbacks = (face.font.id in taken) + (face.made_for != script)
                scores[face] += score * face.legibility * _DRAWBACK**drawbacks
        best = sorted(scores, key=lambda face: -scores[face])[:_FINALISTS]
        fair = {face: scores[face] * _comfort(face, role) for face in best}
        close = [face for face in best if fair[face] >= _CLOSE * max(fair.values())]
        return sorted(close or best, key=lambda face: -fair[face])

    def _taken(self, role: str) -> set[str]:
        """The ids of the fonts that already stand for another emotion."""
        pinned = [fonts for other, fonts in self._pins.items() if other != role]
        chosen = [fonts for (other, _), fonts in self._fonts.items() if other != role]
        return {face.font.id for fonts in pinned + chosen for face in fonts}


def _comfort(face: Typeface, role: str) -> float:
    """A wide font forces new breaks or smaller text, and a thin one tires in the long run."""
    if face.script == CJK:
        return 1.0  # Japanese fonts are all as wide as each other, and slow to open.
    return (0.85 if role == QUIET and face.growth else 1) / max(1.0, face.set_width / _WIDE) ** 3


def _no_fonts() -> FontsearchError:
    return FontsearchError(
        "the index has no legible font on disk whose licence suits this output; leave out "
        "--index, add fonts with `fontsearch index`, or name one with --font neutral=NAME"
    )
