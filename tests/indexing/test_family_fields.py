"""Popularity, stand-ins, coverage and the other facts of a family, through every stored form."""

import json

import msgspec
import pytest
from msgspec.structs import replace

from fontsearch import Filters, Index
from fontsearch.fontfiles.coverage import NATIONAL_SETS, national_set
from fontsearch.fontfiles.downloads import keep_faces
from fontsearch.fontfiles.reading import read_data
from fontsearch.glyphs import VECTOR_SIZE
from fontsearch.indexing.joining import across_sources, join
from fontsearch.records import Appearance, Font, FontFile
from fontsearch.search.frame import to_frame
from tests.support.fonts import make_font
from tests.support.indexes import names

LOOK = Appearance({"calm": 0.9, "high contrast": 0.8, "sad": 0.2}, 0.9, [0.1] * VECTOR_SIZE)
GUESS = replace(LOOK, estimated=True)
KNOWN = Font(
    name="Known",
    id="known",
    tags={"happy": 0.7},
    origins={"happy": "model-labelled"},
    files=[FontFile(look=LOOK), FontFile(style="Bold", weight=700, look=GUESS)],
    former_names=["Known Pro"],
    axes={"wght": (100, 900)},
    popularity=0.5,
    craft=0,
    stands_in_for={"Didot": 1},
    same_latin_as="Better Known",
    characters=[0x21, 0x7F],
    character_sets=["jis-x-0208-1"],
)
UNSEEN = Font(
    name="Unseen",
    id="unseen",
    tags={"serif": 1},
    origins={"serif": "site"},
    files=[FontFile(url="https://example.org/a.ttf")],
    unseen=True,
)


@pytest.fixture
def build(run, tmp_path):
    def indexed(source):
        if isinstance(source, list):
            (tmp_path / "fonts.json").write_bytes(msgspec.json.encode(source))
            source = tmp_path / "fonts.json"
        assert run("index", source, "--out", source.with_suffix("")).code == 0
        return Index.open(source.with_suffix(""))

    return indexed


@pytest.mark.parametrize("kind", ["json", "jsonl", "csv"])
def test_they_survive_an_export(run, build, tmp_path, kind):
    assert list(build([KNOWN, UNSEEN])) == [KNOWN, UNSEEN]
    export = tmp_path / f"again.{kind}"
    assert run("export", "--index", tmp_path / "fonts", "--out", export).code == 0
    assert list(build(export)) == [KNOWN, UNSEEN]


def test_a_persons_own_columns_of_those_names_are_passed_over(build, tmp_path):
    table = tmp_path / "mine.csv"
    table.write_text('name,tags,popularity,craft,characters\nA,"happy,cute,warm",532,good,228\n')
    [font] = build(table)
    assert (font.popularity, font.craft, font.characters) == (None, None, [])


def test_a_share_may_have_a_decimal_comma_or_a_percent_sign(build, tmp_path):
    table = tmp_path / "mine.csv"
    table.write_text("name;tags;popularity;craft\nA;happy,cute,warm;0,5;80%\n")
    [font] = build(table)
    assert (font.popularity, font.craft) == (0.5, 0.8)


def test_national_sets_have_their_standards_sizes():
    sizes = [len(national_set(name)) for name in NATIONAL_SETS]
    assert sizes == [2965, 3390, 3755, 3008, 5401, 7652, 2350]


def test_text_is_looked_up_in_national_sets_unless_the_file_was_read(build):
    read = [FontFile(look=LOOK, characters=[0x21, 0x7F])]
    index = build(
        [
            KNOWN,
            replace(KNOWN, name="Chinese", id="chinese", character_sets=["gb-2312-1"]),
            replace(KNOWN, name="Read", id="read", files=read),
        ]
    )

    def drawing(text):
        return sorted(names(index.search("calm", filters=Filters(text=text))))

    assert drawing("謹賀 A") == ["Known"] and drawing("这") == ["Chinese"]
    assert drawing("新年") == ["Chinese", "Known"] and drawing("A") == ["Chinese", "Known", "Read"]


def test_a_persons_copy_keeps_the_familys_facts():
    mine = Font(name="Known", files=[FontFile(path="a.ttf", characters=[65, 91], look=LOOK)])
    assert replace(join(KNOWN, mine), files=KNOWN.files) == KNOWN
    assert not join(UNSEEN, mine).unseen


def test_a_download_keeps_a_seen_look_and_drops_an_estimate(tmp_path):
    font = replace(KNOWN, files=[replace(file, url=file.style) for file in KNOWN.files])
    faces = [(s, read_data(make_font(style=s), s).faces[0]) for s in ("Regular", "Bold")]
    assert [file.look for file in keep_faces(font, faces, tmp_path).files] == [LOOK, None]


def test_the_frame_has_a_row_for_each_tag_with_its_origin():
    guessed = Font(name="Guessed", id="guessed", files=[FontFile(look=GUESS)])
    rows = json.loads(to_frame([KNOWN, UNSEEN, guessed]).to_json(orient="values"))
    assert rows[:5] == [
        ["Known", "happy", 0.7, "model-labelled", "known"],
        ["Known", "calm", 0.9, "predicted", "known"],
        ["Known", "high contrast", 0.8, "measured", "known"],
        ["Unseen", "serif", 1, "site", "unseen"],
        ["Guessed", "calm", 0.9, "estimated", "guessed"],
    ]
    assert list(to_frame([]).columns) == ["font", "tag", "weight", "origin", "id"]


def test_a_record_joins_its_own_download_whatever_it_said_of_the_licence():
    listed = FontFile(url="https://fonts.example/a.ttf", characters=[65, 91])
    record = Font(name="Harbour", files=[listed])
    downloaded = Font(name="Harbour", license="OFL-1.1", files=[listed])
    namesake = Font(name="Harbour", license="OFL-1.1", files=[FontFile(characters=[65, 91])])
    assert [font.license for font in across_sources([[record], [downloaded]])] == ["OFL-1.1"]
    assert [font.license for font in across_sources([[record], [namesake]])] == [None, "OFL-1.1"]
