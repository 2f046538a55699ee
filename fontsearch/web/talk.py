"""The Live view's endpoints: the page sends its microphone's sound, and the overlay shows it."""

import time
from secrets import token_hex
from threading import Lock, Thread
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Body, FastAPI, HTTPException, Query, Request, Response

from fontsearch.captions.cue import Cue
from fontsearch.captions.formats.cue_json import fields
from fontsearch.captions.settings import Settings
from fontsearch.errors import FontsearchError, UsageError
from fontsearch.progress import Reporter
from fontsearch.web import overlay, pages
from fontsearch.web.editions import Current

router = APIRouter(include_in_schema=False)

# Ten seconds of 16-bit sound.
_LARGEST_PIECE = 320_000
# A page that was closed says nothing, so a talk ends after this many seconds without sound.
_ABANDONED = 60
_ENDED = "This talk has ended, or another page began one; start again."
_starting = Lock()


class Talk(Reporter):
    """One use of the microphone, captioned by a thread of its own."""

    def __init__(self, settings: Settings, board: overlay.Board) -> None:
        from fontsearch.live.backlog import Backlog
        from fontsearch.live.captioner import Captioner

        self.id = token_hex(8)
        self.cues: list[Cue] = []
        self.notes: list[str] = []
        self.backlog, self._board = Backlog(), board
        self._failure: FontsearchError | None = None
        captioner = Captioner.open(settings, reporter=self, embeddable=True)
        self._thread = Thread(target=self._caption, args=[captioner], daemon=True)

    def begin(self) -> None:
        self._heard_at = time.monotonic()
        self._board.clear()
        self._thread.start()

    def end(self) -> None:
        self.backlog.close()
        self._thread.join()

    def note(self, message: str) -> None:
        self.notes = [message]

    def hear(self, sound: bytes) -> dict[str, Any]:
        if self.backlog.closed:
            raise self._failure or HTTPException(409, _ENDED)
        self._heard_at = time.monotonic()
        self.backlog.put(np.divide(np.frombuffer(sound, "<i2"), 32768, dtype=np.float32))
        notes, self.notes = self.notes, []
        return {"notes": notes}

    def _caption(self, captioner: Any) -> None:
        from fontsearch.live.captioner import follow

        try:
            for update in follow(self.backlog, captioner, self):
                self.cues += (line.cue for line in update.settled)
                self._board.show(update)
                if time.monotonic() - self._heard_at > _ABANDONED:
                    self.backlog.close()
        except FontsearchError as error:
            self._failure = error
        finally:
            self.backlog.close()


def add_to(app: FastAPI) -> None:
    app.state.board, app.state.talk = overlay.Board(), None
    app.include_router(router)
    app.include_router(overlay.router)


@router.get("/live")
def page() -> Response:
    return pages.page("live", "Live")


@router.post("/api/live/start")
def start(
    request: Request, edition: Current, lang: Annotated[str, Query(max_length=35)] = ""
) -> dict[str, str]:
    """A server captions one talk at a time, so this ends the one before."""
    state, settings = request.app.state, Settings(lang=lang or None, index=edition.index)
    with _starting:
        talk = Talk(settings, state.board)
        if state.talk:
            state.talk.end()
        talk.begin()
        state.talk = talk
    return {"talk": talk.id}


@router.post("/api/live/sound")
def sound(
    request: Request,
    talk: str,
    body: Annotated[bytes, Body(media_type="application/octet-stream")],
) -> dict[str, Any]:
    if len(body) % 2 or len(body) > _LARGEST_PIECE:
        raise UsageError("sound: is not up to 10 s of 16-bit samples; send 16 kHz mono in pieces")
    return _current(request, talk).hear(body)


@router.post("/api/live/stop")
def stop(request: Request, talk: str) -> dict[str, Any]:
    """The talk's cues, as /api/captions/save takes them."""
    from fontsearch.live.transcript import timed

    current = _current(request, talk)
    current.end()
    return {"cues": [fields(cue) for cue in timed(current.cues)]}


def _current(request: Request, talk: str) -> Talk:
    current: Talk | None = request.app.state.talk
    if current is None or current.id != talk:
        raise HTTPException(409, _ENDED)
    return current
