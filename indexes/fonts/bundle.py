"""Fetch the bundled families at their pinned versions, and store them as WOFF2 with licences.

python -m indexes.fonts.bundle CACHE
"""

import json
import re
import shutil
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import typer
from fontTools import subset
from fontTools.ttLib import TTFont

from fontsearch.storage import bundled
from indexes.packages import npm_package

FOLDER = bundled("fonts")
# Latin with its extensions, Greek, Cyrillic, punctuation, currencies, arrows and music notes.
ALPHABETS = [*range(0x530), *range(0x1E00, 0x2C00), *range(0xFB00, 0xFB07)]


@dataclass(frozen=True)
class Family:
    package: str
    version: str
    weight: int
    italic: bool = False
    japanese: bool = False

    @property
    def path(self) -> Path:
        return FOLDER / f"{self.package.rpartition('/')[2]}.woff2"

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


def convert(family: Family, cache: Path) -> None:
    source = family.source(cache)
    font = TTFont(source, recalcBBoxes=False, recalcTimestamp=False)
    notices = family.licence_text(cache).partition("PREAMBLE")[0] + str(
        font["name"].getDebugName(0)
    )
    # The OFL lets a font with a reserved name be recompressed, but not cut down under that name.
    if not re.search("reserved", notices.lower().replace("rights reserved", "")):
        if family.japanese or source.suffix == ".ttf":
            options = subset.Options(name_IDs=["*"], hinting=False, notdef_outline=True)
            options.layout_features += ["palt", "lnum", "tnum"]
            cutter = subset.Subsetter(options)
            cutter.populate(unicodes=ALPHABETS + (everyday_japanese() if family.japanese else []))
            cutter.subset(font)
        else:
            shutil.copyfile(source, family.path)
            return
    font.flavor = "woff2"
    font.save(family.path)


def main(cache: Path) -> None:
    FOLDER.mkdir(exist_ok=True)
    for family in read_families():
        if not family.path.exists():
            convert(family, cache)
        family.path.with_suffix(".txt").write_text(family.licence_text(cache), encoding="utf-8")


if __name__ == "__main__":
    typer.run(main)
