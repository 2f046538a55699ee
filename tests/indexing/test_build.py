import csv
import json
import os
import shutil
import zipfile

import pytest

from fontsearch import Filters, Index
from fontsearch.indexing import scanning
from fontsearch.indexing.build import build_index
from fontsearch.indexing.sources import with_looks
from fontsearch.progress import LOGGED
from tests.support.fonts import make_font
from tests.support.indexes import RECORDS, listed, names, real_font, write_records


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "my fonts"
    folder.mkdir()
    (folder / "A.WOFF2").write_bytes(real_font("creepster"))
    (folder / "b.woff2").write_bytes(real_font("inter"))
    with zipfile.ZipFile(folder / "c.zip", "w") as archive:
        archive.writestr("c/script.woff2", real_font("great-vibes"))
    (folder / "broken.ttf").write_bytes(b"\0\1\0\0" + bytes(60))
    (folder / "greek.ttf").write_bytes(make_font("Only Greek", characters="αβγδε"))
    return folder


def test_the_four_exclusions_in_order(tmp_path):
    records = [
        {"name": "Kept", "tags": ["wedding", "happy", "cute", "Sans-Serif", "zzzq"]},
        {"name": "Pictures", "tags": ["dingbat", "flower", "happy", "cute"]},
        {"name": "Few", "tags": ["serif", "qqqz", "happy", "rough"]},
    ]
    tally = build_index([write_records(tmp_path / "a.jsonl", records)], tmp_path / "out")
    assert [(s.fonts, s.tags) for s in tally.exclusions] == [(1, 2), (0, 2), (0, 2), (1, 1)]
    index = Index.open(tmp_path / "out")
    assert names(index.search("happy", filters=Filters(style="sans serif"))) == ["Kept"]
    assert {tag.tag for tag in index.search(phrase="sans serif")[0].tags} == {
        "wedding",
        "happy",
        "cute",
    }


def test_rules_replace_the_lists(tmp_path):
    (tmp_path / "rules.toml").write_text('Unreadable = ["Happy"]', encoding="utf-16")
    build_index([write_records(tmp_path / "a.jsonl")], tmp_path, rules=tmp_path / "rules.toml")
    index = Index.open(tmp_path)
    assert "Sunny" not in [font.name for font in index] and index.form_tags == []


def test_own_vectors_travel_with_the_index(tmp_path):
    pytest.importorskip("gensim")
    vectors = tmp_path / "v.txt"
    vectors.write_text("4 2\naa 1 0\nbb 0.123456 1\ncc 0 1\nunused 3 4\n")
    table = write_records(tmp_path / "a.jsonl", [{"name": "A", "tags": ["aa", "bb", "cc"]}])
    build_index([table], tmp_path / "out", vectors=vectors)
    vectors.unlink()
    [hit] = Index.open(tmp_path / "out").search(phrase="unused", method="paper")
    assert hit.tags[0].score == pytest.approx((0.123456 * 0.6 + 0.8) / (1 + 0.123456**2) ** 0.5)


def test_a_folder_of_untagged_fonts(run, folder, tmp_path):
    outcome = run("index", folder, "--out", tmp_path / "out")
    assert "broken.ttf" in outcome.err and "neither the Latin nor the Japanese" in outcome.err
    shutil.rmtree(folder)
    moved = (tmp_path / "out").rename(tmp_path / "moved")
    for phrase, winner in [("horror", "Creepster"), ("wedding", "Great Vibes"), ("plain", "Inter")]:
        for method in ("default", "paper"):
            hits = Index.open(moved).search(phrase=phrase, method=method)
            assert len(hits) == 3 and winner in hits[0].font.name
            assert hits[0].path.is_relative_to(moved)


def test_a_second_run_reads_only_what_changed(folder, tmp_path, monkeypatch):
    (folder / "broken.ttf").unlink()
    build_index([folder], tmp_path / "out")
    read, real = [], scanning.read_path
    monkeypatch.setattr(scanning, "read_path", lambda path: read.append(path.name) or real(path))
    (folder / "b.woff2").write_bytes(real_font("lora"))
    build_index([folder], tmp_path / "out")
    assert read == ["b.woff2"]
    assert [font.name for font in Index.open(tmp_path / "out")] == [
        "Creepster",
        "Great Vibes",
        "Lora",
    ]


def test_files_join_tables_by_name_and_tags_keep_their_origin(run, folder, tmp_path):
    records = [
        {"name": "GreatVibes", "tags": ["fish", "ocean", "boat"]},
        {"name": "Only Greek", "tags": ["fish", "ocean", "island"]},
    ]
    build_index([write_records(tmp_path / "a.jsonl", records), folder], tmp_path / "out")
    index = Index.open(tmp_path / "out")
    described = index.describe("great vibes")
    assert (described["origins"]["fish"], described["origins"]["elegant"]) == ("table", "predicted")
    assert set(names(index.search("happy", method="paper"))) == {"GreatVibes", "Only Greek"}
    assert "Only Greek" not in names(index.search("happy"))
    assert names(index.search(phrase="fish"))[0] == "GreatVibes"
    assert "predicted" in run("show", "greatvibes", "--index", tmp_path / "out").out


@pytest.mark.parametrize("kind", ["json", "jsonl", "csv"])
def test_an_export_indexes_to_the_same_rankings(run, folder, tmp_path, monkeypatch, kind):
    odd = [{"name": name, "tags": ["happy", "warm", "=cute"]} for name in ("=1+1", "'=x", "007")]
    table = write_records(tmp_path / "a.jsonl", RECORDS + odd)
    first, second, export = tmp_path / "first", tmp_path / "second", tmp_path / f"export.{kind}"
    build_index([table, folder], first)
    assert run("export", "--index", first, "--out", export).code == 0
    monkeypatch.setattr(scanning, "predict_look", None)
    assert run("index", export, "--out", second).code == 0
    for query in (
        ["--method", "paper"],
        ["--method", "default"],
        ["--style", "serif"],
        ["--commercial"],
    ):
        found = [
            json.loads(
                run(
                    "query", "--emotion", "happy", "--top", 99, "--json", "--index", index, *query
                ).out
            )
            for index in (first, second)
        ]
        for result in found[0]["results"] + found[1]["results"]:
            result["file"] = bool(result["file"])
        assert found[0] == found[1] and found[0]["results"]
    if kind == "csv":
        with export.open(encoding="utf-8-sig") as file:
            assert "'=1+1" in [row["name"] for row in csv.DictReader(file)]


def test_a_record_cannot_pass_off_another_file_as_a_font(run, tmp_path):
    (tmp_path / "secret.txt").write_text("secret")
    table = write_records(tmp_path / "a.jsonl", [RECORDS[0] | {"files": ["secret.txt"]}])
    assert run("index", table, "--out", tmp_path).code == 0
    assert (
        listed(run("query", "--emotion", "happy", "--on-disk", "--json", "--index", tmp_path)) == []
    )


def test_the_real_1001_fonts_data(shared, tmp_path):
    tally = build_index([shared / "font-tags/1001fonts-2019.json"], tmp_path)
    assert tally.read.fonts == 9932 and 7500 <= tally.kept.fonts <= 9300
    assert Index.open(tmp_path).search("sad", method="paper")[0].tags[0].tag == "sad"


def test_a_style_that_already_has_a_look_is_not_added_again(shared, tmp_path):
    build_index([shared / "google-fonts/files/oswald.woff2"], tmp_path)
    [font] = Index.open(tmp_path)
    font.files[1].look = None
    [again] = with_looks([font], tmp_path, LOGGED)
    assert sorted(file.style for file in again.files if file.look) == ["Bold", "Light", "Regular"]


def test_a_folder_gives_both_its_records_and_its_fonts(run, folder, tmp_path):
    write_records(folder / "fonts.jsonl")
    assert build_index([folder], tmp_path / "out").kept.fonts == len(RECORDS) + 3
    assert "`export` it" in run("index", tmp_path / "out", "--out", tmp_path / "again").err


def test_pipes_loops_and_odd_names_in_a_folder(run, tmp_path):
    folder = tmp_path / "odd"
    folder.mkdir()
    (folder / os.fsdecode(b"caf\xe9.woff2")).write_bytes(real_font("chewy"))
    for name in ("x.ttf", "fonts.jsonl"):
        os.mkfifo(folder / name)
    (folder / "loop.ttf").symlink_to("loop.ttf")
    (folder / "up").symlink_to(tmp_path)
    outcome = run("index", folder, "--out", tmp_path / "out")
    assert [font.name for font in Index.open(tmp_path / "out")] == ["Chewy"]
    assert all(f"{folder / name}: " in outcome.err for name in ("x.ttf", "loop.ttf", "up"))
    for name in ("x.ttf", "loop.ttf"):
        assert run("index", folder / name, "--out", tmp_path / "out").code == 1


def test_running_out_of_memory_is_an_error(run, tmp_path, monkeypatch):
    def exhausted(*_):
        raise MemoryError

    monkeypatch.setattr("fontsearch.indexing.build.read_places", exhausted)
    outcome = run("index", "big.csv", "--out", tmp_path / "out")
    assert outcome.code == 1 and "error: there is not enough memory" in outcome.err


def test_only_known_terms_split_a_family(tmp_path):
    wordings = {"Regular": "See our site.", "Thin": "Ask us.", "Bold": "For personal use only."}
    (folder := tmp_path / "fonts").mkdir()
    for style, licence in wordings.items():
        (folder / f"{style}.ttf").write_bytes(make_font("Neue", style, licence=licence))
    build_index([folder], tmp_path / "out")
    found = {font.commercial: len(font.files) for font in Index.open(tmp_path / "out")}
    assert found == {None: 2, False: 1}
