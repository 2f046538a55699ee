"""Refuse other sites and oversized requests before any route sees them."""

import re
from collections.abc import Iterable

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fontsearch.textfiles import MEGABYTE
from fontsearch.web import limits

LOCAL_HOSTS = ("localhost", "127.0.0.1", "::1")
PAGE_POLICY = (
    "default-src 'self'; img-src 'self' data:; media-src blob:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)

_HOST = re.compile(rb"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d{1,5})?")
_EVERY_ANSWER = [
    (b"x-content-type-options", b"nosniff"),
    (b"cross-origin-resource-policy", b"same-origin"),
]
_PAGES_TOO = [
    *_EVERY_ANSWER,
    (b"content-security-policy", PAGE_POLICY.encode()),
    (b"referrer-policy", b"same-origin"),
    (b"cache-control", b"no-cache"),
]

Refusal = tuple[int, str]


class Guard:
    def __init__(self, app: ASGIApp, hosts: Iterable[str]) -> None:
        self._app = app
        self._hosts = {host.strip("[]").lower() for host in (*LOCAL_HOSTS, *hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        added = _EVERY_ANSWER if scope["path"].startswith("/api/") else _PAGES_TOO

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message = {**message, "headers": [*message["headers"], *added]}
            await send(message)

        headers = dict(scope["headers"])
        app = self._app
        if refusal := self._foreign(scope, headers) or _oversized(scope, headers):
            app = JSONResponse({"error": refusal[1]}, refusal[0])
        await app(scope, receive, send_with_headers)

    def _foreign(self, scope: Scope, headers: dict[bytes, bytes]) -> Refusal | None:
        # A site that points its own name at this machine still sends that name as Host.
        host = headers.get(b"host", b"").lower()
        found = _HOST.fullmatch(host)
        name = (found[1] or found[2]).decode() if found else ""
        reached_at = (scope.get("server") or [None])[0]
        if name not in self._hosts and name != reached_at:
            return 403, "Host: is not this server's; use localhost, or serve with --allow-host NAME"
        origin = headers.get(b"origin")
        if origin is not None and origin.lower() not in (b"http://" + host, b"https://" + host):
            return 403, "Origin: is another site; call this server from its own page or a script"
        # Pictures and scripts are fetched with no Origin. A link from elsewhere may open a page.
        elsewhere = headers.get(b"sec-fetch-site") in (b"cross-site", b"same-site")
        if elsewhere and scope["path"].startswith("/api/"):
            return 403, "request: comes from another site; make it from this server's own page"
        return None


def _oversized(scope: Scope, headers: dict[bytes, bytes]) -> Refusal | None:
    if len(scope["query_string"]) > limits.LONGEST_QUERY:
        return 414, f"address: is over the limit of {limits.LONGEST_QUERY:,} bytes; shorten it"
    if b"transfer-encoding" in headers:
        return 411, "upload: does not state its size; send it with a Content-Length"
    # The HTTP server has checked that it is a number, and passes on no more than it says.
    is_recording = scope["path"] == limits.RECORDING_PATH
    largest = limits.LARGEST_RECORDING if is_recording else limits.LARGEST_BODY
    if int(headers.get(b"content-length", 0)) > largest:
        return 413, f"upload: is over the limit of {largest // MEGABYTE:,} MB; send a smaller file"
    return None
