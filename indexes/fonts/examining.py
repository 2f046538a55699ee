"""The slow part of the catalogue: read a family's files, draw them, and predict their looks.

Each step is kept in CACHE/catalogue until the files or the model change. After a change to the
code, delete that folder.
"""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

import msgspec

from fontsearch.fontfiles import naming
from fontsearch.fontfiles.coverage import draws, from_ranges, to_ranges
from fontsearch.fontfiles.reading import read_path
from fontsearch.glyphs import fingerprint
from fontsearch.glyphs.model import MODEL, NotLettersError, predict_look
from fontsearch.records import Appearance
from fontsearch.tags import family_key
from indexes.fonts import pictures
from indexes.fonts.google import REGULAR, Listing, Style
from indexes.fonts.sources import Sources

LIGHT, BOLD, HEAVIEST = Style(300, False), Style(700, False), Style(1000, False)
_NO_SPECIMEN = ("-ext", "vietnamese", "math", "symbols", "symbols2", "emoji", "hongkong")

Kept = TypeVar("Kept")


class Facts(msgspec.Struct):
    author: str | None = None
    local_names: list[str] = []
    copyright: str | None = None
    license: str | None = None
    characters: list[int] = []
    """What its files draw, so far as they are Google's own."""
    whole: bool = False
    """Whether `characters` comes from every script's file, and not only from ASCII."""
    specimens: list[pictures.Picture] = []


def ranked_styles(listing: Listing) -> list[Style]:
    """The regular, then a light, a bold, the heaviest and an italic, where the family has them."""
    regular = listing.nearest(REGULAR)
    weights = (listing.nearest(style) for style in (LIGHT, BOLD, HEAVIEST))
    lighter = [each for each in listing.addresses if not each.italic and each < regular]
    italic = listing.nearest(Style(regular.weight, True))
    return list(dict.fromkeys([regular, *sorted(lighter)[-1:], *weights, italic]))


def facts_of(family: Sources, cache: Path) -> Facts:
    return _kept(cache, family, b"facts", Facts, _read)


def looks_of(family: Sources, cache: Path) -> dict[Style, Appearance]:
    return dict(_kept(cache, family, _digest(MODEL), list[tuple[Style, Appearance]], _predict))


def fingerprint_of(family: Sources, cache: Path) -> list[float]:
    """Of the regular's Latin letters. Empty if those are not at hand."""
    return _kept(cache, family, _digest(Path(fingerprint.__file__)), list[float], _fingerprint)


@cache
def _digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


def _kept(
    cache: Path, family: Sources, step: bytes, kind: type[Kept], make: Callable[[Sources], Kept]
) -> Kept:
    inputs = repr((family.files, ranked_styles(family.listing), family.listing.scripts))
    digest = hashlib.sha256(step + inputs.encode()).hexdigest()[:16]
    path = cache / "catalogue" / f"{family_key(family.listing.name)}-{digest}.msgpack"
    if path.exists():
        return msgspec.msgpack.decode(path.read_bytes(), type=kind)
    made = make(family)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(msgspec.msgpack.encode(made))
    return made


def _read(family: Sources) -> Facts:
    listing, facts = family.listing, Facts()
    regular = listing.nearest(REGULAR)
    if latin := family.find(regular, "latin"):
        file = family.instance(latin, regular)
        facts.characters = file.characters if latin.origin != "debian" else []
        if not listing.license:
            facts.license = next((face.license for face in read_path(latin.path).faces), None)
    # Fontsource's files have lost the designer's name, which another copy may still have.
    for source in {each.origin: each for each in reversed(family.files)}.values():
        names = naming.read_names(source.tables)
        facts.author = facts.author or names.get(naming.DESIGNER) or names.get(naming.MAKER)
        facts.local_names = facts.local_names or naming.local_names(source.tables, names)
        facts.copyright = facts.copyright or names.get(naming.COPYRIGHT)
    if whole := _whole_characters(family, regular):
        facts.characters, facts.whole = whole, True
    facts.specimens = _draw(family)
    return facts


def _fingerprint(family: Sources) -> list[float]:
    regular = family.listing.nearest(REGULAR)
    if latin := family.find(regular, "latin"):
        values = fingerprint.latin_fingerprint(latin.path, family.instance(latin, regular))
        return list(values.tolist())
    return []


def _whole_characters(family: Sources, regular: Style) -> list[int]:
    parts = {each.part for each in family.files if each.origin == "npm"}
    found = filter(None, (family.find(regular, part or "latin") for part in parts))
    return to_ranges(point for source in found for point in from_ranges(source.characters))


def _draw(family: Sources) -> list[pictures.Picture]:
    """Latin in each ranked style, and the family's other scripts in the regular."""
    listing, styles = family.listing, ranked_styles(family.listing)
    wanted = [("latin", style) for style in styles]
    wanted += [
        (script, style)
        for script in listing.scripts
        if script != "latin" and not script.endswith(_NO_SPECIMEN)
        for style in (styles if script == "japanese" else styles[:1])
    ]
    drawn = []
    for script, style in wanted:
        if opened := family.open(style, script, pictures.SIZE):
            font, characters = opened
            if text := pictures.sample_text(script, characters, listing.served_characters(script)):
                webp = pictures.draw(font, characters, script, text)
                drawn.append(pictures.Picture(script, style, webp))
    return drawn


def _predict(family: Sources) -> list[tuple[Style, Appearance]]:
    """A Japanese family is judged by its Japanese letters, if those are at hand."""
    styles, looks = ranked_styles(family.listing), []
    japanese = "japanese" in family.listing.scripts and family.find(styles[0], "japanese")
    script = "japanese" if japanese and draws(japanese.characters, "あの") else "latin"
    for style in styles:
        if source := family.find(style, script):
            with suppress(NotLettersError):
                looks.append((style, predict_look(source.path, family.instance(source, style))))
    return looks
