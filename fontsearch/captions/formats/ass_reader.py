"""Read the dialogue of an ASS or SSA file. Its fonts, colours and effects are left behind.

pysubs2 is not used: it ignores `Format:` lines, and cannot say where a broken line is.
"""

import re
from collections.abc import Iterator

from fontsearch.captions.cue import STYLES, Cue, checked, clean_lines, cue_from_spans
from fontsearch.captions.formats.cue_blocks import seconds
from fontsearch.errors import FontsearchError
from fontsearch.progress import Reporter

_USUAL_EVENT = "layer,start,end,style,name,marginl,marginr,marginv,effect,text"
_UNSPOKEN = ("comment", "picture", "sound", "movie", "command")
_TIME = re.compile(r"(\d{1,4}):(\d\d?):(\d\d?)(?:[.:](\d{1,3}))?")
_OVERRIDES = re.compile(r"(?<!\\)\{([^{}]*)\}")
_SWITCH = re.compile(r"\\(?:(an|[abipu])(\d{0,3})(?![a-z])|r([^\\]*))")
_ESCAPE = re.compile(r"\\([Nnh{}])")
_ESCAPED = {"N": "\n", "n": "\n", "h": "\u00a0"}
# ASS numbers places like a keypad. SSA and the `\a` tag have numbers of their own.
_TOP = {"an": ("7", "8", "9"), "a": ("5", "6", "7")}

Switches = dict[str, bool]


def read_ass(text: str, name: str, reporter: Reporter) -> list[Cue]:
    event_fields, style_fields = _USUAL_EVENT.split(","), []
    styles: dict[str, Switches] = {}
    cues: dict[tuple[float, float, str], Cue] = {}
    in_events = False
    for number, line in enumerate(text.split("\n"), 1):
        key, _, rest = line.partition(":")
        key = "".join(clean_lines([key])).lower()
        if key.startswith("[") and key.endswith("]"):
            in_events = key == "[events]"
        elif key == "format":
            fields = [field.strip() for field in rest.lower().split(",")]
            if "text" in fields:
                event_fields = fields
            else:
                style_fields = fields
        elif key == "style":
            style = dict(zip(style_fields, map(str.strip, rest.split(",")), strict=False))
            styles[style.get("name", "").lstrip("*")] = _style_switches(style)
        elif key == "dialogue":
            values = rest.split(",", len(event_fields) - 1)
            event = dict(zip(event_fields, values, strict=False))
            cue = _cue(event, styles, f"{name}: the cue on line {number}")
            # Typesetters repeat a line on several layers to give it a glow or a second outline.
            cues.setdefault((cue.start, cue.end, cue.text), cue)
        elif in_events and key and key not in _UNSPOKEN and not key.startswith((";", "!")):
            if _TIME.search(line):
                raise FontsearchError(
                    f"{name}: the cue on line {number} is of no known kind; start it with "
                    "'Dialogue:', or with 'Comment:' to leave it out"
                )
            reporter.note(
                f"{name}: the text on line {number} is in no cue, so it is left out, as players "
                "do; join it to the line above with \\N if it belongs there"
            )
    return list(cues.values())


def _style_switches(style: dict[str, str]) -> Switches:
    numbering = "a" if "tertiarycolour" in style else "an"
    # A bold style is the look of the old font, which is being replaced, and stresses nothing.
    return {
        "i": style.get("italic", "0") != "0",
        "u": style.get("underline", "0") != "0",
        "top": style.get("alignment") in _TOP[numbering],
    }


def _cue(event: dict[str, str], styles: dict[str, Switches], place: str) -> Cue:
    start, end = (_TIME.fullmatch(event.get(field, "").strip()) for field in ("start", "end"))
    if not start or not end:
        raise FontsearchError(f"{place} has times that cannot be read; write them as 0:01:02.50")
    # With a field missing, the text's own commas would push its first words into the margins.
    margins = (value for field, value in event.items() if field.startswith("margin"))
    if "text" not in event or any(char.isalpha() for value in margins for char in value):
        raise FontsearchError(f"{place} has too few fields; match it to the Format line")
    base = styles.get(event.get("style", "").strip().lstrip("*"), {})
    state = dict(base)
    spans = list(_spans(event["text"], base, state, styles))
    times = seconds(*start.groups()), seconds(*end.groups())
    return checked(cue_from_spans(*times, spans, top=state.get("top", False)), place)


def _spans(
    text: str, base: Switches, state: Switches, styles: dict[str, Switches]
) -> Iterator[tuple[str, str]]:
    for position, part in enumerate(_OVERRIDES.split(text)):
        if position % 2 == 0:
            # While `\p` is on, the text is the path of a drawing.
            if not state.get("p"):
                typed = _ESCAPE.sub(lambda found: _ESCAPED.get(found[1], found[1]), part)
                yield typed, "".join(style for style in STYLES if state.get(style))
            continue
        for tag, value, style_name in _SWITCH.findall(part):
            if tag in _TOP:
                state["top"] = value in _TOP[tag]
            elif tag:
                state[tag] = value not in ("0", "400") if value else base.get(tag, False)
            else:
                reset = styles.get(style_name.strip(), base)
                state.update({style: reset.get(style, False) for style in STYLES})
