import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st


@pytest.mark.parametrize(
    "spellings",
    [
        "fish dish|Fish Dishes!|fish-dish|FISH_DISH|ｆｉｓｈ　ｄｉｓｈ|“fish”, dish…|fish/dish",
        "sci-fi|sci fi|scifi|Sci‑Fi|sci–fi",
        "handwritten|hand-written|hand written|hand\u00adwritten",
        "lighthearted|light-hearted|light hearted",
        "old-fashioned|old fashioned|oldfashioned",
        "sans serif|Sans-Serifs|sansserif",
        "superhero|super heroes|super-hero|superheroes",
        "fairy tale|fairy-tales|fairytales",
        "unhappy|un-happy",
        "non-formal|nonformal|non formal",
        "Valentine's Day|valentine’s day|valentines day",
        "café|cafe|cafe\u0301|CAFÉS",
        "1930s|1930's|1930S",
        "3d|3D|3-D",
        "child|children|children's",
        "wolf|wolves",
        "cookie|cookies",
        "party|parties",
        "woman|women",
        "black and white|black & white|black-and-white",
    ],
)
def test_spelling_does_not_matter(vectors, spellings):
    first, *others = spellings.split("|")
    assert vectors.mean(first) is not None
    for other in others:
        assert np.array_equal(vectors.mean(other), vectors.mean(first)), other


@pytest.mark.parametrize(
    ("word", "other"),
    [
        ("news", "new"),
        ("glasses", "glass"),
        ("sans", "san"),
        ("blues", "blue"),
        ("1930s", "1930"),
        ("carpet", "car pet"),
        ("notable", "no table"),
        ("informal", "in formal"),
        ("darkroom", "dark room"),
    ],
)
def test_words_that_only_look_alike_stay_apart(vectors, word, other):
    assert vectors.similarity(word, other) < 0.9


@pytest.mark.parametrize(
    ("phrase", "wanted", "negated"),
    [
        ("elegant, not formal", "elegant", "formal"),
        ("not formal, elegant", "elegant", "formal"),
        ("not formal but elegant", "elegant", "formal"),
        ("not formal - elegant", "elegant", "formal"),
        ("no serifs", "", "serif"),
        ("without frills or curls", "", "frill curl"),
        ("isn’t very scary", "", "scary"),
        ("ISNT SCARY", "", "scary"),
        ("a non-formal wedding", "wedding", "formal"),
        ("a no-frills wedding", "wedding", "frill"),
        ("a clutter-free poster", "poster", "clutter"),
        ("neither cute nor playful", "", "cute playful"),
        ("anything but boring", "", "boring"),
        ("calm rather than cold", "calm", "cold"),
        ("nothing formal for my wedding", "wedding", "formal"),
        ("not for kids", "", "kid"),
        ("not only cute but also bold", "cute bold", ""),
        ("not without charm", "charm", ""),
        ("nothing but trouble", "trouble", ""),
        ("I can't wait for the party", "party", ""),
        ("No! Wonderful!", "wonderful", ""),
        ("nonsense", "nonsense", ""),
    ],
)
def test_negation(vectors, phrase, wanted, negated):
    terms = [term for term in vectors.terms(phrase) if not term.filler]
    assert " ".join(term.words[0] for term in terms if not term.negated) == wanted
    assert " ".join(term.words[0] for term in terms if term.negated) == negated


def test_terms_keep_their_text_and_name_what_is_unknown(vectors):
    terms = vectors.terms("The Hand-Written Zzyqx Dishes")
    assert [(term.text, term.words, term.filler, term.unknown) for term in terms] == [
        ("The", ("the",), True, False),
        ("Hand-Written", ("handwritten",), False, False),
        ("Zzyqx", (), False, True),
        ("Dishes", ("dish",), False, False),
    ]


@given(st.text() | st.text("ab-_'& ,not悲しくないｶﾞー\u3099\u0301"))
def test_any_text_can_be_read(vectors, text):
    for term in vectors.terms(text):
        assert term.text
        assert (term.vector is None) == (not term.words)
        assert not (term.filler and term.negated)
