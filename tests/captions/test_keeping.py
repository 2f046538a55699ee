"""Only the dialogue's font changes. The rest is kept, or counted as lost."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fontsearch.captions import Look, Markup, parse_cues, read_cues, style_cues, write_cues
from fontsearch.captions.cue import Place, cue_from_pieces, header_of
from fontsearch.errors import FontsearchError

HEAD = """[Script Info]
Title: Harbour
PlayResX: 640
PlayResY: 360

[V4+ Styles]
Format: Name, Fontname, Fontsize, PrimaryColour, SecondaryColour, OutlineColour, BackColour, \
Bold, Italic, Underline, StrikeOut, ScaleX, ScaleY, Spacing, Angle, BorderStyle, Outline, Shadow, \
Alignment, MarginL, MarginR, MarginV, Encoding
Style: Main,Arial,22,&H00FFFFFF,&H000000FF,&H00000000,&H00000000,0,0,0,0,100,100,0,0,1,2,1,2,9,9,9,1
Style: Mind,Arial,22,&H00FFFF00,&H000000FF,&H00000000,&H00000000,0,1,0,0,100,100,0,0,1,2,1,2,9,9,9,1

[Fonts]
fontname: board_0.ttf
[!!ABC:@@]

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
"""
PASSING = [
    r"Comment: 0,0:00:09.00,0:00:09.00,Main,Editor,0,0,0,,check the tide",
    r"Dialogue: 2,0:00:00.00,0:00:02.00,Main,,0,0,0,,{\pos(90,60)\fnBoard\bord4}FISH, FRESH",
    r"Dialogue: 3,0:00:00.00,0:00:02.00,Main,,0,0,0,,{\pos(90,60)\fnBoard\bord0}FISH, FRESH",
    r"Dialogue: 0,0:00:00.00,0:00:02.00,Main,,0,0,0,,{\p1}m 0 0 l 9 0 9 9{\p0}",
    r"Dialogue: 0,0:00:02.00,0:00:03.00,Main,,0,0,0,,{\an8\k20}la {\k30}la",
    r"Dialogue: 0,0:00:02.00,0:00:03.00,Main,,0,0,0,,{\alpha&HFF&}secret",
]
SPOKEN = [
    r"Dialogue: 0,0:00:01.00,0:00:02.00,Main,Ann,0,0,40,,{\fad(9,9)}Look {\c&H00FF00&}there{\r}!",
    r"Dialogue: 0,0:00:03.00,0:00:04.00,Mind,Bo,0,0,0,,It is{\alpha&HFF&} a whale.",
]
SCRIPT = HEAD + "\n".join([*PASSING, *SPOKEN])
TRACK = """WEBVTT
X-TIMESTAMP-MAP=LOCAL:00:00:00.000,MPEGTS:900000

STYLE
::cue(v[voice="Ann"]) { color: orange }
::cue(.loud) { font-weight: bold }

REGION
id:side width:40%

first
00:00:01.000 --> 00:00:02.000 region:side
<v Ann>Is it <c.loud>you</c>?
<v Bo><c.cyan><lang fr>Oui.</lang></c>

NOTE check this

00:00:03.000 --> 00:00:04.000 line:20% position:10% align:start
<ruby>国<rt>くに</rt></ruby>だ
"""


@pytest.fixture
def convert(index, tmp_path, notes):
    def call(text, *names, look=None):
        for name in names:
            cues = style_cues(parse_cues(text.encode(), "in"), index=index, look=look)
            write_cues(cues, tmp_path / name, index=index, reporter=notes)
            text = (tmp_path / name).read_text("utf-8")
        return text

    return call


def events(script):
    plain = re.sub(r"\\fnCaption\w+", "", script).replace("{}", "")
    return plain.partition("[Events]")[2].splitlines()[2:]


@pytest.mark.parametrize("way", [["a.ass"], ["a.json", "a.ass"], ["a.ass", "b.ass"]])
def test_ass_changes_only_the_font_of_dialogue(convert, notes, way):
    script = convert(SCRIPT, *way)
    assert events(script) == [*PASSING, *SPOKEN] and not notes
    assert set(HEAD.splitlines()) | set(PASSING) <= set(script.splitlines())
    assert script.count("fontname: Caption") == 1
    # A reset of the style would bring the old font back.
    assert re.search(r"{\\r\\fnCaption\w+}!", script)


@pytest.mark.parametrize(
    ("style", "text", "kind"),
    [
        ("Main", r"{\an8\i1}Up here", "dialogue"),
        ("Main", r"{\alpha&HFF&\t(0,200,\alpha&H00&)}Fading in", "dialogue"),
        ("Flashback-Top", "Long ago", "dialogue"),
        ("Main", r"{\move(1,1,9,9)}Bus", "sign"),
        ("Main", r"{\an5}Two years later", "sign"),
        ("sign_0412", "Closed", "sign"),
        ("EpTitle", "The storm", "sign"),
        ("ED2-English", "Take me home", "song"),
    ],
)
def test_what_is_dialogue(style, text, kind):
    event = f"Dialogue: 0,0:00:08.00,0:00:09.00,{style},,0,0,0,,{text}"
    assert parse_cues(f"{SCRIPT}\n{event}".encode(), "a.ass")[-1].kind == kind


def test_lines_that_all_have_a_position_are_dialogue():
    event = r"Dialogue: 0,0:00:01.00,0:00:02.00,Main,,0,0,0,,{\an7\pos(64,180)}Hello"
    [cue] = parse_cues((HEAD + event).encode(), "a.ass")
    assert (cue.kind, cue.place) == ("dialogue", Place(0.1, 0.5, "left"))


def test_dialogue_in_layers_is_one_cue_and_keeps_them(convert):
    layers = [rf"Dialogue: {n},0:00:01.00,0:00:02.00,Main,,0,0,0,,{{\bord{n}}}Hi" for n in (1, 2)]
    assert len(parse_cues((script := HEAD + "\n".join(layers)).encode(), "a.ass")) == 1
    assert events(convert(script, "a.ass")) == layers


def test_a_look_changes_dialogue_but_not_the_signs_in_its_style(convert):
    script = convert(SCRIPT, "a.ass", look=Look(position="top", box=True))
    assert events(script)[: len(PASSING)] == PASSING
    assert re.search(r"^Style: Main captions,.*,4,2,[\d.]+,8,9,9,9,1$", script, re.MULTILINE)
    assert ",Main captions,Ann," in script


def test_srt_shows_what_can_be_read_and_counts_the_rest(convert, notes):
    srt = convert(SCRIPT, "a.srt")
    assert srt.count("FISH, FRESH") == 1 and "la la" in srt
    assert not re.search("whale|secret|tide|m 0 0", srt)
    assert '<font color="#00ffff"><i>It is</i></font>' in srt
    counts = ["2 signs", "1 song line", "1 drawing", "1 comment", "hidden text in 2 cues"]
    assert all(each in notes[0] for each in [*counts, "name in 2 cues", "1 attached font"])


@pytest.mark.parametrize("way", [["a.vtt"], ["a.json", "a.vtt"], ["a.vtt", "b.vtt"]])
def test_webvtt_keeps_its_header_voices_classes_and_placement(convert, notes, way):
    track = convert(TRACK, *way)
    bare = re.sub(r"<c\.font-\w+>(.*?)</c>", r"\1", track)
    kept = [line for line in TRACK.splitlines() if "<v" not in line]
    assert set(kept) <= set(bare.splitlines()) and not notes
    assert "<v Ann>Is it <c.loud>you</c>?</v>\n<v Bo><lang fr><c.cyan>Oui.</c></lang></v>" in bare
    assert track.count("STYLE") == 3
    assert re.search(r'::cue { font-family: Caption\w+, "(Plain|Gothic)"', track)


@pytest.mark.parametrize("name", ["a.ass", "a.ttml", "a.json"])
def test_speakers_and_their_colours_cross_formats(convert, name):
    ann, bo, placed = parse_cues(convert(TRACK, name).encode(), name)
    assert (ann.speaker, bo.speaker) == ("Ann", "Bo")
    assert ann.marks()[0]["colour"] in ("orange", "#ffa500")
    assert bo.marks()[0]["colour"] in ("cyan", "#00ffff")
    assert (placed.kind, placed.place) == ("dialogue", Place(0.1, 0.2, "left"))


def test_srt_keeps_its_colours_and_places(convert):
    srt = (
        '1\n00:00:01,000 --> 00:00:02,000\n{\\an1}<font color="lime">One</font> two\n'
        '<font color="#ff8000"><i>Three</i></font>\n\n'
    )
    assert convert(srt, "a.srt") == convert(srt, "b.json", "b.srt") == srt


@given(
    words=st.lists(st.tuples(st.sampled_from(["a", "ab", "b a"]), st.booleans(), st.booleans())),
    data=st.data(),
)
def test_markup_survives_a_split_in_time(words, data):
    pieces = [
        (f"{text} ", {"colour": "red"} if red else {"i": ""} if italic else {})
        for text, red, italic in [("x", False, False), *words, ("y", False, True)]
    ]
    cue = cue_from_pieces(0, 2, pieces)
    every = cue.text.split()
    cut = data.draw(st.integers(1, len(every) - 1))
    first, second = (
        cue.part(every[:cut], 0, 0, 1),
        cue.part(every[cut:], len("".join(every[:cut])), 1, 2),
    )
    assert first.marks() + second.marks() == cue.marks()


def test_tags_go_on_after_a_split_and_hidden_text_comes_once():
    event = r"Dialogue: 0,0:00:01.00,0:00:03.00,Main,,0,0,0,,One {\blur2}two three{\alpha&HFF&} x"
    [cue] = parse_cues((HEAD + event).encode(), "a.ass")
    assert cue.part(["One two"], 0, 1, 2).markup == [Markup("tags", r"\blur2", "two", 3)]
    assert [(m.value, m.near) for m in cue.part(["three"], 6, 2, 3).markup] == [
        (r"\blur2", 0),
        (r"\alpha&HFF&", 0),
        (" x", 0),
    ]


def test_the_cue_file_renders_the_same_with_no_options(convert):
    look = Look(frame=(720, 1280), colour="gold", position="top", highlight=True, box=True)
    direct, saved = convert(TRACK, "a.ass", look=look), convert(TRACK, "a.json", look=look)
    assert convert(saved, "b.ass") == direct
    assert json.loads(saved)["palette"]["neutral"]
    moved = Look(frame=(360, 640), position="bottom").over(Look(frame=(720, 1280), size=40))
    assert (moved.size, moved.position) == (20, "bottom")


def test_the_cue_files_list_holds_only_dialogue(convert):
    saved = json.loads(convert(SCRIPT, "a.json"))
    assert saved["format"] == 1 and len(saved["source"]["events"]) == len(PASSING)
    assert [(cue["speaker"], cue["lines"]) for cue in saved["cues"]] == [
        ("Ann", ["Look there!"]),
        ("Bo", ["It is"]),
    ]


def test_a_stored_cue_file_opens_whole(convert):
    sample = Path(__file__).parents[1] / "samples" / "captions-1-with-source.json"
    assert events(convert(sample.read_text("utf-8"), "a.ass")) == [*PASSING, *SPOKEN]
    assert header_of(read_cues(sample)).look["frame"] == (1920, 1080)


def test_another_programs_fields_may_share_our_names():
    cue = {"start": 0, "end": 1, "lines": ["Hi"], "speaker": 2, "words": 1, "source": "mic"}
    [read] = parse_cues(json.dumps({"cues": [cue], "source": "talk.wav"}).encode(), "a.json")
    assert (read.lines, read.speaker) == (["Hi"], None)
    with pytest.raises(FontsearchError, match="look, palette or source is broken"):
        parse_cues(json.dumps({"cues": [cue], "look": {"size": 0}}).encode(), "a.json")


def test_sizes_stay_when_a_split_makes_another_style_the_commonest(convert):
    long = "Dialogue: 0,0:00:05.00,0:00:25.00,Mind,,0,0,0,," + "We sail on and on and on. " * 12
    script = "\n".join([HEAD.replace("Mind,Arial,22", "Mind,Arial,30"), *SPOKEN[:1], long])
    written = convert(script, "a.json", "a.ass")
    assert written.count(",Mind,") > 2 and written.count("Style:") == 2


def test_nothing_but_the_events_follows_the_attached_fonts(convert):
    script = convert(f"{SCRIPT}\n\n[Aegisub Extradata]\nData: 1,key,evalue\n", "a.ass")
    assert re.findall(r"^\[[A-Z][a-z].*\]$", script, re.MULTILINE)[-3:] == [
        "[Aegisub Extradata]",
        "[Fonts]",
        "[Events]",
    ]


def test_empty_lines_that_move_ass_dialogue_stay(convert):
    event = r"Dialogue: 0,0:00:01.00,0:00:02.00,Main,,0,0,0,,Clear of the logo\N\N"
    assert events(convert(HEAD + event, "a.json", "a.ass")) == [event]


@pytest.mark.parametrize(
    ("tags", "top", "lost"),
    [
        (r"{\pos(192,40)}", True, False),
        (r"{\a5}", True, False),
        (r"{\an1\fad(200,200)}", False, True),
        (r"{\pos(960,100)}", False, True),
    ],
)
def test_override_tags_in_srt_stay_or_are_counted(convert, notes, tags, top, lost):
    srt = f"1\n00:00:01,000 --> 00:00:02,000\n{tags}Harbour\n\n"
    assert convert(srt, "a.json", "a.srt") == srt and not notes
    convert(srt, "a.ass")
    assert (parse_cues(srt.encode(), "a.srt")[0].top, bool(notes)) == (top, lost)


@pytest.mark.parametrize(
    "region",
    [
        "\n\nREGION\nid:r\nwidth:80% lines:2\nregionanchor:0%,0%\nviewportanchor:10%,5%",
        "\nRegion: id=r width=80% lines=2 regionanchor=50%,100% viewportanchor=50%,15%",
    ],
)
def test_a_webvtt_region_places_its_cues(region):
    text = f"WEBVTT{region}\n\n00:01.000 --> 00:02.000 region:r\nHi"
    [cue] = parse_cues(text.encode(), "a.vtt")
    assert (cue.top, cue.place) == (True, None)


@pytest.mark.parametrize(
    ("name", "outline"),
    [("a.ass", r"\3c&HFFFFFF&"), ("a.vtt", ".light-outline>"), ("a.ttml", 'textOutline="#ffffff')],
)
def test_only_dark_words_get_a_light_outline(convert, name, outline):
    srt = '00:00:01,000 --> 00:00:02,000\nA <font color="{}">word</font>'
    assert outline in convert(srt.format("navy"), name)
    assert outline not in convert(srt.format("yellow"), name)
