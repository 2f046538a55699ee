"""The user's library: the bundled catalogue, and whatever was added to it.

Each source is a file of records. The index is made from them, and can always be made again.
"""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from textwrap import shorten

import msgspec
from msgspec.structs import replace

from fontsearch import outputs, storage
from fontsearch.errors import FontsearchError
from fontsearch.indexing import copies, index_format, inventory, sourcefiles
from fontsearch.indexing.arrays import Settings
from fontsearch.indexing.build import (
    check_folder,
    in_memory,
    require_fonts,
    write_arrays,
    writing_to,
)
from fontsearch.indexing.exclusions import Tally, apply_exclusions
from fontsearch.indexing.joining import across_sources
from fontsearch.indexing.libraryindex import (
    catalogue_fonts,
    library_arrays,
    stored_settings,
    stored_vectors,
)
from fontsearch.indexing.rules import Rules
from fontsearch.indexing.sourcefiles import DOWNLOADS, SYSTEM, Source
from fontsearch.indexing.sourcenames import location_of, named_file, new_source, readable_source
from fontsearch.indexing.sources import read_installed, read_places, with_looks
from fontsearch.packs import Arrays, Pack, save_pack
from fontsearch.progress import LOGGED, Reporter
from fontsearch.records import Font
from fontsearch.words import Vectors
from fontsearch.words import vectors as vector_packs


def add_sources(
    sources: Sequence[str | Path],
    *,
    system: bool = False,
    vectors: str | Path | None = None,
    rules: str | Path | None = None,
    encoding: str | None = None,
    overwrite: bool = False,
    reporter: Reporter = LOGGED,
) -> Tally:
    """Adding a place again replaces what it gave before. The tally is of these sources alone."""
    home = storage.home()
    with _changing(overwrite) as files:
        wanted = {sourcefiles.VECTORS: vectors, sourcefiles.RULES: rules}
        new = [name for name, given in wanted.items() if given]
        in_the_way = (sourcefiles.folder() / name for name in new if name not in files)
        outputs.check_replaceable(in_the_way, overwrite)
        settings = Settings(
            Vectors.open(vectors) if vectors else stored_vectors(files),
            Rules.open(Path(rules), encoding, reporter.note)
            if rules
            else Rules.open(files.get(sourcefiles.RULES)),
        )
        with copies.noting():
            places = read_places(sources, home, reporter, encoding)
            read = dict(zip(map(location_of, sources), places, strict=True))
            if system:
                read[SYSTEM] = read_installed(home, reporter, copy=False)
        known = settings.own_vectors or Vectors.open()
        present = {source.location: source for source in sourcefiles.read_sources(files)}
        # A table of one or two tags a font is still of use, if the library knows those fonts.
        names = {font.name for fonts in read.values() for font in fonts}
        others = [
            catalogue_fonts(names),
            *(s.fonts for place, s in present.items() if place not in read),
        ]
        namesakes = [[font for font in fonts if font.name in names] for fonts in others]
        joined = across_sources([*namesakes, *read.values()])
        tally = apply_exclusions(joined, settings.rules, lambda t: known.mean(t) is not None).tally
        require_fonts(tally, ", ".join(map(str, sources)))
        added: list[Source] = []
        for location, fonts in read.items():
            before = present[location].fonts if location in present else []
            if gone := ", ".join(sorted({f.name for f in before} - {f.name for f in fonts})):
                reporter.note(f"{location}: no longer holds {shorten(gone, 200)}; removed")
            added.append(new_source(location, fonts, [*present.values(), *added]))
        if new or not _holds_already(files, added, list(present.values())):
            _commit(files, added, settings, new)
    return tally


def download_fonts(
    fonts: Sequence[Font],
    on_error: Callable[[FontsearchError], None],
    reporter: Reporter = LOGGED,
    styles: Sequence[str] = (),
) -> dict[str, Font]:
    """Fetch fonts, or some styles of them, into the library. Gives those that are here, by id."""
    from fontsearch.fontfiles import fetch

    here: dict[str, Font] = {}
    fetched: list[Font] = []
    try:
        for font in fonts:
            try:
                files = fetch.wanted_files(font, styles)
                present = list(filter(fetch.is_here, files))
                if not present or any(file.url and file not in present for file in files):
                    with copies.noting():
                        font = fetch.download(font, copies.folder(), reporter.note, styles)
                    fetched.append(font)
                here[font.id] = font
            except FontsearchError as error:
                on_error(error)
    finally:
        if fetched:
            here |= {font.id: font for font in _keep_downloads(fetched, reporter)}
    return here


def _keep_downloads(fonts: Sequence[Font], reporter: Reporter) -> list[Font]:
    """Record fonts whose files were just stored in the library, with their looks."""
    from fontsearch.fontfiles.downloads import named_as, without_previews

    with _changing() as files:
        sources = sourcefiles.read_sources(files)
        earlier = [font for each in sources if each.location == DOWNLOADS for font in each.fonts]
        with copies.noting():
            looked = with_looks(list(map(without_previews, fonts)), storage.home(), reporter)
        seen = list(map(named_as, looked, fonts))
        kept = list({font.id: font for font in [*earlier, *seen]}.values())
        _commit(files, [new_source(DOWNLOADS, kept, sources)], stored_settings(files))
    return seen


def remove_source(name: str) -> str:
    """Forget the source with this listed name or, failing that, from this very place.

    The library's copies of its fonts are deleted, and nothing else. Returns where it came from.
    """
    named_file(name, sourcefiles.stored())  # A wrong name should not so much as create the folder.
    with _changing() as files:
        removed = files.pop(named_file(name, files))
        source = readable_source(removed)
        listed = copies.made()
        try:
            others, settings = sourcefiles.read_sources(files), stored_settings(files)
        except FontsearchError:
            # Removal is how a library is mended, so a second damaged file must not prevent it.
            unused = set()
        else:
            # Slices and second formats of a font were copied too, though no record names them.
            unused = {storage.home() / each for each in listed}
            unused -= copies.paths_of(font for each in others for font in each.fonts)
            if files:
                # The index comes first, so that on a full disk the source is still there.
                write_arrays(
                    storage.home(),
                    library_arrays(others, settings, sourcefiles.stamp(files), storage.home()),
                )
        with storage.reporting(removed):
            removed.unlink()
        if not files:
            storage.discard(storage.home() / index_format.INDEX_FILE)
        copies.delete(unused, listed)
        with suppress(storage.WriteError):
            inventory.write(each for each in listed if (storage.home() / each).exists())
    return source.location if source else str(removed)


def sound_index() -> Pack:
    """The library's index, made again if it is stale or damaged anywhere.

    Where the library cannot be written it goes into the user's cache, or else stays in memory.
    """

    @cache
    def arrays(stamp: str) -> Arrays:
        return library_arrays(sourcefiles.read_sources(files), stored_settings(files), stamp, place)

    place: Path | None
    for place in sourcefiles.index_folders():
        with suppress(storage.WriteError), writing_to(place):
            files = sourcefiles.stored()
            # Another run may have made it while this one waited.
            if pack := sourcefiles.current_index(place, files):
                with suppress(FontsearchError):
                    pack.check()
                    return pack
            write_arrays(place, arrays(sourcefiles.stamp(files)))
            return index_format.open_pack(place)
    files, place = sourcefiles.stored(), None
    return in_memory(storage.home(), arrays(sourcefiles.stamp(files)))


def check_library(overwrite: bool) -> None:
    """Refuse to start a library where its index would take the place of a person's file."""
    check_folder(storage.home(), overwrite or bool(sourcefiles.stored()))


@contextmanager
def _changing(overwrite: bool = False) -> Iterator[dict[str, Path]]:
    """Hold the library's lock, and give its files."""
    check_library(overwrite)
    with writing_to(storage.home()):
        storage.sweep_drafts(sourcefiles.folder())
        yield sourcefiles.stored()


def _holds_already(files: Mapping[str, Path], added: list[Source], present: list[Source]) -> bool:
    """Whether these are the latest sources as they stand, and the index is made from them."""
    latest, again = ([(s.name, s.fonts) for s in each] for each in (present[-len(added) :], added))
    return latest == again and sourcefiles.current_index(storage.home(), files) is not None


def _commit(
    files: Mapping[str, Path], added: list[Source], settings: Settings, new: Container[str] = ()
) -> None:
    """Write every file as a draft first, so that a full disk changes nothing.

    `new` names the settings to store.
    The index takes its place last. If the run dies before that, its stamp shows it to be stale.
    """
    home, replaced = storage.home(), {f"{source.name}.json" for source in added}
    older = sourcefiles.read_sources({name: files[name] for name in files if name not in replaced})
    with ExitStack() as drafts:
        index = drafts.enter_context(storage.replacing(home / index_format.INDEX_FILE, mapped=True))
        written = dict(files)

        def draft(name: str) -> Path:
            written[name] = drafts.enter_context(storage.replacing(sourcefiles.folder() / name))
            return written[name]

        for source in added:
            fonts = [index_format.relative_to(home, font) for font in source.fonts]
            content = msgspec.json.encode(replace(source, fonts=fonts))
            draft(f"{source.name}.json").write_bytes(content)
        if sourcefiles.VECTORS in new and settings.own_vectors:
            arrays = settings.own_vectors.arrays()
            save_pack(draft(sourcefiles.VECTORS), vector_packs.KIND, vector_packs.FORMAT, arrays)
        if sourcefiles.RULES in new:
            draft(sourcefiles.RULES).write_bytes(settings.rules.as_toml())
        arrays = library_arrays(older + added, settings, sourcefiles.stamp(written), home)
        save_pack(index, index_format.KIND, index_format.FORMAT, arrays)
        copies.note(sourcefiles.folder() / name for name in written.keys() - files.keys())
