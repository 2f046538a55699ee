"""Find the files in which a family's letters can be seen."""

import re
import tomllib
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Literal

from fontTools.ttLib import TTFont
from PIL.ImageFont import FreeTypeFont, Layout

from fontsearch.fontfiles import ink
from fontsearch.fontfiles.naming import style_name
from fontsearch.fontfiles.opening import open_face, open_font
from fontsearch.records import FontFile
from fontsearch.tags import family_key
from indexes.fonts.google import NOTES, REGULAR, Listing, Style, read_listings
from indexes.labels.specimens import read_google_families
from indexes.packages import debian_package, npm_package

PINS = tomllib.loads(Path(__file__).with_name("packages.toml").read_text(encoding="utf-8"))

_EXPO = re.compile(r".+_(\d+)[A-Za-z]+(_Italic)?\.ttf")
_FONTSOURCE = r"{}-(.+)-(\d+|wght)-(?:normal|(italic))\.woff2"
_DEBIAN_STYLES = {
    family_key(style_name(weight, italic)): Style(weight, italic)
    for weight in range(100, 1000, 100)
    for italic in (False, True)
}


@dataclass(frozen=True)
class Source:
    """A file that holds one style, or every weight of one slant."""

    path: Path
    origin: Literal["npm", "ascii", "debian"]
    weight: int | None = None
    """None where only the file tells."""
    italic: bool = False
    part: str | None = None
    """The script or the numbered slice that it is cut to."""

    @cached_property
    def tables(self) -> TTFont:
        return TTFont(self.path, lazy=True)

    @cached_property
    def axes(self) -> dict[str, tuple[float, float]]:
        if self.weight or "fvar" not in self.tables:
            return {}
        return {axis.axisTag: (axis.minValue, axis.maxValue) for axis in self.tables["fvar"].axes}

    @cached_property
    def characters(self) -> list[int]:
        font = open_face(self.path, 0, ink.PROBE_SIZE, Layout.BASIC)
        return ink.drawn_characters(self.tables, font)


class Sources:
    """One family's files, the fullest first."""

    def __init__(self, listing: Listing, files: list[Source]) -> None:
        self.listing, self.files = listing, files

    def find(self, style: Style, script: str) -> Source | None:
        fitting = (each for each in self.files if each.part in (None, script))
        return next((each for each in fitting if self._holds(each, style)), None)

    def instance(self, source: Source, style: Style) -> FontFile:
        """At the axes of the static file that Google serves."""
        wanted = self.listing.axis_defaults | {"wght": style.weight}
        axes = {
            tag: min(max(wanted[tag], least), most)
            for tag, (least, most) in source.axes.items()
            if tag in wanted
        }
        # The styles of one package draw the same characters, and finding those is slow.
        kin = (
            each for each in self.files if (each.origin, each.part) == (source.origin, source.part)
        )
        return FontFile(axes=axes, characters=next(kin).characters)

    def open(self, style: Style, script: str, size: int) -> tuple[FreeTypeFont, list[int]] | None:
        """The font for drawing, and its characters."""
        if source := self.find(style, script):
            file = self.instance(source, style)
            return open_font(source.path, file, size), file.characters
        return None

    def _holds(self, source: Source, style: Style) -> bool:
        if source.weight:
            return self.listing.nearest(Style(source.weight, source.italic)) == style and (
                Style(source.weight, source.italic) == style or len(self.listing.addresses) == 1
            )
        if "wght" in source.axes:
            least, most = source.axes["wght"]
            slanted = self.listing.nearest(Style(400, source.italic)).italic
            return style.italic == slanted and least <= style.weight <= most
        return self.listing.nearest(Style(source.tables["OS/2"].usWeightClass, False)) == style


@cache
def _npm_packages(cache: Path) -> dict[str, Path]:
    """Their folders, by `family_key`."""
    folders = (npm_package(pinned, cache) for pinned in PINS["npm"])
    return {family_key(folder.name): folder for folder in folders}


def read_sources(data: Path, cache: Path) -> dict[str, Sources]:
    """For every family of the catalogue, by `family_key`."""
    found, listings = _find(data, cache), read_listings(cache, _npm_packages(cache))
    return {key: Sources(listing, found.get(key, [])) for key, listing in listings.items()}


def _find(data: Path, cache: Path) -> dict[str, list[Source]]:
    found: dict[str, list[Source]] = defaultdict(list)
    for key, folder in _npm_packages(cache).items():
        found[key] += sorted(_in_npm(folder), key=_regular_first)
    successors = {former: name for name, former in NOTES["seen_as"].items()}
    for row in read_google_families(data):
        key = family_key(successors.get(row["family"], row["family"]))
        found[key].append(Source(data / "google-fonts" / row["file"], "ascii", part="latin"))
    for package in PINS["debian"]:
        named = map(_in_debian, sorted(debian_package(package, cache).rglob("*.[ot]tf")))
        for key, source in sorted(named, key=lambda pair: _regular_first(pair[1])):
            found[key].append(source)
    return found


def _regular_first(source: Source) -> tuple[bool, int, int]:
    return Style(source.weight or 400, source.italic).distance(REGULAR)


def _in_npm(folder: Path) -> list[Source]:
    found = []
    sliced = re.compile(_FONTSOURCE.format(re.escape(folder.name)))
    for path in sorted([*folder.rglob("*.ttf"), *folder.glob("files/*.woff2")]):
        if match := _EXPO.fullmatch(path.name):
            found.append(Source(path, "npm", int(match[1]), bool(match[2])))
        elif match := sliced.fullmatch(path.name):
            weight = None if match[2] == "wght" else int(match[2])
            found.append(Source(path, "npm", weight, bool(match[3]), match[1]))
    return found


def _in_debian(path: Path) -> tuple[str, Source]:
    family, _, ending = path.stem.rpartition("-")
    if style := _DEBIAN_STYLES.get(family_key(ending)):
        return family_key(family), Source(path, "debian", *style)
    return family_key(path.stem.removesuffix("Regular")), Source(path, "debian", *REGULAR)
