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
# No one speaks faster; this cuts short a pass that has begun to loop.
_TOKENS_A_SECOND = 12
# The samples in a frame of the spectrogram and in a state of the encoder.
_HOP, _STATE = 160, 320
# Of Whisper's 448 tokens, 224 are for its answer and a few for its task.
_PROMPT = 216
# The share of the votes for a language that is left after each pass.
_MEMORY = 0.8
# The chance at which a language gets a vote: in a few words, in a whole sentence, and if it is one
# that people switch to.
_SURE, _SURE_IN_SENTENCE, _SURE_OF_USUAL = 0.95, 0.7, 0.5
_LEAST_VOTE_SECONDS, _SENTENCE_SECONDS = 0.8, 3
_OPENING = "\"'“‘¿¡([{「『（"


class Guess(NamedTuple):
    """A word, timed from the start of the samples, and the tokens that spell it."""

    word: Word
    tokens: tuple[int, ...] = ()


class ShortWhisper(WindowDecoder):
    def __init__(self, transcriber: WhisperTranscriber, language: str | None = None) -> None:
        model, device = transcriber.model, transcriber.device
        super().__init__(model, device, language, 1, transcriber.vocabulary)
        self.language = self._fixed or "en"
        self._votes: dict[str, float] = {}
        self._least = _LEAST
        if self._encode(np.zeros(RATE, np.float32)).shape[2] > WIDEST_SLICED:
            self._least = _FULL

    def __call__(
        self, samples: Samples, earlier: Sequence[Guess], settled: Sequence[Guess], unheard: float
    ) -> list[Guess]:
        """The words after the `settled` ones, which leave `unheard` seconds of the samples.

        The `earlier` words were said before the samples.
        """
        try:
            states = self._encode(samples)
            if not self._fixed:
                self._vote(states, len(samples) / RATE, unheard)
            return self._decode(states, len(samples), _tokens(earlier), _tokens(settled), unheard)
        except RuntimeError as error:
            raise failure(self._folder, self._device, error) from error

    def _encode(self, samples: Samples) -> Any:
        length = min(_FULL, max(self._least, len(samples) + _QUIET))
        features = self._model.feature_extractor(np.pad(samples, (0, length - len(samples))))
        return self._model.encode_afresh(features[:, :-1])

    def _vote(self, states: Any, length: float, unheard: float) -> None:
        """A first syllable sounds like any language, so only a sure vote on enough sound counts."""
        # Settled words would outvote a speaker who has changed language.
        first = max(0.0, length - unheard) if self._least < _FULL else 0.0
        array = np.asarray(states.to(DataType.float32))
        chances = self._chances(array[:, round(first * RATE / _STATE) :])
        code, seconds = max(chances, key=chances.__getitem__), length - first
        self._votes = {each: votes * _MEMORY for each, votes in self._votes.items()}
        usual = any(each.code == code and each.code_switching for each in known())
        sure = _SURE_IN_SENTENCE if seconds > _SENTENCE_SECONDS else _SURE
        if chances[code] > (_SURE_OF_USUAL if usual else sure) and seconds > _LEAST_VOTE_SECONDS:
            self._votes[code] = self._votes.get(code, 0) + seconds
            self.language = max(self._votes, key=self._votes.__getitem__)

    def _decode(
        self, states: Any, length: int, earlier: list[int], prefix: list[int], unheard: float
    ) -> list[Guess]:
        from faster_whisper.tokenizer import Tokenizer

        whisper = self._model
        multilingual = whisper.model.is_multilingual
        tokenizer = Tokenizer(whisper.hf_tokenizer, multilingual, "transcribe", self.language)
        terms = f"{self._vocabulary}." if self._vocabulary else None
        earlier = [] if terms and len(tokenizer.encode(terms)) + len(earlier) > _PROMPT else earlier
        prompt = whisper.get_prompt(tokenizer, earlier, without_timestamps=True, hotwords=terms)
        most = len(prefix) + 6 + round(_TOKENS_A_SECOND * unheard)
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
        (pieces,) = whisper.find_alignment(tokenizer, [tokens], states, length // _HOP)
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
