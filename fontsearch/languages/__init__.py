"""What differs by language. Each has a module named by its code, which defines `LANGUAGE`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from importlib import import_module
from pkgutil import iter_modules

from fontsearch.errors import UsageError
from fontsearch.languages.base import Language as Language
from fontsearch.languages.scripts import ALPHABETIC, ScriptGroup, compiled, letter_runs

DEFAULT, UNKNOWN = "en", "und"
_CODE = re.compile(r"([a-z]{2,3})([-_][a-z0-9._-]+)?")
# Frequent words of other languages in Latin letters, none of them frequent in English.
_FOREIGN = """
    adalah aan ama anche att au auch auf aux avec bir bonjour bu che como con cette dans das de del
    della dem den der des det di die du een ein eine el elle en es est esta este et ett het hola hoy
    ich ik il ini ist itu ja jag je jeg jest kwa la las le les los mais mit muy na nicht nie niet
    nous och og oggi para pas pero por pour que questo qui se sich sie sind sono sur te tidak uma un
    una und une untuk van voor vous wir ya yang ze zijn zu
"""
_FOREIGN_WORDS = frozenset(_FOREIGN.split())


@cache
def known() -> tuple[Language, ...]:
    """The languages that have a module, the default first."""
    codes = [module.name for module in iter_modules(__path__) if _CODE.fullmatch(module.name)]
    codes.sort(key=lambda code: code != DEFAULT)
    return tuple(import_module(f"{__name__}.{code}").LANGUAGE for code in codes)


@lru_cache(256)
def language(code: str) -> Language:
    """The language of a code such as `en-GB`. One with no module gets the defaults."""
    match = _CODE.fullmatch(name := code.strip().lower())
    name = match[1] if match else name
    found = next((each for each in known() if name in (each.code, *each.aliases)), None)
    if not (found or match):
        raise UsageError(f"language {code!r}: is not a language code; give one such as en or ja")
    return found or Language(name)


def evidence(text: str) -> dict[str, float]:
    """How strongly `text` speaks for each language, at about one point a telling word."""
    points, rest = {}, text.lower()
    for each in known():
        runs = each.runs(text)
        points[each.code] = each.evidence(text) if each.evidence else len("".join(runs[1::2])) / 2
        if "Latn" not in each.scripts:
            rest = " ".join(each.runs(rest)[::2])
    words = compiled(r"\p{L}+").findall(rest)
    return points | {UNKNOWN: sum(word in _FOREIGN_WORDS or not word.isascii() for word in words)}


def detect_language(text: str) -> str:
    """A known language's code, or `und` for any other. Text that gives no sign is `en`."""
    points = evidence(text.lstrip()[:2000])
    return max(points, key=points.__getitem__)


@lru_cache(4096)
def language_of(text: str, given: str | None = None) -> Language:
    """The language that the user named, unless the text is plainly in another script.

    Where no module covers the text, the script, and so the direction, is taken from the text.
    """
    if not given or language(given).group != script_group(text):
        # Two Latin-script languages cannot be told apart in a few words.
        given = DEFAULT if text.isascii() else detect_language(text)
    found = language(given)
    if text.isascii() or (found in known() and found.occurs_in(text)):
        return found
    from fontTools.unicodedata import script

    counts = Counter(script(char) for char in text[:2000] if char.isalpha())
    return found._replace(scripts=(counts.most_common(1)[0][0],)) if counts else found


def languages_of(texts: Sequence[str], given: str | None = None) -> list[Language]:
    """`language_of` for the texts of one file.

    A few Chinese characters could be Japanese, so those go by the file's other texts.
    """
    found = [language_of(text, given) for text in texts]
    counts, chinese = Counter(each.code for each in found), language("zh")
    if given or not counts["zh"]:
        return found
    kana = letter_runs(("Hira", "Kana"))
    doubtful = {at for at, each in enumerate(found) if each.code == "ja"}
    doubtful -= {at for at in doubtful if kana.search(texts[at])}
    mostly_chinese = counts["zh"] > counts["ja"] - len(doubtful)
    settled = chinese if mostly_chinese else language("ja")
    # In a Japanese file, a long name is all that looks Chinese.
    doubtful |= {
        at for at, each in enumerate(found) if each is chinese and counts["ja"] > 9 * counts["zh"]
    }
    return [settled if at in doubtful else each for at, each in enumerate(found)]


def script_groups() -> Iterator[ScriptGroup]:
    """The groups that need fonts of their own."""
    return (group for group in dict.fromkeys(each.group for each in known()) if group.scripts)


@lru_cache(4096)
def script_group(text: str) -> ScriptGroup:
    """The group whose fonts the text needs. Any font is taken to have the Latin letters."""
    groups = () if text.isascii() else script_groups()
    return next((group for group in groups if letter_runs(group.scripts).search(text)), ALPHABETIC)


def text_width(text: str, lang: str) -> float:
    """The number of characters. In Japanese and Chinese a half-width one counts 0.5."""
    return language(lang).width(text)
