"""Fonts and their tags as a pandas table."""

from collections.abc import Iterable

import pandas

from fontsearch.records import Font
from fontsearch.tags import origin_of, weights_of


def to_frame(fonts: Iterable[Font]) -> pandas.DataFrame:
    """A row for each tag of each font, as in an export: font, tag, weight, origin and the id.

    Tags that come from the letters are those that clearly show in the first style with a look.
    """
    rows = []
    for font in fonts:
        file = next((file for file in font.files if file.look), None)
        weights = weights_of(font, file).items()
        rows += [(font.name, tag, w, origin_of(font, tag, file), font.id) for tag, w in weights]
    frame = pandas.DataFrame(rows, columns=["font", "tag", "weight", "origin", "id"])
    return frame.astype({"weight": float})
