"""Emotion from words alone, by a small bundled transformer."""

import os
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fontsearch.inference import damaged_model, open_model
from fontsearch.progress import Progress, no_progress
from fontsearch.speech.stages import EMOTIONS
from fontsearch.storage import bundled

Table = NDArray[np.float64]
"""A row for each utterance, and a column for each of `EMOTIONS`."""

LONGEST_TEXT = 500

_BATCH_TOKENS = 400
_NO_WORDS = np.log([0.05, 0.05, 0.05, 0.85])


def softmax(logits: Table) -> Table:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    probabilities: Table = odds / odds.sum(axis=-1, keepdims=True)
    return probabilities


@cache
def _model() -> tuple[Any, Any]:
    from tokenizers import Tokenizer

    folder = bundled("emotion")
    try:
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    except Exception as error:  # The library has no exception class of its own.
        raise damaged_model(folder) from error
    return tokenizer, open_model(folder / "text.onnx")


def text_probabilities(texts: Sequence[str], progress: Progress = no_progress) -> Table:
    tokenizer, session = _model()
    english = [_in_english(text[:LONGEST_TEXT]) for text in texts]
    lines = [tuple(tokenizer.encode(text).ids) for text in english]
    by_length = defaultdict(list)
    for line in dict.fromkeys(lines):
        # The two marks that frame a line are all that is left of ♪, or of another script.
        if len(line) > 2:
            by_length[len(line)].append(line)
    batches = [
        alike[start : start + _BATCH_TOKENS // length]
        for length, alike in by_length.items()
        for start in range(0, len(alike), _BATCH_TOKENS // length)
    ]
    logits: dict[tuple[int, ...], Table] = {}
    pool = ThreadPoolExecutor(min(4, os.cpu_count() or 1))
    try:
        results = pool.map(lambda ids: session.run(None, {"ids": np.array(ids)})[0], batches)
        for done, (batch, result) in enumerate(zip(batches, results, strict=True), 1):
            logits.update(zip(batch, result, strict=True))
            progress(done, len(batches))
    finally:
        pool.shutdown(cancel_futures=True)
    rows = [logits.get(line, _NO_WORDS) for line in lines]
    return softmax(np.array(rows, float).reshape(-1, len(EMOTIONS)))


def _in_english(text: str) -> str:
    if text.isascii():
        return text
    from fontsearch.speech.glossing import glossed

    return glossed(text)
