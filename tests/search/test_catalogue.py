"""What the bundled catalogue must keep doing when its labels, model or ranking change."""

from itertools import combinations, pairwise

import msgspec
import numpy as np
import pytest
from msgspec.structs import replace

from fontsearch import Filters, Index
from fontsearch.fontfiles.coverage import draws
from fontsearch.indexing.sourcefiles import CATALOGUE
from fontsearch.indexing.weights import fitted
from tests.support.indexes import names

EMOTIONS = ["happy", "angry", "sad", "fearful", "neutral"]


@pytest.fixture(scope="module")
def index():
    return Index.open(CATALOGUE)


def weight(hits, word):
    return np.mean([hit.file.look.tags.get(word, 0) for hit in hits])


def test_emotions_have_top_tens_of_their_own(index):
    tops = [set(names(index.search(emotion))) for emotion in EMOTIONS]
    assert all(len(first & second) <= 1 for first, second in combinations(tops, 2))


def test_neutral_is_of_a_regular_weight(index):
    assert sum(hit.file.weight == 400 for hit in index.search("neutral")) >= 8


def test_sad_is_frail_and_not_horror(index):
    hits = index.search("sad")
    assert weight(hits, "thin") > 0.6 and weight(hits, "horror") < 0.1


@pytest.mark.parametrize("emotion", EMOTIONS)
def test_the_phrase_still_matters(index, emotion):
    themes = ["wedding", "robot", "cowboy", "kindergarten", "medieval castle"]
    assert len({names(index.search(emotion, theme))[0] for theme in themes}) >= 4


@pytest.mark.parametrize("emotion", ["happy", "angry", "sad"])
@pytest.mark.parametrize(("phrase", "theme"), [("spaceship", "futuristic"), ("saloon", "western")])
def test_an_emotion_and_a_subject_both_show(index, emotion, phrase, theme):
    both, felt, meant = (
        index.search(*q, 5) for q in ((emotion, phrase), (emotion, None), (None, phrase))
    )
    assert weight(both, theme) > weight(felt, theme) and weight(both, emotion) > weight(
        meant, emotion
    )


def test_a_superfamily_takes_two_places_unless_it_is_named(index):
    def fells(phrase):
        return sum(name.startswith("IM Fell") for name in names(index.search(phrase=phrase)))

    assert (fells("inky seventeenth century letterpress"), fells("IM Fell") > 5) == (2, True)


def test_a_contradicting_phrase_gives_way(index):
    hits = index.search("angry", "wonderful")
    assert weight(hits, "angry") > 0.7 > 0.45 > weight(hits, "happy")


def test_a_mixture_moves_steadily(index):
    steps = [index.search({"happy": 10 - n, "sad": n}) for n in range(11)]
    leanings = [weight(hits, "sad") - weight(hits, "happy") for hits in steps]
    moves = np.diff(leanings) / (leanings[-1] - leanings[0])
    assert moves.min() > -0.04 and moves.max() < 0.35
    assert all(set(names(a)) & set(names(b)) for a, b in pairwise(steps))


@pytest.mark.parametrize("phrase", [*EMOTIONS, "school", "dripping", "newspaper", "pixel"])
def test_near_copies_move_down_but_none_is_dropped(index, phrase):
    hits = index.search(phrase=phrase)
    vectors = np.array([hit.file.look.vector for hit in hits])
    assert (vectors @ vectors.T >= fitted().near_copy + 0.002).sum(1).max() <= 2
    everything = names(index.search(phrase=phrase, top=len(index)))
    assert len(set(everything)) == len(index) and everything[:10] == names(hits)


def test_negation(index):
    plain, refused = (index.search(phrase=p) for p in ("elegant", "elegant, not formal"))
    assert weight(refused, "formal") < weight(plain, "formal") - 0.2
    assert weight(refused, "elegant") > 0.55
    assert weight(index.search(phrase="not formal"), "formal") < 0.1


def test_japanese_words_and_text(index):
    assert len(set(names(index.search("悲しい"))) & set(names(index.search("sad")))) >= 5
    assert all("japanese" in hit.font.scripts for hit in index.search(phrase="結婚式の招待状"))
    hits = index.search("happy", filters=Filters(text="結婚式、おめでとう！", on_disk=True))
    assert len(hits) >= 6 and all(draws(hit.file.characters, "結婚式") for hit in hits)


def test_scores_are_made_of_their_three_tags(index):
    for hit in index.search("happy=0.7,sad=0.3", "fish dish"):
        first, second, third = (tag.score for tag in hit.tags)
        assert first + second / 2 + third / 3 == pytest.approx(hit.score, abs=1e-6)


def test_similar_goes_by_the_letters(index):
    assert weight(index.similar("UnifrakturMaguntia", top=3), "blackletter") > 0.5


def test_monospace_is_measured(index):
    found = names(index.search("happy", top=200, filters=Filters(style="monospace")))
    assert "JetBrains Mono" in found and not [name for name in found if "Lexend" in name]


def test_a_printed_title_finds_its_font(index):
    assert all(index.find(hit.title) == hit.font for hit in index.search("happy", top=30))


def test_copies_are_judged_by_their_letters_and_not_their_names(run, tmp_path, index):
    def ranked(prefix):
        fonts = [
            replace(index.find(name), id="", name=prefix * (name != "Creepster") + name)
            for name in chosen
        ]
        table = tmp_path / f"{prefix}fonts.json"
        table.write_bytes(msgspec.json.encode(fonts))
        assert run("index", table, "--out", table.with_suffix("")).code == 0
        hits = Index.open(table.with_suffix("")).search("happy")
        return [name.removeprefix(prefix) for name in names(hits)]

    chosen = ["Chewy", "Pacifico", "Fredoka", "Coiny", "Gochi Hand", "Creepster"]
    assert ranked("ITC ") == ranked("")
    assert ranked("")[-1] == "Creepster"


def test_the_json_says_which_files_are_cut_down(index):
    found = [index.search(phrase=name)[0].to_json() for name in ("Limelight", "Playfair Display")]
    assert [(bool(each["file"]), each["preview"]) for each in found] == [
        (False, False),
        (True, True),
    ]
