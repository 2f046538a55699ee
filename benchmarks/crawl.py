"""The crawl beside a bare Scrapy spider, and the font reader beside plain fontTools and Pillow.

python -m benchmarks.crawl DATA_FOLDER [--fonts N]

The site is a loopback stand-in in a process of its own. Each crawl runs in a fresh process.
"""

import argparse
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import scrapy
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.http import Response

from crawler.markup import Markup
from crawler.parsing import parse_font, parse_listing

FONT_SAMPLE = 8
"""Every this-many font files is timed."""


class BareSpider(scrapy.Spider):
    """Parses the same pages with the same functions, and stores nothing."""

    name = "bare"

    def __init__(self, start_url: str, limit: int) -> None:
        super().__init__()
        self.start_url, self.wanted = start_url, limit
        self.markup = Markup()
        self.parsed = 0

    async def start(self) -> AsyncIterator[Any]:
        yield scrapy.Request(self.start_url)

    def parse(self, response: Response, **kwargs: Any) -> Iterator[scrapy.Request]:
        listing = parse_listing(response.text, response.url, self.markup)
        entries = listing.entries[: self.wanted]
        self.wanted -= len(entries)
        yield from (scrapy.Request(font.url or "", self.on_font) for font in entries)
        if listing.next_url and self.wanted:
            yield scrapy.Request(listing.next_url)

    def on_font(self, response: Response) -> None:
        parse_font(response.text, response.url, self.markup)
        self.parsed += 1


def bare(start_url: str, limit: int) -> int:
    quiet = {"LOG_ENABLED": False, "LOG_LEVEL": "INFO", "REMOTE_CONTROL_ENABLED": False}
    process = AsyncCrawlerProcess({**quiet, "TWISTED_REACTOR_ENABLED": False})
    crawler = process.create_crawler(BareSpider)
    process.crawl(crawler, start_url, limit)
    process.start()
    assert isinstance(crawler.spider, BareSpider)
    return crawler.spider.parsed


def ours(start_url: str, limit: int) -> int:
    from crawler.runner import crawl

    with tempfile.TemporaryDirectory() as out:
        return crawl(start_url=start_url, out=out, limit=limit, delay=0, files=False).records


def command(start_url: str, limit: int) -> int:
    from fontsearch.cli.crawl import crawl

    with tempfile.TemporaryDirectory() as out:
        crawl(start_url, limit, delay=0, no_files=True, out=Path(out))
        return len((Path(out) / "fonts.jsonl").read_bytes().splitlines())


CRAWLS = {
    "bare Scrapy spider": bare,
    "crawl": ours,
    "crawl, then its search index": command,
}


def time_crawls(data: Path, limit: int) -> None:
    serve = [sys.executable, "-m", "tests.support.site", str(data)]
    print(f"{'':30}{'fonts':>7}{'wall s':>9}{'ratio':>7}{'CPU s':>8}{'ratio':>7}{'peak MB':>9}")
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as site:
        try:
            assert site.stdout
            url = site.stdout.readline().strip()
            base: tuple[float, float] | None = None
            for name in CRAWLS:
                child = [*serve[:2], "benchmarks.crawl", str(data), "--fonts", str(limit)]
                began = time.perf_counter()
                done = subprocess.run([*child, "--only", name, url], capture_output=True, text=True)
                wall = time.perf_counter() - began
                if done.returncode:
                    sys.exit(done.stderr)
                fonts, cpu, peak = json.loads(done.stdout)
                base = base or (wall, cpu)
                print(
                    f"{name:30}{fonts:7,}{wall:9.1f}{wall / base[0]:7.2f}"
                    f"{cpu:8.1f}{cpu / base[1]:7.2f}{peak:9.0f}",
                    flush=True,
                )
        finally:
            site.terminate()


def time_reading(data: Path) -> None:
    from fontTools.ttLib import TTFont
    from PIL.ImageFont import Layout, truetype

    from fontsearch.fontfiles.reading import font_paths, read_path
    from fontsearch.storage import bundled

    def plainly(path: Path) -> object:
        with TTFont(path) as tables, path.open("rb") as file:
            font = truetype(file, 32, layout_engine=Layout.BASIC)
            drawn = [point for point in tables.getBestCmap() if font.getmask(chr(point)).getbbox()]
            return tables["name"].getBestFamilyName(), tables["OS/2"].usWeightClass, drawn

    readers: dict[str, Callable[[Path], object]] = {
        "fontTools, drawing each glyph": plainly,
        "fontfiles.reading": read_path,
    }
    for label, folder in {
        "ASCII fonts": data / "google-fonts",
        "bundled fonts": bundled(""),
    }.items():
        paths = list(font_paths(folder))[::FONT_SAMPLE]
        print(f"\n{f'CPU ms, {len(paths)} {label}':30}{'median':>8}{'mean':>8}")
        for name, read in readers.items():
            read(paths[0])
            times = []
            for path in paths:
                began = time.process_time()
                with suppress(OSError):  # Plain Pillow cannot draw one of the fonts.
                    read(path)
                times.append(1000 * (time.process_time() - began))
            print(f"{name:30}{statistics.median(times):8.1f}{statistics.mean(times):8.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with font-tags/ and google-fonts/")
    parser.add_argument("--fonts", type=int, default=10_000)
    parser.add_argument("--only", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.only:
        name, url = arguments.only
        fonts = CRAWLS[name](url, arguments.fonts)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        megabytes = peak / 1024 ** (2 if sys.platform == "darwin" else 1)
        print(json.dumps([fonts, time.process_time(), megabytes]))
    else:
        time_crawls(arguments.data, arguments.fonts)
        time_reading(arguments.data)


if __name__ == "__main__":
    main()
