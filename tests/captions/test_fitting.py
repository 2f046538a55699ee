from functools import partial
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fontsearch.captions import Cue, Look, parse_cues, read_cues, style_cues, write_cues
from fontsearch.captions.cue import TimedWord
from fontsearch.captions.styling.summary import summary

LONG = "We walked down to the harbour in the morning and saw the boats."
TURN = (
    "Before we start I would like to thank the kitchen, because they stayed late. "
    "The ovens failed twice on Friday, and nobody could reach the engineer. "
    "We should have a spare by spring."
)
WIDE, UPRIGHT = Look(frame=(1920, 1080)), Look(frame=(1080, 1920))


@pytest.fixture(scope="module")
def style(index):
    return partial(style_cues, index=index)


def cue(*lines, end=12.0, **fields):
    return Cue(start=0.0, end=end, lines=list(lines), emotion={"neutral": 1}, phrase="", **fields)


def layout(cues):
    return [(each.start, each.end, each.lines) for each in cues]


def test_own_breaks_stay_unless_there_are_too_many(style):
    assert style([cue("One", "two three")])[0].lines == ["One", "two three"]
    assert style([cue("One", "two", "three")])[0].lines == ["One two three"]
    [long] = style([cue(LONG)])
    assert long.text == LONG and len(long.lines) == 2


def test_a_long_turn_is_split_at_its_clauses(style):
    parts = style([cue(TURN, speaker="Host")])
    assert all(part.text[-1] in ",." and len(part.lines) <= 2 for part in parts)
    assert " ".join(part.text for part in parts) == TURN
    assert (parts[0].start, parts[-1].end) == (0, 12)
    assert all(b.start - a.end == pytest.approx(0.09) for a, b in pairwise(parts))
    assert {part.speaker for part in parts} == {"Host"}


def test_a_split_follows_word_times_and_keeps_emphasis(style):
    words = [TimedWord(n / 5, n / 5 + 0.2, text) for n, text in enumerate(TURN.split())]
    text = TURN.replace("ovens", "<i>ovens</i>")
    [whole] = parse_cues(f"1\n00:00:00,000 --> 00:00:30,000\n{text}\n".encode(), "a.srt")
    whole.words = words
    parts = style([whole])
    assert all(part.start == pytest.approx(part.words[0].start) for part in parts)
    assert [each.text for part in parts for each in part.emphasis] == ["ovens"]


@pytest.mark.parametrize(
    "second", ["- Yes.", "BEN: Yes.", "[SPEAKER_01]: Yes.", ">> Yes.", "Guest 2: Yes.", "♪ La ♪"]
)
def test_a_speaker_or_a_lyric_keeps_its_own_line(style, second):
    first, last = style([cue(LONG, second)])
    assert (first.text, last.lines) == (LONG, [second])


def test_speech_does_not_join_the_lyric_above(style):
    assert style([cue(f"♪ {LONG} ♪", "Tea!")])[-1].lines == ["Tea!"]


@pytest.mark.parametrize(
    "other", ["今日はいい天気ですね。", "Wir sind mit dem Hund zu den Booten gegangen."]
)
def test_a_translation_stays_beside_its_line(style, other):
    assert [each.lines for each in style([cue(other, LONG)])] == [[other, LONG]]
    narrow = style([cue(other, LONG)], look=Look(width=36))
    assert " ".join(each.lines[1] for each in narrow) == LONG and len(narrow) == 2


@pytest.mark.parametrize("title", ["Prof.", "St.", "Mrs.", "Mr", "Sgt."])
def test_no_line_ends_on_a_title(style, title):
    lines = [f"They all went off to look for {title}", "Barnaby on the other side of town."]
    for width in (14, 20, 35, 42):
        found = style([cue(*lines)], look=Look(width=width))
        assert not any(line.endswith(title) for each in found for line in each.lines)


def test_trying_a_frame_leaves_no_trace(style, index, tmp_path):
    own = ["We walked down to the harbour in the morning", "and saw the boats come in, one by one."]
    cues = [cue(*own), cue(TURN), cue("They waited for the tide to turn again", "at noon.")]
    for number, each in enumerate(cues):
        each.start, each.end = 20.0 * number, 20.0 * number + 12
    first = style(cues, look=WIDE)
    upright = style(first, look=UPRIGHT)
    assert len(upright) > len(first) and first[0].lines == own
    write_cues(upright, tmp_path / "a.json", index=index)
    assert layout(style(read_cues(tmp_path / "a.json"), look=WIDE)) == layout(first)
    assert style(first) == first


def test_trying_a_font_leaves_no_trace():
    lines = ["Nobody remembered where we were", "meeting."]
    [plain] = style_cues([cue(*lines)], look=UPRIGHT)
    plain.font = "Press Start 2P"
    [tried] = style_cues([plain])
    tried.font = None
    assert tried.lines != lines and style_cues([tried])[0].lines == lines


@pytest.mark.parametrize(("field", "value"), [("end", 11.0), ("lines", ["Soon."]), ("top", True)])
def test_an_edit_to_a_part_outlives_another_frame(style, field, value):
    parts = style([cue(TURN)])
    setattr(parts[-1], field, value)
    again = style(style(style(parts), look=UPRIGHT), look=WIDE)
    assert getattr(again[-1], field) == value


def heard(*texts, doubted=""):
    words = [TimedWord(n, n + 1, text, text == doubted) for n, text in enumerate(texts)]
    return {"words": words, "end": len(words)}


@pytest.mark.parametrize(
    ("lines", "texts", "right", "expected"),
    [
        (
            ["A well-known", "Monkton inn."],
            "A well -known Monkton inn.",
            "Moncton",
            ["A well-known", "Moncton inn."],
        ),
        (
            ["I said", "to Ann Merry."],
            "I said to Ann Merry.",
            "Marie Curie.",
            ["I said", "to Ann Marie Curie."],
        ),
        (["今日は京都です。"], "今日 は 京都 です。", "だ。", ["今日は京都だ。"]),
    ],
)
def test_a_word_corrected_among_the_timed_words_shows(style, lines, texts, right, expected):
    wrong = "Monkton" if "Monkton" in texts else texts.split()[-1]
    cues = style([cue(*lines, **heard(*texts.split(), doubted=wrong))])
    assert f"({wrong.strip('.。')})" in summary(cues)[-1]
    next(word for word in cues[0].words if word.doubted).text = right
    cues = style(cues)
    assert cues[0].lines == expected and not summary(cues)


def test_corrected_lines_win_over_the_timed_words(style):
    cues = style([cue("In Monkton now.", **heard("In", "Monkton", "now.", doubted="Monkton"))])
    cues[0].lines = ["In Moncton now."]
    cues = style(style(cues))
    assert not summary(cues)
    cues[0].words[0].text = "At"
    assert style(cues)[0].lines == ["In Moncton now."]


def test_broken_rules_are_marked_and_counted(style):
    doubted = [TimedWord(0, 1, "Zyx", doubted=True)]
    cues = style([cue(LONG, end=2), cue("Hi.", end=0.5), cue("Zyx", end=2, words=doubted)])
    assert [each.problems for each in cues] == [["too fast"], ["too brief"], []]
    rules, doubts = summary(cues)
    assert "2 of 3 cues" in rules and "doubted 1 word" in doubts
    cues[0].end = 5
    assert style(cues)[0].problems == []


@given(
    st.lists(
        st.lists(
            st.sampled_from(
                [" so", " Dr.", " unbelievably", " well,", " Yes.", "- ", " ♪", "今日"]
            ),
            min_size=1,
            max_size=14,
        ).map("".join),
        min_size=1,
        max_size=4,
    ),
    st.sampled_from([None, 4, 10]),
    st.sampled_from([0, 0.3, 9]),
)
def test_any_cue_fits_two_lines_within_its_time(style, lines, width, end):
    parts = style([cue(*lines, end=end)], look=Look(width=width))
    assert sorted("".join(p.text for p in parts).replace(" ", "")) == sorted(
        "".join(lines).replace(" ", "")
    )
    assert all(1 <= len(p.lines) <= 2 and 0 <= p.start <= p.end <= end for p in parts)
    assert all(a.end <= b.start for a, b in pairwise(parts))
    assert layout(style(parts)) == layout(parts)
