"""The endpoints that find, describe, hand over and download fonts."""

from collections.abc import Sequence
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Response

from fontsearch import storage
from fontsearch.errors import FontsearchError
from fontsearch.indexing import index_format
from fontsearch.records import Font, FontFile
from fontsearch.search import Hit
from fontsearch.search.filters import FILTERS
from fontsearch.web import schemas
from fontsearch.web.faces import face_of, font_response
from fontsearch.web.live import Current, Edition

router = APIRouter(tags=["Fonts"])


def _json(value: object) -> Response:
    return Response(storage.json_bytes(value), media_type="application/json")


@router.get("/api/search", response_model=schemas.Results)
def search(edition: Current, asked: Annotated[schemas.Search, Query()]) -> Response:
    """Find fonts by emotion and phrase, as `fontsearch query --json` does."""
    emotion = ",".join(filter(str.strip, asked.emotion)) or None
    hits = edition.index.search(emotion, asked.phrase, asked.top, asked.method, asked.filters())
    reading = edition.index.read(asked.phrase, asked.method)
    results = _results(edition, hits, asked.faces) | {"reading": reading}
    if asked.faces:
        results["ignored"] = reading.unknown
    return _json(results)


def _results(edition: Edition, hits: Sequence[Hit], faces: bool) -> dict[str, Any]:
    results = []
    for hit in hits:
        if arrived := edition.downloads.get(hit.font.id):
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
    from fontsearch.indexing.library import download_fonts

    wanted = edition.find(asked.font)

    def refuse(error: FontsearchError) -> None:
        has_address = any(each.url for each in wanted.files)
        raise HTTPException(502 if has_address else 404, str(error)) from error

    edition.downloads |= download_fonts([wanted], refuse)
    return _details(edition, edition.downloads[wanted.id])


@router.get("/api/index")
def summary(edition: Current) -> schemas.Summary:
    """The size of the index, and what its filters can take."""
    index, facets = edition.index, edition.index.facets
    controls = [
        schemas.Control(name=name, label=f.label, choices=f.choices(facets) if f.choices else None)
        for name, f in FILTERS.items()
        if f.label
    ]
    styles, scripts = facets.names("styles"), facets.names("scripts")
    return schemas.Summary(fonts=len(index), styles=styles, scripts=scripts, filters=controls)


@router.get("/api/ping", status_code=204)
async def ping() -> Response:
    """Answers with nothing while the server runs."""
    return Response(status_code=204)
