"""Name a family's designer, from whichever source has the name."""

import re

LONGEST = 120

_WORD = r"[A-ZÀ-ÞŁ](?:\.|[\w'’-]+)"
_PERSON = rf"{_WORD}(?: (?:(?:de|del|van|von|der|da) )*{_WORD}){{1,3}}"
_PEOPLE = rf"{_PERSON}(?:(?:,| and|, and) {_PERSON})*"
_CREDIT = re.compile(rf"(?:[Dd]esigned|created|developed|project is led) by ({_PEOPLE})")
_ANOTHER_FACE = re.compile("based|inspir|reviv|origin|interpret|version|Latin|companion", re.I)
_HOLDER = re.compile(
    r"Copyright[\s\d,:–-]*(?:\(c\)|©)?[\s\d,–-]*(?:by )?([^\W\d].+?)"
    r"(?:[,.]? (?:with|All rights)|,| [(<]|\.?$)",
    re.I,
)


def designer(family: str, in_file: str | None, description: str, notice: str | None) -> str | None:
    """As a file says, or the maker's description, or else whoever holds the copyright."""
    found = in_file or _credited(family, description) or _holder(family, notice or "")
    return found and found[:LONGEST]


def _credited(family: str, description: str) -> str | None:
    """Not in a sentence that may be about the face that this one follows."""
    sentences = re.split(r"(?<=\w\w)\.\s", description)
    subjects = family.split()[0], f"The {family.split()[0]}", "Designed by", "It ", "The project"
    own = (s for s in sentences if s.startswith(subjects) and not _ANOTHER_FACE.search(s))
    return next((match[1] for match in map(_CREDIT.search, own) if match), None)


def _holder(family: str, notice: str) -> str | None:
    match = _HOLDER.match(notice)
    nameless = not match or re.search(f"project|authors|{re.escape(family)}", match[1], re.I)
    return match[1] if match and not nameless else None
