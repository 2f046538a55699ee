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
