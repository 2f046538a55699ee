"""The endpoints that describe and export a list of fonts. The browser keeps the list."""

from contextlib import suppress
from itertools import chain, zip_longest
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Response
from msgspec.structs import replace

from fontsearch.fontfiles.naming import style_name
from fontsearch.fontfiles.weights import weighted_files
from fontsearch.records import Font, FontFile
from fontsearch.storage import storable
from fontsearch.web import schemas
from fontsearch.web.editions import Cache, Current, Edition
from fontsearch.web.faces import face_of
from fontsearch.web.sheet import POLICY, sheet

router = APIRouter(tags=["Shortlist"])
Asked = Annotated[schemas.Picks, Query()]


def style_of(font: Font, style: str) -> FontFile:
    """The style of that name, or a variable font's weight of that name, or else the first."""
    weights = (
        replace(file, style=style, weight=weight, axes=file.axes | {"wght": weight})
        for weight, file in weighted_files(font)
        if "wght" in file.axes and style_name(weight, file.italic) == style
    )
    named = (file for file in font.files if file.style == style)
    return next(chain(named, weights, font.files), FontFile())


def _picks(edition: Edition, asked: schemas.Picks) -> dict[str, tuple[Font, FontFile]]:
    found = {}
    for name, style in zip_longest(asked.font, asked.style[: len(asked.font)], fillvalue=""):
        with suppress(HTTPException):
            font = edition.find(name)
            found[name] = font, style_of(font, style)
    return found


@router.get("/api/shortlist")
def shortlist(edition: Current, cache: Cache, asked: Asked) -> schemas.Shortlist:
    """What a page needs to draw these fonts side by side."""
    picks = _picks(edition, asked)
    results = [
        schemas.Picked(
            id=font.id,
            name=font.name,
            license=font.license,
            commercial=font.commercial,
            face=face_of(font, file, asked.drawn(), cache),
        )
        for font, file in picks.values()
    ]
    return schemas.Shortlist(results=results, gone=[n for n in asked.font if n not in picks])


@router.get("/api/shortlist.html", response_class=Response)
def export(edition: Current, cache: Cache, asked: Asked) -> Response:
    """These fonts on one self-contained page, with their licences and links."""
    page = storable(sheet([*_picks(edition, asked).values()], asked.drawn(), cache))
    return Response(page, headers={"Content-Security-Policy": POLICY}, media_type="text/html")
