"""Searches that arrive together are scored together, which costs a fraction of one by one."""

import asyncio
from typing import Any

from fontsearch.search import Hit, Index

Arguments = dict[str, Any]
Waiting = list[tuple[Arguments, asyncio.Future[list[Hit]]]]


class Batcher:
    """A lone search waits for nothing: a batch is whatever one turn of the event loop brought."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._waiting: Waiting = []

    def search(self, arguments: Arguments) -> asyncio.Future[list[Hit]]:
        loop = asyncio.get_running_loop()
        if not self._waiting:
            loop.call_soon(self._flush)
        self._waiting.append((arguments, future := loop.create_future()))
        return future

    def _flush(self) -> None:
        waiting, self._waiting = self._waiting, []
        self._answer([each for each in waiting if not each[1].cancelled()])

    def _answer(self, waiting: Waiting) -> None:
        asked = [arguments for arguments, _ in waiting]
        lone = len(asked) == 1
        try:
            found = [self._index.search(**asked[0])] if lone else self._index.search_many(asked)
        except Exception as error:
            if lone:
                waiting[0][1].set_exception(error)
            else:  # One bad query must not fail its neighbours.
                for each in waiting:
                    self._answer([each])
        else:
            for (_, future), hits in zip(waiting, found, strict=True):
                future.set_result(hits)
