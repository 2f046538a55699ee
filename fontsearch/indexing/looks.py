"""The arrays that tie words to predicted tags."""

import numpy as np

from fontsearch.glyphs.vocabulary import CONFUSIONS, WORDS
from fontsearch.packs import Arrays, json_array
from fontsearch.storage import bundled
from fontsearch.words import Vectors

Associations = dict[str, list[str]]
"""For an everyday word, the impression words that it calls to mind, strongest first."""

FADING = (1.0, 0.7, 0.5, 0.4, 0.3)


def read_associations() -> Associations:
    lines = bundled("associations.txt").read_text(encoding="utf-8").splitlines()
    rows = (line.split(":") for line in lines if line and not line.startswith("#"))
    return {word: [each.strip() for each in called.split(",")] for word, called in rows}


def anchor_arrays(words: list[str], vectors: Vectors, associations: Associations) -> Arrays:
    """Anchors are the words whose looks are listed. Any other word borrows from the nearest."""
    columns = {word: column for column, word in enumerate(words)}
    anchors = {}
    own = [(word, associations.get(word, [word])) for word in words]
    for anchor, called in [*associations.items(), *own]:
        terms, known = vectors.terms(anchor), [columns[each] for each in called if each in columns]
        if known and (vector := vectors.mean(anchor)) is not None and vector.any():
            spelling = " ".join(word for term in terms for word in term.words)
            anchors[spelling] = vector / np.linalg.norm(vector), known[: len(FADING)]
    weights = np.zeros((len(anchors), len(words)), np.float16)
    for row, (_, known) in enumerate(anchors.values()):
        weights[row, known] = FADING[: len(known)]
    unit = np.array([vector for vector, _ in anchors.values()]).reshape(-1, vectors.dimensions)
    kinship = np.eye(len(words), dtype=np.float32)
    ours, theirs = [columns[w] for w in WORDS if w in columns], [w in columns for w in WORDS]
    kinship[np.ix_(ours, ours)] = np.load(bundled("kinship.npy"))[np.ix_(theirs, theirs)]
    confusions = [
        (columns[feeling], columns[other])
        for feeling, others in CONFUSIONS.items()
        for other in others
        if feeling in columns and other in columns
    ]
    return {
        "confusions": np.array(confusions, np.int64).reshape(-1, 2),
        "anchors.names": json_array(list(anchors)),
        "anchors.vectors": np.rint(unit * 127 / np.abs(unit).max(initial=1e-9)).astype(np.int8),
        "anchors.weights": np.rint(weights * 100).astype(np.uint8),
        "kinship": kinship,
    }
