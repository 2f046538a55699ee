import pytest

from fontsearch.errors import FontsearchError
from fontsearch.textfiles import decode


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("♪ Happy birthday to you ♪", "utf-8"),
        ("✓ a\x1b[2Jb", "utf-8"),
        ("It’s fine", "cp1252"),
        ("Café crème", "cp1252"),
        ("最悪だ", "cp932"),
        ("日本語のテキストです。", "euc_jp"),
        ("naïve", "utf-8-sig"),
        ("naïve", "utf-16"),
        ("naïve", "utf-16-le"),
    ],
)
def test_short_texts_in_every_encoding(text, encoding):
    saved = f"1\r\n00:00:01,000 --> 00:00:02,000\r{text}\n".encode(encoding)
    assert decode(saved, "a.srt") == f"1\n00:00:01,000 --> 00:00:02,000\n{text}\n"


def test_a_picture_is_not_text():
    with pytest.raises(FontsearchError, match="save it as UTF-8"):
        decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\xff\xfe", "a.csv")
