"""The caption endpoints. They store nothing: the page holds the cues and sends them each time."""

import os
import shutil
import zipfile
from collections.abc import Mapping
from dataclasses import replace
from enum import StrEnum
from functools import partial
from io import BytesIO
from pathlib import Path, PureWindowsPath
from tempfile import mkdtemp
from typing import Annotated, Any
from urllib.parse import quote

import msgspec
from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response, UploadFile

from fontsearch import captions
from fontsearch.captions.cue import Cue, checked, header_of
from fontsearch.captions.formats import BY_SUFFIX, INPUT_NAMES, INPUT_SUFFIXES
from fontsearch.captions.formats.base import Track
from fontsearch.captions.formats.cue_json import fields, source_of
from fontsearch.captions.formats.losses import losses
from fontsearch.captions.house_style import HouseStyle
from fontsearch.captions.output.writing import typeset
from fontsearch.captions.settings import Settings
from fontsearch.captions.styling.guidelines import PROBLEMS
from fontsearch.captions.styling.sensitivity import SENSITIVITIES
from fontsearch.captions.styling.styles import palette_of
from fontsearch.errors import FontsearchError, UsageError
from fontsearch.web import caption_edits, limits
from fontsearch.web.caption_work import check_size, styled, too_large, work_of
from fontsearch.web.editions import Current
from fontsearch.web.recordings import TASKS, Asked
from fontsearch.web.responses import attachment, json_response, short_slug
from fontsearch.web.tasks import Notes, Task

router = APIRouter(tags=["Captions"])
_SAVED = {suffix[1:]: suffix[1:] for suffix, each in BY_SUFFIX.items() if not each.needs_ffmpeg}
FormatName = StrEnum("FormatName", _SAVED)  # type: ignore[misc]
_VIDEOS = {suffix[1:]: suffix[1:] for suffix, each in BY_SUFFIX.items() if each.needs_ffmpeg}
VideoName = StrEnum("VideoName", _VIDEOS)  # type: ignore[misc]
TaskName = StrEnum("TaskName", list(TASKS))  # type: ignore[misc]
_SERVE_IT = (
    "Put these files on a web server, side by side with your page. Browsers show no captions "
    "from a page that is opened from disk."
)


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
    "sensitivity": {"type": "string", "description": "From never to eager, or 0 to 1."},
    "text_only": {"type": "boolean", "description": "Forget the voices, and judge by the words."},
    "house_style": {"type": "string", "description": "The text of a house style to apply."},
    **{key: {"type": "object", "description": "As `read` gave it."} for key in _KEPT},
}
_TAKES_JOB = _takes(
    "application/json", {"type": "object", "properties": _JOB_FIELDS, "required": ["cues"]}
)
_TAKES_FILE = _takes("application/octet-stream", {"type": "string", "format": "binary"})


@router.get("/captions/options.js", include_in_schema=False)
def options() -> Response:
    """What the captions view offers, as a module, so that its controls work as soon as it loads."""
    formats = [
        {"format": suffix[1:], "name": each.name, "video": each.needs_ffmpeg}
        for suffix, each in BY_SUFFIX.items()
    ]
    offered = {
        "formats": formats,
        "inputs": {"names": INPUT_NAMES, "suffixes": INPUT_SUFFIXES},
        "sensitivities": SENSITIVITIES,
        "problems": PROBLEMS,
        "largest": {"subtitles": limits.LARGEST_BODY, "recording": limits.LARGEST_RECORDING},
    }
    module = b"export default %s;" % msgspec.json.encode(offered)
    return Response(module, media_type="text/javascript")


@router.post("/api/captions/read", openapi_extra=_TAKES_FILE)
def read(body: Body, name: Name = "subtitles", encoding: Encoding = None) -> Response:
    """The `cues` of the subtitle file that is the body, and any `notes` on it. Send its `look`,
    `palette` and `source` back with the cues, to keep its styles, signs and songs."""
    # Reading so many takes seconds. Rolling captions repeat each cue, but not this often.
    if body.count(b"-->") > 4 * limits.MOST_CUES:
        raise too_large(name)
    reporter = Notes()
    cues = captions.parse_cues(body, name, encoding=encoding, reporter=reporter)
    check_size(cues, name)
    header = header_of(cues)
    answer: dict[str, object] = {
        "cues": [fields(cue) for cue in cues if cue.is_dialogue],
        "notes": reporter.notes,
    }
    kept = zip(_KEPT, (header.look, header.palette, source_of(cues)), strict=True)
    answer |= {key: value for key, value in kept if value}
    return json_response(answer)


@router.post("/api/captions/style", openapi_extra=_TAKES_JOB)
def style(edition: Current, body: Body) -> Response:
    """Give `cues` their emotions and fonts, keeping any that were set. `drawn` lays each one out,
    in `faces`, at the sizes in `look`."""
    return json_response(styled(edition.index, work_of(body), Notes()))


def _few(body: bytes, count: int) -> list[Cue]:
    if len(cues := work_of(body).cues) != count:
        raise UsageError(f"body: holds {len(cues)} cues; send {count}")
    return [checked(cue, "cue") for cue in cues]


@router.post("/api/captions/split", openapi_extra=_TAKES_JOB)
def split(
    body: Body,
    at: Annotated[int | None, Query(description="The first part's length, less spaces.")] = None,
) -> Response:
    """One cue as two `cues`. By default it is split at its line break, or near its middle."""
    return json_response({"cues": [*map(fields, caption_edits.split(_few(body, 1)[0], at))]})


@router.post("/api/captions/merge", openapi_extra=_TAKES_JOB)
def merge(body: Body) -> Response:
    """Two cues as one, in `cues`."""
    return json_response({"cues": [fields(caption_edits.merge(*_few(body, 2)))]})


@router.post("/api/captions/house-style", response_class=Response, openapi_extra=_TAKES_JOB)
def house_style(edition: Current, body: Body) -> Response:
    """The look and fonts of styled cues, as the file that `caption --style` takes."""
    work = work_of(body)
    used = header_of(work.cues).palette | palette_of(work.cues)
    settings = Settings(index=edition.index, fonts=work.fonts)
    palette = settings.palette_for([work.cues], used, embeddable=True)
    text = HouseStyle(look=replace(work.whole_look, frame=None), palette=palette).text()
    return attachment(text.encode(), "house-style.json", "application/json")


@router.post(limits.RECORDING_PATH)
def listen(
    edition: Current,
    job: UploadFile,
    recording: UploadFile,
    task: Annotated[TaskName | None, Query(description="Do this, and stream its progress.")] = None,
    format: Annotated[VideoName, Query(description="What `render` writes.")] = VideoName["mp4"],
) -> Response:
    """Like `style`, whose body is `job` here, judging emotion by the voices in `recording` too.
    With a `task`, the answer is lines of JSON that end in a `result` or an `error`."""
    if (job.size or 0) > limits.LARGEST_BODY:
        raise HTTPException(413, "job: is over the limit for a subtitle file; split it")
    work, name = work_of(job.file.read()), recording.filename or "recording"
    folder, handed_on = Path(mkdtemp(prefix="fontsearch-")), False
    path = folder / "recording"

    def reword(message: str) -> str:
        return message.replace(str(path), name).replace(f"{folder}{os.sep}", "")

    try:
        with path.open("wb") as copy:
            shutil.copyfileobj(recording.file, copy)
        if task is None:
            return json_response(styled(edition.index, work, Notes(), path))
        asked = Asked(edition.index, work, path, folder / f"{_stem(name)}.{format}")
        handed_on = True
        return Task(partial(TASKS[task], asked), folder, reword)
    except FontsearchError as error:
        raise HTTPException(422, reword(str(error))) from error
    finally:
        if not handed_on:
            shutil.rmtree(folder)


def _stem(name: str) -> str:
    return f"{short_slug(PureWindowsPath(name).stem)}-styled"


@router.post("/api/captions/save", response_class=Response, openapi_extra=_TAKES_JOB)
def save(
    edition: Current,
    body: Body,
    format: Annotated[FormatName, Query(description="The kind of file.")] = FormatName["ass"],
    name: Name = "subtitles",
) -> Response:
    """Styled cues as a file. One with companions, such as WebVTT, comes in a zip. Any notes are
    in the header `Fontsearch-Notes`, percent-encoded."""
    job, reporter, stem = work_of(body), Notes(), _stem(name)
    path, chosen = Path(f"{stem}.{format}"), BY_SUFFIX[f".{format}"]
    track = Track(path, job.whole_look, None, reporter, job.cues)
    if len(files := dict(chosen.files(typeset(track, chosen, edition.index)))) > 1:
        reporter.note(_SERVE_IT)
        files[Path("README.txt")] = f"{_SERVE_IT}\n".encode()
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
