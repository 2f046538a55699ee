"""Filters alone, each filter's values, and the characters that narrow a text."""

import json

import pytest

from fontsearch import Filters, Index, Query
from fontsearch.errors import UsageError
from fontsearch.fontfiles.coverage import draws
from fontsearch.indexing.sourcefiles import CATALOGUE
from fontsearch.search.alphabets import alphabet
from tests.support.characters import characters_of
from tests.support.fonts import ASCII, make_font
from tests.support.indexes import listed, names, real_font, write_records

ALL = 5000


@pytest.fixture(scope="module")
def index():
    return Index.open(CATALOGUE)


@pytest.fixture
def own(run, tmp_path):
    """An index of fonts with these characters besides ASCII."""

    def build(**extras):
        (tmp_path / "in").mkdir()
        for name, extra in extras.items():
            (tmp_path / f"in/{name}.ttf").write_bytes(make_font(name, characters=ASCII + extra))
        tags = ["happy", "calm", "ocean"]
        records = [{"name": n, "tags": tags, "files": [{"path": f"in/{n}.ttf"}]} for n in extras]
        run("index", write_records(tmp_path / "a.jsonl", records), "--out", tmp_path / "index")
        return tmp_path / "index"

    return build


def test_filters_alone_list_the_best_known_first(index, run):
    slabs = Filters(style="slab")
    hits = index.search(filters=slabs)
    known = [hit.font.popularity for hit in hits]
    assert known == sorted(known, reverse=True) and hits[0].title == "Roboto Slab"
    assert listed(run("query", "--style", "slab", "--json")) == names(hits)
    mixed = index.search_many([Query("sad"), Query()], filters=slabs)
    assert list(map(names, mixed)) == [names(index.search("sad", filters=slabs)), names(hits)]
    assert len(index.browse(ALL)) == len(index)
    assert run("query").code == 2


@pytest.mark.parametrize(("given", "weight"), [("600", 600), ("Extra-Light", 200), ("heavy", 900)])
def test_a_weight_finds_every_family_that_has_it_in_that_weight(index, given, weight):
    hits = index.browse(ALL, Filters(weight=given))
    assert set(names(hits)) == {f.name for f in index if weight in [e.weight for e in f.files]}
    hits += index.search("happy", filters=Filters(weight=given))
    assert {hit.file.weight for hit in hits} == {weight}
    assert hits[0].title.endswith(hits[0].file.style)


def test_a_weight_on_disk_is_that_file(index):
    hits = index.browse(ALL, Filters(weight="medium", on_disk=True))
    assert hits and all(hit.path and hit.file.weight == 500 for hit in hits)


def test_a_variable_file_gives_the_weights_between_its_instances(run, tmp_path):
    (tmp_path / "v.ttf").write_bytes(make_font("Flex", axes={"wght": (100, 400, 900)}))
    record = {"name": "Flex", "tags": ["happy", "calm", "ocean"], "files": [{"path": "v.ttf"}]}
    run("index", write_records(tmp_path / "a.jsonl", [record]), "--out", tmp_path / "index")
    [hit] = Index.open(tmp_path / "index").browse(9, Filters(weight="600", variable=True))
    assert (hit.file.style, hit.file.axes) == ("SemiBold", {"wght": 600})


def test_variable_and_designer(index):
    assert set(names(index.browse(ALL, Filters(variable=True)))) == {
        f.name for f in index if f.axes
    }
    assert "Geist" in names(index.browse(ALL, Filters(designer="briganti, ANDRES")))
    assert "Roboto" not in names(index.browse(ALL, Filters(designer="andersson")))


@pytest.mark.parametrize(
    ("style", "font"),
    [("humanist", "Open Sans"), ("Didone serif", "Bodoni Moda"), ("oldstyle", "EB Garamond")],
)
def test_classes_go_by_their_everyday_names(index, style, font):
    found = names(index.browse(10, Filters(style=style)))
    assert font in found and "Roboto" not in found


@pytest.mark.parametrize(
    ("given", "code"),
    [
        *[(each, "pl-Latn") for each in ("polish", "PL", "pl_PL", "Polski")],
        *[("zh-TW", "zh-Hant"), ("traditional chinese", "zh-Hant"), ("日本語", "ja-Jpan")],
        *[("sr", "sr-Cyrl"), ("sr-Latn-RS", "sr-Latn"), ("francais", "fr-Latn")],
    ],
)
def test_a_language_goes_by_name_or_code(given, code):
    assert alphabet(given).code == code


def test_a_language_needs_all_its_letters_in_both_cases(own):
    polish = "ąćęłńóśźż"
    folder = own(Whole=polish + polish.upper(), Small=polish, Short=polish[1:] + polish.upper())
    assert names(Index.open(folder).browse(9, Filters(language="polish"))) == ["Whole"]


def test_ideographs_are_credited_only_where_they_are_drawn(index):
    hits = index.browse(ALL, Filters(text="謹賀新年"))
    assert hits and all(draws(characters_of(hit.font, hit.file), "謹賀新年") for hit in hits)
    assert not {"ZCOOL KuaiLe", "Ma Shan Zheng", "Long Cang"} & set(names(hits))


@pytest.mark.parametrize(
    ("name", "value", "near"),
    [
        *[("style", "didon", "didone"), ("style", "qqq", "tags"), ("script", "greak", "greek")],
        *[("script", "polish", "language"), ("weight", "fat", "semibold"), ("weight", "7", "900")],
        *[("language", "polsh", "Polish"), ("designer", "rasmus anderson", "Rasmus Andersson")],
        ("source", "catalog", "catalogue"),
    ],
)
def test_an_unknown_value_names_the_near_ones(index, name, value, near):
    with pytest.raises(UsageError, match=f"^{name} '{value}'.*{near}"):
        index.browse(1, Filters(**{name: value}))


def test_sources(run, tmp_path):
    def found(*sources):
        return listed(run("query", "--top", ALL, "--json", *(f"--source={s}" for s in sources)))

    assert found("mine") == []
    (tmp_path / "work").mkdir()
    (tmp_path / "work/a.woff2").write_bytes(real_font("baloo-2"))
    records = [{"name": "Newt", "tags": ["happy", "calm", "ocean"]}]
    run("index", tmp_path / "work", write_records(tmp_path / "pond.jsonl", records))
    assert (found("work"), found("pond")) == (["Baloo 2"], ["Newt"])
    assert found("mine") == found("work", "pond") == ["Baloo 2", "Newt"]
    assert set(found("catalogue")) & {"Baloo 2", "Newt"} == {"Baloo 2"}
    [hit] = Index.open().search("sad", filters=Filters(source="work"))
    assert hit.path.is_relative_to(tmp_path)
    assert "did you mean pond" in run("query", "--source", "pnd").err


@pytest.mark.parametrize(
    ("text", "fonts", "narrowing"),
    [
        ("Hi, you!", "ABC", None),
        ("Hi é", "A", None),
        ("Hi, ♪!", "A", ("♪", 1, 3, "")),
        ("Hi, ★!", "ABC", ("★", 0, 3, "★")),
        ("★ Hi ♪", "A", ("★♪", 0, 3, "★")),
        ("Hi Ж", "", ("Ж", 0, 3, "")),
        ("★", "", ("★", 0, 3, "")),
    ],
)
def test_a_symbol_is_named_and_does_not_empty_the_results(own, run, text, fonts, narrowing):
    done = run("query", "--text", text, "--index", own(A="♪é", B="", C=""), "--json")
    told = json.loads(done.out)["narrowing"]
    assert (listed(done), told and tuple(told.values())) == (list(fonts), narrowing)
    assert ("3 without" in done.err) == bool(narrowing)
