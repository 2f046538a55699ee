from functools import partial

import pytest

from fontsearch.captions import read_cues, style_cues, write_cues
from fontsearch.captions.styling.styles import palette_of, shared_palette
from fontsearch.captions.styling.summary import summary
from fontsearch.errors import UsageError


class Answer(dict):
    heard = False


@pytest.fixture
def style(index):
    return partial(style_cues, index=index)


@pytest.fixture
def recordings(tmp_path, monkeypatch):
    """A recording holds the name of the emotion that is heard in its first three seconds."""

    def emotions(utterances, media, progress, lang=None):
        answers = []
        for each in utterances:
            heard = bool(media) and each.start < 3
            written = (
                "angry" if "hate" in each.text else "happy" if "love" in each.text else "neutral"
            )
            answers.append(Answer({media.read_text() if heard else written: 1.0}))
            answers[-1].heard = heard
        return answers

    monkeypatch.setattr("fontsearch.speech.emotions", emotions, raising=False)
    for name in ("sad", "happy"):
        (tmp_path / name).write_text(name)
    return tmp_path / "sad", tmp_path / "happy"


def fonts(cues):
    return [cue.font for cue in cues]


def test_sensitivity_runs_from_never_to_eager(style, make_cues):
    cues = make_cues(*(("Go.", {"angry": p, "neutral": 1 - p}) for p in (1, 0.6, 0.45, 0.35, 0.1)))
    levels = ["never", "low", "Normal", "0.75", 1]
    assert [fonts(style(cues, sensitivity=s)).count("Rage") for s in levels] == [0, 1, 2, 3, 4]
    assert set(fonts(style(cues, sensitivity=0, every_cue=True))) == {"Plain"}
    for wrong in ("keen", 2, "nan"):
        with pytest.raises(UsageError, match="never, low"):
            style(cues, sensitivity=wrong)


def test_sensitivity_is_remembered_and_spares_corrections(style, make_cues):
    quiet = style(make_cues(("Go.", "angry"), ("Go.", "angry")), sensitivity="never")
    quiet[0].emotion = {"sad": 1}
    assert fonts(style(quiet)) == ["Tears", "Plain"]
    assert fonts(style(quiet, sensitivity="normal")) == ["Tears", "Rage"]


def test_another_recording_or_the_text_judges_again(style, make_cues, recordings):
    sad, happy = recordings
    heard = style(make_cues(("I hate it.", None), ("Fine.", None)), audio=sad)
    heard[1].emotion = {"fearful": 1}
    assert fonts(style(heard)) == ["Tears", "Dread"]
    assert fonts(style(heard, audio=happy)) == ["Cheer", "Dread"]
    assert fonts(style(heard, text_only=True)) == ["Rage", "Dread"]


def test_the_same_recording_is_not_heard_twice(style, make_cues, recordings, monkeypatch):
    heard = style(make_cues(*[("Fine.", None)] * 3), audio=recordings[0])
    monkeypatch.setattr("fontsearch.speech.emotions", None)
    assert style(heard, audio=recordings[0].rename(recordings[0].with_name("moved"))) == heard


def test_unheard_cues_go_by_their_words_and_are_counted(style, make_cues, recordings):
    cues = style(make_cues(*[("I hate it.", None)] * 3), audio=recordings[0])
    assert fonts(cues) == ["Tears", "Tears", "Rage"]
    [said] = summary(cues)
    assert said.startswith("Not heard") and "1 of 3" in said
    assert summary(style(cues, text_only=True)) == []


def test_other_languages_are_counted_once(style, make_cues):
    german = "Das ist nicht mein Hund.", "Wir fahren morgen nach Hause."
    [said] = summary(style(make_cues(*((line, None) for line in german))))
    assert "another language: 2 of 2" in said
    assert summary(style(make_cues(("That is not my dog.", None)))) == []


def test_two_speakers_get_a_font_each(style, make_cues, recordings, index, tmp_path):
    [cue] = style(make_cues(("- I love it! / - I hate it.", None)))
    assert fonts(cue.origin.turns) == ["Cheer", "Rage"]
    write_cues([cue], tmp_path / "a.json", index=index)
    [again] = style(read_cues(tmp_path / "a.json"))
    assert again.origin == cue.origin
    write_cues([again], tmp_path / "a.ass", index=index)
    assert "is a subset of Rage" in (tmp_path / "a.ass").read_text("utf-8")
    again.emotion = {"sad": 1}
    [corrected] = style([again])
    assert (corrected.font, corrected.origin.turns) == ("Tears", [])


def test_a_given_palette_replaces_earlier_fonts_but_not_pins(style, make_cues, notes):
    cues = style(make_cues("Hi.", ("Go!", "angry"), ("最悪だ！", "angry"), ("Yay!", "happy")))
    palette = {"neutral": "Tears", "angry": ["Gothic", "Dread"], "happy": "Nonesuch", "odd": "Rage"}
    given = style(cues, palette=palette, reporter=notes)
    assert fonts(given) == ["Tears", "Dread", "Gothic", "Cheer"]
    assert len(notes) == 1 and "Nonesuch" in notes[0]
    assert fonts(style(given)) == fonts(given)
    assert style(cues, palette=palette, fonts={"neutral": "Rage"})[0].font == "Rage"


def test_episodes_share_one_palette(style, make_cues, index):
    first = style(make_cues("Hi.", ("Go!", "angry")), palette={"angry": "Dread"})
    second = style(make_cues(("Go!", "angry"), ("Oh.", "sad")))
    assert palette_of(first) == {"neutral": ["Plain"], "angry": ["Dread"]}
    shared = shared_palette([first, second], index=index)
    assert shared == {"angry": ["Rage"], "neutral": ["Plain"], "sad": ["Tears"]}
    assert style(first, palette=shared)[1].font == style(second, palette=shared)[0].font
