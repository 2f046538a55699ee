"""Downloader middlewares that keep the crawl polite. Every redirect passes them again."""

import asyncio
import time
from typing import Self, cast
from urllib.parse import urlsplit

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadCancelledError, IgnoreRequest
from scrapy.http import Response

from fontsearch.errors import FontsearchError
from fontsearch.network import ROBOT_NAME, retry_after

from .base import LONGEST_PAUSE, BaseSpider

TRIES = 4
_FIRST_BACKOFF, _SLOWEST_PACE = 0.25, 30.0
_ROBOTS_LIMIT = 512 * 1024


class ForbiddenError(IgnoreRequest):
    """The request was not sent, and should not be."""


class UnreachableError(IgnoreRequest):
    """The request was not sent, because the host's rules could not be read."""


class StoppedError(IgnoreRequest):
    """The crawl ended while the request waited for its turn."""


def is_transient(status: int) -> bool:
    """Whether asking again later may help."""
    return status in (408, 429) or status >= 500


class _Middleware:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    @property
    def spider(self) -> BaseSpider:
        return cast(BaseSpider, self.crawler.spider)


class RobotsTxtMiddleware(_Middleware):
    """Keeps to the allowed hosts and to robots.txt, read as RFC 9309 says."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._rules: dict[str, Protego | str] = {}
        """For each origin, its rules or why they could not be read."""
        self._reading = asyncio.Lock()

    async def process_request(self, request: Request) -> None:
        parts = urlsplit(request.url)
        if not self.spider.hosts.allow(request.url):
            raise ForbiddenError(f"leads to another host; --allow-host {parts.hostname} admits it")
        if request.meta.get("is_robots"):
            return
        origin = f"{parts.scheme}://{parts.netloc}"
        if origin not in self._rules:
            async with self._reading:
                if origin not in self._rules:
                    self._rules[origin] = await self._read(f"{origin}/robots.txt")
        rules = self._rules[origin]
        if isinstance(rules, str):
            raise UnreachableError(rules)
        if not rules.can_fetch(request.url, ROBOT_NAME):
            raise ForbiddenError("robots.txt forbids it")

    async def _read(self, url: str) -> Protego | str:
        try:
            response = await self.crawler.engine.download_async(
                Request(url, meta={"is_robots": True})
            )
        except StoppedError:
            raise
        except Exception as error:
            return f"{url} cannot be read ({error})"
        if is_transient(response.status):
            return f"{url} answered {response.status}, so its rules are unknown"
        body = response.body[:_ROBOTS_LIMIT] if response.status < 300 else b""
        rules = Protego.parse(body.decode("utf-8-sig", "replace"))
        if (asked := rules.crawl_delay(ROBOT_NAME) or 0) > self.spider.delay:
            self.spider.delay = asked
            self.spider.reporter.note(f"{url} asks for {asked:g} seconds between requests")
        return rules


class ThrottleMiddleware(_Middleware):
    """Spaces all requests out, and holds them all back when the site is in trouble."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._turn = asyncio.Lock()
        self._last_sent = float("-inf")
        self._slowed = 0.0

    async def process_request(self, request: Request) -> None:
        async with self._turn:
            while not self.spider.stopping and (wait := self._wait()) > 0:
                await asyncio.sleep(min(wait, 0.1))
            if self.spider.stopping:
                raise StoppedError
            self._last_sent = time.monotonic()

    def _wait(self) -> float:
        spaced = self._last_sent + max(self.spider.delay, self._slowed)
        return max(spaced, self.spider.not_before) - time.monotonic()

    def process_response(self, request: Request, response: Response) -> Request | Response:
        if not is_transient(response.status):
            self._slowed *= 0.9
            return response
        # Answers to requests that were sent together are one warning, not several.
        if response.status == 429 and time.monotonic() >= self.spider.not_before:
            self._slowed = min(2 * max(self._slowed, self.spider.delay, 0.02), _SLOWEST_PACE)
        asked = retry_after((response.headers.get("Retry-After") or b"").decode("latin-1")) or 0
        if asked:
            self._honour(asked, request.url)
        return self._again(request, asked) or response

    def process_exception(self, request: Request, exception: Exception) -> Request | None:
        if isinstance(exception, IgnoreRequest | DownloadCancelledError):
            return None
        return self._again(request)

    def _honour(self, seconds: float, url: str) -> None:
        try:
            self.spider.pause(seconds, url)
        except FontsearchError as error:
            self.spider.halt(error)

    def _again(self, request: Request, asked: float = 0) -> Request | None:
        tried = request.meta.get("tried", 0) + 1
        backoff = max(2 * self.spider.delay, _FIRST_BACKOFF) * 2 ** (tried - 1)
        self.spider.hold(max(asked, min(backoff, LONGEST_PAUSE) if tried < TRIES else 0))
        return request.replace(meta=request.meta | {"tried": tried}) if tried < TRIES else None
