import pytest

from fontsearch.fontfiles import licences
from fontsearch.fontfiles.licence_names import FREEWARE, PERSONAL, SITE_COMMERCIAL, SITE_PERSONAL

CASES = [
    ("OFL", "OFL-1.1", True, True),
    ("http://scripts.sil.org/OFL", "OFL-1.1", True, True),
    ("SIL Open Font License. No restrictions on commercial use.", "OFL-1.1", True, True),
    ("Licensed under the Apache License, Version 2.0", "Apache-2.0", True, True),
    ("UFL", "Ubuntu-font-1.0", True, True),
    ("GNU General Public License, version 2 or later", "GPL-2.0", True, False),
    ("https://creativecommons.org/licenses/by-nc-sa/3.0/", "CC-BY-NC-SA-3.0", False, False),
    ("CC BY-ND 4.0", "CC-BY-ND-4.0", True, False),
    ("cc by 4.0", "CC-BY-4.0", True, True),
    ("https://www.1001fonts.com/licenses/ffc.html", SITE_COMMERCIAL, True, False),
    ("https://www.1001fonts.com/licenses/ffp.html", SITE_PERSONAL, False, False),
    ("FREE FOR PERSONAL USE", PERSONAL, False, False),
    ("Not free for commercial use", PERSONAL, False, False),
    ("Open Font License for personal use only", PERSONAL, False, False),
    ("Free for personal and commercial use.", FREEWARE, True, False),
    ("Free for commercial and non-commercial use", FREEWARE, True, False),
    ("Free for commercial use if you donate", None, None, False),
    ("This font was not released into the public domain", None, None, False),
    ("Public domain", "Public domain", True, True),
    ("All rights reserved. Do not transmit.", None, None, False),
    ("", None, None, False),
]


@pytest.mark.parametrize(("text", "licence", "commercial", "embeds"), CASES)
def test_what_a_licence_allows(text, licence, commercial, embeds):
    assert licences.recognise(text) == licence
    assert licences.recognise(licence or "") == licence
    assert licences.allows_commercial_use(text) is commercial
    assert licences.allows_embedding(text) is embeds


@pytest.mark.parametrize(
    ("fs_type", "allowed"), [(0, True), (2, False), (4, True), (10, True), (0x100, False)]
)
def test_the_fonts_own_bits_can_refuse_embedding(fs_type, allowed):
    assert licences.allows_embedding("OFL-1.1", fs_type) is allowed


@pytest.mark.parametrize("licence", ["OFL-1.1", "Apache-2.0"])
def test_whole_licence_texts(shared, licence):
    path = shared / "google-fonts" / f"{licence.removesuffix('-1.1')}.txt"
    assert licences.recognise(path.read_text(encoding="utf-8")) == licence
