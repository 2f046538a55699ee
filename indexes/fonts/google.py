"""What npm's metadata packages say of each Google Fonts family: terms, scripts and addresses."""

import json
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote_plus

from fontsearch.fontfiles.licences import recognise
from fontsearch.tags import family_key
from indexes.packages import npm_package

METADATA = "google-font-metadata@6.0.8"
ADDRESSES = "@expo-google-fonts/dev@0.4.83"
FONTSOURCE_VERSION = "5.3.0"

NOTES = tomllib.loads(Path(__file__).with_name("families.toml").read_text(encoding="utf-8"))
SUCCESSORS: dict[str, str] = {
    family_key(former): name
    for name, formers in NOTES["former_names"].items()
    for former in formers
}


class Style(NamedTuple):
    weight: int
    italic: bool

    def distance(self, other: "Style") -> tuple[bool, int, int]:
        return self.italic != other.italic, abs(self.weight - other.weight), self.weight


REGULAR = Style(400, False)


@dataclass
class Listing:
    name: str
    addresses: dict[Style, str] = field(default_factory=dict)
    category: str | None = None
    scripts: list[str] = field(default_factory=list)
    served: dict[str, str] = field(default_factory=dict)
    """CSS Unicode ranges, by script or by numbered slice. The font may lack much of them."""
    axes: dict[str, tuple[float, float]] = field(default_factory=dict)
    axis_defaults: dict[str, float] = field(default_factory=dict)
    license: str | None = None
    copyright: str | None = None
    slug: str = ""
    release: str | None = None
    """The one that the metadata describes, such as v35."""

    @property
    def page(self) -> str:
        return f"https://fonts.google.com/specimen/{quote_plus(self.name)}"

    def nearest(self, style: Style) -> Style:
        return min(self.addresses, key=lambda served: served.distance(style))

    def served_characters(self, script: str | None = None) -> set[int]:
        ranges = self.served.get(script, "") if script else ",".join(self.served.values())
        spans = re.findall(r"U\+(\w+)(?:-(\w+))?", ranges)
        return {p for a, b in spans for p in range(int(a, 16), int(b or a, 16) + 1)}

    def describe(self, family: dict[str, Any], served: dict[str, str]) -> None:
        self.name, self.slug, self.release = family["family"], family["id"], family["version"]
        self.category, self.scripts, self.served = family["category"], family["subsets"], served

    def settle_terms(self, otherwise: str | None, cache: Path) -> None:
        """The terms of the release at `addresses`, which may be newer than the metadata.

        Google moves families to the OFL and never off it, so only the others are looked up again.
        """
        self.license = self.license or otherwise
        newer = any(f"/{self.release}/" not in url for url in self.addresses.values())
        if newer and self.license not in ("OFL-1.1", None):
            package = npm_package(f"@fontsource/{self.slug}@{FONTSOURCE_VERSION}", cache)
            stated = _read(package / "metadata.json")
            if not all(f"/{stated['version']}/" in url for url in self.addresses.values()):
                raise SystemExit(
                    f"{self.slug}: its terms are out of date; raise FONTSOURCE_VERSION"
                )
            self.license = recognise(stated["license"]["type"])
            self.copyright = _first_notice(stated["license"]["attribution"])


def read_listings(cache: Path, packages: dict[str, Path]) -> dict[str, Listing]:
    """Every text family that has an address, by `family_key`.

    One that is newer than the metadata is described by its Fontsource package among `packages`.
    """
    listings = _with_addresses(cache)
    data = npm_package(METADATA, cache) / "data"
    terms, variable = _read(data / "licenses.json"), _read(data / "variable.json")
    described = _read(data / "google-fonts-v2.json")
    renamed = {slug: each for slug, each in terms.items() if slug not in described}
    for slug, family in described.items():
        listing = listings[family_key(family["family"])]
        listing.describe(family, family["unicodeRange"])
        if slug in terms:
            listing.license = recognise(terms[slug]["license"]["type"])
            listing.copyright = _first_notice(terms[slug]["original"])
        else:
            listing.license = _series_licence(slug, renamed)
        for tag, axis in variable.get(slug, {}).get("axes", {}).items():
            if tag != "ital":
                listing.axes[tag] = float(axis["min"]), float(axis["max"])
                listing.axis_defaults[tag] = float(axis["default"])
    for key, folder in packages.items():
        if not listings[key].release:
            stated = _read(folder / "metadata.json")
            listings[key].describe(stated, _read(folder / "unicode.json"))
            listings[key].license = recognise(stated["license"]["type"])
    return {
        key: listing
        for key, listing in sorted(listings.items())
        if key not in SUCCESSORS and not listing.name.startswith(tuple(NOTES["not_text"]))
    }


def _with_addresses(cache: Path) -> dict[str, Listing]:
    exports = (npm_package(ADDRESSES, cache) / "index.js").read_text(encoding="utf-8")
    listings = {family_key(name): Listing(name) for name in NOTES["spellings"]}
    # A name that starts with a digit has "font" before it.
    pattern = r"const (?:font)?(\w+?)_(\d+)[A-Za-z]+(_Italic)? = '(.+?)'"
    for joined, weight, italic, url in re.findall(pattern, exports):
        name = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", joined)
        listing = listings.setdefault(family_key(name), Listing(name))
        listing.addresses[Style(int(weight), bool(italic))] = url
    return listings


def _series_licence(slug: str, renamed: dict[str, Any]) -> str | None:
    """The list of terms spells some names out: Playwrite AR is there as Playwrite Argentina."""
    series = slug.partition("-")[0]
    stated = {
        each["license"]["type"] for name, each in renamed.items() if series in name.split("-")
    }
    return recognise(stated.pop()) if len(stated) == 1 else None


def _first_notice(notices: str) -> str:
    """The notice is repeated for each further file, after the file's name."""
    return re.split(r" \S+\.ttf: ", notices)[0]


def _read(path: Path) -> Any:
    return json.loads(path.read_bytes())
