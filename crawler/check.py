"""Fetch one listing and one font page, and say which fields the selectors find."""

from collections.abc import AsyncIterator, Iterator
from typing import Any, NamedTuple

from scrapy import Request
from scrapy.http import Response

from fontsearch.errors import FontsearchError
from fontsearch.records import Font

from .base import BaseSpider, html_of, reason_of
from .parsing import parse_font, parse_listing


class Finding(NamedTuple):
    field: str
    value: str | None
    """None if the field is missing."""


class CheckSpider(BaseSpider):
    name = "check"

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.pages: dict[str, list[Finding]] = {}

    async def start(self) -> AsyncIterator[Any]:
        yield Request(self.start_url, errback=self._on_error, dont_filter=True)

    def parse(self, response: Response, **kwargs: Any) -> Iterator[Request]:
        listing = parse_listing(html_of(response), response.url, self.markup)
        links = [font.url for font in listing.entries if font.url and self.hosts.allow(font.url)]
        first = listing.entries[0] if listing.entries else Font(name="")
        self._report(
            response.url,
            "listing.link",
            Finding("listing.link", f"{len(links)} fonts" if links else None),
            *_described("listing", first),
            Finding("listing.next", listing.next_url),
            Finding("listing.last", str(listing.last_page or "") or None),
        )
        for link in links[:1]:
            yield Request(link, self._on_font, errback=self._on_error, dont_filter=True)

    def _on_font(self, response: Response) -> None:
        font = parse_font(html_of(response), response.url, self.markup)
        self._report(
            response.url,
            "font.tags",
            Finding("font.tags", ", ".join(font.tags) or None),
            *_described("font", font),
            Finding("font.license", font.license),
        )

    def _report(self, url: str, essential: str, *findings: Finding) -> None:
        self.pages[url] = list(findings)
        self.logger.info("%s: %s", url, dict(findings))
        if dict(findings)[essential] is None:
            self.halt(
                FontsearchError(
                    f"{url}: a crawl needs {self.markup.describe(essential)}, which finds nothing; "
                    f"mend it in a copy of {self.markup.source} and pass that as --selectors FILE"
                )
            )

    def _on_error(self, failed: Any) -> None:
        self.halt(
            FontsearchError(
                f"{failed.request.url}: {reason_of(failed.value)}; "
                "check the address, or try again later"
            )
        )


def _described(kind: str, font: Font) -> list[Finding]:
    return [
        Finding(f"{kind}.name", font.name or None),
        Finding(f"{kind}.author", font.author),
        Finding(f"{kind}.commercial", {True: "yes", False: "no", None: None}[font.commercial]),
        Finding(f"{kind}.zip", font.files[0].url if font.files else None),
    ]
