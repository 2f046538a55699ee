"""Join the bundled catalogue and the library's sources into the arrays of one index."""

from collections.abc import Container, Mapping
from itertools import chain
from pathlib import Path

from fontsearch import storage
from fontsearch.indexing import copies, index_format, sourcefiles
from fontsearch.indexing.arrays import Settings, index_arrays
from fontsearch.indexing.entries import NO_FILE
from fontsearch.indexing.facets import source_arrays
from fontsearch.indexing.joining import across_sources
from fontsearch.indexing.rules import Rules
from fontsearch.indexing.sourcefiles import BUNDLED, Source
from fontsearch.indexing.upgrading import upgraded_fonts
from fontsearch.packs import Arrays, Pack
from fontsearch.progress import LOGGED
from fontsearch.records import Font
from fontsearch.tags import comparable, family_key
from fontsearch.words import Vectors
from fontsearch.words import vectors as vector_packs


def library_arrays(
    sources: list[Source], settings: Settings, stamp: str, place: Path | None
) -> Arrays:
    """`place` is where the index will lie, if anywhere."""
    current = [upgraded_fonts(each.fonts, place, LOGGED, Path(each.location)) for each in sources]
    fonts: list[Font] = []
    touched: dict[str, list[int]] = {}
    paths: dict[str, set[Path]] = {}
    names = [BUNDLED, *(source.name for source in sources)]
    # Joining keeps each family in its place, so the places that change are the source's.
    for name, added in zip(names, _with_catalogue(current, settings.rules), strict=True):
        before, fonts = fonts, across_sources([fonts, added])
        touched[name] = [n for n, f in enumerate(fonts) if n >= len(before) or f is not before[n]]
        paths[name] = set() if name == BUNDLED else copies.paths_of(added)
    arrays = index_arrays(fonts, settings, storage.home(), stamp)[0]
    styles = {
        name: {fonts[n].id: _styles_from(fonts[n], paths[name]) for n in places}
        for name, places in touched.items()
    }
    return arrays | source_arrays(arrays, styles)


def _styles_from(font: Font, paths: set[Path]) -> Container[int]:
    """The styles whose files a source gave. If it gave none, it speaks of them all."""
    own = [n for n, file in enumerate(font.files) if file.path and Path(file.path) in paths]
    return own or range(NO_FILE, len(font.files))


def _with_catalogue(sources: list[list[Font]], rules: Rules) -> list[list[Font]]:
    """A namesake that is tagged unreadable is left out alone, not with the catalogue's family."""
    catalogue = catalogue_fonts()
    names = {family_key(font.name) for font in catalogue}
    # Namesakes join only under one licence, so an unknown one is learnt from the download.
    unknown = {font.files[0].url: font for font in catalogue if not font.license}
    for font in chain.from_iterable(sources):
        for file in font.files:
            if listed := unknown.get(file.url):
                listed.license, listed.commercial = font.license, font.commercial

    def spoils(font: Font) -> bool:
        return family_key(font.name) in names and not rules.unreadable.isdisjoint(
            map(comparable, font.tags)
        )

    return [catalogue, *([f for f in fonts if not spoils(f)] for fonts in sources)]


def catalogue_fonts(names: Container[str] | None = None) -> list[Font]:
    pack = index_format.open_pack(sourcefiles.CATALOGUE)
    return index_format.read_fonts(sourcefiles.CATALOGUE, pack, names)


def stored_vectors(files: Mapping[str, Path]) -> Vectors | None:
    if (path := files.get(sourcefiles.VECTORS)) is None:
        return None
    remedy = "run `fontsearch sources --remove vectors`"
    # Read and not mapped, because Windows could neither replace nor remove a mapped file.
    pack = Pack(path, vector_packs.KIND, vector_packs.FORMAT, remedy, path.read_bytes())
    pack.check()
    return Vectors.from_pack(pack)


def stored_settings(files: Mapping[str, Path]) -> Settings:
    return Settings(stored_vectors(files), Rules.open(files.get(sourcefiles.RULES)))
