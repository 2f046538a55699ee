import pytest

from fontsearch.captions import parse_cues
from fontsearch.errors import FontsearchError

TIMES = "00:00:01.000 --> 00:00:02.000\n"
EVENT = "\nDialogue: 0,0:00:01.00,0:00:02.00,Main,,0,0,0,,"


@pytest.mark.parametrize(
    ("name", "start", "part", "count", "limit"),
    [
        ("a.srt", "", f"{TIMES}Hi\n\n", 100_001, "100,000 cues"),
        ("a.vtt", "WEBVTT", "\n", 1_000_001, "1,000,000 lines"),
        ("a.srt", TIMES, "<i></i>", 15_000, "100,000 characters"),
        ("a.ass", "[Events]", f"{EVENT}Hi", 100_001, "100,000 cues"),
        ("a.ass", f"[Events]{EVENT}", r"{\b1}", 21_000, "100,000 characters"),
        ("a.ttml", "<tt>", "<p/>", 100_001, "100,000 cues"),
        ("a.ttml", "<tt>", "<br/>", 1_000_000, "1,000,000 tags"),
        ("a.json", "", "[", 4_000_001, "4,000,000 objects"),
    ],
    ids=range(8),
)
def test_input_past_a_limit_is_refused(name, start, part, count, limit):
    with pytest.raises(FontsearchError, match=f"^{name}: .*is over the limit of {limit}"):
        parse_cues((start + part * count).encode(), name)


def test_a_traced_picture_may_be_long():
    text = rf"[Events]{EVENT}{{\p1}}m 0 0{' l 10 -2.5' * 20_000}"
    assert [cue.kind for cue in parse_cues(text.encode(), "a.ass")] == ["drawing"]
