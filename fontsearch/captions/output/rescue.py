"""Keep a transcript that took long to make, when the work after it fails."""

import os
import shlex
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

import msgspec

from fontsearch.captions.cue import Cue
from fontsearch.captions.formats.cue_json import json_bytes
from fontsearch.errors import FontsearchError
from fontsearch.storage import home, write_bytes


def keep_transcript(cues: Sequence[Cue], recording: Path, out: str | Path | None) -> str:
    """Save the cues wherever they can be saved, and say where, and how to carry on."""
    data = json_bytes(cues)
    for folder in _folders(recording, out):
        stem = f"{recording.stem[:50]}.transcript"
        paths = (folder / f"{stem}{f'-{n}' if n > 1 else ''}.json" for n in count(1))
        path = next(path for path in paths if not os.path.lexists(path))
        with suppress(FontsearchError):
            write_bytes(path, data)
            # The folder goes in front of a name that would be taken for an option.
            given = f"./{path}" if str(path).startswith("-") else str(path)
            command = ["fontsearch", "caption", given, "--audio", str(recording)]
            command += ["--out", str(out or "FILE.ass")]
            return (
                f"The transcript is kept in {path}. To carry on from it, add your other options "
                f"to: {shlex.join(command)}"
            )
    return (
        "No folder could take the transcript. Save this as a .json file, and caption that: "
        f"{msgspec.json.format(data.decode(), indent=0)}"
    )


def _folders(recording: Path, out: str | Path | None) -> Iterator[Path]:
    beside = [Path(out).parent] if out is not None else []
    yield from filter(os.path.isdir, [*beside, recording.parent])
    yield home() / "transcripts"
    with suppress(OSError):
        # A folder of its own, since everyone can read the temporary one.
        yield Path(tempfile.mkdtemp(prefix="fontsearch-transcript-"))
