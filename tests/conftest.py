import os
import shutil
from pathlib import Path
from typing import NamedTuple

import httpx
import pytest
from hypothesis import settings

from fontsearch.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def _missing(reason):
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def shared():
    """The folder of real data that lies beside a checkout."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        _missing("needs the real data in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def program():
    """`program("ffmpeg")` is the path of a system program that the test needs."""
    return lambda name: shutil.which(name) or _missing(f"needs {name} on PATH")


@pytest.fixture(autouse=True)
def home(tmp_path, tmp_path_factory, monkeypatch):
    """Each test has an empty library and record of outputs of its own."""
    monkeypatch.setenv("FONTSEARCH_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
    return tmp_path / "home"


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def run(capsys):
    """`run("query", "--emotion", "happy")` calls the command line in this process."""

    def call(*args):
        with pytest.raises(SystemExit) as stopped:
            main([str(arg) for arg in args])
        return Outcome(stopped.value.code or 0, *capsys.readouterr())

    return call


@pytest.fixture
def is_forbidden():
    """A library joins a record to its namesake in the catalogue, whose addresses are real."""
    return lambda host: host.endswith(("gstatic.com", "1001fonts.com", "1001fonts.net"))


@pytest.fixture(autouse=True)
def no_forbidden_hosts(monkeypatch, is_forbidden):
    send, refused = httpx.HTTPTransport.handle_request, []

    def checked(transport, request):
        if is_forbidden(request.url.host):
            refused.append(request.url)
            raise httpx.ConnectError("tests fetch fonts from loopback only")
        return send(transport, request)

    monkeypatch.setattr(httpx.HTTPTransport, "handle_request", checked)
    yield
    assert refused == []
