"""The engine, with a scripted speaker and a simulated clock."""

import numpy as np
import pytest

from fontsearch.live.backlog import Backlog
from fontsearch.live.captioner import follow
from fontsearch.progress import Reporter
from fontsearch.speech.streaming import Recogniser
from tests.support.talks import FakeClock, Script, captioner_of, played

pytestmark = pytest.mark.usefixtures("scripted")

TALK = (
    "When the rain had stopped, we walked down to the harbour and watched the boats come in "
    "one after another until it was too dark to see them."
)


class Notes(Reporter):
    def __init__(self):
        self.notes = []

    def note(self, message):
        self.notes.append(message)


def settled(script, clock=None, reporter=None, paced=True, **settings):
    """Each settled cue, and when it came."""
    clock, captioner = clock or FakeClock(), captioner_of(script, **settings)
    updates = follow(played(script.samples, clock, paced), captioner, reporter or Notes())
    return [(line.cue, clock.now()) for update in updates for line in update.settled]


def test_each_word_is_settled_once_in_lines_that_fit_and_soon():
    lines = settled(Script(1, TALK, 3))
    assert " ".join(cue.text for cue, _ in lines) == TALK
    assert all(len(cue.lines) == 1 and len(cue.text) <= 42 for cue, _ in lines)
    assert all(0 < when - cue.end < 1.6 for cue, when in lines)
    assert lines[0][0].start == pytest.approx(1, abs=0.05)
    assert lines[-1][0].end == pytest.approx(1 + 0.32 * len(TALK.split()), abs=0.05)


def test_words_are_shown_before_they_settle():
    script = Script("Good morning to you all.", 1)
    updates = list(follow(played(script.samples, FakeClock()), captioner_of(script)))
    shown = [update.tentative.cue for update in updates if update.tentative]
    assert shown[0].text == "Good"
    assert shown[0].font
    assert updates[-1].tentative is None


@pytest.mark.parametrize(("text", "wait"), [("Are there any questions?", 1), ("And so", 2)])
def test_silence_releases_the_last_line(text, wait):
    ((cue, when),) = settled(Script(text, 20))
    assert cue.text == text
    assert when - cue.end < wait


def test_a_pause_breaks_the_line():
    assert [cue.text for cue, _ in settled(Script("We walked", 1.2, "down the hill"))] == [
        "We walked",
        "down the hill",
    ]


def test_japanese_has_no_spaces_and_a_font_that_draws_it():
    words = "雨が ようやく 上がった ので、 私たち は 港 まで 歩き ました。 静か でした。"
    lines = [cue for cue, _ in settled(Script(words, 2, language="ja"))]
    assert "".join(cue.text for cue in lines) == words.replace(" ", "")
    assert len(lines) > 1
    assert all(len(cue.text) <= 20 for cue in lines)
    assert {cue.font for cue in lines}.isdisjoint({settled(Script("Hello."))[0][0].font, None})


def test_a_japanese_line_does_not_wait_for_the_phrase_after_a_pause():
    script = Script("雨が 上がった ので", 0.9, "私たち は 港 まで 歩き ました。", language="ja")
    cue, when = settled(script)[0]
    assert cue.text == "雨が上がったので"
    assert when - cue.end < 1


def test_an_emotion_keeps_its_font_and_pins_and_sensitivity_hold():
    parts = "Good morning.", 1, "Get out!", 1, "Thank you.", 1, "Stop that!", 1
    quiet, angry, *again = [cue.font for cue, _ in settled(Script(*parts))]
    assert quiet != angry
    assert again == [quiet, angry]
    assert settled(Script(*parts), fonts={"angry": "Inter"})[1][0].font == "Inter"
    assert {cue.font for cue, _ in settled(Script(*parts), sensitivity="never")} == {quiet}


def test_a_slow_machine_hears_more_at_once_and_loses_nothing():
    clock = FakeClock()
    script = Script(*[TALK] * 6, clock=clock, cost=1.5)
    lines = settled(script, clock)
    assert " ".join(cue.text for cue, _ in lines) == " ".join([TALK] * 6)
    assert max(when - cue.end for cue, when in lines) < 6


def test_a_machine_that_is_too_slow_says_so_and_does_not_drift():
    clock, reporter = FakeClock(), Notes()
    lines = settled(Script(*[TALK] * 20, clock=clock, cost=6), clock, reporter)
    assert any("skipped to catch up" in note for note in reporter.notes)
    assert max(when - cue.end for cue, when in lines) < 30
    assert lines[-1][0].end > 160


def test_sound_that_comes_faster_than_speech_is_all_heard_in_a_bounded_window():
    clock, reporter = FakeClock(), Notes()
    script = Script(*[TALK] * 15, clock=clock, cost=0.5)
    lines = settled(script, clock, reporter, paced=False)
    assert " ".join(cue.text for cue, _ in lines) == " ".join([TALK] * 15)
    assert reporter.notes == []
    assert script.longest < 17


def test_a_source_that_stalls_gives_up_its_last_words():
    clock, script = FakeClock(), Script("And then the")
    backlog = Backlog(clock)
    backlog.put(script.samples)
    update = next(each for each in follow(backlog, captioner_of(script)) if each.settled)
    assert update.settled[0].cue.text == "And then the"
    assert clock.now() < 4


def test_whisper_is_not_asked_about_silence():
    script = Script(30)
    assert settled(script) == []
    assert script.longest == 0


def test_stopping_drops_what_has_not_been_spoken_yet():
    clock = FakeClock()
    backlog = played(np.ones(160_000, np.float32), clock)
    assert len(backlog.take(0.3).samples) == pytest.approx(4800, abs=800)
    backlog.stop()
    assert backlog.take(0.3) is None


def test_clicks_that_never_make_a_word_are_not_hoarded():
    click = np.pad(np.ones(1024, np.float32), (0, 23_552))
    recogniser = Recogniser(Script(1))
    for piece in np.split(np.tile(click, 60), 240):
        recogniser.hear(piece)
    assert len(recogniser._window) < 10 * 16_000


def test_a_change_of_language_loses_no_word_before_it():
    class Switching(Script):
        def __call__(self, window):
            if self.language == "en" and window.samples.max() > 1e-4 * (len(self.words) - 2):
                self.language = "ja"
                return []
            guesses = super().__call__(window)
            english = len(self.words) - 5
            return [g for g in guesses if (g.tokens[0] <= english) == (self.language == "en")]

    lines = settled(Switching(TALK.rstrip("."), 0.5, "雨が ようやく 上がり ました ね。", 2))
    assert "".join(cue.text for cue, _ in lines).replace(" ", "") == (
        TALK.rstrip(".").replace(" ", "") + "雨がようやく上がりましたね。"
    )
