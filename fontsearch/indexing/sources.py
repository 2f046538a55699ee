"""Read a source of any kind: a table, a font file, a zip, a folder of fonts or a crawl."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from fontsearch.errors import FontsearchError
from fontsearch.fontfiles.archives import FILE_LIMIT
from fontsearch.fontfiles.folders import font_paths, is_readable_name
from fontsearch.fontfiles.hashed import is_stored_name, store_font, suffix_of
from fontsearch.fontfiles.reading import distance_from_regular
from fontsearch.fontfiles.system import installed_paths
from fontsearch.indexing import index_format
from fontsearch.indexing.joining import across_sources, join, with_distinct_ids, with_weights_joined
from fontsearch.indexing.scanning import Scan, scan_files
from fontsearch.indexing.slices import Scans, with_slices_merged
from fontsearch.indexing.tables import read_table
from fontsearch.indexing.upgrading import upgraded_fonts
from fontsearch.progress import Reporter
from fontsearch.records import Font, FontFile
from fontsearch.storage import storable
from fontsearch.tags import family_key
from fontsearch.textfiles import read_bytes, require_file


def read_places(
    places: Sequence[str | Path], folder: Path, reporter: Reporter, encoding: str | None
) -> list[list[Font]]:
    """Each source's fonts, with looks, and with their files stored in the index's `folder`."""
    sources = list(map(Path, places))
    # Font files are read together, since they may be slices of one font.
    files = [s for s in sources if is_readable_name(s.name) and s.exists() and not s.is_dir()]
    scans = _scan([file.resolve() for file in files], folder, reporter)

    def read(source: Path) -> list[Font]:
        if not source.exists():
            raise FontsearchError(f"{source}: does not exist; check the path")
        if source.is_dir():
            return _read_folder(source.resolve(), folder, reporter)
        if is_readable_name(source.name):
            return _families([scans[source.resolve()]])
        records = read_table(require_file(source), reporter.note, encoding)
        return with_looks(records, folder, reporter)

    return [_with_storable_paths(read(source), folder) for source in sources]


def _with_storable_paths(fonts: list[Font], folder: Path) -> list[Font]:
    """JSON cannot hold a name that is not UTF-8, so such a file is copied wherever it lies."""
    for file in (file for font in fonts for file in font.files):
        stated = (file.path or "").removeprefix(str(folder))
        if file.path and storable(stated) != stated:
            data = read_bytes(Path(file.path), FILE_LIMIT)
            file.path = str(store_font(data, folder / index_format.FONTS_FOLDER))
    return fonts


def _read_folder(source: Path, folder: Path, reporter: Reporter) -> list[Font]:
    """Its font files and, as in a crawl's folder, the records in its fonts.jsonl."""
    table = source / index_format.CRAWL_FILE
    records = read_table(table, reporter.note) if table.is_file() else []
    named = {file.path for font in records for file in font.files}
    stores = [folder / index_format.FONTS_FOLDER]
    if records or index_format.holds_index(source):
        stores.append(source / index_format.FONTS_FOLDER)
    paths = [
        path
        for path in font_paths(source, reporter.note)
        if str(path) not in named and not (path.parent in stores and is_stored_name(path))
    ]
    if not paths and not records and index_format.holds_index(source):
        raise FontsearchError(f"{source}: is an index; `export` it, and index the export")
    listed = with_looks(records, folder, reporter)
    return across_sources([listed, _families(_scan(paths, folder, reporter).values())])


def read_installed(folder: Path, reporter: Reporter, copy: bool) -> list[Font]:
    paths = list(installed_paths())
    return _with_storable_paths(_families(_scan(paths, folder, reporter, copy).values()), folder)


def _families(scans: Iterable[Scan]) -> list[Font]:
    """A record for each family. Files of one name but different known terms stay apart."""
    families = defaultdict(list)
    for face in with_weights_joined([face for scan in scans for face in scan.faces]):
        terms = None if face.commercial is None else face.license
        families[family_key(face.name), terms].append(face)
    fonts = []
    for faces in families.values():
        faces.sort(key=lambda face: distance_from_regular(face.files[0]))
        files = _distinct_styles(face.files[0] for face in faces)
        scripts = list(dict.fromkeys(script for face in faces for script in face.scripts))
        names = list(dict.fromkeys(name for face in faces for name in face.local_names))
        unseen = all(face.unseen for face in faces)
        fonts.append(
            replace(faces[0], local_names=names, files=files, scripts=scripts, unseen=unseen)
        )
    return with_distinct_ids(fonts)


def _distinct_styles(files: Iterable[FontFile]) -> list[FontFile]:
    """The same style in two formats is kept once. Files that look different are all kept."""
    kept: list[FontFile] = []
    for file in files:
        if not any(each.style == file.style and _look_alike(each, file) for each in kept):
            kept.append(file)
    return kept


def _look_alike(first: FontFile, second: FontFile) -> bool:
    vectors = [file.look.vector for file in (first, second) if file.look]
    return first == second or (
        len(vectors) == 2 and sum(a * b for a, b in zip(*vectors, strict=True)) > 0.95
    )


def with_looks(fonts: list[Font], folder: Path, reporter: Reporter) -> list[Font]:
    """Read the files that records name, unless the record already says how they look."""
    unread = [
        Path(file.path)
        for font in fonts
        for file in font.files
        if file.path and not file.look and Path(file.path).is_file()
    ]
    scans = _scan(unread, folder, reporter)
    fonts = [_complete(font, scans, folder, reporter) for font in fonts]
    return upgraded_fonts(fonts, folder, reporter)


def _complete(font: Font, scans: Scans, folder: Path, reporter: Reporter) -> Font:
    if not any(file.path for file in font.files):
        return font
    files: list[FontFile] = []
    faces: list[Font] = []
    for file in font.files:
        if file.path and not file.look and (scan := scans.get(Path(file.path))):
            seen = {(f.face, f.style) for f in font.files if f.look and f.path == file.path}
            fresh = [
                face
                for face in scan.faces
                if face not in faces and (face.files[0].face, face.files[0].style) not in seen
            ]
            faces += fresh
            files += [replace(face.files[0], url=file.url) for face in fresh]
        else:
            files.append(replace(file, path=_stored(file.path, folder, reporter)))
    if faces:
        # The record's own terms stand; the file's fill the gaps.
        read = replace(faces[0], name=font.name, id=font.id, files=[])
        font = join(read, replace(font, files=[]))
    return replace(font, files=files)


def _stored(path: str | None, folder: Path, reporter: Reporter) -> str | None:
    if path is None:
        return None
    if not Path(path).is_file():
        reporter.note(f"{path}: does not exist; its font is kept as not on disk")
        return None
    if Path(path).is_relative_to(folder) and is_readable_name(Path(path).name):
        return path
    try:
        data = read_bytes(Path(path), FILE_LIMIT)
        if suffix_of(data) is None:
            raise FontsearchError(f"{path}: is not a font")
    except FontsearchError as error:
        reporter.note(f"{error}; its font is kept as not on disk")
        return None
    return str(store_font(data, folder / index_format.FONTS_FOLDER))


def _scan(paths: list[Path], folder: Path, reporter: Reporter, copy: bool = True) -> Scans:
    if not paths:
        return {}
    scan = partial(scan_files, folder=folder, copy=copy, progress=reporter.stage("Reading fonts"))
    scans = with_slices_merged(scan(paths), folder, reporter, scan)
    for each in scans.values():
        for problem in each.problems:
            reporter.note(f"{problem}; left out")
    return scans
