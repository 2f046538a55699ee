"""Draw the training pictures: labelled specimens, the rest of Google Fonts, and symbol fonts."""

import random
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray
from PIL.ImageFont import Layout

from fontsearch.fontfiles.coverage import from_ranges
from fontsearch.fontfiles.opening import open_font
from fontsearch.fontfiles.reading import read_path
from fontsearch.glyphs.picture import DRAWING_SIZE, draw_picture, is_japanese, picture_of
from fontsearch.records import FontFile
from indexes.labels.specimens import Specimen, read_google_families, read_specimens
from indexes.packages import npm_package

UNLABELLED, SYMBOLS = 0, -1
OTHER_LATIN = [
    ("Quick brown Fox 58", "lazy DOGS jump over"),
    ("Remarkable Night", "Vexing PLUS wharf"),
    ("Sphinx of black 39", "Judge my THICK vow"),
]
OTHER_JAPANESE = [
    ("のんびりした春の海をみる", "東京でコーヒーを飲もう"),
    ("きょうは雨がふっています", "新しいテレビと古い写真だ"),
    ("ありがとう私の大切な友達", "パンを買って家にかえる"),
]
SYMBOL_FONTS = {
    "@fontsource/noto-emoji": "files/*-emoji-[37]00-normal.woff2",
    "@fontsource/noto-sans-symbols-2": "files/*-symbols-400-normal.woff2",
    "@fontsource/material-icons": "files/*-latin-400-normal.woff2",
    "@fontsource/material-icons-outlined": "files/*-latin-400-normal.woff2",
}
SYMBOL_VERSION = "5"
SYMBOL_SAMPLES = 24

Example = tuple[int, str, NDArray[np.uint8]]
"""A specimen's number (or UNLABELLED or SYMBOLS), its family, and four pictures of it."""


def examples(data: Path, cache: Path) -> Iterator[Example]:
    chance = random.Random(0)
    specimens = read_specimens()
    seen = {specimen.family for specimen in specimens}
    specimens += [
        Specimen(UNLABELLED, row["family"], "google-fonts", row["file"], {}, False)
        for row in read_google_families(data)
        if row["family"] not in seen
    ]
    for specimen in specimens:
        for face in read_path(specimen.path(data, cache)).faces[:1]:
            style = replace(face.file, axes=face.file.axes | specimen.axes)
            with suppress(OSError):
                yield specimen.number, specimen.family, _letter_pictures(face.data, style, chance)
    for package, pattern in SYMBOL_FONTS.items():
        for path in sorted(npm_package(f"{package}@{SYMBOL_VERSION}", cache).glob(pattern)):
            face = read_path(path).faces[0]
            for number in range(SYMBOL_SAMPLES):
                yield SYMBOLS, f"{path.stem} {number}", _symbols(face.data, face.file, chance)


def _letter_pictures(data: bytes, style: FontFile, chance: random.Random) -> NDArray[np.uint8]:
    font = open_font(data, style, DRAWING_SIZE, Layout.BASIC)
    others = OTHER_JAPANESE if is_japanese(style.characters) else OTHER_LATIN
    varied = [picture_of(font, style.characters, each, chance.uniform(0.9, 1.1)) for each in others]
    return np.stack([picture_of(font, style.characters), *varied])


def _symbols(data: bytes, style: FontFile, chance: random.Random) -> NDArray[np.uint8]:
    """What a dingbat font would show: a symbol in place of each letter."""
    font = open_font(data, style, DRAWING_SIZE, Layout.BASIC)
    symbols = [chr(point) for point in from_ranges(style.characters) if point > 0x2000]
    start = chance.randrange(len(symbols) - 60)
    lines = [[chance.choices(symbols[start : start + 60], k=16) for _ in "ab"] for _ in range(4)]
    return np.stack(
        [
            draw_picture(font, list(map("".join, pair)), DRAWING_SIZE * chance.uniform(0.7, 1))
            for pair in lines
        ]
    )


def cached_examples(data: Path, cache: Path) -> tuple[list[int], list[str], NDArray[np.uint8]]:
    path = cache / "glyph-pictures.npz"
    if not path.exists():
        numbers, families, pictures = zip(*examples(data, cache), strict=True)
        np.savez(path, numbers=numbers, families=families, pictures=np.stack(pictures))
    stored = np.load(path)
    return stored["numbers"].tolist(), stored["families"].tolist(), stored["pictures"]
