"""The product's own JSON, which holds all that a cue has and is meant to be edited."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

import msgspec
from msgspec.structs import asdict

from fontsearch.captions.cue import (
    NO_HEADER,
    Cue,
    Header,
    Origin,
    checked,
    header_of,
    unfolded,
    with_events,
)
from fontsearch.captions.formats.base import Files, Format, Track
from fontsearch.captions.formats.limits import MOST_CUES, MOST_OBJECTS, check_count
from fontsearch.captions.look import Look
from fontsearch.captions.styling.styles import palette_of
from fontsearch.errors import FontsearchError
from fontsearch.progress import Reporter

FORMAT = 1
_ALWAYS = ("start", "end", "lines", "emotion", "phrase", "font")
_TYPED_BY_HAND = (*_ALWAYS, "emphasis", "top", "origin")
_TYPES = {field.name: field.type for field in msgspec.structs.fields(Cue)}
_SHARED_NAMES = {"speaker", "kind", "words", "problems", "markup", "place", "source"}


class Source(msgspec.Struct):
    """What a subtitle file held besides its dialogue."""

    format: str = ""
    header: list[str] = []
    events: list[Any] = []
    style: str = ""


class _File(msgspec.Struct):
    format: int = FORMAT
    cues: list[Any] | None = None
    look: Any = None
    palette: Any = None
    source: Any = None


class CueJson(Format):
    name, suffix, input_suffixes = "fontsearch JSON", ".json", (".json",)
    draws, lacks = False, ()

    def keeps(self, header: Header) -> bool:
        return True

    def recognises(self, text: str, suffix: str) -> bool:
        return suffix == self.suffix or bool(re.match(r'\{\s*"', text))

    def read(self, text: str, name: str, reporter: Reporter) -> list[Cue]:
        check_count(text.count("{") + text.count("["), MOST_OBJECTS, "objects and lists", name)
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
        check_count(len(file.cues), MOST_CUES, "cues", name)
        cues = [_cue(entry, f"{name}: cue {number}") for number, entry in enumerate(file.cues, 1)]
        return restored(cues, name, file.look, file.palette, file.source)

    def files(self, track: Track) -> Files:
        yield track.path, json_bytes(track.cues, look=track.look)


def restored(
    cues: list[Cue], name: str, look: object, palette: object, source: object
) -> list[Cue]:
    """The cues with the other parts of their file: its header, and the events among them."""
    # Another program's file may use these names too, as for the path of a recording.
    look, palette, source = (
        each if isinstance(each, dict) else {} for each in (look, palette, source)
    )
    try:
        kept = msgspec.convert(source, Source)
        header = Header(
            look=msgspec.convert(look, Look, strict=False).settings(),
            palette=msgspec.convert(palette, dict[str, list[str]]),
            format=kept.format,
            lines=kept.header,
            style=kept.style,
        )
    except (msgspec.ValidationError, FontsearchError) as error:
        raise FontsearchError(
            f"{name}: its look, palette or source is broken ({error}); correct or remove it"
        ) from error
    events = [_cue(entry, f"{name}: event {n}") for n, entry in enumerate(kept.events, 1)]
    return [msgspec.structs.replace(cue, header=header) for cue in with_events(cues, events)]


def _cue(entry: object, place: str) -> Cue:
    if isinstance(entry, dict):
        # Other programs' fields are passed over, but a misspelt one of ours would lose an edit.
        for key in entry.keys() - _TYPES.keys():
            for meant in get_close_matches(key.lower(), _TYPED_BY_HAND, 1, 0.75):
                if entry.get(meant) is None:
                    raise FontsearchError(f'{place}: has a field "{key}"; spell it "{meant}"')
        # In cues that we did not style, these may be another program's fields of the same name.
        for key in _SHARED_NAMES & entry.keys() if "origin" not in entry else ():
            try:
                msgspec.convert(entry[key], _TYPES[key], strict=False)
            except msgspec.ValidationError:
                del entry[key]
        entry.pop("header", None)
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


def fields(cue: Cue) -> dict[str, Any]:
    """A cue as the file holds it."""
    found = msgspec.to_builtins(_headless(cue))
    return (dict.fromkeys(_ALWAYS) if cue.is_dialogue else {}) | dict(found)


def _headless(value: Any) -> Any:
    """A cue, and any that its origin holds, without the header that the file has once."""
    if isinstance(value, list):
        return list(map(_headless, value))
    if isinstance(value, Cue):
        return msgspec.structs.replace(value, header=NO_HEADER, origin=_headless(value.origin))
    if isinstance(value, Origin):
        return Origin(**{key: _headless(each) for key, each in asdict(value).items()})
    return value


def source_of(cues: Sequence[Cue]) -> Source | None:
    header, events = header_of(cues), [fields(cue) for cue in unfolded(cues) if not cue.is_dialogue]
    source = Source(header.format, header.lines, events, header.style)
    return source if header.format or events else None


def json_bytes(
    cues: Sequence[Cue], images: Mapping[int, str] | None = None, look: Look | None = None
) -> bytes:
    """One field a line, which is easier to edit than one number a line.

    `images` names the picture of each cue that has one, by the cue's `id`.
    """
    images, look = images or {}, (look or Look()).for_cues(cues)
    top = [b'"format": %d' % FORMAT]
    top.append(b'"look": ' + _flat(replace(look, frame=look.dimensions).settings()))
    if palette := header_of(cues).palette | palette_of(cues):
        top.append(b'"palette": ' + _flat(palette))
    entries = [
        {**({"image": images[id(cue)]} if id(cue) in images else {}), **fields(cue)}
        for cue in cues
        if cue.is_dialogue or id(cue) in images
    ]
    rows = ([b'"%s": %s' % (k.encode(), _flat(v)) for k, v in each.items()] for each in entries)
    top.append(b'"cues": ' + _indented(b"[]", [_indented(b"{}", each, 2) for each in rows], 1))
    if source := source_of([cue for cue in cues if cue.is_dialogue or id(cue) not in images]):
        parts = [
            b'"format": ' + _flat(source.format),
            *([b'"style": ' + _flat(source.style)] if source.style else []),
            b'"events": ' + _indented(b"[]", map(_flat, source.events), 2),
            b'"header": ' + _indented(b"[]", map(_flat, source.header), 2),
        ]
        top.append(b'"source": ' + _indented(b"{}", parts, 1))
    return _indented(b"{}", top, 0) + b"\n"


def _flat(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value), indent=0)


def _indented(brackets: bytes, rows: Iterable[bytes], depth: int) -> bytes:
    start = b"\n" + b"  " * depth
    return brackets[:1] + b",".join(start + b"  " + row for row in rows) + start + brackets[1:]
