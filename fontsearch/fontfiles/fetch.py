"""Fetch a record's files from their addresses."""

import dataclasses
import time
from collections.abc import Sequence
from contextlib import closing
from functools import cache
from pathlib import Path

import httpx
from msgspec.structs import replace

from fontsearch import network
from fontsearch.errors import FontsearchError, UsageError
from fontsearch.fontfiles.archives import FILE_LIMIT
from fontsearch.fontfiles.downloads import Fetched, keep_faces
from fontsearch.fontfiles.handover import install_family, write_family
from fontsearch.fontfiles.hashed import suffix_at
from fontsearch.fontfiles.naming import style_name
from fontsearch.fontfiles.previews import is_preview
from fontsearch.fontfiles.reading import Face, read_data, read_path
from fontsearch.progress import SILENT
from fontsearch.records import Font, FontFile
from fontsearch.tags import family_key
from fontsearch.textfiles import MEGABYTE, Warn

_TRIES, _LONGEST_WAIT = 3, 30.0
_SILENCE_LIMIT, _TIME_LIMIT = 20.0, 600.0
_SLOWEST = 2000
"""Bytes a second."""
# Loading the certificates takes longer than fetching a font.
_certificates = cache(httpx.create_ssl_context)


class _UnreachableError(FontsearchError):
    """The host's other addresses would fare no better."""


def download(
    font: Font, folder: Path, warn: Warn = SILENT.note, styles: Sequence[str] = ()
) -> Font:
    """The record with its files stored in `folder`. Fails only if no font arrives at all."""
    absent = [file for file in wanted_files(font, styles) if not is_here(file)]
    faces = _fetch_faces(font, absent, warn)
    _picked(font, faces, styles)  # Only checked: a zip is kept whole, as its address is done with.
    return keep_faces(font, faces, folder)


def download_with_licence(
    font: Font,
    folder: Path,
    warn: Warn = SILENT.note,
    overwrite: bool = False,
    styles: Sequence[str] = (),
) -> Font:
    """Like `download`, under readable names, with licences, and from disk if nothing arrives."""
    faces, lacking = _gather(font, styles, warn, previews=True)
    kept = write_family(font, faces, folder, overwrite)
    return replace(kept, files=kept.files + lacking)


def install(font: Font, warn: Warn = SILENT.note, styles: Sequence[str] = ()) -> Font:
    """Put the family among the user's fonts. A preview there would pass for the real one."""
    faces, lacking = _gather(font, styles, warn, previews=False)
    kept = install_family(font, faces, warn)
    return replace(kept, files=kept.files + lacking)


def is_here(file: FontFile) -> bool:
    return bool(file.path and suffix_at(Path(file.path))) and not is_preview(file)


def wanted_files(font: Font, styles: Sequence[str]) -> list[FontFile]:
    """Where the record does not list the styles, any of its addresses may hold one."""
    return _chosen(font, font.files, styles) if _lists_styles(font) else font.files


def _lists_styles(font: Font) -> bool:
    return bool(font.characters) or any(
        file.characters or file.style != "Regular" for file in font.files
    )


def _chosen(font: Font, files: list[FontFile], styles: Sequence[str]) -> list[FontFile]:
    """The files with these styles, given by name or by weight: "bold italic", "700 italic"."""

    def names(file: FontFile) -> set[str]:
        slant = "italic" * file.italic
        usual = style_name(file.weight, file.italic), style_name(file.weight, False) + slant
        return set(map(family_key, (file.style, f"{file.weight}{slant}", *usual)))

    for style in styles:
        if not any(family_key(style) in names(file) for file in files):
            there = ", ".join(dict.fromkeys(file.style for file in files))
            raise UsageError(f"{font.name}: has no style {style!r}; choose from {there}")
    keys = set(map(family_key, styles))
    return [file for file in files if not keys or keys & names(file)]


def _gather(
    font: Font, styles: Sequence[str], warn: Warn, previews: bool
) -> tuple[Fetched, list[FontFile]]:
    """The faces to hand over, and the wanted styles that are neither at their address nor here."""
    wanted = wanted_files(font, styles)
    failure, faces = None, []
    try:
        faces = [*_picked(font, _fetch_faces(font, wanted, warn), styles)]
    except UsageError:
        raise
    except FontsearchError as error:
        failure = error
    arrived = {url for url, _ in faces}
    got = {(face.file.weight, face.file.italic) for _, face in faces}
    rest = [
        f for f in wanted if f.url not in arrived and (f.url or (f.weight, f.italic) not in got)
    ]
    copies = [f for f in rest if f.path and (not is_preview(f) or (failure and previews))]
    for path, url in {file.path: file.url for file in copies if file.path}.items():
        faces += ((url, face) for face in _as_listed(font, url, read_path(Path(path)).faces))
    if failure and not faces:
        raise failure
    if failure and any(map(is_preview, copies)):
        warn(f"{failure}; using the bundled preview, which is cut down. Run this again when online")
        return faces, []
    if failure and any(file.url for file in wanted):
        warn(f"{failure}; using the copy on disk")
    return faces, [replace(file, path=None) for file in rest if file.url and file not in copies]


def _as_listed(font: Font, url: str | None, faces: list[Face]) -> list[Face]:
    """A style that the record lists keeps its name. The file may call itself Lato Thin Regular."""
    listed = [file for file in font.files if url and file.url == url]
    if not (_lists_styles(font) and len(listed) == len(faces) == 1) or faces[0].file.axes:
        return faces
    [file], [face] = listed, faces
    named = replace(face.file, style=file.style, weight=file.weight, italic=file.italic)
    return [dataclasses.replace(face, family=font.name, file=named)]


def _fetch_faces(font: Font, files: list[FontFile], warn: Warn) -> Fetched:
    """The faces at the files' addresses, each with its address. `warn` hears of any skipped."""
    addresses = list(dict.fromkeys(file.url for file in files if file.url))
    if not addresses:
        page = f"see {font.url}" if font.url else "add one to its record under `files`"
        raise FontsearchError(f"{font.name}: has no download address; {page}")
    faces: list[tuple[str, Face]] = []
    problems: list[str] = []
    unreachable: set[tuple[str, ...]] = set()
    with font_client(_SILENCE_LIMIT) as client:
        for url in addresses:
            if (host := tuple(url.split("/")[:3])) in unreachable:
                continue
            try:
                contents = read_data(get_bytes(client, url), url)
            except FontsearchError as error:
                problems.append(str(error))
                if isinstance(error, _UnreachableError):
                    unreachable.add(host)
            else:
                faces += ((url, face) for face in _as_listed(font, url, contents.faces))
                problems += contents.problems
    if not faces:
        raise FontsearchError(f"{font.name}: was not downloaded: {problems[0]}")
    for problem in problems:
        warn(problem)
    return faces


def _picked(font: Font, faces: Fetched, styles: Sequence[str]) -> Fetched:
    # A listed style that did not arrive has been reported already.
    listed = font.files if _lists_styles(font) else []
    chosen = _chosen(font, [face.file for _, face in faces] + listed, styles)
    return [(url, face) for url, face in faces if face.file in chosen]


def font_client(timeout: float) -> httpx.Client:
    # Fonts gain little from packing, and a packed answer could swell past the limit at once.
    headers = {"User-Agent": network.user_agent(), "Accept-Encoding": "identity"}
    return httpx.Client(headers=headers, timeout=timeout, verify=_certificates())


def get_bytes(client: httpx.Client, url: str) -> bytes:
    if not network.is_web_address(url):
        raise FontsearchError(f"{url}: is not an http or https address; correct the record")
    try:
        return network.retry(lambda _: _get_once(client, url), _TRIES, _LONGEST_WAIT)
    except network.TransientError as error:
        raise _UnreachableError(f"{url}: {error}; try again later") from error


def _get_once(client: httpx.Client, url: str) -> bytes:
    try:
        with closing(_follow(client, url)) as response:
            if response.is_success:
                return _body(response, url)
    except (httpx.ReadError, httpx.RemoteProtocolError) as error:
        raise network.TransientError(f"the connection was dropped ({error})") from error
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise _UnreachableError(
            f"{url}: cannot be reached ({error}); check the address and the connection"
        ) from error
    cause = f"the server answered {response.status_code}"
    if response.status_code == 429 or response.is_server_error:
        raise network.TransientError(cause, response.headers.get("Retry-After"))
    raise FontsearchError(f"{url}: {cause}; look for the font on its own page")


def _follow(client: httpx.Client, url: str) -> httpx.Response:
    """Redirects are followed here because httpx would read each one's body, without a limit."""
    request = client.build_request("GET", url)
    for _ in range(client.max_redirects):
        response = client.send(request, stream=True)
        if response.next_request is None:
            return response
        response.close()
        if response.next_request.url.scheme not in (request.url.scheme, "https"):
            raise FontsearchError(
                f"{url}: redirects to an unsafe address ({response.next_request.url}); "
                "look for the font on its own page"
            )
        request = response.next_request
    raise FontsearchError(f"{url}: redirects without end; look for the font on its own page")


def _body(response: httpx.Response, url: str) -> bytes:
    too_large = FontsearchError(
        f"{url}: is over the limit of {FILE_LIMIT // MEGABYTE} MB; fetch and unpack it by hand"
    )
    stated = response.headers.get("Content-Length", "")
    if stated.isdecimal() and int(stated) > FILE_LIMIT:
        raise too_large
    body = bytearray()
    start = time.monotonic()
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > FILE_LIMIT:
            raise too_large
        if time.monotonic() - start > min(_SILENCE_LIMIT + len(body) / _SLOWEST, _TIME_LIMIT):
            raise _UnreachableError(f"{url}: is arriving too slowly; try again later")
    return bytes(body)
