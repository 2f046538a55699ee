"""Draw search results as a specimen sheet."""

import textwrap
import unicodedata
from collections.abc import Sequence
from functools import cache
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageDraw, ImageFilter, ImageOps
from PIL.ImageFont import FreeTypeFont

from fontsearch import outputs
from fontsearch.errors import FontsearchError, UsageError
from fontsearch.fontfiles.coverage import draws
from fontsearch.fontfiles.opening import open_font
from fontsearch.glyphs.lettering import BASELINE, LETTER_HEIGHT
from fontsearch.glyphs.picture import drawable, drawn_height, is_japanese
from fontsearch.languages import language
from fontsearch.records import FontFile
from fontsearch.search import specimens
from fontsearch.search.hits import Hit
from fontsearch.storage import bundled

MOST_FONTS = 100
WIDTH, MARGIN, GUTTER = 1600, 88, 64
LINE_HEIGHT, SMALLEST_LINE, MOST_LINES = 104, 60, 4
PAPER, INK, GREY, RULE, ACCENT = "#fbf9f5", "#1b1a18", "#77726a", "#e6e1d7", "#b4462b"

_LEFT, _RIGHT = MARGIN + GUTTER, WIDTH - MARGIN
_ROOM = _RIGHT - _LEFT


def check_preview(path: Path, fonts: int, overwrite: bool = False) -> None:
    if path.suffix.lower() not in (".png", ".jpg", ".jpeg", ".webp"):
        raise UsageError(f"{path}: is not a kind of picture; end its name in .png or .jpg")
    if fonts > MOST_FONTS:
        raise UsageError(f"{path}: a preview holds at most {MOST_FONTS} fonts; lower --top")
    outputs.check_replaceable([path], overwrite)


def write_preview(
    hits: Sequence[Hit],
    path: Path,
    title: str,
    text: str | None = None,
    overwrite: bool = False,
    reference: Hit | None = None,
) -> None:
    """Each font sets `text`, or a sample. One that is not on disk shows its specimen picture."""
    check_preview(path, len(hits), overwrite)
    rows = [_heading(title), *(_row(number, hit, text) for number, hit in enumerate(hits, 1))]
    if reference and (reference.path or specimens.specimen(reference.font, reference.file)):
        rows.insert(1, _row(0, reference, text))
    sheet = Image.new("RGB", (WIDTH, sum(row.height for row in rows) + MARGIN // 2), PAPER)
    top = 0
    for row in rows:
        sheet.paste(row, (0, top))
        top += row.height
    with outputs.writing(path, overwrite) as draft:
        sheet.save(draft, quality=92)


@cache
def _label_font(size: int, japanese: bool) -> FreeTypeFont:
    return open_font(
        bundled(f"fonts/{'biz-udpgothic' if japanese else 'inter'}.woff2"), FontFile(), size
    )


def _label(
    pen: ImageDraw.ImageDraw, place: tuple[float, float], text: str, size: int, colour: str,
    room: float, anchor: str = "ls",
) -> float:  # fmt: skip
    """Write one line, cut to `room`, and return its width."""
    font, text = _label_font(size, language("ja").occurs_in(text)), " ".join(text.split())[:200]
    while len(text) > 1 and font.getlength(text) > room:
        text = f"{text[:-2].rstrip()}…"
    pen.text(place, text, fill=colour, font=font, anchor=anchor)
    return font.getlength(text)


def _heading(title: str) -> Image.Image:
    heading = Image.new("RGB", (WIDTH, 210), PAPER)
    pen = ImageDraw.Draw(heading)
    _label(pen, (MARGIN, 96), "fontsearch", 24, ACCENT, _ROOM)
    _label(pen, (MARGIN, 160), title, 48, INK, _RIGHT - MARGIN)
    return heading


def _row(number: int, hit: Hit, text: str | None) -> Image.Image:
    font = hit.font
    letters, remark = _letters(hit, text)
    row = Image.new("RGB", (WIDTH, letters.height + 86), PAPER)
    row.paste(INK, (_LEFT - _BLEED, 66), letters)
    pen = ImageDraw.Draw(row)
    pen.line((MARGIN, 0, _RIGHT, 0), fill=RULE, width=3)
    _label(pen, (MARGIN, 50), f"{number:02}" if number else "like", 24, ACCENT, GUTTER)
    terms = [
        font.license or "licence unknown",
        *["not for commercial use"] * (font.commercial is False),
    ]
    right = _label(
        pen, (_RIGHT, 50), " · ".join(filter(None, [remark, *terms])), 20, GREY, 560, "rs"
    )
    left = _LEFT + _label(pen, (_LEFT, 50), hit.title, 24, INK, 480) + 24
    tags = " · ".join(tag for tag, _ in hit.tags)
    _label(pen, (left, 50), tags, 22, GREY, _RIGHT - right - left - 24)
    return row


# Swashes and slanted letters reach left of where they start.
_BLEED = 32
_TAILS = 16


def _letters(hit: Hit, text: str | None) -> tuple[Image.Image, str]:
    """The specimen as a mask, and a remark on it."""
    file = hit.file
    if file and file.path:
        try:
            return _set_text(Path(file.path), file, text), ""
        except (FontsearchError, OSError):
            pass
    mask = Image.new("L", (WIDTH - _LEFT + _BLEED, LINE_HEIGHT + _TAILS))
    if stored := specimens.specimen(hit.font, file):
        picture = ImageOps.invert(Image.open(BytesIO(stored.picture)).convert("L")).filter(
            ImageFilter.SMOOTH
        )
        picture.thumbnail((_ROOM, mask.height), Image.Resampling.LANCZOS)
        mask.paste(picture, (_BLEED - 9, (mask.height - picture.height) // 2))
        return mask, "sample, not on disk" if text else "not on disk"
    advice = "Not on disk. Add --download to see it."
    _label(ImageDraw.Draw(mask), (_BLEED, 44), advice, 28, "#666", _ROOM)
    return mask.crop((0, 0, mask.width, 60)), ""


def _set_text(path: Path, file: FontFile, text: str | None) -> Image.Image:
    japanese = is_japanese(file.characters)
    if not text or not draws(file.characters, text):
        text = drawable(specimens.JAPANESE_TEXT if japanese else specimens.TEXT, file.characters)
    text = " ".join(unicodedata.normalize("NFC", text).split())
    probe = open_font(path, file, 100)
    letters = drawn_height(probe, file.characters, japanese and language("ja").occurs_in(text))
    size_per_line = 100 * LETTER_HEIGHT / letters
    width_per_line = max(probe.getlength(text), 1) / 100 * size_per_line
    height = max(SMALLEST_LINE, min(LINE_HEIGHT, _ROOM / width_per_line))
    lines = [text]
    if (overflow := width_per_line * height / _ROOM) > 1.01:
        length, dots = max(int(len(text) / overflow * 0.92), 4), drawable("...", file.characters)
        lines = textwrap.wrap(text, length, max_lines=MOST_LINES, placeholder=dots)
    font = open_font(path, file, min(size_per_line * height, 1000))
    mask = Image.new("L", (WIDTH - _LEFT + _BLEED, round(height * len(lines)) + _TAILS + 6))
    for number, line in enumerate(lines):
        origin = _BLEED, (number + BASELINE) * height + 10
        ImageDraw.Draw(mask).text(origin, line, fill=255, font=font, anchor="ls")
    return mask
