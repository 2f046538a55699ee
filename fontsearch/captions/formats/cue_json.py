"""The product's own JSON, which holds all that a cue has and is meant to be edited."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any

import msgspec

from fontsearch.captions.cue import Cue, checked
from fontsearch.captions.formats.base import Files, Format, Track
from fontsearch.errors import FontsearchError
from fontsearch.progress import Reporter

FORMAT = 1
_OPTIONAL = ("emphasis", "top", "origin")


class _File(msgspec.Struct):
    format: int = FORMAT
    cues: list[Any] | None = None


class CueJson(Format):
    name, suffix, input_suffixes = "fontsearch JSON", ".json", (".json",)
    draws = False

    def recognises(self, text: str, suffix: str) -> bool:
        return suffix == self.suffix or bool(re.match(r'\{\s*"', text))

    def read(self, text: str, name: str, reporter: Reporter) -> list[Cue]:
        try:
            file = msgspec.json.decode(text, type=_File, strict=False)
        except msgspec.ValidationError:
            file = _File()
        except (msgspec.DecodeError, RecursionError) as error:
            byte = re.search(r"byte (\d+)", str(error))
            line = text.encode()[: int(byte[1]) if byte else None].count(b"\n") + 1
            raise FontsearchError(
                f"{name}: is not valid JSON near line {line}; check the commas, quotes and brackets"
            ) from error
        if file.format > FORMAT:
            raise FontsearchError(
                f"{name}: has format {file.format}, newer than this fontsearch reads ({FORMAT}); "
                "upgrade fontsearch"
            )
        if file.cues is None:
            raise FontsearchError(
                f'{name}: holds no list of cues; give JSON like {{"format": 1, "cues": [...]}}'
            )
        return [_cue(entry, f"{name}: cue {number}") for number, entry in enumerate(file.cues, 1)]

    def files(self, track: Track) -> Files:
        yield track.path, json_bytes(track.cues)


def _cue(entry: object, place: str) -> Cue:
    if isinstance(entry, dict):
        # Other programs' fields are passed over, but a misspelt one of ours would lose an edit.
        for key in entry.keys() - Cue.__struct_fields__:
            for meant in get_close_matches(key.lower(), Cue.__struct_fields__, 1, 0.75):
                if entry.get(meant) is None:
                    raise FontsearchError(f'{place}: has a field "{key}"; spell it "{meant}"')
        # What people type by hand: "emotion": "angry", and one line without its brackets.
        if isinstance(word := entry.get("emotion"), str):
            entry["emotion"] = {word: 1.0} if word.strip() else None
        if isinstance(entry.get("lines"), str):
            entry["lines"] = [entry["lines"]]
    try:
        return checked(msgspec.convert(entry, Cue, strict=False), place)
    except msgspec.ValidationError as error:
        problem = str(error).replace("`$.", "`")
        raise FontsearchError(f"{place} is broken ({problem}); correct that field") from error


def json_bytes(cues: Sequence[Cue], images: Sequence[str] = ()) -> bytes:
    """One field a line, which is easier to edit than one number a line."""
    entries = []
    for position, cue in enumerate(cues):
        fields = {"image": images[position]} if images else {}
        fields |= msgspec.structs.asdict(cue)
        rows = [
            b'      "%s": %s'
            % (key.encode(), msgspec.json.format(msgspec.json.encode(value), indent=0))
            for key, value in fields.items()
            if value or key not in _OPTIONAL
        ]
        entries.append(b"\n    {\n%s\n    }" % b",\n".join(rows))
    return b'{\n  "format": %d,\n  "cues": [%s\n  ]\n}\n' % (FORMAT, b",".join(entries))
