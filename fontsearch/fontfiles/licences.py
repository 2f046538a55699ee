"""Recognise font licences, and say what they are known to allow. When in doubt: unknown."""

import re

from fontsearch.fontfiles.licence_names import SITE_COMMERCIAL as SITE_COMMERCIAL
from fontsearch.fontfiles.licence_names import SITE_PERSONAL as SITE_PERSONAL
from fontsearch.fontfiles.notices import read_notice

_SUBSETS_ALLOWED = {
    *("OFL-1.0", "OFL-1.1", "Ubuntu-font-1.0", "Apache-2.0", "Bitstream-Vera", "LPPL-1.3c"),
    *("IPA", "mplus", "MIT", "BSD", "CC0-1.0", "Unlicense", "WTFPL", "Public domain"),
}
_RESTRICTED_EMBEDDING, _NO_SUBSETTING, _BITMAPS_ONLY = 0x0002, 0x0100, 0x0200


def recognise(text: str) -> str | None:
    """The licence that a name, an address or a whole text states: an SPDX id where one exists."""
    notice = read_notice(text)
    return notice.ban or notice.grant


def allows_commercial_use(licence: str | None) -> bool | None:
    """Whether work set in the font may be sold. None when the licence is not known to say."""
    notice = read_notice(licence or "")
    return False if notice.ban else True if notice.grant else None


def allows_embedding(licence: str | None, fs_type: int = 0) -> bool:
    """Whether a subset of the font is known to be allowed inside a subtitle file or a video.

    Anyone can lift the font out of such a file, so the licence must allow changed copies to be
    passed on, and the font's own embedding bits must not object.
    """
    known = recognise(licence or "") or ""
    free = known in _SUBSETS_ALLOWED or bool(re.fullmatch(r"CC-BY(-SA)?(-\d\.\d)?", known))
    # When several of the low bits are set, the most permissive one holds.
    locked = fs_type & 0x000E == _RESTRICTED_EMBEDDING
    return free and not locked and not fs_type & (_NO_SUBSETTING | _BITMAPS_ONLY)
