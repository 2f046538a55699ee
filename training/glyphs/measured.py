"""From measurements, and what the network saw, to the weights of the measured words."""

import torch
from torch import Tensor, nn

from fontsearch.glyphs.measuring import GRID, MOST_STROKES
from fontsearch.glyphs.vocabulary import MEASURED
from training.glyphs.network import Standardise
from training.glyphs.targets import MARKS, RATINGS

Measures = dict[str, Tensor]

READ_FROM = {
    "a": ["single-storey a", "double-storey a"],
    "g": ["single-storey g", "double-storey g"],
    "dot": ["round dots", "square dots"],
    "zero": ["slashed zero", "dotted zero"],
    "contrast": [word for word in MARKS if word.endswith(("contrast", "stress"))],
}
NETWORK_SHARE = {"dot": 0.3, "contrast": 0.5}
"""Stencils and textures fool these measurements, and the network can tell when they do."""
OF_LOWER_CASE = [*READ_FROM["a"], *READ_FROM["g"], *READ_FROM["dot"]]
OF_LOWER_CASE += ["large x-height", "small x-height", "long ascenders"]
LEAST_GRADE, LEAST_ASCENDER = 0.6, 0.06
STEPS, NOISE, PIXEL_NOISE = 400, 0.2, 2.0


def amounts(measures: Measures) -> Measures:
    """For each word that comes in degrees, the measurement that orders fonts by it."""
    contrast = (measures["contrast"][:, :6] + measures["contrast"][:, 6:]) / 2
    figures = measures["figures"]
    # Old-style 0 and 1 stand lower than 6, and 3 and 9 hang below the line.
    rise = figures[:, 2] - torch.maximum(figures[:, 0], figures[:, 1])
    drop = -torch.maximum(figures[:, 3], figures[:, 4])
    return {
        "high contrast": contrast[:, 0],
        "low contrast": -contrast[:, 0],
        "reverse contrast": -contrast[:, 1],
        "vertical stress": contrast[:, 1] - 2 * contrast[:, 2].abs(),
        "diagonal stress": contrast[:, 2],
        "large x-height": measures["x-height"][:, 0],
        "small x-height": -measures["x-height"][:, 0],
        "long ascenders": measures["extenders"][:, 0],
        "old-style figures": torch.minimum(rise, drop),
    }


def _fit(values: Tensor, wanted: Tensor, shares: Tensor) -> nn.Module:
    known = ~wanted.isnan().any(1)
    values, wanted, shares = values[known], wanted[known], shares[known]
    standardise = Standardise(values)
    reader = nn.Sequential(
        nn.Linear(values.shape[1], 32), nn.SiLU(), nn.Linear(32, wanted.shape[1])
    )
    optimiser = torch.optim.AdamW(reader.parameters(), 0.02, weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.01, STEPS)
    # Noisy pictures make the reader lean on the counted strokes, which hold for italics too.
    pixel = torch.arange(values.shape[1]) % (GRID**2 + MOST_STROKES + 1) < GRID**2
    noise = torch.where(pixel & (values.shape[1] > GRID**2), PIXEL_NOISE, NOISE)
    for _ in range(STEPS):
        rows = torch.multinomial(shares, 512, replacement=True)
        inputs = standardise(values[rows])
        optimiser.zero_grad()
        logits = reader(inputs + noise * torch.randn_like(inputs))
        nn.functional.binary_cross_entropy_with_logits(logits, wanted[rows]).backward()
        optimiser.step()
        schedule.step()
    return nn.Sequential(standardise, reader).requires_grad_(False)


def _gap(values: Tensor) -> Tensor:
    """Midway between the two clusters that the values fall into."""
    middle = values.quantile(0.99) / 2
    for _ in range(20):
        middle = (values[values < middle].median() + values[values >= middle].median()) / 2
    return middle


class Outline(nn.Module):
    """Rates width and slant by a line through the labels and one measurement each.

    Nearly all the labelled Japanese fonts are square and upright, so the network cannot learn these
    for Japanese, and the Latin fonts' line stands in for it.
    """

    def __init__(self, measures: Measures, ratings: Tensor) -> None:
        super().__init__()
        japanese = measures["slant"][:, 1] > 0
        self.columns = torch.eye(ratings.shape[1])[[RATINGS.index(w) for w in ("wide", "slanted")]]
        amounts, rated = self._amounts(measures), ratings @ self.columns.T
        self.usual_amount = amounts[japanese].median(0).values
        self.usual_rating = rated[japanese].median(0).values
        # Both sides are noisy, and least squares would flatten the line.
        self.slope = rated[~japanese].std(0) / amounts[~japanese].std(0)

    @staticmethod
    def _amounts(measures: Measures) -> Tensor:
        return torch.stack([measures["width"].mean(1), measures["slant"][:, 0].clamp(0)], 1)

    def forward(self, measures: Measures, ratings: Tensor) -> Tensor:
        line = self.usual_rating + self.slope * (self._amounts(measures) - self.usual_amount)
        return ratings + measures["slant"][:, 1:] * (line - ratings @ self.columns.T) @ self.columns


class MeasuredWords(nn.Module):
    """A word's weight is how surely it applies, times where the font stands among those it fits.

    The labels call two x-heights in three large, and say nothing of ascenders or figures, so these
    words go by the spread of the measurement alone.
    """

    def __init__(self, measures: Measures, marks: Tensor, shares: Tensor) -> None:
        super().__init__()
        torch.manual_seed(0)
        self.readers = nn.ModuleDict(
            {
                name: _fit(measures[name], marks[:, list(map(MARKS.index, words))], shares)
                for name, words in READ_FROM.items()
            }
        )
        drawn = torch.multinomial(shares, 20_000, replacement=True)
        self.levels = {}
        for word, amount in amounts(measures).items():
            among = marks[
                drawn, MARKS.index(word if word in READ_FROM["contrast"] else "lower case")
            ]
            self.levels[word] = amount[drawn][among == 1].quantile(torch.linspace(0, 1, 400))
        self.figures_from = _gap(self.levels["old-style figures"])

    def forward(self, measures: Measures, marks: Tensor) -> Tensor:
        """`marks` are the network's logits."""
        weights = {}
        for name, words in READ_FROM.items():
            logits, share = self.readers[name](measures[name]), NETWORK_SHARE.get(name, 0)
            for place, word in enumerate(words):
                both = (1 - share) * logits[:, place] + share * marks[:, MARKS.index(word)]
                weights[word] = both.sigmoid()
        for word, amount in amounts(measures).items():
            rank = (amount[:, None] > self.levels[word]).float().mean(1)
            if word == "old-style figures":
                weights[word] = (amount / self.figures_from - 0.5).clamp(0, 1)
            elif word in weights:
                # The root keeps a font that is likely to have it above the half mark.
                weights[word] = weights[word] ** 0.75 * (LEAST_GRADE + (1 - LEAST_GRADE) * rank)
            else:
                weights[word] = (2 * rank - 1).clamp(0) ** 0.75
        # In boxed letters and in capitals that pose as lower case, x is as tall as d.
        ascends = ((measures["extenders"][:, 0] - 1) / LEAST_ASCENDER - 1).clamp(0, 1)
        weights["large x-height"] = weights["large x-height"] * ascends
        lower_case = (2 * marks[:, MARKS.index("lower case")].sigmoid() - 0.9).clamp(0, 1)
        return torch.stack(
            [weights[word] * (lower_case if word in OF_LOWER_CASE else 1) for word in MEASURED], 1
        )
