"""The picture and the sound stay right. These tests use whichever ffmpeg is first on PATH."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from fontsearch.captions.media import Media, Stream, probe
from fontsearch.fontfiles.opening import unpacked
from fontsearch.storage import bundled

HDR = ["-pix_fmt", "yuv420p10le", "-c:v", "libx265", "-x265-params"]
MASTERED = "master-display=G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,1)"


@pytest.fixture
def described(program):
    def describe(name, *more):
        command = [program("ffprobe"), "-of", "json", "-show_streams", "-show_format", *more, name]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)

    return describe


@pytest.fixture
def make(ffmpeg, source):
    def video(name, picture, *options, rate=10):
        blue = ["-f", "lavfi", "-i", f"color=blue:s=160x96:r={rate}:d=2"]
        ffmpeg(*blue, *options, "-vf", picture, name)
        return name

    return video


@pytest.fixture
def burn(caption, source):
    def write(video, out):
        outcome = caption(source, "--video", video, "--text-only", "--size", 20, "--out", out)
        assert outcome.code == 0, outcome.err
        return out

    return write


@pytest.fixture
def frame(ffmpeg):
    def at(video, seconds=0.7):
        ffmpeg("-i", video, "-ss", seconds, "-frames:v", 1, "-pix_fmt", "rgb24", "frame.png")
        return np.asarray(Image.open("frame.png")).astype(int)

    return at


def turn(name):
    data = Path(name).read_bytes()
    at = data.index(b"tkhd") + 44
    quarter_turn = bytes.fromhex("00000000 00010000 00000000 ffff0000 00000000")
    Path(name).write_bytes(data[:at] + quarter_turn + data[at + 20 :])
    return name


def hdr(transfer, luma):
    tags = f"color_primaries=bt2020:color_trc={transfer}:colorspace=bt2020nc:range=tv"
    return f"format=yuv420p10le,lutyuv=y={luma}:u=512:v=512,setparams={tags}"


def test_mkv_keeps_a_phone_video_upright(make, burn, frame):
    video = turn(make("phone.mp4", "drawbox=0:0:40:40:red:fill"))
    before, after = frame(video), frame(burn(video, "a.mkv"))
    assert after.shape == before.shape == (160, 96, 3)
    assert np.abs(after - before).mean() < 3


def test_mkv_keeps_upright_hdr_as_it_is(make, burn, described):
    video = turn(make("phone.mov", hdr("arib-std-b67", 721), *HDR, "log-level=error"))
    picture = described(burn(video, "a.mkv"))["streams"][0]
    assert (picture["pix_fmt"], picture["color_transfer"]) == ("yuv420p10le", "arib-std-b67")
    assert probe(Path("a.mkv")).frame == (96, 160)


# Grey card and white paper, at the levels of ITU-R BT.2408.
@pytest.mark.parametrize(
    ("transfer", "grey", "paper"), [("arib-std-b67", 397, 721), ("smpte2084", 397, 572)]
)
def test_hdr_is_burned_in_ordinary_range(make, burn, frame, described, transfer, grey, paper):
    picture = hdr(transfer, 0).replace("lutyuv=y=0:u", f"geq=lum='if(lt(X,80),{grey},{paper})':cb")
    video = make("hdr.mov", picture.replace(":v=", ":cr="), *HDR, f"hdr10=1:{MASTERED}")
    report = described(burn(video, "a.mp4"), "-show_frames")
    colours = {value for key, value in report["streams"][0].items() if key.startswith("color_")}
    assert colours == {"tv", "bt709"} and "Mastering" not in str(report)
    shown = frame("a.mp4")
    assert shown[10, 20] == pytest.approx([108] * 3, abs=6)
    assert shown[10, 140] == pytest.approx([226] * 3, abs=6)
    assert shown[50:].max() > 245


def test_interlaced_video_is_burned_without_combing(make, burn, frame, described):
    moving = "geq=lum='if(lt(X,8*N),235,16)':cb=128:cr=128,tinterlace=interleave_top"
    video = make("tv.ts", moving, "-flags", "+ilme+ildct", "-q:v", 2, rate=50)

    def combing(name):
        return np.abs(np.diff(frame(name, 0.12)[:40], axis=0)).mean()

    assert combing(burn(video, "a.mp4")) < combing(video) / 10
    assert described("a.mp4")["streams"][0]["field_order"] == "progressive"


@pytest.mark.parametrize(
    ("codec", "layout", "expected"),
    [("ac3", "5.1(side)", "5.1"), ("eac3", "stereo", "stereo"), ("alac", "mono", "mono")],
)
def test_mp4_sound_is_what_browsers_play(make, burn, described, codec, layout, expected):
    sound = ["-f", "lavfi", "-i", f"sine=d=2,aformat=channel_layouts={layout}", "-c:a", codec]
    stream = described(burn(make("film.mkv", "null", *sound), "a.mp4"))["streams"][1]
    assert (stream["codec_name"], stream["channel_layout"]) == ("aac", expected)


@pytest.mark.parametrize(
    ("name", "rate", "timecode"),
    [
        ("camera.mov", "30000/1001", "01:00:00;02"),
        ("camera.mxf", "25/1", "10:00:00:00"),
        ("camera.mkv", "24/1", "00:59:58:23"),
    ],
)
def test_the_overlay_keeps_the_timecode(make, burn, described, name, rate, timecode):
    video = make(name, "null", "-timecode", timecode, rate=rate)
    picture = described(burn(video, "a.mov"))["streams"][0]
    assert (picture["tags"]["timecode"], picture["r_frame_rate"]) == (timecode, rate)


@pytest.mark.parametrize(
    ("name", "kept"),
    [
        ("still-in-the-middle.mp4", "lt(t,0.15)+gt(t,1.8)"),
        ("still-at-the-end.mp4", "lt(t,0.15)"),
        ("still-at-the-end.mkv", "lt(t,0.15)"),
        ("one-frame.mkv", "eq(n,0)"),
        ("slides.mp4", "not(mod(n,30))"),
    ],
)
def test_captions_keep_time_over_a_still_screen(make, burn, frame, described, name, kept):
    sound = ["-f", "lavfi", "-i", "sine=d=2", "-fps_mode", "vfr"]
    burn(make(name, f"select='{kept}'", *sound, rate=30), "a.mp4")
    captioned = [frame("a.mp4", seconds)[..., 1].max() > 200 for seconds in (0.1, 0.3, 0.9, 1.2)]
    assert captioned == [False, True, True, False]
    assert float(described("a.mp4")["streams"][0]["duration"]) == pytest.approx(2, abs=0.15)


@pytest.mark.parametrize(
    ("nominal", "mean", "steady"),
    [
        ("30000/1001", "2252/100", "30000/1001"),
        ("60/1", "7/2", "60"),
        ("50/1", "25/1", "25"),
        ("120/1", "11990/100", "120"),
        ("120/1", "3001/100", "30"),
        ("600/1", "5712/100", "60"),
        ("1000/1", "1000/1", "30"),
        ("1/1", "1/1", "30"),
        ("0/0", "0/0", "30"),
    ],
)
def test_uneven_frames_get_a_steady_rate(nominal, mean, steady):
    video = Stream(0, "video", r_frame_rate=nominal, avg_frame_rate=mean)
    assert str(Media(Path("a"), 1, [video]).frame_rate) == steady


@pytest.mark.parametrize(
    ("name", "options"),
    [("a.webm", ["-live", 1]), ("a.mp3", ["-q:a", 2, "-write_xing", 0]), ("a.aac", ["-q:a", 2])],
)
def test_a_length_that_is_not_stated_is_measured(ffmpeg, source, name, options):
    loud_then_silent = "anoisesrc=d=3:seed=1,apad=whole_dur=12"
    ffmpeg("-f", "lavfi", "-i", loud_then_silent, *options, name)
    assert probe(Path(name)).duration == pytest.approx(12, abs=0.1)


def test_a_screen_recorded_in_rgb_keeps_its_colours(make, burn, frame, described):
    video = make("screen.mov", "drawbox=0:0:40:40:0x20c040:fill,format=rgb24", "-c:v", "qtrle")
    assert described(burn(video, "a.mp4"))["streams"][0]["color_space"] == "bt709"
    assert frame("a.mp4")[10, 10] == pytest.approx(frame(video)[10, 10], abs=5)


@pytest.mark.parametrize("out", ["a.mp4", "a.mkv"])
@pytest.mark.parametrize("tag", ["location", "com.apple.quicktime.location.ISO6709"])
def test_where_a_video_was_filmed_is_left_out(make, burn, described, tag, out):
    tags = ["-metadata", f"{tag}=+48.8577+002.2950/", "-metadata", "title=Holiday"]
    video = make("phone.mov", "null", *tags, *["-movflags", "use_metadata_tags"] * ("." in tag))
    assert "+48.85" in str(described(video))
    kept = str(described(burn(video, out)))
    assert "Holiday" in kept and "+48.85" not in kept


@pytest.mark.parametrize("start", [1, 100])
@pytest.mark.parametrize("kind", ["mkv", "mp4", "ts", "flv"])
def test_a_late_start_adds_no_length(make, kind, start):
    video = make(f"late.{kind}", "null", "-c:v", "libx264", "-output_ts_offset", start)
    assert probe(Path(video)).duration == pytest.approx(2, abs=0.25)


@pytest.mark.parametrize("out", ["a.mov", "a.mp4", "a.mkv"])
def test_captions_count_from_a_late_start(make, burn, frame, described, out):
    burn(make("late.mkv", "null", "-output_ts_offset", 100), out)
    assert float(described(out)["format"]["duration"]) == pytest.approx(2, abs=0.15)
    if out != "a.mkv":
        assert frame(out)[..., 1].max() > 200 > frame(out, 1.5)[..., 1].max()


@pytest.mark.parametrize("out", ["a.mp4", "a.mov"])
def test_a_sign_is_drawn_in_the_font_attached_to_the_mkv(make, ffmpeg, caption, frame, out):
    Path("sign.ttf").write_bytes(unpacked(bundled("fonts/black-ops-one.woff2").read_bytes(), 0))
    Path("notes.txt").write_text("Not a font.")
    attached = ["-attach", "notes.txt", "-attach", "sign.ttf", "-metadata:s:t", "mimetype=font/ttf"]
    ffmpeg("-i", make("bare.mkv", "null"), *attached, "-c", "copy", "full.mkv")
    Path("sign.ass").write_text(
        "[Script Info]\nScriptType: v4.00+\nPlayResX: 160\nPlayResY: 96\n[Events]\n"
        "Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
        "Dialogue: 0,0:00:00.00,0:00:02.00,Default,Sign,0,0,0,,{\\fnBlack Ops One}EXIT\n"
    )
    frames = []
    for video in ("bare.mkv", "full.mkv"):
        outcome = caption("sign.ass", "--video", video, "--text-only", "--out", out, "--overwrite")
        assert outcome.code == 0, outcome.err
        frames.append(frame(out))
    assert np.abs(frames[0] - frames[1]).max() > 100


def test_bold_shows_when_burned(caption, frame):
    def ink(text):
        Path("a.srt").write_text(f"1\n00:00:00,000 --> 00:00:01,000\n{text}\n")
        outcome = caption("a.srt", "--out", "a.mp4", "--overwrite")
        assert outcome.code == 0, outcome.err
        return (frame("a.mp4").min(2) > 200).sum()

    assert ink("<b>The second door</b>") > 1.35 * ink("The second door")
