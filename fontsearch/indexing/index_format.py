"""What an index folder holds, and the shape of a stored record."""

import zlib
from collections.abc import Container
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from fontsearch.glyphs import MODEL_NUMBER
from fontsearch.packs import Blobs, Pack
from fontsearch.records import Font
from fontsearch.storage import bundled, newest
from fontsearch.tags import origin_of, weights_of

KIND, FORMAT = "index", 2
INDEX_FILE = "index.safetensors"
FONTS_FOLDER = "fonts"
LOCK_FILE = ".lock"
READ_CACHE = "read-cache.jsonl"
CRAWL_FILE = "fonts.jsonl"
CODE_POINT_BITS = 21
_DECODER = msgspec.json.Decoder(Font)

FLAGS = {"on_disk": 1, "commercial": 2, "not_forbidden": 4, "embeddable": 8}
"""The bits of an entry's flags. An entry is one style of one family, and is what gets ranked."""
TRAITS = (
    *("popularity", "popularity unknown", "craft"),
    *("far from regular", "italic", "made for another script"),
)
"""What is known of a style before any query."""


class About(msgspec.Struct):
    tags: list[str]
    """What sites and tables say. Each has a vector."""
    words: list[str]
    """What the glyph model says, if any font has a look."""
    form: list[str]
    own_vectors: bool
    stamp: str
    """What a library's index, or an upgraded copy of an index, was built from."""
    scales: int = 0
    """How many of the words, from the first, are scales that every font has some of."""
    forms: int = 0
    """How many of the words, after those, are broad forms such as serif."""
    model: int = 1
    """The glyph model's number."""


def holds_index(folder: Path) -> bool:
    # A writer may move a generation to the plain name between the two looks.
    return newest(folder / INDEX_FILE).is_file() or (folder / INDEX_FILE).is_file()


def open_pack(folder: Path, content: bytes | None = None) -> Pack:
    remedy = f"build it again with `fontsearch index SOURCE --out {folder}`"
    if folder == bundled(""):
        remedy = "install fontsearch again"
    return Pack(folder / INDEX_FILE, KIND, FORMAT, remedy, content)


def read_about(pack: Pack) -> About:
    return msgspec.json.decode(pack["about"].data, type=About)


def is_current(pack: Pack) -> bool:
    """Any other index is upgraded when it is opened."""
    return pack.format == FORMAT and read_about(pack).model == MODEL_NUMBER


def upgrade_stamp(old: Pack) -> str:
    """What an upgraded copy of this index was made from."""
    return f"{old.checksum} {FORMAT} {MODEL_NUMBER}"


def read_fonts(folder: Path, pack: Pack, names: Container[str] | None = None) -> list[Font]:
    """All of an index's records, or those with these names."""
    records = Blobs(pack, "fonts")
    listed = enumerate(msgspec.json.decode(pack["names"].data)[1])
    return [
        decode_record(folder, records[n]) for n, name in listed if names is None or name in names
    ]


def encode_record(folder: Path, font: Font, level: int) -> bytes:
    """JSON, compressed if it holds looks, which are long."""
    data = msgspec.json.encode(relative_to(folder, font))
    return zlib.compress(data, level) if any(file.look for file in font.files) else data


def decode_record(folder: Path, data: memoryview) -> Font:
    return anchor_to(
        folder, _DECODER.decode(data if data[0] == ord("{") else zlib.decompress(data))
    )


def relative_to(folder: Path, font: Font) -> Font:
    """The record to store in `folder`, which can then be moved together with its fonts."""
    if not any(file.path for file in font.files):
        return font
    files = [
        replace(file, path=Path(file.path).relative_to(folder).as_posix())
        if file.path and Path(file.path).is_relative_to(folder)
        else file
        for file in font.files
    ]
    return replace(font, files=files)


def anchor_to(folder: Path, font: Font) -> Font:
    """Make a stored record's paths absolute, in place."""
    for file in font.files:
        if file.path:
            file.path = str(folder / file.path)
    return font


COLUMNS = [
    *("id", "name", "tags", "form_tags", "origins", "author", "url", "license", "commercial"),
    *("copyright", "scripts", "legibility", "files", "local_names", "former_names", "axes"),
    *("popularity", "craft", "stands_in_for", "same_latin_as", "unseen"),
    *("characters", "character_sets"),
]


def export_record(font: Font, form: Container[str]) -> dict[str, Any]:
    """`tags` and `legibility` speak for the first style; `files` holds every style's look."""
    file = next((file for file in font.files if file.look), None)
    weights = weights_of(font, file)
    is_form = {tag for tag in font.tags if tag in form}
    record = msgspec.structs.asdict(font) | {
        "tags": {tag: weight for tag, weight in weights.items() if tag not in is_form},
        "form_tags": {tag: weight for tag, weight in weights.items() if tag in is_form},
        "origins": {tag: origin_of(font, tag, file) for tag in weights},
        "legibility": file.look.legibility if file and file.look else None,
    }
    return {column: record[column] for column in COLUMNS}
