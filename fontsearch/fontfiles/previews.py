"""Bundled fonts are previews: one style of a family, mostly with fewer characters."""

import os

from fontsearch.records import FontFile
from fontsearch.storage import bundled

_BUNDLED = f"{bundled('')}{os.sep}"


def is_preview(file: FontFile | None) -> bool:
    return bool(file and file.path and file.path.startswith(_BUNDLED))
