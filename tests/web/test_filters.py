"""Python, the command and HTTP filter alike."""

import json
import subprocess
import sys

import pytest

from fontsearch import Filters, Index
from fontsearch.indexing.sourcefiles import CATALOGUE
from fontsearch.search.filters import FILTERS
from tests.support.fonts import make_font
from tests.support.serving import HAPPY, SAD, indexed, serving
from tests.support.site import Reply

CASES = [
    {"text": "Жé"},
    {"style": ["serif", "bold"]},
    {"script": "Greek", "commercial": True},
    {"on_disk": True, "embeddable": True},
    {"not_forbidden": True, "min_legibility": 0.9},
    {"source": ["catalogue"], "weight": "black", "variable": True, "language": "polish"},
    {"designer": "Sorkin"},
]


def agreed(folder, client, run, given, top, like=None):
    """The results, once all three have given the same."""
    index = Index.open(folder)
    joined = {name: ",".join(v) if isinstance(v, list) else v for name, v in given.items()}
    options = ["--top", top, "--index", folder, "--json"]
    for name, value in given.items():
        flag = f"--{name.replace('_', '-')}"
        for each in value if isinstance(value, list) else [value]:
            options += [flag] if each is True else [flag, each]
    if like:
        hits = index.similar(like, top, Filters(**joined))
        command, path, asked = ["similar", like], "similar", {"font": like}
    else:
        hits = index.search("happy", top=top, filters=Filters(**joined))
        command, path, asked = ["query", "--emotion", "happy"], "search", {"emotion": "happy"}
    expected = json.loads(run(*command, *options).out)
    assert expected["results"] == [hit.to_json() for hit in hits]
    assert client.get(f"/api/{path}", params={**asked, **given, "top": top}).json() == expected
    return [hit.font.name for hit in hits]


def test_the_cases_use_every_filter():
    assert {name for case in CASES for name in case} == set(FILTERS)


@pytest.mark.parametrize("like", [None, "Pacifico"])
@pytest.mark.parametrize("given", CASES)
def test_the_three_agree(catalogue, run, given, like):
    found = agreed(CATALOGUE, catalogue, run, given, 20, like)
    assert found and found != agreed(CATALOGUE, catalogue, run, {}, 20, like)


def test_a_deleted_file_gives_way_to_the_next_font(tmp_path, run):
    records = []
    for name, tags in {"A": HAPPY, "B": HAPPY, "C": HAPPY, "D": SAD}.items():
        (tmp_path / f"{name}.ttf").write_bytes(make_font(name))
        records.append({"name": name, "tags": tags, "files": [{"path": f"{name}.ttf"}]})
    folder, here = indexed(tmp_path, *records), {"on_disk": True}
    with serving(folder) as client:
        order = agreed(folder, client, run, here, 4)
        [best] = Index.open(folder).search("happy", top=1)
        path, content = best.path, best.path.read_bytes()
        path.unlink()
        assert agreed(folder, client, run, here, 1) == order[1:2]
        assert sorted(agreed(folder, client, run, here, 4, like=order[-1])) == sorted(order[1:-1])
        path.write_bytes(content)
        assert agreed(folder, client, run, here, 4) == order


def test_the_command_learns_its_filters_without_numpy():
    check = "import sys, fontsearch.cli; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_a_download_that_cannot_draw_the_text_says_so_and_stays(tmp_path, foundry, run):
    foundry.intercept = lambda _: Reply(body=make_font("A", characters="abcx"))
    record = {"name": "A", "tags": HAPPY, "files": [{"url": f"{foundry.origin}/A.ttf"}]}
    folder = indexed(tmp_path, record, {"name": "B", "tags": SAD})
    options = ["--text", "xq", "--top", 1, "--index", folder, "--json"]
    done = run("query", "--emotion", "happy", "--download", *options)
    assert [found["name"] for found in json.loads(done.out)["results"]] == ["A"]
    assert "to lack q" in done.err
