"""Choose the words that a font is shown with, and find which of them it cannot draw."""

import unicodedata
from itertools import islice
from typing import NamedTuple

from fontsearch.fontfiles.coverage import (
    from_ranges,
    missing,
    national_set,
    stated_characters,
)
from fontsearch.fontfiles.scripts import script_of
from fontsearch.records import Font, FontFile
from fontsearch.search.filters import Filters
from fontsearch.search.specimens import TEXTS, scripts_asked

_PARAGRAPHS = {
    "latin": (
        "The harbour was quiet by six. A few boats knocked against the jetty, and the baker, who "
        "had been up since 3, put out a sign for fresh bread and plum jam. Nobody expected the "
        "ferry until Friday, so we walked to the lighthouse and gazed at the waves."
    ),
    "japanese": (
        "朝の港はとても静かでした。小さな船がゆっくりとゆれて、"
        "パン屋の前には白いカードが出ています。フェリーが来るのは金曜日なので、"
        "わたしたちは海の見える道をのんびり歩くことにしました。"
    ),
}
_LINES_IN_PARAGRAPH, _LETTERS_IN_LINE = 12, 12


class Sample(NamedTuple):
    text: str = ""
    """The user's own, if any."""
    paragraph: bool = False
    scripts: tuple[str, ...] = ()
    """Those that were asked for, the most explicit first."""
    reader: str = ""
    """The script of the user's language, for the fonts that have it."""
    stock: str = ""
    """A line in the language that was asked for."""

    def script_for(self, font: Font) -> str:
        wanted = (*self.scripts, self.reader, "latin", *font.scripts)
        return next((script for script in wanted if script in font.scripts), "latin")

    def words_for(self, font: Font, file: FontFile) -> str:
        """The user's text, or else words that the file draws."""
        if self.text.strip():
            # That selector would call up the system's emoji in place of the font's own sign.
            return unicodedata.normalize("NFC", self.text.strip()).replace("\ufe0f", "")
        script = self.script_for(font).removesuffix("-ext").replace("vietnamese", "latin")
        if self.paragraph and (words := _drawn(_PARAGRAPHS.get(script, ""), file)):
            return words
        line = _drawn(self.stock, file) or _drawn(TEXTS.get(script, ""), file)
        line = line or _own_letters(file, script)
        return " ".join([line] * _LINES_IN_PARAGRAPH) if self.paragraph else line


def scripts_in(text: str) -> list[str]:
    """Besides Latin, which is shown anyway."""
    found = scripts_asked(Filters(text=text))
    chinese = ["chinese-simplified", "chinese-traditional"] if "japanese" in found else []
    return [script for script in (*found, *chinese) if script != "latin"]


def lacking(font: Font, file: FontFile, text: str) -> str:
    """The characters of `text` that the style is not known to draw."""
    ranges, sets = stated_characters(font, file)
    absent = missing(ranges, text) if ranges else ""
    return "".join(c for c in absent if not any(ord(c) in national_set(name) for name in sets))


def drawn_part(file: FontFile, text: str) -> str:
    return text.translate(dict.fromkeys(map(ord, missing(file.characters, text))))


def _drawn(words: str, file: FontFile) -> str:
    """`words` in the case that the file has and without what it lacks, if most of them remain."""
    cases = words, words.upper(), words.lower()
    words = min(cases, key=lambda case: len(missing(file.characters, case)))
    kept = drawn_part(file, words)
    return kept.strip() if len(kept) > len(words) * 2 / 3 else ""


def _own_letters(file: FontFile, script: str) -> str:
    every = [chr(point) for point in islice(from_ranges(file.characters), 5000)]
    letters = filter(str.isalpha, every)
    own = [letter for letter in letters if script_of(letter) == script.partition("-")[0]]
    return " ".join((own or every)[:_LETTERS_IN_LINE])
