from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from fontsearch.captions import Look, cues_from_words
from fontsearch.speech import Word


def spoken(pieces, each=0.3):
    """A number among the pieces is a pause."""
    words, now = [], 0.0
    for piece in pieces:
        if isinstance(piece, str):
            words.append(Word(now, now + each, piece))
        now += each if isinstance(piece, str) else piece
    return words


def english(text):
    return [f" {word}" for word in text.split()]


def test_silence():
    assert cues_from_words([]) == cues_from_words([Word(0, 1, " ")]) == []


def test_sentences_and_pauses_start_cues():
    pieces = [*english("No. We asked Dr. Lee today. She said that"), 2, *english("it was fine.")]
    cues = cues_from_words(spoken(pieces))
    assert [cue.text for cue in cues] == [
        "No. We asked Dr. Lee today.",
        "She said that",
        "it was fine.",
    ]
    assert [cue.start for cue in cues] == [0, 1.8, 4.7]


def test_languages_are_decided_cue_by_cue():
    japanese = "今日の会議は三時から始まりますので、資料に目を通しておいてください。"
    first, second = cues_from_words(
        spoken([*english("Good morning to you."), *japanese], 0.15)[:4]
        + spoken([2, *japanese], 0.15)
    )
    assert first.lines == ["Good morning to you."]
    assert "".join(second.lines) == japanese and max(map(len, second.lines)) <= 20


def test_upright_video_gets_shorter_lines():
    words = spoken(english("and then we walked down to the harbour " * 6))
    cues = cues_from_words(words, look=Look(frame=(1080, 1920)))
    assert max(len(line) for cue in cues for line in cue.lines) <= 31


@given(
    st.lists(
        st.sampled_from([" so", " Yes.", " unbelievably", " well,", " I", "今日", "は", "。"])
        | st.floats(0, 9),
        max_size=60,
    ),
    st.sampled_from([0, 0.1, 0.4, 2.5, 9]),
)
def test_cues_keep_the_words_and_the_limits(pieces, each):
    words = spoken(pieces, each)
    cues = cues_from_words(words)
    shown = "".join(cue.text for cue in cues)
    assert shown.replace(" ", "") == "".join(word.text.strip() for word in words)
    assert all(1 <= len(c.lines) <= 2 and 1 <= round(c.end - c.start, 6) <= 7 for c in cues)
    assert all(cue.end <= following.start for cue, following in pairwise(cues))
