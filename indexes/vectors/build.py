"""Build the bundled word table: python -m indexes.vectors.build DATA SPACY_MODEL"""

import argparse
import re
import tomllib
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from fontsearch.packs import write_pack
from fontsearch.storage import bundled
from fontsearch.words import english
from fontsearch.words.vectors import FORMAT, KIND
from fontsearch.words.wordtable import Vector, WordTable
from indexes.vectors import datasets, fitting
from indexes.vectors.spacy_table import read_spacy
from indexes.vectors.vocabulary import Vocabulary
from indexes.vectors.wordnet import Pair, WordNet

WORDS = 54_500
DIMENSIONS = 192


def read_glossary() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_name("glossary.toml").read_text(encoding="utf-8"))


def wanted_words(data: Path) -> set[str]:
    """What the table must hold however rare: tags, their words, and the words that define."""
    phrases = {*datasets.site_tags(data), *datasets.other_tags(data), *read_glossary().values()}
    split = [re.findall(r"[^\W_]+", phrase.lower()) for phrase in phrases]
    return set(english.FILLERS).union(*split, map(" ".join, split), datasets.affect_norms(data))


def row_numbers(vocabulary: Vocabulary) -> dict[str, int]:
    rows = {word: row for row, word in enumerate(vocabulary.words)}
    return {alias: rows[word] for alias, word in vocabulary.aliases.items()} | rows


def fit(vocabulary: Vocabulary, wordnet: WordNet, data: Path) -> Vector:
    rows = row_numbers(vocabulary)

    def numbered(pairs: Iterable[Pair]) -> set[tuple[int, int]]:
        known = [(rows[a], rows[b]) for a, b in pairs if a in rows and b in rows]
        return {(min(pair), max(pair)) for pair in known if pair[0] != pair[1]}

    # Held out by row, so that no plural or other spelling of a test pair gets in either.
    held_out = numbered(
        (a.lower(), b.lower())
        for name in datasets.SIMILARITY_SETS
        for a, b, _ in datasets.rated_pairs(data, name)
    )
    synonyms, antonyms = map(numbered, wordnet.pairs())
    # WordNet lists no inflections, so happier would stay behind when happy moves away from sad.
    inflections = [word for word in vocabulary.words if word not in wordnet.senses]
    synonyms |= numbered((word, vocabulary.lemma(word) or word) for word in inflections)

    vectors = fitting.standardise(np.array([vocabulary.meaning(w) for w in vocabulary.words]))
    close = {(a, b) for a, b in fitting.neighbours(vectors).tolist()}
    constraints = (synonyms - antonyms, antonyms, close - antonyms)
    vectors = fitting.counter_fit(vectors, *(np.array(sorted(c - held_out)) for c in constraints))
    norms = datasets.affect_norms(data)
    rated = {row: norms[word] for row, word in enumerate(vocabulary.words) if word in norms}
    return fitting.reduce(fitting.with_affect(vectors, rated), DIMENSIONS)


def with_glossary(vocabulary: Vocabulary, vectors: Vector) -> WordTable:
    """The finished table, in which each glossary term has the direction of its definition."""
    words, rows, table = list(vocabulary.words), row_numbers(vocabulary), list(vectors)
    length = np.median(np.linalg.norm(vectors, axis=1))
    for terms, definition in read_glossary().items():
        name, *others = terms.split(", ")
        meaning = np.mean([vectors[rows[word]] for word in definition.split()], axis=0)
        if name not in rows or words[rows[name]] != name:
            rows[name] = len(words)
            words.append(name)
            table.append(meaning)
        table[rows[name]] = fitting.unit(meaning) * length
        for spelling in (name, *others):
            rows[spelling] = rows[vocabulary.canonical(spelling)] = rows[name]
    # A word that the glossary made another spelling of gives up its row.
    kept = [row for row, word in enumerate(words) if rows[word] == row]
    renumbered = {old: new for new, old in enumerate(kept)}
    aliases = {
        alias: renumbered[rows[words[row]]] for alias, row in rows.items() if words[row] != alias
    }
    return WordTable.build([words[row] for row in kept], np.array(table)[kept], aliases)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds words/ and font-tags/")
    parser.add_argument("spacy_model", type=Path, help="a folder that holds en_core_web_lg 3.8.0")
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    parser.add_argument("--out", type=Path, default=bundled("vectors.safetensors"))
    args = parser.parse_args()
    wordnet = WordNet(args.wordnet)
    vocabulary = Vocabulary(*read_spacy(args.spacy_model), wordnet, wanted_words(args.data), WORDS)
    table = with_glossary(vocabulary, fit(vocabulary, wordnet, args.data))
    write_pack(args.out, KIND, FORMAT, table.arrays())
    print(f"{args.out}: {table.size:,} words, {args.out.stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    main()
