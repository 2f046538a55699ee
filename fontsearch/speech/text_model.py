"""The small bundled transformer that reads one line of English."""

import os
import re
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

LABELS = (*EMOTIONS, "other")
"""Other feelings, such as fear and surprise, have no font."""

HEADS = BALANCED, NATURAL = 0, 1
"""One head takes every label as equally common. The other expects dialogue's natural mix."""

_BATCH_TOKENS = 400
_LETTER = re.compile("[A-Za-z]")
_SOUND = re.compile(r"[\[(]([^\[\]()]*)[\])]")
_CAPITALS = re.compile(r"\b[A-Z][A-Z']+\b(?:\W+[A-Z][A-Z']*\b)*")
_DRAWN_OUT = re.compile(r"([a-z])\1{2,}")
_DRAWN_OUT_WORD = re.compile(r"\b[a-z]*([a-z])\1{2}[a-z]*")


def marked(text: str) -> str:
    """Lower case, with `^` before capitals and `~` before a drawn-out word, which is shortened."""
    text = _SOUND.sub(lambda sound: f"[{sound[1].lower()}]", re.sub(r"[\^~]", " ", text))
    text = _CAPITALS.sub(r"^ \g<0>", text).lower()
    return _DRAWN_OUT_WORD.sub(lambda word: "~ " + _DRAWN_OUT.sub(r"\1", word[0]), text)


@cache
def _model() -> tuple[Any, Any]:
    from tokenizers import Tokenizer

    folder = bundled("emotion")
    try:
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    except Exception as error:  # The library has no exception class of its own.
        raise damaged_model(folder) from error
    return tokenizer, open_model(folder / "text.onnx")


def line_logits(texts: Sequence[str], progress: Progress = no_progress) -> NDArray[np.float64]:
    """Logits by text, head and label. They are NaN for a text with no words."""
    logits = np.full((len(texts), len(HEADS), len(LABELS)), np.nan)
    places: defaultdict[tuple[int, ...], list[int]] = defaultdict(list)
    for at, text in enumerate(texts):
        if _LETTER.search(text):
            places[tuple(_model()[0].encode(marked(text)).ids)].append(at)
    by_length = defaultdict(list)
    for line in places:
        by_length[len(line)].append(line)
    batches = [
        alike[start : start + _BATCH_TOKENS // length]
        for length, alike in by_length.items()
        for start in range(0, len(alike), _BATCH_TOKENS // length)
    ]
    pool = ThreadPoolExecutor(min(4, os.cpu_count() or 1))
    try:
        results = pool.map(lambda ids: _model()[1].run(None, {"ids": np.array(ids)})[0], batches)
        for done, (batch, result) in enumerate(zip(batches, results, strict=True), 1):
            for line, row in zip(batch, result, strict=True):
                logits[places[line]] = row
            progress(done, len(batches))
    finally:
        pool.shutdown(cancel_futures=True)
    return logits
