"""Write the letters that each language needs, from the gflanguages package (Apache-2.0).

python -m indexes.alphabets
"""

import re
import unicodedata
from typing import Any

import gflanguages  # type: ignore[import-untyped, import-not-found, unused-ignore]
import msgspec

from fontsearch.search.alphabets import PATH, Alphabet
from fontsearch.tags import slug

_SUBSETS = {
    "Jpan": "japanese",
    "Kore": "korean",
    "Hans": "chinese-simplified",
    "Hant": "chinese-traditional",
}
"""No font holds every ideograph or syllable, so these go by the script that a font declares."""
_CASED = ("Latn", "Cyrl", "Grek", "Armn")


def letters_of(language: Any) -> str:
    """Its everyday letters in both cases, and the marks that have no letter of their own."""
    exemplars = language.exemplar_chars
    text = unicodedata.normalize("NFC", exemplars.base)
    # Digraphs, in braces, add only rare stress marks, and modifier letters have plain stand-ins.
    text = re.sub(r"\{[^\W\d]{2}.*?\}", lambda found: re.sub(r"\W", "", found[0]), text)
    kinds = "Lu", "Ll", "Lo", "Mn", "Mc"
    letters = {each for each in text if unicodedata.category(each) in kinds}
    if language.script in _CASED:
        letters |= {each.upper() for each in letters if len(each.upper()) == 1}
    return "".join(sorted(letters - set(exemplars.not_required)))


def main() -> None:
    scripts = {code: slug(script.name) for code, script in gflanguages.LoadScripts().items()}
    scripts |= _SUBSETS | {"Orya": "oriya"}
    languages = sorted(gflanguages.LoadLanguages().values(), key=lambda e: (-e.population, e.id))
    table = [
        Alphabet(
            each.id.replace("_", "-"),
            [*dict.fromkeys(filter(None, [each.preferred_name, each.name, each.autonym]))],
            scripts[each.script],
            "" if each.script in _SUBSETS else letters_of(each),
        )
        for each in languages
        if letters_of(each) and not each.historical
    ]
    PATH.write_bytes(b"[\n" + b",\n".join(map(msgspec.json.encode, table)) + b"\n]\n")
    print(f"{len(table)} languages")


if __name__ == "__main__":
    main()
