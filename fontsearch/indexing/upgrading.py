"""Bring the fonts that an earlier release read up to date. The stored records stay as they are."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from textwrap import shorten

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from fontsearch.glyphs import MODEL_NUMBER
from fontsearch.indexing import index_format, sourcefiles
from fontsearch.progress import Reporter
from fontsearch.records import Appearance, Font, FontFile

Values = NDArray[np.float32]

NEIGHBOURS = 5


def upgraded_fonts(
    fonts: Sequence[Font], folder: Path | None, reporter: Reporter, origin: Path | None = None
) -> list[Font]:
    """Files on disk are read again, and `folder` caches that. Other fonts stay as they are.

    `origin` is the place that the fonts were indexed from, if that is known.
    """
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
    from fontsearch.indexing.verdicts import with_current_verdicts

    show, first_time = reporter.stage("Reading fonts"), False

    def progress(done: int, total: int) -> None:
        nonlocal first_time
        if not first_time:
            first_time = True
            reporter.note(f"reading font files that an earlier release stored ({total:,}), once")
        show(done, total)

    def faces_of(file: FontFile) -> list[Font]:
        scan = scans.get(Path(file.path or ""))
        return [face for face in scan.faces if face.files[0].face == file.face] if scan else []

    def current(file: FontFile) -> FontFile:
        seen = [face.files[0] for face in faces_of(file) if face.files[0].look]
        if not (file.look and seen):
            return file
        nearest = min(seen, key=lambda each: abs(each.weight - file.weight))
        return replace(file, look=nearest.look, characters=nearest.characters)

    with TemporaryDirectory() as scratch:
        folder = folder or Path(scratch)
        scans = scan_files(paths, folder=folder, copy=False, progress=progress)
        judged = with_current_verdicts(fonts, faces_of, origin, folder)
    changed = [new.name for old, new in zip(fonts, judged, strict=True) if new is not old]
    if changed and first_time:
        reporter.note(
            f"{shorten(', '.join(changed), 200)}: no longer known to allow commercial use; "
            "if that is wrong, index the original files again, beside their licences"
        )
    return [replace(font, files=list(map(current, font.files))) for font in judged]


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
