import pytest

from fontsearch.errors import FontsearchError, UsageError
from fontsearch.textfiles import decode


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("♪ Happy birthday to you ♪", "utf-8"),
        ("✓ a\x1b[2Jb", "utf-8"),
        ("It’s fine", "cp1252"),
        ("Un café crème, s’il vous plaît", "cp1252"),
        ("Děkuji, to je od vás příliš milé", "cp1250"),
        ("Спасибо, до завтра", "cp1251"),
        ("Спасибо, до завтра", "koi8-r"),
        ("Ευχαριστώ πολύ για όλα", "cp1253"),
        ("Teşekkürler, yarın görüşürüz", "cp1254"),
        ("תודה רבה, נתראה מחר", "cp1255"),
        ("谢谢你，我们明天再见。", "gbk"),
        ("謝謝你，我們明天再見。", "big5"),
        ("고맙습니다, 내일 만나요.", "euc-kr"),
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


ENGLISH = "".join(
    f"{n}\n00:00:01,000 --> 00:00:02,000\nWe left that night.\n\n" for n in range(900)
)


@pytest.mark.parametrize("word", ["café", "naïve", "don´t", "½", "Coke®", "¶ la ¶", "20°C"])
@pytest.mark.parametrize("before", [ENGLISH, ""], ids=["film", "line"])
def test_english_with_one_western_word(word, before):
    text = f"{before}1\n00:00:01,000 --> 00:00:03,000\nThat {word} again.\n"
    assert decode(text.encode("cp1252"), "a.srt") == text


def test_a_language_is_told_after_pages_of_ascii():
    text = ENGLISH + "Příliš dlouho jsem čekala, že se něco změní.\n" * 20
    assert decode(text.encode("cp1250"), "a.ssa") == text


@pytest.mark.parametrize(
    "word",
    [
        "京都".encode("euc_jp"),
        "大阪".encode("cp932"),
        "Москва".encode("cp1251"),
        "Łódź".encode("cp1250"),
        "It’s déjà vu".encode() + b" caf\xe9",
    ],
)
@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
def test_a_guess_that_gives_nonsense_is_refused(word, mark):
    with pytest.raises(FontsearchError, match=r"^a\.srt: .*--encoding"):
        decode(mark + ENGLISH.encode() + b"Then we came to " + word, "a.srt")


def test_a_picture_is_not_text():
    with pytest.raises(FontsearchError, match="save it as UTF-8"):
        decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\xff\xfe", "a.csv")


def test_only_a_guess_that_is_not_unicode_is_reported():
    said = []
    for encoding in ("utf-8", "utf-16", "cp1251"):
        decode("Спасибо, до завтра".encode(encoding), "a.srt", warn=said.append)
    decode(b"plain", "a.srt", warn=said.append)
    [message] = said
    assert message.startswith(
        "a.srt: is not Unicode, so Windows-1251 was assumed, as in 'Спасибо,'"
    )


def test_a_named_encoding_is_obeyed_in_silence():
    said = []
    assert decode("Off to 東京".encode("cp932"), "a.srt", "shift_jis", said.append) == "Off to 東京"
    assert not said
    with pytest.raises(FontsearchError, match="is not utf-8 text"):
        decode(b"caf\xe9", "a.srt", "utf-8")


@pytest.mark.parametrize("encoding", ["klingon", "rot13", "zip", "a\0b"])
def test_only_text_encodings_can_be_named(encoding):
    with pytest.raises(UsageError, match="is not known"):
        decode(b"plain", "a.srt", encoding)


def test_a_symbol_inside_a_word_is_not_taken_for_western_text():
    with pytest.raises(FontsearchError, match="--encoding"):
        decode("To był mały.".encode("cp1250"), "a.srt")
