"""Give cues their emotion, key phrase, font and breaks."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from fontsearch import speech
from fontsearch.captions.cue import Cue, checked, describe, probabilities, with_events, with_header
from fontsearch.captions.look import Look
from fontsearch.captions.styling.breaking import fitted_lines
from fontsearch.captions.styling.corrections import Draft
from fontsearch.captions.styling.palette import QUIET, choose_fonts, role_of
from fontsearch.captions.styling.pins import Pins, shortfalls
from fontsearch.captions.typesetting.pool import FontPool
from fontsearch.captions.typesetting.typeface import Typeface
from fontsearch.errors import FontsearchError, UsageError
from fontsearch.languages import language_of
from fontsearch.progress import LOGGED, Reporter
from fontsearch.search import Index
from fontsearch.speech import EmotionStage, PhraseServerError, PhraseStage, Utterance

Answer = TypeVar("Answer")


def style_cues(
    cues: Sequence[Cue],
    *,
    audio: str | Path | None = None,
    lang: str | None = None,
    index: Index | None = None,
    look: Look | None = None,
    fonts: Mapping[str, str | Sequence[str]] | None = None,
    every_cue: bool | None = None,
    method: str = "default",
    embeddable: bool = True,
    most_lines: int | None = None,
    emotions: EmotionStage | None = None,
    phrases: PhraseStage | None = None,
    reporter: Reporter = LOGGED,
) -> list[Cue]:
    """Styled copies of the cues. Style them again after any edit, and the rest follows.

    An emotion, phrase or font that a user set is kept; set it to None to have it chosen again.
    `fonts` pins a font, or one for each script, to an emotion. `every_cue` searches anew for each
    cue, as the paper does. `embeddable` keeps to fonts that ASS, MKV and WebVTT may carry.
    A cue that would need more than `most_lines` keeps its breaks, and is drawn smaller.
    """
    look = (look or Look()).for_cues(cues)
    pool = FontPool(index or Index.open(), embeddable=embeddable, method=method)
    copies = [checked(cue, describe(cue, at)) for at, cue in enumerate(cues)]
    drafts = [Draft.of(cue) for cue in copies if cue.lines and cue.is_dialogue]
    known = {*speech.EMOTIONS, *(name for cue in copies for name in cue.emotion or ())}
    pins = _pins(fonts or {}, pool, None if emotions else known)
    _feel(drafts, Path(audio) if audio else None, emotions, reporter)
    _pick_phrases(drafts, phrases, reporter)
    faces = choose_fonts(drafts, pool, pins, every_cue)
    for message in shortfalls(drafts, list(map(role_of, drafts)), faces, pins):
        reporter.note(message)
    styled = []
    for draft, face in zip(drafts, faces, strict=True):
        lines = fitted_lines(draft.cue, face, look, language_of(draft.cue.text, lang))
        too_many = most_lines is not None and len(lines) > most_lines
        styled.append(draft.finished(face, draft.cue.lines if too_many else lines))
    return with_header(with_events(styled, copies), look=look.settings())


def _pins(fonts: Mapping[str, str | Sequence[str]], pool: FontPool, known: set[str] | None) -> Pins:
    pins: dict[str, list[Typeface]] = {}
    for emotion, names in fonts.items():
        role = emotion.strip().lower()
        role = QUIET if role == "quiet" else role
        if known is not None and role not in known:
            choices = ", ".join(sorted(known))
            raise UsageError(f"font for {emotion!r}: no cue has that emotion; choose {choices}")
        for name in [names] if isinstance(names, str) else names:
            pins.setdefault(role, []).append(pool.named(name))
    return pins


def _feel(
    drafts: Sequence[Draft], audio: Path | None, stage: EmotionStage | None, reporter: Reporter
) -> None:
    needs = [d.needs_emotion(listening=bool(audio), new_stage=bool(stage)) for d in drafts]
    if not any(needs):
        return
    # A voice is judged partly against the rest of the recording, so all of it is listened to.
    asked = [at for at, needed in enumerate(needs) if needed or audio]
    utterances = [Utterance(c.start, c.end, c.text) for c in (drafts[at].cue for at in asked)]
    answers = (stage or speech.emotions)(utterances, audio, reporter.stage("Judging emotion"))
    for at, answer in zip(asked, _one_each(answers, len(asked), "emotion"), strict=True):
        if needs[at]:
            draft = drafts[at]
            emotion = probabilities(answer, describe(draft.cue, at))
            draft.cue.emotion = _rounded(emotion)
            draft.emotion_from = "voice" if audio else "given" if stage else "text"
            draft.changed.add("emotion")


def _rounded(emotion: dict[str, float]) -> dict[str, float]:
    """To four places, with the sum left as it was."""
    rounded = {name: round(probability, 4) for name, probability in emotion.items()}
    best = max(rounded, key=rounded.__getitem__)
    rounded[best] = round(rounded[best] + sum(emotion.values()) - sum(rounded.values()), 4)
    return rounded


def _pick_phrases(drafts: Sequence[Draft], stage: PhraseStage | None, reporter: Reporter) -> None:
    asked = [draft for draft in drafts if draft.needs_phrase(new_stage=bool(stage))]
    if not asked:
        return
    texts = [draft.cue.text for draft in asked]
    progress = reporter.stage("Picking key phrases")
    try:
        answers = (stage or speech.key_phrases)(texts, progress)
    except PhraseServerError as error:
        reporter.note(
            f"{error}. The bundled extractor picked the other {len(texts) - len(error.phrases)} "
            f"of {len(texts)} key phrases"
        )
        offline = speech.key_phrases(texts, progress)
        answers = [error.phrases.get(at, phrase) for at, phrase in enumerate(offline)]
    for draft, phrase in zip(asked, _one_each(answers, len(asked), "key phrase"), strict=True):
        if phrase != draft.cue.phrase:
            draft.cue.phrase = phrase
            draft.changed.add("phrase")


def _one_each(answers: Sequence[Answer], count: int, stage: str) -> Sequence[Answer]:
    if len(answers) != count:
        raise FontsearchError(
            f"the {stage} stage: gave {len(answers)} answers for {count} cues; give one for each"
        )
    return answers
