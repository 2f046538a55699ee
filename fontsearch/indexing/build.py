"""Build a self-contained index folder."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from fontsearch import outputs, storage
from fontsearch.errors import NoFontsError, UsageError
from fontsearch.indexing import index_format, sourcefiles
from fontsearch.indexing.arrays import Settings, index_arrays
from fontsearch.indexing.exclusions import Tally
from fontsearch.indexing.joining import across_sources
from fontsearch.indexing.rules import Rules
from fontsearch.indexing.sources import read_installed, read_places
from fontsearch.indexing.upgrading import upgraded_fonts
from fontsearch.packs import Arrays, Pack, pack_bytes, write_pack
from fontsearch.progress import LOGGED, Reporter
from fontsearch.records import Font
from fontsearch.tags import comparable
from fontsearch.words import Vectors

_MARKS = {
    index_format.INDEX_FILE: re.compile(rb'.{8}\{"__metadata__":\{"fontsearch"', re.DOTALL),
    index_format.READ_CACHE: re.compile(rb'\{"key":"[0-9a-f]{32}","faces"'),
}


def build_index(
    sources: Sequence[str | Path],
    out: str | Path,
    *,
    system: bool = False,
    vectors: str | Path | None = None,
    rules: str | Path | None = None,
    encoding: str | None = None,
    overwrite: bool = False,
    reporter: Reporter = LOGGED,
) -> Tally:
    """Index `sources`, and the installed fonts if `system`, replacing any index in `out`.

    `encoding` is that of the tables and the rules.
    """
    out = storage.resolved(Path(out))
    check_out(out, overwrite)
    settings = Settings(
        Vectors.open(vectors) if vectors else None,
        Rules.open(Path(rules), encoding, reporter.note) if rules else Rules.open(),
    )
    with writing_to(out):
        read = read_places(sources, out, reporter, encoding)
        if system:
            read.append(read_installed(out, reporter, copy=True))
        return write_index(across_sources(read), out, settings, ", ".join(map(str, sources)))


def write_index(fonts: list[Font], out: Path, settings: Settings, name: str) -> Tally:
    arrays, tally = index_arrays(fonts, settings, out)
    require_fonts(tally, name)
    write_arrays(out, arrays)
    return tally


def write_arrays(folder: Path, arrays: Arrays) -> None:
    write_pack(folder / index_format.INDEX_FILE, index_format.KIND, index_format.FORMAT, arrays)


def in_memory(folder: Path, arrays: Arrays) -> Pack:
    """The index of a folder, where there is no place to write it."""
    content = pack_bytes(index_format.KIND, index_format.FORMAT, arrays)
    return index_format.open_pack(folder, content)


def require_fonts(tally: Tally, name: str) -> None:
    if not tally.read.fonts:
        raise NoFontsError(
            f"{name or 'this system'}: holds no font file or record that can be read; check it"
        )
    if not tally.kept.fonts:
        raise NoFontsError(
            f"{name}: no font is left after the exclusions ({tally.read.fonts:,} read); "
            "a font needs three known tags about its impression, or its font file"
        )


def check_out(out: Path, overwrite: bool) -> None:
    """Refuse a folder in which an index of its own would take the place of something else."""
    if storage.resolved(out) == storage.home() and sourcefiles.stored():
        raise UsageError(f"{out}: is the library; leave out --out, or name another folder")
    check_folder(out, overwrite)


def check_folder(folder: Path, overwrite: bool) -> None:
    """Refuse to lose a person's file that has the name of one of an index's."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder}: is a file; name a folder")
    # Where an index was written before, a file without its mark is only damaged.
    overwrite = overwrite or (folder / index_format.LOCK_FILE).exists()
    unmarked = (name for name, mark in _MARKS.items() if not storage.begins(folder / name, mark))
    outputs.check_replaceable((folder / name for name in unmarked), overwrite)


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    """One writer at a time. A second one waits its turn."""
    lock = FileLock(folder / index_format.LOCK_FILE)
    with storage.reporting(folder):
        folder.mkdir(parents=True, exist_ok=True)
        held = lock.acquire()
    with held:
        for place in (folder, folder / index_format.FONTS_FOLDER):
            storage.sweep_drafts(place)
        yield


def upgraded_index(folder: Path, old: Pack) -> Pack:
    """An earlier release's index with today's arrays and looks, kept in the user's cache.

    The folder is left as it is, so that the release that wrote it still opens it.
    """
    about, fonts = index_format.read_about(old), index_format.read_fonts(folder, old)
    # The exclusions have been applied already.
    rules = Rules(frozenset(), frozenset(map(comparable, about.form)))
    settings = Settings(Vectors.from_pack(old) if about.own_vectors else None, rules)

    def arrays(place: Path | None) -> Arrays:
        current = upgraded_fonts(fonts, place, LOGGED)
        return index_arrays(current, settings, folder, index_format.upgrade_stamp(old))[0]

    place = sourcefiles.cache_folder(folder)
    with suppress(storage.WriteError), writing_to(place):
        write_arrays(place, arrays(place))
        return index_format.open_pack(place)
    return in_memory(folder, arrays(None))
