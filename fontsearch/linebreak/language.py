"""Which language a text is in, and how wide it is there."""

import re
from unicodedata import east_asian_width

from fontsearch.errors import UsageError

UNKNOWN = "und"
_FULL_WIDTH = {"ja": 20, "zh": 16}
_ALIASES = {"eng": "en", "english": "en", "jp": "ja", "jpn": "ja", "japanese": "ja", "zho": "zh"}
_CODE = re.compile(r"([a-z]{2,3})([-_][a-z0-9._-]+)?")

_KANA = re.compile(r"[ぁ-ゖァ-ヺｦ-ﾝ]")
_HAN = re.compile(r"[㐀-鿿]")
_CHINESE = re.compile(r"[这們们這你您說说吗嗎呢么麼个对过还从为]")
_WORD = re.compile(r"[^\W\d_぀-鿿ｦ-ﾟ]+")
_ENGLISH = frozenset(
    re.split(
        " ",
        "about and are be been but can could did from going got has have hello here how it its "
        "just know like ll my not now of our really right she should thank that the their them "
        "then there these they think this today uh very welcome were what when where which who "
        "why with would yeah you your",
    )
)
# Frequent words of other languages in Latin letters, none of them frequent in English.
_FOREIGN = frozenset(
    re.split(
        " ",
        "adalah aan ama anche att au auch auf aux avec bir bonjour bu che como con cette dans das "
        "de del della dem den der des det di die du een ein eine el elle en es est esta este et "
        "ett het hola hoy ich ik il ini ist itu ja jag je jeg jest kwa la las le les los mais mit "
        "muy na nicht nie niet nous och og oggi para pas pero por pour que questo qui se sich sie "
        "sind sono sur te tidak uma un una und une untuk van voor vous wir ya yang ze zijn zu",
    )
)
_EITHER = frozenset(["a", "as", "at", "for", "i", "in", "is", "on", "so", "to", "was", "we"])


def language_code(lang: str) -> str:
    """The primary subtag of a code such as `en-GB`, in lower case."""
    name = lang.strip().lower()
    if match := _CODE.fullmatch(_ALIASES.get(name, name)):
        return _ALIASES.get(match[1], match[1])
    raise UsageError(f"language {lang!r}: is not a language code; give one such as en or ja")


def default_width(lang: str) -> int:
    """The line width used when none is given."""
    return _FULL_WIDTH.get(language_code(lang), 42)


def text_width(text: str, lang: str) -> float:
    """The number of characters. In Japanese and Chinese a half-width one counts 0.5."""
    if lang == "en" or (lang != "ja" and language_code(lang) not in _FULL_WIDTH):
        return len(text)
    return len(text) - sum(east_asian_width(char) in ("Na", "H") for char in text) / 2


def language_evidence(text: str) -> dict[str, float]:
    """How strongly `text` speaks for each language, at about one point a telling word."""
    kana, han = len(_KANA.findall(text)), len(_HAN.findall(text))
    words = _WORD.findall(text.lower())
    # Japanese never goes on for long without kana.
    chinese = not kana and (han > 15 or _CHINESE.search(text) is not None)
    return {
        "en": sum((word in _ENGLISH) + (word in _EITHER) / 2 for word in words),
        "ja": 0 if chinese else (kana + min(han, 2 * kana + 1)) / 2,
        "zh": han / 2 if chinese else 0,
        UNKNOWN: sum(word in _FOREIGN or not word.isascii() for word in words),
    }


def detect_language(text: str) -> str:
    """`en`, `ja`, `zh`, or `und` for any other language. Text that gives no sign is `en`."""
    evidence = language_evidence(text.lstrip()[:2000])
    return max(evidence, key=evidence.__getitem__)
