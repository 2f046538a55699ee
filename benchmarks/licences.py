"""Compare the verdicts on Debian's fonts with each package's debian/copyright.

python -m benchmarks.licences CACHE

debian-fonts.csv is a model-labelled reading of those files. Every font in it may be used in paid
work; `embeddable` is "no" where its terms are copyleft or forbid changes. Some packages are in
Debian's non-free component, which apt must know.
"""

import csv
from collections import Counter
from pathlib import Path

import typer
from fontTools.ttLib import TTFont

from fontsearch.fontfiles import licences, naming, neighbours, terms
from fontsearch.fontfiles.reading import font_paths
from indexes.packages import debian_package


def verdicts(folder: Path) -> set[tuple[str, str | None]]:
    """Each family with the licence that it is given. No glyph is drawn, which saves minutes."""
    found = set()
    for path in font_paths(folder):
        with TTFont(path, fontNumber=0, lazy=True) as tables:
            names = naming.read_names(tables)
            family = naming.family_name(tables, names)
        places = neighbours.places(neighbours.on_disk(path.parent))
        found.add((family, terms.font_terms(names, family, path.stem, places).licence))
    return found


def main(cache: Path) -> None:
    counts: Counter[str] = Counter()
    with Path(__file__).with_name("debian-fonts.csv").open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table))
    for row in rows:
        found = verdicts(debian_package(row["package"], cache))
        answers = [licences.allows_commercial_use(licence) for _, licence in found]
        counts["families"] += len(found)
        counts["families unknown"] += answers.count(None)
        counts["families wrongly banned"] += answers.count(False)
        counts["packages wholly known"] += None not in answers
        counts["packages wholly unknown"] += set(answers) == {None}
        for family, licence in sorted(found, key=str):
            if licences.allows_embedding(licence) and row["embeddable"] == "no":
                print(f"{row['package']}: {family} is called {licence}, not {row['licence']}")
    print(f"{len(rows)} packages", *(f"{count} {what}" for what, count in counts.items()), sep="\n")


if __name__ == "__main__":
    typer.run(main)
