"""Compare the verdicts on Debian's fonts with each package's debian/copyright.

python -m benchmarks.licences CACHE [--installed]

debian-fonts.csv is a model-labelled reading of those files. Every font in it may be used in paid
work; `embeddable` is "no" where its terms are copyleft or forbid changes. Some packages are in
Debian's non-free component, which apt must know.
"""

import csv
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from fontsearch.fontfiles import licences, naming, neighbours, terms
from fontsearch.fontfiles.folders import font_paths
from fontsearch.fontfiles.opening import open_tables
from indexes.packages import debian_package


def verdicts(folder: Path) -> set[tuple[str, str | None]]:
    """Each family with the licence that it is given. No glyph is drawn, which saves minutes."""
    found = set()
    for path in font_paths(folder):
        with open_tables(path) as tables:
            names = naming.read_names(tables)
            family = naming.family_name(tables, names, path.stem)
        around = neighbours.on_disk(path.parent)
        found.add((family, terms.font_terms(names, family, path, around).licence))
    return found


def as_installed(root: Path, scratch: Path) -> Path:
    """The unpacked package's files beside the list that dpkg keeps of them."""
    listing = scratch / root.name / "var/lib/dpkg/info" / f"{root.name}.list"
    listing.parent.mkdir(parents=True)
    listing.write_text("".join(f"/{path.relative_to(root)}\n" for path in root.rglob("*")), "utf-8")
    (scratch / root.name / "usr").symlink_to(root.absolute() / "usr")
    return scratch / root.name / "usr/share"


def main(
    cache: Path,
    installed: Annotated[
        bool, typer.Option(help="As apt leaves them, not as loose files.")
    ] = False,
) -> None:
    counts: Counter[str] = Counter()
    with Path(__file__).with_name("debian-fonts.csv").open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table))
    for row in rows:
        root = debian_package(row["package"], cache)
        with TemporaryDirectory() as scratch:
            found = verdicts(as_installed(root, Path(scratch)) if installed else root)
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
