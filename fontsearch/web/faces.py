"""Hand one style of a font to a browser: its file if it is on disk, or else its picture."""

import zlib
from base64 import b64encode
from pathlib import Path
from urllib.parse import quote, urlencode

from fastapi import HTTPException, Response

from fontsearch.errors import FontsearchError
from fontsearch.fontfiles.archives import FILE_LIMIT
from fontsearch.fontfiles.hashed import suffix_at, suffix_of
from fontsearch.fontfiles.ink import for_browser
from fontsearch.fontfiles.opening import unpacked
from fontsearch.records import Font, FontFile
from fontsearch.search.specimens import specimen
from fontsearch.tags import slug
from fontsearch.textfiles import read_bytes
from fontsearch.web.schemas import Face, OneFile

_LONGEST_STEM = 60


def face_of(font: Font, file: FontFile | None) -> Face:
    file = file or FontFile()
    source = file_name = picture = None
    if found := _look_at(file):
        suffix, version = found
        source = "/api/file?" + urlencode({"font": font.id, "style": file.style, "v": version})
        file_name = _file_name(font, file, suffix)
    elif drawn := specimen(font, file):
        picture = f"data:image/webp;base64,{b64encode(drawn.picture).decode()}"
    return Face(
        style=file.style,
        weight=file.weight,
        italic=file.italic,
        axes=file.axes,
        source=source,
        file_name=file_name,
        picture=picture,
        downloadable=any(each.url for each in font.files),
    )


def _look_at(file: FontFile) -> tuple[str, str] | None:
    """The extension that it is served with and a mark of its version, if it is a font on disk."""
    if not (suffix := suffix_at(path := Path(file.path or ""))):
        return None
    version = zlib.crc32(ascii([file.path, file.face, path.stat().st_mtime_ns]).encode())
    return suffix.replace(".ttc", ".ttf"), f"{version:08x}"


def _file_name(font: Font, file: FontFile, suffix: str) -> str:
    name = font.name if file.style == "Regular" else f"{font.name} {file.style}"
    return slug(name)[:_LONGEST_STEM] + suffix


def font_response(font: Font, asked: OneFile) -> Response:
    """Only a path in the font's record is read, and only a font is passed on from there."""
    files = (file for file in font.files if asked.style in ("", file.style))
    here = [(file, *found) for file in files if (found := _look_at(file))]
    if not here:
        name = f"{font.name} {asked.style}".strip()
        raise HTTPException(404, f"{name}: is not on disk; download it, or index its file again")
    # Two files of a family may share a style's name, and then the version tells them apart.
    file, suffix, version = min(here, key=lambda each: each[2] != asked.v)
    data = read_bytes(Path(file.path or ""), FILE_LIMIT)
    try:
        data = (unpacked if asked.desktop else for_browser)(data, file.face)
    except OSError as error:
        raise FontsearchError(
            f"{font.name}: cannot be unpacked ({error}); index or download it again"
        ) from error
    suffix = suffix_of(data) or suffix
    response = attachment(data, _file_name(font, file, suffix), f"font/{suffix[1:]}")
    lasting = version == asked.v
    response.headers["Cache-Control"] = "private, max-age=86400" if lasting else "no-cache"
    return response


def attachment(data: bytes, name: str, media_type: str) -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    return Response(data, headers={"Content-Disposition": disposition}, media_type=media_type)
