"""Write ASS, with a style for each font."""

import base64
import re
from collections.abc import Iterator, Mapping, Sequence

from fontsearch.captions.cue import STYLES, WORD_JOINER
from fontsearch.captions.look import LINE, OUTLINE, SHADOW, SHADOW_OPACITY, Colour, Look
from fontsearch.captions.typesetting.embedding import Subset
from fontsearch.captions.typesetting.layout import SetCue
from fontsearch.captions.typesetting.typeface import Typeface

_ALIGNMENT = {"bottom": 2, "middle": 5, "top": 8}
_BASE64 = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
_TO_ASS_ALPHABET = bytes.maketrans(_BASE64, bytes(range(33, 97)))
_STYLE_FORMAT = (
    "Format: Name, Fontname, Fontsize, PrimaryColour, SecondaryColour, OutlineColour, BackColour, "
    "Bold, Italic, Underline, StrikeOut, ScaleX, ScaleY, Spacing, Angle, BorderStyle, Outline, "
    "Shadow, Alignment, MarginL, MarginR, MarginV, Encoding"
)
_EVENT_FORMAT = "Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text"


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


def credit(face: Typeface) -> str:
    """The font's name and terms, on one line that can end no comment."""
    font = face.font
    parts = f"{font.name} ({font.license or 'licence unknown'}).", font.copyright or ""
    return " ".join(re.sub(r"[*<>\x00-\x1f]", " ", " ".join(parts)).split())[:500]


def plain_name(face: Typeface) -> str:
    """The font's name without anything that means something in ASS or CSS."""
    return " ".join(re.findall(r"\w+", face.font.name)) or "Font"


def style_names(fonts: Mapping[Typeface, Subset]) -> dict[Typeface, str]:
    names: dict[Typeface, str] = {}
    for face in fonts:
        name = plain_name(face)
        names[face] = f"{name} {len(names) + 1}" if name in names.values() else name
    return names


def _style(name: str, family: str, look: Look) -> str:
    fill, outline = _colour(look.fill_rgb), _colour(look.outline_rgb)
    shadow = _colour(look.outline_rgb, SHADOW_OPACITY)
    size = look.pixels
    return (
        f"Style: {name},{family},{size * LINE:.2f},{fill},{fill},{outline},{shadow},"
        f"0,0,0,0,100,100,0,0,1,{size * OUTLINE:.2f},{size * SHADOW:.2f},"
        f"{_ALIGNMENT[look.position]},0,0,{look.edge:.0f},1"
    )


def _colour(colour: Colour, opacity: float = 1.0) -> str:
    red, green, blue = colour
    return f"&H{round(255 * (1 - opacity)):02X}{blue:02X}{green:02X}{red:02X}"


def _clock(seconds: float) -> str:
    minutes, hundredths = divmod(round(seconds * 100), 6000)
    return f"{minutes // 60}:{minutes % 60:02}:{hundredths // 100:02}.{hundredths % 100:02}"


def _text(cue: SetCue, fonts: Mapping[Typeface, Subset], look: Look) -> str:
    tags = "" if look.position_of(cue.cue) == look.position else r"\an8"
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
