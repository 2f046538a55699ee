import json
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fontsearch.captions import Emphasis, Reporter, parse_cues, read_cues
from fontsearch.errors import FontsearchError

SRT = """1
00:00:01,000 --> 00:00:02,500
- Are you there?
- I am.

2
00:00:02,000 --> 00:01:04,040
42
"""
EXPECTED = [(1.0, 2.5, ["- Are you there?", "- I am."]), (2.0, 64.04, ["42"])]
UNNUMBERED = "00:00:01,000 --> 00:00:02,000\nOne\n\nTwo\n\n00:00:05,000 --> 00:00:06,000\nThree"
ASS = """[Script Info]
[V4+ Styles]
Format: Name, Fontname, Italic, Alignment
Style: Sign,Arial,-1,8
[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
"""


def parsed(text, name="a.srt", **options):
    return [(c.start, c.end, c.lines) for c in parse_cues(text.encode(), name, **options)]


def only(text, name="a.srt"):
    [cue] = parse_cues(f"00:00:01.000 --> 00:00:02.000\n{text}".encode(), name)
    return cue


@pytest.mark.parametrize(
    "saved",
    [
        SRT,
        "\ufeff" + SRT,
        "\n\n  \n" + SRT + "\n\n",
        "My film\n\n" + SRT,
        SRT.replace("\n", "\r"),
        SRT.replace("\n", "\r\n"),
        SRT.replace("\n", "\r\r\n"),
        SRT.replace("\n", " \n"),
        SRT.replace("\n\n", "\n"),
        SRT.replace("1\n00", "00").replace("2\n00", "00"),
        SRT.replace("\n2\n", "\n\ufeff1\n"),
        SRT.replace(",", "."),
        SRT.replace("1\n00", "1)\n00").replace("2\n00", "2)\n00"),
        SRT.replace("1\n00", "#1\n00").replace("\n2\n00", "#2\n00"),
        SRT.replace("\n\n2\n", "\n2\n\n"),
        SRT.replace("\n2\n", "\n\u200f2\n\u200f"),
        SRT.replace("\n2\n", "\n\ufeff"),
        SRT.replace("500\n", "500 ").replace("040\n", "040 X1:1 Y1:2\t"),
        SRT.replace("I am.", "\x1b[38;5;71mI am.\x1b[0m"),
        SRT.replace(" --> ", "-->"),
        SRT.replace("-->", "->"),
        SRT.replace("00:00:01,000", "0:00:01").replace(",500", ",5 X1:40 X2:600"),
        SRT.replace("there?\n", "there?\n\n"),
        "\n\n".join(reversed(SRT.strip().split("\n\n"))),
    ],
)
def test_srt_as_people_save_it(saved):
    assert parsed(saved) == EXPECTED


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("utf-16", "♪ Déjà vu ♪"),
        ("utf-8", "♪ Happy birthday to you ♪"),
        ("cp1252", "It’s fine"),
        ("utf-16-be", "Hello there"),
        ("cp932", "今日はとても良い天気ですね。"),
        ("cp1252", "“That café again,” she said – “it’s closed.”"),
    ],
)
def test_encodings(encoding, text):
    assert parse_cues(SRT.replace("42", text).encode(encoding), "a.srt")[1].lines == [text]


def test_an_assumed_encoding_is_reported_and_a_given_one_is_obeyed(tmp_path, notes):
    path = tmp_path / "a.srt"
    path.write_bytes(SRT.replace("42", "Где мой зонтик? Я оставил его здесь.").encode("koi8-r"))
    assert read_cues(path, reporter=notes)[1].text.startswith("Где мой")
    assert read_cues(path, encoding="cp1251", reporter=notes)[1].text.startswith("зДЕ НПК")
    assert len(notes) == 1 and "koi8-r was assumed" in notes[0].lower()
    with pytest.raises(FontsearchError, match="is not utf-8 text"):
        read_cues(path, encoding="utf-8")


def test_decomposed_letters_are_joined_but_a_variant_kanji_stays():
    typed = unicodedata.normalize("NFD", "Zoë <i>がっこう</i> 학교") + "\ufa19"
    assert only(typed).spans() == [[("Zoë ", ""), ("がっこう", "i"), (" 학교\ufa19", "")]]


DAMAGE = [
    lambda times: times,
    lambda times: times.replace("-->", "-"),
    lambda times: times.replace("-->", "to"),
    lambda times: times.replace("-->", "→"),
    lambda times: times.replace(">", "&gt;"),
    lambda times: times.replace(" -->", ""),
    lambda times: times.replace(" -->", "\n-->"),
    lambda times: times.replace(":", "."),
    lambda times: times.replace(":", ": "),
    lambda times: times.replace(":", "："),
    lambda times: times.replace("0", "O", 2),
    lambda times: times[:8] + times[9:],
    lambda times: times[:6] + "7" + times[7:8] + times[12:],
    lambda times: times[:12],
    lambda times: times[13:],
    lambda times: f"[{times}]",
    lambda times: f"and so {times}",
]
TEXTS = ["Hi", "Born in\n1969", "77", "10.0.0.254", "1.2.2024 - 3.2.2024", "Lap\n1:01:39.5", "9%"]


class Unwarned(Reporter):
    def note(self, message):
        pytest.fail(message)


@settings(max_examples=600)
@given(
    texts=st.lists(st.sampled_from(TEXTS), min_size=3, max_size=3),
    label=st.sampled_from(["", "{}\n", "{}.\n"]),
    gap=st.sampled_from(["\n", "\n\n"]),
    damage=st.sampled_from(DAMAGE),
    place=st.integers(0, 2),
    webvtt=st.booleans(),
)
def test_every_cue_or_an_error_with_the_line(texts, label, gap, damage, place, webvtt):
    saved, line = "WEBVTT\n\n" * webvtt, 0
    for at, text in enumerate(texts):
        times = f"00:00:0{at},000 --> 00:00:0{at},900".replace(",", ",."[webvtt])
        saved += label.format(at + 1)
        if at == place:
            times, line = damage(times), saved.count("\n") + 1
        saved += f"{times}\n{text}{gap}"
    if damage is DAMAGE[0]:
        assert ["\n".join(cue[2]) for cue in parsed(saved, reporter=Unwarned())] == texts
    else:
        with pytest.raises(FontsearchError, match=f"on line {line} has times"):
            parsed(saved)


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("a.srt", "Lost opening\n\n" + SRT, 1),
        ("a.srt", SRT + "\nLost ending\n", 10),
        ("a.ass", ASS + "Dialogue: 0,0:00:01.00,0:00:02.00,A,,0,0,0,,One\ntwo", 8),
    ],
)
def test_text_without_times_is_reported(name, text, line, notes):
    parsed(text, name, reporter=notes)
    assert len(notes) == 1 and f"on line {line} " in notes[0]


def test_sound_files_get_no_warning():
    styled = "WEBVTT\n\nSTYLE\n::cue(b) { color: red }\n\n::cue(i) { color: tan }\n\n"
    for text in (SRT.replace("\n", "\n\n"), styled + SRT.replace(",", ".")[2:]):
        assert (
            parsed(text.replace("500\n-", "500 align:middle x:y\n-"), reporter=Unwarned())
            == EXPECTED
        )


@pytest.mark.parametrize(
    "text",
    [
        "{a, b}",
        r"C:\new\home",
        "a < b > c",
        "I <3 you >_<",
        "a --> b",
        "10:30 --> 11:00",
        "R&D &copy=2",
        "<Enter>",
    ],
)
def test_srt_text_is_text(text):
    assert only(text).lines == [text]


def test_srt_markup():
    cue = only('{\\an8}<font color="red">no no <I>no\nno</I></font> &amp; {\\b1}so')
    assert cue.top
    assert cue.spans() == [
        [("no no ", ""), ("no", "i")],
        [("no", "i"), (" & ", ""), ("so", "b")],
    ]
    assert only("<i>One</i>\n<i>two").emphasis == [Emphasis("i")]


@pytest.mark.parametrize("text", ["< i>Hi</ i>", "{Y:i}Hi", r"\h\h<i>Hi</i>\h", "<i >Hi< /i>"])
def test_srt_markup_as_converters_leave_it(text):
    assert only(text).spans() == [[("Hi", "i")]]


def test_emphasis_follows_its_words_through_an_edit():
    cue = only("It is what it <i>is</i>")
    cue.lines = ["So it is what", "it is now"]
    assert cue.spans() == [[("So it is what", "")], [("it ", ""), ("is", "i"), (" now", "")]]


def test_webvtt(notes):
    text = (
        "WEBVTT - title\nKind: captions\n\nSTYLE\n::cue { color: red }\n\nNOTE 1:30 - check\n\n"
        "intro\n00:01.000 --> 00:02.000 line:0\n \n<v Ann>a &lt;3 <00:01.500><c.loud>{b}</c>\n\n"
        "NOTE\nnot text\n\n00:03.000 --> 00:04.000\n<ruby>漢字<rt>かんじ</rt></ruby>だ\n\nstray\n"
    )
    first, second = parse_cues(text.encode(), "named.srt", reporter=notes)
    assert (first.lines, first.top) == (["a <3 {b}"], True)
    assert (second.start, second.lines) == (3.0, ["漢字だ"])
    assert len(notes) == 1 and "line 20" in notes[0]


def test_ass():
    events = [
        r"Comment: 0,0:00:00.00,0:00:01.00,Default,,0,0,0,,unseen",
        r"Dialogue: 0,0:00:01.00,0:00:02.50,Default,,0,0,0,,{note\blur2}Well, {\i1}so{\r}\N\{x\}",
        r"Dialogue: 1,0:00:01.00,0:00:02.50,Default,,0,0,0,,Well, so\N\{x\}",
        r"Dialogue: 0,0:00:03.00,0:00:04.00,Default,,0,0,0,,{\pos(1,1)\p1}m 0 0 l 9 9{\p0}",
        r"Dialogue: 0,10:00:05.00,10:00:06.00,Sign,,0,0,0,,Exit",
    ]
    speech, sign = parse_cues((ASS + "\n".join(events)).encode(), "a.ass")
    assert speech.spans() == [[("Well, ", ""), ("so", "i")], [("{x}", "")]]
    assert (speech.start, speech.end, speech.top) == (1.0, 2.5, False)
    assert (sign.start, sign.top, sign.emphasis) == (36005.0, True, [Emphasis("i")])


def test_ass_fields_come_in_the_stated_order():
    text = "[Events]\nFormat: End, Start, Text\nDialogue: 0:00:02.00,0:00:01.00,a, b"
    assert parsed(text, "a.ssa") == [(1.0, 2.0, ["a, b"])]


def as_json(**fields):
    return json.dumps({"format": 1, "cues": [{"start": 0, "end": 1, "lines": ["Hi"]} | fields]})


def test_json_as_typed_by_hand():
    [cue] = parse_cues(as_json(emotion="Angry", lines="a\nb", font=" ").encode(), "a.json")
    assert (cue.emotion, cue.lines, cue.font) == ({"angry": 1.0}, ["a", "b"], None)
    [cue] = parse_cues(as_json(emotion={"sad": 75, "happy": 25}).encode(), "a.json")
    assert cue.emotion == {"sad": 0.75, "happy": 0.25}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.srt", SRT.replace("01:04", "0x:04"), "cue 2 on line 7 has times that cannot be read"),
        ("a.srt", SRT.replace("02,000 -->", "02,000"), "cue 2 on line 7 has times"),
        ("a.srt", SRT.replace("01:04", "00:01"), "cue 2 on line 7: ends before it starts"),
        ("a.srt", SRT.replace("01,000", "xx,000"), "cue 1 on line 2 has times"),
        ("a.srt", SRT + "\n3\nLost words\n", "cue 3 on line 10 has no timing line"),
        ("a.srt", SRT + "\n3\n00:01:05,0", "cue 3 on line 10 has no timing line"),
        ("a.srt", SRT.replace("\n2\n", "\nLost\n\n3\n"), "the cue on line 6 has no timing line"),
        ("a.srt", UNNUMBERED, "the cue on line 4 has no timing line"),
        ("a.srt", UNNUMBERED.replace("\n", "\r\r\n"), "the cue on line 7 has no timing line"),
        ("a.srt", SRT + "x" * 3000, "cue 2 on line 7: is over 2,000 characters"),
        ("a.srt", SRT + "3\nLost words\n", "cue 3 on line 9 has no timing line"),
        ("a.srt", SRT.replace("\n\n2", "\n2\nLost\n3"), "cue 2 on line 5 has no timing line"),
        ("a.srt", SRT.replace("\n\n2", "\n1984"), "line 5 .* text or the next cue's number"),
        ("a.srt", SRT.replace("\n2\n", "\nCue 2\n"), "line 6 .* text or the next cue's number"),
        ("a.srt", SRT.replace("\n2\n", "\n2 "), "the cue on line 6 has times"),
        ("a.srt", SRT.replace("\n", " ").removeprefix("1"), "the cue on line 1 has times"),
        ("a.vtt", "WEBVTT\n00:0x.000 --> 00:02.000\nHi", "the cue on line 2 has times"),
        ("a.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000 line:0 Hi", "line 3 has text among"),
        ("a.ass", ASS + "Dialog: 0,0:00:01.00,0:00:02.00,A,,0,0,0,,Hi", "line 7 is of no known"),
        ("a.ass", ASS + "Dialogue: 0,0:00:01.00,0:00:02.00,A,a,b,c,d,e,f", "line 7 has too few"),
        ("a.json", as_json(emotions={"sad": 1}), 'cue 1: .* spell it "emotion"'),
        ("a.json", as_json(Font="Lora"), 'cue 1: .* spell it "font"'),
        ("a.srt", "Dear diary", "holds no timed cues"),
        ("a.vtt", "", "holds no timed cues"),
        ("a.vtt", "WEBVTT\n\n00:01.000 --> 00:0d.000\nHi", "the cue on line 3 has times"),
        ("a.ass", ASS + "Dialogue: 0,0:00:01.00,soon,A,,0,0,0,,Hi", "line 7 has times"),
        ("a.ass", ASS + "Dialogue: 0,0:00:01.00,0:00:02.00,A", "line 7 has too few fields"),
        ("a.json", '{"cues": [\n{"start": 0,}]}', "not valid JSON near line 2"),
        ("a.json", '{"results": []}', "holds no list of cues"),
        ("a.json", '{"format": 2, "cues": []}', "upgrade fontsearch"),
        ("a.json", as_json(start="soon"), "cue 1 is broken .*start"),
        ("a.json", as_json(words=[{"start": 0, "end": 1, "text": "ab" * 2001}]), "is over 2,000"),
        ("a.json", as_json(start=-1), "cue 1: has a time outside"),
        ("a.json", as_json(emotion={"sad": -1, "happy": 2}), "cue 1: its emotion"),
    ],
)
def test_broken_input_is_named(name, text, message):
    with pytest.raises(FontsearchError, match=f"^{name}: .*{message}"):
        parsed(text, name)


@pytest.mark.parametrize(("name", "text"), [("a.srt", ""), ("a.vtt", "WEBVTT"), ("a.ass", ASS)])
def test_files_of_no_cues(name, text):
    assert parsed(text, name) == []


def test_real_files(shared):
    folder = shared / "subtitle-files"
    refused = set()
    for path in folder.rglob("*"):
        if path.suffix in (".srt", ".vtt", ".ass", ".ssa"):
            try:
                read_cues(path)
            except FontsearchError:
                refused.add(path.stem)
    invalid = ("invalid", "broken", "empty", "missing_timeframe", "timings-", "arrows")
    assert all(stem.startswith(invalid) for stem in refused)
    twins = ["example-in.srt", "example-in.vtt", "example-in.ssa", "example-in-non-utf8.srt"]
    read = [
        [(c.start, c.end, c.lines) for c in read_cues(folder / "go-astisub" / n)] for n in twins
    ]
    assert len(read[0]) == 6 and all(cues == read[0] for cues in read)
    assert len(read_cues(folder / "talks" / "en-neuroscience-of-emotions.srt")) == 1394


def track(*cues):
    blocks = (f"00:{start:06.3f} --> 00:{end:06.3f}\n{text}" for start, end, text in cues)
    return parse_cues("\n\n".join(["WEBVTT", *blocks]).encode(), "a.vtt")


def test_rolling_captions_give_each_line_once():
    cues = track(
        (0, 2, " \nrow<00:00:01.000><c> on</c>"),
        (2, 2.01, "row on\n "),
        (2.01, 4, "row on\nrow<00:00:03.000><c> on</c>"),
        (4, 4.01, "row on\n "),
        (4.01, 6, "row on\nhome"),
    )
    assert [(cue.start, cue.lines) for cue in cues] == [
        (0, ["row on"]),
        (2.01, ["row on"]),
        (4.01, ["home"]),
    ]
    assert [(word.start, word.text) for word in cues[1].words] == [(2.01, "row"), (3, "on")]


def test_a_refrain_is_not_rolling():
    assert len(track((0, 1, "Go!"), (1, 2, "Go!"), (2, 3, "Go!"))) == 3


@pytest.mark.parametrize(
    ("texts", "speakers"),
    [
        (["Li Wei (she/her): Hello.", "bo.k: Hi.", "So."], ["Li Wei (she/her)", "bo.k", None]),
        (["<v Ng, Al>Hello\nthere.</v>", "<v.loud Bo>Hi."], ["Ng, Al", "Bo"]),
        (["ANN: Hello.", "Note: it is late.", "So.", "At 10:30."], ["ANN", None, None, None]),
    ],
)
def test_speakers(texts, speakers):
    cues = track(*((at, at + 1, text) for at, text in enumerate(texts)))
    assert [cue.speaker for cue in cues] == speakers


def test_stops_that_were_typed_first_go_to_the_end(notes):
    typed = SRT.replace("- Are you there?\n- I am.", "?אתה <i>שם</i> -\n.כן -\nYes.")
    cue = parse_cues(typed.encode(), "a.srt", reporter=notes)[0]
    assert cue.lines == ["- אתה שם?", "- כן.", "Yes."] and len(notes) == 1
    assert cue.emphasis == [Emphasis("i", "שם", 4)]
    assert only(".(אתה (שם\n?אתה) שם)").lines == ["אתה (שם).", "(אתה) שם?"]
    assert only("...וכן\nאתה שם").lines == ["...וכן", "אתה שם"]
