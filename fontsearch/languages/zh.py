"""Chinese."""

from fontsearch.languages.base import Language
from fontsearch.languages.scripts import CJK, compiled, full_widths


def kana_and_han(text: str) -> tuple[int, int]:
    kana, han = (compiled(each).findall(text) for each in (r"[\p{Hira}\p{Kana}]", r"\p{Han}"))
    return len(kana), len(han)


def evidence(text: str) -> float:
    kana, han = kana_and_han(text)
    if kana or not han:
        return 0
    # Japanese never goes on for long without kana.
    telling = han > 15 or any(map(_only_chinese, compiled(r"\p{Han}").findall(text)))
    return han / 2 if telling else 0


def _only_chinese(char: str) -> bool:
    japanese, *chinese = (char.encode(codec, "ignore") for codec in ("cp932", "gb2312", "big5"))
    return char in "這們說麼个从" or (any(chinese) and not japanese)


LANGUAGE = Language(
    "zh", ("Hani",), ("zho",), CJK, full_widths, 16, evidence=evidence, probe="你她吧呢啊"
)
