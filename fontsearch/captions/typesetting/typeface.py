"""One style of a font, measured so that it looks as large as any other."""

import math
import re
import unicodedata
from copy import copy
from functools import cached_property, partial
from pathlib import Path
from statistics import median
from string import ascii_lowercase, ascii_uppercase

from PIL import Image, ImageDraw, ImageStat
from PIL.ImageFilter import MinFilter
from PIL.ImageFont import FreeTypeFont, Layout

from fontsearch.captions.look import LINE
from fontsearch.fontfiles import coverage
from fontsearch.fontfiles.opening import open_font
from fontsearch.fontfiles.scripts import script_of, scripts_of
from fontsearch.languages import script_group, script_groups
from fontsearch.languages.scripts import ALPHABETIC, CJK, ScriptGroup, without_emoji
from fontsearch.records import Font, FontFile

MOST_FOREIGN = 0.5
"""A font serves a text as long as its `foreign_share` is no greater."""
BOLD_GROWTH = 0.014
"""Added to each side of a stressed word's strokes, because a player's own bold barely shows."""
DRAWN_BOLD_GROWTH = BOLD_GROWTH + 0.008
"""With what libass adds, for those who draw a word as it will be burned."""

_EM = 256
_HIGHEST_X = 0.8
_MOST_GROWTH = 0.02
_SAMPLE = "The quick brown fox said that it was over, and then it went home."
_SAMPLE_WIDTH = 0.46 * len(_SAMPLE)


def unwanted_features(text: str) -> list[str]:
    """The OpenType features that would turn a typed `-->` or `<=` into a symbol."""
    return ["calt", "clig", "liga"] if re.search("[<>=]", text) else []


def _length(letters: list[str]) -> int:
    return sum(1 + (script_group(letter) == CJK) for letter in letters)


class Typeface:
    """Lengths are in units of the text size. The font is sized by the letters of `script`."""

    def __init__(self, font: Font, file: FontFile, script: ScriptGroup) -> None:
        self.font, self.file, self.script = font, file, script
        self.path = Path(file.path or "")
        self.legibility = file.look.legibility if file.look else 1.0
        self._drawn: set[str] = set()
        self._advances: dict[str, float] = {}

    def draws(self, text: str) -> bool:
        if self._drawn.issuperset(text):
            return True
        if "\\" in text and self._yen_for_backslash:
            return False
        contains = partial(coverage.contains, self.file.characters)
        self._drawn.update(char for char in set(text) if char == " " or contains(ord(char)))
        return coverage.draws(self.file.characters, text)

    def cased(self, text: str) -> str:
        """The text in capitals if the font has nothing else, or the other way about."""
        small, capitals = self._cases
        return text if small == capitals else text.lower() if small else text.upper()

    @cached_property
    def _cases(self) -> list[bool]:
        cases = ascii_lowercase, ascii_uppercase
        return [any(coverage.draws(self.file.characters, each) for each in case) for case in cases]

    def lacks(self, text: str) -> str:
        """The distinct characters that must come from another font."""
        text = self.cased(without_emoji(text))
        return (
            ""
            if self.draws(text)
            else "".join(char for char in map(chr, coverage.needed(text)) if not self.draws(char))
        )

    def foreign_share(self, text: str) -> float:
        """How much of the text's lettering is in scripts that the font was not made for."""
        if self.draws(text):
            return 0.0
        letters = list(filter(str.isalpha, unicodedata.normalize("NFC", text)))
        foreign = [
            letter
            for letter in letters
            if not self.draws(letter) and script_of(letter) not in self._scripts
        ]
        return _length(foreign) / max(_length(letters), 1)

    @cached_property
    def made_for(self) -> ScriptGroup:
        able = (each for each in script_groups() if any(map(self.draws, each.probes)))
        return next(able, ALPHABETIC)

    @cached_property
    def _scripts(self) -> list[str]:
        # A display font may have the kana and few kanji, or none.
        return scripts_of(self.file.characters) + [
            script_of(char) for char in self.made_for.probes if self.draws(char)
        ]

    @cached_property
    def _measured(self) -> FreeTypeFont:
        return open_font(self.path, self.file, _EM, Layout.BASIC)

    def _heights(self, characters: str) -> list[tuple[float, float]]:
        """How far the ink of each character reaches above and below the baseline, in ems."""
        characters = self.cased(characters)
        boxes = (self._measured.getbbox(c, anchor="ls") for c in characters if self.draws(c))
        return [(-top / _EM, bottom / _EM) for _, top, _, bottom in boxes if top < 0]

    @cached_property
    def scale(self) -> float:
        """The em at which this font looks as large as an ordinary one."""
        if heights := self._heights(self.script.height_sample):
            return min(max(self.script.height / median(map(sum, heights)), 0.8), 1.3)
        capitals, small = self._heights("EHLMNT"), self._heights("acemnorsuxz")
        if not capitals or not small:
            return 1.0
        cap_height, x_height = (median(top for top, _ in each) for each in (capitals, small))
        # A line of capitals has no ascenders, so it needs more height to look as large.
        body = math.sqrt(cap_height * min(x_height, _HIGHEST_X * cap_height))
        # At one height, narrow letters look smaller than wide ones.
        ordinary = _SAMPLE_WIDTH * body / ALPHABETIC.height
        body *= min(
            max((self._measured.getlength(self.cased(_SAMPLE)) / _EM / ordinary) ** 0.3, 0.89), 1.06
        )
        # A script with a tiny x-height may not grow until its loops tangle with the next line.
        tops, bottoms = zip(*self._heights("bdhklgpyTHEax"), strict=True)
        return min(ALPHABETIC.height / body, 1.15 * LINE / (max(tops) + max(bottoms)))

    @cached_property
    def growth(self) -> float:
        """How much to add to each side of strokes that would drown in their outline."""
        sample = "".join(filter(self.draws, self.cased(self.script.stroke_sample)))[:2]
        if not sample:
            return 0.0
        ink = self._ink(sample)
        left, top, right, bottom = ink.getbbox() or (0, 0, 0, 0)
        ink = ink.crop((left - 1, top - 1, right + 1, bottom + 1))
        area, core = (ImageStat.Stat(each).sum[0] for each in (ink, ink.filter(MinFilter(3))))
        # What one pixel's erosion takes away is the length of both edges of every stroke.
        stroke = 2 * area / max(area - core, 1) / _EM * self.scale
        wanted = self.script.stroke
        return min((wanted - stroke) / 2, _MOST_GROWTH) if stroke < 0.93 * wanted else 0.0

    @cached_property
    def bold(self) -> "Typeface":
        bold = copy(self)
        bold.growth = self.growth + BOLD_GROWTH
        return bold

    def _ink(self, text: str) -> Image.Image:
        ink = Image.new("L", (3 * _EM, 2 * _EM))
        ImageDraw.Draw(ink).text((_EM / 8, 1.4 * _EM), text, 255, self._measured, "ls")
        return ink

    @cached_property
    def _yen_for_backslash(self) -> bool:
        """Some Japanese fonts draw ¥ there, which has ink at its top right."""
        ink = self._ink("\\")
        left, top, right, bottom = ink.getbbox() or (0, 0, 0, 0)
        corner = right - (right - left) // 4, top, right, top + (bottom - top) // 4
        return self.made_for == CJK and ink.crop(corner).getbbox() is not None

    def width(self, text: str) -> float:
        """The sum of advances. Kerning is left out, which errs on the safe side."""
        text = self.cased(text)
        for char in set(text).difference(self._advances):
            self._advances[char] = self._advance(char)
        return sum(map(self._advances.__getitem__, text))

    def _advance(self, char: str) -> float:
        if not self.draws(char):
            return 1.3  # A player draws it in a font of its own, and an emoji is this wide.
        if coverage.is_invisible(char) and not char.isspace():
            return 0.0
        return self._measured.getlength(char) / _EM * self.scale

    @cached_property
    def set_width(self) -> float:
        """How much room its text takes, where an ordinary font takes 1."""
        return self.scale if self.script == CJK else self.width(_SAMPLE) / _SAMPLE_WIDTH
