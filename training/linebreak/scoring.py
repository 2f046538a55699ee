"""F1 of exact break positions, with each method living with its own earlier breaks."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np
import torch

from fontsearch.languages import language
from fontsearch.languages.units import FLUENT, Unit
from fontsearch.linebreak.decisions import Floats, Live, Policy, Whole
from fontsearch.linebreak.model import arrays
from fontsearch.linebreak.tokens import Tokenizer
from training.linebreak.corpus import Talk, offsets
from training.linebreak.fitting import hints_from
from training.linebreak.network import Memory, Network, Reading


@dataclass(frozen=True)
class Tally:
    hits: int = 0
    made: int = 0
    wanted: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.hits + other.hits, self.made + other.made, self.wanted + other.wanted)

    @property
    def f1(self) -> float:
        return 200 * self.hits / max(self.made + self.wanted, 1)

    def __str__(self) -> str:
        precision, recall = self.hits / max(self.made, 1), self.hits / max(self.wanted, 1)
        return f"{self.f1:.1f} (P {100 * precision:.1f}, R {100 * recall:.1f})"


def tally(talk: Talk, lines: list[str]) -> Tally:
    """The end of the talk is not a decision, so it does not count."""
    made, wanted = set(offsets(lines)[:-1]), set(offsets(talk.lines)[:-1])
    return Tally(len(made & wanted), len(made), len(wanted))


def pooled(talks: Iterable[Talk], method: Callable[[Talk], list[str]]) -> Tally:
    return sum((tally(talk, method(talk)) for talk in talks), Tally())


def units_of(talk: Talk, width: float) -> list[Unit]:
    splitter = language(talk.lang).splitter(width)
    return splitter.push(talk.text, FLUENT) + splitter.finish()


@dataclass
class Trained:
    """A network before export, and the separate model that it leans on, if any."""

    tokenizer: Tokenizer
    network: Network
    teacher: Network | None = None

    @torch.no_grad()
    def read(self, units: list[Unit], width: float) -> Reading:
        hints = None
        if self.teacher:
            states = Trained(self.tokenizer, self.teacher).read(units, width).states
            hints = hints_from(self.teacher, states[None])
        memory, readings = Memory.empty(1), []
        for start in range(0, len(units), 96):
            inputs = [
                torch.from_numpy(a)[None] for a in arrays(self.tokenizer, units[start : start + 96])
            ]
            hint = None if hints is None else hints[:, start : start + 96]
            *fields, memory = self.network(*inputs, torch.tensor([float(width)]), memory, hint)
            readings.append(fields)
        scores, boundaries, states = (torch.cat(rows, 1)[0] for rows in zip(*readings, strict=True))
        return Reading(scores, boundaries, states, memory)


class Replay:
    """A talk read once by a network, which can then be broken under any policy."""

    def __init__(self, trained: Trained, talk: Talk, width: float) -> None:
        self.talk, self.width, self.units = talk, width, units_of(talk, width)
        reading = trained.read([*self.units, self.units[0]], width)
        self._scores = reading.scores.numpy()
        with torch.no_grad():
            self._ends = (
                trained.network.remaining_before(reading.boundaries).softmax(-1)[:, 0].numpy()
            )

    def tally(self, policy: Policy, whole: bool = False) -> Tally:
        position = 0

        def read(units: list[Unit]) -> tuple[Floats, Floats]:
            nonlocal position
            span = slice(position, position := position + len(units))
            return self._scores[span], self._ends[span]

        filler = (Whole if whole else Live)(self.talk.lang, self.width, read, policy)
        return tally(self.talk, filler.add(self.units) + filler.finish())


def replayed(replays: list[Replay], policy: Policy, whole: bool = False) -> Tally:
    return sum((replay.tally(policy, whole) for replay in replays), Tally())


def tune(replays: list[Replay]) -> Policy:
    """The thresholds that do best on these talks, smoothed by a parabola against chance.

    F1 peaks where the probability is about half of F1, so only that neighbourhood is tried.
    """

    def best(name: str, values: list[float], whole: bool) -> float:
        scores = [replayed(replays, replace(Policy(), **{name: x}), whole).f1 for x in values]
        fine = np.linspace(values[0], values[-1], 25)
        return round(float(fine[np.polyval(np.polyfit(values, scores, 2), fine).argmax()]), 2)

    return Policy(
        live_threshold=best("live_threshold", [-0.8, -0.7, -0.6, -0.5, -0.4, -0.3], False),
        whole_threshold=best("whole_threshold", [0.25, 0.32, 0.39, 0.46], True),
    )
