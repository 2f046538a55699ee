import json

import pytest

from fontsearch.errors import FontsearchError
from fontsearch.indexing import tables
from fontsearch.indexing.tables import read_table

EXPECTED = {"Café Noir": {"warm": 0.5, "round": 1}, "NA": {"cold": 0.25}}
LONG = "name,tag,weight\nCafé Noir,warm,0.5\nCafé Noir,round,1\nNA,cold,0.25\n"


def read(tmp_path, name, content, encoding="utf-8"):
    (tmp_path / name).write_bytes(content.encode(encoding))
    warnings = []
    return read_table(tmp_path / name, warnings.append), warnings


@pytest.mark.parametrize(
    ("name", "content", "encoding"),
    [
        ("a.csv", LONG, "utf-8-sig"),
        ("a.CSV", LONG.replace("\n", "\r"), "cp1252"),
        ("a.txt", LONG.replace(",", "\t").replace("\n", "\r\n"), "utf-16"),
        ("a.csv", LONG.replace(",", ";").replace(".", ","), "utf-8"),
        (
            "a.csv",
            "My fonts, 2026\n\n" + LONG.replace("\n", "\n,,\n").replace("name", " NAME "),
            "utf-8",
        ),
        (
            "a.csv",
            "Font,Tag,Weight\nCafé Noir,Warm,50%\nCafé Noir,round,100%\nNA,cold,25%",
            "utf-8",
        ),
        ("a.csv", 'name,tags\nCafé Noir,"warm:0.5, round"\nNA,cold:0.25\n', "utf-8"),
        (
            "a.csv",
            "Café Noir,,/Feel/Warm,50\nCafé Noir,,/Feel/Round,100\n"
            "NA,,/Quality/Drawing,80\nNA,,/Feel/Cold,25",
            "utf-8",
        ),
        (
            "a.csv",
            "name,tag,Score\nCafé Noir,warm,０．５\nCafe\u0301 Noir,round,1\nNA,cold,.25",
            "utf-8",
        ),
        ("a.csv", "name,tag 1,tag 2\nCafé Noir,warm:0.5,round\nNA,cold:0.25,\n", "utf-8"),
        ("a.csv", "name,weight,tags\nCafé Noir,700,warm:0.5、round\nNA,400,cold:0.25\n", "utf-8"),
        ("a.jsonl", json.dumps([{"name": n, "tags": t} for n, t in EXPECTED.items()]), "utf-8"),
        ("a.json", json.dumps(EXPECTED), "utf-16"),
        ("a.json", json.dumps([{"Name": n, "Tags": t} for n, t in EXPECTED.items()]), "utf-8"),
        (
            "a.json",
            "\n\n".join(json.dumps({"name": n, "tags": t}) for n, t in EXPECTED.items()),
            "utf-8",
        ),
    ],
)
def test_files_as_people_save_them(tmp_path, name, content, encoding):
    fonts, warnings = read(tmp_path, name, content, encoding)
    assert {font.name: font.tags for font in fonts} == EXPECTED
    assert ["was assumed" in each for each in warnings] == [True] * (encoding == "cp1252")


@pytest.mark.parametrize(
    "row",
    [
        "{broken",
        "[]",
        '{"tags": ["a"]}',
        '{"name": "X"}',
        '{"name": "X", "tags": 3}',
        '{"name": "X", "tags": [null]}',
        '{"name": "X", "tags": {"a": 2}}',
        '{"name": "X", "tags": ["a"], "commercial": "perhaps"}',
        '{"name": "X", "tags": ["a"], "files": [3]}',
    ],
)
def test_a_bad_row_is_reported_with_its_place_and_skipped(tmp_path, row):
    fonts, [warning] = read(tmp_path, "a.jsonl", f'\n{row}\n{{"name": "Good", "tags": ["a"]}}')
    assert [font.name for font in fonts] == ["Good"] and "a.jsonl: line 2:" in warning


@pytest.mark.parametrize("row", ["X,a,lots", "X,a,7", "X,a,nan", "X,a,1,extra", ",a,1"])
def test_a_bad_spreadsheet_row_changes_no_other(tmp_path, row):
    fonts, [warning] = read(tmp_path, "a.csv", f"title\n{LONG}\n{row}\n")
    assert {font.name: font.tags for font in fonts} == EXPECTED and "row 7:" in warning


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "one,two\n1,2", "no header"),
        ("a.csv", 'name,tags\nX,"open\n', "quotation mark"),
        ("a.json", '[{"name": ', "not valid JSON"),
        ("a.json", '{"format": 2, "fonts": []}', "upgrade"),
        ("a.xlsx", "", "not a kind of file"),
    ],
)
def test_a_bad_file_names_its_cause(tmp_path, name, content, cause):
    with pytest.raises(FontsearchError, match=cause):
        read(tmp_path, name, content)


def test_a_file_over_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(tables.FILE_LIMIT + 1)
    with pytest.raises(FontsearchError, match="limit of 512 MB"):
        read_table(tmp_path / "huge.csv", print)


def test_every_font_gets_an_id_of_its_own(tmp_path):
    rows = [{"name": "A!"}, {"name": "A?"}, {"name": "B", "id": "a"}, {"name": "a!"}]
    fonts, _ = read(tmp_path, "a.json", json.dumps([row | {"tags": ["x"]} for row in rows]))
    assert [(font.name, font.id) for font in fonts] == [("A!", "a-2"), ("A?", "a-3"), ("B", "a")]


@pytest.mark.parametrize("name", ["2024-header", "2025", "2025-axes-column"])
def test_googles_layouts(shared, name):
    fonts = read_table(shared / f"font-tags/google-{name}.csv", pytest.fail)
    tags = next(font.tags for font in fonts if font.name == "ABeeZee")
    assert len(fonts) > 1700 and tags["calm"] == 0.916 and "wordspace" not in tags


@pytest.mark.parametrize(
    "content",
    [
        "name;tags\nPier;misty:0,75, grey:1,0, 3d, quiet=0,5",
        "name;tags\nPier;misty (0,75),grey,3d,quiet (0,5)",
        'name,tags\nPier,"misty:75%, grey; 3d | quiet: 50 %"',
        'name,tags\nPier,"misty:0.75, grey" ,,3d,quiet:0.5',
        "name,tags,,\nPier,misty:0.75,grey,3d,quiet:0,5",
        "name\ttags\nPier\tmisty:0,75\tgrey\t\t3d\tquiet:0,5",
        'Font,Name,Tags,Keywords\npier.otf,Pier,"misty:0.75, grey","3d, quiet:0.5"',
        'family,font,tags\nPier,Pier Bold,"misty:0.75, grey, 3d, quiet:0.5"\nFamily,Font,Tags',
    ],
)
def test_typed_lists_of_tags(tmp_path, content):
    [font], warnings = read(tmp_path, "a.csv", content)
    assert (font.name, warnings) == ("Pier", [])
    assert font.tags == {"misty": 0.75, "grey": 1, "3d": 1, "quiet": 0.5}


def test_a_record_with_two_spellings_of_a_field(tmp_path):
    record = {"name": "Pier", "font": "pier.otf", "tags": ["grey"], "keywords": "misty, 16:9"}
    [font], _ = read(tmp_path, "a.json", json.dumps([record]))
    assert (font.name, list(font.tags)) == ("Pier", ["grey", "misty", "16:9"])


@pytest.mark.parametrize(
    ("row", "cause"), [("Pier,misty,Ada,,,sad", "more cells"), ("Pier,misty:75,Ada", "weight 75")]
)
def test_a_row_is_never_half_read(tmp_path, row, cause):
    fonts, [warning] = read(tmp_path, "a.csv", f"name,tags,author\n{row}")
    assert not fonts and "row 2" in warning and cause in warning


def test_an_open_quotation_mark_does_not_swallow_rows(tmp_path):
    with pytest.raises(FontsearchError, match=r"row 2.*quotation mark"):
        read(tmp_path, "a.csv", 'name,tags\nPier,"misty, grey\nDune,"dry, warm"\n')


def test_bad_json_is_named_by_its_line(tmp_path):
    with pytest.raises(FontsearchError, match=r"a\.json: line 3: is not valid JSON \(.*comma"):
        read(tmp_path, "a.json", '[\n{"name": "雨雨雨雨雨雨", "tags": ["a"]},\n]\n\n')


def test_json_lines_may_end_in_commas(tmp_path):
    fonts, warnings = read(tmp_path, "a.jsonl", '{"name": "A", "tags": ["a"]},\n' * 2)
    assert [font.name for font in fonts] == ["A"] and not warnings


@pytest.mark.parametrize(
    "cell", ["a" + " " * 200_000 + "b:x" * 200, "[" * 100_000 + "a" * 400], ids=["spaces", "nested"]
)
def test_a_monstrous_cell_costs_only_its_row(tmp_path, cell):
    fonts, [warning] = read(tmp_path, "a.csv", f"name,tags\nA,{cell}\nB,warm\n")
    assert [font.name for font in fonts] == ["B"] and "row 2: has a name or a tag" in warning


def test_a_name_has_a_limit_of_rows(tmp_path):
    rows = [f"A,tag {number}\n" for number in range(1001)]
    assert len(read(tmp_path, "a.csv", "".join(["name,tag\n", *rows[1:]]))[0][0].tags) == 1000
    with pytest.raises(FontsearchError, match="has 1,001 rows for 'A'"):
        read(tmp_path, "a.csv", "".join(["name,tag\n", *rows]))


@pytest.mark.parametrize("weights", [("700", "400", "100"), ("Bold", "Extra Light", "Medium")])
def test_a_fonts_own_weight_is_not_a_tags(tmp_path, weights):
    table = "Font,Weight,Tag\nA,{},warm\nA,{},round\nB,{},cold\n".format(*weights)
    fonts, warnings = read(tmp_path, "a.csv", table)
    assert [font.tags for font in fonts] == [{"warm": 1, "round": 1}, {"cold": 1}] and not warnings


def test_a_file_that_is_a_loop_of_links_keeps_its_row(tmp_path):
    (tmp_path / "loop.ttf").symlink_to("loop.ttf")
    [font], _ = read(tmp_path, "a.csv", "name,tags,files\nA,warm,loop.ttf\n")
    assert font.files[0].path == str(tmp_path / "loop.ttf")
