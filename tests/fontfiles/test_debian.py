import pytest

from fontsearch.fontfiles.licence_names import PERSONAL
from fontsearch.fontfiles.reading import read_path
from tests.support.fonts import make_font

FONT = "usr/share/fonts/truetype/ray/Ray.ttf"
PACKAGING = "Files: debian/*\n appstream/ray.xml\nLicense: GPL-2+"


def licence(root, *paragraphs, package="fonts-ray", listed=FONT, stated=None):
    text = "\n\n".join(["Format: 1.0", *paragraphs, PACKAGING, "License: GPL-2+\n Its text."])
    files = {
        FONT: make_font("Ray", characters="a", licence=stated),
        f"usr/share/doc/{package}/copyright": text.encode(),
        f"var/lib/dpkg/info/{package}.list": f"/usr\n/{listed}\n".encode(),
    }
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True)
        (root / name).write_bytes(content)
    return read_path(root / FONT).faces[0].license


@pytest.mark.parametrize(
    ("named", "expected"),
    [
        (["SIL-OFL-1.1\n Do not sell it by itself."], "OFL-1.1"),
        (["Expat"], "MIT"),
        (["BSD-3-clause"], "BSD"),
        (["GPL-3+ with Font exception"], "GPL-3.0"),
        (["Custom or OFL-1.1"], "OFL-1.1"),
        (["OFL-1.1 and GPL-2"], "GPL-2.0"),
        (["Expat", "OFL-1.1"], "OFL-1.1"),
        (["OFL-1.1 and Custom"], None),
        (["OFL-1.1", "non-free"], None),
        (["CC-BY-NC-4.0"], None),
        ([""], None),
        ([], None),
    ],
)
def test_a_packaged_font_is_under_the_strictest_of_its_packages_licences(tmp_path, named, expected):
    assert licence(tmp_path, *(f"Files: *\nLicense: {each}" for each in named)) == expected


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"listed": "usr/share/fonts/another.ttf"}, None),
        ({"package": "some-game"}, None),
        ({"stated": "Free for personal use only."}, PERSONAL),
        ({"stated": "Licensed under the Apache License, Version 2.0"}, "Apache-2.0"),
        ({"stated": "Do not copy."}, "Do not copy."),
    ],
)
def test_a_package_speaks_only_for_its_own_silent_fonts(tmp_path, options, expected):
    assert licence(tmp_path, "Files: *\nLicense: OFL-1.1", **options) == expected
