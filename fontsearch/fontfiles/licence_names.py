"""How licences are named, linked to and quoted.

Patterns meet lower-case text in which each run of spaces, dashes and underscores is one space.
"""

import re

PERSONAL = "Personal use only"
TRIAL = "Trial version"
FREEWARE = "Free for commercial use"
PUBLIC_DOMAIN = "Public domain"
SITE_COMMERCIAL = "1001Fonts Free For Commercial Use License"
SITE_PERSONAL = "1001Fonts Free For Personal Use License"

_LICENCE = "licen[sc]e"
_VERSION = r"[ ,]*(?:version |ver\.? ?|v\.? ?)?"


def _short(word: str) -> str:
    """A word with other meanings names a licence only where nothing else can be meant."""
    return rf"(?:^|(?<=under )|(?<=under the )|(?<=: )){word}\b|\b{word}(?= (?:font )?{_LICENCE})"


NAMES = {
    SITE_PERSONAL: r"1001 ?fonts free for personal use|1001fonts\.com/licenses/ffp\b",
    SITE_COMMERCIAL: r"1001 ?fonts free for commercial use|1001fonts\.com/licenses/ffc\b",
    "OFL-1.0": rf"(?:open font {_LICENCE}(?: \(ofl\))?|\bofl){_VERSION}1\.0",
    "OFL-1.1": rf"open ?font ?{_LICENCE}|sil\.org/\S*ofl\b|\bofl(?:\b|(?=\d))",
    "Ubuntu-font-1.0": rf"ubuntu font (?:{_LICENCE}|1\.0)|" + _short("ufl"),
    "Apache-2.0": rf"apache\.org/licenses|apache{_VERSION}2|" + _short(r"apache(?! 1)"),
    "IPA": r"opensource\.org/licenses?/ipa\b|" + _short("ipa"),
    "Bitstream-Vera": r"dejavu(?:\.sourceforge\.net| fonts\.org)/wiki/(?:index\.php/)?license|"
    + _short("bitstream vera"),
    "LPPL-1.3c": rf"gust font {_LICENCE}|latex project public {_LICENCE}|\blppl\b",
    "mplus": "^mplus$",
    "MIT": r"(?:opensource|spdx)\.org/licenses?/mit\b|" + _short("mit"),
    "BSD": r"\bbsd ?[23]( clause)?\b|\b[23] clause bsd\b|" + _short("bsd"),
    "CC0-1.0": r"\bcc0\b|creativecommons\.org/publicdomain/zero|(?:creative commons|\bcc) zero",
    "Unlicense": r"unlicense\.org|" + _short("unlicense"),
    "WTFPL": r"\bwtfpl\b",
    PUBLIC_DOMAIN: "public domain",
    "MPL-2.0": rf"(?:mozilla public {_LICENCE}|\bmpl){_VERSION}2",
    "GFDL": rf"gnu free documentation {_LICENCE}|\bgfdl\b",
    FREEWARE: r"free (?:to use )?(?:for|in) (?:both )?(?:commercial|either)\b",
}
_CC_TERM = r"nc|nd|sa|non? ?commercial|share ?alike|no ?deriv\w*"
_CREATIVE_COMMONS = (
    r"(?:creativecommons\.org/licenses/|\bcc|creative commons)\W{0,3}(?:by|attribution)"
    rf"(?P<terms>(?:\W{{0,3}}(?:{_CC_TERM}))*)\b[ /)]*v?(?P<version>\d\.\d)?"
)
_GNU = (
    rf"(?:gnu )?(?P<kind>lesser |library |affero )?general public {_LICENCE}|"
    r"\b(?P<letter>[la])?gpl(?=v?\d|\b)"
)

_FONT_END = "other dealings in the font software"
_GNU_END = r"instead of this license\.(?: but first\S* please read \S+)?|all there is to it"
# How a licence's whole text begins and ends. Its clauses deny, hedge and name other licences.
WHOLE_TEXTS = [
    ("OFL-1.0", r"sil open font license version 1\.0 22 november", _FONT_END),
    ("OFL-1.1", r"(?:preamble )?the goals of the open font license", _FONT_END),
    ("Ubuntu-font-1.0", "preamble this licence allows the licensed fonts to be used", _FONT_END),
    (
        "Apache-2.0",
        r"apache license version 2\.0, january 2004",
        r"end of terms and conditions(?: appendix(?s:.{0,700}?)third party archives)?",
    ),
    ("IPA", "the licensor provides the licensed program", "under the laws of japan"),
    (
        "Bitstream-Vera",
        "permission is hereby granted, free of charge, to any person obtaining a copy of the fonts "
        r"accompanying this license \(.fonts.\) and associated documentation files \(the .font "
        r"software.\), to reproduce and distribute the (?:font software|modifications to the bit)",
        "without prior written authori[sz]ation",
    ),
    ("LPPL-1.3c", r"this is version 1\.0, dated 22 june 2009, of the gust", "20 or later"),
    (
        "mplus",
        "unlimited permission is granted to use, copy, and distribute",
        "either commercially (?:or|and) non ?commercially",
    ),
    (
        "MIT",
        "permission is hereby granted, free of charge, to any person obtaining a copy of this "
        "software and associated documentation files",
        "other dealings in the software",
    ),
    (
        "BSD",
        "redistribution and use in source and binary forms, with or without modification, are "
        "permitted provided that",
        "possibility of such damage",
    ),
    (
        PUBLIC_DOMAIN,
        r"in some countries this may not be legally possible; if so:",
        "required by law",
    ),
    ("CC0-1.0", r"creative commons legal code cc0 1\.0", "this cc0 or use of the work"),
    ("Unlicense", "this is free and unencumbered software", "other dealings in the software"),
    ("MPL-2.0", r"mozilla public license version 2\.0 1\. definitions", 'licenses", as defined by'),
    ("GFDL", r"gnu free documentation license version 1\.\d,", "their use in free software"),
    ("LGPL-2.1", r"gnu lesser general public license version 2\.1, february", "all there is to it"),
    ("LGPL-3.0", "gnu lesser general public license version 3, 29 june", "choose that version"),
    ("GPL-2.0", "gnu general public license version 2, june 1991", _GNU_END),
    ("GPL-3.0", "gnu general public license version 3, 29 june", _GNU_END),
]


def replace_names(text: str, mark: str) -> tuple[str, list[str]]:
    """The text with `mark` for each licence that it names, and those licences."""
    version = re.search(r"(?:version |gpl ?v?|\bv)([23])(\.1)?\b", text)
    found = []
    for licence, pattern in NAMES.items():
        text, count = re.subn(pattern, mark, text)
        found += [licence] * bool(count)
    found += map(_creative_commons, re.finditer(_CREATIVE_COMMONS, text))
    for gnu in re.finditer(_GNU, text):
        kind = (gnu["kind"] or gnu["letter"] or "")[:1].upper() + "GPL"
        found.append(f"{kind}-{version[1]}{version[2] or '.0'}" if version else kind)
    return re.sub(f"{_CREATIVE_COMMONS}|{_GNU}", mark, text), found


def non_commercial_commons(text: str) -> str | None:
    """A Creative Commons licence with the NC term, wherever and however the text names it."""
    named = map(_creative_commons, re.finditer(_CREATIVE_COMMONS, text))
    return next((licence for licence in named if "-NC" in licence), None)


def _creative_commons(match: re.Match[str]) -> str:
    signs = {"NC": "nc|commercial", "SA": "sa|share", "ND": "nd|deriv"}
    terms = [term for term, sign in signs.items() if re.search(sign, match["terms"])]
    return "-".join(filter(None, ["CC-BY", *terms, match["version"]]))
