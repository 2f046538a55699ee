"""Draw search results as a specimen sheet."""

import textwrap
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageDraw, ImageFilter, ImageOps
from PIL.ImageFont import FreeTypeFont

from fontsearch import outputs
from fontsearch.errors import FontsearchError, UsageError
from fontsearch.fontfiles.coverage import missing, needed
from fontsearch.fontfiles.opening import open_font
from fontsearch.fontfiles.previews import is_preview
from fontsearch.glyphs.lettering import BASELINE, LETTER_HEIGHT
from fontsearch.glyphs.picture import drawable, drawn_height, is_japanese
from fontsearch.languages import language
from fontsearch.records import FontFile
from fontsearch.search import specimens
from fontsearch.search.filters import Filters
from fontsearch.search.hits import Hit
from fontsearch.search.specimens import Sample, Specimen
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
    sample: Sample | None = None,
) -> None:
    """Each font sets `text`, or `sample`. One that is not on disk shows its specimen picture."""
    sample = sample or specimens.sample_for(Filters(text=text))
    check_preview(path, len(hits), overwrite)
    rows = [
        _heading(title),
        *(_row(number, hit, text, sample) for number, hit in enumerate(hits, 1)),
    ]
    if reference and (reference.path or specimens.specimen(reference.font, reference.file)):
        rows.insert(1, _row(0, reference, text, sample))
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


def _row(number: int, hit: Hit, text: str | None, sample: Sample) -> Image.Image:
    font = hit.font
    letters, remark = _letters(hit, text, sample)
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
        pen, (_RIGHT, 50), " · ".join(filter(None, [remark, *terms])), 20, GREY, 760, "rs"
    )
    left = _LEFT + _label(pen, (_LEFT, 50), hit.title, 24, INK, 480) + 24
    tags = " · ".join(tag for tag, _ in hit.tags)
    _label(pen, (left, 50), tags, 22, GREY, _RIGHT - right - left - 24)
    return row


# Swashes and slanted letters reach left of where they start.
_BLEED = 32
_TAILS = 16
_MASK_WIDTH = WIDTH - _LEFT + _BLEED
_LATIN_TOO = "Hag 2047"


def _letters(hit: Hit, text: str | None, sample: Sample) -> tuple[Image.Image, str]:
    """The specimen as a mask, and a remark on how it differs from what was asked for."""
    file = hit.file
    if file and (path := hit.path):
        with suppress(FontsearchError, OSError):
            if drawn := _from_file(path, file, text, sample):
                return drawn
    if stored := specimens.specimen(hit.font, file, sample.script):
        return _from_pictures(hit, stored, text, sample)
    mask = Image.new("L", (_MASK_WIDTH, 60))
    advice = "It has none of these letters." if hit.path else "Not on disk. Download it to see it."
    _label(ImageDraw.Draw(mask), (_BLEED, 44), advice, 28, "#666", _ROOM)
    return mask, ""


def _from_file(
    path: Path, file: FontFile, text: str | None, sample: Sample
) -> tuple[Image.Image, str] | None:
    """None if the file draws too little of it. What it lacks is left out, and named."""
    characters, remarks = file.characters, ["cut-down preview"] * is_preview(file)
    if text and text.strip():
        text = unicodedata.normalize("NFC", text)
        lacks = missing(characters, text)
        if len(lacks) == len(needed(text)):
            return None
        shown = text.translate(dict.fromkeys(map(ord, lacks)))
        remarks += [f"lacks {_names(lacks)}"] * bool(lacks)
    else:
        own = (
            sample.text if sample.script or not is_japanese(characters) else specimens.JAPANESE_TEXT
        )
        shown = drawable(own, characters)
        if 2 * len(shown.replace(" ", "")) <= len(own.replace(" ", "")):
            if is_preview(file) or not (shown := drawable(specimens.TEXT, characters).strip()):
                return None
            remarks.append(f"has no {(sample.script or 'latin').title()}")
        elif not own.startswith(specimens.TEXT):
            shown += "  " + drawable(_LATIN_TOO, characters)
    return _set_text(path, file, shown), " · ".join(remarks)


def _names(characters: str) -> str:
    """The labels' own font would draw a box for most of them."""
    more = f" and {len(characters) - 2} more" if len(characters) > 2 else ""
    return ", ".join(unicodedata.name(c, f"U+{ord(c):04X}").lower() for c in characters[:2]) + more


def _from_pictures(
    hit: Hit, stored: Specimen, text: str | None, sample: Sample
) -> tuple[Image.Image, str]:
    """The picture in the script that was asked for, then the Latin one for its a, g and digits."""
    latin = specimens.specimen(hit.font, stored.file)
    shown = [stored, latin] if latin and latin != stored and latin.file == stored.file else [stored]
    pictures = [ImageOps.invert(Image.open(BytesIO(each.picture)).convert("L")) for each in shown]
    line = Image.new("L", (sum(each.width + 40 for each in pictures), pictures[0].height))
    for picture, left in zip(pictures, (0, pictures[0].width + 40), strict=False):
        line.paste(picture, (left, 0))
    mask = Image.new("L", (_MASK_WIDTH, LINE_HEIGHT + _TAILS))
    line = line.filter(ImageFilter.SMOOTH)
    line.thumbnail((_ROOM, mask.height), Image.Resampling.LANCZOS)
    mask.paste(line, (_BLEED - 9, (mask.height - line.height) // 2))
    remarks = ["sample, not on disk" if text else "not on disk"]
    if hit.path:
        remarks = ["sample; the copy on disk lacks the text" if text else "sample"]
    if hit.file and (hit.file.weight, hit.file.italic) != (stored.file.weight, stored.file.italic):
        remarks.append(f"shown in {stored.file.style}")
    if sample.script and stored.script != sample.script.removesuffix("-ext"):
        remarks.append(f"no picture of its {sample.script.title()}")
    return mask, " · ".join(remarks)


def _set_text(path: Path, file: FontFile, text: str) -> Image.Image:
    japanese = is_japanese(file.characters)
    text = " ".join(text.split())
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
    mask = Image.new("L", (_MASK_WIDTH, round(height * len(lines)) + _TAILS + 6))
    for number, line in enumerate(lines):
        origin = _BLEED, (number + BASELINE) * height + 10
        ImageDraw.Draw(mask).text(origin, line, fill=255, font=font, anchor="ls")
    return mask
