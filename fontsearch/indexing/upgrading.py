"""Bring looks that an earlier glyph model made up to date. The stored records stay as they are."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from fontsearch.glyphs import MODEL_NUMBER
from fontsearch.indexing import index_format, sourcefiles
from fontsearch.progress import Reporter
from fontsearch.records import Appearance, Font, FontFile

Values = NDArray[np.float32]

NEIGHBOURS = 5


def with_current_looks(
    fonts: Sequence[Font], folder: Path | None, reporter: Reporter
) -> list[Font]:
    """Files on disk are seen again, and `folder` caches that. Other fonts keep their tags."""
    stale = {
        Path(file.path)
        for font in fonts
        for file in font.files
        if file.path and file.look and file.look.model != MODEL_NUMBER
    }
    if not (paths := sorted(path for path in stale if path.is_file())):
        return list(fonts)
    from tempfile import TemporaryDirectory

    from fontsearch.indexing.scanning import scan_files

    reporter.note(f"{len(paths):,} stored font files are being given this release's tags")
    with TemporaryDirectory() as scratch:
        progress = reporter.stage("Reading fonts")
        scans = scan_files(paths, folder=folder or Path(scratch), copy=False, progress=progress)

    def current(file: FontFile) -> FontFile:
        scan = scans.get(Path(file.path or ""))
        seen = [face.files[0] for face in scan.faces if face.files[0].look] if scan else []
        same = [each for each in seen if each.face == file.face]
        if not (file.look and same):
            return file
        return replace(file, look=min(same, key=lambda each: abs(each.weight - file.weight)).look)

    return [replace(font, files=list(map(current, font.files))) for font in fonts]


def comparable_vector(look: Appearance) -> Values:
    """Another model's vector means nothing here, so the fonts with the nearest tags lend theirs."""
    if look.model == MODEL_NUMBER:
        return np.array(look.vector, np.float32)
    words, weights, lengths, vectors = _catalogue_looks()
    own = np.array([look.tags.get(word, 0) for word in words], np.float32)
    nearest = (lengths - 2 * own.dot(weights)).argpartition(NEIGHBOURS)[:NEIGHBOURS]
    mean: Values = vectors[nearest].sum(0)
    return mean / np.linalg.norm(mean)


@cache
def _catalogue_looks() -> tuple[list[str], Values, Values, Values]:
    from fontsearch.glyphs.vocabulary import PAPER_WORDS, WORDS

    pack = index_format.open_pack(sourcefiles.CATALOGUE)
    vectors = pack["looks.vectors"].astype(np.float32)
    seen = vectors.any(1)
    weights = pack["looks.weights"][list(map(WORDS.index, PAPER_WORDS))][:, seen] / np.float32(255)
    return PAPER_WORDS, weights, np.square(weights).sum(0), vectors[seen]
