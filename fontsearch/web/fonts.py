"""The endpoints that find, describe, hand over and download fonts."""

import time
from collections.abc import Callable, Coroutine, Sequence
from typing import Annotated, Any
from urllib.parse import parse_qsl

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.routing import APIRoute

from fontsearch import storage
from fontsearch.errors import FontsearchError
from fontsearch.indexing import index_format
from fontsearch.records import Font, FontFile
from fontsearch.search import Hit
from fontsearch.web import schemas
from fontsearch.web.faces import face_of, font_response
from fontsearch.web.live import Current, Edition, current_edition

KEPT_ANSWERS, LARGEST_KEPT = 1024, 16_384
KEPT_SECONDS = 5
"""An answer says which files are on disk, and that can change while the index does not."""

router = APIRouter(tags=["Fonts"])

_SEARCH_PARAMETERS = [
    {"name": name, "in": "query", "description": schema["description"], "schema": schema}
    for name, schema in schemas.Search.model_json_schema()["properties"].items()
]


def _json(value: object) -> Response:
    return Response(storage.json_bytes(value), media_type="application/json")


class _BareRoute(APIRoute):
    """Described as any other, but its endpoint reads the request itself, in far less time."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        return self.endpoint


async def search(request: Request) -> Response:
    """Find fonts by emotion and phrase, as `fontsearch query --json` does."""
    edition, query = await current_edition(request), request.scope["query_string"]
    key = query, time.monotonic() // KEPT_SECONDS
    if (answer := edition.answers.get(key)) is None:
        asked = _parse_search(query)
        hits = await edition.batcher.search(
            {
                "emotion": asked.emotion.strip() or None,
                "phrase": asked.phrase,
                "top": asked.top,
                "method": asked.method,
                "filters": asked.filters(),
            }
        )
        results = _results(edition, hits, asked.faces)
        if asked.faces:
            results["ignored"] = edition.index.unknown_words(asked.phrase)
        answer = storage.json_bytes(results)
        if not asked.faces and len(query) + len(answer) <= LARGEST_KEPT:
            if len(edition.answers) >= KEPT_ANSWERS:
                edition.answers.clear()
            edition.answers[key] = answer
    return Response(answer, media_type="application/json")


router.add_api_route(
    "/api/search",
    search,
    response_model=schemas.Results,
    openapi_extra={"parameters": _SEARCH_PARAMETERS},
    route_class_override=_BareRoute,
)


def _parse_search(query: bytes) -> schemas.Search:
    """Several `emotion`s add up, as on the command line."""
    pairs = parse_qsl(query.decode(errors="replace"))
    emotion = ",".join(value for name, value in pairs if name == "emotion")
    return schemas.Search.model_validate(dict(pairs, emotion=emotion))


def _results(edition: Edition, hits: Sequence[Hit], faces: bool) -> dict[str, Any]:
    results = []
    for hit in hits:
        if edition.downloads and (arrived := edition.downloads.get(hit.font.id)):
            hit.refresh(arrived)
        results.append(hit.to_json())
        if faces:
            results[-1]["face"] = face_of(hit.font, hit.file).model_dump()
    return {"results": results}


@router.get("/api/similar", response_model=schemas.Results)
def similar(edition: Current, asked: Annotated[schemas.Similar, Query()]) -> Response:
    """Find the fonts most like a font. Scores are cosines, and tags are those they share."""
    hits = edition.index.similar(edition.find(asked.font).id, asked.top, asked.filters())
    return _json(_results(edition, hits, asked.faces))


@router.get("/api/tags", response_model=schemas.Tags)
def tags(edition: Current, asked: Annotated[schemas.Nearby, Query()]) -> Response:
    """List the tags of the index, most used first, or those nearest to a word."""
    listed = edition.index.tags(asked.word or None, asked.top)
    return _json({"tags": [use._asdict() for use in listed]})


@router.get("/api/font", response_model=schemas.Details)
def font(edition: Current, asked: Annotated[schemas.OneFont, Query()]) -> Response:
    """A font's licence, styles and tags, and where each tag came from."""
    return _details(edition, edition.find(asked.font))


def _details(edition: Edition, font: Font) -> Response:
    faces = [face_of(font, file).model_dump() for file in font.files or [FontFile()]]
    return _json(index_format.export_record(font, edition.index.form_tags) | {"faces": faces})


@router.get("/api/file", response_class=Response)
def file(edition: Current, asked: Annotated[schemas.OneFile, Query()]) -> Response:
    """A font's file, if it is on disk."""
    return font_response(edition.find(asked.font), asked)


@router.post("/api/download", response_model=schemas.Details)
def download(edition: Current, asked: Annotated[schemas.OneFont, Query()]) -> Response:
    """Fetch a font into the library, from the addresses that the index holds for it."""
    from fontsearch.fontfiles import fetch
    from fontsearch.indexing import copies
    from fontsearch.indexing.library import keep_downloads

    wanted = edition.find(asked.font)
    try:
        with copies.noting():
            arrived = fetch.download(wanted, copies.folder())
    except FontsearchError as error:
        has_address = any(each.url for each in wanted.files)
        raise HTTPException(502 if has_address else 404, str(error)) from error
    keep_downloads([arrived])
    edition.downloads[wanted.id] = arrived
    edition.answers = {}
    return _details(edition, arrived)


@router.get("/api/index")
def summary(edition: Current) -> schemas.Summary:
    """The size of the index, and what its filters can take."""
    index = edition.index
    return schemas.Summary(fonts=len(index), styles=index.styles, scripts=index.scripts)


@router.get("/api/ping", status_code=204)
async def ping() -> Response:
    """Answers with nothing while the server runs."""
    return Response(status_code=204)
