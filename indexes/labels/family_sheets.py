"""Draw the sheets that the family labels were made from, each beside a page of its evidence.

python -m indexes.labels.family_sheets DATA CACHE OUT
"""

import csv
import json
import random
from collections import defaultdict
from pathlib import Path
from textwrap import shorten

import typer
from PIL import Image, ImageOps

from fontsearch.errors import FontsearchError
from fontsearch.fontfiles.opening import open_font
from fontsearch.fontfiles.reading import read_path
from fontsearch.glyphs.lettering import letter_height, set_line
from indexes.labels.sheets import CELL, COLUMNS, MARGIN, draw_sheet
from indexes.labels.specimens import Specimen, family_specimens

ROWS = 9
TEXT = {
    False: ("Hamburg origin 10", "QUICK Il1 O0 479. We took the early ferry, just for joy."),
    True: ("あの本を読む origin 10", "私たちは朝のカメラと時計 Hamburg Il1 479"),
}


def draw_cell(specimen: Specimen, data: Path, cache: Path) -> Image.Image:
    cell = Image.new("L", (CELL[0] - MARGIN, CELL[1]))
    try:
        [face, *_] = read_path(specimen.path(data, cache)).faces
        font = open_font(face.data, face.file, 96)
        letters = letter_height(font, specimen.japanese)
        large, small = TEXT[specimen.japanese]
        cell.paste(set_line(font, large, letters * 1.1, (cell.width, 88), 0.68), (0, 1))
        cell.paste(set_line(font, small, letters, (cell.width, 38)), (0, 89))
    except (OSError, ValueError, FontsearchError):
        pass  # It is labelled as showing nothing.
    return ImageOps.invert(cell)


def read_evidence(data: Path) -> dict[str, list[str]]:
    evidence = defaultdict(list)
    with (data / "font-tags/google-2025.csv").open(encoding="utf-8") as file:
        for family, tag, weight in csv.reader(file):
            if float(weight) >= 30 and not tag.startswith(("/Quality", "/Seasonal")):
                evidence[family].append(f"{tag.removeprefix('/Expressive')} {float(weight):.0f}")
    descriptions = json.loads((data / "font-tags/google-descriptions.json").read_bytes())
    for family, description in descriptions.items():
        evidence[family].append(f"\n{shorten(description, 420)}")
    return evidence


def main(data: Path, cache: Path, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    specimens, evidence = list(family_specimens(data).values()), read_evidence(data)
    random.Random(0).shuffle(specimens)
    for sheet, start in enumerate(range(0, len(specimens), COLUMNS * ROWS), 1):
        shown = dict(enumerate(specimens[start : start + COLUMNS * ROWS], start + 1))
        cells = [(f"{number:04}", draw_cell(each, data, cache)) for number, each in shown.items()]
        draw_sheet(cells).save(out / f"{sheet:03}.png")
        notes = (
            f"## {number:04} {each.family}\n{' '.join(evidence[each.family])}\n"
            for number, each in shown.items()
        )
        (out / f"{sheet:03}.txt").write_text("".join(notes), encoding="utf-8")


if __name__ == "__main__":
    typer.run(main)
