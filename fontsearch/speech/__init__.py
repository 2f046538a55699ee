"""The listening stages of a caption: words, emotion and key phrase.

Each stage is a plain callable whose last argument is a `progress(done, total)` callback, which the
stages here let you leave out. They raise `FontsearchError`, and load their models when called.

Words, a `Transcriber`: `WhisperTranscriber(model="base", device="cpu")(media, language, progress)`
    gives `Word(start, end, text)` in order, and none for silence. With `language=None`, the
    language is decided piece by piece. It needs the `speech` extra.

Emotion, an `EmotionStage`: `emotions(utterances, media, progress)`
    gives, for each `Utterance(start, end, text)`, class-balanced probabilities keyed by `EMOTIONS`.
    With `media=None` it reads the text alone, and needs no extra. Pass a recording's utterances in
    one call, since each voice is judged partly against the rest.

Key phrase, a `PhraseStage`: `key_phrases(texts, progress)`, offline, or the paper's method,
    `LanguageModelPhrases(url, model)(texts, progress)`, gives a phrase or None for each text.
    If the server fails, `PhraseServerError.phrases` has the answers so far, which are also cached.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from fontsearch.speech.stages import (
    EMOTIONS,
    EmotionStage,
    PhraseServerError,
    PhraseStage,
    Transcriber,
    Utterance,
    Word,
)

if TYPE_CHECKING:
    from fontsearch.speech.emotion import emotions
    from fontsearch.speech.keyphrases import key_phrases
    from fontsearch.speech.language_model import LanguageModelPhrases
    from fontsearch.speech.transcriber import WhisperTranscriber

__all__ = [
    "EMOTIONS",
    "EmotionStage",
    "LanguageModelPhrases",
    "PhraseServerError",
    "PhraseStage",
    "Transcriber",
    "Utterance",
    "WhisperTranscriber",
    "Word",
    "emotions",
    "key_phrases",
]

# Loaded on first use, so that captions from a subtitle file never import the audio libraries.
_HOMES = {
    "LanguageModelPhrases": "language_model",
    "WhisperTranscriber": "transcriber",
    "emotions": "emotion",
    "key_phrases": "keyphrases",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
