import pytest
from fontTools.otlLib.builder import buildStatTable

from fontsearch.fontfiles.reading import read_data
from tests.support.fonts import edited, make_font


@pytest.mark.parametrize(
    ("stated", "style", "weight", "family"),
    [
        ("Ray Thin", "Regular", 400, "Ray"),
        ("Ray Thin", "Bold", 700, "Ray"),
        ("Ray Thin Medium", "Regular", 500, "Ray Medium"),
        ("Ray Light", "Regular", 300, "Ray Light"),
        ("Ray Black", "Regular", 400, "Ray Black"),
    ],
)
def test_an_instance_is_not_named_after_its_variable_fonts_default(stated, style, weight, family):
    font = edited(
        make_font(stated, style, weight=weight),
        lambda tables: buildStatTable(tables, [{"tag": "wght", "name": "Weight"}]),
    )
    assert read_data(font, "").faces[0].family == family


@pytest.mark.parametrize(("family", "weight"), [("Ray Hairline", 100), ("Ray", 400)])
def test_a_weight_of_250_is_read_from_the_names(family, weight):
    assert read_data(make_font(family, weight=250), "").faces[0].file.weight == weight


def read_as(file_name, font):
    [face] = read_data(font, file_name).faces
    return face.family, face.file.style, face.file.weight, face.file.italic


@pytest.mark.parametrize("hidden", [".\x7f", "☞"])
@pytest.mark.parametrize("file_name", ["Ray-Bold.woff2", "Ray_Bd.woff2", "Ray-bold-webfont.woff"])
def test_a_web_font_that_hides_its_name_goes_by_its_files(hidden, file_name):
    font = make_font(hidden, "\x7f", weight=700, characters="a")
    assert read_as(file_name, font) == ("Ray", "Bold", 700, False)


@pytest.mark.parametrize(
    ("file_name", "style", "weight", "expected"),
    [
        ("Ray Bold Italic.otf", "Regular", 400, ("Bold Italic", 700, True)),
        ("ray-italic.otf", "Light", 300, ("Italic", 400, True)),
        ("Ray-Bold.otf", "Bold", 160, ("Bold", 700, False)),
        ("Ray-Bold.otf", "Medium", 500, ("Medium", 500, False)),
        ("Ray-Bold.otf", "Outline", 400, ("Outline", 400, False)),
        ("not so bold.otf", "Regular", 400, ("Regular", 400, False)),
        ("Ray.otf", "Regular", 900, ("Regular", 900, False)),
    ],
)
def test_a_style_that_the_tables_misstate(file_name, style, weight, expected):
    font = make_font("Ray", style, weight=weight, characters="a")
    assert read_as(file_name, font) == ("Ray", *expected)
