import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fontsearch import Filters
from tests.support.indexes import names, toy_index

WORDS = [f"w{a}{b}" for a in "abcdefghij" for b in "abcdefghijklmnopqrtu"]


def literal(vectors, fonts, emotion, phrase):
    """Equations 1 to 4 of Nakamura et al."""
    v = lambda text: np.mean([vectors[word] for word in text.split()], axis=0)  # noqa: E731
    sim = lambda a, b: v(a) @ v(b) / np.linalg.norm(v(a)) / np.linalg.norm(v(b))  # noqa: E731
    total = sum(emotion.values())

    def s(tag):
        feeling = sum(p / total * sim(e, tag) for e, p in emotion.items()) if emotion else 1
        return feeling * (sim(phrase, tag) if phrase else 1)

    scores = {tag: s(tag) for tag in set().union(*fonts.values())}
    best = {name: sorted(map(scores.get, tags), reverse=True) for name, tags in fonts.items()}
    return {name: s1 + s2 / 2 + s3 / 3 for name, (s1, s2, s3, *_) in best.items()}


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    chance = np.random.default_rng(0)
    vectors = {word: chance.normal(size=6) * chance.uniform(0.2, 5) for word in WORDS}
    tags = [*WORDS[:150], *(f"{a} {b}" for a, b in chance.choice(WORDS, (30, 2)))]
    popularity = 1 / np.arange(1, len(tags) + 1)
    fonts = {
        f"f{n:04}": chance.choice(
            tags, chance.integers(3, 12), False, popularity / popularity.sum()
        ).tolist()
        for n in range(2500)
    }
    return vectors, fonts, toy_index(tmp_path_factory.mktemp("world"), vectors, fonts)


queries = st.tuples(
    st.dictionaries(st.sampled_from(WORDS), st.floats(0.01, 9), max_size=3),
    st.lists(st.sampled_from(WORDS), max_size=3).map(" ".join),
).filter(any)


@given(queries, st.sampled_from([1, 10, 60, 3000]))
def test_matches_the_literal_equations(world, query, top):
    vectors, fonts, index = world
    expected = literal(vectors, fonts, *query)
    hits = index.search(*query, top=top, method="paper")
    scores = [hit.score for hit in hits]
    assert scores == pytest.approx(sorted(expected.values(), reverse=True)[:top], abs=1e-5)
    assert scores[:60] == pytest.approx([expected[name] for name in names(hits[:60])], abs=1e-5)
    for hit in hits[:3]:
        first, second, third = (tag.score for tag in hit.tags)
        assert first + second / 2 + third / 3 == pytest.approx(hit.score, abs=1e-6)


@given(st.lists(queries, min_size=1, max_size=8), st.sampled_from(["paper", "default"]))
def test_a_batch_gives_what_single_searches_give(world, batch, method):
    index = world[2]
    found = index.search_many(batch * 20, method=method)
    for query, hits in zip(batch, found[-len(batch) :], strict=True):
        alone = index.search(*query, method=method)
        assert [hit.score for hit in hits] == pytest.approx([h.score for h in alone], abs=1e-6)


@given(queries, st.sampled_from([WORDS[0], WORDS[30], WORDS[140]]))
def test_a_filter_only_removes_fonts(world, query, style):
    _, fonts, index = world
    everything = index.search(*query, top=len(fonts), method="paper")
    expected = [name for name in names(everything) if style in fonts[name]][:10]
    assert names(index.search(*query, method="paper", filters=Filters(style=style))) == expected


def test_ties_go_by_id_and_weights_do_not_count(tmp_path):
    vectors = {"aa": [1, 0], "bb": [1, 1], "cc": [0, 1]}
    fonts = {f"f{n:03}": {"aa": (n + 1) / 400, "bb": 1, "cc": 1} for n in reversed(range(400))}
    hits = toy_index(tmp_path, vectors, fonts).search({"aa": 1}, method="paper")
    assert names(hits) == [f"f{n:03}" for n in range(10)]
    assert hits[0].score == pytest.approx(1 + 0.5**0.5 / 2)


def test_an_unknown_phrase_falls_back_to_equation_three(world):
    index = world[2]
    with_phrase = index.search({"waa": 1}, "zzzq", method="paper")
    assert names(with_phrase) == names(index.search({"waa": 1}, method="paper"))


def test_a_batch_takes_dictionaries_with_options_of_their_own(world):
    found = world[2].search_many([{"emotion": {"waa": 1}, "top": 2}, {"phrase": "wab"}], top=4)
    assert list(map(len, found)) == [2, 4]
    assert world[2].search_many([]) == []
