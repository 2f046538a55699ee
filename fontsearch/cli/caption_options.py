"""The options that `caption` and `live` share."""

import re
from pathlib import Path
from typing import Annotated

import typer

from fontsearch.errors import UsageError

StyleOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Follow this house style's fonts and look.")
]
FontOption = Annotated[
    list[str] | None,
    typer.Option(metavar="EMOTION=NAME", help="Pin a font, as in angry=Bangers. Repeatable."),
]
SensitivityOption = Annotated[
    str | None,
    typer.Option(
        metavar="LEVEL",
        help="How readily a cue leaves the quiet font: never, low, normal (default), high, "
        "eager, or 0 to 1.",
    ),
]
WidthOption = Annotated[
    float | None, typer.Option(metavar="N", help="The most characters in a line.")
]
VocabularyOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAMES",
        help="Names for the recogniser to expect, with commas between, or a .txt file of "
        "them. Repeatable.",
    ),
]


def parse_pins(options: list[str] | None) -> dict[str, list[str]]:
    pins: dict[str, list[str]] = {}
    for option in options or []:
        emotion, _, name = (part.strip() for part in option.partition("="))
        if not emotion or not name:
            raise UsageError(
                f"font {option!r}: needs an emotion and a name; write it as angry=Bangers, "
                "or neutral=Lora for the quiet font"
            )
        pins.setdefault(emotion, []).append(name)
    return pins


def vocabulary_terms(options: list[str] | None, encoding: str | None) -> list[str]:
    from fontsearch.textfiles import MEGABYTE, read_text

    texts = (
        read_text(Path(each), MEGABYTE, encoding) if each.lower().endswith(".txt") else each
        for each in options or []
    )
    return [term for each in re.split(r"[,、\n]", "\n".join(texts)) if (term := each.strip())]
