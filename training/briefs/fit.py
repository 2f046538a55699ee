"""Fit the default ranking's weights on tune.tsv, and write them into the package.

python -m training.briefs.fit DATA CACHE

It reads the records that `indexes.fonts.catalogue` left in CACHE. Run that again afterwards.
The weights of the evidence maximise the likelihood of the acceptable families. The few other
numbers are tried on a grid, one at a time.
"""

import random
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import msgspec
import numpy as np
import typer
from msgspec.structs import replace
from numpy.typing import NDArray

from fontsearch import Index, Vectors
from fontsearch.glyphs.vocabulary import OPPOSITES, SCALES, WORDS
from fontsearch.indexing import weights as stored
from fontsearch.indexing.arrays import Settings
from fontsearch.indexing.build import write_index
from fontsearch.indexing.entries import entries_of
from fontsearch.indexing.looks import word_weights
from fontsearch.indexing.weights import Weights
from fontsearch.records import Font
from fontsearch.search import kinship
from fontsearch.search.indexfile import IndexFile
from fontsearch.storage import write_bytes
from indexes.vectors.datasets import affect_norms
from training.briefs.derived import (
    as_on_a_site,
    change_cases,
    emotion_cases,
    largest_step,
    refusal_cases,
    tag_cases,
    toned_down_cases,
)
from training.briefs.graded import agreement, google_ratings, labelled_ratings, untagged
from training.briefs.likelihood import likeliest
from training.briefs.scoring import FOLDER, Case, gain, read_cases

EMOTIONAL = ["prior", "emotion", "feeling", "enough feeling", "mixture", "phrase", "clash"]
GRIDS = {
    "impression": [0.5, 1.0, 2.0, 3.0],
    "mixture": [3.0, 4.5, 6.5, 10.0],
    "label_share": [0.7, 0.85],
    "floor": [0.02, 0.05, 0.15],
    "kindred": [0.2, 0.4, 0.6],
    "enough_feeling": [0.6, 0.9, 1.3, 2.0],
    "ridge": [0.3, 1.0, 3.0],
    "meaning_power": [1.5, 2, 3, 4],
    "reading_share": [0.4, 0.7, 1.0],
    "phrase_share": [0.5, 0.75, 1.0],
    "site_refusal": [0.3, 0.6, 0.9],
    "site_harmony": [0.2, 0.3, 0.4, 0.5, 0.65, 0.8, 1.0],
}


def best_on_grid(weights: Weights, name: str, score: Callable[[Weights], float]) -> Weights:
    scores = {value: score(replace(weights, **{name: value})) for value in GRIDS[name]}
    print(name, {value: round(each, 3) for value, each in scores.items()}, flush=True)
    return replace(weights, **{name: max(scores, key=scores.__getitem__)})


def with_each(weights: Weights, name: str) -> list[Weights]:
    """For a weight of evidence that the likelihood cannot judge."""
    return [replace(weights, evidence=weights.evidence | {name: each}) for each in GRIDS[name]]


def fairness(index: Index, cases: Sequence[Case]) -> float:
    """Highest when fonts with only a site's tags get their share of the first ten places."""
    unseen = {font.name for font in index if not any(file.look for file in font.files)}
    found = [hit.name in unseen for case in cases for hit in index.search(None, case.phrase)]
    return -abs(float(np.mean(found)) - len(unseen) / len(index))


def with_statistics(fonts: list[Font], weights: Weights) -> Weights:
    """Each word's mean and how the words go together; and how near fonts with one Latin are."""
    seen = entries_of([font for font in fonts if not font.unseen and not font.same_latin_as])
    rows = np.array([word_weights(entry, weights.label_share) for entry in seen])
    np.save(kinship.PATH, np.nan_to_num(np.corrcoef(rows.T)).astype(np.float16))
    vectors = {font.name: look.vector for font in fonts if (look := font.files[0].look)}
    twins = [(font.name, font.same_latin_as) for font in fonts if font.same_latin_as in vectors]
    cosines = [np.dot(vectors[a], vectors[b]) for a, b in twins if a in vectors and b]
    near_copy = round(float(np.quantile(cosines, 0.1)), 3)
    typical = rows.mean(0, np.float64).round(3).tolist()
    spread = rows.std(0, np.float64)[: len(SCALES) + len(OPPOSITES)].round(3).tolist()
    return replace(weights, near_copy=near_copy, typical=typical, spread=spread)


def valences(data: Path) -> list[float]:
    """From the Glasgow Norms, by a regression on the word vectors."""
    vectors = Vectors.open()
    rated = {word: norms[0] for word, norms in affect_norms(data).items() if word in vectors}

    def rows(words: Iterable[str]) -> NDArray[np.float64]:
        means = map(vectors.mean, words)
        zero = np.zeros(vectors.dimensions)
        return np.array([np.append(zero if mean is None else mean, 1) for mean in means])

    # The norms run from 1 to 9.
    slopes = np.linalg.lstsq(rows(rated), (np.array(list(rated.values())) - 5) / 4)[0]
    return list(rows(WORDS).dot(slopes).clip(-1, 1).round(2).tolist())


def main(data: Path, cache: Path) -> None:
    fonts = msgspec.json.decode((cache / "catalogue.json").read_bytes(), type=list[Font])
    weights = replace(with_statistics(fonts, stored.fitted()), valence=valences(data))
    with tempfile.TemporaryDirectory() as scratch:

        def built(name: str, fonts: list[Font], weights: Weights) -> Callable[[Weights], Index]:
            write_index(fonts, Path(scratch, name), Settings(weights=weights), name)
            store = IndexFile.of_folder(Path(scratch, name))
            return lambda weights: Index(store, weights)

        whole = built("whole", fonts, weights)
        cases = read_cases(FOLDER / "tune.tsv", whole(weights))
        cases = [case for case in cases if case.kind != "name"]
        # The lists were written for the families of an earlier, smaller catalogue.
        listed = {
            row.split(",")[0]
            for row in (data / "google-fonts/families.csv").read_text("utf-8").splitlines()
        }
        judged = {font.name for font in fonts if listed & {font.name, *font.former_names}}
        refusals = refusal_cases(cases, fonts)
        thirds = random.Random(0).choices(["labelled", "crawled", "tags only"], k=len(fonts))
        mixed = built("mixed", as_on_a_site(fonts, thirds, data), weights)
        site = built("site", as_on_a_site(fonts, ["tags only"] * len(fonts), data), weights)

        for name in ("meaning_power", "reading_share"):
            weights = best_on_grid(weights, name, lambda w: gain(site(w), cases, judged))
        weights = best_on_grid(weights, "site_refusal", lambda w: gain(site(w), refusals, judged))

        def refitted(weights: Weights) -> Weights:
            catalogue, library = whole(weights), mixed(weights)
            trials = [
                (catalogue, case)
                for case in cases
                + refusals
                + tag_cases(fonts)
                + change_cases(cases, catalogue)
                + toned_down_cases(catalogue)
            ]
            trials += [(library, case) for case in cases[::2]]
            names = [name for name in weights.evidence if name not in [*EMOTIONAL, "impression"]]
            return replace(weights, evidence=weights.evidence | likeliest(trials, names, judged))

        weights = refitted(weights)
        for name in ("floor", "kindred"):
            weights = best_on_grid(weights, name, lambda w: gain(whole(w), cases, judged))
        weights = best_on_grid(
            weights,
            "label_share",
            lambda w: gain(built(str(w.label_share), fonts, w)(w), cases, judged),
        )
        weights = with_statistics(fonts, weights)
        whole = built("final", fonts, weights)
        folder = built("untagged", untagged(fonts), weights)
        ratings = [labelled_ratings(), google_ratings(data)]

        def in_order(weights: Weights) -> float:
            return float(np.mean([agreement(folder(weights), each) for each in ratings]))

        # The likelihood sees only the top of a ranking, and these two order the rest.
        weights = best_on_grid(weights, "ridge", in_order)
        refits = map(refitted, with_each(weights, "impression"))
        weights = max(refits, key=lambda w: gain(whole(w), cases, judged) + in_order(w))
        weights = best_on_grid(weights, "site_harmony", lambda w: fairness(mixed(w), cases))

        emotional = emotion_cases(whole(weights))

        def with_emotions(weights: Weights) -> Weights:
            start = whole(replace(weights, evidence=weights.evidence | {"phrase": 1, "clash": -1}))
            fitted = likeliest([(start, case) for case in emotional], EMOTIONAL, judged)
            return replace(weights, evidence=weights.evidence | fitted)

        weights = best_on_grid(
            weights, "enough_feeling", lambda w: gain(whole(with_emotions(w)), emotional, judged)
        )
        mixtures = with_each(with_emotions(weights), "mixture")
        weights = min(mixtures, key=lambda w: largest_step(whole(w)))
        weights = best_on_grid(weights, "phrase_share", lambda w: gain(site(w), emotional, judged))
        print(weights.evidence, f"gain {gain(whole(weights), cases, judged):.3f}")
    write_bytes(stored.PATH, msgspec.json.format(msgspec.json.encode(weights), indent=1) + b"\n")


if __name__ == "__main__":
    typer.run(main)
