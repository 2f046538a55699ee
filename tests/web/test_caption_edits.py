import pytest

from fontsearch.captions.cue import Cue, TimedWord
from fontsearch.captions.markup import Emphasis
from fontsearch.errors import UsageError
from fontsearch.web.caption_edits import merge, split


def cue(*lines, start=0, end=4, **more):
    return Cue(start=start, end=end, lines=list(lines), **more)


def test_a_split_falls_where_its_word_is_spoken():
    words = [TimedWord(0, 1, "Well,"), TimedWord(3, 4, "maybe")]
    first, second = split(cue("Well, maybe", words=words, emphasis=[Emphasis("i", "maybe")]), None)
    assert (first.words, second.words, second.start) == (words[:1], words[1:], 3)
    assert (first.spans(), second.spans()) == ([[("Well,", "")]], [[("maybe", "i")]])
    assert first.end < second.start


@pytest.mark.parametrize(("lines", "at"), [(["One"], None), (["One two"], 6), ([], None)])
def test_a_split_needs_words_on_both_sides(lines, at):
    with pytest.raises(UsageError, match="no words on one side"):
        split(cue(*lines), at)


@pytest.mark.parametrize(
    ("first", "second", "lines"),
    [
        (["We went", "down to"], ["the sea."], ["We went down to the sea."]),
        (["今日は"], ["いい天気"], ["今日はいい天気"]),
        (["- Ready?"], ["- Yes."], ["- Ready?", "- Yes."]),
        ([], ["Alone"], ["Alone"]),
    ],
)
def test_a_merge_breaks_only_between_speakers(first, second, lines):
    both = merge(cue(*first), cue(*second, start=5, end=6))
    assert (both.lines, both.start, both.end) == (lines, 0, 6)
