"""The font that `similar` starts from: one of the index, of the library, a classic, or a file."""

from collections.abc import Iterator
from pathlib import Path

from fontsearch.errors import FontsearchError
from fontsearch.indexing.sourcefiles import CLASSICS
from fontsearch.search.hits import Hit
from fontsearch.search.indexfile import IndexFile
from fontsearch.search.names import Names, style_named


def named_reference(name: str, store: IndexFile, names: Names) -> Hit:
    """In the style that the name gives, or else the regular."""

    def places() -> Iterator[tuple[IndexFile, int | None]]:
        yield store, names.exactly(name)
        for other in (IndexFile.of_library, lambda: IndexFile.of_folder(CLASSICS)):
            yield (opened := other()), Names(opened).exactly(name)
        yield store, names.find(name)

    found, family = next((each, family) for each, family in places() if family is not None)
    hits = [Hit(found, entry, 1, lambda _: []) for entry in found.entries_of(family)]
    style = style_named(hits[0].font, name)
    wanted = next((file for file in hits[0].font.files if file.style == style), None)
    if wanted is None:
        return hits[0]
    # Not every style has a look, so the nearest that has one speaks for it.
    files = [hit.file or wanted for hit in hits]
    distances = [(f.italic != wanted.italic, abs(f.weight - wanted.weight)) for f in files]
    return hits[distances.index(min(distances))]


def file_reference(path: Path, store: IndexFile) -> Hit:
    from fontsearch.fontfiles.reading import read_path
    from fontsearch.glyphs.model import NotLettersError, predict_look
    from fontsearch.records import Font

    faces, problems = read_path(path)
    if not faces:
        raise FontsearchError(problems[0])
    face, hit = faces[0], Hit(store, 0, 1, lambda _: [])
    try:
        face.file.look = predict_look(face.data, face.file)
    except NotLettersError as error:
        raise FontsearchError(f"{path}: {error}; give a font that sets text") from error
    hit.font = Font(name=face.family, license=face.license, commercial=face.commercial)
    hit.file = face.file
    return hit
