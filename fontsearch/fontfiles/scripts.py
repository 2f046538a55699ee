"""Which writing systems a set of characters can set, under Google Fonts' subset names."""

import unicodedata
from collections.abc import Sequence

from fontsearch.fontfiles.coverage import contains

_MAY_LACK = 0.15


def _span(first: int, last: int) -> str:
    return "".join(map(chr, range(first, last + 1)))


# Everyday letters of each. Cased scripts are given in lower case, and either case counts.
_LETTERS = {
    "latin": _span(0x61, 0x7A),
    "latin-ext": "ąćčďęěğłńňőřśşšťůűźżž",
    "vietnamese": "ăđơưạảấầẩậắằẹẻẽếềểệỉịọỏốồộớờợụủứừựỳỹ",
    "cyrillic": _span(0x430, 0x44F),
    "cyrillic-ext": "ғқңүҳһәөҗӣӯ",
    "greek": _span(0x3B1, 0x3C9),
    "greek-ext": _span(0x1F00, 0x1F07) + _span(0x1F20, 0x1F27),
    "armenian": _span(0x561, 0x586),
    "hebrew": _span(0x5D0, 0x5EA),
    "arabic": _span(0x627, 0x63A) + _span(0x641, 0x64A),
    "devanagari": _span(0x915, 0x939),
    "bengali": _span(0x995, 0x9A8),
    "gurmukhi": _span(0xA15, 0xA28),
    "gujarati": _span(0xA95, 0xAA8),
    "oriya": _span(0xB15, 0xB28),
    "tamil": "கஙசஞடணதநபமயரலவழளறன",
    "telugu": _span(0xC15, 0xC28),
    "kannada": _span(0xC95, 0xCA8),
    "malayalam": _span(0xD15, 0xD28),
    "sinhala": _span(0xD9A, 0xDB1),
    "thai": _span(0xE01, 0xE2E),
    "lao": "ກຂຄງຈຊຍດຕຖທນບປຜຝພຟມຢລວສຫອຮ",
    "tibetan": _span(0xF49, 0xF68),
    "myanmar": _span(0x1000, 0x1020),
    "georgian": _span(0x10D0, 0x10F0),
    "ethiopic": _span(0x1200, 0x1246),
    "cherokee": _span(0x13A0, 0x13F4),
    "khmer": _span(0x1780, 0x17A2),
    # Chinese and Korean fonts hold kana too, so Japan's own forms of kanji decide.
    "japanese": "あいうえおのをんアイウエオン気円図読楽駅桜働込売実対発歩帰広県鉄様険",
    "korean": "가나다라마바사아자차카타파하한글은는이을를",
    "chinese-simplified": "这们说为时对过还发经长么见门问东车书买语",
    "chinese-traditional": "這們說為時對過還發經麼你她嗎吧呢值產每裡",
}
_SCRIPT_NAMES = {
    **dict.fromkeys(["cjk", "ideographic", "hiragana", "katakana", "halfwidth"], "japanese"),
    "hangul": "korean",
}


def script_of(letter: str) -> str:
    """The script that a letter belongs to. Chinese characters go with Japanese."""
    name = unicodedata.name(letter, "").replace("-", " ").partition(" ")[0].lower()
    return _SCRIPT_NAMES.get(name, name)


def scripts_of(characters: Sequence[int]) -> list[str]:
    return [script for script, letters in _LETTERS.items() if _has_enough(characters, letters)]


def _has_enough(characters: Sequence[int], letters: str) -> bool:
    spare = _MAY_LACK * len(letters)
    for letter in letters:
        if not (contains(characters, ord(letter)) or contains(characters, ord(letter.upper()[0]))):
            spare -= 1
            if spare < 0:
                return False
    return True
