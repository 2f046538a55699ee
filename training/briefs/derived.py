"""Cases and fonts that the tuning briefs lack, derived from them and from the labels by rule."""

import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from fontsearch import Index
from fontsearch.glyphs.vocabulary import SCALES, WORDS
from fontsearch.indexing.tables import read_table
from fontsearch.records import Font, FontFile
from fontsearch.search.requests import KINSHIP
from training.briefs.corpus import read_examples
from training.briefs.scoring import Case

EMOTIONS = ["happy", "angry", "sad", "fearful", "surprised", "calm"]
OPPOSED = {
    "happy": {"angry", "sad", "fearful"},
    "angry": {"happy", "calm", "cute", "beautiful", "dreamy"},
}
OPPOSED |= {"sad": {"happy", "playful", "excited"}, "fearful": {"happy", "calm"}}
CHANGES = {"bolder": "bold", "lighter": "thin", "wider": "wide", "narrower": "narrow"}
CHANGES |= {"rounder": "round", "friendlier": "friendly", "more playful": "playful"}
FEELING_IT, ALIKE, ACCEPTED = 220, 160, 12


def refusal_cases(cases: Sequence[Case], fonts: Sequence[Font]) -> list[Case]:
    """A brief, but not a tag that about half of its families have. Those no longer do."""
    chance, tags = random.Random(0), {font.name: font.tags for font in fonts}
    made = []
    for case in cases:
        uses = Counter(tag for name in sorted(case.accepted) for tag in tags.get(name, ()))
        halves = [tag for tag, count in uses.items() if 0.3 < count / len(case.accepted) < 0.7]
        if halves and case.kind in ("trade", "era", "use"):
            tag = chance.choice(halves)
            kept = frozenset(name for name in case.accepted if tag not in tags.get(name, ()))
            made.append(Case("refusal", f"{case.phrase}, not {tag}", kept))
    return made


def toned_down_cases(index: Index) -> list[Case]:
    """One quality but not another that goes with it: of the best for the first, the least so."""
    chance, looks, kinship = random.Random(0), index._default.looks, np.load(KINSHIP)
    assert looks
    names, made = np.array(index._store.names)[looks.families], []
    for word in SCALES:
        best = np.isin(names, [hit.name for hit in index.search(None, word, 5 * ACCEPTED)])
        kindred = np.argsort(-kinship[WORDS.index(word), : len(SCALES)])[2:8].tolist()
        for other in chance.sample(kindred, 2):
            has, lacks = looks.weights_of(np.array([WORDS.index(word), other]))
            order = np.argsort((lacks - has + 1) + 9 * ~best)
            kept = frozenset(list(dict.fromkeys(names[order[: 4 * ACCEPTED]]))[:ACCEPTED])
            made.append(Case("refusal", f"{word}, not {WORDS[other]}", kept))
    return made


def change_cases(cases: Sequence[Case], index: Index) -> list[Case]:
    """Like a face but more so: of the families most like it, those that have most of the change."""
    chance, looks = random.Random(0), index._default.looks
    assert looks
    names, made = np.array(index._store.names)[looks.families], []
    for case in cases:
        if case.kind == "like" and " but " not in f"{case.phrase}":
            alike = np.isin(names, [hit.name for hit in index.search(None, case.phrase, ALIKE)])
            for change, word in chance.sample(sorted(CHANGES.items()), 4):
                levels = looks.weights_of(np.array([WORDS.index(word)]))[0] * alike
                best = list(dict.fromkeys(names[np.argsort(-levels)[: 4 * ACCEPTED]]))[:ACCEPTED]
                made.append(Case("change", f"{case.phrase} but {change}", frozenset(best)))
    return made


def emotion_cases(index: Index) -> list[Case]:
    """A font must have the feeling, in the proportions asked for, and the phrase then chooses.

    It has none of what the feeling's word refuses, as sad does horror. A phrase that names an
    opposed feeling, as in sarcasm, has no say, and the feeling's own word chooses.
    """
    chance, looks = random.Random(0), index._default.looks
    assert looks
    names = np.array(index._store.names)[looks.families]
    words = [e for e in read_examples() if e.text.isalpha() and e.text.isascii() and e.essential]

    def feeling(emotion: dict[str, float]) -> list[str]:
        weights = looks.weights_of(np.array([WORDS.index(word) for word in emotion]))
        levels = (weights / np.array(list(emotion.values()))[:, None]).min(0) * (looks.leaders < 0)
        for word in emotion:
            refused = np.flatnonzero(index._default.requests.emotion(word).refused > 0.5)
            levels *= (1 - looks.weights_of(refused)).prod(0)
        return list(dict.fromkeys(names[np.argsort(-levels)[: 4 * FEELING_IT]]))[:FEELING_IT]

    cases = []
    for number in range(480):
        first, second = chance.sample(EMOTIONS, 2)
        share = chance.uniform(0.5, 0.97)
        emotion = {first: share, second: 1 - share} if number % 3 == 0 else {first: 1.0}
        pool = feeling(emotion)
        opposed = [e for e in words if e.essential & OPPOSED.get(first, set())]
        word = chance.choice(opposed if opposed and number % 6 in (1, 2) else words)
        phrase = word.text if number % 6 not in (0, 5) else None
        if phrase or len(emotion) == 1:
            chooser = phrase if phrase and word not in opposed else first
            order = [hit.name for hit in index.search(None, chooser, len(index))]
            pool = sorted(pool if chooser == phrase else pool[: 2 * ACCEPTED], key=order.index)
        cases.append(Case("emotion", phrase, frozenset(pool[:ACCEPTED]), emotion))
    return cases


def as_on_a_site(fonts: Sequence[Font], kinds: Sequence[str], data: Path) -> list[Font]:
    """Each font as it is (labelled), or with public tags and its letters (crawled) or without."""
    public: dict[str, dict[str, float]] = {}
    for table in ("google-2025.csv", "font-library.json"):
        for font in read_table(data / "font-tags" / table, lambda _: None):
            public[font.name] = public.get(font.name, {}) | font.tags
    return [
        font
        if kind == "labelled"
        else Font(
            name=font.name,
            id=font.id,
            tags=public.get(font.name, {}),
            scripts=font.scripts,
            files=font.files if kind == "crawled" else [FontFile()],
        )
        for font, kind in zip(fonts, kinds, strict=True)
    ]
