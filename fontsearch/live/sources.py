"""What a source's name means."""

import re
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from fontsearch.errors import UsageError
from fontsearch.live.microphone import Microphone
from fontsearch.live.streams import Stream, is_address
from fontsearch.progress import Reporter
from fontsearch.speech.audio import Recording, Samples
from fontsearch.textfiles import require_file


class Source(NamedTuple):
    name: str
    blocks: Iterable[Samples]
    """16 kHz mono. Nothing is recorded until the first is asked for."""
    close: Callable[[], None] = lambda: None
    paced: bool = False
    """Whether its sound comes early, and is to be played at the speed of speech."""
    recording: Path | None = None


def open_source(name: str, reporter: Reporter, patience: float) -> Source:
    """`name` is "mic", "mic:DEVICE", "-", an address or a file."""
    if found := re.fullmatch(r"mic(?:rophone)?(?::(.*))?", name, re.IGNORECASE):
        microphone = Microphone(found[1] or "")
        return Source(microphone.name, microphone, microphone.close)
    if name == "-" and sys.stdin.isatty():
        raise UsageError("standard input: is a terminal; pipe sound in, or give `mic`")
    if name == "-" or is_address(name) or Path(name).is_fifo():
        stream = Stream(name, reporter, patience)
        return Source(stream.name, stream, stream.close, stream.is_segmented)
    path = require_file(Path(name))
    return Source(name, Recording(path).blocks(), paced=True, recording=path)
