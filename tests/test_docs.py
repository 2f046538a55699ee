"""Run the manual's examples: Python blocks, and the fontsearch lines of sh blocks.

Examples that reach the network or never end are written as console blocks.
"""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from fontsearch.storage import bundled

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"^```(sh|python)\n(.*?)^```", re.M | re.S)
TALK = """1
00:00:00,200 --> 00:00:01,400
Get out of my house!

2
00:00:01,500 --> 00:00:02,800
The train leaves at nine.
"""


def runnable(page):
    examples = []
    for language, body in EXAMPLE.findall(page.read_text(encoding="utf-8")):
        if language == "python":
            examples.append((language, body))
        else:
            examples += [
                ("sh", line) for line in body.splitlines() if line.startswith("fontsearch ")
            ]
    return examples


@pytest.mark.parametrize("page", [*filter(runnable, PAGES)], ids=lambda page: page.name)
def test_examples_run(page, run, tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    Path("talk.srt").write_text(TALK)
    Path("my-tags.csv").write_text('name,tags\nHarbour,"calm, ocean, fish"\n')
    Path("my-fonts").mkdir()
    shutil.copy(bundled("fonts/rye.woff2"), "my-fonts")
    examples = runnable(page)
    if any("talk.mp4" in example for _, example in examples):
        ffmpeg, shared = (
            request.getfixturevalue("program")("ffmpeg"),
            request.getfixturevalue("shared"),
        )
        voice = min((shared / "speech-emotion/crema-d-sample").glob("*.opus"))
        picture = ["-f", "lavfi", "-i", "color=gray:320x180:5:3"]
        subprocess.run([ffmpeg, "-v", "error", *picture, "-i", voice, "talk.mp4"], check=True)
    for language, example in examples:
        if language == "python":
            exec(compile(example, page.name, "exec"), {"__name__": "__main__"})
        else:
            outcome = run(*shlex.split(example, comments=True)[1:])
            assert outcome.code == 0, f"{example}\n{outcome.err}"


@pytest.mark.parametrize("page", [*PAGES, ROOT / "NOTICES.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
