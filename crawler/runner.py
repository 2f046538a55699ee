"""Run the spiders from a program, without Scrapy's command line or its log."""

import asyncio
import logging
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

from scrapy.crawler import AsyncCrawlerRunner
from scrapy.settings import Settings

from fontsearch.errors import FontsearchError
from fontsearch.progress import LOGGED, Reporter

from . import settings
from .base import BaseSpider
from .check import CheckSpider
from .spider import FontSpider

_Spider = TypeVar("_Spider", bound=BaseSpider)


class InterruptedCrawlError(FontsearchError):
    def __init__(self) -> None:
        super().__init__("the crawl was interrupted; run the same command to carry on")


def crawl(reporter: Reporter = LOGGED, **options: Any) -> FontSpider:
    """The closed spider; see its `error`."""
    progress = reporter.stage("Collecting fonts")

    def watch(spider: FontSpider) -> None:
        done = len(spider.frontier.collected)
        progress(done, max(done, spider.frontier.expected))

    return asyncio.run(_run(FontSpider, options | {"reporter": reporter}, watch))


def check(**options: Any) -> CheckSpider:
    return asyncio.run(_run(CheckSpider, options, lambda spider: None))


async def _run(
    kind: type[_Spider], options: dict[str, Any], watch: Callable[[_Spider], None]
) -> _Spider:
    chosen = Settings({"LOG_ENABLED": False, "LOG_INSTALL_ROOT_HANDLER": False}, "cmdline")
    chosen.setmodule(settings)
    logging.getLogger(kind.name).addHandler(logging.NullHandler())
    logging.getLogger("scrapy").addHandler(logging.NullHandler())
    runner = AsyncCrawlerRunner(chosen)
    crawler = runner.create_crawler(kind)
    with _catching_interrupts() as interrupted:
        running = runner.crawl(crawler, **options)
        while not running.done():
            await asyncio.wait([running], timeout=0.1)
            if spider := cast(_Spider | None, crawler.spider):
                watch(spider)
                if interrupted.is_set():
                    spider.halt(InterruptedCrawlError())
                    await crawler.stop_async(mode="fast")
    await running
    return cast(_Spider, crawler.spider)


@contextmanager
def _catching_interrupts() -> Iterator[threading.Event]:
    """The first Ctrl-C asks the crawl to stop, and the second has its usual effect."""
    interrupted = threading.Event()
    in_main_thread = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGINT, signal.SIGTERM) if in_main_thread else ()
    usual = {number: signal.getsignal(number) for number in numbers}

    def stop(number: int, _: object) -> None:
        interrupted.set()
        signal.signal(number, usual[signal.Signals(number)])

    for number in numbers:
        signal.signal(number, stop)
    try:
        yield interrupted
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)
