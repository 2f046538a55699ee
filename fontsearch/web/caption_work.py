"""The work that the captions view sends, and the styled cues and layout that it gets back."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
from fastapi import HTTPException

from fontsearch import captions
from fontsearch.captions import Cue, Look, look
from fontsearch.captions.cue import header_of
from fontsearch.captions.formats.cue_json import fields, restored
from fontsearch.captions.formats.pieces import Piece, colour_of, outline_of, pieces_of
from fontsearch.captions.formats.stacking import stacked
from fontsearch.captions.house_style import HouseStyle
from fontsearch.captions.styling.summary import summary
from fontsearch.captions.typesetting.layout import SetCue, set_cue
from fontsearch.captions.typesetting.pool import FontPool
from fontsearch.captions.typesetting.typeface import DRAWN_BOLD_GROWTH, Typeface
from fontsearch.captions.wordtimes import onsets
from fontsearch.errors import UsageError
from fontsearch.search import Index
from fontsearch.web import limits
from fontsearch.web.faces import face_of
from fontsearch.web.tasks import Notes


class Work(msgspec.Struct):
    cues: list[Cue]
    frame: tuple[int, int] | None = None
    fonts: dict[str, list[str]] = {}
    look: Any = None
    palette: Any = None
    source: Any = None
    sensitivity: str | float | None = None
    text_only: bool = False
    house_style: str | None = None

    @property
    def style(self) -> HouseStyle:
        return HouseStyle.parse(self.house_style) if self.house_style is not None else HouseStyle()

    @property
    def whole_look(self) -> Look:
        """The video's frame, over the house style, over what the work remembers."""
        remembered = msgspec.convert(self.look, Look, strict=False)
        return Look(frame=self.frame).over(self.style.look.over(remembered))


def work_of(body: bytes) -> Work:
    try:
        work = msgspec.json.decode(body, type=Work)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise UsageError(f'body: is broken ({error}); send JSON like {{"cues": [...]}}') from error
    # With no cues, this one carries the look through the same checks.
    carrier = [Cue(start=0, end=0, lines=[])]
    work.look = header_of(restored(carrier, "body", work.look, None, None)).look
    work.cues = restored(work.cues, "body", work.look, work.palette, work.source)
    check_size(work.cues, "body")
    return work


def check_size(cues: Sequence[Cue], name: str) -> None:
    characters = sum(len(line) for cue in cues for line in cue.lines)
    if len(cues) > limits.MOST_CUES or characters > limits.MOST_CUE_CHARACTERS:
        raise too_large(name)


def too_large(name: str) -> HTTPException:
    limit = f"{limits.MOST_CUES:,} cues and {limits.MOST_CUE_CHARACTERS:,} characters"
    return HTTPException(413, f"{name}: is over the limit of {limit}; use `fontsearch caption`")


def styled(index: Index, work: Work, reporter: Notes, audio: Path | None = None) -> dict[str, Any]:
    whole = work.whole_look
    cues = captions.style_cues(
        work.cues,
        audio=audio,
        text_only=work.text_only,
        sensitivity=work.sensitivity,
        index=index,
        look=whole,
        fonts=work.fonts,
        palette=work.style.palette,
        reporter=reporter,
    )
    palette = header_of(cues).palette if cues else (work.palette or {}) | work.style.palette
    cues = [cue for cue in cues if cue.is_dialogue]
    return {
        "cues": [*map(fields, cues)],
        "kept": {"look": whole.settings(), "palette": palette},
        "notes": reporter.notes,
        "summary": summary(cues),
        **_drawing(cues, index, whole),
    }


def _drawing(cues: Sequence[Cue], index: Index, frame: Look) -> dict[str, object]:
    """The layout that the writers use, so that the page shows what a player will."""
    pool = FontPool(index, embeddable=True)
    numbers: dict[Typeface, int] = {}

    def number(face: Typeface) -> int:
        return numbers.setdefault(face, len(numbers))

    def run(piece: Piece) -> dict[str, object]:
        styles = "".join(style for style in "ibu" if style in piece.marks)
        found: dict[str, object] = {"text": piece.text, "styles": styles}
        own = colour_of(piece.marks, frame)
        if own != frame.fill_rgb:
            found |= {"colour": look.code(own), "edge": look.code(outline_of(own, frame))}
        if "word" in piece.marks:
            found |= {"word": int(piece.marks["word"]), "lit": look.code(frame.highlight_on(own))}
        return found | {"face": number(piece.face)}

    def text(cue: SetCue) -> dict[str, object]:
        words = onsets(cue.cue) if frame.highlight else []
        lines = [list(map(run, line)) for line in pieces_of(cue, words)]
        return {"lines": lines, "onsets": [word.time for word in words]}

    laid_out = [set_cue(cue, pool.of(cue), pool, frame) for cue in cues]
    drawn = [
        {"face": number(each.face), "zoom": each.zoom, **spot._asdict(), **text(each)}
        for each, spot in zip(laid_out, stacked(laid_out, frame), strict=True)
    ]
    faces = [
        face_of(face.font, face.file).model_dump()
        | {"id": face.font.id, "name": face.font.name, "license": face.font.license}
        | {"commercial": face.font.commercial, "scale": face.scale, "growth": face.growth}
        | {"bold": DRAWN_BOLD_GROWTH}
        for face in numbers
    ]
    box = {"padding": look.BOX_PADDING, "sides": look.BOX_SIDES, "opacity": look.BOX_OPACITY}
    sizes = {"frame": frame.dimensions, "size": frame.pixels, "outline": look.OUTLINE}
    colours = {"colour": look.code(frame.fill_rgb), "edge": look.code(frame.outline_rgb)}
    whole = sizes | colours | {"line": look.LINE, "box": box if frame.box else None}
    return {"drawn": drawn, "faces": faces, "look": whole}
