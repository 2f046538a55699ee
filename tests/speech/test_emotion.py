import pytest

from fontsearch.speech import EMOTIONS, Utterance, emotions
from fontsearch.speech.glossing import glossed


def read(*texts):
    return emotions([Utterance(0, 1, text) for text in texts])


def likeliest(rows):
    return [max(row, key=row.get) for row in rows]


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
