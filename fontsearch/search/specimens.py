"""The catalogue's specimen pictures, which stand in for fonts that are not on disk."""

from functools import cache

import msgspec

from fontsearch.packs import Blobs, Pack
from fontsearch.records import Font, FontFile
from fontsearch.storage import bundled

KIND, FORMAT = "specimen set", 1
PATH = bundled("specimens.safetensors")
TEXT = "Quick brown foxes jump"
JAPANESE_TEXT = "いろはにほへと 春の夜の夢"
LINE_HEIGHT = 128


def key_of(font: Font, file: FontFile) -> str:
    return f"{font.name}/{file.style}"


@cache
def _open() -> tuple[dict[str, int], Blobs]:
    pack = Pack(PATH, KIND, FORMAT, "install fontsearch again")
    return msgspec.json.decode(pack["places"].data), Blobs(pack, "pictures")


def specimen(font: Font, file: FontFile | None) -> bytes | None:
    """A WebP picture of TEXT in this style, black on white and LINE_HEIGHT pixels high."""
    places, pictures = _open()
    place = places.get(key_of(font, file)) if file and file.look else None
    return None if place is None else bytes(pictures[place])
