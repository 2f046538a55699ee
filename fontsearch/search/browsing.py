"""List fonts with no query, best known first."""

import numpy as np

from fontsearch.glyphs.vocabulary import MEASURED
from fontsearch.search.allowed import Allowed
from fontsearch.search.hits import Hit, TagScore
from fontsearch.search.indexfile import IndexFile
from fontsearch.tags import weights_of


def browse(store: IndexFile, allowed: Allowed | None, top: int) -> list[Hit]:
    """Each family's plainest style that passes. Repeats of another's Latin letters come last."""
    entries = store.pack["best_known"]
    if allowed is not None:
        entries = entries[allowed.mask[entries]]
    entries = entries[np.sort(np.unique(store.families[entries], return_index=True)[1])]
    if store.about.words:
        repeats = np.isin(entries, store.pack["looks.entries"][store.repeats_latin(allowed)])
        entries = entries[np.argsort(repeats, kind="stable")]

    def strongest(entry: int) -> list[TagScore]:
        font = store.font_of(entry)
        tags = weights_of(font, store.file_of(font, entry))
        # Nearly every font is sure to have some kind of a and g, which says little.
        best = sorted(tags, key=lambda tag: (tag in MEASURED, tag not in font.tags, -tags[tag]))
        return sorted((TagScore(tag, tags[tag]) for tag in best[:3]), key=lambda tag: -tag.score)

    scores = store.pack["popularity"]
    return [Hit(store, e, round(scores.item(e), 3), strongest) for e in entries[:top].tolist()]
