"""The labelled specimens: which font file, at which axes, in which script."""

import csv
import json
from dataclasses import dataclass
from pathlib import Path

from PIL.ImageFont import FreeTypeFont

from fontsearch.fontfiles.opening import open_font
from fontsearch.records import FontFile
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
