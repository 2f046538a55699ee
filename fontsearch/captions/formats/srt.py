"""SRT, which has no fonts: words, breaks, times, emphasis and colours."""

import re
from itertools import groupby
from pathlib import Path

from fontsearch.captions.cue import Cue, Header, Place, checked, clock, cue_from_pieces, header_of
from fontsearch.captions.formats.base import Files, Format, Track
from fontsearch.captions.formats.cue_blocks import Splitter, shield_line
from fontsearch.captions.formats.direction import runs_right_to_left
from fontsearch.captions.formats.rolling import unrolled
from fontsearch.captions.formats.speakers import name_speakers
from fontsearch.captions.formats.stacking import readable, together
from fontsearch.captions.formats.timed_text import marked_text, shield_srt, tagged
from fontsearch.captions.look import Look, spelt
from fontsearch.captions.markup import Marks
from fontsearch.progress import Reporter

_ALIGNMENT = re.compile(r"\{(?=\\)[^{}]*\\an([1-9])")
# Many players set every line from the left, unless it is between these two.
_RIGHT_TO_LEFT, _POP = "\u202b", "\u202c"
_EMBEDDED = re.compile(f"{_RIGHT_TO_LEFT}([^\n\u202a-\u202e]*){_POP}?$", re.MULTILINE)
_HEADER = Header(format="srt")


class Srt(Format):
    name, suffix, input_suffixes = "SRT", ".srt", (".srt", ".txt")
    styled = draws = False
    native = "srt"
    lacks = ("speaker", "place", "class", "lang", "ruby", "highlight", "box")

    def read(self, text: str, name: str, reporter: Reporter) -> list[Cue] | None:
        if not text.strip() and Path(name).suffix.lower() == self.suffix:
            return []
        cues: list[Cue] = []
        for block in Splitter(text, name, reporter, webvtt=False).blocks():
            pieces = marked_text(_EMBEDDED.sub(_unembedded, block.text), webvtt=False)
            cue = cue_from_pieces(block.start, block.end, pieces)
            cue.speaker = next((marks["voice"] for _, marks in pieces if "voice" in marks), None)
            found = _ALIGNMENT.search(block.text)
            row, column = divmod(int(found[1]) - 1 if found else 1, 3)
            cue.top = row == 2
            if found and (row == 1 or column != 1):
                cue.place = Place.of(column / 2, 0.45 if row == 1 else None, column)
                cue.source = [{"alignment": found[1]}]
            if block.settings.strip():
                cue.source = [{"settings": block.settings.strip(), **next(iter(cue.source), {})}]
            cues.append(checked(cue, f"{name}: cue {len(cues) + 1} on line {block.line}"))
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


def _unembedded(found: re.Match[str]) -> str:
    """A mark in its place, where the words alone do not tell the direction."""
    plain = "".join(text for text, _ in marked_text(found[1], webvtt=False))
    return found[1] if runs_right_to_left(plain) else f"\u200f{found[1]}"


def _place(cue: Cue, look: Look, own: bool) -> tuple[str, str]:
    """What follows the cue's times, and what comes before its text."""
    kept = cue.source[0] if own and cue.source else {}
    number = kept.get("alignment") or {"middle": 5, "top": 8}.get(look.position_of(cue))
    return " ".join(kept.get("settings", "").split()), rf"{{\an{number}}}" if number else ""


def _line(plain: str, pieces: list[tuple[str, Marks]]) -> str:
    line = ""
    for colour, same in groupby(pieces, key=lambda piece: piece[1].get("colour")):
        text = ""
        for words, marks in same:
            words = tagged(shield_srt(words), marks)
            text += f"<s>{words}</s>" if "strike" in marks else words
        line += f'<font color="{spelt(colour)}">{text}</font>' if colour else text
    return f"{_RIGHT_TO_LEFT}{line}{_POP}" if runs_right_to_left(plain) else line
