"""Choose each cue's font: from a small palette, or as the paper does, by one search a cue."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fontsearch.captions.styling.corrections import Draft
from fontsearch.captions.styling.pins import Pins, pinned_font
from fontsearch.captions.styling.roles import QUIET, emotion_of, give_roles, role_of
from fontsearch.captions.typesetting.pool import FontPool, wanted_texts
from fontsearch.captions.typesetting.typeface import MOST_FOREIGN, Typeface
from fontsearch.errors import FontsearchError
from fontsearch.languages import language_of, script_group
from fontsearch.languages.scripts import ALPHABETIC, CJK, ScriptGroup, without_emoji

_VOTERS, _SHORTLIST, _FINALISTS = 12, 8, 4
_DRAWBACK, _CLOSE, _WIDE = 0.3, 0.7, 1.15
_QUIET_LOOK = "plain sans serif"


class _Writing(NamedTuple):
    """Text that can share fonts: of one script, or of one East Asian language."""

    script: str
    group: ScriptGroup = ALPHABETIC
    probe: str = ""


def choose_fonts(
    drafts: Sequence[Draft],
    pool: FontPool,
    pins: Pins,
    every_cue: bool | None,
    given: Pins,
    remembered: Pins,
) -> list[Typeface]:
    """A font for each draft, whose `role` is set on the way.

    The `given` palette comes before the cues' earlier fonts, and the `remembered` one after them.
    """
    sentences = give_roles(drafts, pins, every_cue)
    typed = ((at, draft) for at, draft in enumerate(drafts) if "font" in draft.typed)
    faces = {id(draft): pool.required(draft.cue, at) for at, draft in typed}
    groups = [kept for group in sentences if (kept := [d for d in group if id(d) not in faces])]
    palette = _Palette(pool, pins, groups, given, remembered)
    for group in groups:
        faces |= dict.fromkeys(map(id, group), palette.font_for(group))
    return [faces.get(id(draft)) or palette.font_alone(draft) for draft in drafts]


def _text(group: Iterable[Draft]) -> str:
    """The distinct characters. Emoji have a font of their own."""
    return "".join(dict.fromkeys(without_emoji("".join(draft.cue.text for draft in group))))


def _writing(draft: Draft) -> _Writing:
    lang, text = draft.language, draft.cue.text
    if script_group(text) != CJK:
        return _Writing(lang.scripts[0])
    if not lang.probe:
        lang = language_of("".join(char for char in text if script_group(char) == CJK))
    return _Writing(lang.code, CJK, lang.probe)


def _key(group: Sequence[Draft]) -> tuple[str, _Writing]:
    return group[0].role or QUIET, _writing(group[0])


class _Palette:
    """For each role and writing, one font, and spares for sentences that it cannot draw."""

    def __init__(
        self, pool: FontPool, pins: Pins, groups: list[list[Draft]], given: Pins, remembered: Pins
    ) -> None:
        self._pool, self._pins, self._given = pool, pins, given
        self._members: defaultdict[tuple[str, _Writing], list[Draft]] = defaultdict(list)
        for group in groups:
            self._members[_key(group)] += group
        # The fonts of an earlier styling stay, so that one correction does not reshuffle them.
        self._fonts: dict[tuple[str, _Writing], list[Typeface]] = defaultdict(list)
        earlier = Counter(
            (origin.role, _writing(draft), face)
            for group in groups
            for draft in group
            if (origin := draft.cue.origin) and origin.role and (face := self._earlier(draft))
        )
        for (role, writing, face), _ in earlier.most_common():
            self._fonts[role, writing].append(face)
        self._reserved = [pins, given, remembered]
        for key in list(self._members):
            fonts = self._named(given, *key) or self._fonts[key] or self._named(remembered, *key)
            self._fonts[key] = fonts
        for role, writing in sorted(self._members, key=lambda key: key[0] != QUIET):
            if not self._fonts[role, writing] and role not in pins:
                self._fonts[role, writing] = self._first_choice(role, writing)

    def font_for(self, group: list[Draft]) -> Typeface:
        role, writing = _key(group)
        text = _text(group)
        if pinned := self._pinned(role, group):
            return pinned
        own = None if role in self._given else self._unchanged(group[0])
        # Cues that had this font keep it though it lacks a character, since it may have been a pin.
        if own and own.draws(_text(d for d in group if self._unchanged(d) is not own)):
            return own
        if face := next((face for face in self._fonts[role, writing] if face.draws(text)), None):
            return face
        if self._ill_served(role, writing, text):
            role = QUIET
            self._fonts[role, writing] = self._fonts[role, writing] or self._named(
                self._given, role, writing
            )
        fonts = self._fonts[role, writing]
        face = self._spare(role, writing, text)
        if face not in fonts:
            fonts.append(face)
        return face

    def font_alone(self, draft: Draft) -> Typeface:
        text, writing = _text([draft]), _writing(draft)
        if face := self._pinned(role_of(draft), [draft]) or self._unchanged(draft):
            return face
        emotion, phrase = emotion_of(draft), draft.cue.phrase
        for wanted in [*wanted_texts(text), ""]:
            if not wanted and (face := self._pool.unranked(text, writing.probe)):
                return face
            if found := self._pool.search(
                emotion, phrase, writing.probe * bool(wanted) + wanted, writing.group
            ):
                return next(iter(found))
        raise _no_fonts()

    def _spare(self, role: str, writing: _Writing, text: str) -> Typeface:
        """A font for text that the role's do not draw. What none draws is borrowed from another."""
        fonts = self._fonts[role, writing]
        for wanted in wanted_texts(text):
            able = [face for face in fonts if face.draws(wanted)]
            if found := able or self._finalists(role, writing, writing.probe + wanted):
                return found[0]
        # One that serves all the cues in this writing, if there is one.
        everything = _text(
            d for (_, its), ds in self._members.items() if its == writing for d in ds
        )
        for wanted in (everything, text):
            if face := self._pool.unranked(wanted, writing.probe):
                return face
        found = self._finalists(role, writing, wanted_texts(text)[-1])
        if found := found or fonts or self._finalists(role, writing, ""):
            return found[0]
        raise _no_fonts()

    def _named(self, palette: Pins, role: str, writing: _Writing) -> list[Typeface]:
        """Those of a palette's fonts that have this writing, with the ones made for it first."""
        probe = self._probe(role, writing)
        able = [face for face in palette.get(role, ()) if face.draws(probe)]
        able.sort(key=lambda face: face.made_for != writing.group)
        return [self._pool.face(face.font, face.file, writing.group) for face in able]

    def _probe(self, role: str, writing: _Writing) -> str:
        """Letters that any font for these cues must have."""
        members = self._members[role, writing]
        if writing.probe or writing.script == "Latn" or not members:
            return writing.probe
        letters = Counter("".join("".join(d.language.runs(d.cue.text)[1::2]) for d in members))
        return "".join(letter for letter, _ in letters.most_common(5))

    def _unchanged(self, draft: Draft) -> Typeface | None:
        same = draft.cue.origin and draft.cue.origin.role == draft.role and not draft.changed
        return self._earlier(draft) if same else None

    def _earlier(self, draft: Draft) -> Typeface | None:
        try:
            face = None if "font" in draft.changed else self._pool.of(draft.cue)
        except FontsearchError:
            return None  # It has left the index, or this output may not carry it.
        # A font that was chosen for want of one with the script gives way once there is one.
        return face if face and face.foreign_share(draft.cue.text) <= MOST_FOREIGN else None

    def _pinned(self, role: str, group: Sequence[Draft]) -> Typeface | None:
        if role not in self._pins:
            return None
        text = " ".join(draft.cue.text for draft in group)
        return pinned_font(self._pins[role], text, self._pool)

    def _ill_served(self, role: str, writing: _Writing, text: str) -> bool:
        """Whether the fonts that draw `text` are far down the emotion's ranking, as with a ♪."""
        letters = wanted_texts(text)[-1]
        if role == QUIET or letters == text:
            return False
        fitting = self._pool.search({role: 1.0}, None, letters, writing.group, _SHORTLIST)
        able = self._pool.search({role: 1.0}, None, text, writing.group)
        best = max(fitting.values(), default=0)
        return bool(able) and not any(fitting.get(face, -1) >= best / 2 for face in able)

    def _first_choice(self, role: str, writing: _Writing) -> list[Typeface]:
        """Of the best few, one that needs no spare."""
        finalists = self._finalists(role, writing, self._probe(role, writing))
        everything = _text(self._members[role, writing])
        return sorted(finalists, key=lambda face: not face.draws(everything))[:1]

    def _finalists(self, role: str, writing: _Writing, text: str) -> list[Typeface]:
        """The best few fonts that draw `text`, by their scores for the role's strongest cues."""
        group = writing.group
        if not self._pool.search({role: 1.0}, None, text, group):
            return []
        members = sorted(self._members[role, writing], key=lambda d: -emotion_of(d).get(role, 0))
        subjects = [draft.cue.phrase for draft in members[:_VOTERS]]
        # Whatever is spoken of, the font has to show the feeling, so that has a vote of its own.
        ballot = Counter(subjects * 2) + Counter({None: len(subjects)})
        if role == QUIET:
            ballot = Counter([_QUIET_LOOK])
        taken = self._taken(role)
        scores: defaultdict[Typeface, float] = defaultdict(float)
        for phrase, votes in ballot.items():
            found = self._pool.search({role: 1.0}, phrase or None, text, group, _SHORTLIST)
            # Scores are comparable only within one search.
            top = max(map(abs, found.values()), default=0) or 1
            for face, score in found.items():
                # The Latin letters of a Japanese font are an afterthought.
                drawbacks = (face.font.id in taken) + (face.made_for != group)
                scores[face] += votes * score / top * face.legibility * _DRAWBACK**drawbacks
        best = sorted(scores, key=lambda face: -scores[face])[:_FINALISTS]
        fair = {face: scores[face] * _comfort(face, role) for face in best}
        close = [face for face in best if fair[face] >= _CLOSE * max(fair.values())]
        return sorted(close or best, key=lambda face: -fair[face])

    def _taken(self, role: str) -> set[str]:
        """The ids of the fonts that already stand for another emotion."""
        named = [fonts for each in self._reserved for other, fonts in each.items() if other != role]
        chosen = [fonts for (other, _), fonts in self._fonts.items() if other != role]
        return {face.font.id for fonts in named + chosen for face in fonts}


def _comfort(face: Typeface, role: str) -> float:
    """A wide font forces new breaks or smaller text, and a thin one tires in the long run."""
    if face.made_for == CJK:
        return 1.0  # Japanese fonts are all as wide as each other, and slow to open.
    return (0.85 if role == QUIET and face.growth else 1) / max(1.0, face.set_width / _WIDE) ** 3


def _no_fonts() -> FontsearchError:
    return FontsearchError(
        "the index has no legible font on disk whose licence suits this output; leave out "
        "--index or --method, add fonts with `fontsearch index`, or name one with "
        "--font neutral=NAME"
    )
