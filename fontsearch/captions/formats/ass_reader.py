"""Read ASS and SSA: tell dialogue from signs, songs and the rest, and keep what each one had.

pysubs2 is not used: it ignores `Format:` lines, and cannot say where a broken line is.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from fontsearch.captions.cue import (
    Cue,
    Header,
    Kind,
    checked,
    clean_lines,
    cue_from_pieces,
)
from fontsearch.captions.formats.ass_placing import alignment_of, put
from fontsearch.captions.formats.ass_script import (
    EVENT_FIELDS,
    OVERRIDES,
    RESTATED,
    SUBSET,
    SWITCHES,
    Fields,
    Script,
    field_names,
    line_of,
    number,
    packed_colour,
    rgb_of,
    section_of,
    tags_of,
)
from fontsearch.captions.formats.cue_blocks import seconds
from fontsearch.captions.formats.limits import check_source, lines_of
from fontsearch.captions.look import LARGEST_SIDE, USUAL_FRAME, WHITE, code, is_light, rgb
from fontsearch.captions.markup import Marks, Markup, squeeze
from fontsearch.errors import FontsearchError
from fontsearch.progress import Reporter

_UNSPOKEN = ("comment", "picture", "sound", "movie", "command")
_TIME = re.compile(r"(\d{1,4}):(\d\d?):(\d\d?)(?:[.:](\d{1,3}))?")
_ESCAPE = re.compile(r"\\([Nnh{}])")
_ESCAPED = {"N": "\n", "n": "\n", "h": "\u00a0"}
# Subtitlers move a line clear of something in the picture with empty lines.
_PADDING = {"above": re.compile(r"^(?:\\N)+"), "below": re.compile(r"(?<!\\N)(?:\\N)+$")}
_KARAOKE = {"k", "K", "kf", "ko", "kt"}
_TYPESETTING = {"move", "org", "clip", "iclip", "fr", "frx", "fry", "frz", "fax", "fay"}
_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_SONG = re.compile(r"op|ed|opening|ending|songs?|lyrics?|kara(oke)?|romaji|kanji|insert|fx|kfx")
_SIGN = re.compile(r"signs?|titles?|typeset(ting)?|ts|notes?|screen|onscreen|credits?|logo|banner")
_HIGHLIGHT = re.compile(r"\\t\(-?\d+,-?\d+,1,\\c&H\w{6}&\)")
_DRAWING = re.compile(r"\bm [-\d. mnlbspc]+")
_TRANSPARENT = 0xF8


class _Event(NamedTuple):
    cue: Cue
    fields: Fields
    tags: dict[str, str]
    """The first value of each tag in it."""
    place: str


def read_ass(text: str, name: str, reporter: Reporter) -> list[Cue]:
    lines = lines_of(text, name, text.count("\nDialogue:") + text.count("\nComment:"))
    script = Script(line for line in lines if not line.lstrip().lower().startswith("dialogue:"))
    events = [_event(*each, script) for each in _event_fields(lines, name, reporter)]
    spoken = [event for event in events if event.cue.is_dialogue]
    # Captions converted from broadcast formats give every line a position.
    placed = sum("pos" in event.tags for event in spoken) >= 0.8 * len(spoken)
    styles = Counter(event.fields.get("style", "") for event in spoken)
    main = script.style(styles.most_common(1)[0][0] if styles else "")
    cues: dict[object, Cue] = {}
    for cue, fields, tags, place in events:
        style = script.style(fields.get("style", ""))
        floating = not cue.speaker and _is_central(tags, style) and not _is_central({}, main)
        restyled = SUBSET.fullmatch(tags.get("fn", style["fontname"]))
        if cue.is_dialogue and not restyled and (floating or ("pos" in tags and not placed)):
            cue.kind = "sign"
        key = (cue.start, cue.end, cue.text, cue.speaker, cue.top, cue.place)
        if not cue.is_dialogue:
            cue.source, cue.speaker = [fields], None
            cue.markup = [mark for mark in cue.markup if _shows_alone(mark)]
            cue.top = cue.top or bool(cue.place and (cue.place.y or 0) < 0.6)
            cues[len(cues)] = checked(cue, place)
        elif key in cues:  # Typesetters repeat a line on several layers, for a second outline.
            cues[key].source += cue.source
        else:
            cues[key] = checked(cue, place)
    _drop_subsets(script, [event.fields for event in events if not event.cue.is_dialogue])
    look = _look(script, main, [cue for cue in cues.values() if cue.is_dialogue])
    header = Header(look=look, format="ass", lines=list(script.lines()), style=main["name"])
    for cue in cues.values():
        cue.header = header
    return list(cues.values())


def _shows_alone(mark: Markup) -> bool:
    """A sign's colour, unless it needs the light outline that other formats do not give it."""
    return mark.kind == "colour" and is_light(rgb(mark.value))


def _event_fields(lines: list[str], name: str, reporter: Reporter) -> Iterator[tuple[Fields, str]]:
    names, section = field_names(EVENT_FIELDS), ""
    for at, line in enumerate(lines, 1):
        if heading := section_of(line, section):
            section = heading
            continue
        key, _, rest = line.partition(":")
        key = "".join(clean_lines([key])).lower() if section == "[events]" else key.strip().lower()
        if key == "format" and "text" in field_names(rest):
            names = field_names(rest)
        elif key == "dialogue" or (section == "[events]" and key in _UNSPOKEN):
            fields = dict(zip(names, rest.lstrip().split(",", len(names) - 1), strict=False))
            fields |= {"event": key.title(), "line": str(at)}
            if key == "dialogue" or ("text" in fields and all(_times(fields))):
                yield fields, f"{name}: the cue on line {at}"
        elif section == "[events]" and key and not key.startswith((";", "!")):
            if _TIME.search(line):
                raise FontsearchError(
                    f"{name}: the cue on line {at} is of no known kind; start it with "
                    "'Dialogue:', or with 'Comment:' to leave it out"
                )
            reporter.note(
                f"{name}: the text on line {at} is in no cue, so it is left out, as "
                "players do; join it to the line above with \\N if it belongs there"
            )


def _times(fields: Fields) -> list[re.Match[str] | None]:
    return [_TIME.fullmatch(fields.get(field, "").strip()) for field in ("start", "end")]


def _event(fields: Fields, place: str, script: Script) -> _Event:
    start, end = _times(fields)
    if not start or not end:
        raise FontsearchError(f"{place} has times that cannot be read; write them as 0:01:02.50")
    times = seconds(*start.groups()), seconds(*end.groups())
    del fields["start"], fields["end"]
    if fields["event"] != "Dialogue":
        cue = Cue(start=times[0], end=max(times), lines=[], kind="comment")
        return _Event(cue, fields, {}, place)
    # With a field missing, the text's own commas would push its first words into the margins.
    margins = (value for field, value in fields.items() if field.startswith("margin"))
    if "text" not in fields or any(char.isalpha() for value in margins for char in value):
        raise FontsearchError(f"{place} has too few fields; match it to the Format line")
    style = script.style(fields.get("style", ""))
    # A traced picture is long, but is never taken apart.
    check_source(len(_DRAWING.sub("", fields["text"])), place)
    text = _Text(_HIGHLIGHT.sub("", fields["text"]), style, script)
    cue = cue_from_pieces(*times, text.pieces)
    cue.markup += text.points(squeeze("".join(cue.lines)))
    cue.speaker = fields.get("name", fields.get("actor", "")).strip() or None
    cue.kind = _kind(cue, fields, text, style["fontname"])
    if cue.kind == "song" and fields.get("effect", "").strip() == "fx":
        cue.lines = []  # A karaoke template makes an event for each syllable or spark.
    put(cue, text.tags, style, script)
    kept = {key: value for key, value in fields.items() if key not in ("text", "name", "event")}
    plain = OVERRIDES.sub("", fields["text"]).strip()
    kept |= {side: found[0] for side, each in _PADDING.items() if (found := each.search(plain))}
    cue.source = [{k: v for k, v in (kept | {"tags": text.lead}).items() if v.strip("0 ")}]
    return _Event(cue, fields, text.tags, place)


class _Text:
    """An event's text, taken apart into what shows and the tags around it."""

    def __init__(self, text: str, style: Fields, script: Script) -> None:
        self.pieces: list[tuple[str, Marks]] = []
        self.tags: dict[str, str] = {}
        self.lead = ""
        """The tags before its first word."""
        self.draws = False
        self._between: list[Markup] = []
        self._script, self._base, self._state = script, style, _state(style)
        self._style = style
        # Text that fades in starts out transparent.
        self._fades = "\\t(" in text and bool(re.search(r"\\t\([^)]*\\(alpha|1a|fsc)", text))
        at = 0
        for position, part in enumerate(OVERRIDES.split(text)):
            if position % 2:
                kept = self._apply(part)
                if at or self._between or self._is_hidden():
                    self._between += [Markup("tags", kept, near=at)] if kept else []
                else:
                    self.lead += kept
            elif number(self._state.get("p", "0")):
                self.draws = True
            elif self._is_hidden() and part:
                self._between.append(Markup("hidden", part, near=at))
                spaced = part != part.strip() or "\\N" in part
                self.pieces.append((" " * (spaced and not self._ends_in_space()), {}))
            elif part:
                typed = _ESCAPE.sub(lambda found: _ESCAPED.get(found[1], found[1]), part)
                follows = self._between and self._between[-1].near == at and self._ends_in_space()
                self.pieces.append((typed.lstrip(" ") if follows else typed, self._marks()))
                at += len(squeeze("".join(clean_lines([typed]))))

    def _ends_in_space(self) -> bool:
        return next((text for text, _ in reversed(self.pieces) if text), "").endswith(" ")

    def _apply(self, block: str) -> str:
        """Follow a block's tags, and give back those that the cue does not hold in another way."""
        kept = ""
        for name, value, whole in tags_of(block):
            self.tags.setdefault(name, value)
            if name == "r":
                self._style = self._script.styles.get(value, self._base)
                self._state = _state(self._style)
            elif name == "alpha":
                self._state |= {"1a": value, "3a": value}
            elif name:
                name = "c" if name == "1c" else name
                self._state[name] = value or _state(self._style).get(name, "")
            kept += "" if name in RESTATED else whole
        return kept

    def _is_hidden(self) -> bool:
        state = self._state
        fill, edge = (packed_colour(state[a], in_tag=True) >= _TRANSPARENT for a in ("1a", "3a"))
        flat = "0" in (state.get("fscx"), state.get("fscy"))
        return not self._fades and (flat or (fill and (edge or not number(state["bord"]))))

    def _marks(self) -> Marks:
        on = [name for name in SWITCHES if self._state[name] not in ("0", "400")]
        marks = {"strike" if name == "s" else name: "" for name in on}
        colour = rgb_of(packed_colour(self._state["c"], in_tag=True))
        return marks if colour == WHITE else marks | {"colour": code(colour)}

    def points(self, letters: str) -> list[Markup]:
        for mark in self._between:
            mark.text = letters[mark.near : mark.near + 8]
            if mark.kind == "hidden" and mark.text and mark.value.startswith(" "):
                mark.value = f"{mark.value.strip()} "
            elif mark.kind == "hidden" and not mark.text and self._ends_in_space():
                mark.value = f" {mark.value.lstrip()}"
        return self._between


def _state(style: Fields) -> Fields:
    fill, edge = (packed_colour(style[name]) for name in ("primarycolour", "outlinecolour"))
    # A bold style is the look of the old font, and stresses nothing.
    switches = {name: style[field] for name, field in SWITCHES.items()} | {"b": "0"}
    colours = {"c": f"{fill & 0xFFFFFF:x}", "1a": f"{fill >> 24:x}", "3a": f"{edge >> 24:x}"}
    return switches | colours | {"bord": style["outline"]}


def _kind(cue: Cue, fields: Fields, text: _Text, font: str) -> Kind:
    if text.draws:
        return "drawing"
    if not cue.lines:
        return "hidden" if any(mark.kind == "hidden" for mark in cue.markup) else "comment"
    effect = fields.get("effect", "")
    # An earlier run named its styles after fonts, such as "Song Myung".
    style = "" if SUBSET.fullmatch(font) else fields.get("style", "")
    words = [word.lower() for word in _WORDS.findall(f"{style} {effect}")]
    if _KARAOKE & text.tags.keys() or any(map(_SONG.fullmatch, words)):
        return "song"
    typeset = _TYPESETTING & text.tags.keys() or effect.lower().startswith("scroll")
    named = any(map(_SIGN.fullmatch, [*words, (cue.speaker or "").lower()]))
    return "sign" if typeset or named else "dialogue"


def _is_central(tags: dict[str, str], style: Fields) -> bool:
    return alignment_of(tags, style) in (4, 5, 6)


def _drop_subsets(script: Script, passed: list[Fields]) -> None:
    """Take out the fonts of an earlier run, unless a sign has come to use them."""
    used = " ".join(f"{script.style(e.get('style', ''))['fontname']} {e['text']}" for e in passed)

    def is_stale(line: str) -> bool:
        return bool((found := SUBSET.search(line)) and found[0] not in used)

    script.info = [line for line in script.info if not is_stale(line)]
    kept, stale = [], False
    for line in script.fonts:
        if line.startswith("fontname:"):
            stale = is_stale(line)
        kept += [] if stale else [line]
    script.fonts = kept


def _look(script: Script, main: Fields, dialogue: list[Cue]) -> dict[str, Any]:
    """The frame and the size that the dialogue has, and its colour if all of it has one."""
    width, height = script.resolution
    # Many scripts keep the 4:3 default whatever their video's shape.
    zoom = min(USUAL_FRAME) / min(width, height)
    frame = [min(round(side * zoom), LARGEST_SIDE) for side in (width, height)]
    frame = list(USUAL_FRAME) if abs(width / height - 4 / 3) < 0.1 else frame
    size = number(main["fontsize"]) / line_of(main) * frame[1] / height
    look: dict[str, Any] = {"frame": frame, "size": round(min(max(size, 4), 400), 2)}
    whole = Markup("colour", code(rgb_of(packed_colour(main["primarycolour"]))))
    if dialogue and all(whole in cue.markup for cue in dialogue):
        look["colour"] = whole.value
        for cue in dialogue:
            cue.markup = [mark for mark in cue.markup if mark != whole]
    return look
