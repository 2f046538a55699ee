from hypothesis import given
from hypothesis import strategies as st

from fontsearch.fontfiles.coverage import contains, draws, from_ranges, missing, to_ranges


@given(st.sets(st.integers(0, 60)))
def test_ranges_hold_exactly_their_points(points):
    ranges = to_ranges(points)
    assert list(from_ranges(ranges)) == sorted(points)
    assert {point for point in range(62) if contains(ranges, point)} == points
    assert len(set(ranges)) == len(ranges)


def test_only_visible_composed_characters_count():
    characters = to_ranges(map(ord, "café"))
    assert draws(characters, "cafe\u0301 \n\u3000\u200d\u00ad\ufe0f")
    assert missing(characters, "cafés!!") == "s!"
