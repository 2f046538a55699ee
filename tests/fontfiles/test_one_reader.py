import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
LIBRARIES = ("fontTools", "uharfbuzz", "freetype")
HARMLESS = ("fontTools.unicodedata", "fontTools.fontBuilder", "fontTools.pens")
OPENERS = {"FreeTypeFont", "truetype", "load_default", "font_variant"}


def ways_in(node):
    """What opens or parses a font. Naming a type, or drawing a new font, does neither."""
    if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
        return
    if isinstance(node, ast.Import | ast.ImportFrom):
        names = (f"{getattr(node, 'module', '')}.{each.name}".lstrip(".") for each in node.names)
        yield from (n for n in names if n.startswith(LIBRARIES) and not n.startswith(HARMLESS))
    if isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] in OPENERS:
        yield ast.unparse(node.func)
    for child in ast.iter_child_nodes(node):
        yield from ways_in(child)


@pytest.mark.parametrize(
    "line", ["import uharfbuzz as hb", "from fontTools import subset", "ImageFont.truetype(path)"]
)
def test_a_way_in_is_noticed(line):
    assert list(ways_in(ast.parse(f"def read(path):\n    {line}")))


def test_only_fontfiles_reads_font_files():
    found = [
        f"{path.relative_to(ROOT)}: {way}"
        for package in ("fontsearch", "crawler")
        for path in (ROOT / package).rglob("*.py")
        if path.parent.name != "fontfiles"
        for way in ways_in(ast.parse(path.read_bytes()))
    ]
    assert found == []
