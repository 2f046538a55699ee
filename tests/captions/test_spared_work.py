"""Work that an output does not need is left out, and nothing is done behind the user's back."""

import os
import subprocess
import sys

import pytest

from fontsearch.captions import Cue, caption, write_cues

LINES = "The meeting starts at nine.", "I hate you, you stupid liar!", "The train leaves at noon."
THAI = """
import sys
from fontsearch.languages import language
from fontsearch.linebreak.places import break_places

sys.addaudithook(lambda event, _: event.startswith("socket.") and print(event))
print(len(break_places([("\\u0e41\\u0e21\\u0e27\\u0e01\\u0e34\\u0e19", 0)], language("th"), 9)[0]))
"""


@pytest.mark.parametrize("every_cue", [False, True])
@pytest.mark.parametrize("suffix", [".ass", ".json"])
def test_sparing_key_phrases_leaves_the_output_as_it_is(index, tmp_path, suffix, every_cue):
    cues = [Cue(start=9 * at, end=9 * at + 3, lines=[line]) for at, line in enumerate(LINES)]
    write_cues(cues, source := tmp_path / "talk.srt")
    out, options = tmp_path / f"out{suffix}", {"index": index, "every_cue": every_cue}
    assert all(cue.phrase for cue in caption(source, out, **options).cues)
    whole = out.read_bytes()
    spared = caption(source, out, all_phrases=False, overwrite=True, **options).cues
    assert out.read_bytes() == whole
    needed = every_cue or suffix == ".json"
    assert [bool(cue.phrase) for cue in spared] == [needed, True, needed]


@pytest.mark.parametrize("setting", [{}, {"PYTHAINLP_READ_MODE": "1"}])
def test_breaking_thai_uses_neither_the_home_folder_nor_the_network(tmp_path, setting):
    (home := tmp_path / "empty").mkdir()
    env = {name: value for name, value in os.environ.items() if "PYTHAINLP" not in name}
    env |= {"HOME": str(home), "USERPROFILE": str(home), **setting}
    done = subprocess.run([sys.executable, "-c", THAI], env=env, capture_output=True, check=True)
    assert done.stdout.split() == [b"2"]
    assert not list(home.iterdir())
