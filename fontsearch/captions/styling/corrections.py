"""Tell what a user set in a cue from what styling set, so that only the latter is made again."""

import zlib
from dataclasses import dataclass
from typing import Literal

import msgspec

from fontsearch.captions.cue import Cue, Origin, Source, squeeze
from fontsearch.captions.typesetting.typeface import Typeface

Field = Literal["phrase", "font"]
_CHECKED = ("words", "emotion", "phrase", "font")


@dataclass
class Draft:
    """A cue on its way through styling."""

    cue: Cue
    changed: set[str]
    """Which of words, emotion, phrase and font differ from when the cue was last styled."""
    typed: set[Field]
    emotion_from: Source
    role: str | None = None

    @classmethod
    def of(cls, cue: Cue) -> "Draft":
        before = dict(zip(_CHECKED, cue.origin.checks.split() if cue.origin else (), strict=False))
        changed = {name for name, check in _checks(cue).items() if before.get(name) != check}
        source: Source = "given"
        if cue.origin:
            source = "corrected" if "emotion" in changed else cue.origin.emotion_from
        was_typed = cue.origin.typed if cue.origin else []
        fields: tuple[Field, ...] = ("phrase", "font")
        typed = {
            field
            for field in fields
            if getattr(cue, field) is not None and (field in changed or field in was_typed)
        }
        return cls(cue, changed, typed, source)

    def needs_emotion(self, *, listening: bool, new_stage: bool) -> bool:
        if self.cue.emotion is None:
            return True
        if self.emotion_from in ("given", "corrected"):
            return False
        if self.emotion_from == "voice" and not listening:
            # Correcting a misheard word does not change how it was said.
            return new_stage
        unheard = listening and self.emotion_from == "text"
        return new_stage or unheard or "words" in self.changed

    def needs_phrase(self, *, new_stage: bool) -> bool:
        stale = new_stage or bool(self.changed & {"words", "phrase"})
        return stale and "phrase" not in self.typed

    def finished(self, face: Typeface, lines: list[str]) -> Cue:
        cue = msgspec.structs.replace(self.cue, lines=lines, font=face.font.name)
        cue.origin = Origin(
            checks=" ".join(_checks(cue).values()),
            emotion_from=self.emotion_from,
            typed=sorted(self.typed),
            role=self.role,
            face=(face.font.id, face.file.style),
        )
        return cue


def is_corrected(cue: Cue) -> bool:
    """Whether a user has changed a cue that was styled."""
    if not cue.origin:
        return False
    draft = Draft.of(cue)
    return bool(draft.changed or draft.typed) or draft.emotion_from == "corrected"


def _checks(cue: Cue) -> dict[str, str]:
    # Sorted and as floats, since a trip through another program's JSON keeps neither.
    emotion = sorted((name, round(float(p), 6)) for name, p in (cue.emotion or {}).items())
    values = squeeze(cue.text), emotion, cue.phrase, cue.font
    return {
        name: f"{zlib.crc32(msgspec.json.encode(value)):08x}"
        for name, value in zip(_CHECKED, values, strict=True)
    }
