"""A shortlist as one HTML page that needs no other file, and prints to a PDF."""

import textwrap
from base64 import b64encode
from collections.abc import Iterable
from functools import partial
from html import escape
from io import BytesIO
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image, ImageDraw

from fontsearch.errors import FontsearchError
from fontsearch.fontfiles.cutting import cut_for_page
from fontsearch.fontfiles.licences import allows_embedding
from fontsearch.fontfiles.opening import open_font, rewritten
from fontsearch.network import is_web_address
from fontsearch.records import Font, FontFile
from fontsearch.storage import storable
from fontsearch.web.cache import FontCache
from fontsearch.web.faces import drawable, face_of
from fontsearch.web.samples import Sample
from fontsearch.web.schemas import Face

if TYPE_CHECKING:
    from fontTools.ttLib import TTFont

Pick = tuple[Font, FontFile]
POLICY = "default-src 'none'; style-src 'unsafe-inline'; font-src data:; img-src data:"
_COMMERCIAL = {True: "allowed", False: "not allowed", None: "not known"}
_LINE_SIZE, _PARAGRAPH_SIZE, _COLUMN = 40, 18, 720
_SHARPNESS = 2
_STYLE = f"""
body {{ max-width: {_COLUMN}px; margin: 40px auto; padding: 0 16px; background: #fff;
  color: #1a1917; font: 13px/1.45 system-ui, sans-serif; overflow-wrap: anywhere }}
h1 {{ font-size: 24px; font-weight: 400 }}
h2 {{ margin: 0; font-size: 15px }}
p {{ margin: 2px 0; color: #5f5b55 }}
a {{ color: inherit }}
section {{ padding: 16px 0; border-top: 1px solid #ddd; break-inside: avoid }}
img {{ display: block; max-width: 100%; margin: 8px 0 }}
.text {{ margin: 8px 0 12px; line-height: 1.35; white-space: pre-line; font-synthesis: none;
  font-variant-emoji: text }}
.gap {{ display: inline-block; width: .5em; height: .7em; margin: 0 .06em;
  border: 1px dashed #a8381f }}
@page {{ margin: 16mm }}
@media print {{ body {{ margin: 0 auto }} }}
"""


def sheet(title: str, picks: Iterable[Pick], sample: Sample, cache: FontCache) -> str:
    sections = (_section(n, font, file, sample, cache) for n, (font, file) in enumerate(picks))
    heading = escape(title)
    return storable(
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{heading}</title>\n<style>{_STYLE}</style>\n<h1>{heading}</h1>\n"
        f"{''.join(sections)}</html>\n"
    )


def _section(number: int, font: Font, file: FontFile, sample: Sample, cache: FontCache) -> str:
    face, drawn = face_of(font, file, sample, cache), drawable(file, cache)
    size = _PARAGRAPH_SIZE if sample.paragraph else _LINE_SIZE
    letters, remark = "", ""
    try:
        if drawn and allows_embedding(font.license, drawn.fs_type):
            letters = _embedded(f"Shortlist{number}", drawn, face, size)
        elif drawn:
            letters = _picture(drawn, face, size)
            remark = "A picture, since the font is not known to allow embedding"
        elif face.picture:
            letters = f'<img src="{face.picture}" height="{_LINE_SIZE * 3 // 2}" alt="A specimen">'
            remark = "A stock picture, since the font was not fetched"
        else:
            remark = "Not shown, since the font was not fetched"
    except (OSError, FontsearchError):
        remark = "Not shown, since the font's file cannot be read"
    terms = [font.license or "Licence unknown", f"Commercial use {_COMMERCIAL[font.commercial]}"]
    facts: list[list[str | None]] = [
        [*face.remarks, remark],
        [font.author, *terms],
        [font.copyright],
    ]
    lines = [escape(" · ".join(filter(None, line))) for line in facts]
    if link := next(filter(is_web_address, filter(None, [font.url, file.url])), None):
        lines.append(f'<a href="{escape(link)}" rel="noreferrer">{escape(link)}</a>')
    name = font.name if file.style == "Regular" else f"{font.name} {file.style}"
    about = "".join(f"<p>{line}</p>\n" for line in lines if line)
    return f"<section>\n<h2>{escape(name)}</h2>\n{letters}\n{about}</section>\n"


def _embedded(family: str, file: FontFile, face: Face, size: int) -> str:
    data = rewritten(cut_for_page(file, face.text), 0, partial(_rename, family))
    axes = ", ".join(f"'{axis}' {value}" for axis, value in file.axes.items() if axis.isalnum())
    runs = groupby(face.text, lambda letter: letter in face.lacks)
    text = "".join(
        '<span class="gap"></span>' * len([*run]) if lacked else escape("".join(run))
        for lacked, run in runs
    )
    source = f"url(data:font/sfnt;base64,{b64encode(data).decode()})"
    style = f"font-family: {family}; font-size: {size}px; font-variation-settings: "
    return (
        f"<style>@font-face {{ font-family: {family}; src: {source} }}</style>\n"
        f'<div class="text" dir="auto" style="{style}{axes or "normal"}">{text}</div>'
    )


def _rename(family: str, font: "TTFont") -> None:
    """Licences reserve a font's name for unchanged copies."""
    for record in font["name"].names:
        if record.nameID in (1, 3, 4, 6):
            record.string = family
    if "CFF " in font:
        font["CFF "].cff.fontNames = [family]


def _picture(file: FontFile, face: Face, size: int) -> str:
    font = open_font(Path(file.path or ""), file, size * _SHARPNESS)
    text = "".join(" " if letter in face.lacks else letter for letter in face.text)
    letter_width = max(font.getlength(" ".join(text.split())), 1) / max(len(text), 1)
    columns = max(int(_COLUMN * _SHARPNESS / letter_width), 1)
    text = "\n".join(textwrap.fill(line, columns) for line in text.splitlines() if line.strip())
    left, top, right, bottom = ImageDraw.Draw(Image.new("L", (1, 1))).textbbox((0, 0), text, font)
    picture = Image.new("L", (int(right - left) + 2, int(bottom - top) + 2), "white")
    ImageDraw.Draw(picture).text((1 - left, 1 - top), text, "black", font)
    picture.save(stored := BytesIO(), "PNG")
    source = f"data:image/png;base64,{b64encode(stored.getvalue()).decode()}"
    return f'<img src="{source}" width="{picture.width // _SHARPNESS}" alt="{escape(face.text)}">'
