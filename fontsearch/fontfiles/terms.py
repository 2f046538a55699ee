"""Which licence a font is under: by its own word, or by a licence file that is about it."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from fontsearch.fontfiles import licences, naming
from fontsearch.fontfiles.debian import packaged_licence
from fontsearch.fontfiles.licence_names import PERSONAL, TRIAL
from fontsearch.fontfiles.neighbours import Folder, LicenceFile, Place, holds_one_family, places
from fontsearch.fontfiles.notices import Notice, read_notice, words_of

OWN_LICENCE = ".LICENSE.txt"
"""A licence file named after a font with this ending speaks for that font alone."""

_FILE_WORDS = (
    r"licen[sc](es?|ing)|copying|eula|read|me|readme|first|please|ofl|ufl|sil|open|apache|mit|gpl|"
    r"gust|ipa|ubuntu|fonts?|1001fonts|free|agreement|info|important|en|eng|english|ja|jp|txt|md|"
    r"v?\d+"
)
_COMPANY_WORDS = (
    r"the|by|and|of|inc|ltd|llc|gmbh|co|corp|corporation|company|limited|type|typefaces?|foundry|"
    r"fonts?|designs?|studios?|project|authors|contributors|copyright|c|present|\d+"
)


class Terms(NamedTuple):
    licence: str | None
    text: str | None


def font_terms(names: dict[int, str], family: str, path: Path, around: Sequence[Folder]) -> Terms:
    """`names` is the font's name table. `around` are its folder and those above, if it has any."""
    stated = names.get(naming.LICENCE)
    fields = (naming.LICENCE, naming.LICENCE_URL, naming.COPYRIGHT)
    own = read_notice("\n\n.\n\n".join(names.get(field, "") for field in fields), family)
    ban = _ban_in_name(names) or own.ban or read_notice(names.get(naming.DESCRIPTION, "")).ban
    if ban:
        return Terms(ban, stated)
    near = _nearest_files(_Font(names, family, path.stem, own), places(around))
    for file, notice in near:
        if notice.ban:
            return Terms(notice.ban, file.text)
    granted = {notice.grant: file.text for file, notice in near if notice.grant}
    if own.grant:
        return Terms(own.grant, granted.get(own.grant, stated))
    if not own.objects and not any(notice.objects for _, notice in near):
        if len(granted) == 1:
            return Terms(*granted.popitem())
        if around and not granted and (packaged := packaged_licence(path)):
            return Terms(packaged, stated)
    unclear = (file.text for file, notice in near if not notice.grant)
    return Terms(_own_words(names), next(unclear, stated))


def _ban_in_name(names: dict[int, str]) -> str | None:
    """Makers of trial fonts leave a template's licence in place and put the truth in the name."""
    for field in (naming.TYPOGRAPHIC_FAMILY, naming.FAMILY, naming.FULL_NAME):
        name = names.get(field, "")
        if re.search(r"personal[\W_]?use|non[\W_]?commercial", name, re.I):
            return PERSONAL
        # Not at the start, unless in capitals: "Trial by Fire" is only a name.
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name)
        if re.search(r"(?i:\W(demo|trial|unlicensed)\b)|^(DEMO|TRIAL)\b", spaced):
            return TRIAL
    return None


def _own_words(names: dict[int, str]) -> str | None:
    """Terms that were not recognised, unless they would pass for a licence once out of context."""
    fields = (naming.LICENCE_URL, naming.LICENCE)
    wordings = (" ".join(names.get(field, "").split())[:200] for field in fields)
    return next(
        (text for text in wordings if any(map(str.isalpha, text)) and not licences.recognise(text)),
        None,
    )


class _Font:
    def __init__(self, names: dict[int, str], family: str, stem: str, notice: Notice) -> None:
        self.family, self.stem = family, stem
        self.words = words_of(family)
        self.names = {"".join(name) for name in (self.words, *_families(notice))}
        """Its family's, and that of the project which its own notice says it is from."""
        self.holders = _holders(notice.sentences, self.words)
        makers = (names.get(field, "") for field in (naming.MAKER, naming.DESIGNER))
        self.people = self.holders + [_person(maker, self.words) for maker in makers]
        stated = names.get(naming.LICENCE) or names.get(naming.LICENCE_URL)
        self.guarded = bool(stated) or any("rights reserved" in line for line in notice.sentences)
        """It has terms of its own, so only a file that points to it can speak for it."""


def _nearest_files(font: _Font, nearest_first: Iterable[Place]) -> list[tuple[LicenceFile, Notice]]:
    """The files that are about the font, from the nearest folder where any states terms."""
    for place in nearest_first:
        files = place[-1].files()
        own = [file for file in files if len(place) == 1 and file.name == font.stem + OWN_LICENCE]
        if own:
            return [(own[0], read_notice(_verdict_in(own[0].text), font.family))]
        read = ((file, read_notice(file.text, font.family)) for file in files)
        about = [
            (file, notice)
            for file, notice in read
            if notice.grant or notice.ban or not _is_read_me(file)
            if _is_about(font, file, notice, place)
        ]
        if about:
            return about
    return []


def _verdict_in(text: str) -> str:
    """`download --out` heads the file with its verdict, and what follows may not agree with it."""
    found = re.search(r"^Licence: (.*)\n(?:.+\n)?Allowed in paid work: (.*)$", text, re.M)
    if not found:
        return text
    overruled = found[2] == "no" and licences.allows_commercial_use(found[1]) is not False
    return PERSONAL if overruled else found[1]


def _is_read_me(file: LicenceFile) -> bool:
    return bool(re.search(r"read[ _-]?me", file.name, re.I))


def _is_about(font: _Font, file: LicenceFile, notice: Notice, place: Place) -> bool:
    """Lying near a font is not enough: folders gather fonts, and projects have licences too."""
    label = [word for word in words_of(file.name) if not re.fullmatch(_FILE_WORDS, word)]
    families = [*_families(notice), *([label] if _begins(label, font.words) else [])]
    holders = _holders(notice.sentences, font.words)
    same_holder = any(_same_person(a, b) for a in [*holders, set(label)] for b in font.people)
    if holders and font.holders and not same_holder:
        return False
    if any("".join(name) in font.names for name in families):
        return True
    related = any(_begins(name, font.words) for name in families)
    if families and not related:
        return False
    if related and same_holder and not font.guarded:
        return True
    maybe_a_projects = len(place) > 1 or (notice.grant and _is_read_me(file))
    if maybe_a_projects and not (related or re.search("(?i)font|typeface", file.text)):
        return False
    anonymous = not holders and not label and not font.guarded
    return (related or same_holder or anonymous or not notice.grant) and holds_one_family(place)


def _families(notice: Notice) -> list[list[str]]:
    """The names by which a notice calls its font."""
    found = list(notice.subjects)
    for sentence in notice.sentences:
        sentence = re.sub("<.*?>", "", sentence[:1000])
        found += re.findall(r"\bthe (.{1,60}?) (?:project )?authors", sentence)
        found += re.findall(r"^(.{1,60}?) is a reserved font name", sentence)
        for listed in re.findall(r"with reserved ?font names?(.*)", sentence):
            found += re.split(r"[,;.\"“”‘']| and ", listed)
    return [words for name in found if (words := words_of(name))]


def _begins(name: list[str], family: list[str]) -> bool:
    """Whether the family is called `name`, or that and more words."""
    starts = ("".join(family[:count]) for count in range(1, len(family) + 1))
    return "".join(name) in starts


def _holders(sentences: Iterable[str], family: list[str]) -> list[set[str]]:
    sign = r"(?:copyright ?(?=©|\(c\)|\d|by\b|:)|^copyright|©|\(c\)(?= ?\d)|^\(c\))(.*)"
    stated = (holder for sentence in sentences for holder in re.findall(sign, sentence))
    return [person for holder in stated if (person := _person(holder, family))]


def _person(text: str, family: list[str]) -> set[str]:
    """The words that tell one maker from another."""
    text = re.split(r"(?i)with reserved|all rights|licensed|released|\bunder\b", text[:300])[0]
    words = words_of(re.sub(r"<.*?>|\[.*?\]|\S+@\S+", " ", text))
    return {word for word in words if not re.fullmatch(_COMPANY_WORDS, word)} - set(family)


def _same_person(first: set[str], second: set[str]) -> bool:
    shared = first & second
    return len(shared) >= 2 or (bool(shared) and shared in (first, second))
