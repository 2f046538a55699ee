"""The well-known faces that a brief may name, as an index of their own.

Their letters are not at hand, so each takes the mean look of its closest stand-ins.
"""

from collections.abc import Sequence

import numpy as np

from fontsearch.glyphs.vocabulary import WORDS
from fontsearch.indexing.joining import with_distinct_ids
from fontsearch.records import Appearance, Font, FontFile
from fontsearch.tags import MODEL_LABELLED
from indexes.fonts.estimating import compact
from indexes.labels.families import Classic, read_classics


def classics(catalogue: Sequence[Font]) -> list[Font]:
    looks = {font.name: font.files[0].look for font in catalogue}
    fonts, known = [], read_classics()
    # Retired families with no successor are known only by what stands in for them.
    listed = {classic.names[0] for classic in known}
    for name in sorted({name for font in catalogue for name in font.stands_in_for} - listed):
        stand_ins = {f.name: f.stands_in_for[name] for f in catalogue if name in f.stands_in_for}
        known.append(Classic([name], {}, stand_ins))
    for (name, *others), tags, stand_ins in known:
        seen = [
            (look, weight**3) for each, weight in stand_ins.items() if (look := looks.get(each))
        ]
        rows = [[*(look.tags.get(word, 0) for word in WORDS), *look.vector] for look, _ in seen]
        mean = np.average(rows, 0, [weight for _, weight in seen])
        vector = mean[len(WORDS) :] / np.linalg.norm(mean[len(WORDS) :])
        first = seen[0][0]
        words = dict(zip(WORDS, mean.tolist(), strict=False))
        look = Appearance(
            words, first.legibility, vector.tolist(), model=first.model, estimated=True
        )
        origins, files = dict.fromkeys(tags, MODEL_LABELLED), [FontFile(look=compact(look))]
        fonts.append(
            Font(
                name=name, local_names=others, tags=tags, origins=origins, files=files, popularity=1
            )
        )
    return with_distinct_ids(fonts)
