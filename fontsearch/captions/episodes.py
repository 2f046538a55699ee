"""Name the outputs of a series, and find each episode's recording."""

import mimetypes
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from fontsearch.errors import FontsearchError, UsageError

NAME = "{name}"
"""Stands for an input's file name without its extension."""

# Python's own table, not the machine's, so that pairing is the same everywhere.
_PLAYABLE = {
    *(
        s
        for s, kind in mimetypes.MimeTypes().types_map[True].items()
        if kind[:5] in ("audio", "video")
    ),
    *(".mkv", ".mka", ".m4v", ".m4a", ".ts", ".mts", ".m2ts", ".mxf", ".flv", ".wmv", ".wma"),
    *(".flac", ".ogg", ".oga", ".ogv"),
}


def output_names(sources: Iterable[Path], pattern: str) -> dict[Path, str]:
    """Each input's output. An input that is given twice counts once."""
    if NAME not in pattern:
        raise UsageError(
            f"{pattern}: is one name for several inputs; put {NAME} where each input's name goes, "
            f"as in 'styled/{NAME}{Path(pattern).suffix or '.ass'}'"
        )
    owners: dict[str, Path] = {}
    for source in sources:
        # Many disks do not tell capitals from small letters.
        owner = owners.setdefault(source.stem.casefold(), source)
        if os.path.realpath(owner) != os.path.realpath(source):
            raise UsageError(
                f"{owner} and {source}: would both be written to {_filled(pattern, source.stem)}; "
                "give one of them, and name the recordings of subtitles with --audio FOLDER"
            )
    return {source: _filled(pattern, source.stem) for source in owners.values()}


def output_folder(pattern: str) -> Path:
    """The folder that holds all the outputs."""
    return Path(pattern.partition(NAME)[0] + NAME).parent


def check_recordings(audio: str) -> None:
    if NAME not in audio and not Path(audio).is_dir():
        raise UsageError(
            f"{audio}: is not a folder of recordings; give one, or put {NAME} where each input's "
            f"name goes, as in 'videos/{NAME}.mp4'"
        )


def recording_for(source: Path, audio: str, outputs: Iterable[str]) -> Path:
    """The one recording named as the subtitles are, in a folder or by a pattern."""
    files = []
    if NAME not in audio:
        taken = set(map(os.path.realpath, outputs))
        files = [path for path in Path(audio).iterdir() if path.suffix.lower() in _PLAYABLE]
        files = sorted(path for path in files if os.path.realpath(path) not in taken)
    for name in _names(source):
        found = [path for path in files if path.stem == name]
        if NAME in audio and (path := Path(_filled(audio, name))).exists():
            return path
        if len(found) > 1:
            raise FontsearchError(
                f"{source}: could go with {' or '.join(map(str, found))}; say which, as in "
                f"--audio '{Path(audio, NAME + found[0].suffix)}'"
            )
        if found:
            return found[0]
    place = f"at {_filled(audio, source.stem)}" if NAME in audio else f"of that name in {audio}"
    raise FontsearchError(f"{source}: has no recording {place}; name the two alike")


def _names(source: Path) -> Iterator[str]:
    """ep1.en.sdh.srt goes with ep1.en.sdh, ep1.en or ep1. A part with a digit is never dropped."""
    name = source.stem
    while name:
        yield name
        name, _, tag = name.rpartition(".")
        if any(map(str.isdigit, tag.partition("-")[0])):
            return


def _filled(pattern: str, name: str) -> str:
    return pattern.replace(NAME, name)
