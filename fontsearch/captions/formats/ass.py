"""ASS, written with a style for each font. Of an ASS or SSA file, only the dialogue is read.

pysubs2 is not used: it ignores `Format:` lines, and cannot say where a broken line is.
"""

import base64
import re
from collections.abc import Iterator, Mapping, Sequence

from fontsearch.captions.cue import WORD_JOINER, Cue, checked, clean_lines, cue_from_pieces
from fontsearch.captions.formats.base import Files, Format, Track, credit, style_names
from fontsearch.captions.formats.cue_blocks import seconds
from fontsearch.captions.look import LINE, OUTLINE, SHADOW, SHADOW_OPACITY, Colour, Look
from fontsearch.captions.markup import STYLES
from fontsearch.captions.typesetting.embedding import Subset, subsets
from fontsearch.captions.typesetting.layout import SetCue
from fontsearch.captions.typesetting.typeface import Typeface
from fontsearch.errors import FontsearchError
from fontsearch.progress import Reporter

_ALIGNMENT = {"bottom": 2, "middle": 5, "top": 8}
_BASE64 = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
_TO_ASS_ALPHABET = bytes.maketrans(_BASE64, bytes(range(33, 97)))
_STYLE_FORMAT = (
    "Format: Name, Fontname, Fontsize, PrimaryColour, SecondaryColour, OutlineColour, BackColour, "
    "Bold, Italic, Underline, StrikeOut, ScaleX, ScaleY, Spacing, Angle, BorderStyle, Outline, "
    "Shadow, Alignment, MarginL, MarginR, MarginV, Encoding"
)
_EVENT_FORMAT = "Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text"
_SECTION = re.compile(r"(?:;.*\n\s*)*\[(?:script info|v4\+? styles|events)\]", re.IGNORECASE)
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


class Ass(Format):
    name, suffix, input_suffixes = "ASS", ".ass", (".ass", ".ssa")
    carries_fonts = True

    def recognises(self, text: str, suffix: str) -> bool:
        return bool(_SECTION.match(text)) or (suffix in self.input_suffixes and "Dialogue:" in text)

    def read(self, text: str, name: str, reporter: Reporter) -> list[Cue]:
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
                # Typesetters repeat a line on several layers, for a glow or a second outline.
                cues.setdefault((cue.start, cue.end, cue.text), cue)
            elif in_events and key and key not in _UNSPOKEN and not key.startswith((";", "!")):
                if _TIME.search(line):
                    raise FontsearchError(
                        f"{name}: the cue on line {number} is of no known kind; start it with "
                        "'Dialogue:', or with 'Comment:' to leave it out"
                    )
                reporter.note(
                    f"{name}: the text on line {number} is in no cue, so it is left out, as "
                    "players do; join it to the line above with \\N if it belongs there"
                )
        return list(cues.values())

    def files(self, track: Track) -> Files:
        yield track.path, ass_bytes(track.drawn, subsets(track.drawn), track.look, embed=True)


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
    cue = cue_from_pieces(*times, [(text, dict.fromkeys(each, "")) for text, each in spans])
    cue.top = state.get("top", False)
    return checked(cue, place)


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


def ass_bytes(
    cues: Sequence[SetCue], fonts: Mapping[Typeface, Subset], look: Look, *, embed: bool
) -> bytes:
    width, height = look.dimensions
    names = style_names(fonts)
    lines = [
        "[Script Info]",
        "; Made by fontsearch.",
        *(f"; {subset.family} is a subset of {credit(face)}" for face, subset in fonts.items()),
        "ScriptType: v4.00+",
        f"PlayResX: {width}",
        f"PlayResY: {height}",
        # Lines are measured to fit. This wraps them only on a video of another shape.
        "WrapStyle: 0",
        "ScaledBorderAndShadow: yes",
        "Kerning: yes",
        "YCbCr Matrix: None",
        "",
        "[V4+ Styles]",
        _STYLE_FORMAT,
        *(_style(names[face], subset.family, look) for face, subset in fonts.items()),
        *([] if fonts else [_style("Default", "sans-serif", look)]),
        "",
        *(_fonts_section(fonts) if embed and fonts else ()),
        "[Events]",
        _EVENT_FORMAT,
        *(
            f"Dialogue: 0,{_clock(cue.cue.start)},{_clock(cue.cue.end)},{names[cue.face]},,0,0,0,,"
            + _text(cue, fonts, look)
            for cue in cues
        ),
        "",
    ]
    return "\n".join(lines).encode()


def _style(name: str, family: str, look: Look) -> str:
    fill, outline = _colour(look.fill_rgb), _colour(look.outline_rgb)
    shadow = _colour(look.outline_rgb, SHADOW_OPACITY)
    size = look.pixels
    return (
        f"Style: {name},{family},{size * LINE:.2f},{fill},{fill},{outline},{shadow},"
        f"0,0,0,0,100,100,0,0,1,{size * OUTLINE:.2f},{size * SHADOW:.2f},"
        f"{_ALIGNMENT[look.position or 'bottom']},0,0,{look.edge:.0f},1"
    )


def _colour(colour: Colour, opacity: float = 1.0) -> str:
    red, green, blue = colour
    return f"&H{round(255 * (1 - opacity)):02X}{blue:02X}{green:02X}{red:02X}"


def _clock(seconds: float) -> str:
    minutes, hundredths = divmod(round(seconds * 100), 6000)
    return f"{minutes // 60}:{minutes % 60:02}:{hundredths // 100:02}.{hundredths % 100:02}"


def _text(cue: SetCue, fonts: Mapping[Typeface, Subset], look: Look) -> str:
    tags = "" if look.position_of(cue.cue) == (look.position or "bottom") else r"\an8"
    if cue.zoom < 1:
        size = look.pixels * cue.zoom
        tags += rf"\fs{size * LINE:.2f}\bord{size * OUTLINE:.2f}"
    styles, face, lines = "", cue.face, []
    for line in cue.lines:
        text = ""
        for run in line:
            tags += "".join(
                rf"\{style}{int(style in run.styles)}"
                for style in STYLES
                if (style in run.styles) != (style in styles)
            )
            if run.face is not face:
                tags += rf"\fn{fonts[run.face].family}"
            text += (f"{{{tags}}}" if tags else "") + _escape(run.text)
            tags, styles, face = "", run.styles, run.face
        lines.append(text)
    return r"\N".join(lines)


def _escape(text: str) -> str:
    """ASS has no escape for a backslash, so an invisible character parts it from what follows."""
    return text.replace("\\", f"\\{WORD_JOINER}").replace("{", r"\{").replace("}", r"\}")


def _fonts_section(fonts: Mapping[Typeface, Subset]) -> Iterator[str]:
    yield "[Fonts]"
    for subset in fonts.values():
        yield f"fontname: {subset.family}_0{subset.suffix}"
        # Base64 in another alphabet, without padding.
        packed = base64.b64encode(subset.data).rstrip(b"=").translate(_TO_ASS_ALPHABET).decode()
        yield from (packed[at : at + 80] for at in range(0, len(packed), 80))
        yield ""
