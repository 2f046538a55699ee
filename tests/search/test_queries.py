import pytest

from fontsearch.errors import UsageError
from fontsearch.search.queries import normalised


@pytest.mark.parametrize(
    "text",
    [
        "happy=0.75,sad=0.25",
        "happy = 3, sad = 1",
        "happy:75%;sad:25%",
        "happy=0,75,sad=0,25",
        "happy=3,sad",
        "happy=3 sad=1",
        "happy＝３、sad＝１",
        "happy=2,sad=1,happy=1",
    ],
)
def test_ways_to_write_a_mixture(text):
    assert normalised(text) == {"happy": 0.75, "sad": 0.25}


@pytest.mark.parametrize(
    "emotion",
    [
        "happy=",
        "=1",
        "happy=much",
        "happy=1=2",
        "happy 0.7",
        "happy=70%,sad=30",
        ["happy"],
        "happy=-1",
        "happy=nan",
        "happy=inf",
        "happy=0,sad=0",
        "happy,,sad",
        "happy=1e308,sad=1e308",
        "",
        {"happy": -1},
        {"happy": "1"},
    ],
)
def test_bad_emotions(emotion):
    with pytest.raises(UsageError, match="emotion"):
        normalised(emotion)
