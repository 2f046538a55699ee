"""`sources --remove` removes what was named, and deletes only what the library made."""

import json
import os
import shutil
from pathlib import Path

import pytest

from fontsearch import Index
from fontsearch.fontfiles.hashed import store_font
from fontsearch.indexing import inventory
from tests.support.disks import make_full
from tests.support.indexes import contents, real_font, write_records


def table(path, name):
    path.parent.mkdir(parents=True, exist_ok=True)
    return write_records(path, [{"name": name, "tags": ["salamander", "pond", "amphibian"]}])


def font(path, name="rye"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(real_font(name))
    return path


def places(run):
    return {s["name"]: s["location"] for s in json.loads(run("sources", "--json").out)["sources"]}


def test_a_look_alike_is_never_removed(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder, name in [("a/fonts", "Axolotl"), ("b/fonts", "Newt"), ("brand", "Olm")]:
        table(Path(folder, "fonts.jsonl"), name)
    assert run("index", "a/fonts", "b/fonts", "brand").code == 0
    for wrong in ["brand.old", "c/fonts", "./fonts", "fonts.csv", "Fonts!", "", "a", "brand.json"]:
        assert run("sources", "--remove", wrong).code == 1, wrong
    shutil.rmtree("b")
    assert str(tmp_path / "b/fonts") in run("sources", "--remove", "b/fonts/").err
    assert places(run) == {"fonts": str(tmp_path / "a/fonts"), "brand": str(tmp_path / "brand")}
    assert {"Axolotl", "Newt"} & {each.name for each in Index.open()} == {"Axolotl"}


def test_a_copy_goes_with_the_last_source_that_uses_it(run, home, tmp_path):
    run("index", font(tmp_path / "one.woff2"), font(tmp_path / "two.woff2"))
    [copy] = (home / "fonts").iterdir()
    assert run("sources", "--remove", "one").code == 0 and copy.exists()
    assert run("sources", "--remove", "two").code == 0 and not copy.exists()


@pytest.mark.parametrize("with_inventory", [True, False])
def test_the_users_files_in_the_librarys_folder_stay(run, home, tmp_path, with_inventory):
    font(home / "fonts/Rye.woff2")
    by_content = store_font(real_font("anton"), home / "fonts")
    (home / "sources").mkdir()
    for name in ["sources/fonts.json", "sources/Rye.glyphs", ".draft-ideas.txt", "fonts/.draft-2"]:
        (home / name).write_text('{"name": "mine"}')
        os.utime(home / name, (0, 0))
    mine = contents(home)
    outside = [font(tmp_path / "same.woff2", "anton"), font(tmp_path / "new.woff2", "bangers")]
    assert run("index", home / "fonts", by_content, *outside).code == 0
    if not with_inventory:
        (home / inventory.FILE).unlink()
    assert run("sources", "--remove", "fonts").code == 1
    assert len(places(run)) == 4
    for place in places(run).values():
        assert run("sources", "--remove", place).code == 0
    left = contents(home)
    assert {
        name: left[name] for name in left.keys() - {".lock", "read-cache.jsonl", inventory.FILE}
    } == mine


def test_a_file_that_was_there_first_is_not_taken_for_a_copy(run, home, tmp_path):
    first = store_font(real_font("rye"), home / "fonts")
    run("index", font(tmp_path / "rye.woff2"))
    assert run("sources", "--remove", "rye").code == 0 and first.exists()


def test_the_users_rules_in_the_librarys_folder_are_left_alone(run, home, tmp_path):
    (home / "sources").mkdir(parents=True)
    (mine := home / "sources/rules.toml").write_text("[kerning]")
    pond = table(tmp_path / "pond.jsonl", "Axolotl")
    assert run("index", pond).code == 0 and list(places(run)) == ["pond"]
    (rules := tmp_path / "rules.toml").write_text('form = ["serif"]')
    assert run("sources", "--remove", "rules").code == 1
    assert "--overwrite" in run("index", pond, "--rules", rules).err
    assert mine.read_text() == "[kerning]"
    assert run("index", pond, "--rules", rules, "--overwrite").code == 0
    assert list(places(run)) == ["pond", "rules"]


@pytest.mark.parametrize("with_inventory", [True, False])
def test_damaged_sources_are_named_and_can_be_removed(run, home, tmp_path, with_inventory):
    run("index", *(table(tmp_path / f"{name}.jsonl", name) for name in ("a", "b", "Axolotl")))
    if not with_inventory:
        (home / inventory.FILE).unlink()
    for name in "ab":
        (home / f"sources/{name}.json").write_bytes(bytes(50))
    for name in "ab":
        assert f"sources --remove {name}" in run("query", "--emotion", "sad").err
        assert run("sources", "--remove", name).code == 0
    assert Index.open().find("Axolotl")


def test_a_full_disk_loses_nothing(run, home, tmp_path, monkeypatch):
    run("index", font(tmp_path / "rye.woff2"), table(tmp_path / "pond.jsonl", "Axolotl"))
    before = contents(home)
    with monkeypatch.context() as patch:
        make_full(patch, tmp_path)
        refused = run("sources", "--remove", "rye")
        assert refused.code == 1 and "free space" in refused.err
        assert contents(home) == before and Index.open().find("Axolotl")
    run("sources", "--remove", "rye")
    make_full(monkeypatch, tmp_path)
    assert run("sources", "--remove", "pond").code == 0
    assert run("query", "--emotion", "sad").code == 0
