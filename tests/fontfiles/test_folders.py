import os
from pathlib import Path

import pytest

from fontsearch.fontfiles.reading import font_paths, read_path
from tests.support.fonts import edited, make_font

FONT = make_font()


@pytest.fixture
def folder(tmp_path):
    for name in ("fonts/b.ttf", "fonts/inner/c.ttf", "shared/d.ttf", "beside.ttf"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(FONT)
    return tmp_path / "fonts"


def walk(folder):
    heard = []
    found = [path.relative_to(folder).as_posix() for path in font_paths(folder, heard.append)]
    return found, [Path(line.split(": ")[0]).name for line in heard]


def test_linked_folders_are_read_once_each(folder):
    for name, target in {"alias": "inner", "one": "../shared", "two": "../shared"}.items():
        (folder / name).symlink_to(target)
    assert walk(folder) == (["b.ttf", "inner/c.ttf", "one/d.ttf"], [])


@pytest.mark.parametrize("name", ["link", "link.ttf"])
@pytest.mark.parametrize("target", [".", "..", "../..", "nowhere", None])
def test_a_looping_or_dangling_link_is_reported(folder, name, target):
    (folder / "inner" / name).symlink_to(target or name)
    assert walk(folder) == (["b.ttf", "inner/c.ttf"], [name])
    assert read_path(folder / "inner" / name).problems


def test_a_pipe_is_never_opened(folder):
    os.mkfifo(folder / "x.ttf")
    os.mkfifo(folder / "LICENSE")
    assert walk(folder) == (["b.ttf", "inner/c.ttf"], ["x.ttf"])
    assert "not a plain file" in read_path(folder / "x.ttf").problems[0]
    assert read_path(folder / "b.ttf").faces


def test_an_unreadable_folder_is_reported(folder, monkeypatch):
    def refuse_inner(path, listing=Path.iterdir):
        if path.name == "inner":
            raise PermissionError(13, "Permission denied")
        return listing(path)

    monkeypatch.setattr(Path, "iterdir", refuse_inner)
    assert walk(folder) == (["b.ttf"], ["inner"])


def test_a_name_that_is_not_utf8(tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9.ttf")
    path.write_bytes(edited(FONT, lambda tables: tables.__delitem__("name")))
    [face] = read_path(next(font_paths(tmp_path))).faces
    assert (face.family, face.source) == ("caf\ufffd", f"{tmp_path}/caf\ufffd.ttf")
    assert Path(face.file.path).read_bytes() == face.data
    path.write_bytes(b"broken")
    assert read_path(path).problems[0].startswith(face.source)


def test_fonts_in_other_formats_are_counted_unless_they_are_also_read(folder):
    for name in ("old.PFB", "older.pfb", "old.afm", "tiny.pcf.gz", "b.eot", "._x.dfont"):
        (folder / name).write_bytes(b"")
    (folder / "gone.conf").symlink_to("nowhere")
    assert walk(folder) == (["b.ttf", "inner/c.ttf"], ["old.PFB and 1 more", "tiny.pcf.gz"])
