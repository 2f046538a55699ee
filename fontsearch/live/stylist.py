"""Give each line its emotion and font, by the rules of `caption`, from what has been heard."""

from collections import deque
from collections.abc import Callable, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from fontsearch import speech
from fontsearch.captions.cue import Cue
from fontsearch.captions.settings import Settings
from fontsearch.captions.styling.corrections import Draft
from fontsearch.captions.styling.judging import pick_phrases, rounded
from fontsearch.captions.styling.palette import choose_fonts
from fontsearch.captions.styling.sensitivity import NORMAL, sensitivity_of
from fontsearch.captions.styling.sentences import sentences
from fontsearch.captions.styling.styles import palette_faces, pinned_faces
from fontsearch.captions.typesetting.pool import FontPool
from fontsearch.captions.typesetting.typeface import Typeface
from fontsearch.languages import Language
from fontsearch.progress import SILENT, Reporter
from fontsearch.speech.audio import Samples

Judge = Callable[[Samples, str], Mapping[str, float]]
"""A line's emotion, from its sound and its words."""

# The lines that are weighed together, where they belong to one sentence.
_REMEMBERED = 8


class Styled(NamedTuple):
    cue: Cue
    face: Typeface


class Stylist:
    """The palette is chosen once for each language, so an emotion keeps its font all talk long."""

    def __init__(
        self, settings: Settings, judge: Judge, reporter: Reporter, *, embeddable: bool = False
    ) -> None:
        self._settings, self._judge, self._embeddable = settings, judge, embeddable
        self._pool = FontPool(settings.open_index, embeddable=embeddable, method=settings.method)
        self.pinned_faces = pinned_faces(settings.fonts or {}, self._pool, set(speech.EMOTIONS))
        self._faces = palette_faces(settings.house_style.palette, self._pool, reporter)
        self._palette = settings.house_style.palette
        level = NORMAL if settings.sensitivity is None else sensitivity_of(settings.sensitivity)
        self._sensitivity = None if level == NORMAL else level
        self._prepared: set[str] = set()
        self._recent: deque[Draft] = deque(maxlen=_REMEMBERED - 1)

    def prepare(self, language: Language, sample: str) -> None:
        """Choose the fonts for a language, from a sample of its text."""
        if language.code not in self._prepared:
            self._prepared.add(language.code)
            self._palette = self._settings.palette_for(
                [
                    [Cue(start=0, end=1, lines=[sample], emotion={role: 1.0})]
                    for role in speech.EMOTIONS
                ],
                self._palette,
                embeddable=self._embeddable,
            )
            self._faces = palette_faces(self._palette, self._pool, SILENT)

    def settle(self, cue: Cue, language: Language, samples: Samples) -> Styled:
        draft, emotion = self._draft(cue, language), self._judge(samples, cue.text)
        draft.cue.emotion = rounded(emotion)
        draft.emotion_from = "voice" if getattr(emotion, "heard", True) else "text"
        pick_phrases([draft], self._settings.phrases, SILENT)
        face = self._font(draft)
        self._recent.append(draft)
        return Styled(draft.finished(face, cue.lines), face)

    def preview(self, cue: Cue, language: Language) -> Styled:
        """Words that may change are not judged. They have their sentence's font so far."""
        draft = self._draft(cue, language)
        if self._recent and self._runs_on(draft):
            draft.cue.emotion = {self._recent[-1].role or "neutral": 1.0}
        face = self._font(draft, alone=True)
        return Styled(replace(cue, font=face.font.name), face)

    def _runs_on(self, draft: Draft) -> bool:
        return len(sentences([each.cue for each in (*self._recent, draft)])[-1]) > 1

    def _draft(self, cue: Cue, language: Language) -> Draft:
        self.prepare(language, cue.text)
        draft = Draft.of(replace(cue), language)
        draft.origin.sensitivity = self._sensitivity
        return draft

    def _font(self, draft: Draft, *, alone: bool = False) -> Typeface:
        drafts = [draft] if alone else [*self._recent, draft]
        return choose_fonts(drafts, self._pool, self.pinned_faces, False, self._faces, {})[-1]
