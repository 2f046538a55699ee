"""Listen on a port and run the application there."""

import os
import socket
import sys
import webbrowser
from contextlib import suppress
from ipaddress import ip_address
from threading import Thread

import uvicorn
from starlette.types import ASGIApp

from fontsearch.errors import FontsearchError, UsageError


def listen(host: str, port: int) -> socket.socket:
    if not host.strip():  # To a socket, no address means every address.
        raise UsageError("host: is empty; give an address such as 127.0.0.1")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host.strip("[]"), port), family=family)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise FontsearchError(
            f"{host} port {port}: cannot be listened on ({cause}); choose another --port or --host"
        ) from error
    # asyncio leaves Nagle's algorithm on for a socket made this way, at 40 ms an answer.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def is_private(listener: socket.socket) -> bool:
    return ip_address(listener.getsockname()[0]).is_loopback


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if ip_address(host).is_unspecified:
        host = "localhost"
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def at_desktop() -> bool:
    """Without a screen, Python would start a text browser in the server's own terminal."""
    screen = sys.platform in ("darwin", "win32") or {"DISPLAY", "WAYLAND_DISPLAY"} & {*os.environ}
    return bool(screen) and sys.stdout.isatty() and "SSH_CONNECTION" not in os.environ


def open_browser(listener: socket.socket) -> None:
    Thread(target=webbrowser.open, args=[address_of(listener)], daemon=True).start()


def configured(app: ASGIApp) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=3,
    )
    return uvicorn.Server(config)


def serve(app: ASGIApp, listener: socket.socket) -> None:
    with suppress(KeyboardInterrupt):
        configured(app).run([listener])
