import pytest

from fontsearch import languages
from fontsearch.errors import UsageError
from fontsearch.languages import language, language_of
from fontsearch.linebreak import LineBreaker, detect_language, text_width, wrap


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("so today we talk about caching", "en"),
        ("The Japanese word すし is what you think it is.", "en"),
        ("I met Zoë at the café.", "en"),
        ("12345", "en"),
        ("", "en"),
        ("Google App Engine を使います", "ja"),
        ("東京都知事選挙", "ja"),
        ("Welcome to the Machine という曲をご紹介します", "ja"),
        ("我们今天来谈谈这个问题", "zh"),
        ("Bonjour à tous, je suis très content", "und"),
        ("Heute sprechen wir darüber, was in der Stadt passiert ist", "und"),
        ("Hoy vamos a hablar de las fuentes", "und"),
        ("Сегодня мы поговорим о шрифтах", "und"),
        ("안녕하세요 여러분", "ko"),
    ],
)
def test_detects_the_language(text, lang):
    assert detect_language(text) == lang


def test_half_width_characters_count_half_in_japanese_only():
    assert text_width("APIをｶﾅで", "ja") == 4.5
    assert text_width("APIをｶﾅで", "ja-JP") == 4.5
    assert text_width("APIをｶﾅで", "en") == 7


@pytest.mark.parametrize(("lang", "width"), [("EN_us", 42), ("Japanese", 20), ("fr", 42)])
def test_default_width_follows_the_language_however_it_is_written(lang, width):
    assert language(lang).line_width == width


def test_a_language_must_be_a_code():
    with pytest.raises(UsageError, match="such as en or ja"):
        language("klingon!")


@pytest.mark.parametrize(
    ("text", "given", "code", "script", "direction", "judged"),
    [
        ("See you there.", None, "en", "Latn", "ltr", True),
        ("また明日", "en", "ja", "Hira", "ltr", True),
        ("À demain", "fr", "fr", "Latn", "ltr", False),
        ("До завтра", None, "und", "Cyrl", "ltr", False),
        ("נתראה מחר ב-Zoom", None, "und", "Hebr", "rtl", False),
        ("أراك غدا", "ar", "ar", "Arab", "rtl", False),
        ("♪ ♪", "ar", "ar", "Latn", "ltr", False),
    ],
)
def test_script_and_direction_follow_the_text(text, given, code, script, direction, judged):
    found = language_of(text, given)
    assert (found.code, found.scripts[0]) == (code, script)
    assert (found.direction, found.judges_emotion) == (direction, judged)


def test_a_language_is_added_by_one_file(tmp_path, monkeypatch):
    (tmp_path / "ka.py").write_text(
        "from fontsearch.languages.base import Language\n"
        "LANGUAGE = Language('ka', ('Geor',), line_width=12)"
    )
    text = "დღეს კარგი ამინდია ქალაქში"
    try:
        with monkeypatch.context() as patch:
            patch.setattr(languages, "__path__", [*languages.__path__, str(tmp_path)])
            languages.known.cache_clear()
            language.cache_clear()
            assert detect_language(text) == "ka"
            assert wrap(text) == ["დღეს კარგი", "ამინდია", "ქალაქში"]
    finally:
        languages.known.cache_clear()
        language.cache_clear()


@pytest.mark.parametrize(
    "text", ["안녕하세요 여러분 ₩5000", "ＡＢＣＤＥ １２３．４５", "🇯🇵🇫🇷🇯🇵 नमस्ते"]
)
def test_words_of_spaced_scripts_stay_whole(text):
    assert wrap(text, width=2) == text.split()


def test_thai_breaks_between_words_however_it_arrives():
    words = ["วันนี้", "อากาศ", "ดีมากๆ", "เรา", "ไป", "โรงเรียน"]
    assert wrap("".join(words), width=2) == words
    breaker = LineBreaker(width=2)
    assert [
        line for char in "".join(words) for line in breaker.feed(char)
    ] + breaker.flush() == words


def test_a_few_han_characters_go_by_the_other_texts():
    for other, code in (("你们好吗", "zh"), ("お元気ですか", "ja")):
        assert languages.languages_of([other, "天国"])[1].code == code


@pytest.mark.parametrize("whole", [False, True])
def test_a_title_stays_with_its_name(whole):
    for width in range(16, 44, 3):
        lines = wrap(
            "They sent the whole parcel back to Prof. Ito at St. Mark's.", "en", width, whole
        )
        assert not any(line.endswith(("Prof.", "St.")) for line in lines)
