"""Score the emotion stage through `caption`.

python -m training.emotion.evaluate DATA text|lecture|voice|one-emotion [--given-cues]
"""

import argparse
import json
import random
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from fontsearch.captions import Cue, caption
from fontsearch.speech import EMOTIONS
from fontsearch.speech.audio import RATE
from training.emotion import corpora
from training.emotion.scores import Array, report
from training.emotion.voices import Clip, clips, write_wav


def cue_file(path: Path, texts: Sequence[str], edges: Array) -> Path:
    cues = [
        {"start": start, "end": end, "lines": [text]}
        for text, (start, end) in zip(texts, pairwise(edges.tolist()), strict=True)
    ]
    path.write_text(json.dumps({"format": 1, "cues": cues}))
    return path


def by_span(cues: list[Cue], edges: Array) -> Array:
    """For each span, the mean of the cues that lie mostly in it. Zeros where there are none."""
    rows = np.zeros((len(edges) - 1, len(EMOTIONS)))
    for cue in cues:
        assert cue.emotion
        span = np.searchsorted(edges[1:-1], (cue.start + cue.end) / 2)
        rows[span] += [cue.emotion[name] * (cue.end - cue.start) for name in EMOTIONS]
    return np.asarray(rows / rows.sum(axis=1, keepdims=True).clip(1e-9))


def text(data: Path, scratch: Path) -> None:
    sets = {
        "XED, held-out fifth": corpora.xed(data)[0],
        "GoEmotions, held-out fifth": corpora.goemotions(data),
        "model-labelled English, held-out fifth": corpora.model_labelled("dialogue-en.tsv"),
    }
    sets = {
        name: [line for line in sets[name] if corpora.part(line.text) == "test"] for name in sets
    }
    sets["model-labelled Japanese"] = corpora.model_labelled("dialogue-ja.tsv")
    for name, lines in sets.items():
        edges = 5.0 * np.arange(len(lines) + 1)
        cues = caption(cue_file(scratch / "in.json", [line.text for line in lines], edges)).cues
        print(f"{name}:", report(by_span(cues, edges), [line.emotion for line in lines]))


def lecture(data: Path) -> None:
    for path in sorted((data / "subtitle-files/talks").glob("*.srt")):
        cues = caption(path).cues
        font, count = Counter(cue.font for cue in cues).most_common(1)[0]
        calm = sum(
            max(c.emotion, key=c.emotion.__getitem__) == "neutral" for c in cues if c.emotion
        )
        print(
            f"{path.name}: {100 * count / len(cues):.1f}% of {len(cues)} cues in {font}; "
            f"neutral is the likeliest emotion in {100 * calm / len(cues):.1f}%"
        )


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
    parser.add_argument("what", choices=["text", "lecture", "voice", "one-emotion"])
    parser.add_argument("--given-cues", action="store_true", help="skip speech recognition")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        if options.what == "text":
            text(options.data, Path(scratch))
        elif options.what == "lecture":
            lecture(options.data)
        else:
            alone = options.what == "one-emotion"
            voice(options.data, Path(scratch), one_emotion=alone, given_cues=options.given_cues)


if __name__ == "__main__":
    main()
