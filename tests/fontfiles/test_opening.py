import pytest

from fontsearch.errors import FontsearchError
from fontsearch.fontfiles.archives import FILE_LIMIT
from fontsearch.fontfiles.opening import font_bytes, open_font, open_tables, stated_name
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


@pytest.mark.parametrize("opener", [font_bytes, open_tables, lambda path: stated_name(path, 0)])
def test_every_way_in_has_the_same_limits(tmp_path, opener):
    web = make_font(kind="woff2")
    (tmp_path / "swelling").write_bytes(web[:16] + b"\xff" * 4 + web[20:])
    with (tmp_path / "large").open("wb") as file:
        file.write(make_font())
        file.truncate(FILE_LIMIT + 1)
    for name in ("swelling", "large"):
        with pytest.raises(OSError, match="limit of 128 MB"):
            opener(tmp_path / name)


def test_a_bad_file_never_becomes_a_system_font(tmp_path):
    (tmp_path / "DejaVuSans.ttf").write_bytes(b"broken")
    with pytest.raises(FontsearchError, match="cannot be opened"):
        open_font(tmp_path / "DejaVuSans.ttf", FontFile(), 20)


def test_a_font_with_runaway_hinting_still_draws(shared):
    path = shared / "google-fonts" / "files" / "kumar-one.woff2"
    assert open_font(path, FontFile(), 40).getmask("Kumar").getbbox()
