"""The user's library: the bundled catalogue, and whatever was added to it.

Each source is a file of records. The index is made from them, and can always be made again.
"""

import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from textwrap import shorten

import msgspec

from fontsearch import storage
from fontsearch.errors import FontsearchError
from fontsearch.indexing import layout, shelf
from fontsearch.indexing.arrays import Settings, index_arrays
from fontsearch.indexing.build import require_fonts, writing_to
from fontsearch.indexing.exclusions import Tally, apply_exclusions
from fontsearch.indexing.joining import across_sources
from fontsearch.indexing.listener import Listener
from fontsearch.indexing.rules import Rules
from fontsearch.indexing.shelf import SETTINGS, Source
from fontsearch.indexing.sources import read_files, read_source, system_font_paths, with_looks
from fontsearch.packs import Blobs, Pack, write_pack
from fontsearch.records import Font
from fontsearch.tags import comparable, family_key, slug
from fontsearch.words import Vectors
from fontsearch.words import vectors as vector_packs

DOWNLOADS, SYSTEM = "downloads", "system"


def add_sources(
    sources: Sequence[Path],
    *,
    system: bool = False,
    vectors: Path | None = None,
    rules: Path | None = None,
    listener: Listener | None = None,
) -> Tally:
    """Adding a place again replaces what it gave before. The tally is of these sources alone."""
    listener, home = listener or Listener(), storage.home()
    with writing_to(home):
        files = shelf.stored()
        settings = Settings(
            Vectors.open(vectors) if vectors else _stored_vectors(files),
            Rules.open(rules or files.get(shelf.RULES)),
        )
        read = {_location(path): read_source(path, home, listener) for path in sources}
        if system:
            read[SYSTEM] = read_files(system_font_paths(), home, listener, copy=False)
        known = settings.own_vectors or Vectors.open()
        present = {source.location: source for source in shelf.read_sources(files)}
        # A table of one or two tags a font is still of use, if the library knows those fonts.
        names = {font.name for fonts in read.values() for font in fonts}
        others = [_catalogue(), *(s.fonts for place, s in present.items() if place not in read)]
        namesakes = [[font for font in fonts if font.name in names] for fonts in others]
        joined = across_sources([*namesakes, *read.values()])
        tally = apply_exclusions(joined, settings.rules, lambda t: known.mean(t) is not None).tally
        require_fonts(tally, ", ".join(map(str, sources)))
        taken = {source.name for source in present.values()} | {*SETTINGS, DOWNLOADS, SYSTEM}
        added = []
        for location, fonts in read.items():
            name = present[location].name if location in present else _free_name(location, taken)
            before = present[location].fonts if location in present else []
            if gone := sorted({font.name for font in before} - {font.name for font in fonts}):
                listener.warn(
                    f"{location}: no longer holds {shorten(', '.join(gone), 200)}; removed"
                )
            added.append(Source(name=name, location=location, added=time.time(), fonts=fonts))
        _commit(files, added, settings, new_vectors=bool(vectors), new_rules=rules)
    return tally


def keep_downloads(fonts: Sequence[Font], listener: Listener | None = None) -> None:
    """Record fonts whose files were just stored in the library's fonts folder."""
    with writing_to(storage.home()):
        files = shelf.stored()
        name = f"{DOWNLOADS}.json"
        earlier = shelf.read_source(files[name]).fonts if name in files else []
        seen = with_looks(list(fonts), storage.home(), listener or Listener())
        kept = list({font.id: font for font in [*earlier, *seen]}.values())
        source = Source(name=DOWNLOADS, location=DOWNLOADS, added=time.time(), fonts=kept)
        _commit(files, [source], _stored_settings(files))


def remove_source(name: str) -> None:
    """Forget a source, and delete the library's copies of its fonts. Originals are left alone."""
    with writing_to(storage.home()):
        files = shelf.stored()
        spellings = SETTINGS.get(name), f"{slug(name)}.json", f"{slug(Path(name).stem)}.json"
        removed = next((files.pop(each) for each in spellings if each in files), None)
        if removed is None:
            names = ", ".join(path.stem for path in files.values()) or "none"
            raise FontsearchError(f"{name}: is not a source of the library (its sources: {names})")
        try:
            fonts = shelf.read_source(removed).fonts if name not in SETTINGS else []
        except FontsearchError:  # Removing a damaged source is the way to mend the library.
            fonts = []
        removed.unlink()
        _commit(files, [], _stored_settings(files))
        in_use = _font_paths(
            [font for source in shelf.read_sources(files) for font in source.fonts]
        )
        for path in _font_paths(fonts) - in_use:
            if path.parent == storage.home() / layout.FONTS_FOLDER:
                path.unlink(missing_ok=True)


def rebuild() -> None:
    with writing_to(storage.home()):
        files = shelf.stored()
        _commit(files, [], _stored_settings(files))


def _commit(
    files: Mapping[str, Path],
    added: list[Source],
    settings: Settings,
    new_vectors: bool = False,
    new_rules: Path | None = None,
) -> None:
    """Write every file as a draft first, so that a full disk changes nothing.

    The index takes its place last. If the run dies before that, its stamp shows it to be stale.
    """
    home, replaced = storage.home(), {f"{source.name}.json" for source in added}
    older = shelf.read_sources({name: path for name, path in files.items() if name not in replaced})
    if not files and not added:
        (home / layout.INDEX_FILE).unlink(missing_ok=True)
        return
    with ExitStack() as drafts:
        index = drafts.enter_context(storage.replacing(home / layout.INDEX_FILE))
        written = dict(files)

        def draft(name: str) -> Path:
            written[name] = drafts.enter_context(storage.replacing(shelf.folder() / name))
            return written[name]

        for source in added:
            fonts = [layout.relative_to(home, font) for font in source.fonts]
            content = msgspec.json.encode(msgspec.structs.replace(source, fonts=fonts))
            draft(f"{source.name}.json").write_bytes(content)
        if new_vectors and settings.own_vectors:
            arrays = settings.own_vectors.arrays()
            write_pack(draft(shelf.VECTORS), vector_packs.KIND, vector_packs.FORMAT, arrays)
        if new_rules:
            draft(shelf.RULES).write_bytes(new_rules.read_bytes())
        fonts = _with_catalogue([source.fonts for source in older + added], settings.rules)
        arrays, _ = index_arrays(fonts, settings, home, shelf.stamp(written))
        write_pack(index, layout.KIND, layout.FORMAT, arrays)


def _with_catalogue(sources: list[list[Font]], rules: Rules) -> list[Font]:
    """A namesake that is tagged unreadable is left out alone, not with the catalogue's family."""
    catalogue = _catalogue()
    names = {family_key(font.name) for font in catalogue}

    def spoils(font: Font) -> bool:
        return family_key(font.name) in names and not rules.unreadable.isdisjoint(
            map(comparable, font.tags)
        )

    return across_sources([catalogue, *([f for f in fonts if not spoils(f)] for fonts in sources)])


def _catalogue() -> list[Font]:
    records = Blobs(layout.open_pack(shelf.CATALOGUE), "fonts")
    decoded = (msgspec.json.decode(records[n], type=Font) for n in range(len(records)))
    return [layout.anchor_to(shelf.CATALOGUE, font) for font in decoded]


def _stored_vectors(files: Mapping[str, Path]) -> Vectors | None:
    if shelf.VECTORS not in files:
        return None
    remedy = "run `fontsearch sources --remove vectors`"
    pack = Pack(files[shelf.VECTORS], vector_packs.KIND, vector_packs.FORMAT, remedy)
    return Vectors.from_pack(pack)


def _stored_settings(files: Mapping[str, Path]) -> Settings:
    return Settings(_stored_vectors(files), Rules.open(files.get(shelf.RULES)))


def _location(path: Path) -> str:
    """A crawl is the same source whether its folder or its file of records is named."""
    path = path.resolve()
    return str(path.parent if path.name == layout.CRAWL_FILE else path)


def _free_name(location: str, taken: set[str]) -> str:
    if location == SYSTEM:
        return SYSTEM
    path = Path(location)
    stem = slug(path.name if path.is_dir() else path.stem)[:60].rstrip("-")
    numbered = (f"{stem}-{number}" for number in range(2, len(taken) + 3))
    name = stem if stem not in taken else next(each for each in numbered if each not in taken)
    taken.add(name)
    return name


def _font_paths(fonts: list[Font]) -> set[Path]:
    return {Path(file.path) for font in fonts for file in font.files if file.path}
