"""ASS, written with a style for each font, or into the script that the cues were read from."""

import base64
import re
from collections.abc import Iterator

from fontsearch.captions.cue import Cue, header_of
from fontsearch.captions.formats.ass_reader import read_ass
from fontsearch.captions.formats.ass_script import (
    EVENT_FIELDS,
    USUAL_STYLE,
    Fields,
    Script,
    line_of,
    number,
    style_colour,
)
from fontsearch.captions.formats.ass_text import ANY_DIRECTION, Fonts, event_text
from fontsearch.captions.formats.base import Files, Format, Track, credit, style_names
from fontsearch.captions.formats.direction import has_right_to_left
from fontsearch.captions.formats.pieces import pieces_of
from fontsearch.captions.formats.stacking import Spot, stacked
from fontsearch.captions.look import (
    BOX_OPACITY,
    BOX_PADDING,
    LINE,
    OUTLINE,
    SHADOW,
    SHADOW_OPACITY,
    Look,
)
from fontsearch.captions.typesetting.embedding import Subset, subsets
from fontsearch.captions.typesetting.layout import Run, SetCue
from fontsearch.captions.typesetting.typeface import Typeface
from fontsearch.progress import Reporter

_ALIGNMENT = {"bottom": 2, "middle": 5, "top": 8}
_BASE64 = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
_TO_ASS_ALPHABET = bytes.maketrans(_BASE64, bytes(range(33, 97)))
_SECTION = re.compile(r"(?:;.*\n\s*)*\[(?:script info|v4\+? styles|events)\]", re.IGNORECASE)
_MADE_BY = "; Made by fontsearch."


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
    """The subsets, with bold ones, and the letters of hidden text too, since it takes up room."""
    hidden = [
        cue._replace(lines=[[Run("".join(filter(cue.face.draws, mark.value)), "", cue.face)]])
        for cue in track.drawn
        for mark in cue.cue.markup
        if mark.kind == "hidden"
    ]
    bold = [
        cue._replace(lines=[[Run(text, "b", face.bold)]])
        for cue in track.drawn
        for line in pieces_of(cue)
        for text, marks, face in line
        if "b" in marks
    ]
    header = header_of(track.cues)
    line = line_of(Script(header.lines).style(header.style)) if header.format == "ass" else LINE
    return subsets([*track.drawn, *hidden, *bold], line=line)


def ass_bytes(track: Track, fonts: Fonts, *, embed: bool) -> bytes:
    kept = header_of(track.cues).format == "ass"
    script, events = (_in_source if kept else _in_new_script)(track, fonts)
    credits = [f"; {each.family} is a subset of {credit(face)}" for face, each in fonts.items()]
    script.info = [_MADE_BY, *credits, *(line for line in script.info if line != _MADE_BY)]
    if embed:
        script.fonts[:0] = _attachments(fonts)
    lines = [*script.lines(), "", "[Events]", f"Format: {EVENT_FIELDS}", *events, ""]
    return "\n".join(lines).encode()


def _in_new_script(track: Track, fonts: Fonts) -> tuple[Script, list[str]]:
    look, names = track.look, style_names(fonts)
    width, height = look.dimensions
    # Lines are measured to fit, so WrapStyle matters only on a video of another shape.
    info = f"PlayResX: {width}", f"PlayResY: {height}", "WrapStyle: 0", "Kerning: yes"
    script = Script([*info, "ScaledBorderAndShadow: yes", "YCbCr Matrix: None"])
    base = _style(look)
    if any(has_right_to_left(line) for cue in track.drawn for line in cue.cue.lines):
        base["encoding"] = ANY_DIRECTION
    script.styles = {
        name: base | {"name": name, "fontname": fonts[face].family} for face, name in names.items()
    } or {"Default": base}
    events = []
    for cue, spot in zip(track.drawn, stacked(track.drawn, look), strict=True):
        fields = {"style": names[cue.face], **_placing(cue, spot, look)}
        text = event_text(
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
    main = header_of(track.cues).style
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
            text = event_text(cue, tags, style, script, fonts, look)
            text = fields.get("above", "") + text + fields.get("below", "")
            line = number(fields.get("line", "")) or line
            events.append((line, _event(cue.cue, fields | {"style": name, "text": text})))
    return script, [event for _, event in sorted(events, key=lambda pair: pair[0])]


def _names(track: Track) -> set[str]:
    return {fields.get("style", "") for cue in track.drawn for fields in cue.cue.source}


def _adjusted(script: Script, name: str, main: str, look: Look) -> Fields:
    """A style of dialogue, or a copy if the look asks for changes, since signs may share it."""
    style, unit = script.style(name), script.resolution[1] / look.dimensions[1]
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


def _attachments(fonts: Fonts) -> Iterator[str]:
    for subset in fonts.values():
        yield f"fontname: {subset.family}_0{subset.suffix}"
        # Base64 in another alphabet, without padding.
        packed = base64.b64encode(subset.data).rstrip(b"=").translate(_TO_ASS_ALPHABET).decode()
        yield from (packed[at : at + 80] for at in range(0, len(packed), 80))
