"""The index as it is on disk now. A request keeps the edition that it began with."""

import asyncio
import logging
import os
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Annotated

from fastapi import Depends, HTTPException, Request

from fontsearch.errors import FontsearchError, UsageError
from fontsearch.indexing import layout, shelf
from fontsearch.records import Font
from fontsearch.search import Index
from fontsearch.search.store import Store
from fontsearch.storage import home
from fontsearch.web.batching import Batcher

KEPT_RECORDS = 4096

Signature = list[tuple[int, int, int] | None]


class _KeptStore(Store):
    """Decoding ten records costs more than the search that found them, so recent ones are kept."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._kept = lru_cache(KEPT_RECORDS)(super().font)

    def font(self, family: int) -> Font:
        return self._kept(family)


class Edition:
    """One opening of the index, with all that is remembered about it."""

    def __init__(self, folder: Path | None) -> None:
        store = _KeptStore.of_library() if folder is None else _KeptStore.of_folder(folder)
        self.index = Index(store)
        self.batcher = Batcher(self.index)
        self.answers: dict[tuple[bytes, float], bytes] = {}
        """Recent search answers, by query string and period."""
        self.downloads: dict[str, Font] = {}
        """By id. They go to the library, so an index in a folder never hears of them."""
        # Arrays are checked when first used, and damage should show now and not in a request.
        with suppress(UsageError):
            self.index.search("happy", "letter")

    def find(self, name: str) -> Font:
        try:
            font = self.index.find(name)
        except UsageError as error:
            raise HTTPException(404, str(error)) from error
        return self.downloads.get(font.id, font)


class LiveIndex:
    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        folders = [folder] if folder else [home(), shelf.CATALOGUE]
        self._watched = [str(each / layout.INDEX_FILE) for each in folders]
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
        return self._edition

    def _signature(self) -> Signature:
        """Of the first watched file that exists: a library's index includes the catalogue."""
        signature: Signature = []
        for path in self._watched:
            try:
                state = os.stat(path)  # noqa: PTH116
            except OSError:
                signature.append(None)
            else:
                return [*signature, (state.st_ino, state.st_size, state.st_mtime_ns)]
        return signature


async def current_edition(request: Request) -> Edition:
    live: LiveIndex = request.app.state.live
    return await live.current()


Current = Annotated[Edition, Depends(current_edition)]
