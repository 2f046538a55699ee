import subprocess
import wave

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fontsearch.speech import Utterance, WhisperTranscriber, emotions
from fontsearch.speech.audio import RATE, Recording
from fontsearch.speech.downmix import downmix

STEREO, SURROUND = ["FL", "FR"], ["FL", "FR", "FC", "LFE", "BL", "BR"]


@pytest.fixture(scope="module")
def talk(voices):
    """Two speakers' sentences, each at a level of 0.03 and with pauses around it."""
    clips = [*voices("emodb/03a05Nd"), *voices("emodb/08a0[45]N*")]
    return [np.pad(clip * (0.03 / clip.std()), RATE // 2) for clip in clips]


def mixed(*channels):
    columns = np.stack(channels, axis=1).astype(np.float32)
    names = STEREO if len(channels) == 2 else SURROUND
    return np.concatenate(list(downmix(np.array_split(columns, 50), names)))


def likeness(one, other):
    return abs(np.corrcoef(one, other)[0, 1])


def hiss(like, level, seed=0):
    return np.random.default_rng(seed).normal(0, level, len(like))


def hum(like, level):
    return level * np.sign(np.sin(np.arange(len(like)) * 2 * np.pi * 220 / RATE))


CHANNELS = {
    "out of phase": lambda s: (s, -s),
    "partly cancelling": lambda s: (s + hiss(s, 0.003), -0.8 * s + hiss(s, 0.003, 1)),
    "out of phase under louder sound in phase": lambda s: (s + hum(s, 0.1), -s + hum(s, 0.1)),
    "in phase under louder sound out of phase": lambda s: (s + hum(s, 0.1), s - hum(s, 0.1)),
    "beside silence": lambda s: (0 * s, s),
    "beside a loud tone": lambda s: (hum(s, 0.5), s),
    "faint, beside a loud tone": lambda s: (hum(s, 0.9), 0.2 * s),
    "beside loud noise": lambda s: (s, hiss(s, 0.15)),
    "a loud film": lambda s: (
        hiss(s, 0.1), hiss(s, 0.1, 1), s, hum(s, 0.3), hiss(s, 0.1, 2), hiss(s, 0.1, 3)
    ),
    "the fourth track of a recorder": lambda s: (0 * s, 0 * s, 0 * s, s, 0 * s, 0 * s),
}  # fmt: skip


@pytest.mark.parametrize("kind", CHANNELS)
def test_the_voice_is_kept(talk, kind):
    speech = np.concatenate(talk)
    result = mixed(*CHANNELS[kind](speech))
    for second in range(0, len(speech) - RATE, RATE):
        part = slice(second, second + RATE)
        if speech[part].std() > 0.01:
            assert likeness(result[part], speech[part]) > 0.95


def test_a_channel_that_turns_over_midway(talk):
    result = mixed(np.concatenate(talk[:2]), np.concatenate([talk[0], -talk[1]]))
    assert all(
        likeness(*pair) > 0.95
        for pair in zip(np.split(result, [len(talk[0])]), talk[:2], strict=True)
    )


@pytest.mark.parametrize("noise", [0, 0.01])
def test_a_speaker_on_each_channel(talk, noise):
    first, second = np.pad(talk[0], (0, len(talk[1]))), np.pad(talk[1], (len(talk[0]), 0))
    result = mixed(first, 0.3 * second + hiss(second, noise))
    gains = [result @ voice / (voice @ voice) for voice in (first, 0.3 * second)]
    assert min(gains) > 0.5


def test_ordinary_stereo_is_summed(talk):
    left, right = (talk[0] + hiss(talk[0], 0.005, seed) for seed in (0, 1))
    assert likeness(mixed(left, right), left + right) > 0.9999


@given(st.lists(st.sampled_from([1, 300, RATE, 7 * RATE, 8 * RATE, 20 * RATE]), max_size=3))
def test_equal_channels_come_out_as_they_went_in(lengths):
    blocks = [np.random.default_rng(n).random((n, 1), np.float32).repeat(2, 1) for n in lengths]
    result = np.concatenate([[], *downmix(blocks, STEREO)])
    assert np.allclose(result, np.concatenate([[], *(block[:, 0] for block in blocks)]), atol=1e-5)


def test_the_first_sound_comes_before_the_rest_is_read():
    blocks = iter([np.zeros((RATE, 2), np.float32)] * 100)
    next(downmix(blocks, STEREO))
    assert len(list(blocks)) >= 90


@pytest.fixture
def spread(wav, talk, program, tmp_path):
    """`spread("stereo|c0=c0|c1=-1*c0", "a.wav")` gives a sentence in mono and so spread."""
    mono, _ = wav(talk[0])

    def write(pan, name, *options):
        command = [program("ffmpeg"), "-v", "error", "-i", mono, "-af", f"pan={pan}", *options]
        subprocess.run([*command, tmp_path / name], check=True)
        return mono, tmp_path / name

    return write


@pytest.mark.parametrize(
    ("pan", "name"),
    [
        ("stereo|c0=c0|c1=-1*c0", "a.m4a"),
        ("stereo|c1=c0", "a.mp3"),
        ("5.1|FC=c0", "a.flac"),
        ("5.1(side)|FL=c0|FR=-1*c0", "a.ac3"),
        ("7.1|SR=c0", "a.opus"),
        ("hexadecagonal|c12=c0", "a.wav"),
    ],
)
def test_files_of_any_layout_are_as_loud_as_mono(spread, pan, name):
    mono, many = (
        np.concatenate(list(Recording(path).blocks())) for path in spread(pan, name, "-ar", "48000")
    )
    assert len(many) == pytest.approx(len(mono), abs=RATE / 10)
    assert many.std() == pytest.approx(mono.std(), rel=0.15)


@pytest.mark.parametrize("count", [2, 3, 10])
def test_channels_that_have_no_names(talk, tmp_path, count):
    columns = np.zeros((len(talk[0]), count), "<i2")
    columns[:, -1] = talk[0] * 32767
    with wave.open(str(tmp_path / "a.wav"), "wb") as file:
        file.setparams((count, 2, RATE, 0, "NONE", ""))
        file.writeframes(columns.tobytes())
    heard = np.concatenate(list(Recording(tmp_path / "a.wav").blocks()))
    assert np.allclose(heard, talk[0], atol=1e-4)


def test_a_broadcast_that_changes_its_channels(spread, tmp_path):
    _, stereo = spread("stereo|c0=c0|c1=-1*c0", "a.ac3", "-ar", "48000")
    mono, surround = spread("5.1|FC=c0", "b.ac3", "-ar", "48000")
    (tmp_path / "both.ac3").write_bytes(stereo.read_bytes() + surround.read_bytes())
    halves = np.array_split(np.concatenate(list(Recording(tmp_path / "both.ac3").blocks())), 2)
    level = np.concatenate(list(Recording(mono).blocks())).std()
    assert [half.std() for half in halves] == pytest.approx([level] * 2, rel=0.1)


def test_words_and_emotion_are_those_of_mono(spread):
    paths = spread("stereo|c0=c0|c1=-1*c0", "a.wav")
    mono, stereo = (WhisperTranscriber()(path, "de") for path in paths)
    assert mono and [word.text for word in stereo] == [word.text for word in mono]
    mono, stereo = (emotions([Utterance(0, 4, "")], path)[0] for path in paths)
    assert stereo == pytest.approx(mono, abs=0.01)
