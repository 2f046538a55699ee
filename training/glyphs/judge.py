"""The paper's two tests with people, for judges who see only letters.

python -m training.glyphs.judge sheets DATA CACHE OUT    draws them, and writes judged/key.json
python -m training.glyphs.judge score                    scores the judges' answers in judged/

A judge gets OUT and nothing else, and answers with lines such as "N07 sad" and "P31 B".
"""

import csv
import json
import random
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any

import typer
from PIL import Image, ImageDraw, ImageFont, ImageOps

from fontsearch import Filters, Index
from fontsearch.fontfiles.opening import open_font
from fontsearch.glyphs.lettering import letter_height, set_line
from fontsearch.indexing.build import build_index
from fontsearch.indexing.sourcefiles import CATALOGUE
from fontsearch.search import Hit
from fontsearch.tags import family_key
from indexes.fonts.google import Style
from indexes.fonts.sources import Sources, read_sources
from indexes.labels.sheets import draw_cell, draw_sheet

FOLDER = Path(__file__).with_name("judged")
EMOTIONS = ["happy", "angry", "sad", "neutral"]
AGREEMENT = ["low", "moderate", "high", "very high"]
PAIRS_A_SHEET = 10

app = typer.Typer()


def _open(sources: dict[str, Sources], hit: Hit) -> ImageFont.FreeTypeFont:
    assert hit.file
    if hit.path:
        return open_font(hit.path, hit.file, 96)
    family, wanted = sources[family_key(hit.font.name)], Style(hit.file.weight, hit.file.italic)
    styles = sorted(family.listing.addresses, key=wanted.distance)
    return next(filter(None, (family.open(style, "latin", 96) for style in styles)))[0]


def _pair(number: str, row: dict[str, str], fonts: list[ImageFont.FreeTypeFont]) -> Image.Image:
    strip = Image.new("L", (1500, 124), 255)
    pen, label = ImageDraw.Draw(strip), ImageFont.load_default(22)
    pen.text((8, 6), f"{number}   voice: {row['emotion']}", fill=0, font=label)
    pen.line((0, 0, strip.width, 0), fill=120)
    for left, side, font in zip((0, 750), "AB", fonts, strict=True):
        letters = letter_height(font, japanese=False)
        line = set_line(font, row["line"], letters, (2400, 64))
        line = line.crop((0, 0, (line.getbbox() or (0, 0, 1, 0))[2], line.height))
        line.thumbnail((690, 64))
        strip.paste(ImageOps.invert(line), (left + 44, 44))
        pen.text((left + 12, 62), side, fill=90, font=label)
    return strip


@app.command()
def sheets(data: Path, cache: Path, out: Path, tagged: Path | None = None) -> None:
    """`tagged` is an index of the 1001 Fonts tags with Google's files, if one is at hand."""
    chance, open_hit = random.Random(0), partial(_open, read_sources(data, cache))
    if tagged is None:
        tagged = Path(tempfile.mkdtemp())
        build_index([data / "font-tags/1001fonts-2019.json", data / "google-fonts/files"], tagged)
    systems = {"default": Index.open(CATALOGUE), "paper": Index.open(tagged)}
    here = {"default": Filters(), "paper": Filters(on_disk=True)}
    out.mkdir(parents=True, exist_ok=True)
    key: dict[str, dict[str, Any]] = {}

    named = [
        (method, emotion, hit)
        for method, index in systems.items()
        for emotion in EMOTIONS
        for hit in index.search(emotion, top=5, method=method, filters=here[method])
    ]
    cells = []
    for number, (method, emotion, hit) in enumerate(chance.sample(named, len(named)), 1):
        key[f"N{number:02}"] = {
            "method": method,
            "emotion": emotion,
            "font": hit.font.name,
            "answer": emotion,
        }
        cells.append((f"N{number:02}", draw_cell(open_hit(hit), japanese=False)))
    for start in (0, 20):
        draw_sheet(cells[start : start + 20]).save(out / f"name-{start // 20 + 1}.png")

    with (FOLDER / "dialogue.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    vectors = systems["default"].vectors
    rows.sort(key=lambda row: vectors.similarity(row["emotion"], row["phrase"]))
    trials = [
        (method, AGREEMENT[n * 4 // len(rows)], row)
        for method in systems
        for n, row in enumerate(rows)
    ]
    strips = []
    for number, (method, agreement, row) in enumerate(chance.sample(trials, len(trials)), 1):
        filters = here[method]._replace(text=row["line"])
        hits = systems[method].search(row["emotion"], row["phrase"], 100_000, method, filters)
        shown = chance.sample([hits[0], chance.choice(hits[len(hits) // 10 :])], 2)
        key[f"P{number:03}"] = {
            "method": method,
            "emotion": row["emotion"],
            "agreement": agreement,
            "font": hits[0].font.name,
            "answer": "AB"[shown.index(hits[0])],
        }
        strips.append(_pair(f"P{number:03}", row, [open_hit(hit) for hit in shown]))
    for sheet, start in enumerate(range(0, len(strips), PAIRS_A_SHEET), 1):
        page = Image.new("L", (strips[0].width, strips[0].height * PAIRS_A_SHEET), 255)
        for place, strip in enumerate(strips[start : start + PAIRS_A_SHEET]):
            page.paste(strip, (0, place * strip.height))
        page.save(out / f"prefer-{sheet:02}.png")
    lines = ",\n".join(f"{json.dumps(item)}: {json.dumps(facts)}" for item, facts in key.items())
    (FOLDER / "key.json").write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")


@app.command()
def score() -> None:
    key = json.loads((FOLDER / "key.json").read_bytes())
    marks: defaultdict[tuple[str, str, str], list[bool]] = defaultdict(list)
    for path in sorted(FOLDER.glob("judge-*.txt")):
        for item, answer in map(str.split, path.read_text(encoding="utf-8").splitlines()):
            facts = key[item]
            for group in ("all", facts["emotion"], facts.get("agreement", "")):
                marks[item[0], facts["method"], group].append(answer == facts["answer"])
    for test, name, groups in (
        ("N", "Naming", EMOTIONS),
        ("P", "Preference", EMOTIONS + AGREEMENT),
    ):
        print(f"\n| {name}, % | all | {' | '.join(groups)} |\n" + "|---" * (len(groups) + 2) + "|")
        for method in ("default", "paper"):
            shares = (f"{100 * mean(marks[test, method, group]):.0f}" for group in ["all", *groups])
            print(f"| {method} | {' | '.join(shares)} |")


if __name__ == "__main__":
    app()
