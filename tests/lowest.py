"""Use every dependency once, through the commands.

`make lowest` runs this file with each direct dependency at the lowest version that pyproject.toml
allows. `make test` does not collect it.
"""

import json
import tomllib
from importlib.metadata import version
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.version import Version

from fontsearch.storage import bundled
from tests.support.fonts import make_font
from tests.support.pages import made_up_families
from tests.support.serving import serving
from tests.support.site import Site

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))[
    "project"
]
EXTRAS = PROJECT["optional-dependencies"]
SRT = "1\n00:00:00,000 --> 00:00:02,000\nWhat a wonderful café, I’m so happy!\n"


@pytest.fixture
def done(run, tmp_path, monkeypatch):
    """Like `run`, in a scratch folder, for a command that must succeed. Gives what it printed."""
    monkeypatch.chdir(tmp_path)

    def call(*args):
        outcome = run(*args)
        assert outcome.code == 0, outcome.err
        return outcome.out

    return call


@pytest.fixture
def recording(shared):
    return next((shared / "speech-emotion" / "emodb").glob("03a05Nd.*"))


@pytest.mark.parametrize("line", PROJECT["dependencies"] + EXTRAS["speech"] + EXTRAS["web"])
def test_the_lower_bound_is_what_is_installed(line):
    wanted = Requirement(line)
    [bound] = [each.version for each in wanted.specifier if each.operator == ">="]
    if not wanted.marker or wanted.marker.evaluate():
        assert Version(version(wanted.name)) == Version(bound)


def test_help_and_mistakes(run, done):
    assert "--emotion" in done("query", "--help")
    assert run("query", "--top", "many").code == 2


def test_search(done):
    answer = done("query", "--emotion", "happy", "--phrase", "fish dish", "--json")
    assert len(json.loads(answer)["results"]) == 10
    assert "OFL" in done("query", "--phrase", "お祭り", "--on-disk", "--preview", "a.png")
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")
    assert json.loads(done("similar", "Bangers", "--json"))["results"]
    assert "happy" in done("tags", "cheerful")


def test_index_and_export(done):
    Path("tags.csv").write_text('name,tags\nHarbour,"calm, ocean, gentle"\n')
    Path("made.otf").write_bytes(make_font(kind="otf"))
    done("index", "tags.csv", "made.otf", bundled("fonts") / "bangers.woff2", "--out", "own")
    done("export", "--index", "own", "--out", "all.csv")
    assert all(name in Path("all.csv").read_text("utf-8") for name in ("Harbour", "Bangers"))


def test_own_vectors(done):
    pytest.importorskip("gensim")
    Path("tags.csv").write_text('name,tags\nHarbour,"calm, ocean, gentle"\n')
    Path("words.txt").write_text("calm 1 0\nocean 0 1\ngentle 1 1\n")
    done("index", "tags.csv", "--vectors", "words.txt", "--out", "own")
    assert "Harbour" in done("query", "--phrase", "ocean", "--index", "own")


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "We walked down to the harbour and waited. "),
        ("ja", "今日は天気が良いので散歩に行きます。"),
    ],
)
def test_wrap(done, language, text):
    Path("a.txt").write_text(text * 3, "utf-8")
    lines = done("wrap", "a.txt", "--lang", language).splitlines()
    assert len(lines) > 2 and "".join(lines).replace(" ", "") == (text * 3).replace(" ", "")


@pytest.mark.parametrize("out", ["out.ass", "out.vtt", "out.json"])
def test_caption_subtitles(done, out):
    Path("talk.srt").write_text(SRT, "cp1252")
    done("caption", "talk.srt", "--out", out)
    assert "café" in Path(out).read_text("utf-8")


def test_caption_a_recording(done, recording):
    done("caption", recording, "--lang", "de", "--out", "out.json")
    assert "befindet" in Path("out.json").read_text("utf-8")


def test_serve(recording):
    with serving() as client:
        assert "<html" in client.get("/").text
        assert client.get("/openapi.json").json()["paths"]
        assert len(client.get("/api/search?emotion=sad&top=3").json()["results"]) == 3
        assert client.get("/api/search?top=many").is_client_error
        cues = client.post("/api/captions/read?name=a.srt", content=SRT).json()["cues"]
        files = {"job": json.dumps({"cues": cues}), "recording": ("a.opus", recording.read_bytes())}
        assert client.post("/api/captions/listen", files=files).json()["cues"][0]["font"]


def test_crawl_and_download(done):
    with Site(made_up_families(3)) as site:
        done("crawl", "--start-url", site.start_url, "--delay", 0, "--out", "crawl")
        assert len(Path("crawl/fonts.jsonl").read_text("utf-8").splitlines()) == 3
        done("download", "Family 0", "--index", "crawl", "--out", "files")
    assert list(Path("files").glob("*.ttf"))
