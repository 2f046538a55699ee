import pytest
from hypothesis import given
from hypothesis import strategies as st

from fontsearch.speech.replies import answers, as_written

LINE = "Sure, I think the Fish Market can't open at 6:30 today!"


@pytest.mark.parametrize(
    "reply",
    [
        "fish market",
        ' "Fish market." ',
        "‘fish market’",
        "- fish-market",
        "1. fish market",
        "**Output:** `fish market`",
        "output 1: fish market",
        "```text\nfish market\n```",
        '```json\n{"key_phrase": "fish market"}\n```',
        "Sure! Here is the key phrase:\n\nfish market",
        "Sure!\nfish market",
        "Sure, here you go: fish market",
        "Output:\nfish market",
        "The key phrase is fish market.",
        "I would pick 'fish market', since it's the subject.",
        f'In "{LINE}", what matters is **fish market**.',
        "output: fish market (the subject)",
        "fish market\n\nExplanation: it is the subject.",
        "<think>output: today</think>\nfish market",
        "today, maybe?\ntoday\n</think>fish market",
        "[THINK]today[/THINK]fish market",
        f"input: {LINE}\noutput: fish market",
        "output: fish market\ninput: What a day today\noutput: today",
    ],
)
def test_the_phrase_is_found_in_a_reply(reply):
    assert answers(reply, [LINE]) == {LINE: "Fish Market"}


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "...",
        "<think>",
        "<think>\nfish market",
        "<think>fish market</think>",
        "Sure:",
        "Sure!\nThe phrase is seafood.",
        "fish dish",
        "mark",
        "can",
        'Either "fish" or "today"',
        f"input: {LINE}",
    ],
)
def test_a_reply_with_no_phrase_from_the_line(reply):
    assert answers(reply, [LINE]) == {}


@pytest.mark.parametrize(
    "reply",
    [
        "Here you are:\n```\noutput 1: cake\noutput 2: 2 dogs\n```\nAnything else?",
        "1) cake\n2) 2 dogs",
        "input 1: I like cake\noutput: cake\ninput 2: Mind my 2 dogs\noutput: 2 dogs",
        "**Output 1:**\ncake\n**Output 2:**\n2 dogs",
        '1. "I like cake" → cake\n2. "Mind my 2 dogs" → 2 dogs',
        '{\n "1": "cake",\n "2": "2 dogs"\n}',
    ],
)
def test_a_numbered_reply(reply):
    lines = ["I like cake", "Mind my 2 dogs"]
    assert answers(reply, lines) == dict(zip(lines, ["cake", "2 dogs"], strict=True))


@pytest.mark.parametrize(
    ("line", "reply", "phrase"),
    [
        ("今日は魚料理を作ります。", "キーフレーズ：「魚料理」", "魚料理"),
        ("ｶﾞﾗｽが割れた", "ガラス", "ｶﾞﾗｽ"),
        ("물고기를 샀어요", "물고기", "물고기"),
        ("मुझे मछली पसंद है", "मछली", "मछली"),
        ("Don’t go to the cafe\u0301!", "don't go to the café", "Don’t go to the cafe\u0301"),
        ("Take the 6:30 train", "6:30 train", "6:30 train"),
        ("The cathedral cat", "cat", "cat"),
        ("The answer is love", "answer is love", "answer is love"),
        ("Sure!", "Sure!", "Sure"),
        ("Thank you!", "thank you", "Thank you"),
    ],
)
def test_the_phrase_comes_as_the_line_writes_it(line, reply, phrase):
    assert answers(reply, [line]) == {line: phrase}


@given(st.text(), st.text("ab 猫é'’:\n\"*1."), st.text("ab 猫é'’:1."))
def test_whatever_is_accepted_is_in_the_line_and_can_be_cached(noise, reply, line):
    for phrase in answers(f"{noise}\n{reply}", [line]).values():
        assert phrase in line and as_written(phrase, line)
