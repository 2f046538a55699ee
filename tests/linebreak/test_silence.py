import subprocess
import sys

import pytest

from fontsearch.linebreak import LineBreaker


@pytest.mark.parametrize(
    ("text", "short", "long"),
    [
        ("Are there any questions?", 0.3, 0.6),
        ("質問はありますか？", 0.3, 0.6),
        ("Please welcome Dr. ", 1, 1.5),
        ("and so we", 1, 1.5),
    ],
)
@pytest.mark.parametrize("whole", [False, True])
def test_silence_releases_the_last_line_and_sooner_after_a_sentence(text, short, long, whole):
    breaker = LineBreaker(whole=whole)
    assert breaker.feed(text) + breaker.wait(short) == []
    assert breaker.wait(long) == [text.strip()]
    assert breaker.wait(60) + breaker.flush() == []


def test_pauses_without_words_add_up():
    breaker = LineBreaker("en")
    assert breaker.feed("and so we") + breaker.feed("", pause=1) == []
    assert breaker.feed("", pause=1) == ["and so we"]


@pytest.mark.parametrize(
    ("options", "sent"), [([], b"Any questions?\n"), (["--jsonl"], b'{"text": "Any questions?"}\n')]
)
def test_wrap_releases_the_last_line_of_an_open_pipe(options, sent):
    command = [sys.executable, "-m", "fontsearch", "wrap", *options]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(sent)
        process.stdin.flush()
        assert process.stdout.readline() == b"Any questions?\n"
        assert process.communicate()[0] == b""


@pytest.mark.parametrize("whole", [False, True])
def test_a_line_can_be_ended_by_force(whole):
    breaker = LineBreaker("en", whole=whole)
    assert breaker.end_line() == []
    assert breaker.feed("and so we") + breaker.end_line() == ["and so we"]
    assert breaker.feed(" went home") + breaker.flush() == ["went home"]
