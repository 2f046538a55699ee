"""Fonts that were fetched only to be looked at. They stay out of the library, and make room."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from threading import Event, Lock, Timer
from urllib.parse import urlsplit

import httpx
import msgspec
from msgspec.structs import replace
from platformdirs import user_cache_path

from fontsearch import network, storage
from fontsearch.errors import FontsearchError
from fontsearch.fontfiles.hashed import suffix_at, suffix_of
from fontsearch.records import FontFile
from fontsearch.web import limits

_KEY = "[0-9a-f]" * 32


def host_of(file: FontFile) -> str | None:
    return urlsplit(file.url).hostname if file.url and network.is_web_address(file.url) else None


class FontCache:
    """For each address, KEY.json lists the styles found there, and KEY.N.ttf holds them."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder or user_cache_path("fontsearch", appauthor=False) / "previews-v1"
        self._writing = Lock()

    def find(self, file: FontFile) -> FontFile | None:
        """The style as it was read from its address, if it is still here."""
        if not file.url:
            return None
        listing = self._listing(file.url)
        with suppress(OSError, ValueError, msgspec.DecodeError):
            found = min(
                msgspec.json.decode(listing.read_bytes(), type=list[FontFile]),
                key=lambda each: (
                    each.italic != file.italic,
                    each.style != file.style,
                    abs(each.weight - file.weight),
                ),
            )
            if suffix_at(path := self._folder / Path(found.path or "").name):
                listing.touch()
                return replace(found, path=str(path), style=file.style, url=file.url)
        return None

    def fetch(self, url: str, stop: Event) -> None:
        """Setting `stop` ends the transfer at its next bytes."""
        from fontsearch.fontfiles.reading import read_data

        contents = read_data(_bytes_at(url, stop), url)
        if not contents.faces:
            raise FontsearchError(next(iter(contents.problems), f"{url}: holds no font"))
        listing = self._listing(url)
        distinct = enumerate(dict.fromkeys(face.data for face in contents.faces))
        names = {data: f"{listing.stem}.{number}{suffix_of(data)}" for number, data in distinct}
        styles = msgspec.json.encode([replace(f.file, path=names[f.data]) for f in contents.faces])
        with self._writing:
            self._make_room(url, sum(map(len, [styles, *names])))
            for data, name in names.items():
                storage.write_bytes(self._folder / name, data)
            storage.write_bytes(listing, styles)

    def _listing(self, url: str) -> Path:
        return self._folder / f"{hashlib.sha256(ascii(url).encode()).hexdigest()[:32]}.json"

    def _make_room(self, url: str, size: int) -> None:
        """Delete the fonts that were shown longest ago."""
        if size > limits.CACHE_SIZE:
            raise FontsearchError(f"{url}: is too large for the cache; use Download")
        storage.sweep_drafts(self._folder)
        held: defaultdict[str, list[Path]] = defaultdict(list)
        used: dict[str, float] = {}
        sizes: dict[Path, int] = {}
        for path in self._folder.glob(f"{_KEY}.*"):
            with suppress(OSError):  # Another server may be making room too.
                state, key = path.stat(), path.name.partition(".")[0]
                held[key].append(path)
                used[key], sizes[path] = max(used.get(key, 0), state.st_mtime), state.st_size
        excess = sum(sizes.values()) + size - limits.CACHE_SIZE
        for key in sorted(used, key=used.__getitem__):
            if excess <= 0:
                break
            for path in held[key]:
                with suppress(OSError):
                    path.unlink()
                    excess -= sizes[path]


def _bytes_at(url: str, stop: Event) -> bytes:
    from fontsearch.fontfiles import fetch

    def check(request: httpx.Request) -> None:
        if stop.is_set():
            raise FontsearchError(f"{url}: is arriving too slowly; try again, or use Download")
        # The user agreed to one host by name.
        if request.url.host != httpx.URL(url).host:
            raise FontsearchError(f"{url}: leads to another host, {request.url.host}; use Download")

    class Checked(httpx.SyncByteStream):
        def __init__(self, response: httpx.Response) -> None:
            assert isinstance(response.stream, httpx.SyncByteStream)
            self._request, self._stream = response.request, response.stream
            response.stream = self

        def __iter__(self) -> Iterator[bytes]:
            for chunk in self._stream:
                check(self._request)
                yield chunk

        def close(self) -> None:
            self._stream.close()

    deadline = Timer(limits.FETCH_SECONDS, stop.set)
    deadline.daemon = True
    deadline.start()
    try:
        with fetch.font_client(timeout=20) as client:
            client.event_hooks["request"].append(check)
            client.event_hooks["response"].append(Checked)
            return fetch.get_bytes(client, url)
    finally:
        deadline.cancel()
