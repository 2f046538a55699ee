"""Hand one style of a font to a browser: its file if it is here, or else its picture."""

import string
import zlib
from base64 import b64encode
from pathlib import Path
from urllib.parse import urlencode

from fastapi import HTTPException, Response

from fontsearch.errors import FontsearchError
from fontsearch.fontfiles.cutting import cut_for_page
from fontsearch.fontfiles.handover import file_name
from fontsearch.fontfiles.hashed import suffix_at, suffix_of
from fontsearch.fontfiles.ink import for_browser
from fontsearch.fontfiles.opening import font_bytes, unpacked, unpacked_suffix
from fontsearch.fontfiles.previews import is_preview
from fontsearch.records import Font, FontFile
from fontsearch.search.specimens import specimen
from fontsearch.textfiles import MEGABYTE
from fontsearch.web.cache import FontCache, host_of
from fontsearch.web.responses import attachment
from fontsearch.web.samples import Sample, drawn_part, lacking
from fontsearch.web.schemas import Face, OneFile

_ALPHABET = f"{string.ascii_uppercase} {string.ascii_lowercase} {string.digits} &?!"
# Larger files are cut down to the text. A web font is slow to unpack, so it may be larger.
_SENT_WHOLE, _WEB_FONT_SENT_WHOLE = MEGABYTE // 4, MEGABYTE
_MOST_NAMED = 12


def face_of(
    font: Font, file: FontFile | None, sample: Sample | None = None, cache: FontCache | None = None
) -> Face:
    """With no `sample`, its `source` draws any text."""
    file, words = file or FontFile(), sample or Sample()
    face = Face(
        style=file.style,
        weight=file.weight,
        italic=file.italic,
        axes=file.axes,
        downloadable=any(each.url for each in font.files),
    )
    if _is_here(file):
        face.save = _address(font, file, desktop="true")
        face.file_name = file_name(font, file, unpacked_suffix(Path(file.path or ""), file.face))
        face.preview = is_preview(file)
    if drawn := drawable(file, cache):
        face.text, face.axes = words.words_for(font, drawn), drawn.axes
        face.alphabet = drawn_part(drawn, _ALPHABET)
        needed = "".join(sorted({each for each in face.text if not each.isascii()}))
        part = {"part": "true", "text": needed} if sample and _is_large(drawn) else {}
        face.source = _address(font, drawn, **part)
    elif pictured := specimen(font, file, script := words.script_for(font)):
        face.picture = f"data:image/webp;base64,{b64encode(pictured.picture).decode()}"
        if pictured.file.style != file.style:
            face.remarks.append(f"Pictured in {pictured.file.style}")
        if script in words.scripts and not script.startswith(pictured.script):
            face.remarks.append(f"No picture in {script.title()}")
    face.lacks = lacking(font, drawn or file, words.text)
    cut_down = bool(drawn and is_preview(drawn))
    if face.lacks:
        named = " ".join(face.lacks[:_MOST_NAMED]) + " …" * (len(face.lacks) > _MOST_NAMED)
        face.remarks.append(f"{'The preview lacks' if cut_down else 'Lacks'} {named}")
    if not drawn or (cut_down and face.lacks):
        face.host = host_of(file)
    return face


def drawable(file: FontFile, cache: FontCache | None) -> FontFile | None:
    """The fullest copy of the style that this machine has."""
    here = file if _is_here(file) else None
    if here and not is_preview(here):
        return here
    return (cache and cache.find(file)) or here


def _is_here(file: FontFile) -> bool:
    return bool(file.path and suffix_at(Path(file.path)))


def _is_large(file: FontFile) -> bool:
    path = Path(file.path or "")
    packed = suffix_at(path) in (".woff", ".woff2")
    return path.stat().st_size > (_WEB_FONT_SENT_WHOLE if packed else _SENT_WHOLE)


def _version(file: FontFile) -> str:
    changed = Path(file.path or "").stat().st_mtime_ns
    return f"{zlib.crc32(ascii([file.path, file.face, changed]).encode()):08x}"


def _address(font: Font, file: FontFile, **more: str) -> str:
    asked = {"font": font.id, "style": file.style, "v": _version(file)}
    return f"/api/file?{urlencode(asked | more)}"


def font_response(font: Font, asked: OneFile, cache: FontCache | None = None) -> Response:
    """Only a path in the font's record or in the cache is read, and only a font is passed on."""
    files = [file for file in font.files if asked.style in ("", file.style)]
    if asked.v and not files:  # A variable font is also shown at weights that it does not name.
        files = font.files
    here = [*filter(_is_here, files), *filter(None, map(cache.find, files) if cache else ())]
    if not here:
        name = f"{font.name} {asked.style}".strip()
        raise HTTPException(404, f"{name}: is not on disk; download it, or index its file again")
    # Two files of a family may share a style's name, and then the version tells them apart.
    file = min(here, key=lambda each: _version(each) != asked.v)
    path = Path(file.path or "")
    try:
        if asked.part:
            data = cut_for_page(file, string.printable + asked.text)
        elif asked.desktop:
            data = unpacked(path, file.face)
        else:
            # Looking for watermarks would hold up the next search, and bundled fonts have none.
            data = font_bytes(path) if is_preview(file) else for_browser(path, file.face)
    except OSError as error:
        raise FontsearchError(
            f"{font.name}: cannot be unpacked ({error}); index or download it again"
        ) from error
    suffix = suffix_of(data) or ".ttf"
    response = attachment(data, file_name(font, file, suffix), f"font/{suffix[1:]}")
    lasting = _version(file) == asked.v
    response.headers["Cache-Control"] = "private, max-age=86400" if lasting else "no-cache"
    return response
