"""How well search agrees with crowd ratings, and the glyph model with labels it never saw.

python -m training.glyphs.evaluate DATA CACHE

Nothing is fitted to the ratings. This needs no torch.
"""

import csv
import tempfile
from pathlib import Path

import msgspec
import numpy as np
import typer
from scipy.stats import spearmanr

from fontsearch import Index
from fontsearch.fontfiles.reading import read_path
from fontsearch.glyphs.model import NotLettersError, predict_look
from fontsearch.glyphs.vocabulary import SCALES, THEMES
from fontsearch.indexing.build import build_index
from fontsearch.records import Appearance
from indexes.labels.agreement import report
from indexes.labels.labels import Label, first_pass
from indexes.labels.specimens import read_specimens
from training.glyphs.targets import is_held_out


def against_ratings(data: Path) -> float:
    """Prints the table, and returns the default method's mean."""
    with (data / "font-ratings/ratings.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    print("| Adjective | Default | Paper, on predicted tags |\n|---|---|---|")
    table = []
    with tempfile.TemporaryDirectory() as scratch:
        build_index([data / "font-ratings/files"], Path(scratch))
        index = Index.open(scratch)
        for adjective in list(rows[0])[2:]:
            rated = [float(row[adjective]) for row in rows]
            found = [
                {hit.name: hit.score for hit in index.search(None, adjective, len(index), method)}
                for method in ("default", "paper")
            ]
            # A font that was left out ranks last.
            ranks = [[scores.get(row["family"], -9) for row in rows] for scores in found]
            table.append([spearmanr(rated, each).statistic for each in ranks])
            print(f"| {adjective} |", " | ".join(f"{n:.2f}" for n in table[-1]), "|")
    print("| **Mean** |", " | ".join(f"{n:.3f}" for n in np.mean(table, 0)), "|")
    return float(np.mean(table, 0)[0])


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
