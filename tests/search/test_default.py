import numpy as np
import pytest

from fontsearch import Index
from fontsearch.indexing.build import build_index
from fontsearch.indexing.weights import fitted
from tests.support.indexes import RECORDS, names, toy_index, write_records


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tags")
    more = [
        {"name": "Gala", "tags": ["elegant", "formal", "graceful"]},
        {"name": "Picnic", "tags": ["elegant", "airy", "light-hearted"]},
        {"name": "Marvel", "tags": ["wonderful", "lovely", "fantastic"]},
        {"name": "Robot", "tags": ["inert", "impersonal", "objective"]},
        {"name": "Grin", "tags": ["happy", "fun", "friendly"]},
        {"name": "Chippy", "tags": ["happy", "fish", "food"]},
    ]
    build_index([write_records(folder / "fonts.jsonl", RECORDS + more)], folder)
    return Index.open(folder)


def test_two_negatives_never_make_a_positive(tmp_path):
    vectors = {"joy": [1, 0.2], "meal": [1, -0.2]}
    vectors |= {tag: [-1, n / 10] for n, tag in enumerate(["xa", "xb", "xc"])}
    vectors |= {tag: [1, 2 + n] for n, tag in enumerate(["ya", "yb", "yc"])}
    index = toy_index(
        tmp_path, vectors, {"opposed": ["xa", "xb", "xc"], "mild": ["ya", "yb", "yc"]}
    )
    assert names(index.search({"joy": 1}, "meal", method="paper"))[0] == "opposed"
    mild, opposed = index.search({"joy": 1}, "meal")
    assert (mild.font.name, opposed.score) == ("mild", pytest.approx(0, abs=1e-4))


def test_weights_count_and_pruning_stays_exact(tmp_path):
    chance = np.random.default_rng(1)
    vectors = {f"t{a}{b}": chance.normal(size=4) for a in "abcdef" for b in "abcdef"}
    fonts = {
        f"f{n:04}": {
            str(tag): chance.uniform(0.05, 1) for tag in chance.choice([*vectors], 6, False)
        }
        for n in range(1500)
    }
    index = toy_index(tmp_path, vectors, fonts)
    unit = {word: vector / np.linalg.norm(vector) for word, vector in vectors.items()}
    for word in vectors:
        best = [
            sorted(
                w * max(unit[word] @ unit[tag], 0) ** fitted().meaning_power
                for tag, w in tags.items()
            )[-3:]
            for tags in fonts.values()
        ]
        expected = sorted(np.array(best) @ [1 / 3, 1 / 2, 1], reverse=True)[:10]
        assert [hit.score for hit in index.search({word: 1})] == pytest.approx(expected, abs=1e-5)


def scored(hits):
    return [(hit.font.name, round(hit.score, 5)) for hit in hits]


@pytest.mark.parametrize("phrase", ["it is just a fish dish", "Fish-Dishes!", "fish, dish zzzq"])
def test_fillers_and_spelling_do_not_change_the_best_fonts(index, phrase):
    # The second to fourth nearly tie.
    best, *others = names(index.search("happy", phrase, 4))
    assert (best, set(others)) == ("Chippy", {"Grin", "Harbour", "Sunny"})


@pytest.mark.parametrize(
    ("label", "word"),
    [
        ("anger", "angry"),
        ("ANG", "angry"),
        ("joy", "happy"),
        ("hap", "happy"),
        ("sadness", "sad"),
        ("neu", "neutral"),
    ],
)
def test_classifier_labels(index, label, word):
    assert scored(index.search({label: 3})) == scored(index.search({word: 1}))


@pytest.mark.parametrize(
    ("emotion", "phrase", "winner"),
    [
        ("neutral", None, "Office"),
        ("angry", "wonderful", "Storm"),
        (None, "wonderful", "Marvel"),
        ("happy", "fish dish", "Chippy"),
        (None, "elegant", "Gala"),
        (None, "elegant, not formal", "Picnic"),
        ("悲しい", None, "Drizzle"),
    ],
)
def test_winners(index, emotion, phrase, winner):
    assert names(index.search(emotion, phrase))[0] == winner


def test_neighbours_by_meaning(index):
    assert names(index.similar("harbour", top=1)) == ["Chippy"]
    assert {tag.tag for tag in index.similar("Harbour")[0].tags} == {"fish", "food"}
    assert index.tags("furious")[0].tag == "angry"
    assert index.tags()[0][:2] == ("happy", 3)
