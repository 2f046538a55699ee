"""`crawl` and `download`: the commands that bring fonts from the web."""

import re
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any

import typer

from fontsearch import storage
from fontsearch.cli.console import note, printable
from fontsearch.cli.options import Encoding, IndexOption, Overwrite
from fontsearch.cli.search import open_index
from fontsearch.errors import FontsearchError, NoFontsError, UsageError
from fontsearch.records import Font

commands = typer.Typer()

_LISTED_FAILURES = 20
_LOG_INTERVAL = 30


@commands.command()
def crawl(
    start_url: Annotated[
        str | None,
        typer.Option(metavar="URL", help="A listing of fonts. [default: the site's most popular]"),
    ] = None,
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="How many fonts.")] = 10_000,
    delay: Annotated[
        float, typer.Option(min=0, metavar="SECONDS", help="The least time between requests.")
    ] = 1.0,
    no_files: Annotated[
        bool, typer.Option("--no-files", help="Record the fonts' addresses, but do not fetch them.")
    ] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Fill this folder instead of the library.")
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Only try the selectors on one listing and one font.")
    ] = False,
    selectors: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A TOML file of selectors to override.")
    ] = None,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="HOST", help="Another host that may be visited.")
    ] = None,
    encoding: Encoding = None,
    overwrite: Overwrite = False,
) -> None:
    """Collect fonts and their tags from 1001 Fonts. Run it again to carry on."""
    if start_url is None:
        start_url = _crawler("addresses").START_URL
    options = {
        "start_url": start_url,
        "delay": delay,
        "selectors": selectors,
        "encoding": encoding,
        "allow_hosts": allow_host or [],
        "notify": note,
    }
    if check:
        _check(options)
        return
    site = re.sub(r"[^\w.-]", "_", _crawler("addresses").host_of(start_url))
    folder = out or storage.home() / "crawls" / site
    _check_searchable(out, overwrite)
    with _progress() as show:
        spider = _crawler("running").crawl(
            show, out=folder, limit=limit, files=not no_files, overwrite=overwrite, **options
        )
    _summarise(spider, folder)
    try:
        if spider.records:
            _make_searchable(folder, into_library=out is None, overwrite=overwrite)
    except FontsearchError as error:
        if not spider.error:
            raise
        note(f"error: {error}")
    if spider.error:
        raise spider.error


def _crawler(module: str) -> Any:
    package = "fontsearch_crawler" if find_spec("fontsearch_crawler") else "crawler"
    return import_module(f"{package}.{module}")


def _check(options: dict[str, Any]) -> None:
    spider = _crawler("running").check(**options)
    for url, findings in spider.pages.items():
        print(printable(url))
        for field, value in findings:
            verdict = "missing" if value is None else f"found    {value}"
            print(printable(f"  {field:<20}{verdict}"))
    if spider.error:
        raise spider.error


@contextmanager
def _progress() -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal, and otherwise a line now and then."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    count = TextColumn("{task.completed:,} of {task.total:,} fonts, {task.fields[rate]:.1f}/s,")
    left = TimeRemainingColumn()
    bar = Progress(
        *(BarColumn(), count, left, TextColumn("left")),
        console=Console(stderr=True),
        disable=not sys.stderr.isatty(),
        transient=True,
        speed_estimate_period=120,
    )
    logged = time.monotonic()

    def show(done: int, expected: int) -> None:
        nonlocal logged
        if not bar.tasks:
            bar.add_task("", completed=done, total=expected, rate=0)
        [task] = bar.tasks
        bar.update(task.id, completed=done, total=expected, rate=task.speed or 0)
        if bar.disable and time.monotonic() - logged > _LOG_INTERVAL:
            logged = time.monotonic()
            note(f"{count.render(task)} {left.render(task)} left")

    with bar:
        yield show


def _summarise(spider: Any, folder: Path) -> None:
    for failure in spider.failures[:_LISTED_FAILURES]:
        note(f"{'forbidden' if failure.forbidden else 'failed'}: {failure.url}: {failure.reason}")
    total = len(spider.frontier.collected)
    forbidden = sum(failure.forbidden for failure in spider.failures)
    listed = f", listed in {folder / _crawler('ledger').FAILURES}" if spider.failures else ""
    note(
        f"Fonts: {total:,} ({total - spider.known_at_start:,} new). "
        f"Pages and files: {len(spider.failures) - forbidden:,} failed, "
        f"{forbidden:,} forbidden{listed}."
    )


def _check_searchable(out: Path | None, overwrite: bool) -> None:
    """The index is written last, hours later perhaps, so what would stop it is looked for now."""
    from fontsearch.indexing.build import check_out
    from fontsearch.indexing.library import check_library

    if out:
        check_out(out, overwrite)
    else:
        check_library(overwrite)


def _make_searchable(folder: Path, into_library: bool, overwrite: bool) -> None:
    from fontsearch.cli.indexing import terminal_listener
    from fontsearch.indexing.build import build_index
    from fontsearch.indexing.library import add_sources

    records = folder / _crawler("ledger").RECORDS
    note(f"Wrote {records}")
    lock = _crawler("ledger").lock(folder)
    try:
        with terminal_listener() as listener:
            if into_library:
                tally = add_sources([records], overwrite=overwrite, listener=listener)
            else:
                tally = build_index([records], folder, overwrite=overwrite, listener=listener)
    except NoFontsError as error:
        # Nothing broke: the few fonts so far were all excluded, which is no fault of the crawl.
        note(f"Not searchable yet: {error}")
    else:
        where = "" if into_library else f" --index {folder}"
        note(f"{tally.kept.fonts:,} are searchable: fontsearch query{where} --emotion happy")
    finally:
        lock.release()


@commands.command()
def download(
    fonts: Annotated[list[str], typer.Argument(metavar="FONT...", help="Names or ids.")],
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Put the files and licences here, not in the library."),
    ] = None,
    index: IndexOption = None,
    overwrite: Overwrite = False,
) -> None:
    """Fetch fonts from their addresses into the library, or into a folder."""
    from fontsearch.fontfiles.fetch import hand_over

    if out and out.exists() and not out.is_dir():
        raise UsageError(f"{out}: is a file; name a folder")
    catalogue = open_index(index)
    found = (catalogue.find(name, to_download=True) for name in fonts)
    wanted = list({font.id: font for font in found}.values())
    if out:
        results = _each(wanted, lambda font: hand_over(font, out, note, overwrite))
    else:
        results = _into_library(wanted)
    for font in filter(None, results):
        for file in font.files:
            if file.path:
                fields = (font.name, file.style, font.license or "licence not known", file.path)
                print("\t".join(map(printable, fields)))
    if failed := results.count(None):
        raise FontsearchError(f"{failed} of {len(wanted)} fonts could not be downloaded; see above")


def download_fonts(fonts: Sequence[Font]) -> list[Font]:
    """The same fonts, now in the library. One that fails is reported and comes back unchanged."""
    return [new or old for old, new in zip(fonts, _into_library(fonts), strict=True)]


def _into_library(fonts: Sequence[Font]) -> list[Font | None]:
    from fontsearch.fontfiles import fetch
    from fontsearch.indexing import copies
    from fontsearch.indexing.library import keep_downloads

    fetched: list[Font] = []

    def bring(font: Font) -> Font:
        if _is_whole(font):
            return font
        fetched.append(fetch.download(font, copies.folder(), note))
        return fetched[-1]

    try:
        with copies.noting():
            return _each(fonts, bring)
    finally:
        if fetched:
            keep_downloads(fetched)


def _is_whole(font: Font) -> bool:
    """Whether there is nothing to fetch. Bundled copies may be cut down, so they do not count."""
    paths = [Path(file.path or "") for file in font.files]
    return any(path.is_file() for path in paths) and all(
        not file.url or (path.is_file() and not path.is_relative_to(storage.bundled("")))
        for file, path in zip(font.files, paths, strict=True)
    )


def _each(fonts: Sequence[Font], bring: Callable[[Font], Font]) -> list[Font | None]:
    results: list[Font | None] = []
    for font in fonts:
        try:
            results.append(bring(font))
        except FontsearchError as error:
            note(f"error: {error}")
            results.append(None)
    return results
