import re
import tracemalloc
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fontsearch import LineBreaker
from fontsearch.errors import UsageError
from fontsearch.languages.units import NO_END, NO_START
from fontsearch.linebreak import text_width, wrap

TEXTS = {
    "en": "When the rain finally stopped, we walked down to the harbour and watched the boats "
    "come in. Nobody said a word, because there was nothing left to say. Then my brother "
    "started to laugh, and soon all of us were laughing with him.",
    "ja": "雨がようやく上がったので、私たちは港まで歩いて「ショッピングセンター」を眺めました。"
    "誰も何も言いませんでしたが、やがて弟が Google Maps を見ながら笑い出して、"
    "ちょっとだけコーヒーを飲むことになりました。",
    "fr": "Quand la pluie a cessé, nous sommes allés au port. Et alors ? Personne n'a rien dit !",
}
FRAGMENTS = [*" \n\r\t　、。「」ーっ.,?a1é", "\r\n", "\n\n", "\xa0", "👩‍👩‍👧", "e\u0301", "ｶﾞ"]
FRAGMENTS += ["the ", "because ", "Unquestionably", "今日は", "します", "データベース", "の"]
texts = st.sampled_from([*TEXTS.values()]) | st.lists(
    st.sampled_from(FRAGMENTS) | st.characters(), max_size=80
).map("".join)
langs = st.sampled_from([None, "en", "ja", "fr", "zh"])
widths = st.none() | st.integers(1, 70)


def fed(pieces, *args, **options):
    breaker = LineBreaker(*args, **options)
    return [line for piece in pieces for line in breaker.feed(piece)] + breaker.flush()


@given(texts, langs, widths, st.booleans(), st.lists(st.integers(0, 250)))
def test_the_cuts_between_pieces_never_matter(text, lang, width, whole, cuts):
    pieces = [text[a:b] for a, b in pairwise([0, *sorted(cuts), len(text) + 250])]
    expected = wrap(text, lang, width, whole)
    assert fed(pieces, lang, width, whole=whole) == expected
    assert fed(text, lang, width, whole=whole) == expected


@given(texts, langs, widths, st.booleans())
def test_no_character_is_lost_added_or_moved(text, lang, width, whole):
    lines = wrap(text, lang, width, whole)
    assert "".join("".join(lines).split()) == "".join(text.split())
    assert all(line and line == line.strip(" 　") and line.splitlines() == [line] for line in lines)


@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize(("lang", "sizes"), [("en", (9, 61)), ("ja", (7, 31)), ("fr", (9, 45))])
def test_lines_fit_and_keep_the_line_start_and_line_end_rules(lang, sizes, whole):
    for width in range(*sizes, 2):
        lines = wrap(TEXTS[lang], lang, width, whole)
        assert max(text_width(line, lang) for line in lines) <= width
        assert not any(line[0] in NO_START or line[-1] in NO_END for line in lines)
        if lang != "ja":
            assert " ".join(lines) == TEXTS[lang]


@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize("lang", ["en", "ja", "fr"])
def test_only_an_unbreakable_word_passes_the_width(lang, whole):
    address = "https://example.org/" + "x" * 300
    assert wrap(f"see {address} now", lang, 12, whole) == ["see", address, "now"]


def test_an_english_line_comes_out_as_soon_as_the_next_word_is_complete():
    breaker, waiting = LineBreaker("en", 32), []
    for word in TEXTS["en"].split():
        assert breaker.feed(word) == []
        if lines := breaker.feed(" "):
            assert lines == [" ".join(waiting)]
            waiting = []
        waiting.append(word)
    assert breaker.flush() == [" ".join(waiting)]


def test_a_japanese_line_waits_for_one_phrase_and_three_characters():
    breaker, text = LineBreaker("ja", 14), "雨がようやく上がったので、私たちは港まで歩きました"
    assert breaker.feed(text[:19]) == []
    assert breaker.feed(text[19]) == ["雨がようやく上がったので、"]


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_the_detected_language_gives_the_same_lines_as_the_named_one(lang):
    assert wrap(TEXTS[lang]) == wrap(TEXTS[lang], lang)


@pytest.mark.parametrize("blank", ["\n\n", "\r\n\r\n", "\r\r", "\n \t\n", "\n\n\n\n", "\u2029"])
def test_a_blank_line_ends_a_paragraph_at_once(blank):
    breaker = LineBreaker()
    assert breaker.feed(f"in the{blank}") == ["in the"]
    assert breaker.feed(f"今日は{blank}") == ["今日は"]
    assert breaker.flush() == []


def test_a_single_line_end_is_a_space_only_between_latin_words():
    assert wrap("in\r\nthe   end", "fr") == ["in the end"]
    assert wrap("今日は\nApp\nEngine の話", "ja", whole=True) == ["今日はApp Engine の話"]


@pytest.mark.parametrize("lang", ["en", "ja", "fr"])
def test_a_no_break_space_breaks_only_as_a_last_resort(lang):
    assert wrap("aaaaaa 10\xa0km", "fr", 10) == ["aaaaaa", "10\xa0km"]
    lines = wrap("one two three four five six seven".replace(" ", "\xa0"), lang, 10)
    assert max(text_width(line, lang) for line in lines) <= 10


def test_other_languages_get_full_lines():
    assert wrap("un deux trois quatre cinq six", "fr", 13) == [
        "un deux trois",
        "quatre cinq",
        "six",
    ]
    assert wrap("tu fais quoi ? rien", "fr", 12) == ["tu fais", "quoi ? rien"]
    assert wrap("我们今天来谈，这个问题。", width=6) == ["我们今天来", "谈，这个问", "题。"]


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_a_wider_setting_gives_fewer_lines(lang):
    narrow, wide = {"en": (24, 60), "ja": (10, 30)}[lang]
    assert len(wrap(TEXTS[lang], lang, wide)) < 0.7 * len(wrap(TEXTS[lang], lang, narrow))


def test_whole_leaves_a_paragraph_that_fits_on_one_line():
    assert wrap("Yes. No. Well, maybe.", "en", whole=True) == ["Yes. No. Well, maybe."]


@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize(
    ("lang", "first", "second"),
    [
        ("en", "we walked ", "down to the harbour and watched the boats come in"),
        ("ja", "私たちは港の", "近くの店まで歩いて船が入るのを眺めました"),
    ],
)
def test_a_long_pause_brings_a_break(lang, first, second, whole):
    def first_line(pause):
        breaker = LineBreaker(lang, whole=whole)
        return (breaker.feed(first) + breaker.feed(second, pause=pause) + breaker.flush())[0]

    assert first_line(1.5) == first.strip()
    assert first_line(0.1) == first_line(0) == first_line(-1) != first.strip()


@pytest.mark.parametrize(("flag", "written"), [("filler", "uh "), ("false_start", "h-- ")])
def test_flagged_words_break_as_a_transcript_would_and_keep_their_text(flag, written):
    def lengths(word, **flags):
        breaker, lines = LineBreaker("en"), []
        for position, spoken in enumerate(re.findall(r"\w+ ", TEXTS["en"].lower())):
            lines += breaker.feed(spoken)
            lines += breaker.feed(word, **flags) if position % 5 == 3 else []
        assert word in " ".join(lines)
        return [len(line.split()) for line in lines]

    heard = {"filler": "my ", "false_start": "h'' "}[flag]
    assert lengths(heard, **{flag: True}) == lengths(written) != lengths(heard)


@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize(
    ("lang", "piece"), [("en", "and the red "), ("ja", "赤い山の"), ("ja", "亜")]
)
def test_memory_stays_flat_without_a_sentence_end(lang, piece, whole):
    breaker, sizes = LineBreaker(lang, whole=whole), []
    tracemalloc.start()
    for _ in range(4):
        breaker.feed(piece * (2500 // len(piece)))
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[-1] - sizes[1] < 150_000


@pytest.mark.parametrize("width", [0, -3, float("nan"), float("inf"), "42"])
def test_a_width_must_be_a_positive_number(width):
    with pytest.raises(UsageError, match="width"):
        LineBreaker("en", width)


def test_bytes_are_refused():
    with pytest.raises(UsageError, match="decode"):
        LineBreaker().feed(b"hello")
