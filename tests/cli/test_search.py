import json
import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from fontsearch.indexing import index_format
from fontsearch.packs import write_pack
from tests.support.indexes import RECORDS, listed, write_records

DEMO = ["query", "--emotion", "happy=0.7,sad=0.3", "--phrase", "fish dish"]


@pytest.fixture
def small(run, tmp_path):
    odd = {"name": "[red]x :smile: \x1b[2J", "tags": ["happy", "fun", "joyful"]}
    run("index", write_records(tmp_path / "a.jsonl", [*RECORDS, odd]), "--out", tmp_path / "small")
    return tmp_path / "small"


def test_the_demo_query(run):
    table = run(*DEMO).out.splitlines()
    results = json.loads(run(*DEMO, "--json").out)["results"]
    assert len(table) == 11 and len(results) == 10
    for line, result in zip(table[1:], results, strict=True):
        assert {"id", "name", "score", "tags", "license", "commercial", "url", "file"} <= set(
            result
        )
        shown = [result["name"], f"{result['score']:.3f}", result["license"]]
        assert all(part in line for part in shown + [tag["tag"] for tag in result["tags"]])


def test_a_query_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "fontsearch", *DEMO]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "numpy" in imported
    assert not imported & {
        "scrapy",
        "pandas",
        "gensim",
        "faiss",
        "onnxruntime",
        "PIL",
        "httpx",
        "pydantic",
    }


def test_unknown_words_are_named(run):
    outcome = run("query", "--emotion", "happy", "--phrase", "zzzq fish")
    assert outcome.code == 0 and "zzzq" in outcome.err and "fish" not in outcome.err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--emotion", "happy=-1"], "from 0 up"),
        (["--emotion", "hapyy"], "did you mean happy"),
        (["--phrase", "zzzq"], "no known word"),
        (["--phrase", "zzzq", "--method", "paper"], "no known word"),
        (["--phrase", "a" * 2001], "limit"),
        ([], "nothing to search for"),
        (["--emotion", "sad", "--top", "0"], "at least 1"),
        (["--emotion", "sad", "--method", "best"], "default or paper"),
        (["--emotion", "sad", "--style", "seriff"], "did you mean serif"),
        (["--emotion", "sad", "--preview", "a.doc"], ".png"),
    ],
)
def test_a_wrong_call_gets_one_line(run, options, cause):
    code, out, err = run("query", *options)
    assert (code, out, len(err.splitlines())) == (2, "", 1) and cause in err


def test_a_missing_or_newer_index(run, tmp_path):
    code, _, err = run(*DEMO, "--index", tmp_path)
    assert code == 1 and "holds no index" in err
    write_pack(
        tmp_path / index_format.INDEX_FILE,
        index_format.KIND,
        index_format.FORMAT + 1,
        {"a": np.zeros(1)},
    )
    code, _, err = run(*DEMO, "--index", tmp_path)
    assert code == 1 and "upgrade" in err


def test_damage_is_refused_or_harmless(run, small):
    path = small / index_format.INDEX_FILE
    whole, expected = path.read_bytes(), run(*DEMO, "--index", small)
    places = np.random.default_rng(0).integers(len(whole), size=60)
    altered = [whole[:n] + bytes([whole[n] ^ 1]) + whole[n + 1 :] for n in places]
    for content in [b"", whole[:-1], *altered]:
        path.unlink()
        path.write_bytes(content)
        outcome = run(*DEMO, "--index", small)
        assert outcome == expected or (outcome.code == 1 and len(outcome.err.splitlines()) == 1)


def test_names_stay_text(run, small):
    out = run("query", "--emotion", "happy", "--index", small).out
    assert "[red]x :smile:" in out and "\x1b" not in out


def test_filters(run, small):
    query = ["query", "--emotion", "sad", "--json", "--index", small]
    assert (
        listed(run(*query, "--commercial")) == listed(run(*query, "--style", "Serif")) == ["Sunny"]
    )
    assert listed(run(*query, "--text", "日本")) == []


def test_similar_tags_and_show(run, small):
    assert "Sunny" not in listed(run("similar", "sunny", "--json", "--index", small))
    assert (
        json.loads(run("tags", "furious", "--json", "--index", small).out)["tags"][0]["tag"]
        == "angry"
    )
    assert "did you mean Sunny" in run("show", "Suny", "--index", small).err


def test_a_preview_sets_the_users_text(run, tmp_path):
    def ink(*options):
        assert run(*DEMO, "--preview", tmp_path / "p.png", *options).code == 0
        return (np.asarray(Image.open(tmp_path / "p.png").convert("L")) < 100).sum()

    assert ink() > 50_000
    assert ink("--on-disk", "--text", "Hi") < ink("--on-disk", "--text", "Hi there, and welcome")


def test_version(run):
    assert run("--version").out.startswith("fontsearch 0.")


def test_a_terminal_that_lacks_a_names_letters(run, tmp_path):
    table = write_records(tmp_path / "a.jsonl", [{"name": "桜", "tags": ["happy", "cute", "soft"]}])
    run("index", table, "--out", tmp_path)
    command = [sys.executable, "-m", "fontsearch", *DEMO, "--index", tmp_path]
    assert b"happy" in subprocess.check_output(
        command, env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )


@pytest.mark.parametrize("command", [("query", "--emotion", "calm"), ("similar", "Lora")])
def test_a_preview_replaces_a_persons_picture_only_when_told(run, tmp_path, command):
    picture = tmp_path / "mine.png"
    picture.write_bytes(b"a drawing")
    refused = run(*command, "--top", 1, "--preview", picture)
    assert (refused.code, refused.out, picture.read_bytes()) == (2, "", b"a drawing")
    assert run(*command, "--top", 1, "--preview", picture, "--overwrite").code == 0
    assert run(*command, "--top", 2, "--preview", picture).code == 0


def test_show_pictures_a_shortlist(run, tmp_path):
    heights = []
    for fonts in (["Lora"], ["Lora", "Oswald Bold", "Rye"]):
        outcome = run("show", *fonts, "--text", "Cider", "--preview", tmp_path / "list.png")
        assert outcome.code == 0 and outcome.out.count("Licence") == len(fonts)
        with Image.open(tmp_path / "list.png") as picture:
            heights.append(picture.height)
    assert heights[1] > heights[0] + 300
