import pytest

from fontsearch.speech import EMOTIONS, Utterance, emotions


def test_with_no_recording_the_words_are_judged():
    texts = ["Get your hands off my car, you idiot!", "The bus is at ten.", ""]
    rows = emotions([Utterance(0, 1, text) for text in texts])
    assert [max(row, key=row.get) for row in rows] == ["angry", "neutral", "neutral"]
    for row in rows:
        assert tuple(row) == EMOTIONS and sum(row.values()) == pytest.approx(1)


def test_words_in_another_language_are_not_understood():
    texts = ["你真是个混蛋", "", "The bus is at ten."]
    foreign, empty, english = (emotions([Utterance(0, 1, text)])[0] for text in texts)
    assert foreign == empty
    assert [row.understood for row in (foreign, empty, english)] == [False, True, True]


def test_the_given_language_settles_doubtful_words():
    spoken = [Utterance(0, 1, "最高！")]
    (japanese,), (chinese,) = (emotions(spoken, lang=lang) for lang in ("ja", "zh"))
    assert japanese.understood and japanese["happy"] > chinese["happy"]
    assert not chinese.understood and chinese["neutral"] > 0.6


def test_neighbours_are_those_nearest_in_time():
    texts = ["You lied to me!", "Get out!", "I hate you.", *["The bus is at ten."] * 4, "Stop it."]
    spoken = [Utterance(at, at + 1, text) for at, text in enumerate(texts)]
    rows, order = emotions(spoken), [7, 1, 5, 0, 3, 6, 2, 4]
    assert emotions([spoken[at] for at in order]) == [rows[at] for at in order]


def test_no_utterances():
    assert emotions([]) == []
