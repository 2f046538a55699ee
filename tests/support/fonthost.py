"""A loopback host of real fonts, at addresses shaped like Google's, and their index."""

import threading
from contextlib import contextmanager
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from fontsearch.fontfiles.opening import unpacked
from fontsearch.storage import bundled
from tests.support.serving import HAPPY, SAD, indexed

FAMILIES = ["Lora", "Anton", "Pacifico", "Bangers", "Creepster", "Inter"]


@cache
def real_font(name):
    return unpacked(bundled(f"fonts/{name.lower()}.woff2").read_bytes(), 0)


class FontHost(ThreadingHTTPServer):
    """`manner` tells, by family, how it answers: "refuse", "html", "trickle" or "elsewhere"."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.manner = {}
        self.asked = []
        self.hung_up = threading.Semaphore(0)
        self.trickling = threading.Semaphore(0)

    def address(self, name):
        return f"http://127.0.0.1:{self.server_port}/s/{name.lower()}/v37/0QI6MX1D_JOuGQbT-0gv.ttf"

    def index(self, folder, *more, **shared):
        """Every family claims ASCII and あ, which the files lack."""
        records = [
            {"name": name, "tags": HAPPY, "license": "OFL-1.1", "commercial": True}
            | {"url": f"https://fonts.example/{name}", "files": [{"url": self.address(name)}]}
            | {"characters": [33, 127, ord("あ"), ord("あ") + 1], **shared}
            for name in FAMILIES
        ]
        return indexed(folder, *records, *more, {"name": "Only Tags", "tags": SAD})


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        host, name = self.server, self.path.split("/")[2].title()
        host.asked.append(name)
        manner = host.manner.get(name)
        body = b"<!doctype html><title>Sign in</title>" if manner == "html" else real_font(name)
        self.send_response_only({"refuse": 403, "elsewhere": 302}.get(manner, 200))
        self.send_header("Location", host.address(name).replace("127.0.0.1", "localhost"))
        self.send_header("Content-Length", len(body))
        self.end_headers()
        sent = 0
        try:
            if manner == "trickle":
                host.trickling.release()
            while host.manner.get(name) == "trickle":
                sent += self.wfile.write(body[sent : sent + 1])
                threading.Event().wait(0.05)
            self.wfile.write(body[sent:])
        except OSError:
            host.hung_up.release()


@contextmanager
def font_host():
    with FontHost() as host:
        threading.Thread(target=host.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield host
        finally:
            host.manner.clear()
            host.shutdown()
