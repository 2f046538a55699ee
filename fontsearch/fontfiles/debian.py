"""The licence that Debian and its derivatives record for a font that one of their packages holds.

Only the machine-readable form of /usr/share/doc/PACKAGE/copyright is read. Its patterns name source
files, not installed ones, so all the licences that might cover the font must be known.
"""

import os
import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from fontsearch.fontfiles.licences import allows_commercial_use, allows_embedding, recognise

_FIELD = re.compile(r"^(Files|License):(.*(?:\n[ \t].*)*)", re.M)
_PACKAGING = re.compile(r"^debian/|appstream|\.(metainfo|appdata)\.xml$")
# "Or later" and exceptions only add rights.
_ADDED_RIGHTS = r"(\+|[ _]with[ _-]|-only).*"
_OWN_NAMES = {"expat": "MIT", "sil-1.1": "OFL-1.1", "ipa-1": "IPA"}


def packaged_licence(path: Path) -> str | None:
    root, found, rest = path.absolute().as_posix().rpartition("/usr/share/")
    package = found and _owners(Path(f"{root}/")).get(found + rest)
    return _licence_in(Path(f"{root}/usr/share/doc", package, "copyright")) if package else None


@lru_cache(8)
def _owners(root: Path) -> dict[str, str]:
    """Each installed file's package. Only font packages count: a program's licence is its own."""
    owners: dict[str, str] = {}
    for pattern in ("fonts-*.list", "ttf-*.list"):
        for listing in (root / "var/lib/dpkg/info").glob(pattern):
            with suppress(OSError):
                owners |= dict.fromkeys(os.fsdecode(listing.read_bytes()).split("\n"), listing.stem)
    return owners


@lru_cache(64)
def _licence_in(path: Path) -> str | None:
    """The strictest of those that the file gives, if each allows paid work."""
    try:
        text = path.read_text("utf-8", "replace")
    except OSError:
        return None
    required: list[str | None] = []
    for paragraph in re.split(r"\n\s*\n", text) if text.startswith("Format") else ():
        fields = dict(_FIELD.findall(paragraph))
        if not all(map(_PACKAGING.search, fields.get("Files", "").split())):
            stated = fields.get("License", "").partition("\n")[0]
            required += map(_first_known, stated.split(" and "))
    if not required or None in required:
        return None
    # Of several lenient ones, that which was written for fonts is the font's.
    return min(required, key=lambda name: (allows_embedding(name), "OFL" not in str(name)))


def _first_known(choices: str) -> str | None:
    names = (re.sub(_ADDED_RIGHTS, "", each).strip(" ,") for each in choices.split(" or "))
    known = (recognise(_OWN_NAMES.get(name.lower(), name)) for name in names)
    return next(filter(allows_commercial_use, known), None)
