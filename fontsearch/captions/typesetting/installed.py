"""Fonts from outside the library: those installed on this machine, and the bundled emoji."""

from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

from fontsearch.fontfiles import coverage
from fontsearch.fontfiles.opening import stated_name
from fontsearch.fontfiles.system import faces_with
from fontsearch.records import Font
from fontsearch.storage import bundled

INSTALLED = "installed:"
"""How the id of such a font starts."""
_PLAIN_STYLES = ("medium", "regular", "book", "normal", "roman")
# How the faces of one East Asian family are named, by an encoding of the region.
_REGIONS = {"cp932": "JP", "gb2312": "SC", "big5": "TC", "euc_kr": "KR"}
_faces = lru_cache(256)(faces_with)


def installed_fonts(text: str, family: str | None = None) -> Iterator[Font]:
    """The fonts that draw all of `text`, plainest first. Each is read only when it is reached.

    With `family`, only the fonts of that name.
    """
    characters = "".join(map(chr, sorted(coverage.needed(text))))
    region = _region(characters)
    named = [(*name, *place) for place in _faces(characters) if (name := _name(*place))]

    def oddness(candidate: tuple[str, str, Path, int]) -> tuple[object, ...]:
        name, style, *_ = candidate
        words = name.lower().split()
        plain = style.lower() in _PLAIN_STYLES
        other_region = bool({*_REGIONS.values(), "HK"}.intersection(name.split()) - {region})
        return (
            name != family,
            not plain,
            "mono" in words or "unifont" in words,
            other_region,
            "serif" in words,
            words[:2] != ["noto", "sans"],
            len(words),
            candidate,
        )

    for *_, path, face in sorted(named, key=oddness):
        font = _read(path, face)
        if font and family and font.name != family:
            return
        if font and coverage.draws(font.files[0].characters, characters):
            yield font


def emoji_font() -> Font | None:
    return _read(bundled("emoji") / "noto-emoji.woff2", 0)


def _region(characters: str) -> str:
    """Of the encoding that has the most of them."""
    if any("가" <= char <= "힣" for char in characters):
        return "KR"
    return _REGIONS[
        min(_REGIONS, key=lambda codec: characters.encode(codec, "replace").count(b"?"))
    ]


@cache
def _name(path: Path, face: int) -> tuple[str, str] | None:
    try:
        family, style = stated_name(path, face)
    except OSError:
        return None
    # A last-resort font maps every character to a box.
    usable = family and "lastresort" not in family.lower().replace(" ", "")
    return (family, style) if usable else None


@cache
def _read(path: Path, number: int) -> Font | None:
    """The face's plainest style, with its licence, as `index` would read it."""
    from fontsearch.fontfiles.reading import distance_from_regular, read_path

    faces = read_path(path, only=number).faces
    if not faces:
        return None
    face = min(faces, key=lambda face: distance_from_regular(face.file))
    return Font(
        name=face.family,
        id=INSTALLED + face.family,
        author=face.author,
        license=face.license,
        commercial=face.commercial,
        copyright=face.copyright,
        scripts=face.scripts,
        files=[face.file],
    )
