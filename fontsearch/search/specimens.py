"""The catalogue's specimen pictures, which stand in for fonts that are not on disk."""

from functools import cache
from typing import NamedTuple

import msgspec

from fontsearch.packs import Blobs, Pack
from fontsearch.records import Font, FontFile
from fontsearch.storage import bundled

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
