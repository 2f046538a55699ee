import pickle
from itertools import pairwise

import numpy as np
import pytest

from fontsearch.speech import EMOTIONS, Utterance, emotions
from fontsearch.speech.audio import RATE, Recording
from fontsearch.speech.emotion import Listener, combine
from fontsearch.speech.prosody import prosody, spectra
from fontsearch.speech.voice import MEMORY, VoiceModel, Voices

RAVDESS = {"happy": "03", "angry": "05", "sad": "04", "neutral": "01"}


def timed(edges, text="It is by the door."):
    return [Utterance(start, end, text) for start, end in pairwise(edges)]


def likeliest(rows):
    return [max(row, key=row.get) for row in rows]


def fonts(rows):
    return [next((name for name in row if row[name] >= 0.6), "neutral") for row in rows]


def narrowband(clip):
    spectrum = np.fft.rfft(clip)
    spectrum[len(spectrum) // 2 :] = 0
    return np.fft.irfft(spectrum, len(clip)).astype(np.float32)


def read(path):
    return np.concatenate(list(Recording(path).blocks()))


@pytest.fixture(scope="module")
def readers(shared):
    """Three seconds from each of four clips of ten readers."""
    paths = sorted((shared / "natural-speech/librispeech-test").glob("*-000[0-3].opus"))
    assert len(paths) > 30
    return [read(path)[: 3 * RATE] for path in paths]


@pytest.fixture(scope="module")
def model():
    return VoiceModel.open()


def test_acted_emotion_is_heard(wav, voices):
    truth, rows = [], []
    for actor in ("01", "02", "03", "04"):
        clips = [
            (name, clip)
            for name, code in RAVDESS.items()
            for clip in voices(f"ravdess/03-01-{code}-*-{actor}")
        ]
        path, edges = wav(*(clip for _, clip in clips))
        rows += emotions(timed(edges), path)
        truth += [name for name, _ in clips]
    truth = np.array(truth)
    recalls = [np.mean(np.array(likeliest(rows))[truth == name] == name) for name in EMOTIONS]
    assert np.mean(recalls) >= 0.62 and min(recalls) >= 0.3
    assert np.mean((np.array(fonts(rows)) == truth)[truth != "neutral"]) >= 0.35


@pytest.mark.parametrize("condition", ["clean", "8 kHz", "music"])
def test_natural_speech_is_quiet(wav, shared, readers, condition):
    if condition == "8 kHz":
        readers = [narrowband(clip) for clip in readers]
    if condition == "music":
        music = read(shared / "natural-speech/music/vibe-ace.opus")[10 * RATE :]
        readers = [c + music[: len(c)] * c.std() / music.std() / 3 for c in readers]
    path, edges = wav(*(clip / 2 for clip in readers))
    rows = emotions(timed(edges, ""), path)
    assert all(row.heard for row in rows)
    assert fonts(rows).count("neutral") >= 0.92 * len(rows)


def test_live_cues_are_quiet_until_someone_shouts(readers, voices):
    listener = Listener()
    calm = [listener(clip) for clip in readers[::2]]
    assert fonts(calm).count("neutral") >= 0.92 * len(calm)
    assert fonts([listener(voices("emodb/08a01W*")[0])]) == ["angry"]


def test_the_last_live_cue_is_judged_as_in_the_whole_recording(wav, voices):
    path, edges = wav(*voices("ravdess/03-01-0[145]-01-01-01-02"))
    sound, listener = read(path), Listener()
    for start, end, text in timed(edges):
        clip = sound[round(start * RATE) : round(end * RATE)]
        listener(clip[:-RATE].astype(float), text, final=False)
        last = listener(clip, text)
    assert last == pytest.approx(emotions(timed(edges), path)[-1], abs=1e-4)


def test_live_words_are_read_after_the_earlier_final_cues():
    texts = ["You lied to me, you idiot!", "I hate you!", "Just leave it."]
    silence, listener = np.zeros(RATE), Listener()
    for text in texts:
        listener(silence, "What a wonderful day!", final=False)
        last = listener(silence, text)
    assert last == pytest.approx(emotions([Utterance(0, 1, text) for text in texts])[-1])
    assert last != pytest.approx(Listener()(silence, texts[-1]))
    assert [Listener(lang)(silence, "最高！").understood for lang in ("ja", "zh")] == [True, False]


def test_a_long_recording_is_judged_by_the_cues_nearby(model):
    points = np.random.default_rng(0).normal(size=(3 * MEMORY, model.projection.shape[1]))
    whole, start = model.judge_recording(points), model.judge_recording(points[: 2 * MEMORY])
    assert whole[:MEMORY] == pytest.approx(start[:MEMORY])


def test_anger_throughout_stays_angry_even_in_kind_words(wav, voices):
    path, edges = wav(*voices("ravdess/03-01-05-*-03"))
    for text in ("It is by the door.", "What a wonderful day, thank you!"):
        found = fonts(emotions(timed(edges, text), path))
        assert found.count("angry") > len(found) / 2


def test_a_voice_that_is_always_low_is_sad_only_in_sad_words(wav, voices):
    path, edges = wav(*voices("emodb/08*T*"))
    assert set(fonts(emotions(timed(edges), path))) == {"neutral"}
    found = fonts(emotions(timed(edges, "I still cry when I think of her."), path))
    assert found.count("sad") > len(found) / 2


def test_words_settle_a_doubtful_voice_but_lose_to_a_clear_one(model):
    manners = np.array([[0.4, 0.45, 0.05, 0.1, 0], [0.05, 0.9, 0.02, 0.03, 0]])
    happy = np.array([1.0, 0, 0, 0])
    assert combine(manners, happy, model.word_weights).argmax(axis=1).tolist() == [0, 1]


def test_words_that_say_nothing_leave_the_voice_alone(wav, voices, model):
    manners = np.array([0.1, 0.5, 0.1, 0.2, 0.1])
    assert combine(manners, np.zeros(4), model.word_weights) == pytest.approx([0.1, 0.5, 0.1, 0.3])
    path, edges = wav(*voices("ravdess/03-01-03-01-01-01-01"))
    alone = combine(Voices().hear(read(path)), np.zeros(4), model.word_weights)
    for text in ("♪", "你真是个混蛋"):
        (row,) = emotions(timed(edges, text), path)
        assert list(row.values()) == pytest.approx(alone)
        assert row.heard and row.understood == (text == "♪")


def test_order_and_gain_change_nothing(wav, voices):
    clips = voices("emodb/08a01[WN]*")
    path, edges = wav(*clips)
    plain = emotions(timed(edges), path)
    assert set(fonts(plain)) == {"angry", "neutral"}
    quiet, _ = wav(*(clip / 8 for clip in clips), name="quiet.wav")
    for row, expected in zip(emotions(timed(edges)[::-1], quiet)[::-1], plain, strict=True):
        assert row == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize("hiss", [0, 0.01])
def test_cues_in_silence_or_past_the_end_are_not_heard(wav, hiss):
    path, _ = wav(np.random.default_rng(0).normal(0, hiss, 2 * RATE))
    spoken = timed([0, 1, 1, 50, 60], "I'm so happy!")
    rows = emotions(spoken, path)
    assert rows == emotions(spoken)
    assert not any(row.heard for row in rows)


def test_an_answer_survives_the_trip_to_another_process():
    rows = emotions(timed([0, 1]))
    (copy,) = pickle.loads(pickle.dumps(rows))
    assert [copy] == rows and copy.heard is False


@pytest.mark.parametrize("hertz", [90, 200, 380])
def test_prosody_of_a_pulsing_tone_that_lacks_its_fundamental(hertz):
    times = np.arange(2 * RATE) / RATE
    tone = sum(np.sin(2 * np.pi * hertz * n * times) / n for n in range(2, 9))
    measured = []
    for gain, pulses in ((0.1, 3), (0.01, 3), (0.1, 6)):
        power = spectra(gain * tone * (1.2 + np.sin(2 * np.pi * pulses * times)))
        measured.append(prosody(power, np.ones(len(power))))
    loudness, pitch, pace = np.transpose(measured)
    assert loudness[0] - loudness[1] == pytest.approx(20, abs=0.1)
    assert pitch == pytest.approx(12 * np.log2(hertz / 100), abs=0.5)
    assert pace == pytest.approx([3, 3, 6], abs=0.6)
