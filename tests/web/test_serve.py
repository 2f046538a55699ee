import re
import signal
import subprocess
import sys

import httpx

from fontsearch.cli import serve
from fontsearch.web import server


def test_it_serves_on_loopback_until_it_is_interrupted():
    command = [sys.executable, "-m", "fontsearch", "serve", "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        try:
            [address] = re.findall(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())
            assert "fontsearch</title>" in httpx.get(address, timeout=60, trust_env=False).text
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=30) == ("", "")
            assert process.returncode == 0
        finally:
            process.kill()


def test_a_port_in_use_is_explained(run):
    with server.listen("127.0.0.1", 0) as taken:
        outcome = run("serve", "--port", taken.getsockname()[1])
    assert (outcome.code, outcome.out) == (1, "")
    assert "choose another --port" in outcome.err


def test_an_empty_host_does_not_mean_every_address(run):
    assert run("serve", "--host", "").code == 2


def test_a_missing_index_stops_it_at_once(run, tmp_path):
    outcome = run("serve", "--port", 0, "--index", tmp_path)
    assert (outcome.code, "holds no index" in outcome.err) == (1, True)


def test_the_missing_extra_is_named(run, monkeypatch):
    monkeypatch.setattr(serve, "find_spec", lambda name: None)
    assert 'pip install ".[web]"' in run("serve").err
