"""Recognise font licences, and say what they are known to allow. When in doubt: unknown."""

import re
from functools import lru_cache

PERSONAL = "Personal use only"
FREEWARE = "Free for commercial use"
SITE_COMMERCIAL = "1001Fonts Free For Commercial Use License"
SITE_PERSONAL = "1001Fonts Free For Personal Use License"

# The first match wins, so a licence comes before any other that its own text mentions. Patterns
# meet lower-case text in which each run of spaces, hyphens and underscores is one space.
_NAMED = {
    SITE_PERSONAL: r"1001 ?fonts free for personal use|1001fonts\.com/licenses/ffp\b",
    SITE_COMMERCIAL: r"1001 ?fonts free for commercial use|1001fonts\.com/licenses/ffc\b",
    "MPL-2.0": r"^mozilla public licen[sc]e,? (version |v)?2|^mpl 2",
    "GFDL": r"^gnu free documentation licen[sc]e|^gfdl",
    "OFL-1.0": r"open font licen[sc]e,? (version |v)?1\.0|^ofl 1\.0",
    "OFL-1.1": r"open ?font ?licen[sc]e|sil\.org/ofl|\bsil ofl\b|^ofl\b|\bofl,? v?1\.1|"
    r"under the ofl\b",
    "Ubuntu-font-1.0": r"ubuntu font (licen[sc]e|1\.0)|^ufl\b",
    "Apache-2.0": r"apache (licen[sc]e,? )?(version |v)?2|apache\.org/licenses|^apache2?$",
    "IPA": r"ipa font licen[sc]e|^ipa$",
    "Bitstream-Vera": r"bitstream vera|dejavu\.sourceforge\.net/wiki/index\.php/license",
    "LPPL-1.3c": r"gust font licen[sc]e|latex project public licen[sc]e|^lppl 1\.3c$",
    "mplus": r"unlimited permission is granted to use, copy, and distribute|^mplus$",
    "MIT": r"\bmit licen[sc]e|^mit$|to deal in the software without restriction",
    "CC0-1.0": r"\bcc0\b|creativecommons\.org/publicdomain/zero|creative commons zero",
    "Unlicense": r"unlicense\.org|^unlicense$",
    "WTFPL": r"\bwtfpl\b",
}
_CREATIVE_COMMONS = re.compile(
    r"(?:creativecommons\.org/licenses/|\bcc )(by(?: nc)?(?: sa| nd)?)\b[ /]?(\d\.\d)?"
)
_GNU = re.compile(r"gnu (lesser |library |affero )?general public licen[sc]e|\b([la])?gpl(v?\d|\b)")
_GNU_VERSION = re.compile(r"(?:version |gpl ?v?)([23])(\.1)?\b")
_BOTH_USES = re.compile(
    r"(personal|non ?commercial)( use)?,? (and|&|or|as well as) (for )?commercial|"
    r"commercial(ly)?( use)? (and|&|or) (for )?(personal|non ?commercial)"
)
_RESTRICTED = re.compile(
    r"personal ?use ?only|only (free )?for personal|for personal (use|purposes?|projects?)\b|"
    r"\bnon ?commercial|\bno commercial|\bnot (\w+ ){0,3}for (any )?commercial|"
    r"commercial (use|usage)[^.!]{0,20}(prohibited|forbidden|not allowed|not permitted|requires)|"
    r"(buy|purchase)[^.!]{0,30}commercial|商用利用は?(不可|禁止)"
)
_FREE = re.compile(r"free for (both )?(commercial|either) (use|projects|purposes)")
_HEDGED = re.compile(r"\b(not|if|only|after|when|except|unless|but|buy|purchase|donat\w+|demo)\b")
_PUBLIC_DOMAIN = re.compile(
    r"^public domain\.?$|(released|placed|dedicated) (in|into|to) the public domain"
)

_SUBSETS_ALLOWED = {
    *("OFL-1.0", "OFL-1.1", "Ubuntu-font-1.0", "Apache-2.0", "Bitstream-Vera", "LPPL-1.3c"),
    *("IPA", "mplus", "MIT", "CC0-1.0", "Unlicense", "WTFPL", "Public domain"),
}
_RESTRICTED_EMBEDDING, _NO_SUBSETTING, _BITMAPS_ONLY = 0x0002, 0x0100, 0x0200


@lru_cache(maxsize=256)
def recognise(text: str) -> str | None:
    """The licence that a name, an address or a whole text states: an SPDX id where one exists."""
    text = re.sub(r"[\s_-]+", " ", text.lower()).strip()
    named = next((name for name, sign in _NAMED.items() if re.search(sign, text)), None)
    if named in (SITE_PERSONAL, SITE_COMMERCIAL):
        return named
    if commons := _CREATIVE_COMMONS.search(text):
        terms = "-".join(filter(None, ["CC", *commons[1].upper().split(), commons[2]]))
        if "-NC" in terms or not named:
            return terms
    # The GNU and IPA licences speak of "noncommercial" use without limiting anyone to it.
    if not named and (gnu := _GNU.search(text)):
        kind = (gnu[1] or gnu[2] or "")[:1].upper() + "GPL"
        version = _GNU_VERSION.search(text)
        return f"{kind}-{version[1]}{version[2] or '.0'}" if version else kind
    text = _BOTH_USES.sub("either", text)
    if named != "IPA" and _RESTRICTED.search(text):
        return PERSONAL
    if named or _HEDGED.search(text):
        return named
    if _PUBLIC_DOMAIN.search(text):
        return "Public domain"
    return FREEWARE if _FREE.search(text) else None


def allows_commercial_use(licence: str | None) -> bool | None:
    """Whether work set in the font may be sold. None when the licence is not known to say."""
    known = recognise(licence or "")
    if known is None:
        return None
    return known not in (PERSONAL, SITE_PERSONAL) and "-NC" not in known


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
