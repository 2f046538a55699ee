"""docs/models.md accounts for every bundled file, and one command runs every benchmark."""

import re
from fnmatch import fnmatch
from pathlib import Path

import pytest

from benchmarks.__main__ import runs

ROOT = Path(__file__).parents[1]


def table(heading):
    """Each pattern of files in that table, with its recipe's cell."""
    page = (ROOT / "docs/models.md").read_text("utf-8")
    rows = page.partition(f"| {heading} | Recipe |\n")[2].partition("\n\n")[0]
    return {
        pattern: recipe
        for files, recipe in re.findall(r"^\| (`.+?`) \| (.+) \|$", rows, re.M)
        for pattern in re.findall("`(.+?)`", files)
    }


def runs_as_a_program(module):
    path = ROOT.joinpath(*module.split("."))
    script = path.with_suffix(".py")
    return (path / "__main__.py").is_file() or (
        script.is_file() and '__name__ == "__main__"' in script.read_text("utf-8")
    )


@pytest.mark.parametrize(
    ("heading", "folder"), [("Files", "fontsearch/data"), ("Pictures", "docs/images")]
)
def test_every_file_has_a_recipe_or_is_a_source(heading, folder):
    recipes, folder = table(heading), ROOT / folder
    files = {p.relative_to(folder).as_posix() for p in folder.rglob("[!.]*") if p.is_file()}
    matched = {pattern: {name for name in files if fnmatch(name, pattern)} for pattern in recipes}
    assert set().union(*matched.values()) == files, "list these in docs/models.md"
    for pattern, recipe in recipes.items():
        assert matched[pattern], f"{pattern} is gone"
        if recipe.startswith("None"):
            assert pattern.endswith(".toml")
        else:
            assert runs_as_a_program(re.match(r"`([\w.]+)", recipe)[1]), recipe


def test_one_command_runs_every_benchmark():
    names = {path.stem for path in (ROOT / "benchmarks").glob("[!_]*")}
    programs = {name for name in names if runs_as_a_program(f"benchmarks.{name}")}
    pictures = {re.match(r"`benchmarks\.(\w+)", recipe)[1] for recipe in table("Pictures").values()}
    assert {name for name, *_ in runs(Path(), Path(), False)} == programs - pictures
