"""Draw and measure the training examples: labelled styles, their relatives, and symbol fonts."""

import random
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from string import ascii_letters, digits
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray
from PIL.ImageFont import Layout

from fontsearch.fontfiles.coverage import from_ranges
from fontsearch.fontfiles.opening import open_font
from fontsearch.fontfiles.reading import Face, read_path
from fontsearch.glyphs.fingerprint import latin_fingerprint
from fontsearch.glyphs.letters import Letters
from fontsearch.glyphs.measuring import measure
from fontsearch.glyphs.picture import DRAWING_SIZE, draw_picture, is_japanese, picture_of
from fontsearch.records import FontFile
from indexes.labels.specimens import (
    Specimen,
    family_specimens,
    read_google_families,
    read_specimens,
)
from indexes.packages import npm_package

UNLABELLED, SYMBOLS = 0, -1
OTHER_LATIN = [
    ("Quick brown Fox 58", "lazy DOGS jump over", "csytuQKE"),
    ("Remarkable Night", "Vexing PLUS wharf", "aegrnRGS"),
    ("Sphinx of black 39", "Judge my THICK vow", "eafgoCMR"),
]
OTHER_JAPANESE = [
    ("のんびりした春の海をみる", "東京でコーヒーを飲もう", "きるを東日んすテ"),
    ("きょうは雨がふっています", "新しいテレビと古い写真だ", "あのな時本さ人カ"),
    ("ありがとう私の大切な友達", "パンを買って家にかえる", "おたふ水大そはン"),
]
SYMBOL_FONTS = {
    "@fontsource/noto-emoji": "files/*-emoji-[37]00-normal.woff2",
    "@fontsource/noto-sans-symbols-2": "files/*-symbols-400-normal.woff2",
    "@fontsource/material-icons": "files/*-latin-400-normal.woff2",
    "@fontsource/material-icons-outlined": "files/*-latin-400-normal.woff2",
}
SYMBOL_VERSION = "5"
SYMBOL_SAMPLES = 24

ITALICS = ("*_400Regular_Italic.ttf", "*_700Bold_Italic.ttf", "*-latin-400-italic.woff2")
MEASURE = "measure."

Examples = dict[str, NDArray[Any]]
"""A row for each example in each of these, and in each measurement, under MEASURE + its name:

number       of its specimen, or UNLABELLED or SYMBOLS
family
shown        whether the family's label was made from this very style
italic       whether it is the italic or oblique of an upright family
japanese
fingerprint
pictures     four, of which the first is the one that the model is given in use
"""


def _styles(data: Path, cache: Path) -> Iterator[tuple[Specimen, Face, FontFile]]:
    """Each specimen, each Google family's plain style, and their other weights and italics."""
    specimens = read_specimens()
    seen = {each.family for each in specimens if not each.japanese and not each.axes}
    specimens += [
        Specimen(UNLABELLED, row["family"], "google-fonts", row["file"], {}, False)
        for row in read_google_families(data)
        if row["family"] not in seen
    ]
    for specimen in specimens:
        path = specimen.path(data, cache)
        faces = read_path(path).faces
        for face in faces[:1]:
            yield specimen, face, replace(face.file, axes=face.file.axes | specimen.axes)
        if specimen.axes:
            continue
        relatives = [face for face in faces[1:] if face.file.axes]
        if specimen.package.startswith("npm:") and not specimen.japanese:
            package = npm_package(specimen.package.removeprefix("npm:"), cache)
            italics = sorted(each for pattern in ITALICS for each in package.rglob(pattern))
            relatives += [face for each in italics for face in read_path(each).faces[:1]]
        for face in relatives:
            yield Specimen(UNLABELLED, specimen.family, "", "", {}, False), face, face.file


def _examples(data: Path, cache: Path) -> Iterator[dict[str, Any]]:
    chance, shown = random.Random(0), family_specimens(data)
    for specimen, face, style in _styles(data, cache):
        plain = shown.get(specimen.family, specimen)
        facts = {
            "number": specimen.number,
            "family": specimen.family,
            "shown": (specimen.file, specimen.axes) == (plain.file, plain.axes),
            "italic": (style.italic and not specimen.file)
            or any(specimen.axes.get(axis) for axis in ("slnt", "ital")),
        }
        with suppress(OSError):
            yield facts | _seen(face.data, style, chance)
    for package, pattern in SYMBOL_FONTS.items():
        for path in sorted(npm_package(f"{package}@{SYMBOL_VERSION}", cache).glob(pattern)):
            face = read_path(path).faces[0]
            letters = _letters(face.data, face.file)
            for number in range(SYMBOL_SAMPLES):
                facts = {"number": SYMBOLS, "family": f"{path.stem} {number}"}
                yield facts | {"shown": False, "italic": False} | _symbols(letters, chance)


def _letters(data: bytes, style: FontFile) -> Letters:
    return Letters(open_font(data, style, DRAWING_SIZE, Layout.BASIC), style.characters)


def _measures(letters: Letters, japanese: bool) -> dict[str, Any]:
    measures = {MEASURE + name: values for name, values in measure(letters, japanese).items()}
    return {"japanese": japanese, **measures}


def _seen(data: bytes, style: FontFile, chance: random.Random) -> dict[str, Any]:
    letters, japanese = _letters(data, style), is_japanese(style.characters)
    others = OTHER_JAPANESE if japanese else OTHER_LATIN
    varied = [picture_of(letters, japanese, each, chance.uniform(0.9, 1.1)) for each in others]
    return _measures(letters, japanese) | {
        "pictures": np.stack([picture_of(letters, japanese), *varied]),
        "fingerprint": latin_fingerprint(data, style),
    }


def _symbols(letters: Letters, chance: random.Random) -> dict[str, Any]:
    """What a dingbat font would show: a symbol in place of each letter."""
    symbols = [chr(point) for point in from_ranges(letters.characters) if point > 0x2000]
    start = chance.randrange(len(symbols) - 60)
    symbols = symbols[start : start + 60]
    letters.update({letter: letters[chance.choice(symbols)] for letter in ascii_letters + digits})
    texts = [["".join(chance.choices(symbols, k=16)) for _ in range(3)] for _ in range(4)]
    pictures = [
        draw_picture(letters, each, DRAWING_SIZE * chance.uniform(0.7, 1)) for each in texts
    ]
    return _measures(letters, japanese=False) | {"pictures": np.stack(pictures)}


def cached_examples(data: Path, cache: Path) -> Examples:
    path = cache / "glyph-examples.npz"
    if not path.exists():
        rows = list(_examples(data, cache))
        columns: dict[str, Any] = {
            name: [row.get(name, np.zeros_like(first)) for row in rows]
            for name, first in rows[0].items()
        }
        np.savez(path, **columns)
    return dict(np.load(path))


def measures_of(examples: Examples) -> Examples:
    named = examples.items()
    return {name.removeprefix(MEASURE): each for name, each in named if name.startswith(MEASURE)}
