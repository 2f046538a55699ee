"""Scripts and character classes, by their Unicode properties."""

from functools import cache
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import east_asian_width

if TYPE_CHECKING:
    from regex import Pattern

EAST_ASIAN = r"[\p{ea=W}\p{ea=F}\p{ea=H}]"
UNSPACED = rf"[[{EAST_ASIAN}\p{{Thai}}]--[\p{{Hangul}}\p{{Emoji}}₩]]"
"""No space stands beside these, so a line end there is not one."""
BREAKABLE = r"[[[\p{ea=W}\p{ea=H}]--[\p{Hangul}₩]]！（），：；？]"
"""A line may break beside these with no space. Full-width words and numbers stay whole."""
EMOJI = (
    r"(?:\p{Emoji_Presentation}|\p{Emoji}\ufe0f|\p{Emoji_Modifier_Base}(?=\p{Emoji_Modifier}))"
    r"(?:\p{Regional_Indicator}|[\p{Emoji_Modifier}\ufe0f\u20e3\U000e0020-\U000e007f]|\u200d\p{Emoji})*"
)
"""One emoji, with all that joins or modifies it."""


class ScriptGroup(NamedTuple):
    """Scripts whose fonts are chosen and sized alike. Lengths are an ordinary font's, in ems."""

    scripts: tuple[str, ...]
    advance: float
    height: float
    stroke: float
    """The least width of a stroke in a caption."""
    stroke_sample: str
    height_sample: str = ""
    """Letters that fill the em. Without them, height is the mean of cap height and x-height."""
    probes: str = ""
    """Letters, any one of which marks a font as made for the group."""


ALPHABETIC = ScriptGroup((), 0.52, 0.62, 0.085, "on")
CJK = ScriptGroup(
    ("Hani", "Hira", "Kana", "Hang"),
    1.03,
    0.84,
    0.076,
    "あす어스",
    "国本語東あなすを한글를",
    "あ你한",
)


@cache
def compiled(pattern: str) -> "Pattern[str]":
    """A pattern with Unicode properties and set operations. An ASCII query never imports them."""
    import regex

    return regex.compile(pattern, regex.VERSION1)


@cache
def letter_runs(scripts: tuple[str, ...]) -> "Pattern[str]":
    """Captures a run of letters, with their marks, in these ISO 15924 scripts."""
    own = "".join(rf"\p{{scx={script}}}" for script in scripts)
    return compiled(rf"([[{own}]&&[\p{{L}}\p{{Nl}}]][[{own}]&&[\p{{L}}\p{{Nl}}\p{{M}}]]*)")


def without_emoji(text: str) -> str:
    return text if text.isascii() else compiled(EMOJI).sub("", text)


def full_widths(text: str) -> float:
    """The number of characters, where a half-width one counts 0.5."""
    return len(text) - sum(east_asian_width(char) in ("Na", "H") for char in text) / 2
