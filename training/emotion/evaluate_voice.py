"""Score emotion from the voice, on cues as `caption` cuts and spells them.

python -m training.emotion.evaluate_voice DATA CACHE WHAT [--given-cues]
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from fontsearch.speech import EMOTIONS, Utterance, emotions
from fontsearch.speech.audio import RATE, Recording, Samples
from fontsearch.speech.emotion import Listener
from training.emotion import voices
from training.emotion.recognising import places, recognised, recordings, unacted
from training.emotion.scores import Array, report
from training.emotion.voice_sets import CONDITIONS, changes
from training.emotion.voice_tuning import THRESHOLD, quiet_share
from training.emotion.voices import NEUTRAL, Clip, write_wav


def judge(audio: Path, spoken: Sequence[Utterance]) -> Array:
    return np.array([[row[name] for name in EMOTIONS] for row in emotions(spoken, audio)])


def by_clip(audio: Path, clips: Sequence[Clip], cache: Path, given_cues: bool) -> Array:
    """For each clip, the mean of the cues that lie mostly in it. Zeros where there are none."""
    write_wav(audio, parts := [clip.samples for clip in clips])
    if given_cues:
        spans = zip(pairwise(np.cumsum([0, *map(len, parts)]) / RATE), clips, strict=True)
        return judge(audio, [Utterance(start, end, clip.text) for (start, end), clip in spans])
    spoken, rows = recognised(parts, cache), np.zeros((len(clips), len(EMOTIONS)))
    for cue, at, row in zip(spoken, places(clips, spoken), judge(audio, spoken), strict=True):
        rows[at] += row * (cue.end - cue.start)
    return np.asarray(rows / rows.sum(axis=1, keepdims=True).clip(1e-9))


def acted(audio: Path, clips: list[Clip], grouping: str, cache: Path, given_cues: bool) -> None:
    groups = recordings(clips, grouping)
    tables = [by_clip(audio, parts, cache, given_cues) for parts in groups]
    table = np.concatenate(tables)
    labels = np.array([clip.emotion for parts in groups for clip in parts])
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
            EMOTIONS[first.emotion]
            for (first, *_), rows in zip(groups, tables, strict=True)
            if rows.mean(axis=0).argmax() == first.emotion
        )
        print(f"of {len(tables) // len(EMOTIONS)} actors, come out as they are throughout:", kept)


def natural(audio: Path, parts: list[Samples], cache: Path) -> None:
    """The parts as one recording, and each cue as a recording of its own.

    The words are recognised once, so that a condition changes the voice alone.
    """
    spoken, listener = recognised(parts, cache), Listener()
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
    plain = ["librispeech-test", "ami", "voxceleb"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("what", choices=["mixed", "one-emotion", "crema-d-sample", *plain])
    parser.add_argument("--given-cues", action="store_true", help="for acted clips: no recognition")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        audio = Path(scratch, "in.wav")
        if options.what in plain:
            natural(audio, unacted(options.data, options.what), options.cache)
        else:
            lone = options.what == "crema-d-sample"
            clips = voices.acted(options.data, options.what if lone else "ravdess")
            acted(audio, clips, "lone" if lone else options.what, options.cache, options.given_cues)


if __name__ == "__main__":
    main()
