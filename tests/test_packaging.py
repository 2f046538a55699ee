import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from fontsearch.storage import bundled

ROOT = Path(__file__).parents[1]


def test_the_wheel_is_whole_and_runs_outside_the_checkout(tmp_path):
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


def test_every_bundled_font_has_its_licence():
    fonts = list(bundled("fonts").glob("*.woff2"))
    assert fonts and all("licen" in f.with_suffix(".txt").read_text("utf-8").lower() for f in fonts)
