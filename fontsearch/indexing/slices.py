"""Make one font of a style that comes as a file for each script, as web fonts do."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from itertools import islice
from math import isclose
from pathlib import Path

import msgspec
from msgspec.structs import replace
from PIL.ImageFont import FreeTypeFont, Layout

from fontsearch.errors import FontsearchError
from fontsearch.fontfiles.coverage import contains, from_ranges, is_slice
from fontsearch.fontfiles.hashed import store_font
from fontsearch.fontfiles.opening import open_font
from fontsearch.glyphs.model import NO_ALPHABET
from fontsearch.indexing import index_format
from fontsearch.indexing.scanning import Scan, cache_key
from fontsearch.progress import Reporter
from fontsearch.records import Font
from fontsearch.storage import write_bytes

CACHE = ".merged-1.json"
_COMPARED, _COMPARED_SIZE, _INK_TOLERANCE = 8, 200, 0.05

Scans = dict[Path, Scan]


class _Merge(msgspec.Struct):
    """What became of a group of files."""

    members: list[int]
    """The places in the group of those that are one font, the leading one first."""
    file: str | None = None
    """In the fonts folder. None if the leading one holds all that the others do."""


def with_slices_merged(
    scans: Scans, folder: Path, reporter: Reporter, scan: Callable[[list[Path]], Scans]
) -> Scans:
    """The scans, with each slice's styles replaced by those of its whole font."""
    merges = _merges(_groups(scans.values()), folder, reporter)
    if not merges:
        return scans
    own = defaultdict(list)
    for face in (face for each in scans.values() for face in each.faces):
        own[_path(face)].append(face)
    read = scan([path for path, _ in merges if path not in own])
    whole: dict[Path, list[Font]] = {}
    for path, members in merges:
        lead = members[0]
        # The terms may have come from a file beside the slices.
        faces = own.get(path) or [
            replace(lead, scripts=face.scripts, files=face.files, unseen=face.unseen)
            for face in read[path].faces
        ]
        if any(not face.files[0].not_letters for face in faces):
            whole |= dict.fromkeys(map(_path, members), faces)
    return {path: _replaced(each, whole) for path, each in scans.items()}


def _replaced(scan: Scan, whole: dict[Path, list[Font]]) -> Scan:
    if not any(_path(face) in whole for face in scan.faces):
        return scan
    faces = {id(new): new for face in scan.faces for new in whole.get(_path(face), [face])}
    excused = all(not face.files[0].not_letters for face in faces.values())
    problems = [each for each in scan.problems if not (excused and each.endswith(NO_ALPHABET))]
    return replace(scan, faces=list(faces.values()), problems=problems)


def _path(face: Font) -> Path:
    return Path(face.files[0].path or "")


def _groups(scans: Iterable[Scan]) -> list[list[Font]]:
    """Files that say the same of themselves, but do not all hold the same characters."""
    files: dict[Path, Font] = {}
    for face in (face for scan in scans for face in scan.faces):
        files.setdefault(_path(face), face)
    groups: defaultdict[Hashable, list[Font]] = defaultdict(list)
    for path, face in files.items():
        if path.suffix.lower() not in (".ttc", ".otc"):
            file = face.files[0]
            style = file.style, file.weight, file.italic, *file.axes.items()
            groups[face.name, face.author, face.copyright, face.license, style].append(face)
    return [
        sorted(group, key=_precedence)
        for group in groups.values()
        if any(face.files[0].characters != group[0].files[0].characters for face in group)
    ]


def _precedence(face: Font) -> tuple[int, int, bool, Path]:
    """The slice with the plain Latin letters leads. WOFF2 is by far the slowest to unpack."""
    characters = face.files[0].characters
    ascii_count = sum(contains(characters, point) for point in range(0x80))
    count = sum(characters[1::2]) - sum(characters[::2])
    return -ascii_count, -count, _path(face).suffix == ".woff2", _path(face)


def _merges(
    groups: list[list[Font]], folder: Path, reporter: Reporter
) -> list[tuple[Path, list[Font]]]:
    """Each whole font's file, and the files that it stands for."""
    fonts, cache, merges = folder / index_format.FONTS_FOLDER, {}, []
    with suppress(OSError, msgspec.DecodeError, UnicodeError):
        cache = msgspec.json.decode((folder / CACHE).read_bytes(), type=dict[str, _Merge])
    for done, group in enumerate(groups, 1):
        key = cache_key(map(_path, group))
        merge = cache.get(key)
        if not merge or (merge.file and not (fonts / merge.file).is_file()):
            if not (merge := _merge(group, fonts, reporter)):
                continue
            cache[key] = merge
            write_bytes(folder / CACHE, msgspec.json.encode(cache))
            reporter.stage("Reading fonts")(done, len(groups))
        members = [group[place] for place in merge.members]
        merges.append((fonts / merge.file if merge.file else _path(members[0]), members))
    return merges


def _merge(group: list[Font], fonts: Path, reporter: Reporter) -> _Merge | None:
    members = _one_design(group)
    held: set[int] = set()
    needed, sliced = [], False
    for face in (group[place] for place in members):
        characters = set(from_ranges(face.files[0].characters))
        if characters - held:
            sliced |= bool(held) and is_slice(characters, held)
            needed.append(_path(face))
            held |= characters
    if not sliced:
        return _Merge(members if len(needed) == 1 else members[:1])
    from fontsearch.fontfiles.merging import merge_slices

    try:
        data = merge_slices(needed)
    except Exception as error:  # fontTools meets what it cannot merge with every kind of exception.
        reporter.note(
            f"{group[0].name} {group[0].files[0].style}: its {len(needed)} files cannot be merged "
            f"({str(error) or type(error).__name__}); index the font's one whole file instead"
        )
        return None
    return _Merge(members, store_font(data, fonts).name)


def _one_design(group: list[Font]) -> list[int]:
    """The places of the files that draw as the first does whatever they have in common with it."""
    lead = group[0].files[0]
    lead_font, members = _opened(group[0]), [0]
    for place, face in enumerate(group[1:], 1):
        common = (p for p in from_ranges(face.files[0].characters) if contains(lead.characters, p))
        text = "".join(islice(filter(str.isalnum, map(chr, common)), _COMPARED))
        with suppress(FontsearchError, OSError):
            if not text or isclose(
                _ink(lead_font, text), _ink(_opened(face), text), rel_tol=_INK_TOLERANCE
            ):
                members.append(place)
    return members


def _opened(face: Font) -> FreeTypeFont:
    return open_font(_path(face), face.files[0], _COMPARED_SIZE, Layout.BASIC)


def _ink(font: FreeTypeFont, text: str) -> int:
    return sum(level * count for level, count in enumerate(font.getmask(text, "L").histogram()))
