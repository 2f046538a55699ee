import json
import shutil
from pathlib import Path

import pytest

import fontsearch
from fontsearch.captions import HouseStyle, Look, caption_series, read_cues
from fontsearch.captions.episodes import recording_for
from fontsearch.errors import FontsearchError
from fontsearch.speech import Word
from fontsearch.speech.model_cache import keeping_models, kept

OUT = "out/{name}.json"


@pytest.fixture
def episode(source):
    def write(name, *rows):
        cues = [
            {"start": 3 * n, "end": 3 * n + 2, "lines": [text], "emotion": emotion, "phrase": ""}
            for n, (text, emotion) in enumerate(rows or [("Hello.", "neutral"), ("No!", "angry")])
        ]
        Path(f"{name}.json").write_text(json.dumps({"cues": cues}))
        return f"{name}.json"

    return write


def fonts(name):
    return [cue.font for cue in read_cues(f"out/{name}.json")]


def written(outcome):
    return [line.split(":")[0] for line in outcome.out.splitlines() if line.endswith(" cues")]


def test_one_palette_for_all_and_for_later_episodes(run, episode):
    # In the bundled library, a key phrase has a say in the font.
    names = "robot", "wedding", "nursery", "circus"
    inputs = [Path(episode(name, ("Yes!", "happy"))) for name in names]
    for path in inputs:
        path.write_text(path.read_text().replace('""', f'"{path.stem}"'))
    assert len({fontsearch.caption(path).cues[0].font for path in inputs}) > 1
    outcome = run("caption", *inputs[:2], "--out", OUT)
    assert outcome.code == 0 and "2 episodes: 2 written" in outcome.out
    assert f"{fonts('robot')[0]}  2 cues" in outcome.out
    for path in inputs[2:]:
        run("caption", path, "--out", OUT)
    assert len({font for name in names for font in fonts(name)}) == 1


def test_a_failed_episode_does_not_end_the_batch_and_a_rerun_does_only_that(caption, episode):
    inputs = episode("e1"), "e2.json", episode("e3")
    Path("e2.json").write_text("{broken")
    outcome = caption(*inputs, "--out", OUT)
    assert outcome.code == 1 and "error: e2.json: is not valid JSON" in outcome.err
    assert written(outcome) == ["out/e1.json", "out/e3.json"]

    episode("e2")
    outcome = caption(*inputs, "--out", OUT)
    assert outcome.code == 0 and written(outcome) == ["out/e2.json"]
    assert "1 written, 2 already done" in outcome.out and fonts("e2") == fonts("e1")


def test_what_changed_or_went_missing_is_made_again(caption, episode):
    call = episode("e1"), episode("e2"), episode("e3"), "--out", "out/{name}.vtt"
    caption(*call)
    episode("e1", ("Other.", "neutral"), ("Words.", "sad"))
    Path("out/e2.css").unlink()
    assert written(caption(*call)) == ["out/e1.vtt", "out/e2.vtt"]
    assert written(caption(*call)) == []
    assert len(written(caption(*call, "--colour", "gold"))) == 3
    assert len(written(caption(*call, "--colour", "gold", "--overwrite"))) == 3


def test_what_a_person_made_is_kept(caption, episode):
    call = episode("e1"), episode("e2"), "--out", "{name}.ass"
    Path("e2.ass").write_text("mine")
    outcome = caption(*call)
    assert outcome.code == 1 and "e2.ass: already exists" in outcome.err
    Path("e1.ass").write_text("edited")
    assert "e1.ass: already done" in caption(*call).out
    assert "e1.ass: was edited" in caption(*call, "--box").err
    assert [Path(name).read_text() for name in ("e1.ass", "e2.ass")] == ["edited", "mine"]
    assert caption(*call, "--overwrite").code == 0 and "[Events]" in Path("e2.ass").read_text()


def test_outputs_are_not_taken_for_episodes_and_never_replace_one(caption, episode):
    out = "--out", "{name}.new.json"
    caption(episode("e1"), *out)
    assert caption("e1.json", "e1.new.json", *out).out.endswith("1 episode: 1 already done\n")
    outcome = caption(episode("e2"), episode("e2.new"), *out, "--overwrite")
    assert "would overwrite the input e2.new.json" in outcome.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--out", "a.ass"], "put {name} where"),
        (["--out", "{name}.docx"], "is not a kind of output"),
        (["other/E1.srt", "--out", OUT], "would both be written to"),
        (["--out", OUT, "--audio", "a.mp4"], "is not a folder of recordings"),
        (["--out", OUT, "--font", "angry=Nonesuch"], "is not in the index"),
    ],
)
def test_a_wrong_call_is_refused_once(caption, episode, arguments, message):
    outcome = caption(episode("e1"), episode("e2"), *arguments)
    assert outcome.code and outcome.err.count("error:") == 1 and message in outcome.err
    assert not Path("out").exists()


def test_recordings_are_paired_by_name(source):
    for name in ("e1.mkv", "e1.jpg", "e1.en.srt", "e10.mp4", "e2.mp4", "e2.wav", "Show.mp4"):
        Path(name).touch()
    assert recording_for(Path("subs/e1.es-419.sdh.srt"), ".", []) == Path("e1.mkv")
    assert recording_for(Path("e2.en.srt"), "{name}.wav", []) == Path("e2.wav")
    assert recording_for(Path("e2.srt"), ".", ["e2.mp4"]) == Path("e2.wav")
    with pytest.raises(FontsearchError, match=r"could go with e2\.mp4 or e2\.wav"):
        recording_for(Path("e2.srt"), ".", [])
    with pytest.raises(FontsearchError, match="has no recording"):
        recording_for(Path("Show.S01E03.srt"), ".", [])


def test_each_episode_has_its_own_videos_frame(caption, episode, clip):
    clip("e1.mp4", "320x180"), clip("e2.mp4", "180x320")
    caption(episode("e1"), episode("e2"), "--video", ".", "--out", OUT, "--save-style", "s.json")
    frames = [json.loads(Path(f"out/e{n}.json").read_text())["look"]["frame"] for n in (1, 2)]
    assert frames == [[320, 180], [180, 320]] and HouseStyle.open("s.json").look == Look()


def test_nothing_is_transcribed_twice(index, clip):
    recordings, heard = [clip("e1.wav", None), shutil.copy("e1.wav", "e2.wav")], []

    def transcriber(media, *_):
        heard.append(media.name)
        if len(heard) == 2:
            raise KeyboardInterrupt
        return [Word(0, 0.4, " Go"), Word(0.4, 0.9, " away!", True)]

    stages = {"transcriber": transcriber, "emotions": lambda *_: [{"angry": 1}], "index": index}
    with pytest.raises(KeyboardInterrupt):
        caption_series(recordings, OUT, **stages)
    caption_series(recordings, OUT, **stages)
    first, _ = caption_series(recordings, OUT, look=Look(size=30), **stages)
    assert heard == ["e1.wav", "e2.wav", "e2.wav"]
    assert first.captions.cues[0].lines == ["Go away!"]
    assert "doubted 1 word" in " ".join(first.captions.summary)


def test_a_model_is_opened_once_and_let_go():
    with keeping_models():
        first = kept("model", object)
        with keeping_models():
            assert kept("model", object) is first
    assert kept("model", object) is not first


class TestHouseStyle:
    def test_it_is_saved_whole_and_used_again(self, caption, episode):
        chosen = "--font", "angry=Dread", "--colour", "gold", "--size", 40
        caption(episode("e1"), "--out", "a.ass", *chosen, "--save-style", "house.json")
        palette = {"angry": ["Dread"], "neutral": ["Plain"], "happy": ["Cheer"], "sad": ["Tears"]}
        look = {"size": 40, "colour": "gold"}
        saved = json.loads(Path("house.json").read_text())
        assert saved == {"format": 1, "look": look, "palette": palette}
        caption(episode("e2"), "--out", "out/e2.json", "--style", "house.json", "--size", 30)
        assert fonts("e2") == ["Plain", "Dread"]
        assert Look().for_cues(read_cues("out/e2.json")) == Look(
            frame=(1920, 1080), size=30, colour="gold"
        )

    def test_an_edit_redoes_the_episodes_that_it_touches(self, caption, episode):
        call = episode("e1"), episode("e2", ("Oh.", "sad"), ("Ah.", "sad")), "--out", OUT
        caption(*call, "--save-style", "house.json")
        assert written(caption(*call, "--style", "house.json")) == []
        Path("house.json").write_text('{"palette": {"Sad": "Dread"}}', "utf-8-sig")
        assert written(caption(*call, "--style", "house.json")) == ["out/e2.json"]
        assert fonts("e2") == ["Dread"] * 2
        assert "was edited" in caption(*call, "--save-style", "house.json").err

    def test_it_takes_a_cue_files_look_but_not_an_ass_files(self, caption, source):
        caption(source, "--out", "a.json", "--size", 30)
        caption(source, "--out", "b.ass", "--size", 30)
        for given, size in (["a.json"], 30), (["b.ass"], None), (["a.json", "b.ass"], None):
            caption(*given, "--out", OUT, "--save-style", "house.json", "--overwrite")
            assert HouseStyle.open("house.json").look == Look(size=size)

    def test_the_stored_sample_still_opens(self):
        sample = Path(__file__).parents[1] / "samples" / "house-style-1.json"
        style = HouseStyle.open(sample)
        assert style.look == Look(frame=(1080, 1920), colour="gold", box=True)
        assert style.palette == {"neutral": ["Plain", "Gothic"], "angry": ["Rage"]}
        assert HouseStyle.parse(style.text()) == style

    @pytest.mark.parametrize(
        ("text", "message"),
        [
            ('{\n"look": {"size": 3,}}', "not valid JSON near line"),
            ('{"look": {"color": "red"}}', 'spell it "colour"'),
            ('{"look": {"colour": "plaid"}}', "colour 'plaid': is unknown; [^;]*$"),
            ('{"pallete": {}}', 'spell it "palette"'),
            ('{"palette": {"sad": 3}}', "is not a house style"),
            ("[]", "is not a house style"),
            ('{"format": 2, "new": 1}', "upgrade fontsearch"),
            ('{"cues": []}', "is a cue file"),
        ],
    )
    def test_a_broken_one_is_explained(self, text, message):
        with pytest.raises(FontsearchError, match=f"^mine: .*{message}"):
            HouseStyle.parse(text, "mine")


def test_a_cue_file_renders_the_same_but_for_the_options_given(caption, source):
    chosen = "--frame", "600x900", "--colour", "gold", "--position", "top", "--font", "angry=Dread"
    caption(source, "--out", "direct.ass", *chosen, "--box")
    caption(source, "--out", "a.json", *chosen, "--box")
    caption("a.json", "--out", "again.ass")
    assert Path("again.ass").read_bytes() == Path("direct.ass").read_bytes()
    caption(source, "--out", "direct.ass", *chosen, "--size", 20)
    caption("a.json", "--out", "again.ass", "--no-box", "--size", 20)
    assert Path("again.ass").read_bytes() == Path("direct.ass").read_bytes()
