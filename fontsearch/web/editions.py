"""The index as it is on disk now. A request keeps the edition that it began with."""

import asyncio
import gc
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated

from fastapi import Depends, HTTPException, Request

from fontsearch.errors import FontsearchError, UsageError
from fontsearch.indexing import index_format, sourcefiles
from fontsearch.indexing.downloaded import Downloads
from fontsearch.records import Font
from fontsearch.search import Index
from fontsearch.storage import home, newest
from fontsearch.web.cache import FontCache


@contextmanager
def as_not_found() -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        raise HTTPException(404, str(error)) from error


class Edition:
    """One opening of the index, with all that is remembered about it."""

    def __init__(self, folder: Path | None) -> None:
        self.index = Index.open(folder)
        self.downloads = Downloads()
        # Arrays are checked when first used, and damage should show now and not in a request.
        with suppress(UsageError):
            self.index.search("happy", "letter")

    def find(self, name: str) -> Font:
        with as_not_found():
            return self.downloads.of(self.index.find(name))


class LiveIndex:
    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._index = (folder or home()) / index_format.INDEX_FILE
        # Downloads go there. And when the last source goes, the index may have to stay for us.
        self._sources = sourcefiles.folder()
        self._seen = self._signature()
        self._edition = Edition(folder)
        self._opening = asyncio.Lock()

    async def current(self) -> Edition:
        """While a rebuilt index cannot be opened, the one before it goes on answering."""
        if self._signature() != self._seen:
            async with self._opening:
                if (signature := self._signature()) != self._seen:
                    try:
                        self._edition = await asyncio.to_thread(Edition, self._folder)
                    except (FontsearchError, OSError) as error:
                        logging.getLogger("fontsearch").warning(
                            "warning: %s (the earlier index is still served)", error
                        )
                    self._seen = signature
                    # An index is full of cycles, and keeps its disk space until it is collected.
                    gc.collect()
        return self._edition

    def _signature(self) -> list[tuple[int, int, int] | None]:
        return [_state(path) for path in (newest(self._index), self._sources)]


def _state(path: Path) -> tuple[int, int, int] | None:
    try:
        state = path.stat()
    except OSError:
        return None
    return state.st_ino, state.st_size, state.st_mtime_ns


async def current_edition(request: Request) -> Edition:
    live: LiveIndex = request.app.state.live
    return await live.current()


async def _cache(request: Request) -> FontCache:
    cache: FontCache = request.app.state.cache
    return cache


Current = Annotated[Edition, Depends(current_edition)]
Cache = Annotated[FontCache, Depends(_cache)]
