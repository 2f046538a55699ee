from itertools import pairwise

import pytest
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
    assert all(1 <= len(c.lines) <= 2 and 0 < round(c.end - c.start, 6) <= 7 for c in cues)
    assert all(following.start - cue.end > 2 / 23.976 for cue, following in pairwise(cues))
    assert all("".join(w.text for w in c.words) == c.text.replace(" ", "") for c in cues)
    assert not each or all(abs(c.start - c.words[0].start) <= 0.2 for c in cues)


@pytest.mark.parametrize("width", [4, 10, 42])
def test_short_captions_keep_to_their_words_and_the_recording(width):
    words = spoken(english("and then we all walked slowly down to the old harbour " * 8), 0.22)
    cues = cues_from_words(words, look=Look(width=width), duration=words[-1].end - 0.05)
    assert all(abs(cue.start - cue.words[0].start) <= 0.2 for cue in cues)
    assert cues[-1].start < cues[-1].end <= words[-1].end - 0.05


def test_a_hurried_cue_takes_its_time_from_the_pause():
    words = spoken([*english("Nobody expected anything particularly remarkable."), 5, " So."], 0.2)
    first, _ = cues_from_words(words)
    assert 19 < len(first.text) / (first.end - first.start) <= 20


def test_the_gap_is_two_frames_of_a_slow_video():
    first, second = cues_from_words(
        spoken(english("It was so late. We all went home.")), frame_rate=10
    )
    assert second.start - first.end == pytest.approx(0.2)


def test_doubt_stays_with_its_word():
    [cue] = cues_from_words([Word(0, 1, " Ask"), Word(1, 2, " Siobhan.", doubted=True)])
    assert [(word.text, word.doubted) for word in cue.words] == [("Ask", False), ("Siobhan.", True)]
