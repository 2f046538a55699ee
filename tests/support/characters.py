from itertools import chain

from fontsearch.fontfiles.coverage import from_ranges, national_set, stated_characters, to_ranges


def characters_of(font, file):
    """All that a style is known to draw, as ranges. Empty if nothing is known."""
    ranges, names = stated_characters(font, file)
    return to_ranges(chain(from_ranges(ranges), *map(national_set, names))) if names else ranges
