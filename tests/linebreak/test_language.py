import pytest

from fontsearch.errors import UsageError
from fontsearch.linebreak import default_width, detect_language, text_width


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
        ("안녕하세요 여러분", "und"),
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
    assert default_width(lang) == width


def test_a_language_must_be_a_code():
    with pytest.raises(UsageError, match="such as en or ja"):
        default_width("klingon!")
