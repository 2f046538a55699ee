"""SRT, which has no fonts: words, breaks, times, emphasis and nothing else."""

from pathlib import Path

from fontsearch.captions.cue import Cue, clock
from fontsearch.captions.formats.base import Files, Format, Track
from fontsearch.captions.formats.cue_blocks import shield_line
from fontsearch.captions.formats.timed_text import read_timed_text, shield_srt, tagged
from fontsearch.progress import Reporter


class Srt(Format):
    name, suffix, input_suffixes = "SRT", ".srt", (".srt", ".txt")
    styled = draws = False

    def read(self, text: str, name: str, reporter: Reporter) -> list[Cue] | None:
        if not text.strip() and Path(name).suffix.lower() == self.suffix:
            return []
        return read_timed_text(text, name, reporter, webvtt=False) or None

    def files(self, track: Track) -> Files:
        cues, look = track.cues, track.look
        blocks = []
        for number, cue in enumerate(cues, 1):
            place = {"bottom": "", "middle": r"{\an5}", "top": r"{\an8}"}[look.position_of(cue)]
            lines = (
                "".join(tagged(shield_srt(text), styles) for text, styles in line)
                for line in cue.spans()
            )
            # Only after the last cue can a number in the text be taken for a cue that was cut off.
            next_number = number + 1 if number == len(cues) else None
            text = "\n".join(shield_line(line, next_number) for line in lines)
            blocks.append(
                f"{number}\n{clock(cue.start, ',')} --> {clock(cue.end, ',')}\n{place}{text}\n\n"
            )
        yield track.path, "".join(blocks).encode()
