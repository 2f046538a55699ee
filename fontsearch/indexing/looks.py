"""The arrays that describe fonts in the glyph model's words, and what is known beforehand."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from fontsearch.glyphs import VECTOR_SIZE
from fontsearch.glyphs.vocabulary import MEASURED, THEMES, WORDS
from fontsearch.indexing.entries import Entry
from fontsearch.indexing.index_format import TRAITS
from fontsearch.indexing.upgrading import comparable_vector
from fontsearch.indexing.weights import Weights
from fontsearch.packs import Arrays, json_array
from fontsearch.tags import MODEL_LABELLED

_COLUMNS = {word: column for column, word in enumerate(WORDS)}
_LABELLED = np.isin(WORDS, THEMES) & ~np.isin(WORDS, [*MEASURED, "monospace"])
"""The words of which a family's label says all there is to say."""
_EUROPEAN = ("latin", "cyrillic", "greek", "vietnamese", "math", "symbols")


def word_weights(entry: Entry, label_share: float) -> NDArray[np.float32]:
    """What the letters show, drawn towards what a label, a site or a table says."""
    seen, said = np.zeros((2, len(WORDS)), np.float32)
    for row, tags in ((seen, entry.look.tags if entry.look else {}), (said, entry.font.tags)):
        known = [tag for tag in tags if tag in _COLUMNS]
        row[[_COLUMNS[tag] for tag in known]] = [tags[tag] for tag in known]
    blend = seen + np.float32(label_share) * (said - seen)
    # A site's silence about a word is no evidence against it.
    is_labelled = MODEL_LABELLED in entry.font.origins.values()
    weights: NDArray[np.float32] = np.where(_LABELLED & is_labelled, blend, np.maximum(seen, blend))
    return weights


def look_arrays(entries: list[Entry], weights: Weights) -> Arrays:
    described = {number: entry for number, entry in enumerate(entries) if entry.is_described}
    rows = np.array([word_weights(entry, weights.label_share) for entry in described.values()])
    looks = (entry.look for entry in described.values())
    first_rows: dict[str, int] = {}
    stand_ins = defaultdict(list)
    for row, entry in enumerate(described.values()):
        first_rows.setdefault(entry.font.name, row)
        for classic, closeness in entry.font.stands_in_for.items():
            stand_ins[classic].append((row, closeness))
    leaders = (first_rows.get(entry.font.same_latin_as or "", -1) for entry in described.values())
    return {
        "looks.entries": np.array(list(described), np.int64),
        # No weight is 0, so that fonts which lack a brief's tags still have an order.
        "looks.weights": np.rint(rows.T * 255).clip(1, 255).astype(np.uint8),
        "looks.lengths": np.linalg.norm(rows - np.array(weights.typical, np.float32), axis=1),
        "looks.vectors": np.array(
            [comparable_vector(look) if look else [0] * VECTOR_SIZE for look in looks], np.float16
        ),
        "looks.traits": np.array([_traits(entry) for entry in described.values()], np.float16).T,
        "looks.leaders": np.fromiter(leaders, np.int32),
        "looks.stand_ins": json_array(stand_ins),
    }


def _traits(entry: Entry) -> list[float]:
    font, file, look = entry.font, entry.file, entry.look
    regular = min((abs(each.weight - 400) for each in font.files), default=0)
    traits = {
        "popularity": font.popularity or 0,
        "popularity unknown": font.popularity is None,
        "craft": font.craft or (look and look.craft) or (0.5 if look else 0),
        "far from regular": (abs(file.weight - 400) - regular) / 300 if file else 0,
        "italic": bool(file and file.italic and not all(each.italic for each in font.files)),
        "made for another script": not all(each.startswith(_EUROPEAN) for each in font.scripts),
    }
    return [float(traits[name]) for name in TRAITS]
