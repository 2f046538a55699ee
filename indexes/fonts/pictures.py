"""Draw the specimen pictures, and pack as many as there is room for."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from io import BytesIO

import msgspec
from PIL import ImageOps
from PIL.ImageFont import FreeTypeFont

from fontsearch.fontfiles.coverage import contains, draws
from fontsearch.glyphs.lettering import LETTER_HEIGHT, set_line
from fontsearch.glyphs.picture import drawable, drawn_height
from fontsearch.packs import blob_arrays, json_array, write_pack
from fontsearch.search import specimens
from indexes.fonts.google import Style

SIZE = 160
WIDTH = 1500
ROOM_FOR_TAILS, BASELINE = 1.15, 0.66
MOST_BYTES = 4_850_000
"""Of pictures, which leaves the file under 5 MB."""

_KANA_TEXT = "いろはにほへと アイウエオ"
_LETTERS_SHOWN = 10
_USUAL_HEIGHT = 0.68


class Picture(msgspec.Struct):
    script: str
    style: Style
    webp: bytes


def sample_text(script: str, characters: Sequence[int], served: Iterable[int]) -> str:
    """Empty if the font cannot show the script. A script with no sample shows its first letters."""
    if script == "latin":
        text = drawable(specimens.TEXT, characters)
        return text if len(text) > len(specimens.TEXT) / 2 else ""
    if script in specimens.TEXTS:
        texts = [specimens.TEXTS[script], *[_KANA_TEXT] * (script == "japanese")]
        return next((text for text in texts if draws(characters, text)), "")
    drawn = (
        chr(point) for point in sorted(served) if point > 0x36F and contains(characters, point)
    )
    letters = [each for each in drawn if unicodedata.category(each) in ("Lo", "Lu", "Ll")]
    return "".join(letters[:_LETTERS_SHOWN]) if len(letters) >= _LETTERS_SHOWN else ""


def draw(font: FreeTypeFont, characters: Sequence[int], script: str, text: str) -> bytes:
    """Black and white only, which packs small and still looks smooth when drawn smaller."""
    height = specimens.LINE_HEIGHT
    usual = _USUAL_HEIGHT * SIZE
    if script in ("latin", "japanese"):
        usual = drawn_height(font, characters, script == "japanese")
    _, top, right, bottom = font.getbbox(text, anchor="ls")
    # The line shrinks until nothing is cut off.
    needs = -top / (BASELINE * height), bottom / ((1 - BASELINE) * height), right / (WIDTH - 20)
    letters = max(usual * ROOM_FOR_TAILS, max(needs) * LETTER_HEIGHT * height)
    width = round(right * LETTER_HEIGHT * height / letters) + 20
    line = set_line(font, text, letters, (width, height), BASELINE)
    file = BytesIO()
    ImageOps.invert(line.point(lambda ink: 255 * (ink > 100))).save(file, "WEBP", lossless=True)
    return file.getvalue()


def write_specimens(families: dict[str, list[Picture]]) -> str:
    """Each script's first picture always goes in; other styles go in the order of `families`."""
    firsts: list[tuple[str, Picture]] = []
    others: list[tuple[str, Picture]] = []
    for name, pictures in families.items():
        for place, picture in enumerate(pictures):
            repeated = any(earlier.script == picture.script for earlier in pictures[:place])
            (others if repeated else firsts).append((name, picture))
    blobs: dict[bytes, int] = {}
    places = defaultdict(list)
    room, kept = MOST_BYTES, 0
    for name, picture in firsts + others:
        if picture.webp not in blobs:
            if kept >= len(firsts) and len(picture.webp) > room:
                continue
            room -= len(picture.webp)
        place = blobs.setdefault(picture.webp, len(blobs))
        weight, italic = picture.style
        places[name].append(specimens.Stored(picture.script, weight, italic, place))
        kept += 1
    arrays = {"places": json_array(places), **blob_arrays("pictures", blobs)}
    write_pack(specimens.PATH, specimens.KIND, specimens.FORMAT, arrays)
    return f"{kept:,} of {len(firsts + others):,} pictures kept, for {len(places):,} families"
