from pathlib import Path

import pytest

from fontsearch.fontfiles import fetch
from fontsearch.fontfiles.licence_names import PERSONAL, TRIAL
from fontsearch.fontfiles.licences import allows_embedding
from fontsearch.fontfiles.neighbours import licence_paths
from fontsearch.fontfiles.reading import read_data, read_path
from fontsearch.records import Font, FontFile
from fontsearch.storage import bundled
from tests.support.fonts import OFL, edited, make_font, make_zip

APACHE = (bundled("fonts") / "chewy.txt").read_text("utf-8")
OFL_TERMS = (bundled("fonts") / "anton.txt").read_text("utf-8").partition("\n")[2]
RESERVED = "Copyright 2019 Jo Bloggs. All rights reserved."
OTHER = {"Moon.ttf": make_font("Moon", characters="a")}


def ray(copyright="Copyright 2019 Jo Bloggs", family="Ray", licence=None, **names):
    return make_font(
        family, characters="a", licence=licence, names={"copyright": copyright, **names}
    )


def ofl(heading):
    return {"OFL.txt": heading + "\n" + OFL_TERMS}


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


OWN = ofl('Copyright (c) 2019, Jo Bloggs (jo@example.com),\nwith Reserved Font Name "Ray".')
MIT = "MIT License\n\nCopyright (c) 2019 Jo Bloggs"
PACKAGES = {
    "names the family": (ray(RESERVED), OWN | OTHER, "OFL-1.1"),
    "names its authors": (ray(RESERVED), ofl("Copyright 2019 The Ray Project Authors"), "OFL-1.1"),
    "names its project": (
        ray("Copyright 2019 The Sky Project Authors"),
        ofl("Copyright 2019 The Sky Project Authors") | OTHER,
        "OFL-1.1",
    ),
    "names a part of it": (ray(family="Ray Mono"), OWN | OTHER, "OFL-1.1"),
    "named after it": (ray(RESERVED), {"Ray-OFL.txt": OFL_TERMS} | OTHER, "OFL-1.1"),
    "its holder": (ray(RESERVED), ofl("Copyright © 2021 by Jo Bloggs Type Ltd"), "OFL-1.1"),
    "its designer": (ray("", designer="Jo Bloggs"), {"LICENSE": MIT}, "MIT"),
    "no name, one family": (ray(), {"LICENSE.txt": APACHE, "b.ttf": ray()}, "Apache-2.0"),
    "an unfilled form": (
        ray(),
        ofl("Copyright (c) <dates>, <Copyright Holder>,\nwith Reserved Font Name <Font Name>."),
        "OFL-1.1",
    ),
    "own beside another's": (ray(), OWN | {"Moon-LICENSE.txt": APACHE} | OTHER, "OFL-1.1"),
    "another family": (ray(RESERVED), ofl("Copyright 2020 The Moon Project Authors"), None),
    "another holder": (ray(), ofl("Copyright 2020 Jo Smith"), None),
    "a holder, and none in the font": (ray(""), ofl("Copyright 2020 Jo Smith"), None),
    "a namesake": (ray("Copyright Acme Corp."), OWN, None),
    "a longer name": (ray(), ofl('© 2019 Jo Bloggs, with Reserved Font Name "Ray Free"'), None),
    "its holder's other font": (ray(family="Sun"), OWN, None),
    "its holder, two families": (ray(), ofl("Copyright 2019 Jo Bloggs") | OTHER, None),
    "no name, two families": (ray(), {"LICENSE.txt": APACHE} | OTHER, None),
    "no name, rights reserved": (ray(RESERVED), {"OFL.txt": OFL_TERMS}, None),
    "named after another": (ray(), {"Moon-OFL.txt": OFL_TERMS}, None),
    "a read-me of code": (ray(), {"README.md": "# App\n\n## License\n\nMIT"}, None),
    "a read-me of another": (ray(), {"README": "The font Moon is under the OFL."}, None),
    "the font denies it": (ray("Jo Bloggs. Not under the OFL."), OWN, None),
    "other terms beside it": (ray(), OWN | {"EULA.txt": "Do not copy this font."}, None),
    "a ban on it": (ray(licence=OFL), {"Read me.txt": "This font is a demo version."}, TRIAL),
    "a ban on another": (ray(licence=OFL), {"readme": "Personal use only"} | OTHER, "OFL-1.1"),
}


def verdicts(tmp_path, files, place):
    """Of the font at `place`: in a zip, in a downloaded zip, and unpacked."""
    write(tmp_path, {"zipped/a.zip": make_zip(files)})
    write(tmp_path / "unpacked" / "a", files)
    readings = [
        read_path(tmp_path / "zipped/a.zip"),
        read_data(make_zip(files), "a.zip"),
        read_path(tmp_path / "unpacked" / "a" / place),
    ]
    return [f.license for reading in readings for f in reading.faces if f.source.endswith(place)]


@pytest.mark.parametrize(("font", "beside", "licence"), PACKAGES.values(), ids=PACKAGES)
def test_a_licence_file_counts_only_if_it_is_about_the_font(tmp_path, font, beside, licence):
    assert verdicts(tmp_path, beside | {"a.ttf": font}, "a.ttf") == [licence] * 3


@pytest.mark.parametrize(
    ("place", "above", "licence"),
    [
        ("fonts/ttf/static/a.ttf", OWN, "OFL-1.1"),
        ("far/too/far/down/a.ttf", OWN, None),
        ("ttf/a.ttf", {"OFL.txt": OFL_TERMS, "ttf/README": "Install these."}, "OFL-1.1"),
        ("ttf/a.ttf", {"OFL.txt": OFL_TERMS} | OTHER, None),
        ("ttf/a.ttf", OWN | {"ttf/EULA.txt": "One computer."}, None),
        ("ttf/a.ttf", {"readme.txt": "This font is for personal use only."}, PERSONAL),
        ("assets/fonts/a.ttf", {"LICENSE": APACHE}, None),
        ("assets/fonts/a.ttf", {"LICENSE": MIT}, None),
    ],
    ids=range(8),
)
def test_licence_files_in_folders_above(tmp_path, place, above, licence):
    assert verdicts(tmp_path, above | {place: ray()}, place) == [licence] * 3


def test_a_file_beside_a_zip_counts_as_it_would_once_unpacked(tmp_path):
    write(tmp_path, OWN | {"a.zip": make_zip({"a.ttf": ray()}), "a/a.ttf": ray()})
    for name in ("a.zip", "a/a.ttf"):
        assert read_path(tmp_path / name).faces[0].license == "OFL-1.1"


def test_indexing_again_sees_what_changed_around_a_font(run, tmp_path):
    def licence():
        assert run("index", tmp_path / "ray", "--out", tmp_path / "index").code == 0
        return '"OFL-1.1"' in run("show", "Ray", "--index", tmp_path / "index", "--json").out

    font = (bundled("fonts") / "anton.woff2").read_bytes()
    write(tmp_path / "ray", {"ttf/a.woff2": edited(font, make_nameless_ray)})
    assert not licence()
    write(tmp_path / "ray", {"OFL.txt": OFL_TERMS})
    assert licence()
    write(tmp_path / "ray", OTHER)
    assert not licence()


def make_nameless_ray(tables):
    tables["name"].names = []
    tables["name"].setName("Ray", 1, 3, 1, 0x409)


def test_a_new_style_does_not_make_its_neighbours_stale(tmp_path):
    write(tmp_path, OWN | {"a.ttf": ray()})
    before = licence_paths(tmp_path)
    write(tmp_path, {"b.ttf": ray(family="Ray Mono")})
    assert licence_paths(tmp_path) == before


@pytest.mark.parametrize(
    ("font", "licence"),
    [
        (ray("Drawn in Illustrator CC by Jo Bloggs"), None),
        (ray(licence="Not under the OFL.", licenseInfoURL="https://openfontlicense.org"), "Not"),
        (ray(licence="See our EULA.", licenseInfoURL="http://scripts.sil.org/OFL"), "See"),
        (ray(licence="Moon is licensed under the OFL."), None),
        (ray(licence="Licensed under the OFL" + ", v1.1" * 40 + " for schools"), None),
        (ray("For personal use only", licence=OFL), PERSONAL),
        (ray(licence=OFL, description="A demo version of Ray."), TRIAL),
        *((ray(family=name, licence=OFL), TRIAL) for name in ("Ray DEMO", "RayTrial", "DEMO Ray")),
    ],
    ids=range(10),
)
def test_one_free_word_in_a_font_does_not_outweigh_the_rest(font, licence):
    [face] = read_data(font, "a.ttf").faces
    assert face.license == licence or face.license.startswith(licence)
    assert not face.commercial and not allows_embedding(face.license)


@pytest.mark.parametrize("family", ["Trial by Fire", "Ray Demos", "Industrial"])
def test_a_name_is_not_always_a_trial(family):
    assert read_data(ray(family=family, licence=OFL), "a.ttf").faces[0].commercial


@pytest.mark.parametrize(
    ("stated", "licence"),
    [({"license": "MIT"}, "MIT"), ({"license": "MIT", "commercial": False}, PERSONAL), ({}, None)],
)
def test_a_font_that_was_handed_over_keeps_its_verdict(tmp_path, stated, licence):
    write(tmp_path, {"in/a.ttf": ray(RESERVED), "out/OFL.txt": OFL_TERMS})
    font = Font(name="Ray", files=[FontFile(path=str(tmp_path / "in/a.ttf"))], **stated)
    [file] = fetch.download_with_licence(font, tmp_path / "out").files
    assert read_path(Path(file.path)).faces[0].license == licence


def test_a_download_under_two_licences_has_neither(tmp_path):
    write(
        tmp_path, {"in/a.zip": make_zip({"a.ttf": ray(licence=OFL), "b.ttf": ray("", "Ray Pro")})}
    )
    font = Font(name="Ray", files=[FontFile(path=str(tmp_path / "in/a.zip"))])
    assert fetch.download_with_licence(font, tmp_path / "out").commercial is None
