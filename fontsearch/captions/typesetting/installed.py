"""Fonts from outside the library: those installed on this machine, and the bundled emoji."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from itertools import count
from pathlib import Path

from PIL.ImageFont import FreeTypeFont, Layout

from fontsearch.fontfiles import coverage
from fontsearch.fontfiles.folders import font_paths
from fontsearch.fontfiles.opening import rewritten
from fontsearch.records import Font
from fontsearch.storage import bundled

INSTALLED = "installed:"
"""How the id of such a font starts."""
_PLAIN_STYLES = ("medium", "regular", "book", "normal", "roman")
_MOST_PROBED = 12
_UNMAPPED = "\U0010fffe"  # No font has it, so it draws the missing-glyph box.
# How the faces of one East Asian family are named, by an encoding of the region.
_REGIONS = {"cp932": "JP", "gb2312": "SC", "big5": "TC", "euc_kr": "KR"}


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


@lru_cache(256)
def _faces(characters: str) -> list[tuple[Path, int]]:
    """Files and face numbers that seem to have the characters. Fontconfig knows without a look."""
    if not (program := shutil.which("fc-list")):
        return [
            (path, face)
            for path, face, font in _opened()
            if all(_has(font, char) for char in characters[-_MOST_PROBED:])
        ]
    charset = " ".join(f"{ord(char):x}" for char in characters)
    command = [program, "--format", r"%{index} %{file}\n", f":outline=true:charset={charset}"]
    listed = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL).stdout
    rows = (os.fsdecode(line).partition(" ") for line in listed.splitlines())
    # The upper bits number a variable font's instances.
    return sorted({(Path(path), int(face) & 0xFFFF) for face, _, path in rows if face.isdigit()})


def _folders() -> list[Path]:
    if sys.platform == "win32":
        places = ("WINDIR", "Fonts"), ("LOCALAPPDATA", "Microsoft/Windows/Fonts")
        return [Path(os.environ[name], rest) for name, rest in places if name in os.environ]
    names = "/usr/share/fonts /usr/local/share/fonts ~/.local/share/fonts ~/.fonts"
    if sys.platform == "darwin":
        names = "/System/Library/Fonts /Library/Fonts ~/Library/Fonts"
    return [Path(name).expanduser() for name in names.split()]


def _opened() -> Iterator[tuple[Path, int, FreeTypeFont]]:
    for path in (path for each in _folders() if each.is_dir() for path in font_paths(each)):
        # Opening fails after a collection's last face.
        with suppress(OSError):
            for face in count():
                yield path, face, FreeTypeFont(path, 12, face, layout_engine=Layout.BASIC)


def _has(font: FreeTypeFont, char: str) -> bool:
    try:
        return bytes(font.getmask(char)) != bytes(font.getmask(_UNMAPPED))
    except OSError:
        return False


@cache
def _name(path: Path, face: int) -> tuple[str, str] | None:
    try:
        family, style = FreeTypeFont(path, 12, face, layout_engine=Layout.BASIC).getname()
    except OSError:
        return None
    # A last-resort font maps every character to a box.
    usable = family and "lastresort" not in family.lower().replace(" ", "")
    return (family or "", style or "") if usable else None


@cache
def _read(path: Path, number: int) -> Font | None:
    """The face's plainest style, with its licence, as `index` would read it."""
    from fontsearch.fontfiles.reading import distance_from_regular, read_data, read_path

    try:
        # A collection may hold ten large fonts, and one is wanted.
        alone = (
            rewritten(path, number, lambda font: None)
            if path.suffix.lower() in (".ttc", ".otc")
            else None
        )
    except OSError:
        return None
    faces = (read_data(alone, path.name) if alone else read_path(path)).faces
    if not faces:
        return None
    face = min(faces, key=lambda face: distance_from_regular(face.file))
    face.file.path, face.file.face = str(path), number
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
