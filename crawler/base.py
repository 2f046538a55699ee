"""What the crawl and the check share: options, pauses and a way to stop."""

import math
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import scrapy
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadCancelledError
from scrapy.http import Response, TextResponse
from scrapy.spidermiddlewares.httperror import HttpError

from fontsearch.errors import FontsearchError, UsageError
from fontsearch.fontfiles.archives import FILE_LIMIT
from fontsearch.network import is_web_address
from fontsearch.progress import LOGGED, Reporter
from fontsearch.textfiles import MEGABYTE

from .addresses import START_URL, Hosts, slug_of
from .markup import Markup
from .settings import DOWNLOAD_MAXSIZE

LONGEST_PAUSE = 15 * 60


class BaseSpider(scrapy.Spider):
    """Arguments may be strings, as `scrapy crawl -a` gives them."""

    def __init__(
        self,
        start_url: str = START_URL,
        allow_hosts: str | Sequence[str] = (),
        selectors: str | Path | None = None,
        encoding: str | None = None,
        reporter: Reporter = LOGGED,
    ) -> None:
        super().__init__()
        if not is_web_address(start_url):
            raise UsageError(
                f"{start_url}: is not a web address; begin it with https:// or http://"
            )
        if slug_of(start_url):
            raise UsageError(f"{start_url}: is one font's page; start from a listing of fonts")
        self.start_url = start_url
        more = allow_hosts.split(",") if isinstance(allow_hosts, str) else allow_hosts
        self.hosts = Hosts(start_url, more)
        self.reporter = reporter
        self.markup = Markup(Path(selectors) if selectors else None, encoding, reporter.note)
        self.delay = 1.0
        self.not_before = -math.inf
        self.error: FontsearchError | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        delay = float(kwargs.pop("delay", crawler.settings["DOWNLOAD_DELAY"]))
        if not 0 <= delay < math.inf:
            raise UsageError(f"--delay {delay}: is not a length of time; give seconds, from 0 up")
        crawler.settings.set("DOWNLOAD_DELAY", delay, priority="cmdline")
        spider = super().from_crawler(crawler, *args, **kwargs)
        spider.delay = delay
        return spider

    @property
    def stopping(self) -> bool:
        return self.error is not None or not self.crawler.engine.running

    def halt(self, error: FontsearchError) -> None:
        """Send nothing more. The first cause is the one reported."""
        self.error = self.error or error

    def hold(self, seconds: float) -> None:
        """Send nothing for this long."""
        self.not_before = max(self.not_before, time.monotonic() + seconds)

    def pause(self, seconds: float, url: str) -> None:
        """Hear that the site wants to be left alone for a while. Raises if that is too long."""
        if seconds > LONGEST_PAUSE:
            raise FontsearchError(
                f"{url}: the site asks to be left alone for {seconds / 60:,.0f} minutes; "
                "run the same command after that"
            )
        if seconds >= 10:
            self.reporter.note(f"The site asks for a pause of {seconds:.0f} seconds")


def html_of(response: Response) -> str:
    return response.text if isinstance(response, TextResponse) else ""


def status_of(error: BaseException) -> int | None:
    return error.response.status if isinstance(error, HttpError) else None


def reason_of(error: BaseException) -> str:
    if isinstance(error, DownloadCancelledError):
        page, download = DOWNLOAD_MAXSIZE // MEGABYTE, FILE_LIMIT // MEGABYTE
        return f"the answer is over the limit of {page} MB for a page, or {download} MB for a font"
    status = status_of(error)
    return f"the site answered {status}" if status else str(error) or type(error).__name__
