import os

import pytest

from fontsearch.errors import UsageError
from fontsearch.outputs import writing


def write(path, text, overwrite=False):
    with writing(path, overwrite) as draft:
        draft.write_text(text)


def test_an_untouched_output_is_replaced(tmp_path):
    write(tmp_path / "a.csv", "first")
    write(tmp_path / "a.csv", "second")
    assert (tmp_path / "a.csv").read_text() == "second"


def test_an_edit_is_kept_even_if_size_and_time_are_the_same(tmp_path):
    path = tmp_path / "a.csv"
    write(path, "first")
    before = path.stat()
    path.write_text("fixed")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    with pytest.raises(UsageError, match=r"was edited.*--overwrite"):
        write(path, "second")
    assert path.read_text() == "fixed"
    write(path, "second", overwrite=True)
    write(path, "third")
    assert path.read_text() == "third"


def test_a_copy_of_an_output_is_the_users(tmp_path):
    write(tmp_path / "a.csv", "first")
    (tmp_path / "kept.csv").write_text("first")
    with pytest.raises(UsageError, match="already exists"):
        write(tmp_path / "kept.csv", "second")


def test_an_edit_made_during_the_work_is_kept(tmp_path):
    path = tmp_path / "a.csv"
    with pytest.raises(UsageError), writing(path, False) as draft:
        draft.write_text("ours")
        path.write_text("theirs")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["theirs"]


def test_an_empty_file_holds_nothing_to_lose(tmp_path):
    (tmp_path / "a.csv").touch()
    write(tmp_path / "a.csv", "first")
    assert (tmp_path / "a.csv").read_text() == "first"


def test_with_nowhere_to_keep_the_record_it_writes_but_never_replaces(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr("fontsearch.outputs.user_state_path", lambda *_, **__: tmp_path / "file")
    write(tmp_path / "a.csv", "first")
    with pytest.raises(UsageError):
        write(tmp_path / "a.csv", "second")
