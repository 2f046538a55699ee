"""Briefs as people type them, on the bundled catalogue."""

import io
import json
import shutil

import numpy as np
import pytest

from fontsearch import Filters, Index
from fontsearch.briefs.sentences import sentences
from fontsearch.errors import UsageError
from fontsearch.indexing.build import build_index
from fontsearch.indexing.sourcefiles import CATALOGUE
from fontsearch.storage import bundled
from tests.support.indexes import listed, names, write_records
from training.briefs.scoring import FOLDER, acceptable, read_cases
from training.glyphs.evaluate import against_ratings


@pytest.fixture(scope="module")
def index():
    return Index.open(CATALOGUE)


def weight(hits, word):
    return np.mean([hit.file.look.tags.get(word, 0) for hit in hits])


def test_quality_floor(index):
    cases = read_cases(FOLDER / "tune.tsv", index)
    found = np.array([acceptable(index, case, 5) for case in cases])
    assert found.any(1).mean() > 0.9 and found.mean() > 0.6


@pytest.mark.parametrize(
    ("typed", "title"),
    [
        ("Work Sans", "Work Sans"),
        ("worksans", "Work Sans"),
        ("the merriweather font", "Merriweather"),
        ("meriweather", "Merriweather"),
        ("Lemon", "Lemon"),
        ("news cycle font", "News Cycle"),
        ("fira sns", "Fira Sans"),
        ("Permanent Marker", "Permanent Marker"),
        ("oswald bold", "Oswald Bold"),
        ("Roboto - Bold", "Roboto Bold"),
        ("bebas", "Bebas Neue"),
        ("さわらび明朝", "Sawarabi Mincho"),
    ],
)
def test_a_name_finds_its_font_first(index, typed, title):
    assert index.search(phrase=typed)[0].title == title


def test_every_name_finds_its_font_first(index):
    every = [font.name for font in index][::7]
    assert [hits[0].name for hits in index.search_many([{"phrase": n} for n in every], 1)] == every


def test_an_everyday_word_is_not_taken_for_a_name(index):
    assert index.read("a log cabin rental in the woods").like == []
    assert index.search("sad", "lemon")[0].name != "Lemon"
    likes = [index.read(word, with_emotion=True).like for word in ("tomorrow", "Inter", "fraunces")]
    assert likes == [[], ["Inter"], ["Fraunces"]]


@pytest.mark.parametrize("face", ["Frutiger", "Lora", "Gill Sans", "Rubik"])
@pytest.mark.parametrize(("change", "word"), [("bolder", "bold"), ("narrower", "narrow")])
def test_like_a_face_but_changed(index, face, change, word):
    alike, changed = (
        index.search(phrase=f"like {face}{rest}", top=5) for rest in ("", f" but {change}")
    )
    assert alike[0].name != face and alike[0].tags[0].tag == f"like {face}"
    assert weight(changed, word) > weight(alike, word) + 0.1
    assert abs(weight(changed, "sans serif") - weight(alike, "sans serif")) < 0.35


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("Hi! We bake. It's small", ["Hi", "We bake", "It's small"]),
        ("like Mrs. Eaves, e.g. for St. Ives, est. 1931", None),
        ("not too\r\nloud now\n- bold\nBest,\nLora", ["not too loud now", "- bold", "Best, Lora"]),
        ("和菓子屋です。上品に", ["和菓子屋です", "上品に"]),
    ],
)
def test_sentences(text, parts):
    assert sentences(text) == (parts or [text])


def test_a_pasted_message_is_read_for_what_it_asks(index):
    reading = index.read(
        "Hello Oswald! We are a bookshop in Shrewsbury, and we have zero money for this. Our sign "
        "is in Verdana at the moment and everyone hates it. We'd like to seem warm and "
        "literary. Nothing childish, please. Thanks,\nLora"
    )
    assert (reading.like, reading.unlike, reading.corrections) == ([], ["Verdana"], {})
    assert {"warm", "literary"} <= set(reading.tags) and "childish" in reading.refused
    assert not {"slashed zero", "childish"} & set(reading.tags)


@pytest.mark.parametrize(
    ("brief", "letters"),
    [
        ("retro sign for a shop called Tiệm Bánh Ngọt", "ệọ"),
        ("playful logo for the cafe Уют", "Уют"),
        ("A spooky poster. The text is in Czech.", "řě"),
    ],
)
def test_a_briefs_names_and_language_can_be_written(index, brief, letters):
    able = set(names(index.browse(len(index), Filters(text=letters))))
    assert set(names(index.search(phrase=brief))) <= able


@pytest.mark.parametrize(
    "refusal",
    [
        "Please avoid:\n- Comic Sans\n- Papyrus",
        "Dislikes: Comic Sans, Papyrus",
        "Please avoid Comic Sans, Papyrus",
        "No Comic Sans or Papyrus.",
        "No gavels or Comic Sans or Papyrus.",
    ],
)
def test_all_of_a_list_is_refused(index, refusal):
    reading = index.read(f"Logo for a law firm.\n{refusal}")
    assert (reading.like, reading.unlike) == ([], ["Comic Sans", "Papyrus"])


def test_qualities_in_a_list_are_refused_too(index):
    assert {"playful", "handwritten"} <= set(index.read("Avoid: playful, handwritten").refused)


def test_a_signature_asks_for_no_letters(index):
    assert index.read("A horror poster. Best, Nguyễn").letters == ""


def test_a_typo_may_have_a_capital_but_a_name_is_left(index):
    reading = index.read("a Haloween poster for Celine in Herefordshire")
    assert reading.corrections == {"Haloween": "halloween"}


def test_a_borrowed_word_asks_for_no_letters(index):
    assert index.read("avoid the café cliché").letters == ""


def test_latin_with_accents_is_no_other_script(index):
    for hits in (
        index.search(phrase="plain sans that supports Polish", top=100),
        index.search(phrase="plain sans", top=100, filters=Filters(script="vietnamese")),
    ):
        assert sum(name.startswith("Noto Sans ") for name in names(hits)) < 5


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_brief_on_standard_input(run, monkeypatch, encoding):
    def piped(text):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode(encoding))))
        return run("query", "--phrase", "-", "--json")

    assert json.loads(piped('Make it "elegant"!\n').out)["reading"]["tags"][0] == "elegant"
    assert "over the limit" in piped("あ" * 9000).err


def test_a_refused_face_and_its_stand_ins_are_set_aside(index):
    found = names(index.search(phrase="casual comic lettering, anything but Comic Sans", top=50))
    assert "Comic Neue" not in found


def test_the_reading_is_told(run):
    outcome = run("query", "--phrase", "elegent, like Didot, not too formal, qxzjq", "--json")
    reading = json.loads(outcome.out)["reading"]
    assert (reading["like"], reading["corrections"]) == (["Didot"], {"elegent": "elegant"})
    assert "formal" in reading["refused"] and reading["unknown"] == ["qxzjq"]
    assert "like Didot" in outcome.err and "read 'elegent' as elegant" in outcome.err


def test_one_latin_takes_one_place_unless_its_script_is_asked_for(index):
    assert not any(hit.font.same_latin_as for hit in index.search(phrase="book serif", top=300))
    by_filter = index.search(phrase="plain sans", top=20, filters=Filters(script="tamil"))
    by_brief = index.search(phrase="a plain sans that supports Tamil", top=5)
    assert "Noto Sans Tamil" in names(by_filter)
    assert all("tamil" in hit.font.scripts for hit in by_brief)


def test_a_users_own_fonts_answer_briefs(tmp_path):
    (tmp_path / "fonts").mkdir()
    for name in ("rye", "inter", "eb-garamond", "jetbrains-mono", "great-vibes", "anton"):
        shutil.copy(bundled(f"fonts/{name}.woff2"), tmp_path / "fonts")
    build_index([tmp_path / "fonts"], tmp_path / "index")
    own = Index.open(tmp_path / "index")
    briefs = {
        "saloon sign": "Rye",
        "instead of Helvetica": "Inter",
        "like Crimson Text": "EB Garamond",
        "for my terminal": "JetBrains Mono",
        "copperplate script": "Great Vibes",
        "condensed headlines": "Anton",
    }
    assert {brief: own.search(phrase=brief)[0].name for brief in briefs} == briefs
    assert own.similar("Oswald")[0].name == "Anton"


def test_a_font_named_as_a_tag_does_not_take_the_word_over(tmp_path):
    rows = [{"name": name, "tags": ["calm", "plain", "clean"]} for name in ("Plain", "sans")]
    (tmp_path / "a.json").write_text(json.dumps(rows))
    build_index([tmp_path / "a.json"], tmp_path / "index")
    own = Index.open(tmp_path / "index")
    assert own.read("plain sans serif").like == own.read("rounded sans").like == []
    assert own.search(phrase="plain")[0].tags[0].tag == "name"


def test_a_table_of_tags_answers_briefs(tmp_path):
    build_index([write_records(tmp_path / "a.jsonl")], tmp_path / "index")
    table = Index.open(tmp_path / "index")
    briefs = {"seafood restaurant": "Harbour", "storm": "Storm", "like Helvetica": "Office"}
    assert {brief: table.search(phrase=brief)[0].name for brief in briefs} == briefs


def test_similar_starts_from_a_classic_a_style_or_a_file(run, index, tmp_path):
    assert "EB Garamond" in names(index.similar("Garamond", 3))
    assert weight(index.similar("Lato Bold"), "bold") > weight(index.similar("Lato"), "bold") + 0.1
    copy = shutil.copy(bundled("fonts/unifrakturmaguntia.woff2"), tmp_path / "mine.woff2")
    outcome = run("similar", copy, "--json", "--top", 3, "--preview", tmp_path / "like.png")
    assert "UnifrakturCook" in listed(outcome) and (tmp_path / "like.png").is_file()


def test_one_forgiving_look_up(index):
    assert index.find("jetbrains").name == "JetBrains Mono"
    assert index.find("Big Shoulders Display").name == "Big Shoulders"
    with pytest.raises(UsageError, match=r"did you mean .*EB Garamond"):
        index.find("Garamond")
    with pytest.raises(UsageError, match="did you mean Montserrat"):
        index.find("Monserrat")


def test_the_catalogue_as_a_table(index):
    frame = index.to_frame()
    assert {"font", "tag", "weight", "origin"} <= set(frame.columns)
    assert {"model-labelled", "measured", "predicted"} <= set(frame.origin)


def test_agreement_with_the_crowd_does_not_fall(shared):
    assert against_ratings(shared) >= 0.48
