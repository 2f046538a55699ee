"""When a line is settled, given passes that differ."""

from fontsearch.captions.look import Look
from fontsearch.live.lines import Lines, Waits
from fontsearch.speech import Word
from fontsearch.speech.streaming import Heard

WAITS = Waits(agreed=1, disputed=2, silent=0.5)


def heard(text, now, silence=0, settled=0, language="en"):
    """Each word takes a quarter of a second."""
    gap = " " * (language == "en")
    words = [Word(n / 4, (n + 1) / 4, gap + word) for n, word in enumerate(text.split())]
    return Heard(words[:settled], words[settled:], now, silence, language)


def texts(layout):
    return [cue.text for cue in layout.settled]


def test_later_sound_corrects_any_word_of_a_line_that_is_not_settled():
    lines = Lines(Look(), WAITS)
    assert lines.add(heard("The rein has stopped.", 1)).used == 0
    text = "The rain has stopped. We can walk down"
    layout = lines.add(heard(text, 2.5))
    assert (texts(layout), layout.rest.text.split()) == ([], text.split())
    layout = lines.add(heard(text, 2.6))
    assert (texts(layout), layout.used) == (["The rain has stopped."], 4)
    assert layout.rest.lines == ["We can walk down"]


def test_a_line_waits_for_sound_after_it_but_not_for_ever_for_agreement():
    text = "has stopped. We can walk"
    lines = Lines(Look(), WAITS)
    assert [texts(lines.add(heard(f"The rain {text}", now))) for now in (1.8, 1.9)] == [[], []]
    assert texts(lines.add(heard(f"The reign {text}", 2.9))) == []
    assert texts(lines.add(heard(f"The rein {text}", 3))) == ["The rein has stopped."]


def test_words_settled_early_wait_for_their_line():
    lines = Lines(Look(), WAITS)
    assert texts(lines.add(heard("And so we", 0.8, settled=2))) == []
    layout = lines.add(Heard([], [Word(0.5, 0.75, " she")], 2.5, 1.75, "en"))
    assert (texts(layout), layout.rest, layout.used) == (["And so she"], None, 1)


def test_a_line_that_ends_inside_a_word_settles_all_of_it():
    lines = Lines(Look(width=8), Waits(0, 0, 0.5))
    layout = lines.add(heard("雨が 上がった ので港 まで", 1, language="ja"))
    assert (texts(layout), layout.used) == (["雨が上がったので"], 3)
    after = Heard([], [Word(0.75, 1, "へ")], 1, 0, "ja")
    assert texts(lines.add(after, last=True)) == ["港へ"]


def test_a_change_of_language_ends_the_line():
    lines = Lines(Look(), WAITS)
    lines.add(heard("In Japanese", 0.5, settled=2))
    layout = lines.add(Heard([], [Word(0.6, 1, "雨")], 1, 0, "ja"))
    assert (texts(layout), layout.rest.lines) == (["In Japanese"], ["雨"])


def test_sound_without_words_does_not_hold_the_last_line():
    lines = Lines(Look(), WAITS)
    assert texts(lines.add(heard("Thank you.", 2.4))) == []
    assert texts(lines.add(heard("Thank you.", 2.5))) == ["Thank you."]
