"""Read cues from a subtitle file, whose format is told from its content."""

from pathlib import Path

from fontsearch.captions.cue import Cue, folded
from fontsearch.captions.formats import INPUT_NAMES, READABLE, SRT
from fontsearch.errors import FontsearchError
from fontsearch.progress import LOGGED, Reporter
from fontsearch.textfiles import MEGABYTE, decode, read_bytes, require_file

LARGEST_FILE = 64 * MEGABYTE


def read_cues(
    path: str | Path, *, encoding: str | None = None, reporter: Reporter = LOGGED
) -> list[Cue]:
    """The cues of an SRT, WebVTT, ASS, SSA or fontsearch JSON file, ordered by their starts.

    With no `encoding` it is detected, and `reporter` hears of a guess that is not Unicode.
    """
    data = read_bytes(require_file(Path(path)), LARGEST_FILE)
    return parse_cues(data, str(path), encoding=encoding, reporter=reporter)


def parse_cues(
    data: bytes, name: str, *, encoding: str | None = None, reporter: Reporter = LOGGED
) -> list[Cue]:
    """`read_cues` for a file's bytes. `name` is the file's name, for messages."""
    text = decode(data, name, encoding, reporter.note)
    opening, suffix = text.lstrip(), Path(name).suffix.lower()
    found = next((each for each in READABLE if each.recognises(opening, suffix)), SRT)
    if (cues := found.read(text, name, reporter)) is None:
        raise FontsearchError(f"{name}: holds no timed cues; give an {INPUT_NAMES} file")
    return folded(sorted((cue for cue in cues if not cue.is_empty), key=lambda cue: cue.start))
