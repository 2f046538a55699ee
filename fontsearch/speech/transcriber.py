"""Words and their times, from faster-whisper."""

from collections import Counter
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from fontsearch.errors import MissingExtraError, UsageError
from fontsearch.speech.audio import Recording
from fontsearch.speech.passages import Joined, Passage, passages, windows
from fontsearch.speech.stages import Progress, Word, no_progress
from fontsearch.speech.weights import converted, load, model_name, threads

try:
    from ctranslate2 import StorageView
    from faster_whisper import WhisperModel
    from faster_whisper.audio import pad_or_trim
except ImportError as error:
    raise MissingExtraError("Transcribing speech", "speech") from error

_STATES_A_SECOND = 50
# How many times likelier another language must be, in a passage, than the one before it.
_SWITCH_ODDS = 3
# Whisper's own signs of a failed pass: text that repeats itself, or that it doubts.
_REPETITIVE, _DOUBTFUL = 2.4, -1.0
_UNLIKELY_WORD = 0.3
_SENTENCE_SECONDS = 1.2


class WhisperTranscriber:
    """The words stage. `model` is a size of `openai/whisper-*`, fetched on first use."""

    def __init__(self, model: str = "base", *, beam_size: int = 1) -> None:
        self._name, self._beam_size = model_name(model), beam_size

    def __call__(
        self, media: Path, language: str | None = None, progress: Progress = no_progress
    ) -> list[Word]:
        recording = Recording(Path(media))
        listener = None
        words: list[Word] = []
        progress(0, recording.seconds)
        for window in windows(passages(recording.blocks())):
            listener = listener or _Listener(self._name, language, self._beam_size)
            words += listener.hear(window)
            progress(window[-1].start + window[-1].seconds, recording.seconds)
        progress(recording.seconds, recording.seconds)
        return words


class _Model(WhisperModel):  # type: ignore[misc]
    """Remembers its last encoding, so that finding languages costs no second pass."""

    _last: tuple[Any, Any] = (None, None)

    def encode(self, features: Any) -> Any:
        if not np.array_equal(features, self._last[0]):
            self._last = features, super().encode(features)
        return self._last[1]


class _Listener:
    """Transcribes one recording, a window at a time."""

    def __init__(self, name: str, language: str | None, beam_size: int) -> None:
        self._model = load(_Model, converted(name), cpu_threads=threads())
        self._beam_size = beam_size
        known = self._model.supported_languages
        if language is not None and language not in known:
            raise UsageError(
                f"{language}: is not a language that whisper-{name} knows; "
                "give a code such as en or ja, or leave it out"
            )
        self._fixed = language or ("en" if len(known) == 1 else None)
        self._heard: Counter[str] = Counter()
        self._previous: str | None = None

    def hear(self, window: list[Passage]) -> list[Word]:
        languages = [self._fixed] * len(window) if self._fixed else self._languages(window)
        words: list[Word] = []
        for language in dict.fromkeys(languages):
            spoken = [p for p, its in zip(window, languages, strict=True) if its == language]
            for passage_words in self._transcribe(spoken, language):
                words += passage_words
        return sorted(words, key=lambda word: word.start)

    def _languages(self, window: list[Passage]) -> list[str]:
        """Each passage's language, from its own slice of the window's encoding."""
        joined = Joined(window)
        features = self._model.feature_extractor(joined.samples)[:, :-1]
        states = np.asarray(self._model.encode(pad_or_trim(features)))
        edges = (joined.edges * _STATES_A_SECOND).astype(int)
        if not self._heard:
            # The whole window is the surer guide, which matters until many passages have voted.
            self._heard.update({c: p * joined.edges[-1] for c, p in self._chances(states).items()})
        chances = [self._chances(states[:, start:end]) for start, end in pairwise(edges)]
        for passage, chance in zip(window, chances, strict=True):
            self._heard.update({c: p * passage.seconds for c, p in chance.items()})
        # A short passage can sound like any language, so only the recording's main one is
        # considered beside English and Japanese, and those only on good evidence.
        main = self._heard.most_common(1)[0][0]
        languages = []
        for chance in chances:
            previous = self._previous or main
            choices = [main, previous, *(code for code in ("en", "ja") if chance[code] > 0.5)]
            chance[previous] *= _SWITCH_ODDS
            language = max(choices, key=chance.__getitem__)
            self._previous = language if language in ("en", "ja") else None
            languages.append(language)
        return languages

    def _chances(self, states: Any) -> dict[str, float]:
        (found,) = self._model.model.detect_language(StorageView.from_array(states.copy()))
        return {token[2:-2]: chance for token, chance in found}

    def _transcribe(self, window: list[Passage], language: str) -> list[list[Word]]:
        """Each passage's words. Passages that went wrong are heard again, without the rest."""
        joined = Joined(window)
        alone = len(window) == 1
        segments, _ = self._model.transcribe(
            joined.samples,
            language,
            beam_size=self._beam_size,
            temperature=[0.0, 0.4, 0.8] if alone else 0.0,
            # No one speaks faster; this cuts short a pass that has begun to loop.
            max_new_tokens=min(224, 24 + round(12 * joined.speech_end)),
            condition_on_previous_text=False,
            word_timestamps=True,
        )
        words: list[list[Word]] = [[] for _ in window]
        shaky: set[int] = set()
        for segment in segments:
            failed = segment.compression_ratio > _REPETITIVE or segment.avg_logprob < _DOUBTFUL
            for word in segment.words:
                number, start, end = joined.place(word.start, word.end)
                words[number].append(Word(start, end, word.word))
                # People repeat themselves too, so a failed pass's sound passages are kept.
                if failed and (word.probability < _UNLIKELY_WORD or word.end == word.start):
                    shaky.add(number)
            # Whisper invents words when it is handed the quiet that is left.
            if segment.end > joined.speech_end - 0.6:
                break
        again = [n for n, passage in enumerate(window) if n in shaky or _skipped(passage, words[n])]
        if len(again) < len(window):
            groups = [again] if again else []
        else:
            half = len(again) // 2
            groups = [again[:half], again[half:]] if shaky and not alone else []
        for group in groups:
            heard = self._transcribe([window[number] for number in group], language)
            for number, found in zip(group, heard, strict=True):
                words[number] = found
        return words


def _skipped(passage: Passage, words: list[Word]) -> bool:
    """Whether a passage that is long enough for a sentence got few words or none."""
    covered = words[-1].end - words[0].start if words else 0
    return passage.seconds > _SENTENCE_SECONDS and covered < passage.seconds / 3
