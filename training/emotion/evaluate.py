"""Score emotion from words, through `caption`.

python -m training.emotion.evaluate DATA text|tune|dialogue|languages
"""

import argparse
import json
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from fontsearch.captions import Cue, caption
from fontsearch.speech import EMOTIONS
from fontsearch.speech.text_emotion import CONTEXT, in_english, text_probabilities
from training.emotion import corpora
from training.emotion.corpora import OTHER
from training.emotion.scores import Array, fonts, report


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
        "GoEmotions, held-out fifth": [x for x in corpora.goemotions(data) if x.emotion != OTHER],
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


def dialogue(which: str, scratch: Path) -> None:
    """Scenes in their natural mix, run together as one programme."""
    lines = corpora.scenes(which)
    texts, truth = [line.text for line in lines], [line.emotion for line in lines]
    edges = 3.0 * np.arange(len(lines) + 1)
    found = by_span(caption(cue_file(scratch / "in.json", texts, edges)).cues, edges)
    print(f"{len(lines)} lines")
    for threshold in (0.5, 0.6, 0.7, 0.8):
        print(f"at {threshold}:", fonts(found, truth, threshold))
    live = [
        text_probabilities(texts[max(0, at - CONTEXT) : at + 1])[-1] for at in range(len(texts))
    ]
    print("with earlier cues only:", fonts(np.array(live), truth))


def languages() -> None:
    english = [line.text for line in corpora.spoken(corpora.scenes("tune"))]
    files = corpora.other_languages().values()
    lines = [line for file in files for line in file]
    read = {
        "other languages, each in its own file": [x for file in files for x in in_english(file)],
        "each line alone": [in_english([line])[0] for line in lines],
        "each line amid English": [in_english([*english[:6], x, *english[6:12]])[6] for x in lines],
        "English scenes": in_english(english),
    }
    for name, readings in read.items():
        judged = sum(any(map(str.isalpha, reading.english)) for reading in readings)
        print(f"{name}: {judged} of {len(readings)} lines are judged")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("what", choices=["text", "tune", "dialogue", "languages"])
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        if options.what == "text":
            text(options.data, Path(scratch))
        elif options.what in ("tune", "dialogue"):
            dialogue("tune" if options.what == "tune" else "test", Path(scratch))
        else:
            languages()


if __name__ == "__main__":
    main()
