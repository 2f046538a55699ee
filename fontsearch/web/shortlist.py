"""The endpoints that describe and export a list of fonts. The browser keeps the list."""

import shutil
from contextlib import suppress
from functools import partial
from itertools import chain, zip_longest
from pathlib import Path
from tempfile import mkdtemp
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Response
from msgspec.structs import replace

from fontsearch.errors import FontsearchError
from fontsearch.fontfiles.naming import style_name
from fontsearch.fontfiles.weights import weighted_files
from fontsearch.records import Font, FontFile
from fontsearch.web import schemas
from fontsearch.web.cache import FontCache
from fontsearch.web.editions import Cache, Current, Edition
from fontsearch.web.faces import face_of
from fontsearch.web.responses import short_slug
from fontsearch.web.sheet import POLICY, Pick, sheet
from fontsearch.web.tasks import Result, Task, Watched

router = APIRouter(tags=["Shortlist"])
Asked = Annotated[schemas.Picks, Query()]
Titled = Annotated[schemas.Sheet, Query()]


def style_of(font: Font, style: str) -> FontFile:
    """The style of that name, or a variable font's weight of that name, or else the first."""
    weights = (
        replace(file, style=style, weight=weight, axes=file.axes | {"wght": weight})
        for weight, file in weighted_files(font)
        if "wght" in file.axes and style_name(weight, file.italic) == style
    )
    named = (file for file in font.files if file.style == style)
    return next(chain(named, weights, font.files), FontFile())


def _picks(edition: Edition, asked: schemas.Picks) -> dict[str, Pick]:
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
def export(edition: Current, cache: Cache, asked: Titled) -> Response:
    """These fonts on one self-contained page, with their licences and links."""
    page = sheet(asked.title, _picks(edition, asked).values(), asked.drawn(), cache)
    return Response(page, headers={"Content-Security-Policy": POLICY}, media_type="text/html")


@router.post("/api/shortlist/files", response_class=Response)
def files(edition: Current, cache: Cache, asked: Titled) -> Response:
    """Download these families, and zip them with their licences and that page. The answer is
    lines of JSON that tell the progress and end in a `result`, which the zip follows."""
    if not (picks := [*_picks(edition, asked).values()]):
        raise HTTPException(404, "font: names none that the index holds; star a font first")
    folder = Path(mkdtemp(prefix="fontsearch-"))
    return Task(partial(_zip_families, picks, asked, cache, folder), folder)


def _zip_families(
    picks: list[Pick], asked: schemas.Sheet, cache: FontCache, folder: Path, reporter: Watched
) -> Result:
    """A family that cannot be had is named in the notes, and stays on the page."""
    from fontsearch.fontfiles.fetch import download_with_licence

    contents, shown = folder / "contents", []
    for done, (font, file) in enumerate(picks):
        reporter.stage(f"Downloading {font.name}")(done, len(picks))
        try:
            arrived = download_with_licence(font, contents / short_slug(font.id), reporter.note)
            shown.append((arrived, style_of(arrived, file.style)))
        except FontsearchError as error:
            reporter.note(str(error))
            shown.append((font, file))
    if not any(path.is_file() for path in contents.rglob("*")):
        raise FontsearchError(reporter.notes[0])
    reporter.stage("Making the zip")
    page = sheet(asked.title, shown, asked.drawn(), cache)
    (contents / "shortlist.html").write_text(page, "utf-8")
    zipped = Path(shutil.make_archive(str(folder / short_slug(asked.title)), "zip", contents))
    return Result({"name": zipped.name}, zipped)
