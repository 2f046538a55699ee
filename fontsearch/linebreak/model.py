"""Run a language's encoder over a paragraph, a few units at a time."""

from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from fontsearch.errors import FontsearchError
from fontsearch.inference import damaged_model, open_model
from fontsearch.languages import text_width
from fontsearch.languages.units import Unit
from fontsearch.linebreak.decisions import Floats, Policy, Reader
from fontsearch.linebreak.tokens import Token, Tokenizer
from fontsearch.storage import bundled

FORMAT = 1
REMEDY = "install fontsearch again"
_BATCH = 48  # Units a call; more would outgrow the processor's cache.


class About(msgspec.Struct):
    """What a model's file holds besides the network."""

    format: int
    lang: str
    pieces: list[str]
    policy: Policy


def arrays(
    tokenizer: Tokenizer, units: list[Unit]
) -> tuple[NDArray[np.int64], NDArray[np.int64], Floats]:
    """The tokens; each unit's first and last token; and the widths of its gap and its text."""
    tokens: list[Token] = []
    places, sizes, lang = [], [], tokenizer.lang
    for unit in units:
        first = len(tokens)
        tokens += tokenizer(unit)
        places.append((first, len(tokens) - 1))
        # Capped, so that sums of widths stay exact in single precision.
        sizes.append((text_width(unit.gap, lang), text_width(unit.text[:200], lang)))
    return np.array(tokens, np.int64), np.array(places, np.int64), np.array(sizes, np.float32)


class Model:
    """An exported network. Its arithmetic on a unit is the same in a batch of any size."""

    def __init__(self, path: Path) -> None:
        self._session = open_model(path)
        try:
            stored = self._session.get_modelmeta().custom_metadata_map["fontsearch"]
            about = msgspec.json.decode(stored, type=About)
        except (KeyError, msgspec.DecodeError) as error:
            raise damaged_model(path) from error
        if about.format != FORMAT:
            raise FontsearchError(f"{path}: has format {about.format}, not {FORMAT}; {REMEDY}")
        self.policy, self._tokenizer = about.policy, Tokenizer(about.lang, about.pieces)
        inputs = self._session.get_inputs()
        self._names = [item.name for item in inputs]
        self._no_memory = [np.zeros(item.shape, np.float32) for item in inputs[4:]]

    def reader(self, width: float) -> Reader:
        """A reader at the start of a paragraph."""
        memory: list[Any] = self._no_memory
        widths = np.array([min(width, 1e6)], np.float32)

        def read(units: list[Unit]) -> tuple[Floats, Floats]:
            nonlocal memory
            results = []
            for start in range(0, len(units), _BATCH):
                inputs = [*arrays(self._tokenizer, units[start : start + _BATCH]), widths, *memory]
                feeds = dict(zip(self._names, inputs, strict=True))
                scores, ends, *memory = self._session.run(None, feeds)
                results.append((scores, ends))
            scores, ends = map(np.concatenate, zip(*results, strict=True))
            return scores, ends

        return read


@cache
def bundled_model(lang: str) -> Model:
    return Model(bundled(f"linebreak-{lang}.onnx"))
