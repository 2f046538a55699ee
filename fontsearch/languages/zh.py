"""Chinese."""

from fontsearch.languages.base import Language
from fontsearch.languages.scripts import CJK, compiled, full_widths


def kana_and_han(text: str) -> tuple[int, int]:
    kana, han = (compiled(each).findall(text) for each in (r"[\p{Hira}\p{Kana}]", r"\p{Han}"))
    return len(kana), len(han)


def evidence(text: str) -> float:
    kana, han = kana_and_han(text)
    # Japanese never goes on for long without kana.
    telling = han > 15 or any(char in text for char in "这們们這你您說说吗嗎呢么麼个对过还从为")
    return han / 2 if telling and not kana else 0


LANGUAGE = Language("zh", ("Hani",), ("zho",), CJK, full_widths, line_width=16, evidence=evidence)
