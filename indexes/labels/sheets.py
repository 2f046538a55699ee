"""Draw the numbered contact sheets that the labels were made from.

python -m indexes.labels.sheets DATA CACHE OUT
"""

from collections.abc import Sequence
from pathlib import Path

import typer
from PIL import Image, ImageDraw, ImageFont, ImageOps

from fontsearch.glyphs.lettering import letter_height, set_line
from indexes.labels.specimens import read_specimens

COLUMNS, ROWS = 2, 10
CELL = (780, 128)
MARGIN = 78
TEXT = {
    False: ("Handgloves Rocky 27", "We took the early train, and got back by five."),
    True: ("あの本を読んだ カメラと時計", "私たちは朝の電車に乗って、五時までに戻りました。"),
}


def draw_cell(font: ImageFont.FreeTypeFont, japanese: bool) -> Image.Image:
    """A headline over a line at subtitle size. Nothing in it names the font."""
    cell = Image.new("L", (CELL[0] - MARGIN, CELL[1]))
    letters = letter_height(font, japanese)
    headline, subtitle = TEXT[japanese]
    cell.paste(set_line(font, headline, letters, (cell.width, 80)), (0, 4))
    cell.paste(set_line(font, subtitle, letters, (cell.width, 34)), (0, 86))
    return ImageOps.invert(cell)


def draw_sheet(cells: Sequence[tuple[str, Image.Image]]) -> Image.Image:
    sheet = Image.new("L", (CELL[0] * COLUMNS, CELL[1] * -(-len(cells) // COLUMNS)), 255)
    pen = ImageDraw.Draw(sheet)
    for position, (number, cell) in enumerate(cells):
        left, top = position % COLUMNS * CELL[0], position // COLUMNS * CELL[1]
        sheet.paste(cell, (left + MARGIN, top))
        pen.rectangle((left, top, left + MARGIN - 10, top + CELL[1]), fill=225)
        pen.text((left + 6, top + 48), number, fill=0, font=ImageFont.load_default(24))
        pen.line((left, top, left + CELL[0], top), fill=150)
    return sheet


def main(data: Path, cache: Path, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    specimens = read_specimens()
    for sheet, start in enumerate(range(0, len(specimens), COLUMNS * ROWS), 1):
        cells = []
        for specimen in specimens[start : start + COLUMNS * ROWS]:
            font = specimen.open(data, cache, 96)
            try:
                cell = draw_cell(font, specimen.japanese)
            except OSError:  # FreeType cannot draw it, so it is labelled as showing nothing.
                cell = Image.new("L", (1, 1), 255)
            cells.append((f"{specimen.number:04}", cell))
        draw_sheet(cells).save(out / f"{sheet:02}.png")


if __name__ == "__main__":
    typer.run(main)
