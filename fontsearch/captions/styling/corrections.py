"""Tell what a user set in a cue from what styling set, so that only the latter is made again."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import msgspec
from msgspec.structs import replace

from fontsearch.captions.cue import LONGEST_TEXT, Cue, Origin, Source, clean_lines, joined, squeeze
from fontsearch.captions.styling.sensitivity import NORMAL
from fontsearch.captions.typesetting.typeface import Typeface
from fontsearch.captions.wordtimes import matcher
from fontsearch.languages import Language

Field = Literal["phrase", "font"]
_JUDGED, _LAID_OUT = ("words", "emotion", "phrase", "font"), ("breaks", "times", "marks")


@dataclass
class Draft:
    """A cue on its way through styling."""

    cue: Cue
    language: Language
    origin: Origin
    """What the styled cue will say of itself."""
    changed: set[str]
    """Which of words, emotion, phrase and font differ from when the cue was last styled."""
    typed: set[Field]
    emotion_from: Source
    retimed: bool
    role: str | None = None
    own_lines: list[str] = field(default_factory=list)
    """Its lines before they were fitted."""

    @classmethod
    def of(cls, cue: Cue, language: Language) -> "Draft":
        edited, old = edits(cue), cue.origin or Origin(checks="", emotion_from="given")
        source = "corrected" if cue.origin and "emotion" in edited else old.emotion_from
        origin = Origin(
            checks="", recording=old.recording, unjudged=old.unjudged, sensitivity=old.sensitivity
        )
        if not edited & {"words", *_LAID_OUT}:
            origin.split, origin.whole = old.split, old.whole
        changed = edited.intersection(_JUDGED)
        return cls(cue, language, origin, changed, _typed(cue, edited), source, "times" in edited)

    @property
    def sensitivity(self) -> float:
        return NORMAL if self.origin.sensitivity is None else self.origin.sensitivity

    def needs_emotion(self, recording: str, *, text_only: bool, new_stage: bool) -> bool:
        """`recording` is the checksum of the one to listen to, if there is one."""
        if self.cue.emotion is None:
            return True
        if self.emotion_from in ("given", "corrected"):
            return False
        if new_stage or text_only:
            return True
        if recording and (recording != self.origin.recording or self.retimed):
            return True
        # Correcting a misheard word does not change how it was said.
        return self.emotion_from == "text" and "words" in self.changed

    def needs_phrase(self, *, new_stage: bool) -> bool:
        stale = new_stage or bool(self.changed & {"words", "phrase"})
        return stale and "phrase" not in self.typed

    def finished(self, face: Typeface, lines: list[str]) -> Cue:
        cue = replace(self.cue, lines=lines, font=face.font.name)
        cue.origin = replace(
            self.origin,
            checks=" ".join([*_checks(cue).values(), *([_spelling(cue)] if cue.words else [])]),
            emotion_from=self.emotion_from,
            typed=sorted(self.typed),
            role=self.role,
            face=(face.font.id, face.file.style),
            lines=[] if self.own_lines == lines else self.own_lines,
        )
        return cue


def edits(cue: Cue) -> set[str]:
    """What differs from when the cue was styled. Early cue files lack the layout checks."""
    if not cue.origin:
        return set(_JUDGED)
    checks = _checks(cue)
    before = dict(zip(checks, cue.origin.checks.split(), strict=False))
    return {
        name
        for name, check in checks.items()
        if before.get(name, check if name in _LAID_OUT else None) != check
    }


def respelt(cue: Cue) -> Cue:
    """The cue with any correction to its timed words made in its lines too, which are what shows.

    Lines that were edited as well, now or before the cue was last styled, are left as they are.
    """
    checks = cue.origin.checks.split() if cue.origin and cue.words else []
    was_spelt = len(checks) > len(_JUDGED + _LAID_OUT) and checks[-1] == checks[0]
    if not was_spelt or _spelling(cue) == checks[0] or edits(cue) & {"words", "marks"}:
        return cue
    old, new = "\n".join(cue.lines), joined(word.text for word in cue.words)[:LONGEST_TEXT]
    # Timed words hold no spaces or breaks, so those of the lines stay.
    text = "".join(
        old[a:b] if squeeze(old[a:b]) == squeeze(new[c:d]) else new[c:d]
        for _, a, b, c, d in matcher(old, new).get_opcodes()
    )
    words = [replace(word, doubted=word.doubted and word.text in old) for word in cue.words]
    return replace(cue, lines=clean_lines([text]) or cue.lines, words=words)


def is_corrected(cue: Cue) -> bool:
    """Whether a user has changed a cue that was styled."""
    if not cue.origin:
        return False
    return bool(edits(cue) or _typed(cue, set())) or cue.origin.emotion_from == "corrected"


def are_alike(parts: Sequence[Cue]) -> bool:
    """Whether the parts of a split cue could be joined, and nothing that a user set be lost."""
    settings = set()
    for cue in parts:
        edited = edits(cue)
        if not cue.origin or edited & {"words", *_LAID_OUT}:
            return False
        corrected = "emotion" in edited or cue.origin.emotion_from == "corrected"
        typed = [getattr(cue, name) for name in sorted(_typed(cue, edited))]
        settings.add(checksum([corrected and cue.emotion, typed]))
    return len(settings) == 1


def checksum(value: object) -> str:
    return f"{zlib.crc32(msgspec.json.encode(value)):08x}"


def _typed(cue: Cue, edited: set[str]) -> set[Field]:
    fields: tuple[Field, ...] = ("phrase", "font")
    set_by_user = edited.union(cue.origin.typed if cue.origin else ())
    return {name for name in fields if getattr(cue, name) is not None and name in set_by_user}


def _spelling(cue: Cue) -> str:
    return checksum(squeeze("".join(word.text for word in cue.words)))


def _checks(cue: Cue) -> dict[str, str]:
    # Sorted and as floats, since a trip through another program's JSON keeps neither.
    emotion = sorted((name, round(float(p), 6)) for name, p in (cue.emotion or {}).items())
    times = round(float(cue.start), 3), round(float(cue.end), 3)
    marks = cue.emphasis, cue.markup, cue.speaker, cue.top, cue.place, len(cue.words)
    values = squeeze("".join(cue.lines)), emotion, cue.phrase, cue.font, cue.lines, times, marks
    return dict(zip(_JUDGED + _LAID_OUT, map(checksum, values), strict=True))
