"""A stand-in for 1001 Fonts on a loopback address.

    with Site(made_up_families(30)) as site:
        run("crawl", "--start-url", site.start_url, "--delay", 0)

`python -m tests.support.site DATA_FOLDER` serves the real names and tags with real font files,
and prints its start address.
"""

import argparse
import threading
import time
import zlib
from contextlib import suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

from tests.support.fonts import make_font, make_zip
from tests.support.pages import font_page, listing_page, real_families

PER_PAGE = 12


class Reply(NamedTuple):
    status: int = 200
    body: bytes | str = b""
    headers: dict | None = None
    cut: bool = False
    """Drop the connection half-way through the body."""


class Visit(NamedTuple):
    path: str
    time: float
    agent: str


@cache
def _plain_font():
    return make_font(licence=None)


class Site:
    """Change the attributes at any time. `intercept(path)` may answer in the site's place."""

    def __init__(self, families=(), *, generation="now", font_files=(), host="127.0.0.1", tls=None):
        self.families = list(families)
        self.generation = generation
        self.font_files = list(font_files)
        """Real files to put in the zips; without them, every zip holds one small made font."""
        self.files_origin = ""
        self.robots = None
        self.intercept = lambda path: None
        self.visits = []
        self._by_slug = {}
        self._server = _Server((host, 0), _Handler)
        self._server.site = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.origin = f"{'https' if tls else 'http'}://{host}:{self._server.server_port}"
        self.start_url = f"{self.origin}/most-popular-fonts.html"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def paths(self, ending=""):
        """What has been asked for, in order."""
        return [visit.path for visit in self.visits if visit.path.endswith(ending)]

    def answer(self, target):
        path, query = urlsplit(target)[2:4]
        if path == "/robots.txt" and self.robots is not None:
            return Reply(body=self.robots, headers={"Content-Type": "text/plain"})
        if path == "/" or path.endswith("-fonts.html"):
            page = int(parse_qs(query).get("page", ["1"])[0])
            last = max(1, -(-len(self.families) // PER_PAGE))
            shown = self.families[(page - 1) * PER_PAGE : page * PER_PAGE]
            return Reply(body=listing_page(shown, page, last, self.generation, self.files_origin))
        if family := self._family(path, "/", "-font.html"):
            return Reply(body=font_page(family, self.generation, self.files_origin))
        if family := self._family(path, "/download/", ".zip"):
            return Reply(body=self._zip(family), headers={"Content-Type": "application/zip"})
        return Reply(404)

    def _family(self, path, prefix, suffix):
        if not (path.startswith(prefix) and path.endswith(suffix)):
            return None
        slug = path[len(prefix) : -len(suffix)]
        if slug not in self._by_slug:
            self._by_slug = {family.slug: family for family in self.families}
        return self._by_slug.get(slug)

    def _zip(self, family):
        if not self.font_files:
            return make_zip({f"{family.slug}.ttf": _plain_font()})
        path = self.font_files[zlib.crc32(family.slug.encode()) % len(self.font_files)]
        return make_zip({path.name: path.read_bytes()})


class _Server(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, request, client_address):
        """Clients are killed on purpose, and their broken connections are no news."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site = self.server.site
        site.visits.append(Visit(self.path, time.monotonic(), self.headers["User-Agent"]))
        reply = site.intercept(self.path) or site.answer(self.path)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        headers = {"Content-Type": "text/html; charset=utf-8", "Content-Length": len(body)}
        self.send_response_only(reply.status)
        for name, value in (headers | (reply.headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if reply.cut else body)
        self.close_connection |= reply.cut


def main():
    parser = argparse.ArgumentParser(description="Serve a stand-in for 1001 Fonts on loopback.")
    parser.add_argument("data", type=Path, help="the folder with font-tags/ and google-fonts/")
    data = parser.parse_args().data
    files = sorted((data / "google-fonts" / "files").iterdir())
    with Site(real_families(data), font_files=files) as site, suppress(KeyboardInterrupt):
        print(site.start_url, flush=True)
        threading.Event().wait()


if __name__ == "__main__":
    main()
