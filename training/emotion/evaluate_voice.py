"""Score emotion from the voice, through `caption`.

python -m training.emotion.evaluate_voice DATA mixed|one-emotion [--given-cues]
"""

import argparse
import random
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from fontsearch.captions import caption
from fontsearch.speech import EMOTIONS
from fontsearch.speech.audio import RATE
from training.emotion.evaluate import by_span, cue_file
from training.emotion.scores import report
from training.emotion.voices import Clip, clips, write_wav


def voice(data: Path, scratch: Path, *, one_emotion: bool, given_cues: bool) -> None:
    """Join each actor's clips in a shuffled order, or only those of one emotion."""
    heard = clips(data / "speech-emotion/ravdess")
    random.Random(0).shuffle(heard)
    recordings: dict[tuple[str, int | None], list[Clip]] = {}
    for clip in heard:
        recordings.setdefault((clip.speaker, clip.emotion if one_emotion else None), []).append(
            clip
        )
    tables, labels = [], []
    majorities: Counter[str] = Counter()
    for (_, emotion), parts in recordings.items():
        write_wav(audio := scratch / "in.wav", (clip.samples for clip in parts))
        edges = np.cumsum([0, *(len(clip.samples) / RATE for clip in parts)])
        if given_cues:
            source = cue_file(scratch / "in.json", [clip.text for clip in parts], edges)
            cues = caption(source, audio=audio).cues
        else:
            cues = caption(audio).cues
        tables.append(by_span(cues, edges))
        labels += [clip.emotion for clip in parts]
        if emotion is not None:
            majorities[EMOTIONS[emotion]] += int(tables[-1].mean(axis=0).argmax() == emotion)
    table = np.concatenate(tables)
    print("RAVDESS:", report(table, labels))
    print("clips with no cue, counted as misses:", np.count_nonzero(table.sum(axis=1) == 0))
    for name, count in majorities.items():
        print(f"{name} throughout: {count} of {len(recordings) // len(EMOTIONS)} come out {name}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("what", choices=["mixed", "one-emotion"])
    parser.add_argument("--given-cues", action="store_true", help="skip speech recognition")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        alone = options.what == "one-emotion"
        voice(options.data, Path(scratch), one_emotion=alone, given_cues=options.given_cues)


if __name__ == "__main__":
    main()
