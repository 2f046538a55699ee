import pytest

from fontsearch.fontfiles.coverage import missing
from fontsearch.fontfiles.opening import open_font
from fontsearch.fontfiles.reading import read_data
from fontsearch.records import FontFile
from tests.support.fonts import ASCII, make_font, with_legacy_map

OWN = {
    "mac_roman": "é’π",
    "symbol": "é’€",
    "shift_jis": "あ語",
    "gbk": "语们",
    "big5": "語們",
    "euc_kr": "한글",
}


@pytest.mark.parametrize("kind", ["ttf", "otf", "woff"])
@pytest.mark.parametrize("encoding", OWN)
def test_a_legacy_map_draws_what_the_unicode_one_does(encoding, kind):
    text = "Ab4?" + OWN[encoding]
    modern = make_font(characters=ASCII + text, kind=kind)
    legacy = with_legacy_map(modern, encoding)
    [face], problems = read_data(legacy, "old")
    assert (problems, face.scripts) == ([], ["latin"])
    assert missing(face.file.characters, text + "ñ") == "ñ"
    ours, right = (open_font(each, FontFile(), 40).getmask(text) for each in (legacy, modern))
    assert bytes(ours) == bytes(right)
