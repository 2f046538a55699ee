"""Whisper on a few seconds of sound, without the padding to 30 s that is most of its cost."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from ctranslate2 import DataType

from fontsearch.languages import known
from fontsearch.speech.audio import RATE, Samples
from fontsearch.speech.stages import Word
from fontsearch.speech.transcriber import (
    DOUBTED_WORD,
    TOKENS_A_SECOND,
    WIDEST_SLICED,
    WhisperTranscriber,
    WindowDecoder,
)
from fontsearch.speech.weights import failure

# With less quiet after the speech, Whisper does not see where it ends, and repeats itself.
# Padding to 10 s in place of 16 saves a quarter of the time, and mishears more words.
_QUIET, _LEAST = 3 * RATE, 16 * RATE
# Larger encoders are known to work only on what they were trained on.
_FULL = 30 * RATE
# The samples in a frame of the spectrogram and in a state of the encoder.
_HOP, _STATE = 160, 320
# Of Whisper's 448 tokens, 224 are for its answer and a few for its task.
_PROMPT = 216
# The share of the votes that is left after each new one, and the weight of a vote for a change
# that people seldom make. So a usual change takes two passes in a row, and another five.
_MEMORY, _RARE_VOTE = 0.7, 0.25
# The chance at which a language gets a vote: in a few words, in a whole sentence, and if it is no
# change or one that people often make.
_SURE, _SURE_IN_SENTENCE, _SURE_OF_USUAL = 0.95, 0.7, 0.5
_LEAST_VOTE_SECONDS, _SENTENCE_SECONDS = 0.8, 3
_OPENING = "\"'“‘¿¡([{「『（"


class Guess(NamedTuple):
    """A word, timed from the start of the samples, and the tokens that spell it."""

    word: Word
    tokens: tuple[int, ...] = ()


class Window(NamedTuple):
    """The last seconds of sound, and what is known of them."""

    samples: Samples
    earlier: Sequence[Guess]
    """Words from before the samples."""
    settled: Sequence[Guess]
    """The first words of the samples."""
    unheard: float
    """The seconds after those."""
    phrase: float
    """The seconds since the last pause."""


class ShortWhisper(WindowDecoder):
    def __init__(self, transcriber: WhisperTranscriber, language: str | None = None) -> None:
        model, device = transcriber.model, transcriber.device
        super().__init__(model, device, language, 1, transcriber.vocabulary)
        self.language = self._fixed or "en"
        self._votes: dict[str, float] = {}
        self._least = _LEAST
        if self._encode(np.zeros(RATE, np.float32)).shape[2] > WIDEST_SLICED:
            self._least = _FULL

    def __call__(self, window: Window) -> list[Guess]:
        """The words after the settled ones. There are none if the language has just changed."""
        try:
            states, before = self._encode(window.samples), self.language
            if not self._fixed:
                self._vote(states, window)
            return self._decode(states, window) if self.language == before else []
        except RuntimeError as error:
            raise failure(self._folder, self._device, error) from error

    def _encode(self, samples: Samples) -> Any:
        length = min(_FULL, max(self._least, len(samples) + _QUIET))
        features = self._model.feature_extractor(np.pad(samples, (0, length - len(samples))))
        return self._model.encode_afresh(features[:, :-1])

    def _vote(self, states: Any, window: Window) -> None:
        """A first syllable sounds like any language, so only a sure vote on enough sound counts."""
        if window.phrase < _LEAST_VOTE_SECONDS:
            return
        array, end = np.asarray(states.to(DataType.float32)), len(window.samples) // _STATE
        # Earlier phrases would outvote a speaker who has changed language.
        if window.settled and self._least < _FULL:
            array = array[:, max(0, end - round(window.phrase * RATE / _STATE)) : end]
        chances = self._chances(array)
        code = max(chances, key=chances.__getitem__)
        switching = {each.code for each in known() if each.code_switching}
        usual = code == self.language or {code, self.language} <= switching
        sure = _SURE_IN_SENTENCE if window.phrase > _SENTENCE_SECONDS else _SURE
        if chances[code] > (_SURE_OF_USUAL if usual else sure):
            self._votes = {each: votes * _MEMORY for each, votes in self._votes.items()}
            self._votes[code] = self._votes.get(code, 0) + (1 if usual else _RARE_VOTE)
            self.language = max(self._votes, key=self._votes.__getitem__)

    def _decode(self, states: Any, window: Window) -> list[Guess]:
        from faster_whisper.tokenizer import Tokenizer

        whisper, earlier, prefix = self._model, _tokens(window.earlier), _tokens(window.settled)
        multilingual = whisper.model.is_multilingual
        tokenizer = Tokenizer(whisper.hf_tokenizer, multilingual, "transcribe", self.language)
        terms = f"{self._vocabulary}." if self._vocabulary else None
        earlier = [] if terms and len(tokenizer.encode(terms)) + len(earlier) > _PROMPT else earlier
        prompt = whisper.get_prompt(tokenizer, earlier, without_timestamps=True, hotwords=terms)
        most = len(prefix) + 6 + round(TOKENS_A_SECOND * window.unheard)
        (result,) = whisper.model.generate(
            states,
            [prompt + prefix],
            beam_size=1,
            # CTranslate2 writes at most half of this, the prefix included.
            max_length=min(448, max(2 * most, len(prompt) + most)),
            suppress_blank=False,
        )
        tokens = [token for token in result.sequences_ids[0] if token < tokenizer.eot]
        if len(tokens) <= len(prefix):
            return []
        (pieces,) = whisper.find_alignment(tokenizer, [tokens], states, len(window.samples) // _HOP)
        return _words(pieces, len(prefix))


def _tokens(guesses: Sequence[Guess]) -> list[int]:
    return [token for guess in guesses for token in guess.tokens]


def _words(pieces: list[dict[str, Any]], skipped: int) -> list[Guess]:
    """The words after the first `skipped` tokens, each with its punctuation."""
    guesses: list[Guess] = []
    for piece in pieces:
        text, tokens = piece["word"], tuple(piece["tokens"])
        skipped -= len(tokens)
        if skipped + len(tokens) > 0 or "\ufffd" in text:
            continue
        lexical, doubted = any(map(str.isalnum, text)), bool(piece["probability"] < DOUBTED_WORD)
        word = Word(float(piece["start"]), float(piece["end"]), text, doubted)
        if guesses and not any(map(str.isalnum, (last := guesses[-1]).word.text)):
            guesses[-1] = Guess(word._replace(text=last.word.text + text), last.tokens + tokens)
        elif lexical or text.strip() in _OPENING:
            guesses.append(Guess(word, tokens))
        elif guesses:
            last = guesses[-1]
            guesses[-1] = Guess(
                last.word._replace(text=last.word.text + text), last.tokens + tokens
            )
    return [guess for guess in guesses if any(map(str.isalnum, guess.word.text))]
