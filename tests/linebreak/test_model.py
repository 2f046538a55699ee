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


JAPANESE_BREAKS = """
    雨がようやく上がったので、|私たちは港まで歩きました。
    駅の近くに新しい店ができたと聞いて、|友達と一緒に行ってみました。
    今日は時間があまりないので|大事なところだけ説明します
    設定の画面を開いてから|右上のボタンを押してください
    昨日は一日中家にいましたが、|今日は朝から出かけています。
    この方法はとても簡単ですが|時間がかかるという問題があります
    もし分からないことがあれば|いつでも私に聞いてください
    皆さんこんにちは。|今日は写真の撮り方を紹介します。
    野菜を小さく切ったら|鍋に入れて十分ほど煮ます
    電車が遅れていたため、|会議に間に合いませんでした。
    子供の頃に住んでいた町には|大きな図書館がありました
    結果を表にまとめると|次のようになります
"""


@pytest.mark.parametrize("whole", [False, True])
def test_japanese_breaks_between_clauses_and_seldom_elsewhere(whole):
    table = [row.split("|") for row in JAPANESE_BREAKS.split()]
    made = [(row, wrap("".join(row), "ja", 18, whole)) for row in table]
    assert [lines for row, lines in made if not set(offsets(row)) <= set(offsets(lines))] == []
    with_more = [lines for row, lines in made if lines != row]
    assert len(with_more) <= 4, with_more


@pytest.mark.parametrize(("bare", "width", "floor"), [(False, 43, 0.77), (True, 41, 0.71)])
def test_english_breaks_match_a_subtitler_on_held_out_talks(shared, bare, width, floor):
    hits = total = 0
    for talk in read_talks(shared, "en"):
        if (talk.source, talk.fold) == ("google", 0):
            lines = (talk.bare() if bare else talk).lines[:150]
            made, wanted = set(offsets(wrap(" ".join(lines), "en", width))), set(offsets(lines))
            hits, total = hits + len(made & wanted), total + len(made) + len(wanted)
    assert 2 * hits / total > floor
