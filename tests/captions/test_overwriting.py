import json
import os
from functools import partial
from pathlib import Path

import pytest

import fontsearch
from fontsearch.captions import read_cues, write_cues
from fontsearch.errors import FontsearchError, UsageError
from tests.captions.conftest import CUES

SMALL = ("--frame", "160x90")


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def never(*_):
    pytest.fail("the recording was listened to")


@pytest.mark.parametrize(
    ("out", "theirs"),
    [
        *(
            (f"a.{kind}", f"a.{kind}")
            for kind in ("ass", "srt", "json", "vtt", "mkv", "mp4", "mov")
        ),
        ("a.vtt", "a.css"),
        ("a.vtt", "a.fonts/Caption0123ABCD.woff2"),
        ("images", "images/timing.json"),
        ("images", "images/0042.png"),
    ],
)
def test_a_persons_file_is_refused_before_listening(index, clip, out, theirs):
    recording = clip("in.wav", None)
    Path(theirs).parent.mkdir(exist_ok=True)
    Path(theirs).write_text("mine")
    before = contents()
    with pytest.raises(UsageError, match=f"^{theirs}: already exists.*--overwrite"):
        fontsearch.caption(recording, out, index=index, transcriber=never)
    assert contents() == before


@pytest.mark.parametrize(
    ("out", "edited"),
    [
        ("a.json", "a.json"),
        ("a.mp4", "a.mp4"),
        ("a.vtt", "a.css"),
        ("a.vtt", "a.fonts/*"),
        ("images", "images/timing.json"),
        ("images", "images/0002.png"),
    ],
)
def test_a_rerun_works_until_any_part_is_edited(caption, source, program, out, edited):
    program("ffmpeg")
    again = partial(caption, source, "--out", out, *SMALL)
    assert again().code == again().code == 0
    with (path := min(Path().glob(edited))).open("ab") as file:
        file.write(b" mine")
    # The fonts and the second image are now ones that the next run would delete.
    Path(source).write_text(json.dumps({"cues": [CUES[0] | {"lines": ["Other."]}]}))
    before, outcome = contents(), again()
    assert outcome.code == 2 and f"{path}: was edited" in outcome.err
    assert contents() == before
    assert again("--overwrite").code == again().code == 0
    assert not any(data.endswith(b" mine") for data in contents().values())


def test_overwrite_takes_only_the_names_that_it_needs(caption, source):
    Path("images").mkdir()
    for name in ("0001.png", "0003.png"):
        Path("images", name).write_text("mine")
    assert caption(source, "--out", "images", "--overwrite", *SMALL).code == 0
    assert caption(source, "--out", "images", *SMALL).code == 0
    assert Path("images/0001.png").read_bytes().startswith(b"\x89PNG")
    assert Path("images/0003.png").read_text() == "mine"


def test_an_input_is_never_overwritten(caption, source):
    caption(source, "--out", "images", *SMALL)
    os.link(source, "hard.json")
    Path("soft.json").symlink_to(source)
    before = contents()
    pairs = [(source, out) for out in (source, "hard.json", "soft.json")]
    for given, out in [*pairs, ("images/timing.json", "images")]:
        outcome = caption(given, "--out", out, "--overwrite")
        assert outcome.code == 2 and "would overwrite the input" in outcome.err
    assert contents() == before


@pytest.mark.parametrize(
    ("draft", "saved_as", "old", "new"),
    [
        ("draft.json", "draft.json", '"end": 1.0', '"end": 1.5'),
        ("draft.json", "copy.json", "Stop!", "Halt!"),
        ("draft.srt", "draft.srt", "Stop!", "Halt!"),
    ],
)
def test_corrections_are_guarded_wherever_they_go(caption, source, draft, saved_as, old, new):
    caption(source, "--out", draft)
    Path(saved_as).write_text(Path(draft).read_text().replace(old, new))
    for _ in range(2):
        assert caption(saved_as, "--out", "second.json").code == 0
        assert caption("second.json", "--out", "third.srt").code == 0
    for out in ("second.json", "third.srt"):
        outcome = caption(source, "--out", out)
        assert outcome.code == 2 and f"{out}: holds corrections" in outcome.err
        assert caption(source, "--out", out, "--overwrite").code == 0


def test_an_output_without_corrections_gives_way_to_any_input(caption, source):
    caption(source, "--out", "draft.json")
    assert caption("draft.json", "--out", "a.srt").code == 0
    assert caption(source, "--out", "a.srt").code == 0


def test_what_a_program_wrote_is_its_own(caption, source, index):
    caption(source, "--out", "a.json")
    cues = read_cues("a.json")
    for end in (2, 3):
        cues[1].end = end
        write_cues(cues, "a.json", index=index)
    assert caption(source, "--out", "a.json").code == 2
    assert read_cues("a.json")[1].end == 3
    with pytest.raises(UsageError, match="already exists"):
        write_cues(cues, source, index=index)
    write_cues(cues, source, index=index, overwrite=True)
    assert read_cues(source) == cues


@pytest.mark.parametrize("make", [os.mkfifo, lambda name: Path(name).symlink_to(name)])
@pytest.mark.parametrize(
    ("odd", "arguments"),
    [
        ("odd.srt", ["odd.srt", "--out", "a.ass"]),
        ("odd.wav", ["odd.wav", "--out", "a.ass"]),
        ("odd.mp4", ["in.json", "--audio", "odd.mp4", "--out", "a.ass"]),
        ("odd.ass", ["in.json", "--out", "odd.ass"]),
        ("odd.css", ["in.json", "--out", "odd.vtt"]),
        ("odd.fonts", ["in.json", "--out", "odd.vtt"]),
        ("timing.json", ["in.json", "--out", "./"]),
        ("odd", ["in.json", "--out", "odd"]),
        ("odd", ["in.json", "--out", "odd/a.ass"]),
    ],
)
def test_pipes_and_looping_links_are_refused(caption, make, odd, arguments):
    make(odd)
    outcome = caption(*arguments, "--overwrite")
    assert outcome.code and outcome.err.startswith("error: ") and odd in outcome.err
    assert {path.name for path in Path().iterdir()} == {odd, "in.json"}


def test_names_that_are_not_utf8(index, source, clip):
    name = os.fsdecode(b"caf\xe9")
    try:
        given = Path(source).rename(f"{name}.json")
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    write = partial(fontsearch.caption, given, audio=clip(f"{name}.mp4"), index=index)
    for out in (f"{name}.ass", f"{name}.mkv", f"{name}/a.vtt"):
        assert write(out).cues and write(out).cues and Path(out).stat().st_size
    with pytest.raises(FontsearchError, match="is not named in UTF-8"):
        write(f"{name}.vtt")
