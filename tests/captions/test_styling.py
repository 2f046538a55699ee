import json
from functools import partial

import pytest

from fontsearch.captions import Cue, read_cues, style_cues, write_cues
from fontsearch.errors import FontsearchError, UsageError
from fontsearch.speech import PhraseServerError

LONG = "We walked down to the harbour in the morning and saw the boats."


@pytest.fixture
def style(index):
    return partial(style_cues, index=index)


def fonts(cues):
    return [cue.font for cue in cues]


def test_each_emotion_has_one_font(style, make_cues):
    emotions = ["neutral", "happy", "angry", "sad", "fearful", "happy"]
    cues = style(make_cues(*((f"Line {n}.", emotion) for n, emotion in enumerate(emotions))))
    assert fonts(cues) == ["Plain", "Cheer", "Rage", "Tears", "Dread", "Cheer"]


def test_doubt_leads_to_the_quiet_font_and_leaves_the_probabilities(style, make_cues):
    doubtful = {"angry": 0.4, "happy": 0.3, "sad": 0.2, "neutral": 0.1}
    [cue] = style(make_cues(("Well.", doubtful)))
    assert (cue.font, cue.emotion) == ("Plain", doubtful)


def test_a_sentence_keeps_one_font(style, make_cues):
    rows = [("I told you again and again, Mr.", "angry"), ("Lee,", "happy"), ("to stop.", "angry")]
    cues = make_cues(*rows, ("Thanks!", "happy"))
    assert fonts(style(cues)) == ["Rage", "Rage", "Rage", "Cheer"]
    assert fonts(style(cues, every_cue=True)) == ["Rage", "Cheer", "Rage", "Cheer"]


def test_cues_without_full_stops_are_not_one_sentence(style, make_cues):
    cues = make_cues(("Get out", "angry"), ("Thank you", "happy"), ("so much", "happy"))
    assert fonts(style(cues)) == ["Rage", "Cheer", "Cheer"]


def test_licences_and_legibility(style, make_cues):
    """Scrawl and Private are the angriest, and Locked and Unstated may be shown but not carried."""
    cues = make_cues(("Stop!", "angry"))
    shown = style(cues, embeddable=False)
    assert fonts(shown) == ["Locked"]
    assert fonts(style(shown, embeddable=True)) == ["Rage"]
    for name in ("Locked", "Unstated", "Private"):
        with pytest.raises(FontsearchError, match=f"{name}: its licence .* does not allow"):
            style(cues, fonts={"angry": name})


def test_the_font_draws_every_character(style, make_cues):
    cues = make_cues("Hello.", "♪ La la ♪", "今日はいい天気。", ("最悪だ！", "angry"), "Bye.")
    assert fonts(style(cues)) == ["Plain", "Gothic", "Gothic", "Ikari", "Plain"]


def test_a_rare_character_brings_no_stray_font_into_the_palette(style, make_cues):
    cues = make_cues("♪ La la ♪", ("♪ Hooray ♪", "happy"), ("Hooray!", "happy"))
    assert fonts(style(cues)) == ["Gothic", "Gothic", "Cheer"]


def test_pins(style, make_cues):
    cues = make_cues("Hello.", ("Stop!", "angry"), ("最悪だ！", "angry"))
    pinned = style(cues, fonts={"Angry": "cheer", "neutral": "Tears"})
    assert fonts(pinned) == ["Tears", "Cheer", "Ikari"]
    assert fonts(style(cues, fonts={"angry": ["Gothic", "Cheer"]}))[1:] == ["Cheer", "Gothic"]
    with pytest.raises(UsageError, match="'angy'"):
        style(cues, fonts={"angy": "Cheer"})


def test_a_failed_language_model_keeps_its_answers(style, notes):
    def server(texts, progress):
        raise PhraseServerError("server: gone", {0: "its answer"})

    cues = [Cue(start=0, end=1, lines=["The red bicycle."], emotion={"sad": 1})] * 2
    first, second = style(cues, phrases=server, reporter=notes)
    assert first.phrase == "its answer" and "bicycle" in second.phrase
    assert "server: gone" in notes[0] and "1 of 2" in notes[0]


def test_a_stage_must_answer_for_every_cue(style):
    with pytest.raises(FontsearchError, match="0 answers for 1 cues"):
        style([Cue(start=0, end=1, lines=["Hi"])], emotions=lambda *_: [])


class TestEditingTheJson:
    @pytest.fixture(autouse=True)
    def text_model(self, monkeypatch):
        def emotions(utterances, media, progress, lang=None):
            return [{"angry" if "hate" in u.text else "neutral": 1} for u in utterances]

        monkeypatch.setattr("fontsearch.speech.emotions", emotions, raising=False)

    @pytest.fixture
    def edit(self, style, index, tmp_path):
        """Save the cues, change fields of one in the file, read it and style it again."""

        def again(cues, position=0, **fields):
            path = tmp_path / "cues.json"
            write_cues(cues, path, index=index, overwrite=True)
            saved = json.loads(path.read_text("utf-8"))
            saved["cues"][position] |= fields
            path.write_text(json.dumps(saved, sort_keys=True))
            return style(read_cues(path))

        return again

    @pytest.fixture
    def cues(self, make_cues):
        return make_cues(*((text, None) for text in ("I like it.", "I hate it.", "So,", "yes.")))

    @pytest.mark.parametrize("options", [{}, {"every_cue": True}, {"fonts": {"angry": "Dread"}}])
    def test_no_edit_changes_nothing(self, style, edit, cues, options):
        styled = style(cues, **options)
        assert edit(styled) == styled

    def test_the_font_follows_an_emotion_for_good(self, style, edit, cues):
        corrected = edit(style(cues), emotion={"sad": 0.45, "neutral": 0.3, "happy": 0.25})
        assert fonts(corrected) == ["Tears", "Rage", "Plain", "Plain"]
        assert edit(corrected, lines=["I hate it."])[0].font == "Tears"

    def test_a_corrected_emotion_leads_its_sentence(self, style, edit, cues):
        assert fonts(edit(style(cues), 2, emotion="happy"))[2:] == ["Cheer", "Cheer"]

    def test_a_corrected_cue_joins_the_palette(self, style, edit, cues):
        assert edit(style(cues, fonts={"angry": "Dread"}), emotion="angry")[0].font == "Dread"

    def test_everything_follows_the_words(self, style, edit, cues):
        for cue in cues:
            cue.phrase = None
        first = edit(style(cues), lines=[f"I hate it. {LONG}"])[0]
        assert (first.font, len(first.lines)) == ("Rage", 2)
        assert first.phrase and "like" not in first.phrase
        assert edit(style(cues), lines=["いい天気。"])[0].font == "Gothic"

    def test_a_typed_font_is_kept_until_it_is_cleared(self, style, edit, cues):
        typed = edit(edit(style(cues), font="dread"), emotion="happy")
        assert fonts(typed) == ["Dread", "Rage", "Plain", "Plain"]
        assert style(typed, every_cue=True, fonts={"happy": "Tears"})[0].font == "Dread"
        assert edit(typed, font=None)[0].font == "Cheer"

    def test_a_heard_emotion_outlives_a_corrected_word(self, style, edit, cues):
        heard = style(cues, audio="talk.wav", emotions=lambda us, *_: [{"sad": 1}] * len(us))
        assert edit(heard, lines=["I hate it."])[0].font == "Tears"

    def test_an_unknown_font_names_its_cue(self, style, edit, cues):
        with pytest.raises(FontsearchError, match=r"cue 2 at 00:00:02.000: .*Nonesuch"):
            edit(style(cues), 1, font="Nonesuch")
