import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest

from fontsearch.errors import UsageError
from fontsearch.speech import WhisperTranscriber, transcriber
from fontsearch.speech.audio import RATE, Recording
from fontsearch.speech.devices import CPU
from fontsearch.speech.models import find_model
from fontsearch.speech.passages import Joined, Passage, cut_after, passages
from fontsearch.speech.transcriber import WindowDecoder

PAUSE = np.zeros(RATE, np.float32)


def test_the_package_imports_nothing_heavy():
    check = "import sys, fontsearch.speech; sys.exit(bool({'numpy', 'av'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


@pytest.mark.parametrize("level", [0, 0.02])
def test_silence_and_hiss_give_no_words(wav, level):
    path, _ = wav(np.random.default_rng(0).normal(0, level, 8 * RATE))
    assert WhisperTranscriber()(path) == []


def test_each_passage_keeps_its_language_and_its_time(wav, voices):
    (german,), (english,) = voices("emodb/03a05Nd"), voices("crema-d-sample/1049_*")
    path, edges = wav(german, np.tile(PAUSE, 40), english, PAUSE, german)
    steps = []
    words = WhisperTranscriber()(path, None, lambda *step: steps.append(step))
    said = [
        "".join(word.text for word in words if edges[at] - 0.3 <= word.start < edges[at + 1])
        for at in range(5)
    ]
    assert "befindet sich" in said[0] and "befindet sich" in said[4]
    assert said[2].strip() == "The airplane is almost full."
    assert not said[1]
    assert steps == sorted(steps) and steps[-1] == pytest.approx((edges[-1], edges[-1]), abs=0.01)


def test_an_unknown_model_or_language_is_refused(wav, voices):
    with pytest.raises(UsageError, match="huge: is not a Whisper model"):
        WhisperTranscriber("huge")
    with pytest.raises(UsageError, match="xx: is not a language"):
        WhisperTranscriber()(wav(*voices("emodb/03a05Nd"))[0], "xx")
    # Cantonese came with large-v3.
    with pytest.raises(UsageError, match="yue: is not a language"):
        WhisperTranscriber()(wav(*voices("emodb/03a05Nd"))[0], "yue")


def test_speech_across_buffers_is_heard_once_and_whole(voices):
    (clip,) = voices("emodb/03a05Nd")
    found = list(passages([*[PAUSE] * 88, *np.array_split(clip, 20), *[PAUSE] * 95, clip]))
    assert [p.start for p in found] == pytest.approx([88, 183 + len(clip) / RATE], abs=0.4)
    assert [p.seconds for p in found] == pytest.approx([len(clip) / RATE] * 2, abs=0.6)


@pytest.mark.parametrize(
    ("time", "before", "after"),
    [(11, [(0, 2), (10, 1)], [(11, 1), (20, 2)]), (11.3, [(0, 2), (10, 2)], [(20, 2)])],
)
def test_a_window_is_cut_after_a_word_unless_only_its_margin_follows(time, before, after):
    parts = cut_after([Passage(start, np.tile(PAUSE, 2)) for start in (0, 10, 20)], 1, time)
    assert [[(p.start, p.seconds) for p in part] for part in parts] == [before, after]


def test_an_unfinished_sentence_is_heard_with_the_next_window(shared, wav, monkeypatch):
    paths = sorted((shared / "natural-speech" / "librispeech-train").glob("*.opus"))[:5]
    clips = [np.pad(np.concatenate(list(Recording(path).blocks())), (0, 4000)) for path in paths]
    passes, encode = [], transcriber._Whisper.encode_afresh
    monkeypatch.setattr(
        transcriber._Whisper, "encode_afresh", lambda *given: passes.append(1) or encode(*given)
    )
    words = WhisperTranscriber()(wav(*clips)[0], "en")
    text = "".join(word.text for word in words)
    assert len(passes) == 2
    assert [text.count(each) for each in ("misinterpret", "her words", "sittings")] == [1, 1, 1]
    assert all(before.end <= word.start for before, word in pairwise(words))


def test_a_word_never_spans_a_pause_that_was_cut():
    joined = Joined([Passage(10, np.tile(PAUSE, 2)), Passage(60, np.tile(PAUSE, 2))])
    assert joined.place(0.5, 1.0) == (0, 10.5, 11.0)
    assert joined.place(1.2, 2.6) == (1, 60.0, 60.6)


def test_a_passage_with_as_many_states_as_mel_bins_keeps_its_language(voices):
    listener = WindowDecoder(find_model("base"), CPU, None, 1)
    (clip,) = voices("emodb/03a05Nd")
    assert listener._languages([Passage(0, clip)]) == ["de"]
    states = np.asarray(listener._model._last[1])
    assert [listener._chances(states[:, :n])["de"] > 0.5 for n in (79, 80, 81)] == [True] * 3


def test_a_large_model_hears_each_passages_language_alone(voices, monkeypatch):
    monkeypatch.setattr(transcriber, "WIDEST_SLICED", 0)
    clips = voices("emodb/03a05Nd") + voices("ravdess/03-01-01-01-01-01-01")
    listener = WindowDecoder(find_model("base"), CPU, None, 1)
    assert listener._languages([Passage(0, clip) for clip in clips]) == ["de", "en"]


def test_a_vocabulary_spells_names(shared):
    path = shared / "natural-speech" / "librispeech-train" / "103-1240-0000.opus"
    plain, told = (WhisperTranscriber(vocabulary=v)(path, "en") for v in ([], ["Rachel Lynde"]))
    assert [" Lynde" in [word.text for word in words] for words in (plain, told)] == [False, True]
    assert 0 < sum(word.doubted for word in plain) < len(plain) / 2
    with pytest.raises(UsageError, match="vocabulary: is"):
        WhisperTranscriber(vocabulary=[f"Name{n}" for n in range(200)])(path, "en")
