import numpy as np
import pytest

from fontsearch.speech import EMOTIONS
from fontsearch.speech.glossing import glossed
from fontsearch.speech.readable import identify
from fontsearch.speech.text_emotion import CONTEXT, judge_words, text_probabilities
from fontsearch.speech.turns import turns
from training.emotion import corpora
from training.emotion.scores import fonts

ENGLISH = ["Where did you leave the keys?", "They are on the table.", "We should go now."]
GERMAN = ["Wo sind die Schlüssel?", "Sie liegen auf dem Tisch.", "Wir müssen jetzt gehen."]
JAPANESE = ["鍵はどこですか。", "机の上にあります。"]
CHINESE = ["钥匙在哪里？", "我们现在该走了。"]


def font(row):
    return EMOTIONS[row.argmax()] if row.max() >= 0.6 else "neutral"


def font_alone(text):
    return font(text_probabilities([text])[0])


def amid(others, text):
    return judge_words([*others, text, *others])[len(others)]


def says_nothing(verdict):
    return np.allclose(verdict.emotion, text_probabilities([""])[0])


@pytest.mark.parametrize(
    ("text", "emotion"),
    [
        ("What a lovely surprise, I’m thrilled!", "happy"),
        ("Get your hands off my car, you idiot!", "angry"),
        ("I still cry when I think of her.", "sad"),
        ("First, we open the file, and then we read it.", "neutral"),
        ("Kill the old job and start it again.", "neutral"),
        ("Sorry, which platform?", "neutral"),
        ("プレゼント、とても嬉しいです！", "happy"),
        ("てめえ、ふざけんなよ！", "angry"),
        ("友達が死んで悲しい。", "sad"),
        ("次に、ファイルを開きます。", "neutral"),
        ("[angrily] Good evening.", "angry"),
        ("(SOBBING) It's all right.", "sad"),
        ("RUTH (laughing): That's my seat.", "happy"),
        ("[window smashes]", "neutral"),
        ("[mournful music]", "neutral"),
        ("JOY: The bus is at ten.", "neutral"),
        ("♪ I hate you, I hate you, you fool ♪", "neutral"),
        ("♪ Oh happy day ♪ Turn that damn thing off, you idiot!", "angry"),
        ("", "neutral"),
        ("♪ ♪", "neutral"),
    ],
)
def test_a_line_alone(text, emotion):
    (row,) = text_probabilities([text])
    assert font(row) == emotion
    assert row.sum() == pytest.approx(1)


@pytest.mark.parametrize("scream", ["RAAAAAAAAH!", "AAAAAARGH!!", "Nooooooo!", "GAAAAHHH!"])
def test_a_scream_is_not_happy(scream):
    assert EMOTIONS[text_probabilities([scream]).argmax()] != "happy"


def test_capitals_are_shouting_unless_every_cue_has_them():
    line, angry = "I said no.", EMOTIONS.index("angry")
    plain, shouted = amid(ENGLISH, line).emotion, amid(ENGLISH, line.upper()).emotion
    assert shouted[angry] > plain[angry]
    broadcast = amid([text.upper() for text in ENGLISH], line.upper()).emotion
    assert broadcast == pytest.approx(plain)


def test_a_comma_is_no_sign_of_feeling():
    with_commas, without = "Well, yes, it is lovely here.", "Well yes it is lovely here"
    assert text_probabilities([with_commas]) == pytest.approx(text_probabilities([without]))


def test_neighbours_make_a_sharp_line_surer_and_leave_a_plain_one():
    quarrel = ["Shut up, you idiot!", "How dare you!", "Get out of my house!"]
    sharp, angry = "You never listen to me.", EMOTIONS.index("angry")
    calm = amid(ENGLISH, sharp).emotion[angry]
    assert amid(quarrel, sharp).emotion[angry] > calm + 0.05
    assert text_probabilities([*quarrel, sharp])[-1, angry] > calm + 0.02
    assert font(amid(quarrel, "The taxi comes at six.").emotion) == "neutral"


def test_live_needs_only_the_last_few_cues():
    texts = [line.text for line in corpora.scenes("tune")[:20]] + ["I can't stand you!"]
    recent = text_probabilities(texts[-CONTEXT - 1 :])
    assert recent[-1] == pytest.approx(text_probabilities(texts)[-1], abs=0.04)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("- Is it far? - Two miles.", ["Is it far?", "Two miles."]),
        ("-Is it far\n-Two miles", ["Is it far", "Two miles"]),
        ("Is it far? – Two miles.", ["Is it far?", "Two miles."]),
        (">> Is it far >> Two miles", ["Is it far", "Two miles"]),
        ("ANN: Is it far? MAN 2: Two miles.", ["Is it far?", "Two miles."]),
        ("Ann: Is it far? Dr. Lee: Two miles.", ["Is it far?", "Two miles."]),
        ("[SPEAKER_00]: Is it far? [SPEAKER_01]: No.", ["Is it far?", "No."]),
        ("- [sighs] - What?", ["[sighs]", "What?"]),
        ("－遠いの？－すぐそこ", ["遠いの？", "すぐそこ"]),
        ("It's far - two miles - and uphill.", ["It's far - two miles - and uphill."]),
        ("It's cold. -5 at 10:30.", ["It's cold. -5 at 10:30."]),
        ("I told the FBI: never again.", ["I told the FBI: never again."]),
        ("♪ La la ♪ ♪ La ♪", []),
    ],
)
def test_turns(text, said):
    assert turns(text) == said


@pytest.mark.parametrize(
    ("text", "each", "cue"),
    [
        ("- Get out, you idiot! - The taxi comes at six.", ["angry", "neutral"], "neutral"),
        ("- I'm so happy for you! - I miss her so much.", ["happy", "sad"], "neutral"),
        ("- Get out, you idiot! - Go to hell!", ["angry", "angry"], "angry"),
    ],
)
def test_a_cue_has_only_the_emotion_that_its_speakers_share(text, each, cue):
    (verdict,) = judge_words([text])
    assert list(map(font, text_probabilities(turns(text)))) == each
    assert font(verdict.emotion) == cue
    assert verdict.emotion.sum() == pytest.approx(1)


@pytest.mark.parametrize(
    "text",
    ["Ruhe am Set!", "你真是个混蛋", "¡Qué alegría verte!", "C'est un grand plaisir !", "Привет!"],
)
def test_another_language_says_nothing_alone_or_amid_english(text):
    for verdict in (amid([], text), amid(ENGLISH, text)):
        assert says_nothing(verdict)
    assert amid([], text).foreign


def test_no_line_of_a_file_in_another_language_is_judged():
    rows = corpora.other_languages()
    assert len(rows) > 10
    assert all(says_nothing(verdict) for lines in rows.values() for verdict in judge_words(lines))


def test_neighbours_or_the_user_settle_words_that_languages_share():
    assert not says_nothing(amid(ENGLISH, "Super!"))
    assert says_nothing(amid(GERMAN, "Super!"))
    assert says_nothing(judge_words(["Super!"], lang="de")[0])
    assert not amid(JAPANESE, "最高！").foreign
    assert amid(CHINESE, "最高！").foreign
    assert identify(["最高！", "最高！"], "zh-TW") == ["zh"] * 2
    assert identify(["太好了！"]) == ["zh"]


def test_english_is_judged_amid_another_language_and_beside_it():
    line = "I am so happy to see you!"
    assert font(amid(GERMAN, line).emotion) == "happy"
    (both,) = judge_words([f"Ich freue mich so, dich zu sehen! {line}"], lang="de")
    assert font(both.emotion) == "happy" and not both.foreign


def test_japanese_denial_reaches_the_model():
    assert glossed("嬉しくない").startswith("not ")


def test_no_texts_and_endless_ones():
    assert text_probabilities([]).shape == (0, len(EMOTIONS))
    assert len(judge_words(["word " * 100_000, "あ" * 100_000, "A. " * 100_000, "[" * 9999])) == 4


def test_quality_on_the_tuning_scenes():
    lines = corpora.scenes("tune")
    verdicts = judge_words([line.text for line in lines])
    score = fonts(np.array([each.emotion for each in verdicts]), [line.emotion for line in lines])
    assert score.right > 76 and score.found > 34 and score.false_alarms < 3, score
    assert not any(verdict.foreign for verdict in verdicts)
