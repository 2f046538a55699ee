"""Write SRT, which has no fonts: words, breaks, times, emphasis and nothing else."""

from collections.abc import Sequence

from fontsearch.captions.cue import Cue, clock
from fontsearch.captions.formats.cue_blocks import shield_line
from fontsearch.captions.formats.timed_text import shield_srt
from fontsearch.captions.look import Look


def srt_bytes(cues: Sequence[Cue], look: Look) -> bytes:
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
    return "".join(blocks).encode()


def tagged(text: str, styles: str) -> str:
    for style in reversed(styles):
        text = f"<{style}>{text}</{style}>"
    return text
