import pytest
from hypothesis import given
from hypothesis import strategies as st

from fontsearch.speech import key_phrases


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("Since fish was cheap today, I decided to make a fish dish.", "fish dish"),
        ("Thank you for coming this far.", "Thank you"),
        ("I'm not happy about it.", "not happy"),
        ("DRACULA: It is a cold night.", "cold night"),
        ("[thunder rumbling] Where is the cake?", "cake"),
        ("全然楽しくなかった。", "楽しくなかった"),
        ("兄は銀行で働いています。", "銀行"),
        ("Yeah, okay, you know.", None),
        ("♪ ♪", None),
        ("", None),
    ],
)
def test_key_phrase(text, phrase):
    assert key_phrases([text]) == [phrase]


@given(
    st.lists(st.sampled_from(["not", "n’t", "happy", "-", " ", "猫", "ない", "é", ",", "\u200b"]))
)
def test_a_phrase_is_part_of_its_text(parts):
    (phrase,) = key_phrases([text := "".join(parts)])
    assert phrase is None or (phrase.strip() and phrase in text)
