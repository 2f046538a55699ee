"""The application: the endpoints, the pages, and one shape for every error."""

import asyncio
import mimetypes
from collections.abc import Callable, Iterable
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from fontsearch.errors import FontsearchError, UsageError
from fontsearch.storage import bundled, storable
from fontsearch.web import captions, fonts, limits, shortlist, talk
from fontsearch.web.cache import FontCache
from fontsearch.web.editions import LiveIndex
from fontsearch.web.guard import Guard
from fontsearch.web.pages import STATIC, page
from fontsearch.web.schemas import Problem

# FastAPI's own page of docs loads its scripts from another host.
VIEWS = {"/": ("search", "Fonts"), "/captions": ("captions", "Captions"), "/docs": ("docs", "API")}


def create_app(
    index: Path | None = None, hosts: Iterable[str] = (), cache: Path | None = None
) -> FastAPI:
    """Serves the index in a folder, or else the library. `hosts` are names besides localhost."""
    app = FastAPI(
        title="fontsearch",
        summary="Find fonts by feeling and meaning, and set subtitles in them.",
        version="1",
        docs_url=None,
        redoc_url=None,
        responses={"4XX": {"model": Problem, "description": "The request was refused."}},
    )
    app.state.live = LiveIndex(index)
    app.state.cache = FontCache(cache)
    app.state.fetching = asyncio.Semaphore(limits.FETCHES_AT_ONCE)
    app.include_router(fonts.router)
    app.include_router(shortlist.router)
    app.include_router(captions.router)
    talk.add_to(app)
    for address, view in VIEWS.items():
        app.add_route(address, _answering(page, *view), include_in_schema=False)
    interface = _answering(FileResponse, bundled("fonts/inter.woff2"))
    app.add_route("/interface.woff2", interface, include_in_schema=False)
    # Windows may have .js registered as plain text, which a browser will not run as a module.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/static", StaticFiles(directory=STATIC))
    known = FontsearchError, HTTPException, RequestValidationError, ValidationError, OSError
    for kind in (*known, ClientDisconnect):
        app.add_exception_handler(kind, _explain)
    app.add_middleware(Guard, hosts=hosts)
    return app


def _answering(make: Callable[..., Response], *given: object) -> Callable[[Request], Response]:
    return lambda _: make(*given)


async def _explain(request: Request, error: Exception) -> Response:
    status, message, headers = 400 if isinstance(error, UsageError) else 422, str(error), None
    if isinstance(error, HTTPException):
        status, message, headers = error.status_code, error.detail, error.headers
    elif isinstance(error, RequestValidationError | ValidationError):
        first = error.errors()[0]
        cause = first["msg"][0].lower() + first["msg"][1:]
        status, message = 400, f"{first['loc'][-1]}: {cause}; see /docs"
    elif isinstance(error, OSError):
        status, message = 500, f"the server's disk: {error.strerror or error}; check its free space"
    return JSONResponse({"error": storable(message)}, status, headers)
