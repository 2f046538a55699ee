import json
from base64 import b64decode
from io import BytesIO
from pathlib import Path

import pytest
from fontTools.ttLib import TTFont
from PIL import Image

from fontsearch import Index
from fontsearch.web import schemas
from tests.support.fonts import make_collection, make_font
from tests.support.serving import HAPPY, HOSTILE, SAD, indexed, serving


@pytest.mark.parametrize(
    ("address", "command"),
    [
        (
            "search?emotion=happy=0.7,sad=0.3&phrase=fish+dish&top=5",
            ["query", "--emotion", "happy=0.7,sad=0.3", "--phrase", "fish dish", "--top", 5],
        ),
        (
            "search?emotion=sad&phrase=tomorrow",
            ["query", "--emotion", "sad", "--phrase", "tomorrow"],
        ),
        ("search?emotion=&phrase=夏祭り&top=", ["query", "--phrase", "夏祭り"]),
        (
            "search?emotion=calm&emotion=sad&method=paper",
            ["query", "--emotion", "calm", "--emotion", "sad", "--method", "paper"],
        ),
        (
            "search?emotion=calm&style=serif&commercial=true&on_disk=1",
            ["query", "--emotion", "calm", "--style", "serif", "--commercial", "--on-disk"],
        ),
        (
            "search?emotion=calm&script=cyrillic&text=Ж",
            ["query", "--emotion", "calm", "--script", "cyrillic", "--text", "Ж"],
        ),
        ("similar?font=Lora&top=&on_disk=true", ["similar", "Lora", "--on-disk"]),
        ("similar?font=Helvetica", ["similar", "Helvetica"]),
        ("similar?font=Roboto+Bold", ["similar", "Roboto Bold"]),
        ("tags?word=spooky", ["tags", "spooky"]),
        ("tags?word=&top=", ["tags"]),
    ],
)
def test_answers_as_the_command_line_does(catalogue, run, address, command):
    printed = json.loads(run(*command, "--json").out)
    assert printed.get("results") or printed["tags"]
    assert catalogue.get(f"/api/{address}").json() == printed


def test_details_are_what_show_prints_and_the_faces(catalogue, run):
    details = catalogue.get("/api/font?font=lora").json()
    assert details.pop("faces")[0]["file_name"] == "Lora-Regular-Preview.ttf"
    assert details == json.loads(run("show", "Lora", "--json").out)


@pytest.mark.parametrize(
    ("address", "model"),
    [
        ("search?emotion=sad&faces=true", schemas.Results),
        ("similar?font=Lora&faces=true", schemas.Results),
        ("font?font=Lora", schemas.Details),
        ("tags?word=sea", schemas.Tags),
    ],
)
def test_the_description_fits_the_answers(catalogue, address, model):
    answer = catalogue.get(f"/api/{address}").json()
    assert model.model_validate(answer, strict=True).model_dump(exclude_unset=True) == answer


def test_openapi_lists_the_parameters_of_search(catalogue):
    search = catalogue.get("/openapi.json").json()["paths"]["/api/search"]["get"]
    parameters = {each["name"]: each["schema"] for each in search["parameters"]}
    assert {"emotion", "phrase", "style", "on_disk"} < set(parameters)
    assert parameters["top"]["maximum"] == 200


def test_every_result_has_a_file_or_a_picture(catalogue):
    answer = catalogue.get("/api/search?phrase=party+xqzzy&top=100&faces=true").json()
    assert answer["ignored"] == ["xqzzy"]
    here, away = (
        [result for result in answer["results"] if bool(result["file"]) == on_disk]
        for on_disk in (True, False)
    )
    assert catalogue.get(here[0]["face"]["source"]).content == Path(here[0]["file"]).read_bytes()
    for result in away:
        picture = Image.open(BytesIO(b64decode(result["face"]["picture"].partition(",")[2])))
        assert picture.convert("L").getextrema() == (0, 255)


@pytest.mark.parametrize(
    ("address", "status", "words"),
    [
        ("search", 400, "nothing to search for"),
        ("search?emotion=hapyy", 400, "did you mean happy"),
        ("search?emotion=happy=nan", 400, "give a number"),
        ("search?emotion=happy=-1", 400, "give a number"),
        ("search?emotion=happy&top=0", 400, "top: "),
        ("search?emotion=happy&top=201", 400, "200"),
        ("search?emotion=happy&top=ten", 400, "top: "),
        ("search?emotion=happy&method=best", 400, "'default' or 'paper'"),
        ("search?emotion=happy&on_disk=perhaps", 400, "on_disk: "),
        ("search?emotion=%ff%00", 400, "emotion"),
        pytest.param("search?phrase=" + "a" * 2001, 400, "2,000 characters", id="long phrase"),
        pytest.param("search?phrase=sea&text=" + "a" * 2001, 400, "2,000", id="long text"),
        pytest.param("search?phrase=" + "a" * 60_001, 414, "60,000 bytes", id="long address"),
        pytest.param("font?font=" + "a" * 301, 400, "300 characters", id="long name"),
        ("similar", 400, "font: field required"),
        ("similar?font=Lorra", 404, "did you mean Lora"),
        ("similar?font=fontsearch/data/fonts/lora.woff2", 404, "is not in the index"),
        ("tags?top=1000", 400, "200"),
        ("file?font=Lora&style=Unheard", 404, "is not on disk"),
        ("file?font=../fonts/lora.txt", 404, "is not in the index"),
    ],
)
def test_bad_requests_are_explained(catalogue, address, status, words):
    answer = catalogue.get(f"/api/{address}")
    assert (answer.status_code, words in answer.json()["error"]) == (status, True), answer.text


def test_a_name_stays_text_in_a_header(client):
    answer = client.get("/api/file", params={"font": HOSTILE})
    assert answer.headers["content-type"] == "font/woff2"
    assert answer.headers["content-disposition"] == (
        "attachment; filename*=UTF-8''Evilstyleimgsrcxonerrorwindowbroken1"
        "%E6%9B%B8%E4%BD%93-Regular.woff2"
    )


def test_the_terms_can_be_saved_whole(catalogue):
    answer = catalogue.get("/api/licence?font=Lora")
    assert answer.headers["content-disposition"].endswith("''Lora.LICENSE.txt")
    assert "PERMISSION & CONDITIONS" in answer.text


def test_a_picture_is_in_the_script_asked_for_or_says_that_it_is_not(catalogue):
    found = catalogue.get("/api/search?emotion=calm&script=arabic&faces=true").json()["results"]
    pictured = {each["name"]: each["face"] for each in found if each["face"]["picture"]}
    assert pictured
    for name, face in pictured.items():
        latin = catalogue.get("/api/font", params={"font": name}).json()["faces"]
        is_latin = face["picture"] in [each["picture"] for each in latin]
        assert is_latin == ("No picture in Arabic" in face["remarks"]), name


def test_a_web_font_is_unpacked_for_the_desktop(client):
    answer = client.get("/api/file?font=evil&desktop=true")
    assert answer.headers["content-disposition"].endswith(".ttf")
    assert TTFont(BytesIO(answer.content)).flavor is None


def test_each_face_of_a_collection_is_served_alone(tmp_path):
    (tmp_path / "pair.ttc").write_bytes(
        make_collection(make_font(), make_font(style="Bold", weight=700))
    )
    record = {"name": "Pair", "tags": HAPPY, "files": [{"path": "pair.ttc"}]}
    with serving(indexed(tmp_path, record, {"name": "Other", "tags": SAD})) as client:
        faces = client.get("/api/font?font=Pair").json()["faces"]
        served = [TTFont(BytesIO(client.get(face["source"]).content)) for face in faces]
    assert [font["OS/2"].usWeightClass for font in served] == [400, 700]


@pytest.mark.parametrize("fate", [Path.unlink, lambda path: path.write_text("a private note")])
def test_a_named_file_is_served_only_while_it_is_a_font(client, fate):
    fate(Path(client.get("/api/font?font=evil").json()["files"][0]["path"]))
    assert client.get("/api/file?font=evil").status_code == 404
    assert client.get("/api/font?font=evil").json()["faces"][0]["source"] is None


@pytest.mark.parametrize("address", ["/static/%2e%2e/app.py", "/static/..%2fapp.py", "/static/"])
def test_only_the_pages_own_files_are_served(catalogue, address):
    assert catalogue.get(address).status_code == 404


def test_a_download_goes_to_the_library_and_shows_at_once(client, foundry, home):
    def files():
        results = client.get("/api/search?emotion=happy").json()["results"]
        return {result["name"]: result["file"] for result in results}

    assert files()["Far Away"] is None
    assert client.get("/api/download?font=Far+Away").status_code == 405
    assert foundry.paths() == []
    [face] = client.post("/api/download?font=Far+Away").json()["faces"]
    assert foundry.paths() == ["/far.ttf"]
    assert client.get(face["source"]).content == make_font("Far Away")
    assert Path(files()["Far Away"]).parent == home / "fonts"
    assert Index.open().find("Far Away").files[0].path == files()["Far Away"]


def test_a_download_outlasts_the_server_and_is_no_namesakes(made, client, foundry, tmp_path):
    def saved(index):
        with serving(index) as again:
            return again.get("/api/font?font=Far+Away").json()["faces"][0]["save"]

    client.post("/api/download?font=Far+Away").raise_for_status()
    assert saved(made)
    (other := tmp_path / "other").mkdir()
    namesake = {"name": "Far Away", "tags": HAPPY, "files": [{"url": f"{foundry.origin}/b.ttf"}]}
    assert not saved(indexed(other, namesake, {"name": "Other", "tags": SAD}))


@pytest.mark.parametrize(
    ("font", "status", "words"),
    [("Gone", 502, "answered 404"), ("Only Tags", 404, "has no download address")],
)
def test_a_failed_download_says_why(client, font, status, words):
    answer = client.post("/api/download", params={"font": font})
    assert (answer.status_code, words in answer.json()["error"]) == (status, True)


def test_an_address_from_the_caller_is_never_fetched(client, foundry):
    assert client.post("/api/download", params={"font": foundry.start_url}).status_code == 404
    assert foundry.paths() == []


def test_a_variable_font_is_drawn_and_shortlisted_at_any_weight(tmp_path):
    (tmp_path / "flex.ttf").write_bytes(make_font("Flex", axes={"wght": (100, 400, 900)}))
    record = {"name": "Flex", "tags": HAPPY, "files": [{"path": "flex.ttf"}]}
    with serving(indexed(tmp_path, record, {"name": "Other", "tags": SAD})) as client:
        [found] = client.get("/api/search?weight=600&faces=true").json()["results"]
        asked = {"font": "flex", "style": found["style"]}
        [picked] = client.get("/api/shortlist", params=asked).json()["results"]
        assert picked["face"] == found["face"]
        assert found["face"]["axes"] == {"wght": 600}
        assert client.get(found["face"]["source"]).status_code == 200
