from io import BytesIO

import pytest
from fontTools.ttLib import TTFont

from fontsearch.captions import Look, read_cues, style_cues, write_cues
from fontsearch.captions.typesetting import installed
from fontsearch.captions.typesetting.embedding import subsets
from fontsearch.captions.typesetting.layout import set_cue
from fontsearch.captions.typesetting.pool import FontPool
from fontsearch.errors import FontsearchError
from fontsearch.fontfiles.reading import read_path
from fontsearch.indexing.arrays import Settings
from fontsearch.indexing.build import write_index
from fontsearch.records import Font
from fontsearch.search import Index
from tests.support.fonts import ASCII, make_collection, make_font

THAI, HINDI, KOREAN, CHINESE = "น้ำเย็น", "पानी ठंडा है", "물이 차다", "你们好吗"


@pytest.fixture(params=["fontconfig", "folders"])
def machine(request, tmp_path, monkeypatch, program):
    """A machine with only these fonts, found with fontconfig or without it."""
    folder = tmp_path / "installed"
    folder.mkdir()
    han = CHINESE + "你她吧呢啊天国本"
    files = {
        "thai.ttf": make_font("Siam Sans", characters=THAI + "\u0e4d\u0e32"),
        "thai-italic.ttf": make_font("A Siam", "Italic", characters=THAI),
        "hindi.ttf": make_font("Ganga", characters=HINDI + ASCII, licence=None),
        "private.ttf": make_font("A", characters=HINDI + KOREAN, licence="For personal use only."),
        "han.ttc": make_collection(*(make_font(f"Han {r}", characters=han) for r in ("JP", "SC"))),
        "broken.ttf": b"not a font",
    }
    for name, data in files.items():
        (folder / name).write_bytes(data)
    if request.param == "fontconfig":
        program("fc-list")
        config = tmp_path / "fonts.conf"
        config.write_text(
            f"<fontconfig><dir>{folder}</dir><cachedir>{tmp_path}/cache</cachedir></fontconfig>"
        )
        monkeypatch.setenv("FONTCONFIG_FILE", str(config))
    else:
        monkeypatch.setenv("PATH", "")
        monkeypatch.setattr("fontsearch.fontfiles.system.system_folders", lambda: [folder])
    installed._faces.cache_clear()
    yield
    installed._faces.cache_clear()


@pytest.fixture
def drawn(index, make_cues):
    def draw(*rows, embeddable=True):
        pool = FontPool(index, embeddable=embeddable)
        cues = style_cues(make_cues(*rows), index=index, embeddable=embeddable)
        return [set_cue(cue, pool.of(cue), pool, Look()) for cue in cues]

    return draw


def line_fonts(cues):
    return [[run.face.font.name for run in line] for cue in cues for line in cue.lines]


def test_a_line_takes_the_plainest_installed_font(machine, drawn):
    cues = drawn(THAI, "Cold water.", f"{THAI} / {CHINESE}")
    assert line_fonts(cues) == [["Siam Sans"], ["Plain"], ["Siam Sans"], ["Han SC"]]


def test_chinese_is_not_set_in_a_japanese_font(machine, drawn):
    assert line_fonts(drawn(CHINESE, "天国", CHINESE)) == [["Han SC"]] * 3


def test_installed_fonts_keep_to_the_licence_rules(machine, drawn):
    assert line_fonts(drawn(HINDI, embeddable=False)) == [["Ganga"]]
    assert "Ganga" not in line_fonts(drawn(HINDI))[0]
    assert "A" not in line_fonts(drawn(KOREAN, embeddable=False))[0]


def test_a_cue_file_renders_on_a_machine_without_its_font(machine, index, make_cues, tmp_path):
    write_cues(style_cues(make_cues(THAI), index=index), tmp_path / "a.json", index=index)
    text = (tmp_path / "a.json").read_text("utf-8").replace("Siam Sans", "Elsewhere")
    (tmp_path / "b.json").write_text(text, "utf-8")
    cues = style_cues(read_cues(tmp_path / "b.json"), index=index)
    write_cues(cues, tmp_path / "b.ass", index=index)
    assert "subset of Siam Sans" in (tmp_path / "b.ass").read_text("utf-8")


def test_a_subset_has_the_parts_that_the_shaper_asks_for(machine, drawn):
    [subset] = subsets(drawn(THAI)).values()
    assert {0x0E4D, 0x0E32} <= set(TTFont(BytesIO(subset.data)).getBestCmap())


@pytest.mark.parametrize("emoji", ["🦊", "👋🏾", "🇳🇴", "👩‍🚀", "☀️"])
def test_an_emoji_is_drawn_whole_and_changes_no_font(drawn, emoji):
    [cue] = drawn((f"Hi {emoji}", "happy"))
    assert [(run.text, run.face.font.name) for run in cue.lines[0]] == [
        ("Hi ", "Cheer"),
        (emoji, "Noto Emoji"),
    ]
    # libass reads the first of Microsoft's maps.
    tables = TTFont(BytesIO(subsets([cue])[cue.lines[0][1].face].data))["cmap"].tables
    assert ord(emoji[0]) in next(table for table in tables if table.platformID == 3).cmap


@pytest.mark.parametrize(
    ("text", "font"), [(THAI, "thai"), (HINDI, "devanagari"), (KOREAN, "kr"), (CHINESE, "sc")]
)
def test_pictures_stop_and_name_a_font_to_download(index, make_cues, tmp_path, notes, text, font):
    cues = style_cues(make_cues("Hi.", text), index=index)
    with pytest.raises(FontsearchError, match=f"cue 2 .*fontsearch download noto-sans-{font}$"):
        write_cues(cues, f"{tmp_path}/images/", index=index)
    assert not list(tmp_path.glob("images/*"))
    write_cues(cues, tmp_path / "a.ass", index=index, reporter=notes)
    assert f"download noto-sans-{font}" in notes[0]


def test_a_library_font_with_no_legibility_figure_is_used(index, make_cues, tmp_path):
    (tmp_path / "thai.ttf").write_bytes(make_font(characters=THAI))
    [face] = read_path(tmp_path / "thai.ttf").faces
    thai = Font(
        name="Siam",
        id="siam",
        license=face.license,
        tags=dict.fromkeys(["calm", "ocean", "gentle"], 1.0),
        files=[face.file],
    )
    write_index([index.find("Plain"), thai], tmp_path / "own", Settings(), "test fonts")
    cues = style_cues(make_cues("Hi.", THAI, (THAI, "angry")), index=Index.open(tmp_path / "own"))
    assert [cue.font for cue in cues] == ["Plain", "Siam", "Siam"]
