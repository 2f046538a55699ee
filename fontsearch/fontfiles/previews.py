"""Bundled fonts are previews: one style of a family, mostly with fewer characters."""

from pathlib import Path

from fontsearch.records import FontFile
from fontsearch.storage import bundled


def is_preview(file: FontFile | None) -> bool:
    return bool(file and file.path and Path(file.path).is_relative_to(bundled("")))
