import json
import subprocess
from pathlib import Path

import pytest

from fontsearch.captions import Cue, Reporter
from fontsearch.fontfiles.reading import read_path
from fontsearch.glyphs.__init__ import VECTOR_SIZE
from fontsearch.indexing.arrays import Settings
from fontsearch.indexing.build import write_index
from fontsearch.records import Appearance, Font
from fontsearch.search import Index
from tests.support.fonts import ASCII, make_font

JAPANESE = "".join(map(chr, range(0x3041, 0x3097))) + "\u3000、。！ー国本語東今日天気最悪♪"
WORDS = ("happy", "angry", "sad", "fearful", "calm", "plain", "bold")

CUES = [
    {"start": 0.2, "end": 0.5, "lines": ["Hello."], "emotion": {"neutral": 1}},
    {"start": 0.5, "end": 1, "lines": ["Stop!"], "emotion": {"angry": 1}},
]
AWKWARD = "it's, [a] 日本語: 100%d"

# name: (what it looks like, legibility, make_font's arguments)
FAMILIES = {
    "Plain": ({"calm": 1, "plain": 1}, 0.9, {"characters": ASCII + "é’"}),
    "Cheer": ({"happy": 1}, 0.9, {"kind": "woff2"}),
    "Rage": ({"angry": 0.7, "bold": 0.6}, 0.9, {"kind": "otf"}),
    "Tears": ({"sad": 1}, 0.9, {"axes": {"wght": (100, 400, 900)}}),
    "Dread": ({"fearful": 1}, 0.9, {}),
    "Scrawl": ({"angry": 1, "bold": 1}, 0.2, {}),
    "Private": ({"angry": 1, "bold": 1}, 0.9, {"licence": "Free for personal use only."}),
    "Locked": ({"angry": 0.95, "bold": 0.9}, 0.9, {"fs_type": 2}),
    "Unstated": ({"angry": 0.9, "bold": 0.8}, 0.9, {"licence": None}),
    "Gothic": ({"calm": 0.7, "plain": 0.7}, 0.9, {"characters": ASCII + JAPANESE}),
    "Ikari": ({"angry": 0.5, "bold": 0.5}, 0.9, {"characters": ASCII + JAPANESE}),
}


@pytest.fixture(scope="session")
def index_folder(tmp_path_factory):
    """A small index in which each emotion has one right answer."""
    folder = tmp_path_factory.mktemp("fonts").resolve()
    fonts = []
    for number, (name, (tags, legibility, options)) in enumerate(FAMILIES.items()):
        path = folder / f"{name}.{options.get('kind', 'ttf')}"
        path.write_bytes(make_font(name, **options))
        face = read_path(path).faces[0]
        vector = [float(place == number) for place in range(VECTOR_SIZE)]
        face.file.look = Appearance(dict.fromkeys(WORDS, 0.02) | tags, legibility, vector)
        fonts.append(
            Font(
                name=name,
                id=name.lower(),
                license=face.license,
                commercial=face.commercial,
                copyright=face.copyright,
                files=[face.file],
            )
        )
    write_index(fonts, folder, Settings(), "test fonts")
    return folder


@pytest.fixture(scope="session")
def index(index_folder):
    return Index.open(index_folder)


@pytest.fixture
def make_cues():
    """`make_cues(("Stop!", "angry"), ...)` gives cues two seconds apart. "/" breaks a line."""

    def make(*rows):
        cues = []
        for number, row in enumerate(rows):
            text, emotion = (row, "neutral") if isinstance(row, str) else row
            emotion = {emotion: 1.0} if isinstance(emotion, str) else emotion
            times = {"start": 2.0 * number, "end": 2.0 * number + 2}
            cues.append(Cue(**times, lines=text.split(" / "), emotion=emotion, phrase=""))
        return cues

    return make


class Notes(Reporter, list):
    def note(self, message):
        self.append(message)


@pytest.fixture
def notes():
    return Notes()


@pytest.fixture
def ffmpeg(program):
    def call(*arguments, cwd=None):
        command = [program("ffmpeg"), "-nostdin", "-y", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, check=True, cwd=cwd)

    return call


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.json").write_text(json.dumps({"format": 1, "cues": CUES}))
    return "in.json"


@pytest.fixture
def caption(run, index_folder, source):
    return lambda *arguments: run("caption", *arguments, "--index", index_folder)


@pytest.fixture
def clip(ffmpeg, source):
    def make(name=f"{AWKWARD}.mp4", size="320x180", sound=True):
        tone = ["-f", "lavfi", "-i", "sine=d=1"] if sound else []
        picture = ["-f", "lavfi", "-i", f"color=blue:s={size}:r=10:d=1"] if size else []
        ffmpeg(*picture, *tone, f"file:{name}")
        return name

    return make


@pytest.fixture(autouse=True)
def no_installed_fonts(request, monkeypatch):
    """Results must not depend on this machine's fonts. `machine` installs some of a test's own."""
    if "machine" not in request.fixturenames:
        monkeypatch.setattr("fontsearch.captions.typesetting.installed._faces", lambda _: [])
