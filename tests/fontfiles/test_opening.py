import pytest

from fontsearch.errors import FontsearchError
from fontsearch.fontfiles.opening import open_font
from fontsearch.records import FontFile
from tests.support.fonts import make_collection, make_font


def ink(data, **style):
    return sum(bytes(open_font(data, FontFile(**style), 60).getmask("A")))


def test_opens_the_named_face(tmp_path):
    (tmp_path / "both.ttc").write_bytes(make_collection(make_font("One"), make_font("Two")))
    assert open_font(tmp_path / "both.ttc", FontFile(face=1), 20).getname()[0] == "Two"


def test_axes_apply_by_tag_in_any_order():
    data = make_font(axes={"wdth": (50, 100, 900), "wght": (100, 100, 900)})
    bold = ink(data, axes={"wght": 700, "wdth": 100})
    assert bold == ink(data, axes={"wdth": 100, "wght": 700}) == ink(data, axes={"wght": 700})
    assert bold > 1.3 * ink(data)


def test_a_bad_file_never_becomes_a_system_font(tmp_path):
    (tmp_path / "DejaVuSans.ttf").write_bytes(b"broken")
    with pytest.raises(FontsearchError, match="cannot be opened"):
        open_font(tmp_path / "DejaVuSans.ttf", FontFile(), 20)


def test_a_font_with_runaway_hinting_still_draws(shared):
    path = shared / "google-fonts" / "files" / "kumar-one.woff2"
    assert open_font(path, FontFile(), 40).getmask("Kumar").getbbox()
