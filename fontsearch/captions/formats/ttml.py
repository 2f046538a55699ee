"""TTML, written in the IMSC 1.1 text profile."""

import re
from collections import Counter
from collections.abc import Iterator
from html import escape
from itertools import groupby

from fontsearch.captions.cue import Cue, clock, header_of
from fontsearch.captions.formats.base import Files, Format, Track, plain_name
from fontsearch.captions.formats.direction import (
    direction_mark,
    runs_right_to_left,
    vertical_settings,
)
from fontsearch.captions.formats.pieces import Piece, box_colour, colour_of, outline_of, pieces_of
from fontsearch.captions.formats.stacking import Spot, stacked
from fontsearch.captions.formats.ttml_reader import METADATA, STYLING, SWITCHES, Settings, read_ttml
from fontsearch.captions.look import LINE, OUTLINE, Look, code
from fontsearch.captions.markup import Marks
from fontsearch.captions.typesetting.layout import SetCue
from fontsearch.languages import DEFAULT, UNKNOWN, languages_of
from fontsearch.progress import Reporter

_ROOT = re.compile(r"(?:<[?!][^>]*>[^<]*){0,99}<(?:\w+:)?tt[\s>]|<\?xml")
_TTML = "http://www.w3.org/ns/ttml"
_NAMESPACES = {
    "tts": f"{_TTML}#styling",
    "ttm": f"{_TTML}#metadata",
    "ttp": f"{_TTML}#parameter",
    "itts": f"{_TTML}/profile/imsc1#styling",
}
_ALIGNMENTS = {"top": "before", "middle": "center", "bottom": "after"}
_ROWS = 100  # With so many rows of cells, a font's size in percent is one of the frame's height.


class Ttml(Format):
    name, suffix, input_suffixes = "TTML", ".ttml", (".ttml", ".dfxp", ".xml", ".itt")
    native, lacks = "ttml", ("class", "highlight")

    def recognises(self, text: str, suffix: str) -> bool:
        return bool(_ROOT.match(text)) or (suffix in self.input_suffixes and text.startswith("<"))

    def read(self, text: str, name: str, reporter: Reporter) -> list[Cue] | None:
        return read_ttml(text, name, reporter)

    def files(self, track: Track) -> Files:
        yield track.path, "\n".join(_document(track)).encode()


def _document(track: Track) -> Iterator[str]:
    look, height, header = track.look, track.look.dimensions[1], header_of(track.cues)
    about = dict(line.partition(": ")[::2] for line in header.lines if header.format == Ttml.native)
    speakers = dict.fromkeys(cue.cue.speaker for cue in track.drawn if cue.cue.speaker)
    agents = {name: f"speaker{at}" for at, name in enumerate(speakers, 1)}
    regions: dict[str, str] = {}
    paragraphs = []
    for cue, spot in zip(track.drawn, stacked(track.drawn, look), strict=True):
        # Cues in one region are shown in the file's order, which is the order of reading.
        region = regions.setdefault(_area(cue, spot, look), f"region{len(regions) + 1}")
        agent = f' ttm:agent="{agents[cue.cue.speaker]}"' if cue.cue.speaker else ""
        paragraphs.append(_paragraph(cue, f'region="{region}"{agent}', look))
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<tt xmlns="{_TTML}"'
    yield from (f'    xmlns:{prefix}="{name}"' for prefix, name in _NAMESPACES.items())
    yield f'    ttp:contentProfiles="{_TTML}/profile/imsc1.1/text"'
    language = escape(about.get("lang") or _language(track))
    yield f'    ttp:cellResolution="{_ROWS} {_ROWS}" xml:lang="{language}">'
    yield "  <head>\n    <metadata>"
    for name in filter(about.__contains__, METADATA):
        yield f"      <ttm:{name}>{escape(about[name])}</ttm:{name}>"
    for name, key in agents.items():
        named = f'<ttm:name type="alias">{escape(name)}</ttm:name>'
        yield f'      <ttm:agent xml:id="{key}" type="character">{named}</ttm:agent>'
    yield "    </metadata>\n    <styling>"
    yield (
        f'      <style xml:id="caption" tts:color="{code(look.fill_rgb)}" '
        f'tts:fontSize="{look.pixels / height * _ROWS:.0%}" tts:lineHeight="{LINE:.0%}" '
        f'tts:textOutline="{code(look.outline_rgb)} {OUTLINE:.0%}"/>'
    )
    yield "    </styling>\n    <layout>"
    yield from (f'      <region xml:id="{key}" {area}/>' for area, key in regions.items())
    yield '    </layout>\n  </head>\n  <body style="caption">\n    <div>'
    yield from (*paragraphs, "    </div>\n  </body>\n</tt>\n")


def _language(track: Track) -> str:
    """That of most cues, if its script tells it. Players choose the forms of kanji by it."""
    found = languages_of([cue.cue.text for cue in track.drawn])
    most = max(counts := Counter(each.code for each in found), key=counts.__getitem__, default="")
    return "" if most in (DEFAULT, UNKNOWN) else most


def _area(cue: SetCue, spot: Spot, look: Look) -> str:
    """The attributes of the cue's region."""
    (width, height), position = look.dimensions, look.position_of(cue.cue)
    edge, align, mode = min(look.edge / height, 0.3), "center", ""
    top = {"top": edge, "middle": 0.25, "bottom": 0.5}[position]
    box = (0.02, top, 0.96, 0.5 if position == "middle" else 0.5 - edge)
    if settings := vertical_settings(cue.cue):
        box, align = (edge, edge, 1 - 2 * edge, 1 - 2 * edge), "start"
        position = "top" if re.search("line:[0-4]", settings) else "bottom"
        mode = f' tts:writingMode="{"tblr" if "vertical:lr" in settings else "tbrl"}"'
    elif place := cue.cue.place:
        x, position, align = spot.x / width, "top", place.align
        across = (1 - x, 2 * min(x, 1 - x), x)[place.column]
        box = (x - across * place.column / 2, spot.top / height, across, cue.height(look) / height)
    area = 'tts:origin="{:.2%} {:.2%}" tts:extent="{:.2%} {:.2%}"'.format(*box)
    return f'{area} tts:displayAlign="{_ALIGNMENTS[position]}" tts:textAlign="{align}"{mode}'


def _paragraph(cue: SetCue, given: str, look: Look) -> str:
    given = f'begin="{clock(cue.cue.start)}" end="{clock(cue.cue.end)}" {given}'
    given += f' tts:fontSize="{cue.zoom:.0%}"' if cue.zoom < 1 else ""
    turned = all(map(runs_right_to_left, cue.cue.lines))
    given += ' tts:direction="rtl" tts:unicodeBidi="embed"' if turned else ""
    lines = (
        direction_mark(plain) + "".join(_span(piece, look) for piece in line)
        for plain, line in zip(cue.cue.lines, pieces_of(cue), strict=True)
    )
    return f"      <p {given}>{'<br/>'.join(lines)}</p>"


def _span(piece: Piece, look: Look) -> str:
    marks = piece.marks
    given = {"tts:fontFamily": f'"{plain_name(piece.face)}", proportionalSansSerif'}
    styling = (each.partition(":") for each in marks.get("styling", "").split(";"))
    given |= {f"{STYLING[key]}:{key}": value for key, _, value in styling if key in STYLING}
    given |= _switched(marks)
    if (colour := colour_of(marks, look)) != look.fill_rgb:
        given["tts:color"] = code(colour)
    if (outline := outline_of(colour, look)) != look.outline_rgb:
        given["tts:textOutline"] = f"{code(outline)} {OUTLINE:.0%}"
    if look.box:
        given["tts:backgroundColor"] = box_colour(look)
    elif look.box is False:
        given.pop("tts:backgroundColor", None)
    if "lang" in marks:
        given["xml:lang"] = marks["lang"]
    text = escape(piece.text, quote=False)
    if "ruby" in marks:
        given["tts:ruby"], reading = "container", escape(marks["ruby"])
        text = f'<span tts:ruby="base">{text}</span><span tts:ruby="text">{reading}</span>'
    attributes = " ".join(f'{key}="{escape(each)}"' for key, each in given.items())
    return f"<span {attributes}>{text}</span>"


def _switched(marks: Marks) -> Settings:
    on = (setting for key, setting in SWITCHES.items() if key in marks)
    groups = groupby(on, key=lambda setting: setting[0])
    return {f"tts:{name}": " ".join(value for _, value in same) for name, same in groups}
