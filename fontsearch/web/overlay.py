"""The overlay: a transparent page of the last lines, and the events that keep it current."""

import asyncio
import mimetypes
import socket
import zlib
from collections import deque
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import contextmanager
from threading import Thread
from typing import TYPE_CHECKING, Any

import msgspec
from fastapi import APIRouter, FastAPI, HTTPException, Request, Response
from fastapi.responses import FileResponse, StreamingResponse
from fastapi.staticfiles import StaticFiles

from fontsearch.captions.look import Look, code
from fontsearch.captions.typesetting.typeface import Typeface
from fontsearch.web import pages, server
from fontsearch.web.faces import font_response
from fontsearch.web.guard import Guard
from fontsearch.web.schemas import OneFile

if TYPE_CHECKING:
    from fontsearch.live.captioner import Update
    from fontsearch.live.stylist import Styled

router = APIRouter(include_in_schema=False)

_KEPT_LINES = 8
# In seconds. An answer soon ends, and is asked for again, so that none holds up a stopping server.
_POLL, _LONGEST_ANSWER = 0.04, 2


class Board:
    """What overlays show now. One thread changes it, and each event holds all of it."""

    def __init__(self, look: Look | None = None) -> None:
        self.faces: dict[str, Typeface] = {}
        self.closed = False
        self._look, self._count = look or Look(), 0
        self._lines: deque[dict[str, Any]] = deque(maxlen=_KEPT_LINES)
        self._publish([])

    def clear(self) -> None:
        self._lines.clear()
        self._publish([])

    def show(self, update: "Update") -> None:
        for line in update.settled:
            self._lines += self._rows(line, final=True)
            self._count += 1
        self._publish(self._rows(update.tentative, final=False) if update.tentative else [])

    def _rows(self, styled: "Styled", *, final: bool) -> list[dict[str, Any]]:
        cue, face = styled
        key = f"{zlib.crc32(ascii([face.font.id, face.file.path, face.file.style]).encode()):08x}"
        self.faces[key] = face
        shown = {"source": f"/api/live/font/{key}", "axes": face.file.axes}
        return [
            {
                "number": self._count + at,
                "text": face.cased(text),
                "final": final,
                "font": face.font.name,
                "face": shown,
                "scale": face.scale * min(1.0, self._look.room / max(face.width(text), 1e-9)),
            }
            for at, text in enumerate(cue.lines)
        ]

    def _publish(self, tentative: list[dict[str, Any]]) -> None:
        look = self._look
        width, height = look.dimensions
        shares = {
            "size": [look.pixels / width, look.pixels / height],
            "margin": look.edge / height,
            "position": look.position or "bottom",
            "colour": code(look.fill_rgb),
            "outline": code(look.outline_rgb),
            "box": bool(look.box),
        }
        self.state = msgspec.json.encode({"look": shares, "lines": [*self._lines, *tentative]})


@router.get("/overlay")
def page() -> Response:
    return FileResponse(pages.STATIC / "overlay.html")


@router.get("/api/live/events")
def events(request: Request) -> Response:
    board: Board = request.app.state.board

    async def changes() -> AsyncIterator[bytes]:
        yield b"retry: 50\n\n"
        sent = b""
        for _ in range(round(_LONGEST_ANSWER / _POLL)):
            closed = board.closed
            if board.state != sent:
                yield b"data: %s\n\n" % (sent := board.state)
            if closed:
                return
            await asyncio.sleep(_POLL)

    headers = {"Cache-Control": "no-store"}
    return StreamingResponse(changes(), headers=headers, media_type="text/event-stream")


@router.get("/api/live/font/{key}")
def font(key: str, request: Request) -> Response:
    """Only a font that a line has been shown in."""
    if not (face := request.app.state.board.faces.get(key)):
        raise HTTPException(404, "font: is in no line of these captions; load the page again")
    alone = msgspec.structs.replace(face.font, files=[face.file])
    return font_response(alone, OneFile(font="overlay", style="", desktop=False, v=""))


@contextmanager
def serving(board: Board, listener: socket.socket, hosts: Iterable[str] = ()) -> Iterator[None]:
    """Serve the overlay, and nothing else of the page, from another thread."""
    app = FastAPI(openapi_url=None)
    app.state.board = board
    app.include_router(router)
    app.add_api_route("/", page)
    # Windows may have .js registered as plain text, which a browser will not run as a module.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/static", StaticFiles(directory=pages.STATIC))
    app.add_middleware(Guard, hosts=hosts)
    running = server.configured(app)
    (thread := Thread(target=running.run, args=([listener],), daemon=True)).start()
    try:
        yield
    finally:
        board.closed = running.should_exit = True
        thread.join()
