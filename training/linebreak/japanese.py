"""Japanese text for the auxiliary tasks: Wikipedia with dependencies, meetings, and scripts."""

import gzip
import json
import re
import tarfile
from dataclasses import replace
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np

from fontsearch.languages.bunsetsu import Bunsetsu
from fontsearch.languages.units import FLUENT, Unit
from training.linebreak.corpus import Passage, Talk, joined, offsets, passage_of, remaining_lengths

Parsed = list[tuple[str, int]]
"""A sentence's phrases, each with how far on its head is (0 for the last)."""

# Talks are polite and Wikipedia is not, so these endings are rewritten.
_POLITE = {
    "である": "です", "であった": "でした", "だった": "でした",
    "した": "しました", "する": "します", "れる": "れます",
    "れた": "れました", "いる": "います", "ある": "あります",
    "あった": "ありました", "なる": "なります", "なった": "なりました",
    "ていた": "ていました", "いう": "いいます", "言う": "言います",
    "行う": "行います", "指す": "指します", "持つ": "持ちます",
    "できる": "できます", "呼ぶ": "呼びます", "多い": "多いです",
    "いない": "いません", "はない": "はありません", "える": "えます",
    "める": "めます",
}  # fmt: skip
_PLAIN_END = re.compile(f"({'|'.join(_POLITE)})。$")
_CONTENT = {"名詞", "代名詞", "動詞", "形容詞", "形状詞", "副詞", "連体詞", "接続詞", "感動詞"}
_NOMINAL = {"名詞", "接尾辞", "記号"}
# Verbs that only help the phrase before them, by the text that precedes and their own.
_HELPING = re.compile(
    r"(に\|(つい|よっ|より|よる|おい|おけ|とっ|対し|対す|関し|関す)|と\|(いう|いっ|し$)|かも\|しれ"
    r"|(では|でも|じゃ|で|く|くは)\|(あり|ある|あっ|ない|なく|なかっ)|(れば|ては)\|(なり|なら|いけ))"
)


def read_wikipedia(data: Path) -> list[Parsed]:
    """The Wikipedia Annotated Corpus, less the readings in brackets and the one-phrase entries."""
    sentences = []
    with tarfile.open(data / "bunsetsu" / "wikipedia-annotated-corpus.tar.xz") as archive:
        for member in archive:
            if member.name.endswith(".knp") and (file := archive.extractfile(member)):
                blocks = file.read().decode().split("EOS\n")
                sentences += [_parsed(block) for block in blocks if "括弧始" not in block]
    return [parsed for parsed in sentences if len(parsed) > 1 and parsed[-1][0].endswith("。")]


def _parsed(block: str) -> Parsed:
    phrases = []
    for number, phrase in enumerate(re.split(r"^\* (?=-?\d+[DPIA])", block, flags=re.M)[1:]):
        head, *rows = phrase.splitlines()
        words = "".join(row.split(" ")[0] for row in rows if not row.startswith("+ "))
        target = int(re.split("[DPIA]", head)[0])
        phrases.append(("".join(normalize("NFKC", words).split()), max(target - number, 0)))
    if phrases:
        phrases[-1] = (_PLAIN_END.sub(lambda end: f"{_POLITE[end[1]]}。", phrases[-1][0]), 0)
    return [phrase for phrase in phrases if phrase[0]]


def read_spoken(data: Path, held_out: bool = False) -> list[Talk]:
    """Meetings and broadcasts, a sentence a cue. The last two meetings are held out."""
    folder, texts = data / "spoken-japanese", []
    for path in sorted(folder.glob("koniwa-*.json")):
        turns = json.loads(path.read_bytes())["annotation"]
        texts.append([turn["data"]["text_level0"] for turn in turns])
    for path in sorted(folder.glob("ami-*.json.gz")):
        for meeting in json.loads(gzip.decompress(path.read_bytes())):
            texts.append([turn["ja_sentence"] for turn in meeting["conversation"]])
    talks = []
    for turns in texts[-2:] if held_out else texts[:-2]:
        sentences = re.findall("[^。？?]+[。？?]", joined(turns, "ja"))
        # Meetings are full of one-word replies, and talks are not.
        talks.append(Talk("ja", "spoken", -1, [[text] for text in sentences if len(text) > 6]))
    return talks


def read_model_labelled() -> list[Talk]:
    text = Path(__file__).with_name("ja-model-labelled.txt").read_text("utf-8")
    scripts = re.sub("^#.*\n", "", text, flags=re.M).split("\n\n")
    cues = [[row.split("|") for row in script.splitlines()] for script in scripts]
    return [Talk("ja", "model-labelled", -1, script) for script in cues]


@cache
def tagger() -> Any:
    from fugashi import Tagger

    return Tagger()


def dictionary_phrases(sentence: str) -> list[str]:
    """Phrases by rules over UniDic's parts of speech."""
    phrases = [""]
    before = None
    for word in tagger()(sentence):
        if before and _starts_phrase(*before, word.surface, word.feature, phrases[-1]):
            phrases.append("")
        phrases[-1] += word.surface
        before = word.surface, word.feature
    return phrases


def _starts_phrase(last: str, before: Any, word: str, this: Any, phrase: str) -> bool:
    if before.pos1 == "接頭辞" or before.pos2 == "括弧開" or this.pos2 == "助動詞語幹":
        return False
    if this.pos2 == "括弧開" or (before.pos2 in ("句点", "読点") and this.pos1 != "補助記号"):
        return True
    if this.pos1 not in {*_CONTENT, "接頭辞", "記号"}:
        return False
    if any(_HELPING.match(f"{phrase[-size:]}|{word}") for size in (1, 2)):
        return False
    if this.pos1 in ("名詞", "接頭辞", "記号"):
        return (
            before.pos1 not in {*_NOMINAL, "形状詞"} and last != "・"
        ) or before.pos3 == "副詞可能"
    if this.pos2 == "非自立可能":
        after_te = before.pos2 == "接続助詞" and last in ("て", "で")
        return not (
            after_te or before.pos1 in _NOMINAL or str(before.cForm).startswith("連用形-一般")
        )
    return True


def _units(text: str, also_cut: list[int]) -> list[Unit]:
    """The run-time phrases, cut as well at the offsets where a line is known to end."""
    splitter = Bunsetsu(30)
    found = splitter.push(text, FLUENT) + splitter.finish()
    cuts = sorted({0, *also_cut, *offsets(unit.text for unit in found)})
    places = [at for at, char in enumerate(text) if char != " "] + [len(text)]
    return [
        Unit(text[places[start] : places[end]].rstrip(), " " * (text[places[start] - 1] == " "))
        for start, end in pairwise(cuts)
    ]


def japanese_passage(talk: Talk) -> Passage:
    return passage_of(talk, _units(talk.text, offsets(talk.lines)))


def wikipedia_passage(sentences: list[Parsed]) -> Passage:
    """Dependency classes: 0 at a sentence's end, then a head 1, 2, 3-4 or more phrases on."""
    cues = [["".join(text for text, _ in sentence)] for sentence in sentences]
    passage = japanese_passage(Talk("ja", "wikipedia", -1, cues))
    texts, distances = zip(*(phrase for sentence in sentences for phrase in sentence), strict=True)
    heads = dict(zip(accumulate(map(len, texts)), distances, strict=True))
    found = [heads.get(end, 1) for end in offsets(unit.text for unit in passage.units)]
    dependencies = np.searchsorted([0, 1, 2, 4], found)
    return replace(
        passage, dependencies=dependencies, remaining=remaining_lengths(passage.ends > 0)
    )
