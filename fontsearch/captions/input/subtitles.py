"""Read cues from a subtitle file, whose format is told from its content."""

from pathlib import Path

from fontsearch.captions.cue import Cue, folded
from fontsearch.captions.formats import INPUT_NAMES, READABLE, SRT
from fontsearch.captions.formats.direction import restore_order
from fontsearch.errors import FontsearchError
from fontsearch.progress import LOGGED, Reporter
from fontsearch.textfiles import MEGABYTE, decode, read_bytes, require_file

LARGEST_FILE = 64 * MEGABYTE


def read_cues(
    path: str | Path, *, encoding: str | None = None, reporter: Reporter = LOGGED
) -> list[Cue]:
    """The cues of an SRT, WebVTT, ASS, SSA, TTML or fontsearch JSON file, in order of time.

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
    if restore_order([cue for cue in cues if cue.is_dialogue and not cue.origin]):
        reporter.note(
            f"{name}: has its right-to-left lines' stops typed first, for old players, so they "
            "were moved to the end"
        )
    return folded(sorted((cue for cue in cues if not cue.is_empty), key=lambda cue: cue.start))
