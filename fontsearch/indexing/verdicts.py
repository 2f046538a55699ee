"""Judge again the fonts that release 0.1.0 took to allow commercial use.

It let any licence file speak for the fonts around it, and missed some bans in a font's own names.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from fontsearch.fontfiles.folders import font_paths, is_readable_name
from fontsearch.fontfiles.hashed import is_stored_name, stored_path
from fontsearch.fontfiles.licences import allows_commercial_use
from fontsearch.fontfiles.reading import read_path
from fontsearch.records import Font, FontFile
from fontsearch.storage import storable, write_bytes

CACHE = ".verdicts-1.json"
_FIRST_MODEL = 1

Licences = dict[str, str | None]
"""By the name of the stored copy."""


def with_current_verdicts(
    fonts: Sequence[Font],
    faces_of: Callable[[FontFile], list[Font]],
    origin: Path | None,
    folder: Path,
) -> list[Font]:
    """`faces_of` gives what a stored file says today. No font gains a permission."""
    doubted = {
        place: [face for file in font.files for face in faces_of(file)[:1]]
        for place, font in enumerate(fonts)
        if font.commercial and any(f.look and f.look.model == _FIRST_MODEL for f in font.files)
    }
    from_table = origin and origin.is_file() and not is_readable_name(origin.name)
    unvouched = set() if from_table else {p for p in doubted if _is_of_files_alone(fonts[p])}
    silent = [_path(face) for p in unvouched for face in doubted[p] if face.commercial is None]
    originals = _original_licences(silent, origin, folder) if origin and silent else {}
    judged = list(fonts)
    for place, faces in doubted.items():
        font = fonts[place]
        if place in unvouched:
            licences = [_licence(face, font.license, originals) for face in faces]
            if unsafe := [each for each in licences if not allows_commercial_use(each)]:
                worst = min(unsafe, key=lambda each: allows_commercial_use(each) is None)
                judged[place] = replace(
                    font, license=worst, commercial=allows_commercial_use(worst)
                )
        elif any(face.commercial is False for face in faces):
            judged[place] = replace(font, commercial=False)
    return judged


def _is_of_files_alone(font: Font) -> bool:
    """Otherwise a site or a table may have stated its terms, which only a ban overrules."""
    return not (font.tags or font.url or any(file.url for file in font.files))


def _path(face: Font) -> Path:
    return Path(face.files[0].path or "")


def _licence(face: Font, stored: str | None, originals: Licences) -> str | None:
    if face.commercial is not None or not is_stored_name(_path(face)):
        return face.license
    if _path(face).name in originals:
        return originals[_path(face).name]
    # The licence file that lay beside it is gone, and stands unless the font has terms of its own.
    guarded = face.license or "rights reserved" in (face.copyright or "").lower()
    return face.license if guarded else stored


def _original_licences(copies: list[Path], origin: Path, folder: Path) -> Licences:
    """What the files that were copied say where they lie. The answer outlasts them."""
    cache: dict[str, Licences] = {}
    with suppress(OSError, msgspec.DecodeError, UnicodeError):
        cache = msgspec.json.decode((folder / CACHE).read_bytes(), type=dict[str, Licences])
    key = storable(str(origin))
    if key not in cache and origin.is_absolute() and origin.exists():
        sizes = {copy.stat().st_size for copy in copies}
        cache[key] = {
            stored_path(face.data, folder).name: face.license
            for path in (font_paths(origin) if origin.is_dir() else [origin])
            if path.suffix.lower() == ".zip" or path.stat().st_size in sizes
            for face in read_path(path).faces
        }
        write_bytes(folder / CACHE, msgspec.json.encode(cache))
    return cache.get(key, {})
