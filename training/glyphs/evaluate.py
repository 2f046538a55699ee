"""How well search agrees with crowd ratings, and the glyph model with labels it never saw.

python -m training.glyphs.evaluate DATA CACHE

Nothing is fitted to the ratings. This needs no torch.
"""

import csv
import json
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
import typer
from scipy.stats import spearmanr

from fontsearch import Index
from fontsearch.fontfiles.reading import read_path
from fontsearch.glyphs.model import NotLettersError, predict_look
from fontsearch.glyphs.vocabulary import SCALES, THEMES
from fontsearch.indexing.arrays import Settings
from fontsearch.indexing.build import build_index, write_index
from fontsearch.records import Appearance
from indexes.labels.agreement import report
from indexes.labels.labels import Label, first_pass
from indexes.labels.specimens import read_specimens
from training.glyphs.targets import is_held_out


def query_scores(folder: Path, phrase: str, method: str) -> dict[str, float]:
    options = ["--phrase", phrase, "--method", method, "--top", "1000", "--index", str(folder)]
    printed = subprocess.check_output(
        [sys.executable, "-m", "fontsearch", "query", *options, "--json"]
    )
    return {result["name"]: result["score"] for result in json.loads(printed)["results"]}


def strike(adjective: str, source: Path, out: Path) -> Path:
    """The same index, had its words been neither tags nor listed among the associations."""
    index = Index.open(source)
    struck = {word for term in index.vectors.terms(adjective) for word in term.words}
    fonts = list(index)
    for look in (file.look for font in fonts for file in font.files if file.look):
        look.tags = {tag: weight for tag, weight in look.tags.items() if tag not in struck}
    settings = Settings()
    kept = {
        word: called
        for word, called in settings.associations.items()
        if struck.isdisjoint(each for term in index.vectors.terms(word) for each in term.words)
    }
    write_index(fonts, out, replace(settings, associations=kept), adjective)
    return out


def against_ratings(data: Path) -> None:
    with (data / "font-ratings/ratings.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    print("| Adjective | Default | Struck from the vocabulary | Paper, on predicted tags |")
    print("|---|---|---|---|")
    table = []
    with tempfile.TemporaryDirectory() as scratch:
        whole, without = Path(scratch, "whole"), Path(scratch, "without")
        build_index([data / "font-ratings/files"], whole)
        for adjective in list(rows[0])[2:]:
            ways = (
                (whole, "default"),
                (strike(adjective, whole, without), "default"),
                (whole, "paper"),
            )
            rated = [float(row[adjective]) for row in rows]
            found = [query_scores(folder, adjective, method) for folder, method in ways]
            # A font that was left out ranks last.
            ranks = [[scores.get(row["family"], -9) for row in rows] for scores in found]
            table.append([spearmanr(rated, each).statistic for each in ranks])
            print(f"| {adjective} |", " | ".join(f"{n:.2f}" for n in table[-1]), "|")
    print("| **Mean** |", " | ".join(f"{n:.3f}" for n in np.mean(table, 0)), "|")


def _as_label(look: Appearance) -> Label:
    scales = [*(look.tags[scale] for scale in SCALES), look.legibility]
    return Label(scales, {t: 1 for t in THEMES if look.tags.get(t, 0) >= 0.5})


def against_labels(data: Path, cache: Path) -> None:
    labels, predicted, japanese = first_pass(), {}, set()
    for specimen in read_specimens():
        if is_held_out(specimen.family):
            for face in read_path(specimen.path(data, cache)).faces[:1]:
                style = msgspec.structs.replace(face.file, axes=face.file.axes | specimen.axes)
                try:
                    predicted[specimen.number] = _as_label(predict_look(face.data, style))
                except NotLettersError:
                    predicted[specimen.number] = Label([], {})
                if specimen.japanese:
                    japanese.add(specimen.number)
    for name, numbers in (("held-out", predicted.keys()), ("held-out Japanese", japanese)):
        report(f"{name} specimens", [(labels[n], predicted[n]) for n in numbers])
    wrong = sum(bool(labels[n].scales) != bool(predicted[n].scales) for n in predicted)
    print(f"\nLetters or symbols: {wrong} wrong of {len(predicted)}")


def main(data: Path, cache: Path) -> None:
    against_ratings(data)
    against_labels(data, cache)


if __name__ == "__main__":
    typer.run(main)
