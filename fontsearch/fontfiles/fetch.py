"""Fetch a record's files from their addresses."""

import time
from contextlib import closing
from functools import cache
from pathlib import Path

import httpx

from fontsearch import network
from fontsearch.errors import FontsearchError
from fontsearch.fontfiles.archives import FILE_LIMIT
from fontsearch.fontfiles.downloads import Fetched, keep_faces, keep_for_user
from fontsearch.fontfiles.reading import Face, read_data, read_path
from fontsearch.progress import SILENT
from fontsearch.records import Font
from fontsearch.textfiles import MEGABYTE, Warn

_TRIES, _LONGEST_WAIT = 3, 30.0
_SILENCE_LIMIT, _TIME_LIMIT = 20.0, 600.0
# Loading the certificates takes longer than fetching a font.
_certificates = cache(httpx.create_ssl_context)


def download(font: Font, folder: Path, warn: Warn = SILENT.note) -> Font:
    """The record with its files stored in `folder`. Fails only if no font arrives at all."""
    return keep_faces(font, _fetch_faces(font, warn), folder)


def download_with_licence(
    font: Font, folder: Path, warn: Warn = SILENT.note, overwrite: bool = False
) -> Font:
    """Like `download`, with the licence beside each file, and from disk if nothing arrives.

    Without `overwrite`, nothing is written if a file that a person made or edited would be lost.
    """
    try:
        faces: Fetched = _fetch_faces(font, warn)
    except FontsearchError as error:
        on_disk = {Path(file.path): file.url for file in font.files if file.path}
        faces = [(url, face) for path, url in on_disk.items() for face in read_path(path).faces]
        if not faces:
            raise
        if any(file.url for file in font.files):
            warn(f"{error}; using the copy on disk")
    return keep_for_user(font, faces, folder, overwrite)


def _fetch_faces(font: Font, warn: Warn) -> Fetched:
    """The faces at the record's addresses, each with its address. `warn` hears of any skipped."""
    addresses = list(dict.fromkeys(file.url for file in font.files if file.url))
    if not addresses:
        page = f"see {font.url}" if font.url else "add one to its record under `files`"
        raise FontsearchError(f"{font.name}: has no download address; {page}")
    faces: list[tuple[str, Face]] = []
    problems: list[str] = []
    # Fonts gain little from packing, and a packed answer could swell past the limit at once.
    headers = {"User-Agent": network.user_agent(), "Accept-Encoding": "identity"}
    with httpx.Client(headers=headers, timeout=_SILENCE_LIMIT, verify=_certificates()) as client:
        for url in addresses:
            try:
                contents = read_data(_get(client, url), url)
            except FontsearchError as error:
                problems.append(str(error))
            else:
                faces += ((url, face) for face in contents.faces)
                problems += contents.problems
    if not faces:
        raise FontsearchError(f"{font.name}: was not downloaded: {problems[0]}")
    for problem in problems:
        warn(problem)
    return faces


def _get(client: httpx.Client, url: str) -> bytes:
    if not network.is_web_address(url):
        raise FontsearchError(f"{url}: is not an http or https address; correct the record")
    try:
        return network.retry(lambda _: _get_once(client, url), _TRIES, _LONGEST_WAIT)
    except network.TransientError as error:
        raise FontsearchError(f"{url}: {error}; try again later") from error


def _get_once(client: httpx.Client, url: str) -> bytes:
    try:
        with closing(_follow(client, url)) as response:
            if response.is_success:
                return _body(response, url)
    except (httpx.ReadError, httpx.RemoteProtocolError) as error:
        raise network.TransientError(f"the connection was dropped ({error})") from error
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise FontsearchError(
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
    deadline = time.monotonic() + _TIME_LIMIT
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > FILE_LIMIT:
            raise too_large
        if time.monotonic() > deadline:
            raise FontsearchError(f"{url}: is arriving too slowly; try again later")
    return bytes(body)
