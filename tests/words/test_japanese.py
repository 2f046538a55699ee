from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fontsearch.packs import Pack
from fontsearch.storage import bundled
from fontsearch.words import glosses
from fontsearch.words.japanese import segment


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("悲しい", "sad"),
        ("悲しかった", "sad"),
        ("かなしそう", "sad"),
        ("嬉しい", "happy"),
        ("怒り", "anger"),
        ("怒っています", "angry"),
        ("驚いた", "surprised"),
        ("怖い", "scary"),
        ("かわいい", "cute"),
        ("ｶﾜｲｲ", "cute"),
        ("切ない", "sad"),
        ("結婚式", "wedding"),
        ("魚料理", "fish"),
        ("高級感のある", "luxury"),
        ("ホラー映画", "horror"),
        ("レトロな感じのフォント", "retro"),
        ("悲しいかもしれない", "sad"),
    ],
)
def test_meaning(vectors, text, english):
    (term,) = [term for term in vectors.terms(text) if not term.filler]
    assert english in term.words
    assert not term.negated
    assert vectors.similarity(text, english) > 0.6


@pytest.mark.parametrize(
    ("text", "negated"),
    [
        ("悲しくない", ["悲しくない"]),
        ("悲しくはありません", ["悲しく"]),
        ("怒っていない", ["怒っていない"]),
        ("フォーマルではない", ["フォーマル"]),
        ("上品だけどフォーマルじゃない", ["フォーマル"]),
        ("上品でフォーマルすぎない", ["フォーマル"]),
        ("堅すぎず上品", ["堅すぎず"]),
        ("派手でも地味でもない", ["派手", "地味"]),
        ("飾りのない結婚式", ["飾り"]),
        ("sci-fiではない", ["sci-fi"]),
        ("悲しくなくはない", []),
        ("つまらない", []),
    ],
)
def test_negation(vectors, text, negated):
    assert [term.text for term in vectors.terms(text) if term.negated] == negated


def test_segments_have_dictionary_forms_and_parts_of_speech():
    assert [(word.text, word.base, word.part) for word in segment("寿司を食べました。OK")] == [
        ("寿司", "寿司", "noun"),
        ("を", "を", "function"),
        ("食べました", "食べる", "verb"),
        ("。OK", "。OK", "other"),
    ]


def test_an_unknown_name_is_not_cut_into_words(vectors):
    assert [term.text for term in vectors.terms("ピカチュウが好き") if term.unknown] == [
        "ピカチュウ"
    ]


@given(st.text("悲しくないではもアｶﾞﾟーっ々\u3099 a。"))
def test_segments_join_to_the_text(text):
    assert "".join(word.text for word in segment(text)) == text


def test_size():
    assert bundled("japanese.safetensors").stat().st_size < 4e6


def test_format_1_still_opens():
    path = Path(__file__).parents[1] / "samples" / "glosses-1.safetensors"
    table = glosses.Glosses(Pack(path, glosses.KIND, glosses.FORMAT, ""))
    assert list(table.starting("魚料理店")) == [
        ("魚", "n", 0, ("fish",)),
        ("魚料理", "n", 4, ("fish dish", "seafood")),
    ]
