import pytest
from PIL import Image

from fontsearch import Index
from fontsearch.errors import UsageError
from fontsearch.search.preview import check_preview, write_preview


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
