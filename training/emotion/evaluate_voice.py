"""Score emotion from the voice, through `caption`.

python -m training.emotion.evaluate_voice DATA CACHE WHAT [--given-cues]
"""

import argparse
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from fontsearch.captions import caption
from fontsearch.speech import EMOTIONS, Utterance, emotions
from fontsearch.speech.audio import RATE, Recording, Samples
from fontsearch.speech.emotion import Listener
from training.emotion import voices
from training.emotion.scores import Array, report
from training.emotion.train_voice import THRESHOLD, quiet_share
from training.emotion.voice_sets import CONDITIONS, changes
from training.emotion.voices import NEUTRAL, Clip, read, write_wav


def judge(audio: Path, spoken: Sequence[Utterance]) -> Array:
    return np.array([[row[name] for name in EMOTIONS] for row in emotions(spoken, audio)])


def recognise(audio: Path) -> tuple[list[Utterance], Array]:
    cues = caption(audio).cues
    rows = [[(cue.emotion or {})[name] for name in EMOTIONS] for cue in cues]
    return [Utterance(cue.start, cue.end, cue.text) for cue in cues], np.array(rows)


def by_clip(audio: Path, clips: Sequence[Clip], given_cues: bool) -> Array:
    """For each clip, the mean of the cues that lie mostly in it. Zeros where there are none."""
    write_wav(audio, (clip.samples for clip in clips))
    edges = np.cumsum([0, *(len(clip.samples) / RATE for clip in clips)])
    if given_cues:
        spans = zip(pairwise(edges), clips, strict=True)
        return judge(audio, [Utterance(start, end, clip.text) for (start, end), clip in spans])
    rows = np.zeros((len(clips), len(EMOTIONS)))
    for (start, end, _), row in zip(*recognise(audio), strict=True):
        rows[np.searchsorted(edges[1:-1], (start + end) / 2)] += row * (end - start)
    return np.asarray(rows / rows.sum(axis=1, keepdims=True).clip(1e-9))


def acted(audio: Path, clips: list[Clip], grouping: str, given_cues: bool) -> None:
    """Join each actor's clips in a shuffled order, or only those of one emotion, or none."""
    random.Random(0).shuffle(clips)
    recordings = defaultdict(list)
    for at, clip in enumerate(clips):
        part = {"mixed": 0, "one-emotion": clip.emotion, "lone": at}[grouping]
        recordings[clip.speaker, part].append(clip)
    tables = [by_clip(audio, parts, given_cues) for parts in recordings.values()]
    table = np.concatenate(tables)
    labels = np.array([clip.emotion for parts in recordings.values() for clip in parts])
    print(report(table, labels))
    print("clips with no cue, counted as misses:", np.count_nonzero(table.sum(axis=1) == 0))
    for emotion, name in enumerate(EMOTIONS):
        rows = table[labels == emotion]
        wrong = np.delete(rows, [emotion, NEUTRAL], axis=1).max(axis=1) >= THRESHOLD
        right = quiet_share(rows) if emotion == NEUTRAL else np.mean(rows[:, emotion] >= THRESHOLD)
        print(
            f"{name}: {right:.0%} of {len(rows)} get its font, {wrong.mean():.0%} another emotion's"
        )
    if grouping == "one-emotion":
        kept = Counter(
            EMOTIONS[emotion]
            for (_, emotion), rows in zip(recordings, tables, strict=True)
            if rows.mean(axis=0).argmax() == emotion
        )
        print(f"of {len(tables) // len(EMOTIONS)} actors, come out as they are throughout:", kept)


def natural(audio: Path, parts: list[Samples], cache: Path) -> None:
    """The parts as one recording, and each cue as a recording of its own.

    The words are recognised once, so that a condition changes the voice alone.
    """
    write_wav(audio, parts)
    (spoken, _), listener = recognise(audio), Listener()
    print(f"{len(spoken)} cues in {sum(map(len, parts)) / RATE / 60:.1f} minutes")
    for condition, change in zip(CONDITIONS, changes(cache), strict=True):
        write_wav(audio, map(change, parts))
        clips = Recording(audio).clips((start, end) for start, end, _ in spoken)
        # A listener that is given no final cue has nothing to compare with.
        alone = [
            list(listener(clip, cue.text, final=False).values())
            for clip, cue in zip(clips, spoken, strict=True)
        ]
        shares = quiet_share(judge(audio, spoken)), quiet_share(np.array(alone))
        print(
            "{}: {:.1%} quiet as one recording, {:.1%} with each cue alone".format(
                condition, *shares
            )
        )


def main() -> None:
    unacted = ["librispeech-test", "ami", "voxceleb"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("what", choices=["mixed", "one-emotion", "crema-d-sample", *unacted])
    parser.add_argument("--given-cues", action="store_true", help="for acted clips: no recognition")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        audio = Path(scratch, "in.wav")
        if options.what in unacted:
            paths = sorted((options.data / "natural-speech" / options.what).glob("*.opus"))
            natural(audio, [read(path) for path in paths], options.cache)
        elif options.what == "crema-d-sample":
            acted(audio, voices.acted(options.data, options.what), "lone", options.given_cues)
        else:
            acted(audio, voices.acted(options.data, "ravdess"), options.what, options.given_cues)


if __name__ == "__main__":
    main()
