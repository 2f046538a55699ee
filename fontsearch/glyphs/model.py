"""Run the glyph model on one style of a font."""

from functools import cache
from pathlib import Path

from PIL.ImageFont import Layout

from fontsearch.errors import FontsearchError
from fontsearch.fontfiles.opening import open_font
from fontsearch.glyphs.picture import DRAWING_SIZE, drawable, is_japanese, picture_of
from fontsearch.glyphs.vocabulary import THEMES, WORDS
from fontsearch.inference import open_model
from fontsearch.records import Appearance, FontFile
from fontsearch.storage import bundled

MODEL = bundled("glyphs.onnx")
LEAST_THEME_WEIGHT = 0.12
SYMBOLS_FROM = 0.6
FEWEST_LETTERS = 20
NO_ALPHABET = "draws neither the Latin nor the Japanese letters"

_ALPHABET = "abcdefghijklmnopqrstuvwxyz"
_THEMES = frozenset(THEMES)
_session = cache(open_model)


class NotLettersError(FontsearchError):
    """The font cannot set text, so it has no look to search by."""


def predict_look(source: Path | bytes, style: FontFile) -> Appearance:
    """A Japanese font is judged by its Japanese letters, and any other by its Latin ones."""
    characters = style.characters
    if not is_japanese(characters) and len(drawable(_ALPHABET, characters)) < FEWEST_LETTERS:
        raise NotLettersError(NO_ALPHABET)
    try:
        font = open_font(source, style, DRAWING_SIZE, Layout.BASIC)
        picture = picture_of(font, characters)
        advances = [font.getlength(letter) for letter in drawable("ilmWM", characters)]
    except OSError as error:
        raise NotLettersError(f"cannot be drawn ({error})") from error
    if not picture.any():
        raise NotLettersError("draws nothing")
    outputs = _session(MODEL).run(None, {"picture": picture[None]})
    weights, legibility, vector, symbols = (output[0].tolist() for output in outputs)
    if symbols >= SYMBOLS_FROM:
        raise NotLettersError("draws symbols or bars, not letters")
    # Equal widths are a fact, so they are measured and not guessed.
    weights[WORDS.index("monospace")] = float(bool(advances) and max(advances) - min(advances) <= 1)
    tags = {
        word: max(round(weight, 3), 0.001)
        for word, weight in sorted(zip(WORDS, weights, strict=True), key=lambda pair: -pair[1])
        if weight >= LEAST_THEME_WEIGHT or word not in _THEMES
    }
    return Appearance(tags, round(legibility, 2), [round(value, 3) for value in vector])
