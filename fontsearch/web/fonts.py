"""The endpoints that find, describe, hand over and download fonts."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from threading import Event
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Request, Response

from fontsearch.errors import FontsearchError
from fontsearch.fontfiles.handover import file_name, licence_notice
from fontsearch.indexing import index_format
from fontsearch.records import Font, FontFile
from fontsearch.search import Hit
from fontsearch.search.filters import FILTERS, parameter
from fontsearch.search.specimens import sample_for, scripts_asked
from fontsearch.web import schemas
from fontsearch.web.cache import FontCache
from fontsearch.web.editions import Cache, Current, Edition, as_not_found
from fontsearch.web.faces import face_of, font_response
from fontsearch.web.responses import attachment, json_response
from fontsearch.web.samples import Sample, scripts_in
from fontsearch.web.shortlist import style_of
from fontsearch.web.variants import folded

router = APIRouter(tags=["Fonts"])
Finder = Callable[..., Sequence[Hit]]
"""It takes `top`, and `filters` by name."""
Described = Annotated[schemas.Described, Query()]


@router.get("/api/search", response_model=schemas.Results)
def search(edition: Current, cache: Cache, asked: Annotated[schemas.Search, Query()]) -> Response:
    """Find fonts by emotion and phrase, as `fontsearch query --json` does."""
    index, emotion = edition.index, ",".join(filter(str.strip, asked.emotion)) or None
    find: Finder = partial(index.search, emotion, asked.phrase, method=asked.method)
    if asked.browse and not (emotion or asked.phrase.strip()):
        find = index.browse
    reading = index.read(asked.phrase, asked.method, with_emotion=bool(emotion))
    answer = _results(edition, cache, asked, find, asked.phrase, reading.scripts) | {
        "reading": reading
    }
    if asked.faces:
        names = index.read(asked.phrase, asked.method).like if emotion else reading.like
        answer["is_name"] = asked.phrase.strip().casefold() in map(str.casefold, names)
        answer["ignored"] = reading.unknown
    return json_response(answer)


def _results(
    edition: Edition,
    cache: FontCache,
    asked: schemas.Listing,
    find: Finder,
    phrase: str = "",
    scripts: Sequence[str] = (),
) -> dict[str, Any]:
    asked.sample = asked.sample or asked.text or ""
    filters, results = asked.filters(), []
    narrowing = edition.index.narrowing(filters)
    textless = filters._replace(text=None)
    asked.show = [*scripts_asked(textless), *asked.show]
    sample = asked.drawn(*scripts, *scripts_in(phrase))
    if filters.language or filters.script:
        sample = sample._replace(stock=sample_for(textless).text)
    find = partial(find, filters=narrowing.loosen(filters) if narrowing else filters)
    groups = (
        folded(find, asked.top, sample, phrase) if asked.fold else [[h] for h in find(asked.top)]
    )
    for hit, *variants in groups:
        hit.refresh(edition.downloads.of(hit.font))
        results.append(hit.to_json())
        if asked.faces:
            results[-1]["face"] = face_of(hit.font, hit.file, sample, cache).model_dump()
        if variants:
            results[-1]["variants"] = [each.name for each in variants]
    answer: dict[str, Any] = {"results": results, "narrowing": narrowing}
    if asked.faces:
        answer |= {
            "fonts": len(edition.index),
            "note": str(narrowing or ""),
            "show": sample.scripts,
        }
    return answer


@router.get("/api/similar", response_model=schemas.Results)
def similar(edition: Current, cache: Cache, asked: Annotated[schemas.Similar, Query()]) -> Response:
    """Find the fonts most like a font. Scores are cosines, and tags are those they share."""
    with as_not_found():
        find = partial(edition.index.similar, edition.index.reference(asked.font))
    return json_response(_results(edition, cache, asked, find))


@router.get("/api/tags", response_model=schemas.Tags)
def tags(edition: Current, asked: Annotated[schemas.Nearby, Query()]) -> Response:
    """List the tags of the index, most used first, or those nearest to a word."""
    listed = edition.index.tags(asked.word or None, asked.top)
    return json_response({"tags": [use._asdict() for use in listed]})


@router.get("/api/font", response_model=schemas.Details)
def font(edition: Current, cache: Cache, asked: Described) -> Response:
    """A font's licence, styles and tags, and where each tag came from."""
    return _details(edition, cache, edition.find(asked.font), asked.drawn())


def _details(edition: Edition, cache: FontCache, font: Font, sample: Sample) -> Response:
    faces = [face_of(font, file, sample, cache).model_dump() for file in font.files or [FontFile()]]
    return json_response(
        index_format.export_record(font, edition.index.form_tags) | {"faces": faces}
    )


@router.get("/api/file", response_class=Response)
def file(edition: Current, cache: Cache, asked: Annotated[schemas.OneFile, Query()]) -> Response:
    """A font's file, if it is on disk or in the cache."""
    return font_response(edition.find(asked.font), asked, cache)


@router.get("/api/licence", response_class=Response)
def licence(edition: Current, asked: Annotated[schemas.OneFont, Query()]) -> Response:
    """A font's terms as a text file, to keep beside the font."""
    font = edition.find(asked.font)
    name = file_name(font, FontFile(), ".LICENSE.txt").replace("-Regular.", ".")
    return attachment(licence_notice(font), name, "text/plain")


@router.post("/api/fetch", status_code=204)
async def fetch(
    request: Request, edition: Current, cache: Cache, asked: Annotated[schemas.OneStyle, Query()]
) -> Response:
    """Fetch one style into the cache, from the address that the index holds. Hang up to cancel."""
    font = edition.find(asked.font)
    file, stop = style_of(font, asked.style), Event()
    if not file.url:
        raise HTTPException(404, f"{font.name}: has no address for this style; choose another")

    async def watch() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        stop.set()

    watching = asyncio.create_task(watch())
    try:
        async with request.app.state.fetching:
            if not cache.find(file):
                await asyncio.to_thread(cache.fetch, file.url, stop)
    except FontsearchError as error:
        raise HTTPException(502, str(error)) from error
    finally:
        stop.set()
        watching.cancel()
    return Response(status_code=204)


@router.post("/api/download", response_model=schemas.Details)
def download(edition: Current, cache: Cache, asked: Described) -> Response:
    """Fetch a font into the library, from the addresses that the index holds for it."""
    from fontsearch.indexing.library import download_fonts

    wanted = edition.find(asked.font)

    def refuse(error: FontsearchError) -> None:
        has_address = any(each.url for each in wanted.files)
        raise HTTPException(502 if has_address else 404, str(error)) from error

    return _details(edition, cache, download_fonts([wanted], refuse)[wanted.id], asked.drawn())


@router.get("/api/index")
def summary(edition: Current) -> schemas.Summary:
    """The size of the index, and what its filters can take."""
    index, facets = edition.index, edition.index.facets
    controls = [
        schemas.Control(
            name=name,
            label=f.label,
            choices=f.choices(facets) if f.choices else None,
            switch=parameter(name)[0] is bool,
        )
        for name, f in FILTERS.items()
        if f.label
    ]
    styles, scripts = facets.names("styles"), facets.names("scripts")
    return schemas.Summary(fonts=len(index), styles=styles, scripts=scripts, filters=controls)


@router.get("/api/ping", status_code=204)
async def ping() -> Response:
    """Answers with nothing while the server runs."""
    return Response(status_code=204)
