"""`fontsearch caption` from audio beside faster-whisper alone, and its memory on long audio.

python -m benchmarks.speech DATA_FOLDER [--audio FILE] [--model base]
python -m benchmarks.speech DATA_FOLDER --series
python -m benchmarks.speech DATA_FOLDER --hours 3 [--speech-share 1]

Each run is a fresh process, so loading counts on both sides. The default recording is LibriSpeech's
readers end to end. Three hours of unbroken speech take a quarter of an hour on one core.
"""

import argparse
import math
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from fontsearch.speech import voice_features
from fontsearch.speech.audio import RATE, Recording, Samples
from fontsearch.speech.models import find_model
from fontsearch.speech.weights import converted, threads
from training.emotion.voices import write_wav

SECONDS, EPISODES = 150, 10
ALONE = """
import sys
from faster_whisper import WhisperModel
folder, audio, threads = sys.argv[1:]
model = WhisperModel(folder, "cpu", compute_type="int8", cpu_threads=int(threads))
# With its default temperatures it samples five more times wherever it doubts, which is not greedy.
list(model.transcribe(audio, beam_size=1, temperature=0, vad_filter=True, word_timestamps=True)[0])
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.cpu_seconds:.1f} s of CPU, {self.megabytes:.0f} MB"

    def beside(self, baseline: "Cost", limit: float) -> str:
        return (
            f"{self.seconds / baseline.seconds:.2f} times as long, where the limit is {limit} "
            f"({self.cpu_seconds / baseline.cpu_seconds:.2f} in CPU time)"
        )


def cost(*arguments: object) -> Cost:
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(process.returncode)
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, megabytes)


def talk(data: Path, seconds: float, speech_share: float) -> Iterator[Samples]:
    for path in cycle(sorted((data / "natural-speech" / "librispeech-train").glob("*.opus"))):
        samples = np.concatenate(list(Recording(path).blocks()))
        pause = round(len(samples) * (1 / speech_share - 1)) + RATE // 4
        yield np.pad(samples, (0, pause))
        if (seconds := seconds - (len(samples) + pause) / RATE) <= 0:
            return


def time_series(data: Path, model: str, folder: Path) -> None:
    clips = islice(talk(data, math.inf, 1), EPISODES)
    sources = [folder / f"ep{number}.wav" for number in range(EPISODES)]
    for source, clip in zip(sources, clips, strict=True):
        write_wav(source, [clip])
    caption = "-m", "fontsearch", "caption", "--model", model, "--out"
    calls = [cost(*caption, source.with_suffix(".ass"), source) for source in sources]
    seconds, cpu_seconds, megabytes = zip(*calls, strict=True)
    apart = Cost(sum(seconds), sum(cpu_seconds), max(megabytes))
    together = cost(*caption, folder / "series" / "{name}.ass", *sources)
    print(f"{EPISODES} recordings of up to 8 s, a call each: {apart}")
    print(f"in one call: {together}; {together.beside(apart, 0.5)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--audio", type=Path, help="time this recording instead")
    parser.add_argument("--model", default="base")
    parser.add_argument("--series", action="store_true", help="time ten short recordings")
    parser.add_argument("--hours", type=float, help="measure only memory, on this much audio")
    parser.add_argument("--speech-share", type=float, default=1.0, help="the rest is silence")
    options = parser.parse_args()
    folder = converted(find_model(options.model))
    converted(voice_features.MODEL, voice_features.LAYERS)
    with TemporaryDirectory() as scratch:
        if options.series:
            time_series(options.data, options.model, Path(scratch))
            return
        audio = options.audio or Path(scratch, "talk.wav")
        if not options.audio:
            seconds = 3600 * options.hours if options.hours else SECONDS
            write_wav(audio, talk(options.data, seconds, options.speech_share))
        out = Path(scratch, "talk.ass")
        ours = cost("-m", "fontsearch", "caption", audio, "--model", options.model, "--out", out)
        print(f"{Recording(audio).seconds:.0f} s of audio, whisper-{options.model}")
        print(f"fontsearch caption: {ours}")
        if options.hours:
            return
        alone = cost("-c", ALONE, folder, audio, threads())
        print(f"greedy faster-whisper alone: {alone}; ours takes {ours.beside(alone, 1.15)}")


if __name__ == "__main__":
    main()
