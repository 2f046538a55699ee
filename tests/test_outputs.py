import os
from unittest.mock import Mock

import pytest

from fontsearch.errors import FontsearchError, UsageError
from fontsearch.outputs import writing, writing_together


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


def test_a_link_is_written_through_and_a_loop_is_refused(tmp_path):
    (tmp_path / "link.csv").symlink_to("real.csv")
    write(tmp_path / "link.csv", "first")
    write(tmp_path / "link.csv", "second")
    assert (tmp_path / "real.csv").read_text() == "second"
    (tmp_path / "loop.csv").symlink_to("loop.csv")
    with pytest.raises(FontsearchError, match=r"loop\.csv: cannot be written"):
        write(tmp_path / "loop.csv", "first", overwrite=True)


def test_a_run_that_stopped_between_two_files_can_be_run_again(tmp_path, monkeypatch):
    def write_both(text):
        with writing_together(False) as draft_of:
            for name in ("a", "b"):
                draft_of(tmp_path / name).write_text(text)

    write_both("first")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, "fsync", Mock(side_effect=[None, KeyboardInterrupt]))
        write_both("second")
    assert [(tmp_path / name).read_text() for name in "ab"] == ["first", "second"]
    write_both("third")
    assert [(tmp_path / name).read_text() for name in "ab"] == ["third", "third"]
