import json
import wave
import zipfile
from io import BytesIO
from urllib.parse import unquote

import numpy as np
import pytest

from fontsearch.web.pages import STATIC
from tests.captions.test_keeping import PASSING, SCRIPT, SPOKEN, events

EXAMPLE = (STATIC / "example.srt").read_text("utf-8")


def read(client, content, name="example.srt", **more):
    return client.post("/api/captions/read", params={"name": name, **more}, content=content)


def style(client, cues, **more):
    return client.post("/api/captions/style", json={"cues": cues, **more})


@pytest.fixture
def styled(catalogue):
    return style(catalogue, read(catalogue, EXAMPLE).json()["cues"]).json()


@pytest.mark.parametrize("kind", ["ass", "json"])
def test_it_saves_what_the_command_line_writes(catalogue, styled, run, tmp_path, kind):
    out = tmp_path / f"out.{kind}"
    assert run("caption", STATIC / "example.srt", "--out", out).code == 0
    saved = catalogue.post(f"/api/captions/save?format={kind}", json={"cues": styled["cues"]})
    assert saved.content == out.read_bytes()


def test_webvtt_comes_with_its_sheet_and_fonts(catalogue, styled):
    asked = {"format": "vtt", "name": '../My "Film"\r\n.srt'}
    saved = catalogue.post("/api/captions/save", params=asked, json={"cues": styled["cues"]})
    assert saved.headers["content-disposition"].endswith("''my-film-styled.zip")
    archive = zipfile.ZipFile(BytesIO(saved.content))
    assert archive.read("my-film-styled.vtt").startswith(b"WEBVTT")
    fonts = [name for name in archive.namelist() if name.endswith(".woff2")]
    assert len(fonts) == len(styled["faces"])
    assert all(font in archive.read("my-film-styled.css").decode() for font in fonts)


def test_saving_tells_of_a_character_that_no_font_draws(catalogue):
    cues = style(catalogue, [{"start": 0, "end": 1, "lines": ["Hello \U000f0abc"]}]).json()["cues"]
    saved = catalogue.post("/api/captions/save", json={"cues": cues})
    assert "draws \U000f0abc" in unquote(saved.headers["fontsearch-notes"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932"])
def test_a_file_reads_the_same_however_it_was_saved(catalogue, encoding):
    saved = EXAMPLE.replace("\n", "\r\n").encode(encoding)
    assert read(catalogue, saved).json()["cues"] == read(catalogue, EXAMPLE).json()["cues"]


def test_an_assumed_encoding_is_told_and_can_be_given(catalogue):
    saved = "00:00:01,000 --> 00:00:02,000\nWe met in 京都.".encode("euc-jp")
    assert "encoding cannot be told" in read(catalogue, saved).json()["error"]
    western = "00:00:01,000 --> 00:00:02,000\nThat café again.".encode("cp1252")
    [note] = read(catalogue, western).json()["notes"]
    assert "was assumed" in note
    given = read(catalogue, saved, encoding="euc-jp").json()
    assert (given["cues"][0]["lines"], given["notes"]) == (["We met in 京都."], [])
    assert "is not known" in read(catalogue, saved, encoding="klingon").json()["error"]


def test_each_cue_is_drawn_in_its_font(catalogue, styled):
    for cue, drawn in zip(styled["cues"], styled["drawn"], strict=True):
        assert styled["faces"][drawn["face"]]["name"] == cue["font"]
        assert ["".join(run["text"] for run in line) for line in drawn["lines"]] == cue["lines"]
    assert all(catalogue.get(face["source"]).is_success for face in styled["faces"])


@pytest.mark.parametrize(
    ("content", "status", "words"),
    [
        ("Dear diary", 422, "example.srt: holds no timed cues"),
        (bytes(range(256)) * 8, 422, "example.srt: "),
        ("00:00:01,000 --> 00:00:02,000\nHello\n\n" * 5001, 413, "5,000 cues"),
        ("not read --> at all\n" * 20_001, 413, "5,000 cues"),
    ],
    ids=["prose", "binary", "long", "far too long"],
)
def test_a_bad_file_is_explained(catalogue, content, status, words):
    answer = read(catalogue, content)
    assert (answer.status_code, words in answer.json()["error"]) == (status, True)


@pytest.mark.parametrize(
    ("change", "more", "words"),
    [
        ({"end": 0}, {}, "ends before it starts"),
        ({"lines": 3}, {}, "body: is broken"),
        ({"font": "No Such Font"}, {}, "is not in the index"),
        ({"emotion": {"happy": -1}}, {}, "not a set of probabilities"),
        ({}, {"frame": [1, 1]}, "frame 1x1"),
        ({}, {"fonts": {"bored": ["Lora"]}}, "no cue has that emotion"),
    ],
)
def test_a_bad_job_is_explained(catalogue, change, more, words):
    answer = style(catalogue, [{"start": 1, "end": 2, "lines": ["Hello"], **change}], **more)
    assert (answer.is_client_error, words in answer.json()["error"]) == (True, True), answer.text


def listen(client, cues, recording):
    files = {"job": json.dumps({"cues": cues}), "recording": ("take.wav", recording)}
    return client.post("/api/captions/listen", files=files)


def test_listening_judges_again_all_but_what_the_user_set(catalogue, styled):
    with wave.open(sound := BytesIO(), "wb") as file:
        file.setparams((1, 2, 16_000, 0, "NONE", ""))
        file.writeframes((8000 * np.sin(np.arange(6 * 16_000) / 12)).astype("<i2").tobytes())
    cues = styled["cues"][:2]
    cues[0]["emotion"] = {"sad": 1}
    heard = listen(catalogue, cues, sound.getvalue()).json()["cues"]
    assert [cue["origin"]["emotion_from"] for cue in heard] == ["corrected", "voice"]


def test_a_bad_recording_is_called_by_its_own_name(catalogue, styled):
    answer = listen(catalogue, styled["cues"], b"not a recording")
    assert answer.json()["error"].startswith("take.wav: cannot be read")


def test_signs_and_styles_come_through_the_page(catalogue):
    read = catalogue.post("/api/captions/read?name=a.ass", content=SCRIPT).json()
    kept = {key: read[key] for key in ("look", "source")}
    styled = catalogue.post("/api/captions/style", json={"cues": read["cues"], **kept}).json()
    assert len(styled["cues"]) == len(styled["drawn"]) == len(SPOKEN)
    job = {"cues": styled["cues"], **kept}
    assert events(catalogue.post("/api/captions/save", json=job).text) == [*PASSING, *SPOKEN]
    notes = catalogue.post("/api/captions/save?format=srt", json=job).headers["Fontsearch-Notes"]
    assert "1%20drawing" in notes
