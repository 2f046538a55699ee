"""The text of an ASS event, with the tags for its fonts, markup and spoken words."""

from collections.abc import Mapping
from itertools import pairwise

from fontsearch.captions.cue import WORD_JOINER
from fontsearch.captions.formats.ass_script import (
    SWITCHES,
    Fields,
    Script,
    colour_tag,
    number,
    packed_colour,
    rgb_of,
    tags_of,
)
from fontsearch.captions.formats.direction import direction_mark, has_right_to_left
from fontsearch.captions.formats.pieces import colour_of, outline_of, pieces_of
from fontsearch.captions.look import BOX_PADDING, BOX_SIDES, Look
from fontsearch.captions.markup import KINDS, locate, squeeze
from fontsearch.captions.typesetting.embedding import Subset
from fontsearch.captions.typesetting.layout import SetCue
from fontsearch.captions.typesetting.typeface import Typeface
from fontsearch.captions.wordtimes import onsets

# With this encoding, libass finds each line's direction. With any other, it runs left to right.
ANY_DIRECTION = "-1"

Fonts = Mapping[Typeface, Subset]


def event_text(
    cue: SetCue, lead: str, style: Fields, script: Script, fonts: Fonts, look: Look
) -> str:
    pen = _Pen(style, script, any(map(has_right_to_left, cue.cue.lines)))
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
            family = fonts[face.bold if "b" in marks else face].family
            wanted = {name: rf"\{name}{int(name in marks)}" for name in "ibu"}
            wanted |= {"s": rf"\s{int('strike' in marks)}", "fn": rf"\fn{family}"}
            if "cut" in marks:
                pen.set({"fn": wanted["fn"]})
                put_between(int(marks["cut"]))
            if "word" in marks:
                colour = _lit(
                    colour, colour_tag(look.highlight_on(own)), *spoken[int(marks["word"])]
                )
            colours = {"c": colour}
            if cue.cue.header.format != "ass":  # A script has outlines of its own.
                colours["3c"] = colour_tag(outline_of(own, look), "3c")
            pen.set(wanted | (colours if text.strip() else {}))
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
        self._always = {"fe": rf"\fe{ANY_DIRECTION}"} if right_to_left else {}
        self._reset(style)

    def _reset(self, style: Fields) -> None:
        on = {name: name != "b" and style[field] != "0" for name, field in SWITCHES.items()}
        self._state = {name: rf"\{name}{int(value)}" for name, value in on.items()}
        for name, field in (("c", "primarycolour"), ("3c", "outlinecolour")):
            self._state[name] = colour_tag(rgb_of(packed_colour(style[field])), name)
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
