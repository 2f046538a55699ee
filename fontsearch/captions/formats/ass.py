"""ASS, written with a style for each font, or into the script that the cues were read from."""

import base64
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import pairwise

from fontsearch.captions.cue import WORD_JOINER, Cue, header_of
from fontsearch.captions.formats.ass_reader import read_ass
from fontsearch.captions.formats.ass_script import (
    EVENT_FIELDS,
    SWITCHES,
    USUAL_STYLE,
    Fields,
    Script,
    colour_tag,
    line_of,
    number,
    packed_colour,
    rgb_of,
    style_colour,
    tags_of,
)
from fontsearch.captions.formats.base import Files, Format, Track, credit, style_names
from fontsearch.captions.formats.direction import direction_mark, has_right_to_left
from fontsearch.captions.formats.pieces import colour_of, pieces_of
from fontsearch.captions.formats.stacking import Spot, stacked
from fontsearch.captions.look import (
    BOX_OPACITY,
    BOX_PADDING,
    BOX_SIDES,
    LINE,
    OUTLINE,
    SHADOW,
    SHADOW_OPACITY,
    Look,
)
from fontsearch.captions.markup import KINDS, locate, squeeze
from fontsearch.captions.typesetting.embedding import Subset, subsets
from fontsearch.captions.typesetting.layout import Run, SetCue
from fontsearch.captions.typesetting.typeface import Typeface
from fontsearch.captions.wordtimes import onsets
from fontsearch.progress import Reporter

_ALIGNMENT = {"bottom": 2, "middle": 5, "top": 8}
_BASE64 = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
_TO_ASS_ALPHABET = bytes.maketrans(_BASE64, bytes(range(33, 97)))
_SECTION = re.compile(r"(?:;.*\n\s*)*\[(?:script info|v4\+? styles|events)\]", re.IGNORECASE)
_MADE_BY = "; Made by fontsearch."
# With this encoding, libass finds each line's direction. With any other, it runs left to right.
_ANY_DIRECTION = "-1"

Fonts = Mapping[Typeface, Subset]


class Ass(Format):
    name, suffix, input_suffixes = "ASS", ".ass", (".ass", ".ssa")
    carries_fonts = True

    def recognises(self, text: str, suffix: str) -> bool:
        return bool(_SECTION.match(text)) or (suffix in self.input_suffixes and "Dialogue:" in text)

    def read(self, text: str, name: str, reporter: Reporter) -> list[Cue]:
        return read_ass(text, name, reporter)

    def files(self, track: Track) -> Files:
        yield track.path, ass_bytes(track, ass_fonts(track), embed=True)


def ass_fonts(track: Track) -> dict[Typeface, Subset]:
    """The subsets, with the letters of hidden text too, since it takes up room."""
    hidden = [
        cue._replace(lines=[[Run("".join(filter(cue.face.draws, mark.value)), "", cue.face)]])
        for cue in track.drawn
        for mark in cue.cue.markup
        if mark.kind == "hidden"
    ]
    header = header_of(track.cues)
    line = line_of(Script(header.lines).style(_main(track))) if header.format == "ass" else LINE
    return subsets([*track.drawn, *hidden], line=line)


def _main(track: Track) -> str:
    """The style that most of the dialogue has."""
    used = Counter(cue.cue.source[0].get("style", "") for cue in track.drawn if cue.cue.source)
    return used.most_common(1)[0][0] if used else "Default"


def ass_bytes(track: Track, fonts: Fonts, *, embed: bool) -> bytes:
    kept = header_of(track.cues).format == "ass"
    script, events = (_in_source if kept else _in_new_script)(track, fonts)
    credits = [f"; {each.family} is a subset of {credit(face)}" for face, each in fonts.items()]
    script.info = [_MADE_BY, *credits, *(line for line in script.info if line != _MADE_BY)]
    if embed and fonts:
        headings = [line.strip().lower() for line in script.others]
        if "[fonts]" not in headings:
            script.others.append("[Fonts]")
        at = [*headings, "[fonts]"].index("[fonts]") + 1
        script.others[at:at] = _attachments(fonts)
    lines = [*script.lines(), "", "[Events]", f"Format: {EVENT_FIELDS}", *events, ""]
    return "\n".join(lines).encode()


def _in_new_script(track: Track, fonts: Fonts) -> tuple[Script, list[str]]:
    look, names = track.look, style_names(fonts)
    width, height = look.dimensions
    # Lines are measured to fit, so WrapStyle matters only on a video of another shape.
    info = f"PlayResX: {width}", f"PlayResY: {height}", "WrapStyle: 0", "Kerning: yes"
    script = Script([*info, "ScaledBorderAndShadow: yes", "YCbCr Matrix: None"])
    base = _style(look)
    if any(has_right_to_left(cue.cue.text) for cue in track.drawn):
        base["encoding"] = _ANY_DIRECTION
    script.styles = {
        name: base | {"name": name, "fontname": fonts[face].family} for face, name in names.items()
    } or {"Default": base}
    events = []
    for cue, spot in zip(track.drawn, stacked(track.drawn, look), strict=True):
        fields = {"style": names[cue.face], **_placing(cue, spot, look)}
        text = _text(
            cue, fields.get("tags", ""), script.styles[names[cue.face]], script, fonts, look
        )
        events.append(_event(cue.cue, fields | {"text": text}))
    return script, events


def _style(look: Look) -> Fields:
    fill, size = style_colour(look.fill_rgb), look.pixels
    style = USUAL_STYLE | {
        "fontsize": f"{size * LINE:.2f}",
        "primarycolour": fill,
        "secondarycolour": fill,
        "outlinecolour": style_colour(look.outline_rgb),
        "backcolour": style_colour(look.outline_rgb, SHADOW_OPACITY),
        "outline": f"{size * OUTLINE:.2f}",
        "shadow": f"{size * SHADOW:.2f}",
        "alignment": str(_ALIGNMENT[look.position or "bottom"]),
        "marginl": "0",
        "marginr": "0",
        "marginv": f"{look.edge:.0f}",
    }
    return style | _box(look, size)


def _box(look: Look, size: float) -> Fields:
    """One box around the whole cue, in which the shadow's depth is the padding."""
    back = style_colour(look.outline_rgb, BOX_OPACITY)
    box = {"borderstyle": "4", "backcolour": back, "shadow": f"{size * BOX_PADDING:.2f}"}
    return box if look.box else {}


def _placing(cue: SetCue, spot: Spot, look: Look) -> Fields:
    position = look.position_of(cue.cue)
    if cue.cue.place or (spot.moved and position == "middle"):
        return {"tags": rf"\an{7 + spot.column}\pos({spot.x:.0f},{spot.top:.0f})"}
    fields = {} if position == (look.position or "bottom") else {"tags": r"\an8"}
    if spot.moved:
        below = look.dimensions[1] - spot.top - cue.height(look)
        margin = max(1, round(spot.top if position == "top" else below))
        # Players move cues of one layer apart when their outlines touch, the later one upwards.
        layer = max(1, round(abs(margin - look.edge) / (look.pixels * LINE)))
        fields |= {"marginv": str(margin), "layer": str(layer)}
    return fields


def _in_source(track: Track, fonts: Fonts) -> tuple[Script, list[str]]:
    """The source's script, with its events in their order. Only dialogue is written anew."""
    look, script = track.look, Script(header_of(track.cues).lines)
    main = _main(track)
    styles = {name: _adjusted(script, name, main, look) for name in {main} | _names(track)}
    script.styles |= {
        style["name"]: style
        for _, style in sorted(styles.items())
        if style["name"] not in script.styles
    }
    events = [
        (number(fields.get("line", "")), _event(cue, fields))
        for cue in track.cues
        for fields in cue.source
        if not cue.is_dialogue and "text" in fields
    ]
    line = 0.0
    for cue in track.drawn:
        for fields in cue.cue.source or [{"style": main}]:
            name, tags = fields.get("style", ""), fields.get("tags", "")
            style = styles[name]
            if cue.cue.top and not re.search(r"\\(an?\d|pos)", tags) and style["alignment"] < "7":
                tags = rf"\an8{tags}"
            name = name if style is script.style(name) else style["name"]
            text = _text(cue, tags, style, script, fonts, look)
            line = number(fields.get("line", "")) or line
            events.append((line, _event(cue.cue, fields | {"style": name, "text": text})))
    return script, [event for _, event in sorted(events, key=lambda pair: pair[0])]


def _names(track: Track) -> set[str]:
    return {fields.get("style", "") for cue in track.drawn for fields in cue.cue.source}


def _adjusted(script: Script, name: str, main: str, look: Look) -> Fields:
    """A style of dialogue, or a copy if the look asks for changes, since signs may share it."""
    style, unit = script.style(name), script.resolution()[1] / look.dimensions[1]
    usual = script.style(main)
    zoom = look.pixels * unit * line_of(usual) / (number(usual["fontsize"]) or 1)
    changes = _box(look, look.pixels * unit)
    if abs(zoom - 1) > 0.01:
        changes["fontsize"] = f"{number(style['fontsize']) * zoom:.2f}"
    if look.outline:
        changes["outlinecolour"] = style_colour(look.outline_rgb)
    if look.position and style["alignment"] == "2":
        changes["alignment"] = str(_ALIGNMENT[look.position])
    if look.margin is not None:
        changes["marginv"] = f"{look.edge * unit:.0f}"
    if style | changes == style:
        return style
    name = f"{style['name']} captions"
    while name in script.styles:
        name += "+"
    return style | changes | {"name": name}


def _event(cue: Cue, fields: Fields) -> str:
    fields = {"name": (cue.speaker or "").replace(",", ";"), "event": "Dialogue"} | fields
    margins = (fields.get(name, "0") for name in ("marginl", "marginr", "marginv"))
    values = [fields.get("layer", "0"), _clock(cue.start), _clock(cue.end)]
    values += [fields.get("style", ""), fields["name"], *margins, fields.get("effect", "")]
    return f"{fields['event']}: {','.join(values)},{fields['text']}".replace("\n", r"\N")


def _clock(seconds: float) -> str:
    minutes, hundredths = divmod(round(seconds * 100), 6000)
    return f"{minutes // 60}:{minutes % 60:02}:{hundredths // 100:02}.{hundredths % 100:02}"


def _text(cue: SetCue, lead: str, style: Fields, script: Script, fonts: Fonts, look: Look) -> str:
    pen = _Pen(style, script, has_right_to_left(cue.cue.text))
    pen.add(lead)
    if look.box:
        pen.add(rf"\xshad{number(style['shadow']) * BOX_SIDES / BOX_PADDING:.2f}")
    if cue.zoom < 1:
        size, outline = (number(style[name]) * cue.zoom for name in ("fontsize", "outline"))
        pen.add(rf"\fs{size:.2f}\bord{outline:.2f}")
    letters = squeeze("".join(cue.cue.lines))
    between = [(locate(m, letters).start, m) for m in cue.cue.markup if m.kind not in KINDS]
    words = onsets(cue.cue) if look.highlight else []
    times = [round((word.time - cue.cue.start) * 1000) for word in words]
    spoken = dict(enumerate(pairwise([*times, None])))

    def put_between(letter: int) -> None:
        for mark in (mark for at, mark in between if at == letter):
            pen.add(mark.value) if mark.kind == "tags" else pen.write(mark.value)

    lines = pieces_of(cue, words, cuts=[at for at, _ in between])
    for at, (line, plain) in enumerate(zip(lines, cue.cue.lines, strict=True)):
        pen.parts.append((r"\N" if at else "") + direction_mark(plain))
        for text, marks, face in line:
            colour = colour_tag(own := colour_of(marks, look))
            wanted = {name: rf"\{name}{int(name in marks)}" for name in "ibu"}
            wanted |= {"s": rf"\s{int('strike' in marks)}", "fn": rf"\fn{fonts[face].family}"}
            if "cut" in marks:
                pen.set({"fn": wanted["fn"]})
                put_between(int(marks["cut"]))
            if "word" in marks:
                colour = _lit(
                    colour, colour_tag(look.highlight_on(own)), *spoken[int(marks["word"])]
                )
            pen.set(wanted | ({"c": colour} if text.strip() or not words else {}))
            pen.write(_escape(text))
    put_between(len(letters))
    pen.write("")
    return "".join(pen.parts)


def _lit(plain: str, lit: str, start: int | None, end: int | None) -> str:
    """Tags that light a word between two times, so that a cue stays one event."""
    changes = [(max(start or 0, 0), lit), (end, plain)]
    # An end time of 0 would mean the end of the cue, so the first word changes before it starts.
    return plain + "".join(
        rf"\t({time - 1 if time else -2},{time or -1},1,{colour})"
        for time, colour in changes
        if time is not None
    )


class _Pen:
    """Writes an event's text, with only the tags that change something."""

    def __init__(self, style: Fields, script: Script, right_to_left: bool) -> None:
        self.parts: list[str] = []
        self._style, self._script, self._tags = style, script, ""
        self._always = {"fe": rf"\fe{_ANY_DIRECTION}"} if right_to_left else {}
        self._reset(style)

    def _reset(self, style: Fields) -> None:
        on = {name: name != "b" and style[field] != "0" for name, field in SWITCHES.items()}
        self._state = {name: rf"\{name}{int(value)}" for name, value in on.items()}
        self._state["c"] = colour_tag(rgb_of(packed_colour(style["primarycolour"])))
        self._state |= {"fn": rf"\fn{style['fontname']}", "fe": rf"\fe{style['encoding']}"}

    def add(self, tags: str) -> None:
        self._tags += tags
        for name, value, _ in tags_of(tags) if "\\r" in tags else ():
            if name == "r":
                self._reset(self._script.styles.get(value, self._style))

    def set(self, wanted: Fields) -> None:
        for name, tag in (wanted | self._always).items():
            if self._state[name] != tag:
                self._tags += tag
                self._state[name] = tag

    def write(self, text: str) -> None:
        self.parts.append((f"{{{self._tags}}}" if self._tags else "") + text)
        self._tags = ""


def _escape(text: str) -> str:
    """ASS has no escape for a backslash, so an invisible character parts it from what follows."""
    return text.replace("\\", f"\\{WORD_JOINER}").replace("{", r"\{").replace("}", r"\}")


def _attachments(fonts: Fonts) -> Iterator[str]:
    for subset in fonts.values():
        yield f"fontname: {subset.family}_0{subset.suffix}"
        # Base64 in another alphabet, without padding.
        packed = base64.b64encode(subset.data).rstrip(b"=").translate(_TO_ASS_ALPHABET).decode()
        yield from (packed[at : at + 80] for at in range(0, len(packed), 80))
