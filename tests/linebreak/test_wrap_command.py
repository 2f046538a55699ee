import io
import json
import subprocess
import sys

import pytest

from fontsearch.linebreak import wrap

TEXT = "雨がようやく上がったので、私たちは港まで歩きました。\n\n誰も何も言いませんでした。\n"


@pytest.fixture
def pipe(monkeypatch):
    return lambda data: monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
def test_a_file_gives_the_same_lines_in_any_encoding(run, tmp_path, encoding):
    path = tmp_path / "talk.txt"
    path.write_text(TEXT, encoding, newline="\r\n")
    assert run("wrap", path, "--width", 14).out.splitlines() == wrap(TEXT, "ja", 14)


def test_a_pipe_may_split_a_character_between_reads(run, pipe):
    pipe(("\ufeff" + TEXT * 60).encode())
    assert run("wrap", "--whole").out.splitlines() == wrap(TEXT * 60, whole=True)


def test_a_line_is_printed_while_the_pipe_is_still_open():
    command = [sys.executable, "-m", "fontsearch", "wrap", "--lang", "en"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(b"Good morning. Today ")
        process.stdin.flush()
        assert process.stdout.readline() == b"Good morning.\n"
        assert process.communicate()[0] == b"Today\n"


def test_a_recogniser_can_send_pauses(run, pipe):
    events = [{"text": "we walked "}, {"text": "down the hill", "pause": 2}]
    pipe("\n".join(map(json.dumps, events)).encode())
    assert run("wrap", "--jsonl").out == "we walked\ndown the hill\n"


def test_a_bad_event_is_named_and_earlier_words_are_kept(run, pipe):
    pipe(b'{"text": "hello there"}\n{"txt": 1}\n')
    outcome = run("wrap", "--jsonl")
    assert (outcome.code, outcome.out) == (1, "hello there\n")
    assert "standard input, line 2" in outcome.err


@pytest.mark.parametrize("encoding", ["cp932", "utf-16", "utf-16-le"])
def test_a_pipe_in_another_encoding_is_refused(run, pipe, encoding):
    pipe(TEXT.encode(encoding))
    outcome = run("wrap")
    assert (outcome.code, outcome.out) == (1, "")
    assert "not UTF-8" in outcome.err


def test_empty_input_prints_nothing(run, pipe, tmp_path):
    pipe(b"")
    (tmp_path / "empty.txt").touch()
    assert run("wrap") == run("wrap", tmp_path / "empty.txt") == (0, "", "")


@pytest.mark.parametrize(
    ("args", "code", "cause"),
    [(["--width", 0], 2, "width"), (["--lang", "??"], 2, "language"), (["no.txt"], 1, "no.txt")],
)
def test_a_wrong_call_names_its_cause(run, args, code, cause):
    outcome = run("wrap", *args)
    assert outcome.code == code
    assert cause in outcome.err


@pytest.mark.parametrize("encoding", ["cp932", "utf-16"])
def test_a_named_encoding_is_obeyed(run, pipe, tmp_path, encoding):
    saved = "Off to 東京".encode(encoding)
    pipe(saved)
    (tmp_path / "a.txt").write_bytes(saved)
    for source in ("-", tmp_path / "a.txt"):
        assert run("wrap", source, "--encoding", encoding) == (0, "Off to 東京\n", "")
