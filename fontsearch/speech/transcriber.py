"""Words and their times, from faster-whisper."""

import os
from collections import Counter
from collections.abc import Sequence
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from fontsearch.errors import MissingExtraError, UsageError
from fontsearch.languages import known as known_languages
from fontsearch.progress import Progress, no_progress
from fontsearch.speech.audio import RATE, Recording
from fontsearch.speech.devices import Device
from fontsearch.speech.models import Model, find_model
from fontsearch.speech.passages import (
    SLACK_SECONDS,
    Joined,
    Passage,
    cut_after,
    fit_window,
    passages,
)
from fontsearch.speech.stages import Word
from fontsearch.speech.weights import converted, failure, load, threads

try:
    from ctranslate2 import DataType, StorageView
    from faster_whisper import WhisperModel
    from faster_whisper.audio import pad_or_trim
    from faster_whisper.feature_extractor import FeatureExtractor
except ImportError as error:
    raise MissingExtraError("Transcribing speech", "speech") from error

# No one speaks faster; this cuts short a pass that has begun to loop.
TOKENS_A_SECOND = 12
_STATES_A_SECOND = 50
# The width of whisper-small, the largest model whose slices are known to show a language.
WIDEST_SLICED = 768
# How many times likelier another language must be, in a passage, than the one before it.
_SWITCH_ODDS = 3
# Whisper's own signs of a failed pass: text that repeats itself, or that it doubts.
_REPETITIVE, _DOUBTFUL = 2.4, -1.0
_UNLIKELY_WORD = 0.3
_SENTENCE_SECONDS = 1.2
# A word is doubted when Whisper holds it less likely than not.
DOUBTED_WORD = 0.5
# Of Whisper's 448 tokens, 224 are for its answer and a few for its task.
_VOCABULARY_TOKENS = 216


class WhisperTranscriber:
    """The words stage.

    `model` is a name that faster-whisper takes, a hub id, or a folder in the layout of CTranslate2
    or transformers; it is fetched on first use. `device` is "cpu", "cuda", "cuda:N" or "auto".
    `vocabulary` is names and terms to expect, spelt as they should be written.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] = "base",
        *,
        device: str = "cpu",
        beam_size: int = 1,
        vocabulary: str | Sequence[str] = (),
    ) -> None:
        self.model, self.device = find_model(model), Device.named(device)
        self.beam_size = beam_size
        terms = [vocabulary] if isinstance(vocabulary, str) else vocabulary
        self.vocabulary = ", ".join(filter(None, (" ".join(term.split()) for term in terms)))

    def __call__(
        self, media: Path, language: str | None = None, progress: Progress = no_progress
    ) -> list[Word]:
        recording = Recording(Path(media))
        progress(0, recording.seconds)
        found = passages(recording.blocks())
        words: list[Word] = []
        # Silence needs no model.
        if window := list(islice(found, 1)):
            decoder = WindowDecoder(
                self.model, self.device, language, self.beam_size, self.vocabulary
            )
            for passage in found:
                while window and not fit_window([*window, passage]):
                    heard, window = decoder.hear(window, more=True)
                    words += heard
                    progress((window or [passage])[0].start, recording.seconds)
                window.append(passage)
            words += decoder.hear(window, more=False).words
        progress(recording.seconds, recording.seconds)
        return words


class _Heard(NamedTuple):
    words: list[Word]
    rest: list[Passage]
    """The end of the window, if it is left for the next one."""


class _NextPassError(Exception):
    pass


class _Whisper(WhisperModel):  # type: ignore[misc]
    """Remembers its last encoding, so that finding languages costs no second pass."""

    _last: tuple[Any, Any] = (None, None)
    on_last_pass = False
    """faster-whisper has no way to ask for one pass, so the next is stopped as it begins."""

    def encode(self, features: Any) -> Any:
        if self.on_last_pass:
            raise _NextPassError
        if not np.array_equal(features, self._last[0]):
            self._last = features, self.encode_afresh(features)
        return self._last[1]

    def encode_afresh(self, features: Any) -> Any:
        batch = np.ascontiguousarray(features[None])
        # NumPy cannot read a graphics card's memory.
        return self.model.encode(StorageView.from_array(batch), to_cpu=True)


class WindowDecoder:
    """Transcribes one recording, a window at a time."""

    def __init__(
        self,
        model: Model,
        device: Device,
        language: str | None,
        beam_size: int,
        vocabulary: str = "",
    ) -> None:
        self._folder, self._device = converted(model), device
        self._model = load(_Whisper, self._folder, device, cpu_threads=threads())
        # faster-whisper assumes 80 mel bins where a folder does not say; large-v3 has 128.
        self._model.feature_extractor = FeatureExtractor(feature_size=self._model.model.n_mels)
        self._beam_size, self._vocabulary = beam_size, vocabulary
        tokens = self._model.hf_tokenizer.encode(f" {vocabulary}", add_special_tokens=False)
        if len(tokens.ids) > _VOCABULARY_TOKENS:
            raise UsageError(
                f"vocabulary: is {len(tokens.ids)} word pieces long, and Whisper takes "
                f"{_VOCABULARY_TOKENS}; keep the names that matter most"
            )
        known = [
            code
            for code in (["en"] if model.english_only else self._model.supported_languages)
            if code == "en" or self._model.hf_tokenizer.token_to_id(f"<|{code}|>")
        ]
        if language is not None and language not in known:
            remedy = (
                "it knows only English, so choose another model"
                if len(known) == 1
                else "give a code such as en or ja, or leave it out"
            )
            raise UsageError(f"{language}: is not a language that {model.name} knows; {remedy}")
        self._fixed = language or ("en" if len(known) == 1 else None)
        self._heard: Counter[str] = Counter()
        self._previous: str | None = None
        self._left: list[str] = []

    def hear(self, window: list[Passage], *, more: bool) -> _Heard:
        """Whisper often stops before a window's last sentence, and a pass for that alone costs as
        much as a full one. So it is left for the next window, if there is `more` to come.
        """
        words: list[Word] = []
        try:
            languages = [self._fixed] * len(window) if self._fixed else self._languages(window)
            # What was left keeps its language, since it may be too short to tell alone.
            languages[: len(self._left)] = self._left
            for language in dict.fromkeys(languages):
                spoken = [p for p, its in zip(window, languages, strict=True) if its == language]
                heard, rest = self._transcribe(
                    spoken, language, more and len(spoken) == len(window)
                )
                words += chain.from_iterable(heard)
                self._left = [language] * len(rest)
        # CUDA's libraries and most of its memory are claimed only when the model first runs.
        except RuntimeError as error:
            raise failure(self._folder, self._device, error) from error
        return _Heard(sorted(words, key=lambda word: word.start), rest)

    def _languages(self, window: list[Passage]) -> list[str]:
        """Each passage's language, where possible from its own slice of the window's encoding."""
        joined = Joined(window)
        features = self._model.feature_extractor(joined.samples)[:, :-1]
        states = _array(self._model.encode(pad_or_trim(features)))
        if states.shape[2] <= WIDEST_SLICED:
            edges = (joined.edges * _STATES_A_SECOND).astype(int)
            chances = [self._chances(states[:, start:end]) for start, end in pairwise(edges)]
        else:
            chances = [self._chances(self._states_alone(passage)) for passage in window]
        if not self._heard:
            # The whole window is the surer guide, which matters until many passages have voted.
            self._heard.update({c: p * joined.edges[-1] for c, p in self._chances(states).items()})
        for passage, chance in zip(window, chances, strict=True):
            self._heard.update({c: p * passage.seconds for c, p in chance.items()})
        # A short passage can sound like any language, so only the recording's main one is
        # considered beside those that people switch to, and those only on good evidence.
        main = self._heard.most_common(1)[0][0]
        others, found = [each.code for each in known_languages() if each.code_switching], []
        for chance in chances:
            previous = self._previous or main
            choices = [main, previous, *(code for code in others if chance[code] > 0.5)]
            chance[previous] *= _SWITCH_ODDS
            language = max(choices, key=chance.__getitem__)
            self._previous = language if language in others else None
            found.append(language)
        return found

    def _states_alone(self, passage: Passage) -> Any:
        """A large encoder keeps the language in the quiet after the speech, and a slice of its
        states sounds like English. So the passage's start is encoded with quiet of its own.
        """
        samples = np.pad(passage.samples[: 8 * RATE], (0, 3 * RATE))
        return _array(self._model.encode_afresh(self._model.feature_extractor(samples)))

    def _chances(self, states: Any) -> dict[str, float]:
        # CTranslate2 takes as many states as there are mel bins for a spectrogram.
        if states.shape[1] == self._model.model.n_mels:
            states = states[:, :-1]
        (found,) = self._model.model.detect_language(StorageView.from_array(states.copy()))
        return {token[2:-2]: chance for token, chance in found}

    def _transcribe(
        self, window: list[Passage], language: str, may_leave: bool = False
    ) -> tuple[list[list[Word]], list[Passage]]:
        """Each passage's words, and what is left. Those that went wrong are heard again alone."""
        words, shaky, unfinished = self._decode_window(window, language, may_leave)
        alone = len(window) == 1
        rest: list[Passage] = []
        if unfinished:
            last = max(number for number, its in enumerate(words) if its)
            window, rest = cut_after(window, last, words[last][-1].end)
        again = [n for n, passage in enumerate(window) if n in shaky or _skipped(passage, words[n])]
        if len(again) < len(window):
            groups = [again]
        else:
            half = len(again) // 2
            groups = [again[:half], again[half:]] if shaky and not alone else []
        for group in filter(None, groups):
            heard, _ = self._transcribe([window[number] for number in group], language)
            for number, found in zip(group, heard, strict=True):
                words[number] = found
        return words, rest

    def _decode_window(
        self, window: list[Passage], language: str, may_leave: bool
    ) -> tuple[list[list[Word]], set[int], bool]:
        """Each passage's words, the passages that may be wrong, and whether the end was left."""
        joined = Joined(window)
        segments, _ = self._model.transcribe(
            joined.samples,
            language,
            beam_size=self._beam_size,
            temperature=[0.0, 0.4, 0.8] if len(window) == 1 else 0.0,
            max_new_tokens=min(224, 24 + round(TOKENS_A_SECOND * joined.speech_end)),
            condition_on_previous_text=False,
            word_timestamps=True,
            hotwords=f"{self._vocabulary}." if self._vocabulary else None,
        )
        words: list[list[Word]] = [[] for _ in window]
        shaky: set[int] = set()
        try:
            for segment in segments:
                failed = segment.compression_ratio > _REPETITIVE or segment.avg_logprob < _DOUBTFUL
                for word in segment.words:
                    number, start, end = joined.place(word.start, word.end)
                    doubted = bool(word.probability < DOUBTED_WORD)
                    words[number].append(Word(start, end, word.word, doubted))
                    # People repeat themselves too, so a failed pass's sound passages are kept.
                    if failed and (word.probability < _UNLIKELY_WORD or word.end == word.start):
                        shaky.add(number)
                    self._model.on_last_pass = may_leave and word.end > joined.speech_end / 2
                if segment.end > joined.speech_end - SLACK_SECONDS:
                    break
        except _NextPassError:
            return words, shaky, True
        finally:
            self._model.on_last_pass = False
        return words, shaky, False


def _array(states: Any) -> Any:
    return np.asarray(states.to(DataType.float32))


def _skipped(passage: Passage, words: list[Word]) -> bool:
    """Whether a passage that is long enough for a sentence got few words or none."""
    covered = words[-1].end - words[0].start if words else 0
    return passage.seconds > _SENTENCE_SECONDS and covered < passage.seconds / 3
