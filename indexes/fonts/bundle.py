"""Fetch the bundled families at their pinned versions, and store them as WOFF2 with licences.

python -m indexes.fonts.bundle CACHE
"""

import hashlib
import json
import re
import shutil
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import typer
from fontTools import subset
from fontTools.ttLib import TTFont, woff2

from fontsearch.storage import bundled
from indexes.packages import npm_package

FOLDER = bundled("fonts")
DIGESTS = Path(__file__).with_name("whole.json")
"""For each font that is bundled whole, the `digest` of the TTF file that it came from."""
# Latin with its extensions, Greek, Cyrillic, punctuation, currencies, arrows and music notes.
ALPHABETS = [*range(0x530), *range(0x1E00, 0x2C00), *range(0xFB00, 0xFB07)]


@dataclass(frozen=True)
class Family:
    package: str
    version: str
    weight: int
    italic: bool = False
    japanese: bool = False
    whole: str | None = None

    @property
    def slug(self) -> str:
        return self.package.rpartition("/")[2]

    @property
    def path(self) -> Path:
        return FOLDER / f"{self.slug}.woff2"

    def folder(self, cache: Path) -> Path:
        return npm_package(f"{self.package}@{self.version}", cache)

    def name(self, cache: Path) -> str:
        return str(json.loads((self.folder(cache) / "metadata.json").read_bytes())["family"])

    def source(self, cache: Path) -> Path:
        if self.package.startswith("@fontsource/"):
            script = "japanese" if self.japanese else "latin"
            style = "italic" if self.italic else "normal"
            return next(self.folder(cache).glob(f"files/*-{script}-{self.weight}-{style}.woff2"))
        files = self.folder(cache).rglob(f"*_{self.weight}*.ttf")
        return next(file for file in files if ("Italic" in file.name) == self.italic)

    def fullest_source(self, cache: Path) -> Path:
        expo = Family(f"@expo-google-fonts/{self.slug}", self.whole or "", self.weight, self.italic)
        return (expo if self.whole else self).source(cache)

    def licence_text(self, cache: Path) -> str:
        # In Expo's packages, LICENSE covers the JavaScript.
        name = "LICENSE" if self.package.startswith("@fontsource/") else "LICENSE_FONT"
        return (self.folder(cache) / name).read_text(encoding="utf-8-sig")


def read_families() -> list[Family]:
    pins = tomllib.loads(Path(__file__).with_name("bundled.toml").read_text(encoding="utf-8"))
    return [Family(package, **pin) for package, pin in pins.items()]


def everyday_japanese() -> list[int]:
    """Kana, symbols, the first level of JIS kanji, and the jōyō kanji of the second."""
    characters = "丼傲刹哺喩嗅嘲毀彙恣惧慄憬拉摯曖楷鬱璧瘍箋籠緻羞訃諧貪踪辣錮塡頰剝𠮟頃俺嘘噓騙"
    for lead in range(0xA1, 0xD0):
        for trail in range(0xA1, 0xFF):
            with suppress(UnicodeError):
                characters += bytes([lead, trail]).decode("euc_jp")
    return [*map(ord, characters), *range(0x3000, 0x3100), *range(0xFF00, 0xFFF0)]


def reserves_name(font: TTFont, licence_text: str) -> bool:
    """Whether a notice says so, however it spells that. The OFL's own terms do not count."""
    notices = [licence_text, *(record.toUnicode() for record in font["name"].names)]
    sign = re.compile(r"rese\w*\s*(font\s*)?names?", re.I)
    return any(sign.search(notice.partition("PREAMBLE")[0]) for notice in notices)


def digest(font: TTFont) -> str:
    """Of all that WOFF2 compression keeps: it drops DSIG, flags `head` and repacks the outlines."""
    total = hashlib.sha256()
    for tag in sorted(set(font.reader.keys()) - {"DSIG", "head", "glyf", "loca"}):
        total.update(tag.encode() + font.reader[tag])
    outlines = font["glyf"]
    for name in font.getGlyphOrder():
        points, ends, _ = outlines[name].getCoordinates(outlines)
        total.update(repr((list(points), list(ends))).encode())
    return total.hexdigest()[:32]


def convert(family: Family, cache: Path) -> str | None:
    """Write the font unless it is there already. Gives its digest if it is bundled whole."""
    source, licence = family.fullest_source(cache), family.licence_text(cache)
    font = TTFont(source, recalcBBoxes=False, recalcTimestamp=False)
    # The OFL lets a font with a reserved name be recompressed, but not cut down under that name
    # (its FAQ, 2.2.1 and 2.6). The Apache License would want a notice of change in the file.
    reserved = reserves_name(font, licence)
    if source.suffix == ".ttf" and (reserved or "Apache License" in licence):
        if not (family.path.exists() and digest(TTFont(family.path)) == digest(font)):
            woff2.compress(source, family.path)
        return digest(font)
    if reserved:
        raise SystemExit(f"{family.package}: has a reserved name; pin `whole` in bundled.toml")
    if family.path.exists():
        return None
    if family.japanese or source.suffix == ".ttf":
        options = subset.Options(name_IDs=["*"], hinting=False, notdef_outline=True)
        options.layout_features += ["palt", "lnum", "tnum"]
        cutter = subset.Subsetter(options)
        cutter.populate(unicodes=ALPHABETS + (everyday_japanese() if family.japanese else []))
        cutter.subset(font)
        font.flavor = "woff2"
        font.save(family.path)
    else:
        shutil.copyfile(source, family.path)
    return None


def main(cache: Path) -> None:
    FOLDER.mkdir(exist_ok=True)
    digests = {}
    for family in read_families():
        if whole := convert(family, cache):
            digests[family.slug] = whole
        family.path.with_suffix(".txt").write_text(family.licence_text(cache), encoding="utf-8")
    DIGESTS.write_text(json.dumps(digests, indent=2, sort_keys=True) + "\n", encoding="utf-8")


if __name__ == "__main__":
    typer.run(main)
