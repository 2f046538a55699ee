"""Read cues from a subtitle file, whose format is told from its content."""

import re
import stat
from pathlib import Path

from fontsearch.captions.cue import Cue
from fontsearch.captions.formats.ass_reader import read_ass
from fontsearch.captions.formats.cue_json import read_json
from fontsearch.captions.formats.timed_text import read_timed_text
from fontsearch.errors import FontsearchError
from fontsearch.progress import LOGGED, Reporter
from fontsearch.textfiles import MEGABYTE, decode, read_bytes

SUBTITLE_SUFFIXES = (".srt", ".vtt", ".webvtt", ".ass", ".ssa", ".json", ".txt")
LARGEST_FILE = 64 * MEGABYTE

_ASS_SECTION = re.compile(r"(?:;.*\n\s*)*\[(?:script info|v4\+? styles|events)\]", re.IGNORECASE)


def read_cues(
    path: str | Path, *, encoding: str | None = None, reporter: Reporter = LOGGED
) -> list[Cue]:
    """The cues of an SRT, WebVTT, ASS, SSA or fontsearch JSON file, ordered by their starts.

    With no `encoding` it is detected, and `reporter` hears of a guess that is not Unicode.
    """
    data = read_bytes(require_file(Path(path)), LARGEST_FILE)
    return parse_cues(data, str(path), encoding=encoding, reporter=reporter)


def require_file(path: Path) -> Path:
    """Opening a pipe would wait for a writer that may never come."""
    try:
        plain = stat.S_ISREG(path.stat().st_mode)
    except OSError as error:
        raise FontsearchError(
            f"{path}: cannot be read ({error.strerror}); check the path"
        ) from error
    if not plain:
        raise FontsearchError(f"{path}: is a folder, a pipe or a device; give a plain file")
    return path


def parse_cues(
    data: bytes, name: str, *, encoding: str | None = None, reporter: Reporter = LOGGED
) -> list[Cue]:
    """`read_cues` for a file's bytes. `name` is the file's name, for messages."""
    text = decode(data, name, encoding, reporter.note)
    opening, suffix = text.lstrip(), Path(name).suffix.lower()
    signed = opening.startswith("WEBVTT")
    if _ASS_SECTION.match(opening) or (suffix in (".ass", ".ssa") and "Dialogue:" in text):
        cues = read_ass(text, name, reporter)
    elif suffix == ".json" or re.match(r'\{\s*"', opening):
        cues = read_json(text, name)
    else:
        cues = read_timed_text(text, name, reporter, webvtt=signed or suffix == ".vtt")
        # An SRT file of no cues is empty. Any other file needs a sign that it is subtitles.
        if not cues and not signed and (opening or suffix != ".srt"):
            raise FontsearchError(
                f"{name}: holds no timed cues; give an SRT, WebVTT, ASS or fontsearch JSON file"
            )
    return sorted((cue for cue in cues if cue.lines), key=lambda cue: cue.start)
