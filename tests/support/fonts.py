"""Make small fonts. Each character gets a block pattern of its own."""

import string
import zipfile
from io import BytesIO

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTCollection, TTFont
from fontTools.ttLib.tables.TupleVariation import TupleVariation

ASCII = string.ascii_letters + string.digits + string.punctuation
OFL = "This Font Software is licensed under the SIL Open Font License, Version 1.1."


def make_font(
    family="Test Sans",
    style="Regular",
    *,
    characters=ASCII,
    blank="",
    logo="",
    kind="ttf",
    weight=400,
    licence=OFL,
    fs_type=0,
    axes=None,
    names=None,
):
    """The bytes of a font.

    `kind` is ttf, otf, woff or woff2. Characters in `blank` are mapped but have no outline, and
    those in `logo` all show one picture. `axes` such as {"wght": (100, 400, 900)} makes the font
    variable, and its ink widens along `wght`. `names` holds more arguments for `setupNameTable`.
    """
    patterns = {".notdef": 0x8001, "space": 0}
    cmap = {0x20: "space"}
    for character in dict.fromkeys(characters + blank + logo):
        cmap[ord(character)] = name = f"u{ord(character):05X}"
        pattern = 0xFFFF if character in logo else ord(character) * 40503 % 0xFFFD + 1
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


def _draw(pen, bits):
    for cell in range(16):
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
