"""Which licence a font is under."""

import re

from fontsearch.fontfiles import licences
from fontsearch.fontfiles.naming import (
    COPYRIGHT,
    DESCRIPTION,
    FAMILY,
    FULL_NAME,
    LICENCE,
    LICENCE_URL,
)


def stated_licence(names: dict[int, str]) -> str | None:
    """The licence that the font names, recognised or else in its own words."""
    # Makers of trial fonts leave a template's licence in place and put the truth in the name.
    if re.search(r"personal[ _-]?use", f"{names.get(FAMILY)} {names.get(FULL_NAME)}", re.I):
        return licences.PERSONAL
    for field in (LICENCE, LICENCE_URL, COPYRIGHT):
        if known := licences.recognise(names.get(field, "")):
            return known
    if licences.recognise(names.get(DESCRIPTION, "")) == licences.PERSONAL:
        return licences.PERSONAL
    wordings = (" ".join(names.get(field, "").split()) for field in (LICENCE_URL, LICENCE))
    return next((text[:200] for text in wordings if any(map(str.isalpha, text))), None)
