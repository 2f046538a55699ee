import pytest

from fontsearch.speech import EMOTIONS, Utterance, emotions


def test_with_no_recording_the_words_are_judged():
    texts = ["Get your hands off my car, you idiot!", "The bus is at ten.", ""]
    rows = emotions([Utterance(0, 1, text) for text in texts])
    assert [max(row, key=row.get) for row in rows] == ["angry", "neutral", "neutral"]
    for row in rows:
        assert tuple(row) == EMOTIONS and sum(row.values()) == pytest.approx(1)


def test_no_utterances():
    assert emotions([]) == []
