"""Build the bundled Japanese gloss table from EDICT: python -m indexes.japanese"""

import argparse
import re
from collections.abc import Iterator
from pathlib import Path

from fontsearch.languages import language
from fontsearch.packs import write_pack
from fontsearch.storage import bundled
from fontsearch.words import Vectors
from fontsearch.words.glosses import FORMAT, KIND, LONGEST_STEM, Headword, gloss_arrays
from fontsearch.words.inflection import KINDS, function_words

GLOSSES = 3
LONGEST_GLOSS = 4
LONGEST_RARE_WORD = 8
RARE, READING, SHORT_KANA = 4, 2, 7

# EDICT's parts of speech. An entry takes the first of these that it has.
PARTS = {
    "adj-i": "i", "v1": "v", "v5u": "u", "v5k": "k", "v5k-s": "iku", "v5g": "g", "v5s": "s",
    "v5t": "t", "v5n": "nu", "v5b": "b", "v5m": "m", "v5r": "r", "v5r-i": "r", "v5aru": "r",
    "vs-i": "suru", "vs-s": "suru", "vk": "v", "adj-ix": "na", "pn": "fn", "conj": "fn",
    "prt": "fn", "aux": "fn", "aux-v": "fn", "cop": "fn", "int": "int", "adj-na": "na",
    "adj-t": "na", "adj-pn": "na", "adv": "adv", "adv-to": "adv", "n": "n", "n-t": "n",
    "n-adv": "n", "adj-no": "na", "adj-f": "na", "num": "n", "n-suf": "n", "n-pref": "n",
    "exp": "exp",
}  # fmt: skip
DISUSED = {"arch", "obs", "obsc", "ok", "oK"}
# These are nearly always two words.
LEFT_OUT = ("でもない", "今日は", "今晩は", "はない", "もない", "がない", "のない")

# Words whose first sense in EDICT is not the one meant of a feeling or a design.
CHOSEN = {
    "辛い つらい": ("i", "painful/heartbreaking/bitter"),
    "痛い": ("i", "painful/sore"),
    "切ない せつない": ("i", "heartrending/wistful/sad"),
    "明るい あかるい": ("i", "bright/cheerful"),
    "暗い": ("i", "dark/gloomy"),
    "硬い 堅い かたい": ("i", "hard/stiff/formal"),
    "渋い": ("i", "understated/refined/austere"),
    "すごい 凄い": ("i", "amazing/great/terrific"),
    "かっこいい カッコいい 格好いい": ("na", "cool/stylish"),
    "かっこよい 格好良い": ("i", "cool/stylish"),
    "いい": ("na", "good/nice"),
    "よい 良い": ("i", "good/nice"),
    "ポップ": ("na", "pop/playful/colorful"),
    "クール": ("na", "cool/stylish"),
    "ロック": ("n", "rock music"),
    "やさしい 優しい": ("i", "gentle/kind/tender"),
    "ゆるい ユルい": ("i", "relaxed/easygoing/loose"),
    "派手 はで": ("na", "showy/flashy/gaudy"),
    "おしゃれ お洒落 オシャレ": ("na", "stylish/fashionable/chic"),
    "ふわふわ フワフワ": ("adv", "fluffy/soft/airy"),
    "高級感": ("n", "luxury/luxurious/upscale"),
    "好き すき": ("na", "fond/favorite/love"),
    "幸せ しあわせ": ("na", "happy/happiness"),
    "ふざけるな ふざけんな": ("int", "outrageous/furious"),
    "和風": ("n", "Japanese/traditional"),
    "和": ("n", "Japanese/traditional"),
    "中立 ニュートラル": ("na", "neutral"),
    "落ち着く 落ちつく おちつく": ("k", "calm/composed"),
    "恐れ": ("n", "fear/dread"),
    "明朝 明朝体": ("n", "serif"),
    "ゴシック体": ("n", "sans serif"),
    "丸ゴシック": ("n", "rounded sans serif"),
    "筆文字": ("n", "brush calligraphy"),
}

_LINE = re.compile(r"(\S+) (?:\[(\S+)\] )?/(.+)/")
_BRACKETS = re.compile(r"\([^()]*\)|\{[^{}]*\}")
_PLACEHOLDERS = re.compile(r"^to (be |get |become )?|\b(one's|oneself|someone's)\b|\.\.\.")
_HIRAGANA = re.compile("[ぁ-ゖー]+")


def plain_glosses(sense: list[str], vectors: Vectors) -> tuple[str, ...]:
    """The first few glosses that are short and wholly known, without their notes."""
    glosses = []
    for gloss in sense:
        gloss = _BRACKETS.sub("", _BRACKETS.sub("", gloss)).strip()
        gloss = " ".join(_PLACEHOLDERS.sub("", gloss).split())
        if gloss.isascii() and 0 < len(gloss.split()) <= LONGEST_GLOSS:
            if not any(term.unknown for term in vectors.terms(gloss)):
                glosses.append(gloss)
            if len(glosses) == GLOSSES:
                break
    return tuple(dict.fromkeys(glosses))


def stem_of(word: str, kind: str) -> str | None:
    ending = KINDS[kind].ending
    stem = word.removesuffix(ending)
    fits = word.endswith(ending) and len(stem) <= LONGEST_STEM
    return stem if fits and language("ja").runs(stem) == ["", stem, ""] else None


def read_entries(edict: Path, vectors: Vectors) -> Iterator[tuple[Headword, int]]:
    """An entry for each spelling of each word's first sense, with its number of senses."""
    for line in edict.read_text(encoding="euc_jp", errors="replace").splitlines()[1:]:
        if not (match := _LINE.fullmatch(line)):
            continue
        word, reading, body = match.groups()
        common = body.endswith("/(P)")
        senses = re.split(r"/(?=(?:\([^()]*\) )*\(\d+\) )", body.removesuffix("/(P)"))
        sense = senses[0].split("/")
        notes = re.findall(r"\(([^()]*)\) ", sense[0])
        tags = {tag for note in notes for tag in note.split(",")}
        kind = next((kind for part, kind in PARTS.items() if part in tags), None)
        if not kind or tags & DISUSED or (not common and len(word) > LONGEST_RARE_WORD):
            continue
        if not (glosses := plain_glosses(sense, vectors)):
            continue
        spellings = {word: 0}
        if reading and (common or "uk" in tags):
            spellings[reading] = 0 if "uk" in tags else READING
        for spelling, cost in spellings.items():
            kana = _HIRAGANA.fullmatch(spelling)
            # Rare phrases and single letters in hiragana would swallow particles.
            if kana and (len(spelling) < 2 or ("exp" in tags and not common)):
                continue
            cost += RARE * (not common) + SHORT_KANA * bool(kana and len(spelling) == 2)
            if stem := stem_of(spelling, kind):
                yield Headword(stem, kind, cost, glosses), len(senses) * 10 + len(sense)


def build(edict: Path, vectors: Vectors) -> list[Headword]:
    """One entry for each spelling: the cheapest, and of those the one with the most senses."""
    ranked = sorted(read_entries(edict, vectors), key=lambda pair: (-pair[0].cost, pair[1]))
    entries = {entry.stem + KINDS[entry.kind].ending: entry for entry, _ in ranked}
    for word in (*function_words(), *LEFT_OUT):
        entries.pop(word, None)
    for words, (kind, glosses) in CHOSEN.items():
        for word in words.split():
            stem = word.removesuffix(KINDS[kind].ending)
            entries[word] = Headword(stem, kind, 0, tuple(glosses.split("/")))
    return list(entries.values())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edict", type=Path, default=Path("/usr/share/edict/edict"))
    parser.add_argument("--out", type=Path, default=bundled("japanese.safetensors"))
    args = parser.parse_args()
    table = build(args.edict, Vectors.open())
    write_pack(args.out, KIND, FORMAT, gloss_arrays(table))
    print(f"{args.out}: {len(table):,} words, {args.out.stat().st_size / 1e6:.2f} MB")
