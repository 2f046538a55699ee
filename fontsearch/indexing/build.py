"""Build a self-contained index folder."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from fontsearch.errors import NoFontsError, UsageError
from fontsearch.indexing import layout
from fontsearch.indexing.arrays import Settings, index_arrays
from fontsearch.indexing.exclusions import Tally
from fontsearch.indexing.joining import across_sources
from fontsearch.indexing.listener import Listener
from fontsearch.indexing.rules import Rules
from fontsearch.indexing.sources import read_files, read_source, system_font_paths
from fontsearch.packs import write_pack
from fontsearch.records import Font
from fontsearch.storage import sweep_drafts
from fontsearch.words import Vectors


def build_index(
    sources: Sequence[Path],
    out: Path,
    *,
    system: bool = False,
    vectors: Path | None = None,
    rules: Path | None = None,
    listener: Listener | None = None,
) -> Tally:
    """Index `sources`, and the installed fonts if `system`, replacing any index in `out`."""
    listener, out = listener or Listener(), out.resolve()
    settings = Settings(Vectors.open(vectors) if vectors else None, Rules.open(rules))
    with writing_to(out):
        read = [read_source(source, out, listener) for source in sources]
        if system:
            read.append(read_files(system_font_paths(), out, listener))
        return write_index(across_sources(read), out, settings, ", ".join(map(str, sources)))


def write_index(fonts: list[Font], out: Path, settings: Settings, name: str) -> Tally:
    arrays, tally = index_arrays(fonts, settings, out)
    require_fonts(tally, name)
    write_pack(out / layout.INDEX_FILE, layout.KIND, layout.FORMAT, arrays)
    return tally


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


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    """One writer at a time. A second one waits its turn."""
    if folder.is_file():
        raise UsageError(f"{folder}: is a file; name a folder")
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / layout.LOCK_FILE):
        sweep_drafts(folder)
        yield
