import msgspec
import numpy as np
import pytest

from fontsearch.fontfiles.reading import read_data, read_path
from fontsearch.glyphs import MODEL_NUMBER
from fontsearch.glyphs.model import MODEL, NotLettersError, predict_look
from fontsearch.glyphs.picture import drawable, is_japanese
from fontsearch.glyphs.vocabulary import PAPER_WORDS, SCALES, WORDS
from fontsearch.records import Appearance
from indexes.labels.families import read_classics, read_family_labels
from indexes.labels.labels import first_pass
from tests.support.indexes import real_font


def face_of(name):
    return read_data(real_font(name), name).faces[0]


def look_of(face):
    return predict_look(face.data, face.file)


@pytest.mark.parametrize(
    ("word", "more", "less"),
    [
        ("angry", "bangers", "quicksand"),
        ("sad", "josefin-sans", "creepster"),
        ("fearful", "creepster", "la-belle-aurore"),
        ("happy", "chewy", "eb-garamond"),
        ("narrow", "anton", "rubik-mono-one"),
        ("bold", "dela-gothic-one", "zen-kurenaido"),
        ("playful", "mochiy-pop-one", "biz-udpgothic"),
    ],
)
def test_plain_differences_are_seen(word, more, less):
    assert look_of(face_of(more)).tags[word] > look_of(face_of(less)).tags[word] + 0.25


def test_a_look_is_complete():
    look = look_of(face_of("inter"))
    assert set(SCALES) <= set(look.tags) <= set(WORDS)
    assert np.linalg.norm(look.vector) == pytest.approx(1, abs=0.01)
    assert look.legibility > 0.8 > 0.6 > look_of(face_of("great-vibes")).legibility
    assert MODEL.stat().st_size < 7_000_000


@pytest.mark.parametrize(
    ("word", "has", "lacks"),
    [
        ("humanist sans", "source-sans-3", "orbitron"),
        ("old style", "eb-garamond", "abril-fatface"),
        ("didone", "abril-fatface", "eb-garamond"),
        ("formal script", "great-vibes", "permanent-marker"),
        ("rounded terminals", "fredoka", "archivo-black"),
        ("long text", "spectral", "monoton"),
    ],
)
def test_classes_and_uses_are_seen(word, has, lacks):
    assert look_of(face_of(has)).tags[word] > 0.5 > look_of(face_of(lacks)).tags.get(word, 0)


def test_a_look_says_which_model_saw_it():
    look = look_of(face_of("lora"))
    assert msgspec.json.decode(msgspec.json.encode(look), type=Appearance).model == MODEL_NUMBER
    assert look.craft > look_of(face_of("swanky-and-moo-moo")).craft
    old = msgspec.json.decode('{"tags": {}, "legibility": 1, "vector": []}', type=Appearance)
    assert old.craft is None
    assert old.model < MODEL_NUMBER


def test_which_letters_are_looked_at():
    assert is_japanese(face_of("yomogi").file.characters)
    assert not is_japanese(face_of("inter").file.characters)
    assert drawable("Hand 27", [ord("A"), ord("Z") + 1]) == "HAND "


@pytest.mark.parametrize("name", ["libre-barcode-39-text", "yarndings-12", "flow-block"])
def test_symbols_and_bars_are_left_out(shared, name):
    with pytest.raises(NotLettersError):
        look_of(read_path(shared / f"google-fonts/files/{name}.woff2").faces[0])


def test_a_variable_fonts_styles_differ(shared):
    regular, light, bold = map(look_of, read_path(shared / "google-fonts/files/oswald.woff2").faces)
    assert light.tags["bold"] < regular.tags["bold"] < bold.tags["bold"]


def test_the_labels_are_whole():
    labels = first_pass().values()
    assert sum(len(label.scales) == len(SCALES) + 1 for label in labels) > 1600


def test_the_family_labels_are_read():
    labels = read_family_labels()
    assert len(labels) > 1900
    doto = labels["doto"]
    assert [doto.tags[word] for word in ("digital display", "pixel", "signage")] == [1, 0.7, 0.4]
    assert doto.marked_words() == ["low contrast", "double-storey a", "single-storey g"]
    assert all(0 <= label.craft <= 1 for label in labels.values())
    helvetica = next(classic for classic in read_classics() if "Helvetica" in classic.names)
    assert helvetica.stand_ins["Arimo"] == helvetica.tags["neo grotesque"] == 1


def test_the_first_words_are_still_in_the_vocabulary():
    assert len(set(WORDS)) == len(WORDS)
    assert len(set(PAPER_WORDS) & set(WORDS)) == 143
