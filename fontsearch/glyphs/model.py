"""Run the glyph model on one style of a font."""

from functools import cache
from pathlib import Path

from PIL.ImageFont import Layout

from fontsearch.errors import FontsearchError
from fontsearch.fontfiles.opening import open_font
from fontsearch.glyphs import MODEL_NUMBER
from fontsearch.glyphs.letters import ABSENT, Letters
from fontsearch.glyphs.measuring import measure
from fontsearch.glyphs.picture import DRAWING_SIZE, drawable, is_japanese, picture_of
from fontsearch.glyphs.vocabulary import GROUPS, MEASURED, THEMES, WORDS
from fontsearch.inference import open_model
from fontsearch.records import Appearance, FontFile
from fontsearch.storage import bundled

MODEL = bundled("glyphs.onnx")
LEAST_THEME_WEIGHT = 0.1
SYMBOLS_FROM = 0.6
FEWEST_LETTERS = 20
NO_ALPHABET = "draws neither the Latin nor the Japanese letters"

_ALPHABET = "abcdefghijklmnopqrstuvwxyz"
_THEMES = frozenset(THEMES)
_MEASURED_ON = {
    "contrast": "O",
    "stress": "O",
    "x-height": "xzH",
    "a": "a",
    "g": "g",
    "dots": "i",
    "zero": "0",
    "figures": "01369",
    "ascenders": "dxz",
}
"""The letters that a measured word needs, by its last part."""
_session = cache(open_model)


class NotLettersError(FontsearchError):
    """The font cannot set text, so it has no look to search by."""


class OtherScriptError(NotLettersError):
    """The font has none of the letters that the model knows."""


def predict_look(source: Path | bytes, style: FontFile) -> Appearance:
    """A Japanese font is judged by its Japanese letters, and any other by its Latin ones."""
    characters = style.characters
    japanese = is_japanese(characters)
    if not japanese and len(drawable(_ALPHABET, characters)) < FEWEST_LETTERS:
        raise OtherScriptError(NO_ALPHABET)
    try:
        font = open_font(source, style, DRAWING_SIZE, Layout.BASIC)
        letters = Letters(font, characters)
        picture = picture_of(letters, japanese)
        measures = measure(letters, japanese)
        advances = [font.getlength(letter) for letter in drawable("ilmWM", characters)]
    except OSError as error:
        raise NotLettersError(f"cannot be drawn ({error})") from error
    if not picture.any():
        raise NotLettersError("draws nothing")
    inputs = {name: values[None] for name, values in measures.items()}
    outputs = _session(MODEL).run(None, {"picture": picture[None], **inputs})
    weights, legibility, craft, vector, symbols = (output[0].tolist() for output in outputs)
    if symbols >= SYMBOLS_FROM:
        raise NotLettersError("draws symbols or bars, not letters")
    found = dict(zip(WORDS, weights, strict=True))
    # Equal widths are a fact, so they are measured and not guessed.
    found["monospace"] = float(bool(advances) and max(advances) - min(advances) <= 1)
    for word in _ruled_out(letters, japanese):
        del found[word]
    tags = {
        word: max(round(weight, 3), 0.001)
        for word, weight in sorted(found.items(), key=lambda pair: -pair[1])
        if weight >= LEAST_THEME_WEIGHT or word not in _THEMES
    }
    vector = [round(value, 3) for value in vector]
    return Appearance(tags, round(legibility, 2), vector, round(craft, 2), MODEL_NUMBER)


def _ruled_out(letters: Letters, japanese: bool) -> list[str]:
    """The words for letters that the font does not have."""
    missing = [
        word
        for word in MEASURED
        if any(letters[letter] is ABSENT for letter in _MEASURED_ON[word.split()[-1]])
    ]
    return missing if japanese else missing + GROUPS["japanese_classes"]
