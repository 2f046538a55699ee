"""The labelled specimens: which font file, at which axes, in which script."""

import csv
import json
import re
from dataclasses import dataclass
from pathlib import Path

from PIL.ImageFont import FreeTypeFont

from fontsearch.fontfiles.opening import open_font
from fontsearch.records import FontFile
from fontsearch.tags import family_key
from indexes.packages import debian_package, npm_package

LIST = Path(__file__).with_name("specimens.csv")


@dataclass(frozen=True)
class Specimen:
    number: int
    family: str
    package: str
    """`google-fonts`, `debian:NAME` or `npm:NAME@VERSION`."""
    file: str
    axes: dict[str, float]
    japanese: bool

    def path(self, data: Path, cache: Path) -> Path:
        kind, _, name = self.package.partition(":")
        if kind == "google-fonts":
            return data / kind / self.file
        return (npm_package if kind == "npm" else debian_package)(name, cache) / self.file

    def open(self, data: Path, cache: Path, size: int) -> FreeTypeFont:
        return open_font(self.path(data, cache), FontFile(axes=self.axes), size)


def read_specimens() -> list[Specimen]:
    with LIST.open(encoding="utf-8") as file:
        return [
            Specimen(
                int(row["number"]),
                row["family"],
                row["package"],
                row["file"],
                json.loads(row["axes"] or "{}"),
                row["script"] == "japanese",
            )
            for row in csv.DictReader(file)
        ]


def read_google_families(data: Path) -> list[dict[str, str]]:
    with (data / "google-fonts/families.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def family_specimens(data: Path) -> dict[str, Specimen]:
    """The plainest specimen of each family, in Japanese if it has one."""
    google = [
        Specimen(0, row["family"], "google-fonts", row["file"], {}, False)
        for row in read_google_families(data)
    ]

    def plainness(each: Specimen) -> tuple[bool, bool, bool, bool]:
        file = each.file.lower()
        return (
            not each.japanese,
            bool(each.axes),
            "italic" in file,
            not re.search("400|regular", file),
        )

    chosen: dict[str, Specimen] = {}
    for specimen in sorted([*read_specimens(), *google], key=plainness):
        chosen.setdefault(family_key(specimen.family), specimen)
    return {each.family: each for _, each in sorted(chosen.items())}
