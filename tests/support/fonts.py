"""Make small fonts. Each character gets a block pattern of its own."""

import string
import zipfile
from io import BytesIO

from fontTools import subset
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTCollection, TTFont
from fontTools.ttLib.tables._c_m_a_p import CmapSubtable
from fontTools.ttLib.tables.TupleVariation import TupleVariation

from fontsearch.fontfiles.woff2 import unpack_lazily

ASCII = string.ascii_letters + string.digits + string.punctuation
OFL = "This Font Software is licensed under the SIL Open Font License, Version 1.1."
# Platform, encoding and format.
LEGACY_MAPS = {
    "mac_roman": (1, 0, 6),
    "symbol": (3, 0, 4),
    "shift_jis": (3, 2, 2),
    "gbk": (3, 3, 2),
    "big5": (3, 4, 2),
    "euc_kr": (3, 5, 2),
}


def make_font(
    family="Test Sans",
    style="Regular",
    *,
    characters=ASCII,
    blank="",
    logo="",
    alike=(),
    kind="ttf",
    weight=400,
    licence=OFL,
    fs_type=0,
    axes=None,
    names=None,
):
    """The bytes of a font.

    `kind` is ttf, otf, woff or woff2. Characters in `blank` are mapped but have no outline, and
    those in `logo` all show one intricate picture. A string in `alike` shows its first character.
    `axes` such as {"wght": (100, 400, 900)} makes the font variable, and its ink widens along
    `wght`. `names` holds more arguments for `setupNameTable`.
    """
    patterns = {".notdef": 0x8001, "space": 0}
    cmap = {0x20: "space"}
    shown = {character: group[0] for group in alike for character in group}
    for character in dict.fromkeys(characters + blank + logo + "".join(alike)):
        cmap[ord(character)] = name = f"u{ord(character):05X}"
        pattern = ord(shown.get(character, character)) * 40503 % 0xFFFD + 1
        pattern = 0xFFFFFF if character in logo else pattern
        patterns[name] = 0 if character in blank or character.isspace() else pattern
    builder = FontBuilder(1000, isTTF=kind != "otf")
    builder.font.recalcTimestamp = False
    builder.updateHead(created=3_600_000_000, modified=3_600_000_000)
    builder.setupGlyphOrder(list(patterns))
    builder.setupCharacterMap(cmap)
    if kind == "otf":
        pens = {name: _draw(T2CharStringPen(700, None), bits) for name, bits in patterns.items()}
        builder.setupCFF("Test", {}, {name: pen.getCharString() for name, pen in pens.items()}, {})
    else:
        builder.setupGlyf(
            {n: _draw(TTGlyphPen(None), bits).glyph() for n, bits in patterns.items()}
        )
    builder.setupHorizontalMetrics(dict.fromkeys(patterns, (700, 50)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    stated = {"licenseDescription": licence} if licence else {}
    builder.setupNameTable(
        {
            "familyName": family,
            "styleName": style,
            "fullName": f"{family} {style}",
            "copyright": f"Copyright 2020 The {family} Authors",
            **stated,
            **(names or {}),
        },
        mac=False,
    )
    builder.setupOS2(usWeightClass=weight, fsType=fs_type, usWinAscent=800, usWinDescent=200)
    builder.setupPost()
    if axes:
        _vary(builder, axes)
    builder.font.flavor = kind if kind.startswith("woff") else None
    return _saved(builder.font)


def make_collection(*fonts):
    collection = TTCollection()
    collection.fonts = [TTFont(BytesIO(font)) for font in fonts]
    return _saved(collection)


def make_zip(members, method=zipfile.ZIP_DEFLATED):
    """`members` maps names to bytes or text."""
    packed = BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return packed.getvalue()


def edited(font, change):
    """The font after `change` has been applied to its fontTools tables."""
    tables = TTFont(BytesIO(font))
    change(tables)
    return _saved(tables)


def with_legacy_map(font, encoding):
    """The font with only a map for "symbol" or for one of the codecs in LEGACY_MAPS."""

    def change(tables):
        platform, number, layout = LEGACY_MAPS[encoding]
        codec, page = ("cp1252", 0xF000) if encoding == "symbol" else (encoding, 0)
        table = CmapSubtable.newSubtable(layout)
        table.platformID, table.platEncID, table.language = platform, number, 0
        table.cmap = {
            page + int.from_bytes(code): glyph
            for point, glyph in tables.getBestCmap().items()
            if (code := chr(point).encode(codec, "ignore"))
        }
        tables["cmap"].tables = [table]

    return edited(font, change)


def cut(font, characters, family=None):
    """A slice of the font as WOFF2, renamed if `family` is given."""
    tables = TTFont(BytesIO(font), recalcTimestamp=False)
    unpack_lazily(tables)
    cutter = subset.Subsetter(subset.Options(name_IDs=["*"]))
    cutter.populate(text=characters)
    cutter.subset(tables)
    for number in (1, 16) if family else ():
        tables["name"].setName(family, number, 3, 1, 0x409)
    tables.flavor = "woff2"
    return _saved(tables)


def _draw(pen, bits):
    for cell in range(24):
        if bits >> cell & 1:
            left, bottom = 50 + cell % 4 * 150, cell // 4 * 175
            pen.moveTo((left, bottom))
            pen.lineTo((left, bottom + 150))
            pen.lineTo((left + 80, bottom + 150))
            pen.lineTo((left + 80, bottom))
            pen.closePath()
    return pen


def _vary(builder, axes):
    builder.setupFvar([(tag, *limits, tag) for tag, limits in axes.items()], [])
    variations = {}
    for name, glyph in builder.font["glyf"].glyphs.items():
        deltas = [(0, 0), (0, 0), (65, 0), (65, 0)] * glyph.numberOfContours + [(0, 0)] * 4
        variations[name] = [TupleVariation({"wght": (0, 1, 1)}, deltas)] if "wght" in axes else []
    builder.setupGvar(variations)


def _saved(font):
    out = BytesIO()
    font.save(out)
    return out.getvalue()
