"""Put downloaded faces on disk and into their family's record."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from fontsearch.fontfiles import licences
from fontsearch.fontfiles.coverage import from_ranges, is_slice
from fontsearch.fontfiles.hashed import store_font, stored_path, suffix_of
from fontsearch.fontfiles.previews import is_preview
from fontsearch.fontfiles.reading import Face, distance_from_regular
from fontsearch.fontfiles.scripts import scripts_of
from fontsearch.records import Font, FontFile

# A zip often holds each style in several formats. Every program reads the first ones.
_PREFERENCE = [".ttf", ".otf", ".ttc", ".woff2", ".woff"]

Fetched = Sequence[tuple[str | None, Face]]


def keep_faces(font: Font, fetched: Fetched, folder: Path) -> Font:
    """The record with `files` made from (address, face) pairs, regular first, stored in `folder`.

    What the record already says of the family stands, and the faces fill its gaps.
    """
    kept, contents = record_of(font, fetched, folder)
    for data in contents.values():
        store_font(data, folder)
    return kept


def without_previews(font: Font) -> Font:
    """They stay the catalogue's, and must not be copied in as if they were the real files."""
    files = [replace(f, path=None, characters=[]) if is_preview(f) else f for f in font.files]
    return replace(font, files=files)


def named_as(seen: Font, fetched: Font) -> Font:
    """Reading a file for its look renames its style, and the catalogue's names must hold."""
    listed = {(file.path, file.face): file for file in fetched.files if not file.axes}
    files = [
        replace(file, style=was.style, weight=was.weight, italic=was.italic)
        for file in seen.files
        for was in [listed.get((file.path, file.face), file) if file.path else file]
    ]
    return replace(seen, files=files, unseen=fetched.unseen and not any(f.look for f in files))


def record_of(font: Font, fetched: Fetched, folder: Path) -> tuple[Font, dict[Path, bytes]]:
    """What `keep_faces` gives, and the files that it would store."""
    ordered = sorted(
        _one_format(fetched), key=lambda pair: distance_from_regular(pair[1].file, pair[1].family)
    )
    paths = {data: stored_path(data, folder) for data in {face.data for _, face in ordered}}
    files = [
        replace(face.file, url=url, path=str(paths[face.data].absolute())) for url, face in ordered
    ]
    arrived = {url for url, _ in fetched}
    for known in font.files:
        seen = known.look and not known.look.estimated
        if known.url in arrived and seen and (match := _matching(known, files)):
            match.look = known.look
    for known in font.files:
        if known.url not in arrived:
            # A style that was only on disk gives way to its download, and lends it its look.
            style = known.style, known.weight, known.italic
            same = (file for file in files if (file.style, file.weight, file.italic) == style)
            if not known.url and (match := next(same, None)):
                match.look = match.look or known.look
            else:
                files.append(known)
    styles = Counter(_style(face) for _, face in ordered)
    for file, (_, face) in zip(files, ordered, strict=False):
        if styles[_style(face)] > 1:
            file.look = None  # Slices are merged when they are read for their looks.
    files.sort(key=lambda file: (file.path is None, file.italic, abs(file.weight - 400)))
    main = ordered[0][1]
    contradicts = None not in (font.commercial, main.commercial) and (
        font.commercial != main.commercial
    )
    # One record has one licence, and a zip may hold a trial style beside a free one.
    differ = any(face.license != main.license for _, face in ordered)
    licence = font.license or (None if contradicts or differ else main.license)
    scripts = (script for file in files for script in scripts_of(file.characters))
    kept = replace(
        font,
        files=files,
        author=font.author or main.author,
        license=licence,
        commercial=licences.allows_commercial_use(licence)
        if font.commercial is None
        else font.commercial,
        copyright=font.copyright or main.copyright,
        scripts=list(dict.fromkeys(scripts)),
    )
    return kept, {path: data for data, path in paths.items()}


def _one_format(fetched: Fetched) -> Iterator[tuple[str | None, Face]]:
    """One file of each style, or all its slices."""
    held: defaultdict[object, set[int]] = defaultdict(set)
    for url, face in sorted(fetched, key=lambda p: _PREFERENCE.index(suffix_of(p[1].data) or "")):
        points = set(from_ranges(face.file.characters))
        if _style(face) not in held or is_slice(points, held[_style(face)]):
            held[_style(face)] |= points
            yield url, face


def _style(face: Face) -> tuple[str, str, int]:
    return face.family, face.file.style, face.file.weight


def _matching(known: FontFile, files: list[FontFile]) -> FontFile | None:
    free = [file for file in files if file.look is None and file.italic == known.italic]
    alike = [file for file in free if file.weight == known.weight]
    candidates = alike or [file for file in free if file.url == known.url]
    return min(
        candidates,
        key=lambda file: (file.url != known.url, file.style != known.style),
        default=None,
    )
