"""Print the tables: python -m training.linebreak.evaluate DATA WORK [TABLE...]"""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from sklearn.metrics import f1_score
from torch import Tensor

from fontsearch.linebreak import wrap
from fontsearch.linebreak.decisions import Live, Whole
from fontsearch.linebreak.model import Model, arrays
from training.linebreak.baselines import Lstm, MaximumEntropy, by_rule
from training.linebreak.corpus import Talk, english_passage, usual_width
from training.linebreak.export import export
from training.linebreak.fitting import ALL_TASKS, Mixture, Parts, Windows, fit
from training.linebreak.japanese import japanese_passage, read_spoken
from training.linebreak.network import REMAINING, Network
from training.linebreak.recipes import FOLDS, WIDTHS, Workshop, command_line, openings
from training.linebreak.scoring import Replay, Tally, Trained, pooled, replayed, units_of

COMPARISON_STEPS = 200
_FORMS: list[Callable[[Talk], Talk]] = [lambda talk: talk, Talk.bare]


def _table(title: str, header: list[str], rows: Iterable[Iterable[object]]) -> None:
    print(f"\n{title}\n\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        cells = [f"{cell.f1:.1f}" if isinstance(cell, Tally) else str(cell) for cell in row]
        print(f"| {' | '.join(cells)} |", flush=True)


def _rules(talks: list[Talk], width: int) -> list[Tally]:
    return [pooled(talks, partial(by_rule, width=width, at_punctuation=at)) for at in (False, True)]


def _regression(training: list[Talk], tuning: list[Talk], test: list[Talk], width: int) -> Tally:
    return pooled(test, partial(MaximumEntropy(training, tuning, width).lines, width=width))


def _wrapped(talk: Talk, width: int, whole: bool) -> list[str]:
    return wrap(talk.text, talk.lang, width, whole)


def _exported(model: Model, talks: list[Talk], width: int) -> list[Tally]:
    """Live and whole-sentence results, by the package's own code."""

    def lines(talk: Talk, kind: type[Live | Whole]) -> list[str]:
        filler = kind(talk.lang, width, model.reader(width), model.policy)
        return filler.add(units_of(talk, width)) + filler.finish()

    return [pooled(talks, partial(lines, kind=kind)) for kind in (Live, Whole)]


def _export(shop: Workshop, trained: Trained, tuning: list[Talk]) -> Model:
    with TemporaryDirectory() as folder:
        export(trained, shop.policy([(trained, tuning)]), tuning, Path(folder) / "model.onnx")
        return Model(Path(folder) / "model.onnx")


def _split(shop: Workshop, lang: str, test: int) -> list[list[Talk]]:
    """Google's talks for training, tuning and testing."""
    tuning = (test + 1) % FOLDS
    rest = [t for fold in range(FOLDS) if fold not in (test, tuning) for t in shop.fold(lang, fold)]
    return [rest, shop.fold(lang, tuning), shop.fold(lang, test)]


_METHODS = ["Width", "Fill", "Punctuation", "Regression", "Live", "Whole"]


def english(shop: Workshop) -> None:
    """The bundled English model, through `wrap`."""
    rows = []
    for name, form, width in zip(("Punctuated", "Unpunctuated"), _FORMS, WIDTHS["en"], strict=True):
        training, tuning, test = ([*map(form, talks)] for talks in _split(shop, "en", 0))
        ours = [pooled(test, partial(_wrapped, width=width, whole=x)) for x in (False, True)]
        regression = _regression(training, openings(tuning), test, width)
        rows.append([name, width, *_rules(test, width), regression, *ours])
    _table("English, fold 0", ["Text", *_METHODS], rows)


def japanese(shop: Workshop) -> None:
    """Five models, each exported and tested on a fold that it neither learned nor was tuned on."""
    totals, offered = [[Tally()] * 5, [Tally()] * 5], []
    for fold in range(FOLDS):
        model = _export(shop, shop.japanese_fold(fold), _split(shop, "ja", fold)[1])
        for number, (form, width) in enumerate(zip(_FORMS, WIDTHS["ja"], strict=True)):
            training, tuning, test = ([*map(form, talks)] for talks in _split(shop, "ja", fold))
            results = [*_rules(test, width), _regression(training, tuning, test, width)]
            results += _exported(model, test, width)
            totals[number] = [a + b for a, b in zip(totals[number], results, strict=True)]
    rows = zip(("As written", "Unpunctuated"), WIDTHS["ja"], totals, strict=True)
    _table("Japanese, five folds", ["Text", *_METHODS], ([a, b, *c] for a, b, c in rows))
    for source in ("google", "cucumber", "ztm"):
        talks = [talk for talk in shop.talks["ja"] if talk.source == source]
        found = pooled(talks, lambda talk: [unit.text for unit in units_of(talk, 30)])
        offered.append(
            [source, f"{found.hits / found.wanted:.1%}", f"{found.made / found.wanted:.1f}"]
        )
    _table("Japanese phrases", ["Source", "Breaks offered", "Places a break"], offered)


def _briefly(
    shop: Workshop,
    lang: str,
    name: str,
    mixture: Mixture,
    tasks: Collection[str],
    teacher: Network | None = None,
) -> Trained:
    def make() -> Trained:
        trained = shop.english_start() if lang == "en" else shop.japanese_start()
        windows = Windows(mixture, trained.tokenizer, shop.seed)
        fit(
            trained.network,
            windows,
            COMPARISON_STEPS,
            Parts(1e-3, 4e-4, 2e-3),
            tasks,
            teacher,
        )
        return trained

    return replace(shop.stage(f"{lang}-{name}", make), teacher=teacher)


def comparison(shop: Workshop) -> None:
    """The paper's variants on fold 0, each trained alike from the pretrained weights."""
    for lang in ("en", "ja"):
        training, tuning, test = _split(shop, lang, 0)
        tuning, test = openings(tuning), openings(test)
        mixture = (
            shop.english_mixture()
            if lang == "en"
            else shop.japanese_mixture(shop.japanese_training(0))
        )
        train = partial(_briefly, shop, lang, mixture=mixture)
        alone = train("remaining", tasks=["remaining"])
        variants = {
            "Encoder, breaks only": train("breaks", tasks=["breaks"]),
            "Encoder, a separate model's remaining length": train(
                "separate", tasks=["breaks"], teacher=alone.network
            ),
            "Encoder, both tasks together": (both := train("both", tasks=["breaks", "remaining"])),
        }
        forms = list(zip(_FORMS, WIDTHS[lang], strict=True))
        rows: list[list[object]] = [["Maximum entropy"]]
        for form, width in forms:
            learn, check, unseen = ([*map(form, talks)] for talks in (training, tuning, test))
            rows[0].append(_regression(learn, check, unseen, width))
        for name, trained in variants.items():
            policy = shop.policy([(trained, tuning)])
            replays = [[Replay(trained, form(t), width) for t in test] for form, width in forms]
            rows.append([name, *(replayed(items, policy) for items in replays)])
        rows.append(["The same, whole-sentence", *(replayed(x, policy, True) for x in replays)])
        lines = sum(len(talk.lines) for talk in test)
        _table(f"Comparison, {lang}, {lines} lines", ["Method", "Punctuated", "Unpunctuated"], rows)
        _remaining(shop, mixture, test, {"Encoder, alone": alone, "Encoder, both tasks": both})


@torch.no_grad()
def _class_scores(logits: Tensor, truth: np.ndarray) -> list[str]:
    """F for 0, 1, 2-3 and 4+, from the rounded mean of the predicted distribution."""
    means = (logits.softmax(-1) @ torch.arange(float(REMAINING))).round().numpy()
    classes = [np.searchsorted([0, 1, 3], lengths) for lengths in (truth, means)]
    return [f"{100 * score:.1f}" for score in f1_score(*classes, average=None)]


def _remaining(
    shop: Workshop, mixture: Mixture, test: list[Talk], models: dict[str, Trained]
) -> None:
    """Japanese subtitles do not mark their sentence ends, so held-out meetings stand in."""
    if (lang := test[0].lang) == "en":
        passages = [english_passage(talk) for talk in test]
    else:
        passages = [japanese_passage(talk) for talk in read_spoken(shop.data, held_out=True)]
    full = shop.english() if lang == "en" else shop.japanese_fold(0)
    torch.manual_seed(shop.seed)
    lstm = Lstm(len(full.tokenizer.pieces))
    lstm.fit(Windows(mixture, full.tokenizer, shop.seed), 2 * COMPARISON_STEPS)
    rows = []
    for text, items in (("Punctuated", passages), ("Unpunctuated", [p.bare() for p in passages])):
        units = [unit for item in items for unit in item.units]
        truth = np.concatenate([item.remaining for item in items])
        tokens, places, _ = (torch.from_numpy(a)[None] for a in arrays(full.tokenizer, units))
        with torch.no_grad():
            rows.append([text, "LSTM", *_class_scores(lstm(tokens, places)[0], truth)])
        for name, trained in (models | {"Encoder, full recipe": full}).items():
            logits = trained.network.remaining(trained.read(units, WIDTHS[lang][0]).states)
            rows.append([text, name, *_class_scores(logits, truth)])
    _table(f"Remaining length, {lang}", ["Text", "Model", "0", "1", "2-3", "4+"], rows)


def sources(shop: Workshop) -> None:
    """Models that learned from Google's subtitlers alone, on the others at their own widths."""
    rows = []
    for lang in ("en", "ja"):
        training, tuning, test = _split(shop, lang, 0)
        if lang == "en":
            trained = _briefly(shop, lang, "google", shop.english_mixture(["google"]), ALL_TASKS)
        else:
            training += test
            trained = shop.japanese("google", training)
        model = _export(shop, trained, tuning)
        regression = MaximumEntropy(training, openings(tuning), WIDTHS[lang][0])
        for source in sorted({talk.source for talk in shop.talks[lang]} - {"google"}):
            talks = [
                t for t in shop.talks[lang] if t.source == source and (lang == "ja" or t.fold == 0)
            ]
            views = {source: talks}
            if lang == "en":
                views[f"{source}, cues as lines"] = [talk.cues_as_lines() for talk in talks]
            for name, view in views.items():
                width = usual_width(view)
                results = [
                    *_rules(view, width),
                    pooled(view, partial(regression.lines, width=width)),
                ]
                rows.append([name, width, *results, *_exported(model, view, width)])
    _table("A source left out", ["Source", *_METHODS], rows)


if __name__ == "__main__":
    tables = {table.__name__: table for table in (english, japanese, comparison, sources)}
    workshop, chosen = command_line(__doc__, list(tables))
    for key in chosen:
        tables[key](workshop)
