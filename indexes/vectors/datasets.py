"""Read the word data and font tags in the data folder."""

import csv
import json
from collections import Counter
from pathlib import Path

SIMILARITY_SETS = {
    "SimLex-999": "simlex-999.txt",
    "SimVerb-3500": "simverb-3500.txt",
    "WordSim-353": "wordsim-353.txt",
    "MEN": "men-3000.txt",
}


def rated_pairs(data: Path, name: str) -> list[tuple[str, str, float]]:
    lines = (data / "words" / SIMILARITY_SETS[name]).read_text(encoding="utf-8").splitlines()
    return [(a, b, float(rating)) for a, b, rating in map(str.split, lines)]


def affect_norms(data: Path) -> dict[str, list[float]]:
    """Valence, arousal and dominance. Ratings of one sense, as in "toast (bread)", are left out."""
    with (data / "words" / "glasgow-norms.csv").open(encoding="utf-8") as file:
        return {
            row["word"].lower(): [
                float(row[f"{scale}_mean"]) for scale in ("valence", "arousal", "dominance")
            ]
            for row in csv.DictReader(file)
            if "(" not in row["word"]
        }


def site_tags(data: Path) -> Counter[str]:
    """How many fonts of 1001 Fonts carry each tag."""
    fonts = json.loads((data / "font-tags" / "1001fonts-2019.json").read_bytes())
    return Counter(tag for font in fonts for tag in font["tags"])


def other_tags(data: Path) -> set[str]:
    """The tags of Font Library and Google Fonts."""
    library = json.loads((data / "font-tags" / "font-library.json").read_bytes())
    with (data / "font-tags" / "google-2025.csv").open(encoding="utf-8") as file:
        google = {cell.split("/")[-1] for row in csv.reader(file) for cell in row if "/" in cell}
    return google.union(*library.values())
