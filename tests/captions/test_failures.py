import json
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path
from unittest.mock import Mock

import pytest

import fontsearch
from fontsearch.captions import read_cues
from fontsearch.errors import FontsearchError
from fontsearch.speech import Word
from tests.captions.conftest import CUES

WORDS = [Word(0, 0.4, " Go"), Word(0.4, 0.9, " away!")]


@pytest.fixture
def transcribe(index, clip):
    """Caption a recording with stand-ins for the models. `then` happens while it listens."""
    recording = clip("my talk.wav", None)

    def call(out, then=lambda: None, source=recording, **options):
        def transcriber(*_):
            then()
            return WORDS

        options = {"emotions": lambda *_: [{"angry": 1}], "index": index} | options
        return fontsearch.caption(source, out, transcriber=transcriber, **options)

    return call


@pytest.fixture
def wrap_ffmpeg(program, tmp_path_factory, monkeypatch):
    """Put a shell script in ffmpeg's place, in which $real is the real one."""

    def wrap(script):
        path = tmp_path_factory.mktemp("bin") / "ffmpeg"
        path.write_text(f"#!/bin/sh\nreal={shlex.quote(program('ffmpeg'))}\n{script}\n")
        path.chmod(0o755)
        monkeypatch.setenv("PATH", f"{path.parent}{os.pathsep}{os.environ['PATH']}")

    return wrap


def never():
    pytest.fail("the recording was listened to")


@pytest.mark.parametrize(
    ("part", "out", "needs"),
    [
        ("ass", "a.mp4", "libass"),
        ("ass", "a.mov", "libass"),
        ("libx264", "a.mp4", "libx264"),
        ("aac", "a.mp4", "aac"),
        ("qtrle", "a.mov", "qtrle"),
    ],
)
def test_what_ffmpeg_lacks_is_found_first(transcribe, wrap_ffmpeg, part, out, needs):
    wrap_ffmpeg(f'"$real" "$@" | sed "/ {part} /d"')
    with pytest.raises(FontsearchError, match=f"^{out}: needs {needs}, .*ffmpeg-full"):
        transcribe(out, never)
    assert transcribe("a.mkv").cues


def test_a_stream_that_the_container_cannot_hold_is_found_first(transcribe, ffmpeg):
    ffmpeg("-f", "lavfi", "-i", "sine=d=1", "-c:a", "pcm_s8", "old.aiff")
    with pytest.raises(FontsearchError, match="ffmpeg could not write it"):
        transcribe("a.mkv", never, "old.aiff")


@pytest.mark.parametrize(
    ("out", "options", "message"),
    [
        ("in.json/a.ass", {}, "cannot be written"),
        ("a" * 300 + ".ass", {}, "cannot be written"),
        ("a.ass", {"fonts": {"angry": "Nonesuch"}}, "is not in the index"),
        ("a.ass", {"method": "guess"}, "guess"),
    ],
)
def test_other_mistakes_are_found_first(transcribe, out, options, message):
    with pytest.raises(FontsearchError, match=message):
        transcribe(out, never, **options)


def test_an_index_with_no_font_on_disk_is_found_first(transcribe, run):
    Path("tags.csv").write_text('name,tags\nHarbour,"calm, ocean, fish"\n')
    assert run("index", "tags.csv", "--out", "tags").code == 0
    with pytest.raises(FontsearchError, match="no legible font on disk"):
        transcribe("a.ass", never, index="tags")


def test_after_a_failed_write_the_command_in_the_error_carries_on(transcribe, caption):
    Path("my talk.transcript.json").write_text("mine")
    with pytest.raises(FontsearchError, match=r"^a\.ass: already exists.* is kept in") as raised:
        transcribe("a.ass", lambda: Path("a.ass").write_text("theirs"))
    assert Path("my talk.transcript.json").read_text() == "mine"
    command = shlex.split(str(raised.value).partition("fontsearch caption")[2])
    assert caption(*command, "--overwrite").code == 0
    assert [cue.lines for cue in read_cues("a.ass")] == [["Go away!"]]


@pytest.mark.parametrize("error", [KeyboardInterrupt, MemoryError])
def test_a_transcript_outlives_any_failure_in_styling(transcribe, notes, error):
    with pytest.raises(error):
        transcribe("a.ass", emotions=Mock(side_effect=error), reporter=notes)
    assert [cue.lines for cue in read_cues("my talk.transcript.json")] == [["Go away!"]]
    assert "kept in my talk.transcript.json" in notes[0]


@pytest.mark.parametrize("library_too", [False, True])
def test_a_transcript_outlives_a_full_disk(transcribe, home, monkeypatch, library_too):
    write = Path.write_bytes

    def refuse(path, data):
        if library_too or home not in path.parents:
            raise OSError(28, "No space left on device")
        return write(path, data)

    with pytest.raises(FontsearchError, match="No space left") as raised:
        transcribe("a.ass", lambda: monkeypatch.setattr(Path, "write_bytes", refuse))
    if library_too:
        text = str(raised.value).partition("caption that: ")[2]
    else:
        [kept] = home.rglob("*.json")
        text = kept.read_text()
        assert str(kept) in str(raised.value)
    assert json.loads(text)["cues"][0]["lines"] == ["Go away!"]


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(pid):
    """Not a zombie either, which is what an orphan stays in a container with no init."""
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")


@pytest.mark.parametrize(
    ("out", "name", "whole_group"),
    [
        ("a.mp4", "SIGTERM", False),
        ("a.mp4", "SIGHUP", False),
        ("a.mp4", "SIGINT", True),
        ("a.mp4", "SIGKILL", False),
        ("a.mp4", "SIGKILL", True),
        ("images", "SIGKILL", False),
    ],
)
def test_a_killed_run_leaves_nothing(
    source, index_folder, wrap_ffmpeg, program, tmp_path, out, name, whole_group
):
    program("ps")
    cues = [CUES[0] | {"start": 100 * n, "end": 100 * n + 99} for n in range(300)]
    Path(source).write_text(json.dumps({"cues": cues}))
    wrap_ffmpeg(f'echo $$ > {shlex.quote(str(tmp_path))}/pid; exec "$real" "$@"')
    Path("scratch").mkdir()
    command = ["caption", source, "--index", index_folder, "--out", f"new/{out}"]
    with subprocess.Popen(
        [sys.executable, "-m", "fontsearch", *command],
        env=os.environ | {"TMPDIR": str(tmp_path / "scratch")},
        stderr=subprocess.PIPE,
        start_new_session=True,
        # A test run in the background inherits some of these as ignored.
        preexec_fn=lambda: [signal.signal(n, signal.SIG_DFL) for n in (1, 2)],
    ) as process:
        try:
            wait_for(lambda: any(path.is_file() for path in Path("new").rglob("*")))
            (os.killpg if whole_group else os.kill)(process.pid, getattr(signal, name))
            assert b"Traceback" not in process.communicate()[1] and process.returncode
            if out != "images":
                wait_for(lambda: not is_running(int(Path("pid").read_text())))
            wait_for(lambda: not Path("new").exists() and not any(Path("scratch").iterdir()))
        except BaseException:
            os.killpg(process.pid, signal.SIGKILL)
            raise
