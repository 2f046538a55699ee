"""What the encoder is measured against: two rules, maximum entropy, and an LSTM."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from torch import Tensor, nn
from torch.nn import functional

from fontsearch.languages import text_width
from fontsearch.languages.units import Unit, joined
from fontsearch.linebreak.lines import FirstFit
from fontsearch.linebreak.tokens import MARKS, NO_MARK, mark_of, parts
from training.linebreak.corpus import Talk, offsets
from training.linebreak.fitting import Windows, descend
from training.linebreak.japanese import tagger
from training.linebreak.network import REMAINING
from training.linebreak.scoring import pooled, units_of


def by_rule(talk: Talk, width: int, at_punctuation: bool) -> list[str]:
    """Fill each line, and perhaps also break after every punctuation mark."""
    filler, lines, marked = FirstFit(talk.lang, width), [], False
    for unit in units_of(talk, width):
        lines += filler.place(unit, marked)
        marked = at_punctuation and mark_of(unit.text) != NO_MARK
    return lines + filler.finish()


def _ends(unit: Unit, lang: str) -> tuple[list[str], list[str]]:
    """How a unit starts and how it ends: words, and in Japanese parts of speech and inflection."""
    word = parts(unit.text)[1]
    if lang == "en" or not word:
        traits = [word.lower(), word[-2:], str(word[:1].isupper())]
        return traits, traits
    first, last = (
        [found.surface, found.feature.pos1, f"{found.feature.pos2} {found.feature.cForm}"]
        for words in [list(tagger()(word))]
        for found in (words[0], words[-1])
    )
    return first, last


def _wording(units: list[Unit], lang: str) -> Iterator[list[str]]:
    """For each boundary, the features that do not depend on earlier breaks."""
    earlier = ""
    for (unit, (_, left)), (after, (right, right_end)) in pairwise(
        (u, _ends(u, lang)) for u in units
    ):
        yield [
            *(f"left{n} {trait}" for n, trait in enumerate(left)),
            *(f"right{n} {trait}" for n, trait in enumerate(right)),
            *(f"right end{n} {trait}" for n, trait in enumerate(right_end) if lang == "ja"),
            f"pair {left[0]} {right[0]}",
            f"kinds {left[2]} {right[1]}",
            f"last two {earlier} {left[0]}",
            f"mark {mark_of(unit.text)}",
            f"next mark {mark_of(after.text)}",
        ]
        earlier = left[0]


def _lengths(line: list[Unit], after: Unit, lang: str, width: int) -> list[str]:
    now, then = (text_width(joined(units), lang) / width for units in (line, [*line, after]))
    steps = 20 if lang == "en" else 10
    return [
        f"length {min(int(steps * now), steps)}",
        f"longer {min(int(steps * then), steps + 1)}",
        f"marked length {int(5 * now)} {mark_of(line[-1].text) != NO_MARK}",
    ]


class MaximumEntropy:
    """Ohno et al.'s kind of model: logistic regression on the words and the line so far."""

    def __init__(self, training: list[Talk], tuning: list[Talk], width: int) -> None:
        rows, breaks = [], []
        for talk in training:
            units, wanted, line = units_of(talk, width), set(offsets(talk.lines)), []
            ends = offsets(unit.text for unit in units)
            for (unit, after), end, wording in zip(
                pairwise(units), ends, _wording(units, talk.lang), strict=False
            ):
                line.append(unit)
                rows.append(dict.fromkeys(wording + _lengths(line, after, talk.lang, width), 1))
                breaks.append(end in wanted)
                line = [] if breaks[-1] else line
        table = DictVectorizer(sort=False)
        model = LogisticRegression(C=0.5, max_iter=200, tol=1e-3).fit(
            table.fit_transform(rows), breaks
        )
        self._weights = dict(zip(table.feature_names_, model.coef_[0].tolist(), strict=True))
        self._threshold, scores = 0.0, {}
        for self._threshold in np.arange(-1, 0.6, 0.5) - model.intercept_[0]:
            scores[self._threshold] = pooled(tuning, lambda talk: self.lines(talk, width)).f1
        self._threshold = max(scores, key=scores.__getitem__)

    def lines(self, talk: Talk, width: int) -> list[str]:
        units, filler = units_of(talk, width), FirstFit(talk.lang, width)
        lines = filler.place(units[0])
        for unit, wording in zip(units[1:], _wording(units, talk.lang), strict=True):
            features = wording + _lengths(filler.line, unit, talk.lang, width)
            odds = sum(self._weights.get(feature, 0) for feature in features)
            lines += filler.place(unit, odds > self._threshold)
        return lines + filler.finish()


class Lstm(nn.Module):
    """Kawamura et al.'s model of the remaining length: one LSTM layer, with no pretraining."""

    def __init__(self, pieces: int) -> None:
        super().__init__()
        self.pieces, self.marks = nn.Embedding(pieces, 128), nn.Embedding(MARKS, 128)
        self.layer = nn.LSTM(128, 256, batch_first=True)
        self.remaining = nn.Linear(256, REMAINING)

    def forward(self, tokens: Tensor, places: Tensor) -> Tensor:
        states = self.layer(self.pieces(tokens[..., 0]) + self.marks(tokens[..., 2]))[0]
        logits: Tensor = self.remaining(states.flatten(0, 1)[places[..., 1]])
        return logits

    def fit(self, windows: Windows, steps: int) -> None:
        def losses() -> dict[str, Tensor]:
            batch = next(windows)
            logits = self(batch.tokens, batch.places)[:, :-1]
            return {"remaining": functional.cross_entropy(logits.mT, batch.remaining)}

        descend([(list(self.parameters()), 6e-3)], steps, losses)
