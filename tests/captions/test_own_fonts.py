"""Fonts as users bring them, pinned, in every output."""

import re
from functools import partial
from io import BytesIO

import pytest
from fontTools.ttLib import TTFont
from PIL import Image

from fontsearch.captions import Look, read_cues, style_cues, write_cues
from fontsearch.fontfiles.reading import read_path
from fontsearch.indexing.arrays import Settings
from fontsearch.indexing.build import write_index
from fontsearch.records import Font
from fontsearch.search import Index
from tests.captions.conftest import JAPANESE
from tests.support.fonts import ASCII, make_font, with_legacy_map
from tests.support.serving import serving

LOOK = Look(frame=(480, 270), size=30)
RUSSIAN = "".join(map(chr, range(0x410, 0x450)))
MODERN = make_font(characters=ASCII + "é’")
FONTS = {
    "Modern": MODERN,
    "Mac": with_legacy_map(MODERN, "mac_roman"),
    "Symbol": with_legacy_map(MODERN, "symbol"),
    "Trial": make_font(logo="4&☄"),
    "Gappy": make_font(characters=ASCII.replace("4", "").replace("&", "")),
    "Capitals": make_font(characters=ASCII.upper()),
    "Russian": make_font(characters=RUSSIAN + "!."),
    "Kana": make_font(characters=ASCII + JAPANESE[:86]),
}


@pytest.fixture(scope="module")
def own_folder(tmp_path_factory):
    """No font in it can be found by search, so there is none to borrow from."""
    folder, fonts = tmp_path_factory.mktemp("own").resolve(), []
    for name, data in FONTS.items():
        (folder / f"{name}.ttf").write_bytes(data)
        file = read_path(folder / f"{name}.ttf").faces[0].file
        tags = dict.fromkeys(["calm", "happy", "warm"], 1.0)
        fonts.append(Font(name=name, id=name.lower(), tags=tags, license="MIT", files=[file]))
    write_index(fonts, folder, Settings(), "own fonts")
    return folder


@pytest.fixture
def own(own_folder):
    return Index.open(own_folder)


@pytest.fixture
def write(own, make_cues, tmp_path):
    def call(font, text, kind):
        cues = style_cues(make_cues(text), index=own, look=LOOK, fonts={"neutral": font})
        write_cues(cues, tmp_path / f"{font}{kind}", index=own, look=LOOK)
        return tmp_path / f"{font}{kind}"

    return call


@pytest.fixture
def drawn(write, ffmpeg, tmp_path):
    """The pixels of a cue in an output, and the fonts that libass was asked for and took."""

    def call(font, text, kind):
        path, chosen = write(font, text, kind), []
        if not kind:
            return Image.open(path / "0001.png").tobytes(), chosen
        source = ["-i", path]
        if kind != ".mp4":
            draw = f"{'ass' if kind == '.ass' else 'subtitles'}={path.name}"
            source = ["-f", "lavfi", "-i", "color=black:s=480x270", "-vf", draw]
        last = ["-frames:v", 1, "-f", "rawvideo", "-"]
        done = ffmpeg("-v", "verbose", *source, *last, cwd=tmp_path)
        return done.stdout, re.findall(r"fontselect: \((\w+),.*-> (\S+),", done.stderr.decode())

    return call


@pytest.mark.parametrize("kind", ["", ".ass", ".mkv", ".mp4"])
def test_a_legacy_map_draws_as_a_unicode_one(drawn, kind):
    right, _ = drawn("Modern", "Café’s open", kind)
    for font in ("Mac", "Symbol"):
        pixels, chosen = drawn(font, "Café’s open", kind)
        assert pixels == right
        assert bool(chosen) == (kind in (".ass", ".mkv"))
        assert all(asked == taken for asked, taken in chosen)


@pytest.mark.parametrize("kind", ["", ".ass", ".mp4"])
def test_a_watermark_draws_as_a_missing_character(drawn, kind):
    assert drawn("Trial", "room 4 & 5 ☄", kind)[0] == drawn("Gappy", "room 4 & 5 ☄", kind)[0]


@pytest.mark.parametrize(("font", "own_part"), [("Symbol", "a4é"), ("Mac", "a4é"), ("Trial", "a")])
def test_web_fonts_map_by_unicode_what_really_draws(write, own_folder, font, own_part):
    subsets = [TTFont(path) for path in write(font, "a4é", ".vtt").with_suffix(".fonts").iterdir()]
    maps = {"".join(map(chr, each.getBestCmap())).strip() for each in subsets}
    assert {frozenset(each) for each in maps} == {
        frozenset(each) for each in (own_part, set("a4é") - set(own_part)) if each
    }
    with serving(own_folder) as client:
        served = TTFont(BytesIO(client.get(f"/api/file?font={font}").content))
        assert {char for char in "a4é" if ord(char) in served.getBestCmap()} == set(own_part)
        assert client.get(f"/api/file?font={font}&desktop=true").content == FONTS[font]


class TestPins:
    @pytest.fixture
    def style(self, own, notes):
        return partial(style_cues, index=own, reporter=notes)

    @pytest.mark.parametrize("every_cue", [False, True])
    def test_one_holds_and_the_user_is_told(self, style, make_cues, notes, every_cue):
        cues = make_cues("Hello.", "Łódź.", "44!", "See you in 東京.")
        styled = style(cues, fonts={"neutral": "Trial"}, every_cue=every_cue)
        assert {cue.font for cue in styled} == {"Trial"}
        [note] = notes
        assert note.startswith("cue 2 at 00:00:02.000: Trial lacks Ł ó ź 4 東 京 (3 of 4 cues)")

    def test_it_outlasts_a_trip_through_json(self, style, own, make_cues, tmp_path):
        styled = style(make_cues("Łódź."), fonts={"neutral": "Trial"})
        write_cues(styled, tmp_path / "a.json", index=own)
        assert style(read_cues(tmp_path / "a.json")) == styled

    def test_each_language_takes_its_own(self, style, make_cues):
        cues = make_cues("Señor.", "Ещё OK.", "会議です。", "Café.")
        styled = style(cues, fonts={"neutral": ["Kana", "Russian", "Gappy", "Modern"]})
        assert [cue.font for cue in styled] == ["Gappy", "Russian", "Kana", "Modern"]

    def test_one_that_cannot_serve_is_reported(self, index, make_cues, notes):
        cues = make_cues("Hello.", "今日はいい天気。")
        styled = style_cues(cues, index=index, fonts={"neutral": "Cheer"}, reporter=notes)
        assert [cue.font for cue in styled] == ["Cheer", "Gothic"]
        [note] = notes
        assert "cue 2" in note and "not in Cheer (1 of 2 cues), so it is set in Gothic" in note

    def test_a_font_of_capitals_sets_everything_in_them(self, drawn):
        assert drawn("Capitals", "Hello.", "") == drawn("Capitals", "HELLO.", "")
