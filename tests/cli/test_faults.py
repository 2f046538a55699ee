"""A command that is killed, or that fills the disk, leaves what was stored whole."""

import multiprocessing
import os
import resource
import shutil
import subprocess
import sys
import time

import pytest

from fontsearch import Index
from fontsearch.indexing import scanning
from fontsearch.storage import bundled
from tests.support.indexes import RECORDS, write_records

# Dies without any clean-up just before its n-th rename, which is when files take their places.
DYING = """
import os, sys
from fontsearch.cli import main
left = int(sys.argv[1])
def watch(event, _):
    global left
    if event == "os.rename" and (left := left - 1) < 0:
        os._exit(9)
sys.addaudithook(watch)
main(sys.argv[2:])
"""
NEW = [{"name": "Axolotl", "tags": ["salamander", "pond", "amphibian"]}]


def fontsearch(*args, die_at=10**6, limit=None):
    command = [sys.executable, "-B", "-c", DYING, str(die_at), *map(str, args)]
    restrict = limit and (lambda: resource.setrlimit(limit[0], (limit[1], limit[1])))
    return subprocess.run(command, capture_output=True, text=True, preexec_fn=restrict)


@pytest.mark.parametrize("in_library", [False, True])
def test_a_failed_index_leaves_the_earlier_one(run, tmp_path, in_library):
    folder = None if in_library else tmp_path / "out"
    out = [] if in_library else ["--out", folder]
    run("index", write_records(tmp_path / "old.jsonl"), *out)
    new = write_records(tmp_path / "new.jsonl", NEW)
    full = fontsearch("index", new, *out, limit=(resource.RLIMIT_FSIZE, 2000))
    assert full.returncode == 1 and len(full.stderr.splitlines()) == 1
    assert run("index", write_records(tmp_path / "none.jsonl", []), *out).code == 1
    assert "Axolotl" not in [font.name for font in Index.open(folder)]
    for rename in range(2 if in_library else 1):
        assert fontsearch("index", new, *out, die_at=rename).returncode == 9
        assert Index.open(folder).find("Sunny").tags["happy"] == 1
    assert run("index", new, *out).code == 0 and Index.open(folder).find("Axolotl")


@pytest.mark.parametrize(
    ("command", "name"),
    [(["export", "--out"], "fonts.csv"), (["query", "--emotion", "sad", "--preview"], "sad.png")],
)
def test_an_output_is_never_half_written(run, tmp_path, command, name):
    run("index", write_records(tmp_path / "a.jsonl", RECORDS), "--out", tmp_path)
    args = [*command, tmp_path / name, "--index", tmp_path]
    assert run(*args).code == 0
    earlier = (tmp_path / name).read_bytes()
    run("index", write_records(tmp_path / "a.jsonl", NEW), "--out", tmp_path)
    assert fontsearch(*args, limit=(resource.RLIMIT_FSIZE, 100)).returncode == 1
    assert not list(tmp_path.glob(".draft*"))
    assert fontsearch(*args, die_at=0).returncode == 9
    assert (tmp_path / name).read_bytes() == earlier


@pytest.mark.skipif(sys.platform != "linux", reason="needs a working memory cap")
@pytest.mark.parametrize(
    "command", [["index", "huge.csv", "--out"], ["caption", "huge.srt", "--out"]]
)
def test_input_past_a_limit_is_refused_under_a_memory_cap(tmp_path, command):
    with (tmp_path / command[1]).open("wb") as file:
        file.truncate(8 << 30)
    args = command[0], tmp_path / command[1], command[2], tmp_path / "out.ass"
    refused = fontsearch(*args, limit=(resource.RLIMIT_DATA, 1 << 30))
    assert refused.returncode == 1 and "over the limit" in refused.stderr


@pytest.fixture
def many_fonts(tmp_path):
    (tmp_path / "fonts").mkdir()
    for path in sorted(bundled("fonts").glob("[a-c]*.woff2"))[:14]:
        shutil.copy(path, tmp_path / "fonts")
    return tmp_path / "fonts"


def test_killing_a_run_that_reads_fonts_frees_the_folder(many_fonts, tmp_path):
    out = tmp_path / "out"
    command = [sys.executable, "-m", "fontsearch", "index", many_fonts, "--out", out]
    with subprocess.Popen(command) as process:
        while process.poll() is None and not any(out.glob("fonts/*.woff2")):
            time.sleep(0.005)
        process.kill()
    subprocess.run(command, check=True, timeout=120)
    assert len(Index.open(out)) == 14


@pytest.mark.skipif(multiprocessing.get_start_method() != "fork", reason="patches a worker")
def test_a_font_that_crashes_its_reader_is_skipped(run, many_fonts, tmp_path, monkeypatch):
    real, deadly = scanning.read_path, (many_fonts / "anton.woff2").resolve()
    monkeypatch.setattr(scanning, "read_path", lambda p: os._exit(1) if p == deadly else real(p))
    outcome = run("index", many_fonts, "--out", tmp_path / "out")
    assert "anton.woff2: crashes" in outcome.err and len(Index.open(tmp_path / "out")) == 13
