"""The labelled text that the emotion model learns from and is tested on."""

import gzip
import json
import random
import re
import zlib
from pathlib import Path
from typing import NamedTuple

from fontsearch.speech import EMOTIONS

HERE = Path(__file__).parent

_XED = {"1": "angry", "5": "happy", "6": "sad"}
_XED_NEUTRAL_LINES = 2500
_GOEMOTIONS = {
    "happy": "admiration amusement excitement gratitude joy love pride relief",
    "angry": "anger annoyance disgust",
    "sad": "disappointment grief remorse sadness",
    "neutral": "neutral",
}
_STAND_INS = {
    "PERSON": "john mary tom sarah jack anna michael kate david lucy frank emma sam harry",
    "LOCATION": "london paris texas chicago rome boston",
}


class Line(NamedTuple):
    text: str
    emotion: int


def part(text: str) -> str:
    """A fifth of all lines is "test", a tenth "tune" and the rest "train". Copies go together."""
    tenth = zlib.crc32(re.sub(r"[^a-z]", "", text.lower()).encode()) % 10
    return {0: "test", 5: "test", 1: "tune"}.get(tenth, "train")


def _named(text: str) -> str:
    """Only emotional lines have their names masked, which would give the label away."""
    chance = random.Random(text)
    return re.sub(
        r"\[(PERSON|NAME|LOCATION|RELIGION)\]",
        lambda mask: chance.choice(_STAND_INS.get(mask[1], _STAND_INS["PERSON"]).split()),
        text,
    )


def _rows(path: Path) -> list[list[str]]:
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [row.split("\t") for row in data.decode().splitlines() if row and row[0] != "#"]


def xed(data: Path) -> tuple[list[Line], list[Line]]:
    """The benchmark's lines, and the other lines that show one of the four emotions.

    The benchmark is the lines labelled with anger, joy or sadness alone, and the first 2,500
    neutral ones.
    """
    cut: list[Line] = []
    rest: list[Line] = []
    for text, field in _rows(data / "text-emotion/xed/en-annotated.tsv"):
        labels = field.split(", ")
        if len(known := [_XED[label] for label in labels if label in _XED]) == 1:
            (cut if len(labels) == 1 else rest).append(Line(_named(text), EMOTIONS.index(known[0])))
    neutral = [
        Line(row[1], EMOTIONS.index("neutral"))
        for row in _rows(data / "text-emotion/xed/neu_en.txt")
    ]
    return cut + neutral[:_XED_NEUTRAL_LINES], rest + neutral[_XED_NEUTRAL_LINES:]


def xed_texts(data: Path) -> list[str]:
    """Every line that has any emotion, for a teacher to label."""
    return [_named(row[0]) for row in _rows(data / "text-emotion/xed/en-annotated.tsv")]


def goemotions(data: Path) -> list[Line]:
    """The comments whose labels all fall under one of the four emotions."""
    folder = data / "text-emotion/goemotions"
    names = (folder / "labels.txt").read_text().split()
    groups = {name: emotion for emotion, group in _GOEMOTIONS.items() for name in group.split()}
    lines = []
    for name in ("train", "dev", "test"):
        for text, labels, _ in _rows(folder / f"{name}.tsv.gz"):
            found = {groups.get(names[int(label)]) for label in labels.split(",")}
            if len(found) == 1 and (emotion := found.pop()):
                lines.append(Line(_named(text), EMOTIONS.index(emotion)))
    return lines


def model_labelled(name: str) -> list[Line]:
    """Lines written and labelled by a language model, from a table beside this file."""
    return [Line(text, EMOTIONS.index(emotion)) for emotion, text in _rows(HERE / name)]


def lectures(data: Path) -> list[Line]:
    """Cues of programming courses, taken as neutral. Films have few sentence fragments."""
    return [
        Line(" ".join(cue["lines"]), EMOTIONS.index("neutral"))
        for name in ("py4e", "hf-course")
        for row in gzip.decompress(
            (data / f"line-breaks/en/{name}.jsonl.gz").read_bytes()
        ).splitlines()
        for cue in json.loads(row)["cues"]
    ]
