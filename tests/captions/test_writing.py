import base64
import json
import re
from io import BytesIO

import pysubs2
import pytest
from fontTools.ttLib import TTFont
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image, ImageChops, features

from fontsearch.captions import (
    Cue,
    Emphasis,
    Look,
    Markup,
    TimedWord,
    read_cues,
    style_cues,
    write_cues,
)
from fontsearch.captions.cue import clean_lines
from fontsearch.captions.formats.images import Painter
from fontsearch.captions.wordtimes import onsets
from fontsearch.errors import FontsearchError, UsageError
from fontsearch.fontfiles.reading import read_path
from fontsearch.glyphs import VECTOR_SIZE
from fontsearch.indexing.arrays import Settings
from fontsearch.indexing.build import write_index
from fontsearch.records import Appearance, Font
from fontsearch.search import Index
from tests.captions.conftest import WORDS
from tests.support.fonts import ASCII, make_font

SMALL = Look(frame=(480, 270))
TYPED = [r"{a, b} C:\new \N \h <3 a --> b", r"<i>x</i> &amp; {\an8} \{ \\", "00:01.0 --> 00:02.0"]


@pytest.fixture
def write(index, tmp_path):
    def call(cues, name, look=SMALL, **options):
        styled = style_cues(cues, index=index, look=look)
        write_cues(styled, tmp_path / name, index=index, look=look, **options)
        return tmp_path / name

    return call


@pytest.fixture
def burn(ffmpeg, tmp_path):
    """The frame that libass draws on black at a time, and its log."""

    def call(path, time=0.5, size=SMALL.frame):
        picture = "color=black:s={}x{},format=rgb24".format(*size)
        draw = f"setpts=PTS+{time}/TB,ass={path.name}"
        arguments = ["-f", "lavfi", "-i", picture, "-vf", draw, "-frames:v", 1, "frame.png"]
        log = ffmpeg("-v", "verbose", *arguments, cwd=tmp_path).stderr.decode()
        return Image.open(tmp_path / "frame.png").convert("L"), log

    return call


def ink(image):
    return image.point(lambda level: 255 * (level > 100))


def embedded(path):
    alphabet = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
    table = bytes.maketrans(bytes(range(33, 97)), alphabet)
    packed = ("".join(rows).encode() for rows in pysubs2.load(path).fonts_opaque.values())
    return [TTFont(BytesIO(base64.b64decode(data.translate(table) + b"=="))) for data in packed]


@pytest.mark.parametrize("name", ["a.ass", "a.srt", "a.vtt", "a.json"])
def test_round_trip(write, make_cues, name):
    cues = make_cues(*TYPED, "Two / short lines", ("最悪だ！", "angry"))
    cues[3].emphasis, cues[3].top = [Emphasis("i", "short", 3)], True
    back = read_cues(write(cues, name, Look()))
    assert [(c.start, c.end, c.spans(), c.top) for c in back] == [
        (c.start, c.end, c.spans(), c.top) for c in cues
    ]


PIECES = [*"{}\\<>&;/Nnhi1 -", "-->", "<i>", "&lt;", "0:00:01", "00:00:01,000", "2", "NOTE", "あ"]


@pytest.mark.parametrize("name", ["a.ass", "a.srt", "a.vtt"])
@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(lines=st.lists(st.lists(st.sampled_from(PIECES), max_size=6).map("".join), max_size=12))
def test_any_text_stays_text(index, tmp_path, name, lines):
    cues = [
        Cue(start=1, end=n + 2, lines=[t, t], font="Gothic")
        for n, t in enumerate(clean_lines(lines))
    ]
    write_cues(cues, tmp_path / name, index=index)
    assert [cue.lines for cue in read_cues(tmp_path / name)] == [cue.lines for cue in cues]


@pytest.mark.parametrize("name", ["a.srt", "a.vtt"])
def test_text_like_a_broken_cue_stays_text(index, tmp_path, name):
    lines = ["Split", "2", "00:00:04,000 - 00:00:06,000", "at 00:00:04,000 → now", "01:02:03.456"]
    write_cues([Cue(start=0, end=1, lines=lines, font="Gothic")], tmp_path / name, index=index)
    assert [cue.lines for cue in read_cues(tmp_path / name)] == [lines]


def test_ass_carries_static_renamed_subsets_with_their_licence(write, make_cues):
    path = write(make_cues(("Ab!", "happy"), ("No!", "angry"), ("Oh.", "sad")), "a.ass")
    fonts = embedded(path)
    families = [style.fontname for style in pysubs2.load(path).styles.values()]
    assert [font["name"].getDebugName(1) for font in fonts] == families
    assert not {"Cheer", "Rage", "Tears"} & set(families)
    assert set(map(chr, fonts[0].getBestCmap())) == set("Ab! ")
    assert all(font.flavor is None and "fvar" not in font for font in fonts)
    assert all("Open Font License" in font["name"].getDebugName(13) for font in fonts)


def test_libass_draws_what_the_images_show_with_no_fallback(write, burn, make_cues):
    rows = [
        TYPED[0],
        ("Yes\u00a0yes!", "happy"),
        ("No / no!", "angry"),
        ("Oh.", "sad"),
        "é ♪ x",
        "いい\u3000天気",
    ]
    cues = make_cues(*rows)
    look = Look(frame=(960, 540), colour="white", outline="black")
    script, folder = write(cues, "a.ass", look), write(cues, "images", look)
    for number, cue in enumerate(cues, 1):
        frame, log = burn(script, cue.start + 1, look.frame)
        chosen = re.findall(r"fontselect: \((\w+),.*-> (\w+)", log)
        assert chosen and all(asked == got for asked, got in chosen)
        assert "not found" not in log
        box, drawn = ink(frame).getbbox(), ink(Image.open(folder / f"{number:04}.png").convert("L"))
        assert box == pytest.approx(drawn.getbbox(), abs=3)
        assert ImageChops.multiply(ink(frame), drawn).histogram()[255] > drawn.histogram()[255] / 2


@pytest.mark.parametrize("text", ["W" * 90, "Wide words " * 12, "あ" * 70, " / ".join("x" * 40)])
@pytest.mark.parametrize("frame", [(480, 270), (270, 480)])
def test_no_line_leaves_the_frame(write, burn, make_cues, text, frame):
    picture, _ = burn(write(make_cues(text), "a.ass", Look(frame=frame)), size=frame)
    left, top, right, bottom = picture.getbbox()
    assert min(left, top, frame[0] - right, frame[1] - bottom) >= 4


def test_images_of_overlapping_cues_do_not_cover_each_other(write, make_cues):
    cues = make_cues("One / two.", "Three.", "Four.")
    cues[0].end = 2.5
    folder = write(cues, "images")
    first, second, third = (Image.open(folder / f"000{n}.png").getbbox() for n in (1, 2, 3))
    assert second[3] <= first[1] and third[3] == pytest.approx(first[3], abs=2)


def test_position_and_colour(write, make_cues):
    look = Look(frame=(480, 270), position="top", colour="ff0000", size=40)
    image = Image.open(write(make_cues("Hi"), "images", look) / "0001.png")
    assert image.size == (480, 270) and image.getpixel((0, 0))[3] == 0
    assert image.getbbox()[3] < 90
    assert (255, 0, 0, 255) in [colour for _, colour in image.getcolors(99_999)]


def test_a_character_that_no_font_draws_is_reported(write, make_cues, notes):
    path = write(make_cues("Fine.", "Hi \U000f0abc"), "a.ass", reporter=notes)
    assert read_cues(path)[1].lines == ["Hi \U000f0abc"]
    assert len(notes) == 1 and "cue 2" in notes[0] and "\U000f0abc" in notes[0]


def test_webvtt_comes_with_its_sheet_and_fonts(write, make_cues, tmp_path):
    write(make_cues("Old.", ("Oh.", "sad")), "my 'talk'.vtt")
    track = write(make_cues(("Yes!", "happy")), "my 'talk'.vtt").read_text("utf-8")
    sheet = (tmp_path / "my 'talk'.css").read_text("utf-8")
    [font] = (tmp_path / "my 'talk'.fonts").iterdir()
    assert f'url("my%20%27talk%27.fonts/{font.name}")' in sheet and TTFont(font).flavor == "woff2"
    assert (
        "<c.font-cheer>Yes!</c>" in track
        and f"::cue(.font-cheer) {{ font-family: {font.stem}" in sheet
    )


def test_a_folder_loses_only_our_earlier_images(write, make_cues):
    folder = write(make_cues("One.", "Two."), "images")
    (folder / "notes.txt").write_text("mine")
    write(make_cues("Three."), "images")
    assert sorted(p.name for p in folder.iterdir()) == ["0001.png", "notes.txt", "timing.json"]
    [entry] = json.loads((folder / "timing.json").read_text("utf-8"))["cues"]
    assert (entry["image"], entry["start"], entry["end"]) == ("0001.png", 0, 2)


def test_a_full_disk_leaves_things_as_they_were(write, make_cues, tmp_path, monkeypatch):
    old = {path: path.read_bytes() for path in write(make_cues("Old."), "old").iterdir()}

    def png(self, cue, spot):
        if cue.cue.start:
            raise OSError(28, "No space left on device")
        return b"new"

    monkeypatch.setattr(Painter, "png", png)
    for name in ("old", "new"):
        with pytest.raises(FontsearchError, match="No space left"):
            write(make_cues("One.", "Two."), name)
    assert {path: path.read_bytes() for path in (tmp_path / "old").iterdir()} == old
    assert not (tmp_path / "new").exists()


def test_unstyled_cues_are_refused(index, make_cues, tmp_path):
    with pytest.raises(UsageError, match=r"cue 1 .* has no font"):
        write_cues(make_cues("Hi"), tmp_path / "a.ass", index=index)


def coloured(image, colour):
    """The box around the pixels of a colour."""
    apart = ImageChops.difference(image.convert("RGB"), Image.new("RGB", image.size, colour))
    return apart.convert("L").point(lambda level: 255 * (level < 12)).getbbox()


@pytest.mark.parametrize("position", ["bottom", "middle", "top"])
@pytest.mark.parametrize("start", [0, 0.4])
def test_simultaneous_cues_stack_in_reading_order(
    write, burn, make_cues, tmp_path, position, start
):
    cues, look = make_cues("One / two.", "Three."), Look(frame=(480, 270), position=position)
    cues[1].start, cues[1].end, cues[1].markup = start, 2, [Markup("colour", "red")]
    burn(write(cues, "a.ass", look))
    frame = Image.open(tmp_path / "frame.png")
    assert coloured(frame, "white")[3] <= coloured(frame, "red")[1]
    folder = write(cues, "images", look)
    first, second = (Image.open(folder / f"000{n}.png").getbbox() for n in (1, 2))
    assert first[3] <= second[1]


@pytest.mark.parametrize("name", ["a.srt", "a.vtt"])
def test_cues_of_the_same_times_are_written_as_one(write, make_cues, name):
    cues = make_cues("One.", "Two.")
    cues[1].start, cues[1].end = 0, 2
    assert [cue.lines for cue in read_cues(write(cues, name))] == [["One.", "Two."]]


def test_the_spoken_word_is_lit(write, burn, make_cues, tmp_path):
    [cue] = make_cues("one two six")
    cue.words = [TimedWord(0, 0.2, "one"), TimedWord(0.2, 1.6, "two"), TimedWord(1.6, 2, "six")]
    look, lit = Look(frame=(480, 270), size=30, highlight=True, highlight_colour="red"), []
    script = write([cue], "a.ass", look)
    for time in (0, 0.24, 1.52, 1.6):
        burn(script, time)
        lit.append(coloured(Image.open(tmp_path / "frame.png"), "red"))
    assert lit[0][2] < lit[1][0] and lit[1] == lit[2] and lit[2][2] < lit[3][0]
    stamps = re.findall(r"<00:00:(0[\d.]+)>", write([cue], "a.vtt", look).read_text("utf-8"))
    assert stamps == ["00.200", "01.600"]
    assert read_cues(script)[0].markup == []


@pytest.mark.parametrize(
    ("lines", "heard", "expected"),
    [
        (["- ab", "- cdefgh ?"], [], [(0, 0), (3, 3)]),
        (["雨だ、「今」"], [], [(0, 0), (1, 11 / 6), (3, 5.5)]),
        (["one too six"], [(1, "one"), (2, "to"), (9, "six")], [(0, 1), (3, 2), (6, 9)]),
        (["one and six"], [(1, "one"), (9, "six")], [(0, 1), (3, 5), (6, 9)]),
    ],
)
def test_words_without_times_get_them_by_length(lines, heard, expected):
    words = [TimedWord(start, start + 1, text) for start, text in heard]
    assert onsets(Cue(start=0, end=11, lines=lines, words=words)) == expected


def test_the_box_is_the_same_in_ass_and_in_images(write, burn, make_cues):
    cues, look = make_cues("Hi / there"), Look(frame=(480, 270), size=30, box=True, outline="red")
    frame, _ = burn(write(cues, "a.ass", look))
    image = Image.open(write(cues, "images", look) / "0001.png")
    left, top, *_ = image.getbbox()
    assert frame.getbbox() == pytest.approx(image.getbbox(), abs=3)
    assert image.getpixel((left + 1, top + 1)) == (255, 0, 0, 191)


HEBREW = "Kindle טוב מאוד."


@pytest.fixture
def hebrew(tmp_path_factory):
    """A line that starts with a Latin word and ends in a red stop, and an index that draws it."""
    folder = tmp_path_factory.mktemp("hebrew").resolve()
    (path := folder / "a.ttf").write_bytes(make_font("Ivrit", characters=ASCII + "טובמאד"))
    font = Font(name="Ivrit", id="ivrit", license="OFL-1.1", files=[read_path(path).faces[0].file])
    font.files[0].look = Appearance(dict.fromkeys(WORDS, 0.5), 0.9, [1.0] * VECTOR_SIZE)
    write_index([font], folder, Settings(), "test fonts")
    cue = Cue(start=0, end=2, lines=[HEBREW], font="Ivrit")
    cue.markup = [Markup("colour", "red", "."), Markup("colour", "lime", "Kindle")]
    return [cue], Index.open(folder)


@pytest.mark.parametrize("name", ["a.ass", "images"])
def test_right_to_left_in_pictures(hebrew, burn, tmp_path, name):
    if name == "images" and not features.check("raqm"):
        pytest.skip("Pillow cannot find FriBiDi")
    (cues, index), out = hebrew, tmp_path / name
    write_cues(cues, out, index=index, look=Look(frame=(480, 270), size=40))
    if out.is_file():
        burn(out)
    frame = Image.open(tmp_path / "frame.png" if out.is_file() else out / "0001.png")
    stop, words, latin = (coloured(frame, each) for each in ("red", "white", "lime"))
    assert stop[0] < words[0] and words[2] <= latin[0]


def test_right_to_left_in_text(hebrew, tmp_path):
    cues, index = hebrew
    for name, mark in (("a.srt", "\n\u202b"), ("a.vtt", "\n\u200f")):
        write_cues(cues, tmp_path / name, index=index)
        assert mark in (tmp_path / name).read_text("utf-8")
    assert read_cues(tmp_path / "a.srt")[0].lines == [HEBREW]
