import pytest
from hypothesis import given
from hypothesis import strategies as st

from fontsearch.fontfiles.licences import allows_commercial_use, allows_embedding, recognise
from fontsearch.fontfiles.notices import read_notice
from fontsearch.storage import bundled

OFL_TEXT = (bundled("fonts") / "anton.txt").read_text("utf-8")
OFL_TERMS = OFL_TEXT[OFL_TEXT.index("SIL OPEN FONT LICENSE") :]

GRANTS = {
    "OFL-1.1": [
        "SIL Open Font License (OFL)",
        "OFL-1.1-no-RFN",
        "OFL1.1",
        "SIL Open Font Licence v1.10",
        "OFL-1.1 OR GPL-2.0-or-later",
        "License: SIL OFL 1.1 (see OFL.txt)",
        "https://openfontlicense.org",
        "http://scripts.sil.org/cms/scripts/page.php?site_id=nrsi&id=OFL",
        "Ray is released under the terms of the SIL Open\nFont License, so use it as you like.",
        "This typeface by Jo Bloggs is available under the OFL.",
        "This font is OFL licensed.",
        "Copyright 2020 Jo Bloggs. All rights reserved. Licensed under the OFL.",
        "Copyright 2020 Jo Bloggs\nSIL Open Font License 1.1",
        "(c) 2020 Jo Bloggs, SIL OFL 1.1",
        "Based on Lato. This font is licensed under the Open Font License.",
        "Free for personal and commercial use under the SIL Open Font License.",
        "This font is free and open source, licensed under the SIL Open Font License 1.1.",
        "# License\n\nRay is licensed under the [SIL Open Font License](OFL.txt).",
        "このフォントは、SIL Open Font License 1.1のもとで配布されています。",
        OFL_TEXT,
        OFL_TERMS,
        OFL_TERMS.replace("\n", " "),
        OFL_TERMS.replace("\n", "\r\r"),
    ],
    "Apache-2.0": [
        "Apache 2",
        'Licensed under the Apache License, Version 2.0 (the "License"); you may not use this '
        "file except in compliance with the License. You may obtain a copy of the License at\n\n"
        "http://www.apache.org/licenses/LICENSE-2.0",
    ],
    "MIT": ["MIT", "Released under MIT.", "The MIT License (MIT)", "https://spdx.org/licenses/MIT"],
    "GPL-3.0": ["GPL-3.0-only", "GPLv3+ with font exception"],
    "CC-BY": ["CC BY", "Licensed under CC-BY", "© 2019 Jo Bloggs (CC BY)"],
    "CC-BY-ND": ["Creative Commons (by-nd) Attribution No Derivatives"],
    "CC-BY-SA-4.0": [
        "CC BY–SA 4.0",
        "This work is licensed under a Creative Commons Attribution-ShareAlike 4.0 International "
        "License.",
    ],
    "CC0-1.0": ["CC0 1.0 Universal", "https://creativecommons.org/publicdomain/zero/1.0/"],
    "BSD": ["BSD-3-Clause", "Licensed under the 2-clause BSD license."],
    "Public domain": [
        "This font has been released into the public domain.",
        "This font has been released into the public domain by its author, Jo Bloggs.\n\n"
        "In some countries this may not be legally possible; if so:\nJo Bloggs grants anyone the "
        "right to use it, without any conditions, unless such conditions are required by law.",
    ],
    "Free for commercial use": [
        "100% free for personal & commercial use!",
        "This font is free for both personal and commercial projects.",
        "Freeware. Free for commercial use.",
    ],
}
NOT_GRANTS = [
    # Accidents
    "Drawn in Illustrator CC by Jo Bloggs",
    "Copyright 2019 Acme. Made with Photoshop CC by hand.",
    "Adobe Illustrator\nCC by Jo Bloggs",
    "Copyright 2019 Acme, Illustrator CC by 2020",
    "Copyright 1998 Media Lab (MIT)",
    "Copyright 2004 GPL Graphics Ltd.",
    "OFL Type Foundry, Oslo",
    "Apache Junction Signs, Arizona",
    "Bitstream Vera is a trademark of Bitstream, Inc.",
    "https://example.com/ofl/eula",
    # Denials
    "Not licensed under the Open Font License",
    "This font is NOT\nLicensed under the SIL Open Font License",
    "This font isn’t under the OFL.",
    "No longer available under the Apache License 2.0.",
    "The MIT License does not apply to this font.",
    "Do not redistribute under the OFL or any other open licence.",
    "Unlike our other fonts, which are under the OFL, this one is sold.",
    "This is not an OFL font.\n\nhttp://scripts.sil.org/OFL",
    "Nicht unter der SIL Open Font License lizenziert.",
    "このフォントは SIL Open Font License ではありません。",
    # Hedges
    "Will be released under the OFL once funded.",
    "May be relicensed under the MIT License in the future.",
    "Licensed under the OFL for students and teachers.",
    "Backers get this font under the OFL.",
    "Probably OFL",
    "OFL?",
    "OFL (pending)",
    "Was under the GPL until 2015.",
    "Free for commercial use. A donation is required.",
    "Free for commercial use up to 1,000 copies.",
    # Mentions
    "Based on Lato, which is under the SIL Open Font License.",
    "Based on Lato by tyPoland Inc. licensed under the OFL",
    "Based on Roboto. Licensed under the Apache License 2.0.",
    "Derived from Lato. Lato is licensed under the OFL.",
    "This font pairs well with Lato, available under the OFL.",
    "Portions copyright Google, licensed under the Apache License, Version 2.0.",
    "The build scripts are under the MIT License.",
    "The specimen photographs are licensed under CC BY 4.0.",
    "The license is modelled on the SIL Open Font License.",
    "Drawn after a public domain specimen of 1890.",
    "Some glyphs come from Anton, under the following terms.\n\n" + OFL_TEXT,
    # Contradictions
    "Licensed under the OFL. You may not modify or redistribute this font.",
    "Licensed under the OFL. A commercial licence must be purchased.",
    "Proprietary. http://scripts.sil.org/OFL",
    "Any other use is prohibited.\n\n" + OFL_TERMS,
    # Trials
    "Demo version. Licensed under the SIL Open Font License.",
    "MIT License. For evaluation purposes only.",
    OFL_TEXT + "\nThis is a trial; the full family has more weights.",
    OFL_TEXT.replace(
        "subject to the following", "for non-commercial use, subject to the following"
    ),
]


@pytest.mark.parametrize(
    ("text", "licence"),
    [(text, licence) for licence, texts in GRANTS.items() for text in texts],
    ids=lambda text: text[:40],
)
def test_a_grant(text, licence):
    assert recognise(text) == read_notice(text, "Ray").grant == recognise(licence) == licence


@pytest.mark.parametrize("text", NOT_GRANTS, ids=lambda text: text[:40])
def test_naming_a_licence_is_not_granting_it(text):
    assert not allows_commercial_use(text) and not allows_embedding(text)
    assert read_notice(text, "Ray").grant is None


def test_a_grant_for_a_font_of_another_name():
    text = "Lato is licensed under the OFL.\n\n" + OFL_TERMS
    assert (read_notice(text, "Lato").grant, read_notice(text, "Ray").grant) == ("OFL-1.1", None)


GAPS = st.sampled_from([*"-‐‑‒–—―−﹣－ー _/.\n\u00a0\u2009\u200b\u00ad", " – ", "--", "-\n", ""])


@given(GAPS, GAPS, GAPS, st.sampled_from([str.upper, str.lower]), st.booleans())
def test_the_nc_term_is_seen_however_it_is_joined(first, second, third, case, share_alike):
    text = case(f"CC{first}BY{second}NC" + f"{third}SA" * share_alike + " 4.0")
    assert allows_commercial_use(text) is False and not allows_embedding(text)


@pytest.mark.parametrize(
    "text",
    ["CC BY-SA-NC", "BY-NC", "ＣＣ ＢＹ－ＮＣ", "Creative Commons Attribution-NonCommercial"],
)
def test_other_spellings_of_the_nc_term(text):
    assert allows_commercial_use(text) is False
