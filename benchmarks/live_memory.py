"""Memory over a long talk: python -m benchmarks.live_memory DATA [--minutes 60]

The sound is heard as fast as it can be, four seconds to a pass. Reads Linux's /proc.
"""

import re
from itertools import cycle
from pathlib import Path

import numpy as np
import typer

from benchmarks.timing import heading, row
from fontsearch.captions.settings import Settings
from fontsearch.live.captioner import Captioner
from fontsearch.speech import WhisperTranscriber
from fontsearch.speech.audio import Recording


def main(data: Path, minutes: int = 60, model: str = "tiny") -> None:
    captioner = Captioner.open(Settings(lang="en"), WhisperTranscriber(model))
    clips, lines = cycle(sorted(data.glob("natural-speech/librispeech-train/*.opus"))), 0
    heading("Minutes", "Lines", "Memory")
    for minute in range(5, minutes + 1, 5):
        while captioner.seconds < 60 * minute:
            for half in np.array_split(np.concatenate(list(Recording(next(clips)).blocks())), 2):
                lines += len(captioner.hear(half).settled)
        (size,) = re.findall(r"VmRSS:\s*(\d+)", Path("/proc/self/status").read_text())
        row(minute, lines, f"{int(size) // 1024} MB")


if __name__ == "__main__":
    typer.run(main)
