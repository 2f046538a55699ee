"""Long work, answered as a stream that tells its progress. Hanging up cancels it.

Each line is JSON: `{"stage", "done", "total"}`, and at last `{"error"}` or `{"result"}`. Where the
result is a file, its bytes follow that line. So nothing is kept once the request ends.
"""

import asyncio
import logging
import shutil
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from threading import BoundedSemaphore, Event, Thread
from typing import Any, NamedTuple

import msgspec
from fastapi import HTTPException
from fastapi.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from fontsearch.errors import FontsearchError
from fontsearch.progress import Progress, Reporter
from fontsearch.storage import storable
from fontsearch.textfiles import MEGABYTE

_TICK = 0.2
# One may take every core, and a speech model's memory.
_AT_ONCE = BoundedSemaphore(2)


class _Cancelled(BaseException):
    """Not an Exception, so that nothing on its way up takes it for a failure."""


class Notes(Reporter):
    def __init__(self) -> None:
        self.notes: list[str] = []

    def note(self, message: str) -> None:
        self.notes.append(message)


class Watched(Notes):
    """Remembers how far the work is, and stops it at its next report once it is cancelled."""

    def __init__(self) -> None:
        super().__init__()
        self.cancelled = Event()
        self.latest: dict[str, object] = {}

    def stage(self, name: str) -> Progress:
        def progress(done: float, total: float) -> None:
            if self.cancelled.is_set():
                raise _Cancelled
            self.latest = {"stage": name, "done": float(done), "total": float(total)}

        progress(0, 0)
        return progress


class Result(NamedTuple):
    value: dict[str, Any]
    file: Path | None = None


class Task(StreamingResponse):
    """Runs `work`, and then removes `folder`. `reword` takes our paths out of a message."""

    def __init__(
        self, work: Callable[[Watched], Result], folder: Path, reword: Callable[[str], str] = str
    ) -> None:
        super().__init__(self._lines(), media_type="application/octet-stream")
        self._work, self._folder, self._reword = work, folder, reword
        self._reporter, self._done = Watched(), Event()
        self._result, self._error = Result({}), ""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        Thread(target=self._run, daemon=True).start()
        try:
            await super().__call__(scope, receive, send)
        finally:
            self._reporter.cancelled.set()
            # The work may be slow to stop, and the server may not outlive it.
            shutil.rmtree(self._folder, ignore_errors=True)

    def _run(self) -> None:
        try:
            while not _AT_ONCE.acquire(timeout=_TICK):
                self._reporter.stage("Waiting for other work to finish")
            try:
                self._result = self._work(self._reporter)
            finally:
                _AT_ONCE.release()
        except _Cancelled:
            pass
        except (FontsearchError, OSError) as error:
            self._error = str(error)
        except HTTPException as error:
            self._error = error.detail
        except Exception:
            logging.getLogger("fontsearch").exception("a task failed")
            self._error = "the server: failed; see its terminal"
        finally:
            self._done.set()
            self._reporter.cancelled.wait()
            shutil.rmtree(self._folder, ignore_errors=True)

    async def _lines(self) -> AsyncIterator[bytes]:
        while not await asyncio.to_thread(self._done.wait, _TICK):
            yield _line(self._reporter.latest)
        if self._error:
            yield _line({"error": storable(self._reword(self._error))})
            return
        value, file = self._result
        value["notes"] = list(map(self._reword, self._reporter.notes))
        yield _line({"result": value | ({"size": file.stat().st_size} if file else {})})
        if file:
            with file.open("rb") as opened:
                while block := await asyncio.to_thread(opened.read, MEGABYTE):
                    yield block


def _line(value: object) -> bytes:
    return msgspec.json.encode(value) + b"\n"
