import pytest

from fontsearch.captions import Cue, parse_cues, style_cues, write_cues
from fontsearch.captions.formats import BY_SUFFIX, READABLE


@pytest.mark.parametrize("format", READABLE, ids=lambda format: format.name)
def test_a_format_is_told_from_its_content_and_reads_what_it_wrote(format, tmp_path):
    cue = Cue(start=1, end=2.5, lines=["Fish again"], emotion={"neutral": 1.0}, phrase="")
    write_cues(style_cues([cue]), out := tmp_path / f"out{format.suffix}")
    (read,) = parse_cues(out.read_bytes(), "no suffix")
    assert (read.start, read.end, read.lines) == (1, 2.5, ["Fish again"])


def test_the_help_lists_every_format(run):
    shown = " ".join(run("caption", "--help").out.split())
    assert all(word in shown for word in [*BY_SUFFIX, *(each.name for each in READABLE)])
