"""The caption endpoints. They store nothing: the page holds the cues and sends them each time."""

import shutil
import zipfile
from collections.abc import Mapping, Sequence
from enum import StrEnum
from functools import partial
from io import BytesIO
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import Annotated, Any
from urllib.parse import quote

import msgspec
from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response, UploadFile

from fontsearch import captions
from fontsearch.captions import Cue, Look, look
from fontsearch.captions.cue import header_of
from fontsearch.captions.formats import BY_SUFFIX
from fontsearch.captions.formats.base import Track
from fontsearch.captions.formats.cue_json import fields, restored, source_of
from fontsearch.captions.formats.losses import losses
from fontsearch.captions.formats.stacking import stacked
from fontsearch.captions.output.writing import typeset
from fontsearch.captions.typesetting.layout import set_cue
from fontsearch.captions.typesetting.pool import FontPool
from fontsearch.captions.typesetting.typeface import Typeface
from fontsearch.errors import FontsearchError, UsageError
from fontsearch.search import Index
from fontsearch.tags import slug
from fontsearch.web import limits
from fontsearch.web.faces import attachment, face_of
from fontsearch.web.live import Current

router = APIRouter(tags=["Captions"])
_SAVED = {suffix[1:]: suffix[1:] for suffix, each in BY_SUFFIX.items() if not each.needs_ffmpeg}
FormatName = StrEnum("FormatName", _SAVED)  # type: ignore[misc]


class Job(msgspec.Struct):
    cues: list[Cue]
    frame: tuple[int, int] | None = None
    fonts: dict[str, list[str]] = {}
    look: Any = None
    palette: Any = None
    source: Any = None


class _Notes(captions.Reporter):
    def __init__(self) -> None:
        self.notes: list[str] = []

    def note(self, message: str) -> None:
        self.notes.append(message)


async def _body(request: Request) -> bytes:
    return await request.body()


def _takes(media_type: str, schema: dict[str, Any]) -> dict[str, Any]:
    return {"requestBody": {"required": True, "content": {media_type: {"schema": schema}}}}


Body = Annotated[bytes, Depends(_body)]
_Text = partial(Query, max_length=limits.LONGEST_NAME)
Name = Annotated[str, _Text(description="The subtitle file's name.")]
Encoding = Annotated[
    str | None,
    _Text(description="The file's encoding, such as windows-1250. By default it is detected."),
]
_KEPT = ("look", "palette", "source")
_JOB_FIELDS = {
    "cues": {"type": "array", "items": {}, "description": "As `read` or `style` gave them."},
    "frame": {"type": "array", "items": {}, "description": "The video's width and height."},
    "fonts": {"type": "object", "description": "Lists of pinned fonts, by emotion."},
    **{key: {"type": "object", "description": "As `read` gave it."} for key in _KEPT},
}
_TAKES_JOB = _takes(
    "application/json", {"type": "object", "properties": _JOB_FIELDS, "required": ["cues"]}
)
_TAKES_FILE = _takes("application/octet-stream", {"type": "string", "format": "binary"})


@router.post("/api/captions/read", openapi_extra=_TAKES_FILE)
def read(body: Body, name: Name = "subtitles", encoding: Encoding = None) -> Response:
    """The `cues` of the subtitle file that is the body, and any `notes` on it. Send its `look`,
    `palette` and `source` back with the cues, to keep its styles, signs and songs."""
    reporter = _Notes()
    cues = captions.parse_cues(body, name, encoding=encoding, reporter=reporter)
    _check_size(cues, name)
    header = header_of(cues)
    answer: dict[str, object] = {
        "cues": [fields(cue) for cue in cues if cue.is_dialogue],
        "notes": reporter.notes,
    }
    kept = zip(_KEPT, (header.look, header.palette, source_of(cues)), strict=True)
    answer |= {key: value for key, value in kept if value}
    return Response(msgspec.json.encode(answer), media_type="application/json")


@router.post("/api/captions/style", openapi_extra=_TAKES_JOB)
def style(edition: Current, body: Body) -> Response:
    """Give `cues` their emotions and fonts, keeping any that were set. `drawn` lays each one out,
    in `faces`, at the sizes in `look`."""
    return _styled(edition.index, _job(body), None)


@router.post(limits.RECORDING_PATH)
def listen(edition: Current, job: UploadFile, recording: UploadFile) -> Response:
    """Like `style`, whose body is `job` here, judging emotion by the voices in `recording` too."""
    if (job.size or 0) > limits.LARGEST_BODY:
        raise HTTPException(413, "job: is over the limit for a subtitle file; split it")
    asked = _job(job.file.read())
    with TemporaryDirectory() as folder:
        path = Path(folder) / "recording"
        with path.open("wb") as copy:
            shutil.copyfileobj(recording.file, copy)
        try:
            return _styled(edition.index, asked, path)
        except FontsearchError as error:
            name = recording.filename or path.name
            raise HTTPException(422, str(error).replace(str(path), name)) from error


@router.post("/api/captions/save", response_class=Response, openapi_extra=_TAKES_JOB)
def save(
    edition: Current,
    body: Body,
    format: Annotated[FormatName, Query(description="The kind of file.")] = FormatName["ass"],
    name: Name = "subtitles",
) -> Response:
    """Styled cues as a file. One with companions, such as WebVTT, comes in a zip. Any notes are
    in the header `Fontsearch-Notes`, percent-encoded."""
    job, reporter = _job(body), _Notes()
    stem = f"{slug(PureWindowsPath(name).stem)[:50]}-styled"
    path, chosen = Path(f"{stem}.{format}"), BY_SUFFIX[f".{format}"]
    track = Track(path, Look(frame=job.frame), None, reporter, job.cues)
    if len(files := dict(chosen.files(typeset(track, chosen, edition.index)))) > 1:
        response = attachment(_zipped(files), f"{stem}.zip", "application/zip")
    else:
        response = attachment(files[path], path.name, "application/octet-stream")
    if lost := losses(job.cues, track.look.for_cues(job.cues), chosen):
        reporter.note(f"{chosen.name} cannot hold {', '.join(lost)}.")
    response.headers["Fontsearch-Notes"] = quote(" ".join(reporter.notes))
    return response


def _zipped(files: Mapping[Path, bytes]) -> bytes:
    with zipfile.ZipFile(packed := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for path, data in files.items():
            archive.writestr(path.as_posix(), data)
    return packed.getvalue()


def _job(body: bytes) -> Job:
    try:
        job = msgspec.json.decode(body, type=Job)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise UsageError(f'body: is broken ({error}); send JSON like {{"cues": [...]}}') from error
    job.cues = restored(job.cues, "body", job.look, job.palette, job.source)
    _check_size(job.cues, "body")
    return job


def _check_size(cues: Sequence[Cue], name: str) -> None:
    characters = sum(len(line) for cue in cues for line in cue.lines)
    if len(cues) > limits.MOST_CUES or characters > limits.MOST_CUE_CHARACTERS:
        raise HTTPException(
            413,
            f"{name}: is over the limit of {limits.MOST_CUES:,} cues and "
            f"{limits.MOST_CUE_CHARACTERS:,} characters; use `fontsearch caption`",
        )


def _styled(index: Index, job: Job, audio: Path | None) -> Response:
    reporter, frame = _Notes(), Look(frame=job.frame).for_cues(job.cues)
    cues = captions.style_cues(
        job.cues, audio=audio, index=index, look=frame, fonts=job.fonts, reporter=reporter
    )
    cues = [cue for cue in cues if cue.is_dialogue]
    answer = {"cues": [*map(fields, cues)], "notes": reporter.notes, **_drawing(cues, index, frame)}
    return Response(msgspec.json.encode(answer), media_type="application/json")


def _drawing(cues: Sequence[Cue], index: Index, frame: Look) -> dict[str, object]:
    """The layout that the writers use, so that the page shows what a player will."""
    pool = FontPool(index, embeddable=True)
    numbers: dict[Typeface, int] = {}

    def number(face: Typeface) -> int:
        return numbers.setdefault(face, len(numbers))

    laid_out = [set_cue(cue, pool.of(cue), pool, frame) for cue in cues]
    drawn = [
        {
            "face": number(each.face),
            "zoom": each.zoom,
            "top": spot.top,
            "lines": [
                [{"text": run.text, "styles": run.styles, "face": number(run.face)} for run in line]
                for line in each.lines
            ],
        }
        for each, spot in zip(laid_out, stacked(laid_out, frame), strict=True)
    ]
    faces = [
        face_of(face.font, face.file).model_dump()
        | {"id": face.font.id, "name": face.font.name, "license": face.font.license}
        | {"commercial": face.font.commercial, "scale": face.scale, "growth": face.growth}
        for face in numbers
    ]
    sizes = {"frame": frame.dimensions, "size": frame.pixels, "outline": look.OUTLINE}
    return {"drawn": drawn, "faces": faces, "look": sizes | {"line": look.LINE}}
