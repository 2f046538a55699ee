"""Cases and fonts that the tuning briefs lack, derived from them and from the labels by rule."""

import random
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

import numpy as np
from scipy.stats import rankdata

from fontsearch import Index
from fontsearch.glyphs.vocabulary import CLASSES, GROUPS, SCALES, WORDS
from fontsearch.indexing.tables import read_table
from fontsearch.records import Font, FontFile
from fontsearch.search import kinship
from fontsearch.search.tagtable import Scores
from indexes.labels.labels import APPLIES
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
ALIKE, ACCEPTED = 160, 12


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


def tag_cases(fonts: Sequence[Font]) -> list[Case]:
    """A class or a texture by itself asks for the families that clearly have it."""
    cases = []
    for tag in [*CLASSES, *GROUPS["details"], *GROUPS["textures"]]:
        having = [font for font in fonts if font.tags.get(tag, 0) >= APPLIES]
        having.sort(key=lambda font: -(font.popularity or 0))
        cases.append(Case("tag", tag, frozenset(font.name for font in having[: 3 * ACCEPTED])))
    return cases


def toned_down_cases(index: Index) -> list[Case]:
    """One quality but not another that goes with it: of the best for the first, the least so."""
    chance, looks, correlations = random.Random(0), index._default.looks, np.load(kinship.PATH)
    assert looks
    names, made = np.array(index._store.names)[looks.families], []
    for word in SCALES:
        best = np.isin(names, [hit.name for hit in index.search(None, word, 5 * ACCEPTED)])
        kindred = np.argsort(-correlations[WORDS.index(word), : len(SCALES)])[2:8].tolist()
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
    """A font must have both the feeling, in the proportions asked for, and the phrase's look.

    Where none has both, the feeling wins. It has none of what the feeling's word refuses, as sad
    does horror. A phrase that names an opposed feeling, as in sarcasm, has no say.
    """
    chance, looks, requests = random.Random(0), index._default.looks, index._default.requests
    assert looks
    names = np.array(index._store.names)[looks.families]
    words = [e for e in read_examples() if e.text.isalpha() and e.text.isascii() and e.essential]
    themes = [e for e in words if e.essential.isdisjoint(SCALES)]

    def best(levels: Scores, count: int) -> list[str]:
        order = np.argsort(-levels * (looks.leaders < 0), kind="stable")
        return list(dict.fromkeys(names[order[: 4 * count]]))[:count]

    known = best(looks.traits["popularity"] + looks.traits["craft"], len(index))

    def accepted(emotion: dict[str, float], phrase: str | None) -> list[str]:
        """Of those that would do, the obscurest few are left out."""
        weights = looks.weights_of(np.array([WORDS.index(word) for word in emotion]))
        levels = (weights / np.array(list(emotion.values()), np.float32)[:, None]).min(0)
        if phrase:
            [scored] = index._default.score([({}, phrase)], None)
            assert scored.looks
            subject = index._default.tag_scores(scored.looks, np.arange(len(names))).max(0)
            shown = (subject / np.quantile(subject, 0.99)).clip(0, 1)
            levels = np.square(rankdata(levels) / len(levels), dtype=np.float32) * (0.1 + shown)
        for word in () if phrase else emotion:
            refused = np.flatnonzero(requests.emotion(word).refused > 0.5)
            levels *= (1 - looks.weights_of(refused)).prod(0)
        return sorted(best(levels, ACCEPTED + 4), key=known.index)[:ACCEPTED]

    cases = []
    for number in range(480):
        first, second = chance.sample(EMOTIONS, 2)
        share = chance.uniform(0.5, 0.97)
        emotion = {first: share, second: 1 - share} if number % 3 == 0 else {first: 1.0}
        opposed = [e.text for e in words if e.essential & OPPOSED.get(first, set())]
        phrase = chance.choice(themes).text if number % 6 not in (0, 5) else None
        if number % 24 == 2:
            phrase = f"like {chance.choice(known[:ALIKE])}"
        heard = phrase
        if opposed and number % 6 == 1:
            phrase, heard = chance.choice(opposed), None
        cases.append(Case("emotion", phrase, frozenset(accepted(emotion, heard)), emotion))
    return cases


def largest_step(index: Index) -> float:
    """The most of the way from one emotion's results to another's that a tenth more covers."""
    largest = 0.0
    for first, second in combinations(["happy", "angry", "sad", "calm"], 2):
        steps = [index.search({first: 10 - n, second: n}) for n in range(11)]
        looks = [[h.file.look.tags for h in hits if h.file and h.file.look] for hits in steps]
        leanings = [sum(tags.get(second, 0) - tags.get(first, 0) for tags in e) for e in looks]
        largest = max(largest, np.diff(leanings).max() / (leanings[-1] - leanings[0]))
    return largest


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
