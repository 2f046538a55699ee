"""The spider: it sends what the frontier offers, and files what comes back."""

import itertools
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from time import time
from typing import Any
from urllib.parse import urlsplit

import msgspec
from scrapy import Request
from scrapy.exceptions import CloseSpider, DownloadCancelledError
from scrapy.http import Response

from fontsearch.errors import FontsearchError, UsageError
from fontsearch.fontfiles.archives import FILE_LIMIT
from fontsearch.records import Font

from . import bans
from .base import BaseSpider, html_of, reason_of, status_of
from .database import FILES, CrawlDatabase, Failure
from .frontier import Frontier, Task
from .middlewares import ForbiddenError, StoppedError, is_transient
from .parsing import combined, parse_font, parse_listing

Output = Iterator[Request | dict[str, Any]]


class FontSpider(BaseSpider):
    name = "1001fonts"

    def __init__(
        self,
        out: str | Path = "crawl",
        limit: str | int = 10_000,
        files: Any = True,
        overwrite: Any = False,
        **options: Any,
    ) -> None:
        super().__init__(**options)
        if not str(limit).isdecimal() or int(limit) < 1:
            raise UsageError(f"--limit {limit}: is not a number of fonts; give 1 or more")
        with_files = str(files).lower() not in ("false", "no", "0")
        replace = str(overwrite).lower() in ("true", "yes", "1")
        self.database = CrawlDatabase(Path(out), self.start_url, replace)
        try:
            self.frontier = Frontier(self.database, self.start_url, int(limit), with_files)
        except FontsearchError:
            self.database.close()
            raise
        self.known_at_start = len(self.frontier.collected)
        self.records = 0
        """How many fonts.jsonl holds, once the spider has closed."""
        self.failures: list[Failure] = []
        self._host = urlsplit(self.start_url).netloc
        self._in_flight = 0
        self._turns = itertools.count()
        self._bans = bans.BanDetector()
        self._tagless: list[tuple[Task, Font]] = []
        """Held back until a later page shows that the tag selector still works."""
        self._latest_tagless = b""
        self._items: list[Font] = []

    async def start(self) -> AsyncIterator[Any]:
        if (seconds := self.database.paused_until(self._host) - time()) > 0:
            try:
                super().pause(seconds, self.start_url)
            except FontsearchError as error:
                self.halt(error)
            self.hold(seconds)
        for output in self._carry_on():
            yield output

    def pause(self, seconds: float, url: str) -> None:
        self.database.pause(self._host, time() + seconds)
        super().pause(seconds, url)

    def parse(self, response: Response, **kwargs: Any) -> Output:
        task: Task = kwargs["task"]
        self._in_flight -= 1
        handle = {"listing": self._on_listing, "font": self._on_font, "file": self._on_file}
        try:
            handle[task.kind](task, response)
        except FontsearchError as error:
            self.halt(error)
        except Exception as error:
            self.halt(FontsearchError(f"{task.url}: {error!r} stopped the crawl; please report it"))
        yield from self._carry_on()

    def _on_error(self, failed: Any) -> Output:
        task: Task = failed.request.cb_kwargs["task"]
        error = failed.value
        self._in_flight -= 1
        if not (isinstance(error, StoppedError) or self.stopping):
            status = status_of(error)
            forbidden = isinstance(error, ForbiddenError)
            if status:
                refused = status in (401, 403) or is_transient(status)
            else:
                refused = not forbidden and not isinstance(error, DownloadCancelledError)
            try:
                self._fail(task, Failure(task.url, reason_of(error), forbidden, status), refused)
            except FontsearchError as ban:
                self.halt(ban)
        yield from self._carry_on()

    def _carry_on(self) -> Output:
        try:
            yield from self._requests()
        except FontsearchError as error:
            self.halt(error)
        if self.settings.get("FEEDS") or self.settings.get("ITEM_PIPELINES"):
            yield from map(msgspec.to_builtins, self._items)
        self._items.clear()
        if self.error and not self._in_flight:
            raise CloseSpider("failed", error=True)

    def _requests(self) -> Iterator[Request]:
        together = 1 if self.delay >= 0.5 else self.settings.getint("CONCURRENT_REQUESTS")
        while self._in_flight < together and not self.stopping:
            if task := self.frontier.take():
                self._in_flight += 1
                yield Request(
                    task.url,
                    errback=self._on_error,
                    cb_kwargs={"task": task._replace(turn=next(self._turns))},
                    meta={"download_maxsize": FILE_LIMIT} if task.kind == "file" else None,
                    dont_filter=True,
                )
            elif self._in_flight:
                return
            elif self._tagless:
                enough = bans.AT_THE_END if self.frontier.collected else 1
                self._check_tags(enough)
                self._accept_tagless(before=next(self._turns))
            elif not self.frontier.refill():
                self._check_outcome()
                return

    def _on_listing(self, task: Task, response: Response) -> None:
        listing = parse_listing(html_of(response), response.url, self.markup)
        if not listing.entries and task.url == self.start_url:
            raise self._changed(task, response.body, "the listing shows no fonts", "listing.link")
        if not listing.entries and not listing.last_page:
            self._fail(task, Failure(task.url, "the page is not a listing of fonts"), refused=True)
            return
        self._bans.answered(task)
        entries = [font for font in listing.entries if self.hosts.allow(font.url or "")]
        self.frontier.add_listing(task.url, listing._replace(entries=entries))

    def _on_font(self, task: Task, response: Response) -> None:
        assert task.font
        page = parse_font(html_of(response), response.url, self.markup)
        if not page.id and not page.tags:
            self._fail(task, Failure(task.url, f"the page has moved to {response.url}"))
            return
        self._bans.answered(task)
        if page.tags:
            self._accept_tagless(before=task.turn)
            self._accept(task, combined(page, task.font))
        elif page.name or task.url not in self.frontier.failed_before:
            self._tagless.append((task, page))
            self._latest_tagless = response.body
            self._check_tags(bans.IN_A_ROW)
        else:
            self._accept_without_tags(task, page)

    def _on_file(self, task: Task, response: Response) -> None:
        # A crawl without files has no use for Pillow and fontTools.
        from fontsearch.fontfiles.downloads import keep_faces
        from fontsearch.fontfiles.reading import read_data

        faces, problems = read_data(response.body, task.url)
        if not faces:
            self._fail(task, Failure(task.url, problems[0].removeprefix(f"{task.url}: ")))
            return
        self._bans.answered(task)
        for problem in problems:
            self.reporter.note(f"skipped {problem}")
        font = self.database.font(task.font.id) if task.font else None
        assert font
        font = keep_faces(font, [(task.url, face) for face in faces], self.database.folder / FILES)
        for file in font.files:
            file.path = file.path and f"{FILES}/{Path(file.path).name}"
        self.database.save_files(task.url, font)

    def _accept(self, task: Task, font: Font) -> None:
        self.frontier.add_font(task, font)
        self._items.append(font)

    def _accept_tagless(self, before: int) -> None:
        for task, page in self._tagless[:]:
            if task.turn < before and not self.error:
                self._tagless.remove((task, page))
                self._accept_without_tags(task, page)

    def _accept_without_tags(self, task: Task, page: Font) -> None:
        assert task.font
        if page.name:
            self._accept(task, combined(page, task.font))
        else:
            self._fail(task, Failure(task.url, "the page shows neither a name nor tags"))

    def _fail(self, task: Task, failure: Failure, refused: bool = False) -> None:
        self.frontier.add_failure(task, failure)
        if refused:
            self._bans.refused(task, failure, again=task.url in self.frontier.failed_before)

    def _check_tags(self, enough: int) -> None:
        if (count := len(self._tagless)) >= enough:
            finding = f"{count} font pages in a row have no tags" if count > 1 else "has no tags"
            raise self._changed(self._tagless[-1][0], self._latest_tagless, finding, "font.tags")

    def _changed(self, task: Task, page: bytes, finding: str, field: str) -> FontsearchError:
        return FontsearchError(
            f"{task.url}: {finding}; the page is saved as {self.database.save_page(page)}; "
            f"mend the selector {self.markup.describe(field)} of {self.markup.source}, "
            "pass your copy as --selectors FILE, and run again"
        )

    def _check_outcome(self) -> None:
        self._bans.conclude()
        cut = self.frontier.unfinished_walk()
        if cut and (cut.url == self.start_url or not (cut.forbidden or cut.status == 404)):
            remedy = "start elsewhere" if cut.forbidden else "check the address, or try again later"
            raise FontsearchError(f"{cut.url}: the listing cannot be read: {cut.reason}; {remedy}")
        if not self.frontier.collected:
            first = next(iter(self.database.failures()), None)
            cause = f"{first.url}: {first.reason}" if first else "its links lead to other hosts"
            raise FontsearchError(
                f"{self.start_url}: no font was collected ({cause}); `crawl --check` shows more"
            )

    def closed(self, reason: str) -> None:
        try:
            self.failures = self.database.failures()
            self.records = self.database.export()
        except FontsearchError as error:
            self.halt(error)
        finally:
            self.database.close()
        if self.error:
            self.logger.error("%s", self.error)
