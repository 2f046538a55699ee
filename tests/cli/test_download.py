"""`download`, against a loopback host with the catalogue's address shapes and real fonts."""

import socket
import sys
import threading
import time
from functools import cache
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest
from msgspec.structs import replace

from fontsearch import Index
from fontsearch.errors import FontsearchError
from fontsearch.fontfiles import fetch, handover
from fontsearch.fontfiles.opening import unpacked
from fontsearch.fontfiles.reading import read_path
from fontsearch.indexing import library
from fontsearch.records import Font, FontFile
from fontsearch.storage import bundled
from tests.support.fonts import edited, make_font, make_zip
from tests.support.indexes import contents, listed, real_font
from tests.support.site import Reply, Site

STYLES = {"Regular": 400, "Medium": 500, "Bold": 700, "Bold Italic": 700}
END_OF_OFL = "OTHER DEALINGS IN THE FONT SOFTWARE"


@cache
def served(style, source="anton"):
    """As Google serves a weight: it names itself a family, whose style is Regular."""

    def rename(tables):
        tables["name"].removeNames(nameID=16)
        tables["name"].removeNames(nameID=17)
        tables["name"].setName(f"Harbour Sans {style}".removesuffix(" Regular"), 1, 3, 1, 0x409)
        tables["OS/2"].usWeightClass = STYLES[style]

    return edited(unpacked(real_font(source), 0), rename)


@pytest.fixture
def host(monkeypatch):
    monkeypatch.setattr("fontsearch.network._FIRST_WAIT", 0.001)
    with Site() as site:
        site.replies = {
            f"/s/harboursans/v3/x{number}.ttf": Reply(body=served(style))
            for number, style in enumerate(STYLES)
        }
        site.intercept = site.replies.get
        yield site


@pytest.fixture
def harbour(host):
    files = [
        FontFile(url=host.origin + path, style=style, weight=weight, italic="Italic" in style)
        for path, (style, weight) in zip(host.replies, STYLES.items(), strict=True)
    ]
    facts = {"tags": {"sans serif": 1}, "characters": [33, 127], "scripts": ["latin"]}
    return Font(name="Harbour Sans", id="harbour-sans", unseen=True, files=files, **facts)


@pytest.fixture
def download(run, harbour, monkeypatch, tmp_path):
    """The command, in a library whose catalogue is that one family."""
    from fontsearch.indexing import build, sourcefiles
    from fontsearch.indexing.arrays import Settings

    build.write_index([harbour], tmp_path / "catalogue", Settings(), "catalogue")
    monkeypatch.setattr(sourcefiles, "CATALOGUE", tmp_path / "catalogue")
    monkeypatch.setattr("platformdirs.user_fonts_path", lambda: tmp_path / "installed")
    return lambda *options: run("download", "harbour sans", *options)


def fonts_in(folder):
    return sorted(path.name for path in folder.glob("*.?tf"))


def test_out_holds_the_family_under_readable_names_with_the_whole_licence(download, run, tmp_path):
    out = tmp_path / "out"
    assert download("--out", out).code == 0
    assert fonts_in(out) == sorted(f"HarbourSans-{s.replace(' ', '')}.ttf" for s in STYLES)
    assert END_OF_OFL in (out / "HarbourSans-Medium.LICENSE.txt").read_text("utf-8")
    before = contents(out)
    assert download("--out", out).code == 0 and contents(out) == before
    assert run("index", out, "--out", tmp_path / "again").code == 0
    assert {font.license for font in Index.open(tmp_path / "again")} == {"OFL-1.1"}


def test_style_fetches_only_those_styles(download, host, tmp_path):
    assert download("--out", tmp_path / "out", "--style", "500,bold italic").code == 0
    assert fonts_in(tmp_path / "out") == ["HarbourSans-BoldItalic.ttf", "HarbourSans-Medium.ttf"]
    wrong = download("--style", "black")
    assert wrong.code == 2 and "Regular, Medium, Bold, Bold Italic" in wrong.err
    assert len(host.visits) == 2


def test_an_unseen_family_gets_its_looks_and_licence_and_stays_one_family(download, host):
    assert len(download("--style", "medium").out.splitlines()) == 1
    assert len(download().out.splitlines()) == 4
    assert download().code == 0 and len(host.visits) == 4
    [font] = Index.open()
    assert (font.license, font.commercial, font.unseen) == ("OFL-1.1", True, False)
    assert {file.style: file.weight for file in font.files if file.path and file.look} == STYLES


@pytest.mark.parametrize("reply", [Reply(403), Reply(body="<html>Sign in</html>")])
@pytest.mark.parametrize("out", [False, True])
def test_a_family_that_arrives_in_part_is_kept_and_fails(download, host, tmp_path, reply, out):
    host.replies["/s/harboursans/v3/x2.ttf"] = reply
    done = download(*["--out", tmp_path / "out"] * out)
    assert (done.code, len(done.out.splitlines())) == (1, 3) and "still lacks Bold\n" in done.err


def test_install_spares_a_persons_file(download, tmp_path):
    folder = tmp_path / "installed"
    assert download("--install", "--style", "regular").code == 0
    (folder / "harboursans-bold.ttf").write_bytes(b"mine")
    done = download("--install", "--overwrite")
    assert done.code == 1 and "still lacks Bold\n" in done.err
    assert (folder / "harboursans-bold.ttf").read_bytes() == b"mine"
    assert len(list(folder.iterdir())) == 4


def test_windows_is_told_of_an_installed_font(download, tmp_path, monkeypatch):
    monkeypatch.setattr(handover, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setitem(sys.modules, "winreg", registry := MagicMock())
    assert download("--install", "--style", "bold").code == 0
    assert registry.SetValueEx.call_args.args[4] == str(tmp_path / "installed/HarbourSans-Bold.ttf")


def test_a_bundled_preview_is_marked_and_never_installed(harbour, host, tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_fonts_path", lambda: tmp_path / "installed")
    harbour.files[0].path = str(bundled("fonts/anton.woff2"))
    fetch.download_with_licence(harbour, tmp_path / "online", styles=["regular"])
    assert (tmp_path / "online/HarbourSans-Regular.ttf").read_bytes() == served("Regular")
    [kept] = library.download_fonts([harbour], pytest.fail, styles=["bold"]).values()
    assert [file.style for file in kept.files if file.path] == ["Bold"]
    host.replies.clear()
    fetch.download_with_licence(harbour, tmp_path / "offline", (heard := []).append)
    assert fonts_in(tmp_path / "offline") == ["HarbourSans-Regular-Preview.ttf"]
    assert "cut down" in heard[0]
    with pytest.raises(FontsearchError, match="404"):
        fetch.install(harbour)


def test_namesakes_keep_their_own_files_in_any_order(harbour, tmp_path):
    first = replace(harbour, files=harbour.files[:1])
    other = replace(first, name="HARBOUR sans", id="2", files=[FontFile(url=harbour.files[2].url)])
    for font in (first, other, other, first):
        fetch.download_with_licence(font, tmp_path)
    assert fonts_in(tmp_path) == ["HARBOURsans-Regular-2.ttf", "HarbourSans-Regular.ttf"]
    assert (tmp_path / "HarbourSans-Regular.ttf").read_bytes() == served("Regular")


@pytest.mark.parametrize(
    ("name", "stem"),
    [("../a/b: c?", "abc"), ("CON", "CON"), ("...", "Font"), ("é" * 300, "é" * 40), ("हिंद", "हिंद")],
    ids=range(5),
)
def test_names_suit_any_file_system(name, stem):
    assert handover.file_name(Font(name=name), FontFile(), ".ttf") == f"{stem}-Regular.ttf"


def test_a_zip_gives_desktop_files_of_the_styles_asked_for(host, tmp_path):
    members = {"1.woff2": make_font("Ray", kind="woff2"), "2.ttf": make_font("Ray", "Bold")}
    members["3.ttf"] = make_font("Ray Outline")
    host.replies["/ray.zip"] = Reply(body=make_zip(members))
    font = Font(name="Ray", files=[FontFile(url=f"{host.origin}/ray.zip")])
    fetch.download_with_licence(font, tmp_path, styles=["regular"])
    assert fonts_in(tmp_path) == ["Ray-Regular.ttf", "RayOutline-Regular.ttf"]
    assert read_path(tmp_path / "Ray-Regular.ttf").faces[0].family == "Ray"


def test_a_host_that_trickles_is_given_up_at_its_first_file(harbour, tmp_path, monkeypatch):
    monkeypatch.setattr(fetch, "_SILENCE_LIMIT", 0.3)
    visits = []

    def trickle(server):
        with server.accept()[0] as client, pytest.raises(OSError):
            visits.append(client.recv(4096))
            client.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 99999\r\n\r\n")
            while True:
                client.sendall(b"x")
                time.sleep(0.01)

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=trickle, args=(server,), daemon=True).start()
        for number, file in enumerate(harbour.files):
            file.url = f"http://127.0.0.1:{server.getsockname()[1]}/{number}.ttf"
        with pytest.raises(FontsearchError, match="too slowly"):
            fetch.download(harbour, tmp_path / "out")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert len(visits) == 1


def test_a_font_that_turns_out_to_lack_a_character_says_so_and_stays(download, host, run):
    for path in host.replies:
        host.replies[path] = Reply(body=make_font("Harbour Sans", characters="abc"))
    done = run("query", "--text", "cab!", "--download", "--json")
    assert listed(done) == ["Harbour Sans"] and "Harbour Sans: turns out to lack !" in done.err


def test_show_and_results_call_a_bundled_font_a_preview(run):
    assert "cut-down" in run("show", "Anton").out
    done = run("query", "--on-disk", "--top", 1)
    assert done.out.endswith("preview\n") and "fontsearch download" in done.err


def test_a_licence_saved_again_on_windows_is_not_taken_for_a_namesakes(download, tmp_path):
    download("--out", out := tmp_path / "out", "--style", "bold")
    licence = out / "HarbourSans-Bold.LICENSE.txt"
    licence.write_text(licence.read_text("utf-8"), "utf-8-sig", newline="\r\n")
    assert "--overwrite" in download("--out", out, "--style", "bold").err
    assert fonts_in(out) == ["HarbourSans-Bold.ttf"]
