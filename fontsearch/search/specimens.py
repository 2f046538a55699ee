"""Sample texts, and the catalogue's pictures of them for fonts that are not on disk."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import msgspec

from fontsearch.packs import Blobs, Pack
from fontsearch.records import Font, FontFile
from fontsearch.search.alphabets import alphabet, alphabets
from fontsearch.search.filters import Filters
from fontsearch.storage import bundled
from fontsearch.tags import slug

KIND, FORMAT = "specimen set", 2
PATH = bundled("specimens.safetensors")
TEXT = "Handgloves 2047"
JAPANESE_TEXT = "あの春の夜のメロディー"
TEXTS = {
    "latin": TEXT,
    "japanese": JAPANESE_TEXT,
    "korean": "봄날의 따뜻한 바람",
    "chinese-simplified": "春风吹过东边的山",
    "chinese-traditional": "春風吹過東邊的山",
    "cyrillic": "Живая буква Дня",
    "greek": "Γλυκό ξημέρωμα",
    "arabic": "صباح الخير يا صديقي",
    "hebrew": "בוקר טוב לעולם",
    "devanagari": "सुबह की मीठी धूप",
    "bengali": "সকালের মিষ্টি রোদ",
    "gujarati": "સવારનો મીઠો તડકો",
    "tamil": "இனிய காலை",
    "telugu": "అందమైన ఉదయం",
    "malayalam": "നല്ല പ്രഭാതം",
    "thai": "สวัสดีตอนเช้า",
    "khmer": "អរុណសួស្តី",
}
"""By script. A picture in any other script shows that script's first letters."""
LINE_HEIGHT = 128


class Stored(NamedTuple):
    script: str
    weight: int
    italic: bool
    place: int


class Specimen(NamedTuple):
    picture: bytes
    """WebP, black on white and LINE_HEIGHT pixels high."""
    script: str
    file: FontFile
    """The style that it shows."""


class Sample(NamedTuple):
    script: str | None
    """None if no script was asked for, and each font may show its own."""
    text: str


def scripts_asked(filters: Filters) -> list[str]:
    """By the script filter, the language and the text's letters, in that order."""
    scripts = [slug(filters.script)] if filters.script else []
    scripts += [alphabet(filters.language).script] if filters.language else []
    if filters.text:
        from fontsearch.fontfiles.scripts import script_of

        found = dict.fromkeys(script_of(each) for each in filters.text if each.isalpha())
        scripts += sorted(found, key=lambda script: script == "latin")
    return scripts


def is_beyond_latin(script: str) -> bool:
    return not script.startswith(("latin", "vietnamese"))


def sample_for(filters: Filters, scripts: Sequence[str] = ()) -> Sample:
    """What to show of the results: the user's text, or else one in the script that was asked for.

    `scripts` are those that the brief asks for.
    """
    script = next(iter([*scripts_asked(filters), *scripts]), None)
    if filters.text and filters.text.strip():
        return Sample(script, filters.text)
    letters = alphabet(filters.language).letters if filters.language else ""
    if script in (None, "latin") or (script and script.endswith("-ext")):
        own = "".join(each for each in letters if each.islower() and not each.isascii())
        return Sample(
            script, f"{TEXTS[(script or 'latin').removesuffix('-ext')]} {own[:12]}".strip()
        )
    if script == "vietnamese":
        return Sample("latin", f"{TEXT} ăđơưệộ")
    letters = letters or next((e.letters for e in alphabets() if e.script == script), "")
    return Sample(script, TEXTS.get(script or "") or "".join(filter(str.isalpha, letters))[-12:])


@cache
def _open() -> tuple[dict[str, list[Stored]], Blobs]:
    pack = Pack(PATH, KIND, FORMAT, "install fontsearch again")
    places = msgspec.json.decode(pack["places"].data, type=dict[str, list[Stored]])
    return places, Blobs(pack, "pictures")


def specimen(font: Font, file: FontFile | None, script: str | None = None) -> Specimen | None:
    """The family's picture in `script`, or else in Latin, and in the style nearest to `file`."""
    # A site's font of the same name may be another design.
    if not (font.characters or any(each.look for each in font.files)):
        return None
    places, pictures = _open()
    styles = {(each.weight, each.italic): each for each in reversed(font.files)}
    wanted, script = file or FontFile(), script or "latin"

    def distance(stored: Stored) -> tuple[bool, bool, bool, int]:
        return (
            stored.script != script.removesuffix("-ext"),
            stored.script != "latin",
            stored.italic != wanted.italic,
            abs(stored.weight - wanted.weight),
        )

    at_hand = (each for each in places.get(font.name, []) if (each.weight, each.italic) in styles)
    if best := min(at_hand, key=distance, default=None):
        return Specimen(bytes(pictures[best.place]), best.script, styles[best.weight, best.italic])
    return None
