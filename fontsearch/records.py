"""The font record: the one type that crosses from crawler and files to index and search."""

from typing import Annotated

import msgspec

Share = Annotated[float, msgspec.Meta(ge=0, le=1)]


class Appearance(msgspec.Struct, omit_defaults=True):
    """What the glyph model sees in one style."""

    tags: dict[str, float]
    legibility: float
    vector: list[float]
    craft: float | None = None
    """How well made it looks, from 0 to 1."""
    model: int = 1
    """Which glyph model saw it. Vectors of different models cannot be compared."""
    estimated: bool = False
    """This style was not seen, and its look is inferred from that of another."""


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
    former_names: list[str] = []
    """The retired families that it was renamed from or took in."""
    axes: dict[str, tuple[float, float]] = {}
    """For a variable family, each axis's least and greatest value."""
    popularity: Share | None = None
    """1 for the most used family, falling with the logarithm of its rank."""
    craft: Share | None = None
    """How well made it was labelled."""
    stands_in_for: dict[str, Share] = {}
    """Well-known faces that it can replace, and how closely."""
    same_latin_as: str | None = None
    """The name of the best-known family with the same Latin letters, if that is another."""
    unseen: bool = False
    """It is known by its name and metadata, and gets a look when it is downloaded."""
    characters: list[int] = []
    """What those of its files that were not read can be relied on to draw, as ranges."""
    character_sets: list[str] = []
    """The national sets that those files draw too, by their names in `coverage.NATIONAL_SETS`."""
