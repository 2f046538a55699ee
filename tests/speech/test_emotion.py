from itertools import pairwise

import numpy as np
import pytest

from fontsearch.speech import EMOTIONS, Utterance, emotions
from fontsearch.speech.audio import RATE
from fontsearch.speech.emotion import combine
from fontsearch.speech.glossing import glossed
from fontsearch.speech.voice import adjusted


def read(*texts):
    return emotions([Utterance(0, 1, text) for text in texts])


def likeliest(rows):
    return [max(row, key=row.get) for row in rows]


def timed(edges, text="It is by the door."):
    return [Utterance(start, end, text) for start, end in pairwise(edges)]


@pytest.mark.parametrize(
    ("text", "emotion"),
    [
        ("What a lovely surprise, I’m thrilled!", "happy"),
        ("Get your hands off my car, you idiot!", "angry"),
        ("I still cry when I think of her.", "sad"),
        ("First, we open the file, and then we read it.", "neutral"),
        ("プレゼント、とても嬉しいです！", "happy"),
        ("てめえ、ふざけんなよ！", "angry"),
        ("友達が死んで悲しい。", "sad"),
        ("次に、ファイルを開きます。", "neutral"),
        ("", "neutral"),
        ("♪ ♪", "neutral"),
        ("Привет", "neutral"),
    ],
)
def test_words_alone(text, emotion):
    (row,) = read(text)
    assert likeliest([row]) == [emotion]
    assert tuple(row) == EMOTIONS and sum(row.values()) == pytest.approx(1)


def test_a_comma_is_no_sign_of_feeling():
    with_commas, without = read("Well, yes, it is here.", "Well yes it is here")
    assert with_commas == without


def test_no_utterances_and_endless_ones():
    assert emotions([]) == []
    assert len(read("word " * 100_000, "あ" * 100_000)) == 2


def test_japanese_denial_reaches_the_model():
    assert glossed("嬉しくない").startswith("not ")


def test_words_settle_a_doubtful_voice_but_lose_to_a_clear_one():
    voices = np.array([[0.4, 0.45, 0.05, 0.1], [0.3, 0.61, 0.04, 0.05]])
    assert combine(voices, np.array([[1.0, 0, 0, 0]] * 2)).argmax(axis=1).tolist() == [0, 1]


def test_anger_throughout_stays_angry_even_in_kind_words(wav, voices):
    path, edges = wav(*voices("ravdess/03-01-05-*-03"))
    found = likeliest(emotions(timed(edges, "What a wonderful day, thank you!"), path))
    assert found.count("angry") > len(found) / 2


def test_order_and_gain_change_nothing(wav, voices):
    clips = voices("emodb/08a01[WN]*")
    path, edges = wav(*clips)
    plain = emotions(timed(edges), path)
    assert set(likeliest(plain)) == {"angry", "neutral"}
    quiet, _ = wav(*(clip / 8 for clip in clips), name="quiet.wav")
    for row, expected in zip(emotions(timed(edges)[::-1], quiet)[::-1], plain, strict=True):
        assert row == pytest.approx(expected, abs=0.05)


def test_cues_in_silence_or_past_the_end_are_judged_by_their_words(wav):
    path, _ = wav(np.zeros(2 * RATE))
    spoken = timed([0, 1, 1, 50, 60], "I'm so happy!")
    assert emotions(spoken, path) == emotions(spoken)


@pytest.mark.parametrize(
    ("sound", "emotion"),
    [
        ([0.05, 0.22, 0.43, 0.3], "neutral"),
        ([0.3, 0.52, 0.08, 0.1], "angry"),
        ([0.02, 0.03, 0.7, 0.25], "sad"),
    ],
)
def test_a_long_stretch_in_one_manner_is_calm_unless_it_is_clearly_not(sound, emotion):
    logits = np.log([sound] * 40) + np.random.default_rng(0).normal(0, 0.1, (40, 4))
    found = adjusted(logits, np.array([2, 15]), np.array([-1, -1, 0, 2]))
    assert {EMOTIONS[best] for best in found.argmax(axis=1)} == {emotion}
