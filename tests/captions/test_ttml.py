from xml.etree import ElementTree

import pytest

from fontsearch.captions import Markup, parse_cues, read_cues, style_cues, write_cues
from fontsearch.errors import FontsearchError

FILE = """<?xml version="1.0" encoding="UTF-8"?>
<!-- Exported -->
<tt xmlns="http://www.w3.org/ns/ttml" xmlns:tts="http://www.w3.org/ns/ttml#styling"
    xmlns:ttm="http://www.w3.org/ns/ttml#metadata" xmlns:ttp="http://www.w3.org/ns/ttml#parameter"
    xml:lang="en" ttp:frameRate="25" ttp:tickRate="10000000">
  <head>
    <metadata><ttm:agent xml:id="a"><ttm:name>Ann &amp; Bo</ttm:name></ttm:agent></metadata>
    <styling>
      <style xml:id="yellow" tts:color="yellow"/>
      <style xml:id="inner" style="yellow" tts:fontStyle="italic"/>
    </styling>
    <layout>
      <region xml:id="low" tts:origin="10% 10%" tts:extent="80% 80%" tts:displayAlign="after"/>
      <region xml:id="high" tts:origin="10% 10%" tts:extent="80% 80%" tts:displayAlign="before"/>
    </layout>
  </head>
  <body region="low"><div>BODY</div></body>
</tt>
"""
CUES = """
<p begin="00:00:01.000" end="00:00:02.500" ttm:agent="a">
  Fish &amp;
  <span style="inner">chips</span><br/>
  a &lt;b&gt; again<span tts:display="none">unseen</span>
</p>
<p begin="3s" dur="1s" region="high"><span tts:ruby="container"><span tts:ruby="base">国</span>
  <span tts:ruby="text">くに</span></span>だ</p>
"""


def parsed(body, name="a.ttml"):
    return parse_cues(FILE.replace("BODY", body).encode(), name)


def held(cues):
    return [(c.start, c.end, c.spans(), c.speaker, c.top, c.place) for c in cues]


def test_text_styles_speakers_and_regions():
    first, second = parsed(CUES, "no suffix")
    assert (first.start, first.end, first.speaker, first.top) == (1, 2.5, "Ann & Bo", False)
    assert first.spans() == [[("Fish & ", ""), ("chips", "i")], [("a <b> again", "")]]
    assert first.markup == [Markup("colour", "yellow", "chips", 5)]
    assert (second.end, second.lines, second.top) == (4, ["国だ"], True)
    assert second.markup == [Markup("ruby", "くに", "国")]


@pytest.mark.parametrize(
    "body",
    [
        '<p begin="00:00:01:05" end="00:00:02:00">Hi</p>',
        '<p begin="12000000t" end="50f">Hi</p>',
        '<p begin="1200ms" dur="0.8s">Hi</p>',
        '<div begin="1s" end="2s"><p begin="0.2s">Hi</p></div>',
        '<p><span begin="1.2s" end="2s">Hi</span></p>',
        '<div timeContainer="seq"><p dur="1.2s"/><p dur="0.8s">Hi</p></div>',
    ],
)
def test_times(body):
    assert [(cue.start, cue.end) for cue in parsed(body)] == [(1.2, 2)]


def test_timed_spans_are_words():
    [cue] = parsed('<p begin="1s" end="3s"><span>One</span> <span begin="1s">two</span></p>')
    assert [(word.start, word.text) for word in cue.words] == [(1, "One"), (2, "two")]


def test_it_reads_what_it_wrote(index, tmp_path):
    cues = style_cues(parsed(CUES), index=index)
    write_cues(cues, out := tmp_path / "a.ttml", index=index)
    back = read_cues(out)
    assert held(back) == held(cues) and back[1].markup == cues[1].markup
    assert back[0].markup == [Markup("colour", "#ffff00", "chips", 5)]
    span = ElementTree.parse(out).find(".//{*}span")
    assert span.get("{http://www.w3.org/ns/ttml#styling}fontFamily").startswith('"Plain"')


@pytest.mark.parametrize(
    ("region", "top"),
    [
        ('tts:extent="80% 20%" tts:position="center top 5%"', True),
        ('tts:extent="80% 20%" tts:position="top"', True),
        ('tts:extent="80% 20%" tts:position="50% 100%"', False),
        ('tts:extent="80% 20%" tts:position="bottom 5rh center"', False),
        ('tts:displayAlign="before"', True),
        ("", False),
    ],
)
def test_regions_with_no_origin(region, top):
    text = FILE.replace("<layout>", f'<layout><region xml:id="r" {region}/>')
    text = text.replace("BODY", '<p begin="1s" end="2s" region="r">Hi</p>')
    [cue] = parse_cues(text.encode(), "a.ttml")
    assert (cue.top, cue.place) == (top, None)


def test_japanese_styling_and_metadata_are_kept_or_counted(index, tmp_path, notes):
    text = FILE.replace('xml:lang="en"', 'xml:lang="ja-JP"')
    text = text.replace("<metadata>", "<metadata><ttm:title>A &amp; B</ttm:title>")
    text = text.replace('xml:id="high"', 'xml:id="high" tts:writingMode="tbrl"')
    body = '<p begin="1s" end="2s" region="high" tts:shear="16%">あ<span tts:textEmphasis="dot">い'
    cues = parse_cues(text.replace("BODY", f"{body}</span></p>").encode(), "a.ttml")
    assert cues[0].spans() == [[("あい", "i")]]
    for name in ("b.ttml", "b.vtt", "b.ass"):
        write_cues(style_cues(cues, index=index), tmp_path / name, index=index, reporter=notes)
    root = ElementTree.parse(tmp_path / "b.ttml").getroot()
    assert "ja-JP" in root.attrib.values() and root.findtext(".//{*}title") == "A & B"
    assert "tbrl" in root.find(".//{*}region").attrib.values()
    assert read_cues(tmp_path / "b.ttml")[0].markup == [
        Markup("styling", "textEmphasis:dot", "い", 1)
    ]
    assert " vertical:rl line:0" in (tmp_path / "b.vtt").read_text("utf-8")
    in_webvtt, in_ass = notes
    assert "emphasis marks" in in_webvtt and "1 line of metadata" in in_webvtt
    assert "vertical" in in_ass and "vertical" not in in_webvtt


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FILE.replace("BODY", '<p begin="1s" end="2s">R&D</p>'), "not valid XML on line 17"),
        (FILE.replace("BODY", '<p begin="soon" end="2s">Hi</p>'), "cue 1 has a time that cannot"),
        (FILE.replace("BODY", '<p begin="1s">Hi</p>'), "cue 1 has no end"),
        (FILE.replace("BODY", '<p begin="3s" end="1s">Hi</p>'), "cue 1: ends before"),
        (FILE.replace("BODY", '<div backgroundImage="1.png"/>'), "holds pictures"),
        (FILE.replace("BODY", "<div>" * 5000 + "</div>" * 5000), "nested too deeply"),
        (FILE.replace('"yellow"/>', '"red" style="inner"/>').replace("BODY", CUES), "in a circle"),
        ('<!DOCTYPE tt [<!ENTITY a "b">]><tt>&a;</tt>', "declares XML entities"),
        ('<?xml version="1.0"?><feed/>', "holds no timed cues"),
    ],
    ids=range(9),
)
def test_broken_input_is_named(text, message):
    with pytest.raises(FontsearchError, match=f"^a.ttml: .*{message}"):
        parse_cues(text.encode(), "a.ttml")
