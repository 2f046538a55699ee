"""The page's main path in Firefox, over WebDriver BiDi. Playwright drives only its own build."""

import json
import re
import subprocess
import time

import pytest
from websockets.sync.client import connect

from tests.support.fonthost import FAMILIES, real_font

# With no look-ups of names, Firefox's own services stay off the network.
PREFERENCES = {"network.dns.disabled": True, "browser.download.folderList": 2}


class Tab:
    def __init__(self, socket):
        self._socket = socket
        self._call("session.new", capabilities={})
        self._id = self._call("browsingContext.create", type="tab")["context"]

    def _call(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(self._socket.recv(timeout=120))
        assert answer["type"] == "success", answer
        return answer["result"]

    def visit(self, url):
        self._call("browsingContext.navigate", context=self._id, url=url, wait="complete")

    def back(self):
        self._call("browsingContext.traverseHistory", context=self._id, delta=-1)

    def _evaluate(self, expression):
        asked = {"expression": expression, "target": {"context": self._id}, "awaitPromise": True}
        return self._call("script.evaluate", **asked)["result"]

    def texts(self, selector):
        nodes = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return json.loads(
            self._evaluate(f"JSON.stringify({nodes}.map(n => n.textContent))")["value"]
        )

    def click(self, selector, keys=""):
        eventually(lambda: bool(self.texts(selector)), True)
        node = self._evaluate(f"document.querySelector({json.dumps(selector)})")
        origin = {"type": "element", "element": {"sharedId": node["sharedId"]}}
        mouse = [{"type": "pointerMove", "x": 0, "y": 0, "origin": origin}]
        mouse += [{"type": f"pointer{way}", "button": 0} for way in ("Down", "Up")]
        typed = [{"type": f"key{way}", "value": key} for key in keys for way in ("Down", "Up")]
        for kind, actions in {"pointer": mouse, "key": typed}.items():
            source = {"type": kind, "id": kind, "actions": actions}
            self._call("input.performActions", context=self._id, actions=[source])


def eventually(read, expected):
    deadline = time.monotonic() + 30
    while read() != expected and time.monotonic() < deadline:
        time.sleep(0.1)
    assert read() == expected


@pytest.fixture
def tab(program, tmp_path):
    (profile := tmp_path / "profile").mkdir()
    wanted = PREFERENCES | {"browser.download.dir": str(tmp_path / "saved")}
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in wanted.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program("firefox-esr"), "--headless", "--profile", profile]
    command += ["--remote-debugging-port", "0", "--width", "1400", "--height", "1000"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as firefox:
        try:
            found = next(filter(None, map(re.compile(r"ws://\S+").search, firefox.stderr)))
            with connect(f"{found[0]}/session", proxy=None) as socket:
                yield Tab(socket)
        finally:
            firefox.terminate()


def test_from_a_brief_to_a_saved_font(tab, hosted, tmp_path):
    def saved(pattern):
        return [path.read_bytes() for path in (tmp_path / "saved").glob(pattern)]

    tab.visit(str(hosted.base_url))
    tab.click("#phrase", "a cheerful party")
    tab.click("#text", "Mine")
    tab.click("#fetching:not([hidden]) button")
    eventually(lambda: tab.texts(".live:not(.loading)"), ["Mine"] * len(FAMILIES))
    eventually(lambda: tab.texts("#fetch-state"), ["Fonts on screen are fetched from 127.0.0.1."])
    tab.click("[aria-label='Download: Lora']")
    tab.click("[aria-label='Save: Lora']")
    eventually(lambda: saved("*.ttf"), [real_font("Lora")])
    tab.click("[aria-label='Shortlist: Lora']")
    tab.click("#shortlist")
    eventually(lambda: tab.texts(".live:not(.loading)"), ["Mine"])
    tab.click("#save-list")
    eventually(lambda: [b"<h2>Lora</h2>" in page for page in saved("*.html")], [True])
    tab.back()
    eventually(lambda: tab.texts("h1"), ["“a cheerful party”"])
