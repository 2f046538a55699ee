import subprocess

import numpy as np
import pytest

from fontsearch.errors import FontsearchError
from fontsearch.speech.audio import RATE, Recording

RAMP = np.linspace(-0.9, 0.9, 5 * RATE)


@pytest.fixture
def ffmpeg(program):
    return lambda *args: subprocess.run([program("ffmpeg"), "-v", "error", *args], check=True)


def test_clips_may_overlap_nest_and_pass_the_end(wav):
    spans = [(-1, 0.5), (0.2, 3), (0.3, 0.4), (2.5, 2.5), (4, 9), (4.5, 4.6), (20, 21), (22, 23)]
    found = list(Recording(wav(RAMP)[0]).clips(spans))
    for (start, end), clip in zip(spans, found, strict=True):
        assert clip == pytest.approx(
            RAMP[max(0, round(start * RATE)) : round(end * RATE)], abs=1e-4
        )


@pytest.mark.parametrize("name", ["it's, a [talk].wav", "会議.wav", "concat:a.wav", "-y.wav"])
def test_any_file_name_is_a_file_name(wav, name, monkeypatch):
    path, _ = wav(RAMP, name=name)
    monkeypatch.chdir(path.parent)
    assert Recording(path.relative_to(path.parent)).seconds == pytest.approx(5)


def test_a_track_that_starts_late_keeps_its_place(ffmpeg, tmp_path):
    path = tmp_path / "late.mkv"
    picture, tone = "color=s=32x32:d=4", "sine=d=1:r=44100"
    ffmpeg(
        "-f", "lavfi", "-i", picture, "-itsoffset", "2", "-f", "lavfi", "-i", tone, "-ac", "2", path
    )
    samples = np.concatenate(list(Recording(path).blocks()))
    assert np.argmax(abs(samples) > 0.03) / RATE == pytest.approx(2, abs=0.05)


def test_a_video_with_no_sound_is_named(ffmpeg, tmp_path):
    ffmpeg("-f", "lavfi", "-i", "color=s=32x32:d=1", tmp_path / "mute.mp4")
    with pytest.raises(FontsearchError, match=r"mute\.mp4: has no audio track"):
        Recording(tmp_path / "mute.mp4")


@pytest.mark.parametrize("content", [None, b"", b"not a film"])
def test_what_is_not_media_is_named(tmp_path, content):
    if content is not None:
        (tmp_path / "film.mp4").write_bytes(content)
    with pytest.raises(FontsearchError, match=r"film\.mp4: cannot be read"):
        Recording(tmp_path / "film.mp4")
