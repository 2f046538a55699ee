"""SRT, which has no fonts: words, breaks, times, emphasis and colours."""

import re
from itertools import groupby
from pathlib import Path

from fontsearch.captions.cue import Cue, Header, checked, clock, cue_from_pieces, header_of
from fontsearch.captions.formats.ass_placing import point_of, put
from fontsearch.captions.formats.ass_script import RESTATED, USUAL_STYLE, Script, tags_of
from fontsearch.captions.formats.base import Files, Format, Track
from fontsearch.captions.formats.cue_blocks import Block, Splitter, shield_line
from fontsearch.captions.formats.direction import runs_right_to_left
from fontsearch.captions.formats.rolling import unrolled
from fontsearch.captions.formats.speakers import name_speakers
from fontsearch.captions.formats.stacking import readable, together
from fontsearch.captions.formats.timed_text import marked_text, shield_srt, tagged
from fontsearch.captions.look import Look, spelt
from fontsearch.captions.markup import Marks
from fontsearch.progress import Reporter

_OVERRIDES = re.compile(r"\{(\\[a-z0-9][^{}\n]*)\}", re.IGNORECASE)
_BEFORE_WORDS = re.compile(r"(?:\s|<[^<>]*>|\{[^{}]*\})*")
_PLACING = ("an", "a", "pos")
# Players measure an SRT file's positions as those of a script that states no size.
_SCRIPT = Script([])
# Many players set every line from the left, unless it is between these two.
_RIGHT_TO_LEFT, _POP = "\u202b", "\u202c"
_EMBEDDED = re.compile(f"{_RIGHT_TO_LEFT}([^\n\u202a-\u202e]*){_POP}?$", re.MULTILINE)
_HEADER = Header(format="srt")


class Srt(Format):
    name, suffix, input_suffixes = "SRT", ".srt", (".srt", ".txt")
    styled = draws = False
    native = "srt"
    lacks = (*Format.lacks, "speaker", "place", "highlight", "box")

    def read(self, text: str, name: str, reporter: Reporter) -> list[Cue] | None:
        if not text.strip() and Path(name).suffix.lower() == self.suffix:
            return []
        cues: list[Cue] = []
        for block in Splitter(text, name, reporter, webvtt=False).blocks():
            cues.append(checked(_cue(block), f"{name}: cue {len(cues) + 1} on line {block.line}"))
        if any(cue.source for cue in cues):
            for cue in cues:
                cue.header = _HEADER
        spoken = [cue for cue in cues if cue.lines]
        name_speakers(spoken := unrolled(spoken) or spoken)
        return spoken if cues else None

    def files(self, track: Track) -> Files:
        cues, own = readable(track.cues), header_of(track.cues).format == self.native
        places = [_place(cue, track.look, own) for cue in cues]
        groups, blocks = list(together(cues, places)), []
        for number, group in enumerate(groups, 1):
            cue, (settings, alignment) = cues[group[0]], places[group[0]]
            # Only after the last cue can a number in the text be taken for a cue that was cut off.
            next_number = number + 1 if number == len(groups) else None
            text = "\n".join(
                shield_line(_line(plain, pieces), next_number)
                for at in group
                for plain, pieces in zip(cues[at].lines, cues[at].pieces(), strict=True)
            )
            timing = f"{clock(cue.start, ',')} --> {clock(cue.end, ',')} {settings}".rstrip()
            blocks.append(f"{number}\n{timing}\n{alignment}{text}\n\n")
        yield track.path, "".join(blocks).encode()


def _cue(block: Block) -> Cue:
    pieces = marked_text(_EMBEDDED.sub(_unembedded, block.text), webvtt=False)
    cue = cue_from_pieces(block.start, block.end, pieces)
    cue.speaker = next((marks["voice"] for _, marks in pieces if "voice" in marks), None)
    fields = {"settings": block.settings.strip()}
    if "{\\" in block.text:
        fields |= _follow_overrides(cue, block.text)
    cue.source = [kept] if (kept := {key: each for key, each in fields.items() if each}) else []
    return cue


def _follow_overrides(cue: Cue, text: str) -> dict[str, str]:
    """Place the cue by the tags that SRT borrows from ASS, and give those that it must keep."""
    every = tags_of("".join(_OVERRIDES.findall(text)))
    placing = {name: value for name, value, _ in reversed(every) if name in _PLACING}
    (width, height), point = _SCRIPT.resolution, point_of(placing)
    if point and not (point[0] <= width and point[1] <= height):
        del placing["pos"]  # It is in the pixels of a video whose size is not known.
    put(cue, placing, USUAL_STYLE, _SCRIPT)
    opening = _BEFORE_WORDS.match(text)
    first = tags_of("".join(_OVERRIDES.findall(opening[0] if opening else "")))
    others = (tag for name, _, tag in first if name not in (*RESTATED, *placing))
    placed = (f"\\{name}{value}" for name, value in reversed(placing.items()) if cue.place)
    return {"placing": "".join(placed), "tags": "".join(others)}


def _unembedded(found: re.Match[str]) -> str:
    """A mark in its place, where the words alone do not tell the direction."""
    plain = "".join(text for text, _ in marked_text(found[1], webvtt=False))
    return found[1] if runs_right_to_left(plain) else f"\u200f{found[1]}"


def _place(cue: Cue, look: Look, own: bool) -> tuple[str, str]:
    """What follows the cue's times, and what comes before its text."""
    kept = cue.source[0] if own and cue.source else {}
    # Older cue files hold an "alignment".
    number = kept.get("alignment") or {"middle": 5, "top": 8}.get(look.position_of(cue))
    placing = kept.get("placing") or (rf"\an{number}" if number else "")
    tags = re.sub(r"[{}\n]", "", placing + kept.get("tags", ""))
    return " ".join(kept.get("settings", "").split()), f"{{{tags}}}" if tags else ""


def _line(plain: str, pieces: list[tuple[str, Marks]]) -> str:
    line = ""
    for colour, same in groupby(pieces, key=lambda piece: piece[1].get("colour")):
        text = ""
        for words, marks in same:
            words = tagged(shield_srt(words), marks)
            text += f"<s>{words}</s>" if "strike" in marks else words
        line += f'<font color="{spelt(colour)}">{text}</font>' if colour else text
    return f"{_RIGHT_TO_LEFT}{line}{_POP}" if runs_right_to_left(plain) else line
