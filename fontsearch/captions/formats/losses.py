"""Count what an output's format cannot hold."""

from collections import Counter
from collections.abc import Iterator, Sequence

from fontsearch.captions.cue import Cue, header_of, unfolded
from fontsearch.captions.formats.base import Format
from fontsearch.captions.formats.direction import vertical_settings
from fontsearch.captions.formats.ttml_reader import METADATA
from fontsearch.captions.formats.webvtt_reader import NAMED_COLOURS
from fontsearch.captions.look import Look

_PHRASES = {
    "sign": "the typesetting of {} sign{}",
    "song": "the karaoke and styling of {} song line{}",
    "drawing": "{} drawing{}",
    "comment": "{} comment{}",
    "hidden": "the hidden text in {} cue{}",
    "speaker": "the speaker's name in {} cue{}",
    "place": "the placement of {} cue{}",
    "tags": "the other styling of {} cue{}",
    "styling": "the backgrounds, emphasis marks or other TTML styling in {} cue{}",
    "vertical": "the vertical setting of {} cue{}",
    "class": "the classes in {} cue{}",
    "lang": "the language tags in {} cue{}",
    "ruby": "the ruby readings in {} cue{}",
    "highlight": "the highlighting of {} cue{}",
    "box": "the box behind {} cue{}",
    "style": "{} style definition{}",
    "region": "{} region{}",
    "font": "{} attached font{}",
    "metadata": "{} line{} of metadata",
}
_IN_HEADER = {
    "style": ("Style:", "STYLE"),
    "region": ("REGION", "Region:"),
    "font": ("fontname:",),
    "metadata": tuple(f"{name}:" for name in METADATA),
}
# These are written in the source's own syntax, so no other format has them.
_NATIVE = {"sign", "song", "drawing", "comment", "hidden", "tags", *_IN_HEADER}


def losses(cues: Sequence[Cue], look: Look, format: Format) -> list[str]:
    """Phrases such as "2 comments"."""
    header = header_of(cues)
    lacks = {*format.lacks, *(() if format.keeps(header) else _NATIVE)}
    labelled = {cue.speaker for cue in cues if cue.speaker and f"{cue.speaker}:" in cue.text}
    counts = Counter(each for cue in unfolded(cues) for each in set(_features(cue, look, labelled)))
    for name, starts in _IN_HEADER.items():
        counts[name] = sum(line.startswith(starts) for line in header.lines)
    if format.keeps(header):
        lacks.discard("place")
    return [
        phrase.format(f"{count:,}", "" if count == 1 else "s")
        for name, phrase in _PHRASES.items()
        if name in lacks and (count := counts[name])
    ]


def _features(cue: Cue, look: Look, labelled: set[str]) -> Iterator[str]:
    yield cue.kind
    if cue.is_dialogue:
        # A class that only names a colour is kept as that colour.
        marks = (m for m in cue.markup if m.kind != "class" or m.value not in NAMED_COLOURS)
        yield from (mark.kind for mark in marks)
        present = {
            "speaker": cue.speaker and cue.speaker not in labelled,
            "place": cue.place,
            "tags": any(layer.get("tags") or _is_unusual(layer) for layer in cue.source),
            "vertical": vertical_settings(cue),
            "highlight": look.highlight,
            "box": look.box,
        }
        yield from (name for name, value in present.items() if value)


def _is_unusual(layer: dict[str, str]) -> bool:
    """Whether it lies in a WebVTT region or an SRT file's box, which `Place` cannot say."""
    return any(name in layer.get("settings", "").lower() for name in ("region:", "x1:"))
