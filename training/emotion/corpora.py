"""The labelled text that the emotion model learns from and is tested on."""

import gzip
import json
import random
import re
import tomllib
import zlib
from pathlib import Path
from typing import NamedTuple

from fontsearch.speech import EMOTIONS
from fontsearch.speech.text_model import LABELS
from fontsearch.speech.turns import turns

HERE = Path(__file__).parent

NEUTRAL, OTHER = LABELS.index("neutral"), LABELS.index("other")

_XED = {"1": "angry", "5": "happy", "6": "sad"}
_XED_OTHER = {"4", "7"}
_XED_NEUTRAL_LINES = 2500
_GOEMOTIONS = {
    "happy": "admiration amusement excitement gratitude joy love pride relief",
    "angry": "anger annoyance disgust",
    "sad": "disappointment grief remorse sadness",
    "neutral": "neutral",
    "other": "fear nervousness surprise",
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
    """The benchmark's lines, and the other lines that have one of `LABELS`.

    The benchmark is the lines labelled with anger, joy or sadness alone, and the first 2,500
    neutral ones.
    """
    cut: list[Line] = []
    rest: list[Line] = []
    for text, field in _rows(data / "text-emotion/xed/en-annotated.tsv"):
        labels = field.split(", ")
        if len(known := [_XED[label] for label in labels if label in _XED]) == 1:
            (cut if len(labels) == 1 else rest).append(Line(_named(text), EMOTIONS.index(known[0])))
        elif set(labels) <= _XED_OTHER:
            rest.append(Line(_named(text), OTHER))
    neutral = [
        Line(row[1], EMOTIONS.index("neutral"))
        for row in _rows(data / "text-emotion/xed/neu_en.txt")
    ]
    return cut + neutral[:_XED_NEUTRAL_LINES], rest + neutral[_XED_NEUTRAL_LINES:]


def xed_texts(data: Path) -> list[str]:
    """Every line that has any emotion, for a teacher to label."""
    return [_named(row[0]) for row in _rows(data / "text-emotion/xed/en-annotated.tsv")]


def goemotions(data: Path) -> list[Line]:
    """The comments whose labels all fall under one of `LABELS`."""
    folder = data / "text-emotion/goemotions"
    names = (folder / "labels.txt").read_text().split()
    groups = {name: emotion for emotion, group in _GOEMOTIONS.items() for name in group.split()}
    lines = []
    for name in ("train", "dev", "test"):
        for text, labels, _ in _rows(folder / f"{name}.tsv.gz"):
            found = {groups.get(names[int(label)]) for label in labels.split(",")}
            if len(found) == 1 and (emotion := found.pop()):
                lines.append(Line(_named(text), LABELS.index(emotion)))
    return lines


def model_labelled(name: str) -> list[Line]:
    """Lines written and labelled by a language model, from a table beside this file."""
    return [Line(text, EMOTIONS.index(emotion)) for emotion, text in _rows(HERE / name)]


def other_languages() -> dict[str, list[str]]:
    """Short model-written lines in languages whose words are not judged, by language."""
    found: dict[str, list[str]] = {}
    for code, text in _rows(HERE / "other-languages.tsv"):
        found.setdefault(code, []).append(text)
    return found


def scenes(which: str) -> list[Line]:
    """Model-labelled lines, in order. "test" has its own file; "tune" is a fifth of the others."""
    initials = [label[0] for label in LABELS]
    found = []
    for path in sorted((HERE / "scenes").glob("test.tsv" if which == "test" else "train-*.tsv")):
        for block in re.split(r"^#.*\n", path.read_text("utf-8"), flags=re.MULTILINE):
            rows = [row.split("\t") for row in block.splitlines() if row]
            tuning = zlib.crc32(block.strip().encode()) % 5 == 0
            if rows and which in ("test", "tune" if tuning else "train"):
                found += [Line(text, initials.index(label)) for label, text in rows]
    return found


def spoken(lines: list[Line]) -> list[Line]:
    """The lines that have one speaker, as the model is given them."""
    return [Line(said[0], line.emotion) for line in lines if len(said := turns(line.text)) == 1]


def sounds(plain: list[Line], chance: random.Random) -> list[Line]:
    """Cries, and each sound label alone and before some of the `plain` lines."""
    table = tomllib.loads((HERE / "sounds.toml").read_text("utf-8"))
    lines = []
    for number, label in enumerate(LABELS):
        lines += [Line(cry, number) for cry in re.split(r",\s", table["cries"][label])] * 2
        for manner in re.split(r",\s", table["manners"][label]):
            texts = ["", *(line.text for line in chance.sample(plain, 3))]
            lines += [Line(f"[{manner}] {text}".strip(), number) for text in texts]
    return lines


def talks(data: Path, fold: int, lang: str = "en") -> list[list[Line]]:
    """A fold of the talks and courses, taken as neutral. Films have few sentence fragments."""
    found = [
        json.loads(row)
        for path in sorted((data / "line-breaks" / lang).glob("*.jsonl.gz"))
        for row in gzip.decompress(path.read_bytes()).splitlines()
    ]
    return [
        [Line(" ".join(cue["lines"]), NEUTRAL) for cue in talk["cues"]]
        for talk in found
        if talk["fold"] == fold
    ]
