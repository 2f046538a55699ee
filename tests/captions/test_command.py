import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread
from unittest.mock import Mock

import pytest
from PIL import Image

import fontsearch
from fontsearch.captions.media import probe
from fontsearch.speech import Word
from tests.captions.conftest import AWKWARD, CUES


def frame_of(ffmpeg, video):
    ffmpeg("-ss", 0.7, "-i", f"file:{video}", "-frames:v", 1, "frame.png")
    return Image.open("frame.png")


def test_fonts_and_licences_are_printed(caption, source):
    outcome = caption(source, "--out", "a.ass", "--font", "angry=Dread")
    assert outcome.code == 0 and not outcome.err
    *table, problems = outcome.out.splitlines()
    assert problems.startswith("Outside the guidelines: 2 of 2 cues")
    assert [line.split() for line in table] == [
        ["a.ass:", "2", "cues"],
        ["Plain", "1", "cue", "OFL-1.1", "neutral"],
        ["Dread", "1", "cue", "OFL-1.1", "angry"],
    ]


def test_the_summary_says_what_the_format_lost_and_nothing_that_is_zero(caption):
    Path("a.vtt").write_text("WEBVTT\n\n00:01.000 --> 00:03.000\n<v Ada>Hello there.\n")
    assert "cannot hold" not in caption("a.vtt", "--out", "b.vtt").out
    assert len(caption("a.vtt", "--out", "b.json").out.splitlines()) == 2
    assert caption("a.vtt", "--out", "b.srt").out.splitlines()[1:] == [
        "SRT cannot hold the speaker's name in 1 cue."
    ]


def test_the_stored_sample_still_renders(caption):
    sample = Path(__file__).parents[1] / "samples" / "captions-1.json"
    assert caption(sample, "--out", "a.json").code == 0
    cues = json.loads(Path("a.json").read_text("utf-8"))["cues"]
    assert [cue["font"] for cue in cues] == ["Plain", "Dread", "Cheer"]
    for cue, stored in zip(cues, json.loads(sample.read_text("utf-8"))["cues"], strict=True):
        assert cue["origin"].pop("checks").startswith(stored["origin"].pop("checks"))
        assert {key: cue[key] for key in stored} == stored


def test_subtitles_and_their_recording_in_the_wrong_places_get_the_remedy(caption, source):
    for arguments in (["a.mp4", source], ["a.mp4", "--video", source]):
        outcome = caption(*arguments, "--out", "b.mp4")
        assert outcome.code == 2 and "--video a.mp4" in outcome.err


def test_a_forgotten_recording_is_pointed_out(caption, source, ffmpeg):
    assert "no picture" not in caption(source, "--out", "a.mkv").err
    heard = {"start": 0, "end": 1, "lines": ["Hi."], "origin": {"checks": "", "recording": "1"}}
    Path("heard.json").write_text(json.dumps({"format": 1, "cues": [heard]}))
    assert "no picture or sound" in caption("heard.json", "--out", "a.mkv").err


def test_input_past_a_limit_is_refused_by_name(caption, source, clip):
    Path("many.json").write_text(json.dumps({"palette": {"sad": ["Tears"] * 201}}))
    outcome = caption(source, "--style", "many.json", "--out", "a.ass")
    assert outcome.code == 1 and "many.json: palette: names over 200" in outcome.err
    outcome = caption(source, "--video", clip("wide.mkv", "8200x16"), "--out", "a.ass")
    assert outcome.code == 1 and "wide.mkv: is 8200x16" in outcome.err
    Path("slip.srt").write_text("1\n00:00:01,000 --> 25:00:02,000\nHello.\n")
    outcome = caption("slip.srt", "--out", "a.mov")
    assert outcome.code == 1 and "25:00:02.000, over 24 hours" in outcome.err


def test_mp4_is_burned_in(caption, source, clip, ffmpeg):
    out = f"{AWKWARD} out.mp4"
    assert caption(source, "--audio", clip(), "--out", out, "--size", 30).code == 0
    assert [stream.codec_name for stream in probe(Path(out)).streams] == ["h264", "aac"]
    left, top, right, _ = frame_of(ffmpeg, out).getchannel("G").point(lambda g: g > 150).getbbox()
    assert top > 120 and left + right == pytest.approx(320, abs=8)


def test_a_turned_phone_video_is_upright(caption, source, clip, ffmpeg):
    ffmpeg("-i", clip("flat.mp4"), "-c", "copy", "turned.mp4")
    data = Path("turned.mp4").read_bytes()
    at = data.index(b"tkhd") + 44
    quarter_turn = bytes.fromhex("00000000 00010000 00000000 ffff0000 00000000")
    Path("turned.mp4").write_bytes(data[:at] + quarter_turn + data[at + 20 :])
    caption(source, "--audio", "turned.mp4", "--out", "a.ass")
    assert "PlayResX: 180\nPlayResY: 320" in Path("a.ass").read_text("utf-8")
    caption(source, "--audio", "turned.mp4", "--out", "a.mp4")
    assert frame_of(ffmpeg, "a.mp4").size == (180, 320)


def test_mkv_copies_the_streams_and_attaches_the_fonts(caption, source, clip, ffmpeg):
    video = clip()
    assert caption(source, "--audio", video, "--out", "a.mkv").code == 0
    kinds = [stream.codec_type for stream in probe(Path("a.mkv")).streams]
    assert kinds == ["video", "audio", "subtitle", "attachment", "attachment"]
    assert b"0:00:00.2" in ffmpeg("-i", "a.mkv", "-f", "ass", "-").stdout
    copy = ["-map", "0:v", "-c", "copy", "-f", "md5", "-"]
    assert ffmpeg("-i", "a.mkv", *copy).stdout == ffmpeg("-i", f"file:{video}", *copy).stdout


def test_mov_is_transparent(caption, source, ffmpeg):
    assert caption(source, "--out", "a.mov", "--frame", "320x180", "--size", 30).code == 0
    alpha = frame_of(ffmpeg, "a.mov").getchannel("A")
    assert alpha.getextrema() == (0, 255) and alpha.getbbox()[1] > 120


def test_sound_alone_gets_a_plain_picture(caption, source, clip):
    caption(source, "--audio", clip("a.wav", None), "--out", "a.mp4", "--frame", "161x91")
    result = probe(Path("a.mp4"))
    assert result.frame == (162, 92) and result.of_type("audio")


def test_no_audio_track(caption, source, clip):
    silent = clip("mute.mp4", sound=False)
    outcome = caption(silent, "--out", "a.ass")
    assert outcome.code == 1 and "mute.mp4: has no audio track" in outcome.err
    outcome = caption(source, "--audio", silent, "--out", "a.mp4")
    assert outcome.code == 0 and "mute.mp4: has no audio track" in outcome.err


def test_cues_after_the_end_of_the_recording_are_reported(caption, clip):
    Path("late.json").write_text(json.dumps({"cues": [CUES[0] | {"start": 60, "end": 61}]}))
    outcome = caption("late.json", "--audio", clip("a.mp4"), "--out", "a.ass")
    assert "a.mp4: ends at 00:00:01" in outcome.err


def test_a_failed_ffmpeg_leaves_nothing(caption, source, clip, monkeypatch):
    video = clip("a.mp4")
    monkeypatch.setattr("fontsearch.captions.formats.video._DRAW", "no_such_filter")
    outcome = caption(source, "--audio", video, "--out", "b.mp4")
    assert outcome.code == 1 and "b.mp4: ffmpeg could not write it" in outcome.err
    assert sorted(path.name for path in Path().iterdir()) == ["a.mp4", "in.json"]


def test_only_video_needs_ffmpeg(caption, source, monkeypatch):
    monkeypatch.setenv("PATH", "")
    outcome = caption(source, "--out", "a.mp4")
    assert outcome.code == 1 and "video needs ffmpeg" in outcome.err
    assert caption(source, "--out", "images", "--frame", "320x180").code == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--out", "a.docx"], "is not a kind of output"),
        (["--out", "-"], "is not a file's name"),
        (["--font", "Bangers"], "angry=Bangers"),
        (["--frame", "big"], "1080x1920"),
        (["--frame", "99999x10"], "has a side outside"),
        (["--size", "nan"], "out of range"),
        (["--colour", "plaid"], "colour 'plaid'"),
        (["--model", "enormous"], "is not a Whisper model"),
        (["--model", "./models/mine"], "no such folder"),
        (["--device", "abacus"], "choose cpu, cuda"),
        (["--encoding", "klingon"], "encoding"),
        (["--sensitivity", "keen"], "never, low, normal"),
        (["--save-style", "in.json"], "is an input or output too"),
        (["--llm-model", "some"], "each needs the other"),
    ],
)
def test_wrong_calls(caption, source, options, message):
    outcome = caption(source, "--out", "a.ass", *options)
    assert outcome.code == 2 and message in outcome.err
    assert not Path("a.ass").exists()


def test_a_failing_language_model_is_reported_and_the_file_is_written(caption, source):
    class Refusing(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Refusing) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/v1"
        outcome = caption(source, "--out", "a.json", "--llm-url", url, "--llm-model", "any")
        server.shutdown()
    assert outcome.code == 0 and f"warning: {url}" in outcome.err
    assert [cue.font for cue in fontsearch.captions.read_cues("a.json")] == ["Plain", "Locked"]


def test_the_model_and_the_device_reach_whisper(caption, clip, monkeypatch):
    whisper = Mock(return_value=lambda *_: [])
    monkeypatch.setattr("fontsearch.speech.transcriber.WhisperTranscriber", whisper)
    caption(clip("a.wav", None), "--out", "a.srt", "--model", "turbo", "--device", "cuda:1")
    whisper.assert_called_once_with("turbo", device="cuda:1", vocabulary=[])
    Path("names.txt").write_text("Siobhán\r\n\r\n京都、奈良\n", "utf-8-sig")
    caption("a.wav", "--out", "a.srt", "--vocabulary", "Ada, Le Guin", "--vocabulary", "names.txt")
    names = ["Ada", "Le Guin", "Siobhán", "京都", "奈良"]
    whisper.assert_called_with("base", device="cpu", vocabulary=names)


def test_an_encoding_is_reported_or_given(caption):
    Path("a.srt").write_bytes("00:00:01,000 --> 00:00:02,000\nTo 京都, then.".encode("euc-jp"))
    assert "--encoding" in caption("a.srt", "--out", "b.srt").err
    assert not caption("a.srt", "--out", "b.srt", "--encoding", "euc-jp").err
    assert "To 京都, then." in Path("b.srt").read_text("utf-8")


def test_every_stage_can_be_replaced(index, clip):
    words = [Word(0, 0.4, " Go"), Word(0.4, 0.9, " away!")]
    [cue], [use] = fontsearch.caption(
        clip("a.wav", None),
        "a.ass",
        index=index,
        transcriber=lambda media, language, progress: words,
        emotions=lambda utterances, media, progress: [{"angry": 0.9, "sad": 0.1}],
        phrases=lambda texts, progress: ["away"],
    )
    assert (cue.lines, cue.phrase, cue.font) == (["Go away!"], "away", "Rage")
    assert (use.font.name, use.cues) == ("Rage", 1)


@pytest.mark.parametrize("out", ["a.ass", "a.vtt", "a.srt", "a.json", "a.mkv", "a.mp4", "images"])
def test_silence_gives_no_cues(index, clip, out):
    result = fontsearch.caption(clip(), out, index=index, transcriber=lambda *_: [])
    assert result == ([], []) and Path(out).exists()
