import email
import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from fnmatch import fnmatch
from io import BytesIO
from pathlib import Path

import pytest
from fontTools.ttLib import TTFont

from fontsearch import Index
from fontsearch.fontfiles.licences import recognise
from fontsearch.storage import bundled
from indexes.fonts import bundle
from tests.support.fonts import make_font

ROOT = Path(__file__).parents[1]
FONTS = sorted(bundled("fonts").glob("*.woff2"))


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    tmp_path = tmp_path_factory.mktemp("wheel")
    source = tmp_path / "source"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "*.egg-info"))
    build = [
        sys.executable,
        "-m",
        "build",
        "--wheel",
        "--no-isolation",
        "--outdir",
        tmp_path,
        source,
    ]
    subprocess.run(build, check=True, capture_output=True)
    [wheel] = tmp_path.glob("*.whl")
    return wheel


def test_the_wheel_is_whole_and_runs_outside_the_checkout(wheel, tmp_path):
    source = wheel.with_name("source")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
        names = set(archive.namelist())
    assert wheel.stat().st_size < 95_000_000
    top = {name.partition("/")[0] for name in names if "dist-info" not in name}
    assert top == {"fontsearch", "fontsearch_crawler"}
    shipped = (path for path in (source / "fontsearch").rglob("*") if path.is_file())
    assert {p.relative_to(source).as_posix() for p in shipped if p.suffix != ".pyc"} <= names
    query = [sys.executable, "-m", "fontsearch", "query", "--emotion", "sad", "--on-disk", "--json"]
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    printed = subprocess.check_output(query, cwd=tmp_path, env=environment, text=True)
    assert printed.count(str(tmp_path / "site")) == 10


def licence_text(font):
    return font.with_suffix(".txt").read_text("utf-8")


def test_the_licence_expression_covers_all_that_the_wheel_holds(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        [metadata] = (archive.read(name) for name in names if name.endswith("/METADATA"))
        [notices] = (archive.read(name).decode() for name in names if name.endswith("/NOTICES.md"))
    terms = {
        pattern: set(licences.removeprefix("Each is under one of ").split(", "))
        for files, licences in re.findall(r"^\| (`.+`) \| (.+) \|$", notices, re.M)
        for pattern in re.findall("`(.+?)`", files)
    }
    data = [name.removeprefix("fontsearch/data/") for name in names if "fontsearch/data/" in name]
    unlisted = [name for name in data if not any(fnmatch(name, pattern) for pattern in terms)]
    assert not unlisted, "add these to the table in NOTICES.md"
    assert {recognise(licence_text(font)) for font in FONTS} == terms["fonts/*"]
    stated = email.message_from_bytes(metadata)["License-Expression"]
    assert set(stated.split(" AND ")) == set().union(*terms.values())
    assert any(name.endswith("LICENSES/Apache-2.0.txt") for name in names)


def test_fonts_with_reserved_names_are_whole():
    sources = json.loads(bundle.DIGESTS.read_bytes())
    fonts = {path: TTFont(path) for path in FONTS}
    reserving = [p for p, font in fonts.items() if bundle.reserves_name(font, licence_text(p))]
    assert {"alfa-slab-one", "fredericka-the-great", "monoton"} <= {p.stem for p in reserving}
    for path in reserving:
        assert bundle.digest(fonts[path]) == sources.get(path.stem), path.name
        assert not fonts[path].flavorData.metaData


@pytest.mark.parametrize(
    ("notice", "reserves"),
    [
        ('Jo, with Reserved Font Name "A"', True),
        ("Jo, with Reserved\nFont Names A and B", True),
        ("Jo with Reseved Font Name A", True),
        ("Jo. All rights reserved.", False),
        ('Jo. PREAMBLE "Reserved Font Name" refers to', False),
    ],
)
def test_a_name_may_be_reserved_in_the_font_or_its_licence(notice, reserves):
    plain, stating = make_font(), make_font(names={"copyright": notice})
    assert bundle.reserves_name(TTFont(BytesIO(plain)), notice) is reserves
    assert bundle.reserves_name(TTFont(BytesIO(stating)), "") is reserves


@pytest.mark.parametrize("family", ["Arimo", "Tinos", "Cousine"])
def test_the_catalogue_follows_families_that_moved_to_the_ofl(family):
    font = Index.open().find(family)
    assert font.license == "OFL-1.1" and f"The {family} Project Authors" in font.copyright
