"""The command, with whisper-tiny."""

import json
import re
import subprocess
import sys
import time

import httpx
import numpy as np
import pytest

from fontsearch.captions.input.subtitles import read_cues
from fontsearch.speech import WhisperTranscriber
from fontsearch.speech.audio import RATE, Recording
from fontsearch.speech.short_whisper import ShortWhisper
from fontsearch.speech.streaming import Recogniser

COMMAND = [sys.executable, "-m", "fontsearch", "live", "-", "--model", "tiny"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


@pytest.fixture(scope="module")
def speech(shared, program):
    """A WAV stream of "I really liked that account of himself...", with silence after it."""
    clip = shared / "natural-speech/librispeech-test/1688-142285-0003.opus"
    options = ["-af", "apad=pad_dur=3", "-ac", "2", "-f", "wav", "-"]
    return subprocess.run([program("ffmpeg"), "-i", clip, *options], capture_output=True).stdout


def test_an_open_pipe_is_captioned_served_and_kept_through_a_kill(speech, tmp_path, run):
    out = tmp_path / "talk.json"
    with subprocess.Popen([*COMMAND, "--jsonl", "--port", "0", "--out", out], **PIPES) as process:
        try:
            address = re.search(r"http\S+", process.stderr.readline().decode())[0]
            process.stdin.write(speech)
            process.stdin.flush()
            finals = []
            while "said" not in str([cue["lines"] for cue in finals]):
                cue = json.loads(process.stdout.readline())
                assert {"start", "end", "lines", "emotion", "phrase", "font", "final"} <= set(cue)
                finals += [cue] * cue["final"]
            with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
                with client.stream("GET", "/api/live/events") as events:
                    event = next(row for row in events.iter_lines() if row.startswith("data:"))
                first = json.loads(event[5:])["lines"][0]
                assert client.get(first["face"]["source"]).headers["content-type"][:5] == "font/"
                assert "content-security-policy" in client.get("/").headers
                for header in ({"Host": "other.test"}, {"Origin": "http://other.test"}):
                    assert client.get("/api/live/events", headers=header).status_code == 403
                assert client.get("/api/search?phrase=a").status_code == 404
            while not out.exists() or len(read_cues(out)) < len(finals):
                assert process.poll() is None
                time.sleep(0.1)
        finally:
            process.kill()
    assert "count of himself" in " ".join(cue["lines"][0] for cue in finals)
    assert [first["text"]] == finals[0]["lines"]
    assert sum(finals[0]["emotion"].values()) == pytest.approx(1, abs=0.01)
    assert [cue.lines for cue in read_cues(out)] == [cue["lines"] for cue in finals]
    again = run("live", "-", "--out", out)
    assert again.code == 2
    assert "--overwrite" in again.err


def test_input_that_is_not_sound_is_named_and_no_file_is_made(tmp_path, program):
    program("ffmpeg")
    out = tmp_path / "talk.srt"
    done = subprocess.run([*COMMAND, "--out", out], input=b"hello " * 99, capture_output=True)
    assert done.returncode == 1
    assert b"error: standard input: holds no sound" in done.stderr
    assert not out.exists()


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ([], "SOURCE: is missing"),
        (["-", "--out", "talk.mp4"], "cannot be written during a talk"),
        (["-", "--sensitivity", "wild"], "sensitivity"),
        (["-", "--font", "cross=Inter"], "cross"),
    ],
)
def test_a_wrong_call_is_refused(run, args, message):
    outcome = run("live", *args)
    assert outcome.code == 2
    assert message in outcome.err


def test_music_noise_and_silence_give_no_words(shared):
    music = np.concatenate(list(Recording(next(shared.glob("natural-speech/music/*"))).blocks()))
    noise = np.random.default_rng(0).normal(0, 0.1, 10 * RATE).astype(np.float32)
    sound = np.concatenate([0 * noise, noise, music])
    recogniser = Recogniser(ShortWhisper(WhisperTranscriber("tiny")))
    heard = [recogniser.hear(sound[at : at + 4800]) for at in range(0, len(sound), 4800)]
    assert [word for each in heard for word in each.settled + each.tentative] == []
