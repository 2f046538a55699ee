"""The bundled models, which are also the samples of their formats."""

import numpy as np
import pytest

from fontsearch.errors import FontsearchError
from fontsearch.languages import language
from fontsearch.languages.units import FLUENT
from fontsearch.linebreak import wrap
from fontsearch.linebreak.model import Model, bundled_model
from fontsearch.storage import bundled
from training.linebreak.corpus import offsets, read_talks


def units_of(text, lang):
    splitter = language(lang).splitter(30)
    return splitter.push(text, FLUENT) + splitter.finish()


@pytest.mark.parametrize(
    ("lang", "text"),
    [("en", "So, what did we learn today? "), ("ja", "さて、今日は何を学びましたか")],
)
def test_scores_are_the_same_to_the_bit_in_a_batch_of_any_size(lang, text):
    units, model = units_of(text * 20, lang), bundled_model(lang)
    together = model.reader(30)(units)
    for size in (1, 2, 7):
        read = model.reader(30)
        parts = [read(units[start : start + size]) for start in range(0, len(units), size)]
        for expected, found in zip(together, zip(*parts, strict=True), strict=True):
            assert np.array_equal(np.concatenate(found), expected)


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_a_language_takes_under_nine_megabytes(lang):
    files = [f"linebreak-{lang}.onnx", *["linebreak-phrases.pack"] * (lang == "ja")]
    assert sum(bundled(name).stat().st_size for name in files) < 9_000_000


def test_a_damaged_model_is_reported(tmp_path):
    path = tmp_path / "model.onnx"
    path.write_bytes(bundled("linebreak-en.onnx").read_bytes()[:5000])
    with pytest.raises(FontsearchError, match="damaged; install fontsearch again"):
        Model(path)


def test_japanese_is_cut_into_bunsetsu():
    phrases = ["今日は", "冷房の", "効いた", "部屋で", "「新しい", "本」を", "読みました。"]
    assert [unit.text for unit in units_of("".join(phrases), "ja")] == phrases


def test_bunsetsu_offer_the_places_where_people_broke(shared):
    offered = []
    for talk in read_talks(shared, "ja"):
        places = set(offsets(unit.text for unit in units_of(talk.text, "ja")))
        offered += [end in places for end in offsets(talk.lines)]
    assert np.mean(offered) >= 0.94


@pytest.mark.parametrize(("bare", "width", "floor"), [(False, 43, 0.77), (True, 41, 0.71)])
def test_english_breaks_match_a_subtitler_on_held_out_talks(shared, bare, width, floor):
    hits = total = 0
    for talk in read_talks(shared, "en"):
        if (talk.source, talk.fold) == ("google", 0):
            lines = (talk.bare() if bare else talk).lines[:150]
            made, wanted = set(offsets(wrap(" ".join(lines), "en", width))), set(offsets(lines))
            hits, total = hits + len(made & wanted), total + len(made) + len(wanted)
    assert 2 * hits / total > floor
