from string import ascii_letters, ascii_uppercase, digits

import numpy as np
import pytest

from fontsearch.glyphs.fingerprint import latin_fingerprint, shared_letters
from fontsearch.glyphs.model import predict_look
from fontsearch.glyphs.vocabulary import GROUPS, MEASURED


def tags_of(face):
    return dict.fromkeys(MEASURED, 0) | predict_look(face.data, face.file).tags


@pytest.mark.parametrize(
    ("word", "has", "lacks"),
    [
        ("high contrast", "playfair-display", "black-ops-one"),
        ("low contrast", "quicksand", "abril-fatface"),
        ("vertical stress", "abril-fatface", "inter"),
        ("diagonal stress", "unifrakturmaguntia", "abril-fatface"),
        ("large x-height", "anton", "eb-garamond"),
        ("small x-height", "josefin-sans", "inter"),
        ("long ascenders", "eb-garamond", "anton"),
        ("single-storey a", "quicksand", "inter"),
        ("double-storey a", "eb-garamond", "cormorant-garamond"),
        ("single-storey g", "inter", "lora"),
        ("double-storey g", "source-sans-3", "nunito"),
        ("round dots", "nunito", "russo-one"),
        ("square dots", "russo-one", "nunito"),
        ("slashed zero", "atkinson-hyperlegible", "jetbrains-mono"),
        ("dotted zero", "jetbrains-mono", "atkinson-hyperlegible"),
        ("old-style figures", "playfair-display", "inter"),
    ],
)
def test_letter_forms_are_measured(face, word, has, lacks):
    assert tags_of(face(has))[word] > 0.5 > tags_of(face(lacks))[word]


def test_measured_words_come_in_degrees(face):
    contrasts = [
        tags_of(face(name))["high contrast"] for name in ("abril-fatface", "lora", "inter")
    ]
    heights = [tags_of(face(name))["large x-height"] for name in ("anton", "inter", "spectral")]
    assert contrasts[0] > contrasts[1] >= contrasts[2]
    assert heights[0] > heights[1] > heights[2]


def test_nothing_is_said_of_letters_that_a_font_lacks(face):
    of_lower_case = [w for w in MEASURED if w.endswith((" a", " g", "dots", "height", "ascenders"))]
    for capitals in (face("bungee"), face("cinzel"), face("lora", None, ascii_uppercase + digits)):
        assert not any(tags_of(capitals)[word] for word in of_lower_case)
    assert not tags_of(face("jetbrains-mono", None, ascii_letters))["dotted zero"]
    assert tags_of(face("abril-fatface", None, ascii_uppercase))["high contrast"] > 0.5


def test_a_font_of_kana_alone_keeps_its_width(face):
    kana = face("biz-udpgothic", None, "".join(map(chr, range(0x3041, 0x30FF))))
    whole = tags_of(face("biz-udpgothic"))
    assert tags_of(kana)["narrow"] == pytest.approx(whole["narrow"], abs=0.1)


def test_only_japanese_fonts_have_japanese_classes(face):
    assert tags_of(face("shippori-mincho"))["mincho"] > 0.5
    assert tags_of(face("lora")).keys().isdisjoint(GROUPS["japanese_classes"])


@pytest.mark.parametrize("name", ["inter", "biz-udpgothic"])
@pytest.mark.parametrize(
    ("word", "matrix"),
    [
        ("narrow", (0.6, 0, 0, 1, 0, 0)),
        ("wide", (1.4, 0, 0, 1, 0, 0)),
        ("slanted", (1, 0, 0.25, 1, 0, 0)),
    ],
)
def test_width_and_slant_follow_the_outlines(face, name, word, matrix):
    assert tags_of(face(name, matrix))[word] > tags_of(face(name))[word] + 0.25


def test_shared_letters_are_told_from_look_alikes(face):
    faces = [face(name) for name in ("inter", "noto-sans", "source-sans-3", "nunito")]
    faces += [face("noto-sans", (0.85, 0, 0, 0.85, 0, 0)), face("inter", (0.8, 0, 0, 1, 0, 0))]
    faces += [face(name, None, digits) for name in ("inter", "lora")]
    fingerprints = np.stack([latin_fingerprint(each.data, each.file) for each in faces])
    assert shared_letters(fingerprints).tolist() == [0, 1, 2, 3, 1, 5, 6, 7]
