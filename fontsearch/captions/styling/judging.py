"""Ask the emotion and key phrase stages for what the cues still need."""

import zlib
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from fontsearch import speech
from fontsearch.captions.cue import describe, probabilities
from fontsearch.captions.styling.corrections import Draft
from fontsearch.errors import FontsearchError
from fontsearch.progress import Reporter
from fontsearch.speech import EmotionStage, PhraseServerError, PhraseStage, Utterance

Answer = TypeVar("Answer")
_SAMPLES, _SAMPLE_BYTES = 256, 4096


def judge_emotions(
    drafts: Sequence[Draft],
    audio: Path | None,
    stage: EmotionStage | None,
    reporter: Reporter,
    *,
    text_only: bool,
    lang: str | None,
) -> None:
    recording = _checksum(audio) if audio else ""
    needs = [d.needs_emotion(recording, text_only=text_only, new_stage=bool(stage)) for d in drafts]
    if not any(needs):
        return
    # A cue is judged partly by its neighbours and by the rest of the recording, so all are asked.
    utterances = [Utterance(draft.cue.start, draft.cue.end, draft.cue.text) for draft in drafts]
    answers = (stage or partial(speech.emotions, lang=lang))(
        utterances, audio, reporter.stage("Judging emotion")
    )
    for at, answer in enumerate(_one_each(answers, len(drafts), "emotion")):
        if needs[at]:
            draft = drafts[at]
            emotion = rounded(probabilities(answer, describe(draft.cue, at)))
            if emotion != draft.cue.emotion:
                draft.cue.emotion = emotion
                draft.changed.add("emotion")
            heard = audio and getattr(answer, "heard", True)
            draft.emotion_from = "voice" if heard else "given" if stage and not audio else "text"
            draft.origin.recording = recording
            draft.origin.unjudged = not getattr(answer, "understood", True)


def rounded(emotion: Mapping[str, float]) -> dict[str, float]:
    """To four places, with the sum left as it was."""
    short = {name: round(probability, 4) for name, probability in emotion.items()}
    best = max(short, key=short.__getitem__)
    short[best] = round(short[best] + sum(emotion.values()) - sum(short.values()), 4)
    return short


def _checksum(recording: Path) -> str:
    """Tells recordings apart, wherever they are moved, by samples from end to end."""
    try:
        size = recording.stat().st_size if recording.is_file() else 0
        crc = zlib.crc32(size.to_bytes(8) if size else bytes(recording))
        if size:
            with recording.open("rb") as file:
                for offset in range(0, size, max(size // _SAMPLES, _SAMPLE_BYTES)):
                    file.seek(offset)
                    crc = zlib.crc32(file.read(_SAMPLE_BYTES), crc)
    except OSError as error:
        raise FontsearchError(
            f"{recording}: cannot be read ({error.strerror}); check the path"
        ) from error
    return f"{crc:08x}"


def pick_phrases(drafts: Sequence[Draft], stage: PhraseStage | None, reporter: Reporter) -> None:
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
