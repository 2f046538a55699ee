from pathlib import Path

import pytest

from benchmarks.licences import verdicts
from fontsearch.fontfiles.licences import recognise
from indexes.packages import debian_package

# None where the font does not itself say that it is under a licence, whatever Debian has found out.
PACKAGES = {
    "fonts-cantarell": {"OFL-1.1"},
    "fonts-routed-gothic": {"OFL-1.1"},
    "fonts-breip": {"OFL-1.0"},
    "fonts-roboto-slab": {"Apache-2.0"},
    "fonts-dejavu-core": {"Bitstream-Vera"},
    "fonts-tuffy": {"Public domain"},
    "fonts-sjfonts": {"GPL-2.0"},
    "fonts-rufscript": {"GPL-3.0"},
    "fonts-tiresias": {None},
    "fonts-humor-sans": {None},
    "fonts-stix": {None},
}


@pytest.mark.parametrize(("package", "expected"), PACKAGES.items(), ids=PACKAGES)
def test_debians_fonts(program, cache, package, expected):
    program("apt-get")
    found = verdicts(debian_package(package, cache.mkdir("packages")))
    assert {recognise(licence or "") for _, licence in found} == expected


@pytest.mark.parametrize(
    "licence",
    ["Apache-2.0", "BSD", "CC0-1.0", "GPL-2.0", "GPL-3.0", "LGPL-2.1", "LGPL-3.0", "MPL-2.0"],
)
def test_debians_whole_licence_texts(program, licence):
    program("apt-get")
    name = licence.removesuffix(".0") if "GPL" in licence else licence
    path = Path("/usr/share/common-licenses", name)
    assert recognise(path.read_text("utf-8")) == licence
