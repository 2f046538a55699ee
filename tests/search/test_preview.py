import pytest
from PIL import Image

from fontsearch import Filters, Index
from fontsearch.errors import UsageError
from fontsearch.search import preview
from fontsearch.search.preview import check_preview, write_preview
from fontsearch.search.specimens import sample_for


@pytest.fixture
def hits():
    return Index.open().search("happy", top=1)


def test_a_persons_picture_is_replaced_only_when_asked(hits, tmp_path):
    path = tmp_path / "holiday.png"
    Image.new("RGB", (3, 2)).save(path)
    with pytest.raises(UsageError, match="--overwrite"):
        check_preview(path, 1)
    with pytest.raises(UsageError, match="--overwrite"):
        write_preview(hits, path, "happy")
    assert Image.open(path).size == (3, 2)
    write_preview(hits, path, "happy", overwrite=True)
    assert Image.open(path).size != (3, 2)


def test_a_rerun_replaces_its_own_picture_until_it_is_edited(hits, tmp_path):
    path = tmp_path / "sheet.png"
    write_preview(hits, path, "first")
    first = path.read_bytes()
    write_preview(hits, path, "second")
    assert path.read_bytes() != first
    Image.open(path).rotate(180).save(path)
    with pytest.raises(UsageError, match="was edited"):
        write_preview(hits, path, "third")


def remark_on(name, style="Regular", text=None, **filters):
    hit = Index.open().reference(name)
    hit.file = next(file for file in hit.font.files if file.style == style)
    sample = sample_for(Filters(text=text, **filters))
    return preview._letters(hit, text, sample)


@pytest.mark.parametrize(
    ("filters", "brief", "script", "letters"),
    [
        ({}, [], None, "ag2"),
        ({"script": "Arabic"}, ["japanese"], "arabic", "ص"),
        ({"language": "pl"}, [], "latin", "ag2łż"),
        ({"language": "uk"}, [], "cyrillic", "Ж"),
        ({"text": "Go Ωμέγα"}, [], "greek", "GΩ"),
        ({}, ["japanese"], "japanese", "あ"),
    ],
)
def test_the_sample_is_in_the_script_that_was_asked_for(filters, brief, script, letters):
    sample = sample_for(Filters(**filters), brief)
    assert sample.script == script and set(letters) <= set(sample.text)


def test_a_picture_of_another_style_or_script_says_so():
    assert remark_on("Cairo", script="arabic")[1] == "not on disk"
    assert "no picture of its Thai" in remark_on("Cairo", script="thai")[1]
    assert "shown in" in remark_on("Cairo", "SemiBold")[1]


def test_a_character_that_a_font_lacks_is_named_and_not_drawn():
    letters, remark = remark_on("Anton", text="Hi ♪")
    assert remark == "cut-down preview · lacks eighth note"
    assert letters == remark_on("Anton", text="Hi")[0]
