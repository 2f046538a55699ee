"""The font record: the one type that crosses from crawler and files to index and search."""

import msgspec


class Appearance(msgspec.Struct, omit_defaults=True):
    """What the glyph model sees in one style."""

    tags: dict[str, float]
    legibility: float
    vector: list[float]
    craft: float | None = None
    """How well made it looks, from 0 to 1."""
    model: int = 1
    """Which glyph model saw it. Vectors of different models cannot be compared."""


class FontFile(msgspec.Struct, omit_defaults=True, kw_only=True):
    """One style of a family: on disk, at an address, or both."""

    path: str | None = None
    """Absolute in memory; in a stored record, relative to the folder that holds the record."""
    url: str | None = None
    """Of a font file, or of a zip of them."""
    style: str = "Regular"
    weight: int = 400
    italic: bool = False
    face: int = 0
    """The position within a collection (TTC)."""
    axes: dict[str, float] = {}
    """For a variable font, the instance that this style is."""
    characters: list[int] = []
    """The code points that really draw, as sorted half-open ranges: start, end, start, end..."""
    fs_type: int = 0
    """The OS/2 table's embedding permissions."""
    look: Appearance | None = None
    not_letters: bool = False
    """It was seen to draw symbols, bars or nothing."""


class Font(msgspec.Struct, omit_defaults=True, kw_only=True):
    """A font family."""

    name: str
    local_names: list[str] = []
    """Its names in other languages."""
    tags: dict[str, float] = {}
    """What a site or a table says of it, weighted from 0 to 1. Predicted tags are in `files`."""
    id: str = ""
    author: str | None = None
    url: str | None = None
    """The family's page."""
    license: str | None = None
    """An SPDX identifier where one is known, otherwise the licence's name or address."""
    commercial: bool | None = None
    copyright: str | None = None
    scripts: list[str] = []
    """Google Fonts' subset names, such as latin, latin-ext, cyrillic and japanese."""
    origins: dict[str, str] = {}
    """Where each of `tags` came from: site, table (the default) or model-labelled."""
    files: list[FontFile] = []
