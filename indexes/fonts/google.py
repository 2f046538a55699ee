"""What npm's metadata packages say of each Google Fonts family: terms, scripts and addresses."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote_plus

from msgspec.structs import replace

from fontsearch.fontfiles.coverage import from_ranges, to_ranges
from fontsearch.fontfiles.licences import recognise
from fontsearch.fontfiles.naming import style_name
from fontsearch.records import FontFile
from fontsearch.tags import family_key
from indexes.packages import npm_package

METADATA = "google-font-metadata@6.0.8"
ADDRESSES = "@expo-google-fonts/dev@0.4.83"
FONTSOURCE_VERSION = "5.3.0"

_KANA = "3001-3002,300c-300f,3041-3093,30a1-30f6,30fb-30fc,ff01,ff08-ff09,ff1f"
# Google's own ranges are those it would serve if the font had them. These are safer to promise.
_EVERYDAY = {
    "latin": "a1-ac,ae-ff,152-153,2013-2014,2018-201a,201c-201e,2022,2026",
    "latin-ext": "100-107,10a-113,116-11b,11e-123,141-148,150-15b,15e-165,16e-173,178-17e",
    "vietnamese": "102-103,110-111,128-129,168-169,1a0-1a1,1af-1b0,1ea0-1ef9",
    "cyrillic": "401-40c,40e-44f,451-45c,45e-45f",
    "greek": "386,388-38a,38c,38e-3a1,3a3-3ce",
    "japanese": _KANA,
    "korean": "ac00-d7a3",
    "cyrillic-ext": "",
    "greek-ext": "",
    "math": "",
    "symbols": "",
}
_HAN, _HAN_SLICES = "3001-3002,3005,4e00-9fff,ff01-ff5e", 70


@dataclass
class Listing:
    page: str | None = None
    license: str | None = None
    scripts: list[str] = field(default_factory=list)
    ranges: list[str] = field(default_factory=list)
    addresses: dict[tuple[int, bool], str] = field(default_factory=dict)
    """By weight and slant."""
    slug: str = ""
    release: str | None = None
    """The one that the metadata describes, such as v35."""
    copyright: str | None = None

    def settle_terms(self, otherwise: str | None, cache: Path) -> None:
        """The terms of the release at `addresses`, which may be newer than the metadata.

        Google moves families to the OFL and never off it, so only the others are looked up again.
        """
        self.license = self.license or otherwise
        newer = any(f"/{self.release}/" not in url for url in self.addresses.values())
        if newer and self.license != "OFL-1.1":
            package = npm_package(f"@fontsource/{self.slug}@{FONTSOURCE_VERSION}", cache)
            stated = json.loads((package / "metadata.json").read_bytes())
            if not all(f"/{stated['version']}/" in url for url in self.addresses.values()):
                raise SystemExit(
                    f"{self.slug}: its terms are out of date; raise FONTSOURCE_VERSION"
                )
            self.license = recognise(stated["license"]["type"])
            # The notice is repeated for each further file, after the file's name.
            self.copyright = re.split(r" \S+\.ttf: ", stated["license"]["attribution"])[0]

    def listed(self, file: FontFile) -> FontFile:
        """The style under the name, weight and address of the nearest that Google serves."""
        weight, italic = min(
            self.addresses,
            key=lambda style: (style[1] != file.italic, abs(style[0] - file.weight)),
            default=(file.weight, file.italic),
        )
        url = self.addresses.get((weight, italic))
        return replace(file, style=style_name(weight, italic), weight=weight, url=url)

    def characters(self, drawn: list[int]) -> list[int]:
        """What was seen to draw, and what the whole file is expected to add."""
        spans = [
            part.split("-") for part in re.findall("[0-9a-f-]+", ",".join(self.ranges).lower())
        ]
        expected = (p for span in spans for p in range(int(span[0], 16), int(span[-1], 16) + 1))
        return to_ranges([*from_ranges(drawn), *(point for point in expected if point > 0xA0)])


def read_listings(cache: Path) -> dict[str, Listing]:
    """By `family_key`."""
    data = npm_package(METADATA, cache) / "data"
    terms = json.loads((data / "licenses.json").read_bytes())
    listings = {}
    for name, family in json.loads((data / "google-fonts-v2.json").read_bytes()).items():
        scripts, served = family["subsets"], family["unicodeRange"]
        ranges = [_EVERYDAY.get(script, served.get(script, "")) for script in scripts]
        ideographs = any(script.startswith(("japanese", "chinese")) for script in scripts)
        listings[family_key(family["family"])] = Listing(
            f"https://fonts.google.com/specimen/{quote_plus(family['family'])}",
            recognise(terms[name]["license"]["type"]) if name in terms else None,
            scripts,
            ranges + [_HAN] * (ideographs and len(served) >= _HAN_SLICES),
            slug=name,
            release=family["version"],
        )
    exports = (npm_package(ADDRESSES, cache) / "index.js").read_text(encoding="utf-8")
    for name, weight, italic, url in re.findall(
        r"const (\w+?)_(\d+)[A-Za-z]+(_Italic)? = '(.+?)'", exports
    ):
        listings.setdefault(family_key(name), Listing()).addresses[int(weight), bool(italic)] = url
    return listings
