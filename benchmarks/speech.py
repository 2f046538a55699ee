"""`fontsearch caption` from audio beside faster-whisper alone, and its memory on long audio.

python -m benchmarks.speech DATA_FOLDER [--audio FILE] [--model base]
python -m benchmarks.speech DATA_FOLDER --series
python -m benchmarks.speech DATA_FOLDER --hours 3 [--speech-share 1]

Each run is a fresh process, so loading counts on both sides. The default recording is LibriSpeech's
readers end to end. Three hours of unbroken speech take a quarter of an hour on one core.
"""

import argparse
import math
import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.timing import FONTSEARCH, Cost, heading, row, run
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


def report(name: str, ours: Cost, baseline: Cost, limit: float) -> None:
    heading("Job", "Time", "Peak memory", "Baseline", "Its memory", "Ratio", "Aim")
    row(name, *ours.cells, *baseline.cells, f"{ours.seconds / baseline.seconds:.2f}", limit)


def talk(data: Path, seconds: float, speech_share: float) -> Iterator[Samples]:
    for path in cycle(sorted((data / "natural-speech" / "librispeech-train").glob("*.opus"))):
        samples = np.concatenate(list(Recording(path).blocks()))
        pause = round(len(samples) * (1 / speech_share - 1)) + RATE // 4
        yield np.pad(samples, (0, pause))
        if (seconds := seconds - (len(samples) + pause) / RATE) <= 0:
            return


def time_series(
    data: Path, caption: list[str], measure: Callable[[list[object]], Cost], folder: Path
) -> None:
    clips = islice(talk(data, math.inf, 1), EPISODES)
    sources = [folder / f"ep{number}.wav" for number in range(EPISODES)]
    for source, clip in zip(sources, clips, strict=True):
        write_wav(source, [clip])
    apart = [measure([*caption, each, "--out", each.with_suffix(".ass")]) for each in sources]
    together = measure([*caption, *sources, "--out", folder / "series" / "{name}.ass"])
    seconds, megabytes = zip(*apart, strict=True)
    name = f"{EPISODES} recordings of 8 s in one call, beside a call each"
    report(name, together, Cost(sum(seconds), max(megabytes)), 0.5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--audio", type=Path, help="time this recording instead")
    parser.add_argument("--model", default="base")
    parser.add_argument("--series", action="store_true", help="time ten short recordings")
    parser.add_argument("--hours", type=float, help="measure only memory, on this much audio")
    parser.add_argument("--speech-share", type=float, default=1.0, help="the rest is silence")
    parser.add_argument("--processor", action="store_true", help="count processor time")
    options = parser.parse_args()
    caption = [*FONTSEARCH, "caption", "--model", options.model]
    measure = partial(run, processor=options.processor)
    folder = converted(find_model(options.model))
    converted(voice_features.MODEL, voice_features.LAYERS)
    with TemporaryDirectory() as scratch:
        if options.series:
            time_series(options.data, caption, measure, Path(scratch))
            return
        audio = options.audio or Path(scratch, "talk.wav")
        if not options.audio:
            seconds = 3600 * options.hours if options.hours else SECONDS
            write_wav(audio, talk(options.data, seconds, options.speech_share))
        ours = measure([*caption, audio, "--out", Path(scratch, "talk.ass")])
        name = f"{Recording(audio).seconds:.0f} s of audio, whisper-{options.model}"
        if options.hours:
            row(name, *ours.cells)
        else:
            alone = measure([sys.executable, "-c", ALONE, folder, audio, threads()])
            report(f"{name}, beside greedy faster-whisper", ours, alone, 1.15)


if __name__ == "__main__":
    main()
