"""Have a release store one of everything, for tests/test_samples.py to open ever after.

python -m tests.support.samples .venv/bin/fontsearch tests/samples/VERSION
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.fonts import make_font
from tests.support.pages import made_up_families
from tests.support.site import Site

TABLE = """name,tags,author,license
Harbour,"calm, ocean:0.5, fish, round",Jo Müller,OFL-1.1
=Storm,"angry:0.9, rough, ocean",,Free for personal use
雨,"sad, calm, ocean",,
"""
WORDS = ["calm", "ocean", "fish", "angry", "rough", "sad", "happy", "cheerful", "playful"]
RULES = 'unreadable = ["dingbat"]\nform = ["round"]\n'
TALK = """1
00:00:01,000 --> 00:00:03,000
It was a <i>quiet</i> night, or so we thought.

2
00:00:03,500 --> 00:00:05,000
{\\an8}Get out of my house!

3
00:00:05,500 --> 00:00:08,000
The train leaves at nine.

4
00:00:08,500 --> 00:00:10,000
We walked to the harbour.
"""
# The library's index holds the whole catalogue, and is made again from its sources.
LEFT_OUT = ("library/index.safetensors", "*/.lock", "*/read-cache.jsonl", "crawl/crawl.lock")


def store(command, out, inputs):
    environment = os.environ | {"FONTSEARCH_HOME": str(out / "library")}
    environment["XDG_STATE_HOME"] = str(inputs)

    def run(*args):
        subprocess.run([command, *map(str, args)], cwd=inputs, env=environment, check=True)

    rows = (f"{word} {n + 1} {n % 3 - 1} {n % 2} 0.5\n" for n, word in enumerate(WORDS))
    texts = {"tags.csv": TABLE, "vectors.txt": "".join(rows), "rules.toml": RULES}
    for name, text in (texts | {"one.srt": TALK, "two.srt": TALK}).items():
        (inputs / name).write_text(text, "utf-8")
    (inputs / "blocks.woff2").write_bytes(make_font("Blocks", kind="woff2"))
    sources = ["tags.csv", "blocks.woff2", "--vectors", "vectors.txt", "--rules", "rules.toml"]
    run("index", *sources)
    run("index", *sources, "--out", out / "index")
    for suffix in ("json", "jsonl", "csv"):
        run("export", "--index", out / "index", "--out", out / f"export.{suffix}")
    with Site(made_up_families(3), font_files=[inputs / "blocks.woff2"]) as site:
        start = ["--start-url", site.start_url, "--delay", 0]
        run("crawl", *start, "--limit", 2, "--out", out / "crawl")
    (out / "crawl/index.safetensors").unlink()

    environment["FONTSEARCH_HOME"] = str(inputs / "empty")
    run("caption", "one.srt", "--font", "angry=Bangers", "--out", "cues.json")
    track = json.loads((inputs / "cues.json").read_bytes())
    track["cues"][0]["lines"] = ["It was a quiet", "night, or so we thought."]
    track["cues"][2]["emotion"] = "sad"
    track["cues"][3] |= {"font": "Pacifico", "phrase": "sea"}
    (out / "corrected.json").write_text(json.dumps(track) + "\n")
    if b"--save-style" in subprocess.check_output([command, "caption", "--help"]):
        look = ["--colour", "gold", "--font", "angry=Bangers", "--save-style", out / "style.json"]
        run("caption", "one.srt", "two.srt", *look, "--out", out / "series/{name}.srt")
        shutil.copy(inputs / "fontsearch/outputs-v1.sqlite", out)

    for path in (path for pattern in LEFT_OUT for path in out.glob(pattern)):
        path.unlink()
    for path in (out / "library/sources").glob("*.json"):
        path.write_text(path.read_text("utf-8").replace(f"{inputs}/", ""), "utf-8")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        store(*(Path(each).absolute() for each in sys.argv[1:]), Path(scratch))
