"""What `index`, `export` and `download` find in the folders that people give them."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from fontsearch import Index
from fontsearch.indexing import index_format
from tests.support.fonts import make_font
from tests.support.indexes import contents, real_font, write_records
from tests.support.serving import serving

LATIN_1 = os.fsdecode(b"caf\xe9")
any_name = pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")


@pytest.fixture
def small(run, tmp_path):
    run("index", write_records(tmp_path / "a.jsonl"), "--out", tmp_path / "small")
    return tmp_path / "small"


@pytest.mark.parametrize("name", ["my.csv", "my.json", "my.jsonl"])
def test_export_replaces_only_its_own_untouched_output(run, small, tmp_path, name):
    path = tmp_path / name
    export = "export", "--index", small, "--out", path
    assert run(*export).code == run(*export).code == 0
    written = path.read_bytes()
    path.write_bytes(edited := written.replace(b"Sunny", b"Bunny"))
    refused = run(*export)
    assert refused.code == 2 and "--overwrite" in refused.err and path.read_bytes() == edited
    assert "--overwrite" in run("export", "--index", tmp_path / "absent", "--out", path).err
    assert run(*export, "--overwrite").code == 0 and path.read_bytes() == written


@pytest.mark.parametrize("name", [index_format.INDEX_FILE, index_format.READ_CACHE])
@pytest.mark.parametrize("in_library", [False, True])
def test_index_keeps_a_persons_file_of_the_same_name(run, home, tmp_path, name, in_library):
    home.mkdir()
    (home / name).write_text("mine")
    command = "index", write_records(tmp_path / "a.jsonl"), *([] if in_library else ["--out", home])
    assert run(*command).code == run(*command).code == 2
    assert contents(home) == {name: b"mine"}
    assert run(*command, "--overwrite").code == run(*command).code == 0


def test_index_runs_again_over_a_folder_from_elsewhere(run, tmp_path):
    (tmp_path / "rye.woff2").write_bytes(real_font("rye"))
    run("index", tmp_path / "rye.woff2", "--out", tmp_path / "first")
    out = (tmp_path / "first").rename(tmp_path / "out")
    (out / index_format.LOCK_FILE).unlink()
    (out / index_format.INDEX_FILE).write_bytes(
        (Path(__file__).parents[1] / "samples/index-1" / index_format.INDEX_FILE).read_bytes()
    )
    assert run("index", tmp_path / "rye.woff2", "--out", out).code == 0
    assert Path(Index.open(out).find("Rye").files[0].path).parent == out / "fonts"


def test_out_may_not_be_the_library(run, home, tmp_path):
    run("index", table := write_records(tmp_path / "a.jsonl"))
    assert "is the library" in run("index", table, "--out", home).err


def test_download_keeps_an_edited_licence(run, tmp_path):
    (tmp_path / "rye.woff2").write_bytes(real_font("rye"))
    run("index", tmp_path / "rye.woff2", "--out", tmp_path / "index")
    command = "download", "Rye", "--index", tmp_path / "index", "--out", tmp_path / "out"
    assert run(*command).code == run(*command).code == 0
    [licence] = (tmp_path / "out").glob("*.txt")
    licence.write_text("my notes")
    assert "--overwrite" in run(*command).err and licence.read_text() == "my notes"
    assert run(*command, "--overwrite").code == 0 and "Rye" in licence.read_text("utf-8")


@pytest.mark.parametrize("encoding", ["cp1250", "cp852", "utf-16-le"])
def test_encoding_holds_for_tables_and_for_stored_rules(run, home, tmp_path, encoding):
    table, rules = tmp_path / "a.csv", tmp_path / "rules.toml"
    table.write_bytes('name,tags\nŁódź,"calm, ocean, fish, wąski"\n'.encode(encoding))
    rules.write_bytes('form = ["wąski"]'.encode(encoding))
    assert run("index", table, "--encoding", encoding, "--out", tmp_path / "out").code == 0
    assert Index.open(tmp_path / "out").find("Łódź")
    if encoding == "cp1250":
        assert (
            "rules.toml: its encoding cannot be told"
            in run("index", table, "--rules", rules, "--out", tmp_path / "out").err
        )
    assert run("index", table, "--rules", rules, "--encoding", encoding).code == 0
    (home / index_format.INDEX_FILE).unlink()
    assert list(Index.open().describe("Łódź")["form_tags"]) == ["wąski"]


@any_name
def test_names_that_are_not_utf8_are_indexed(run, home, tmp_path):
    folders = [tmp_path / LATIN_1, tmp_path / os.fsdecode(b"caf\xe8")]
    for folder, name in zip(folders, ["rye", "anton"], strict=True):
        folder.mkdir()
        (folder / f"{LATIN_1}.woff2").write_bytes(real_font(name))
    (folders[0] / f"{LATIN_1}.ttf").write_bytes(make_font("Blocks"))
    (folders[0] / f"{LATIN_1}.otf").write_bytes(b"not a font")
    assert run("index", *folders).code == run("index", *folders).code == 0
    assert [s["name"] for s in json.loads(run("sources", "--json").out)["sources"]] == [
        "caf",
        "caf-2",
    ]
    assert run("export", "--out", folders[0] / "all.csv").code == 0
    assert run("index", folders[0], "--out", folders[0]).code == 0
    assert Path(Index.open(folders[0]).find("Rye").files[0].path).is_file()
    found = run("query", "--phrase", "western", "--json", "--index", folders[0])
    assert Path(json.loads(found.out)["results"][0]["file"]).is_file()
    assert run("show", "Rye", "--json", "--index", folders[0]).code == 0
    with serving(folders[0]) as client:
        [hit, *_] = client.get("/api/search?phrase=western").json()["results"]
        assert Path(hit["file"]).read_bytes() == real_font("rye")
    assert run("sources", "--remove", folders[1]).code == 0
    assert [s["name"] for s in json.loads(run("sources", "--json").out)["sources"]] == ["caf"]


@any_name
def test_an_installed_font_whose_name_is_not_utf8_is_copied(run, home, tmp_path, monkeypatch):
    (tmp_path / f"{LATIN_1}.woff2").write_bytes(real_font("rye"))
    monkeypatch.setattr("fontsearch.fontfiles.system.system_folders", lambda: [tmp_path])
    assert run("index", "--system").code == 0
    assert Path(Index.open().find("Rye").files[0].path).parent == home / "fonts"


@pytest.mark.parametrize(
    "command",
    [
        "index loop",
        "index loop/a.csv",
        "index a.jsonl --out loop",
        "index a.jsonl --rules loop",
        "sources --remove loop",
        "export --out loop/a.csv",
        "export --index loop --out a.csv",
        "crawl --start-url http://127.0.0.1:9/ --out loop",
    ],
)
def test_a_looping_link_gets_one_line(run, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    Path("loop").symlink_to("loop")
    write_records(Path("a.jsonl"))
    code, _, err = run(*command.split())
    assert code in (1, 2) and len(err.splitlines()) == 1 and "loop" in err


@pytest.mark.parametrize(("source", "code"), [("x.ttf", 1), ("x.csv", 1), (".", 0)])
def test_a_pipe_is_not_waited_for(tmp_path, source, code):
    for name in ("x.ttf", "x.csv", "fonts.jsonl", "OFL.txt"):
        os.mkfifo(tmp_path / name)
    (tmp_path / "rye.woff2").write_bytes(real_font("rye"))
    command = [
        sys.executable,
        "-m",
        "fontsearch",
        "index",
        tmp_path / source,
        "--out",
        tmp_path / "out",
    ]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == code
    assert "is not a plain file" in done.stderr if code else len(Index.open(tmp_path / "out")) == 1
