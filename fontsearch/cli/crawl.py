"""The `crawl` command."""

import re
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fontsearch import storage
from fontsearch.cli.console import note, printable
from fontsearch.cli.options import Encoding, Overwrite
from fontsearch.cli.reporter import TerminalReporter
from fontsearch.errors import FontsearchError, NoFontsError

if TYPE_CHECKING:
    from crawler.check import CheckSpider
    from crawler.spider import FontSpider

commands = typer.Typer()

_LISTED_FAILURES = 20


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
    # The package has one name in a checkout, and another once it is installed.
    if TYPE_CHECKING or not find_spec("fontsearch_crawler"):
        from crawler import addresses, database, runner
    else:
        from fontsearch_crawler import addresses, database, runner

    start_url = addresses.START_URL if start_url is None else start_url
    options: dict[str, Any] = {
        "start_url": start_url,
        "delay": delay,
        "selectors": selectors,
        "encoding": encoding,
        "allow_hosts": allow_host or [],
        "reporter": TerminalReporter(),
    }
    if check:
        _show_findings(runner.check(**options))
        return
    site = re.sub(r"[^\w.-]", "_", addresses.host_of(start_url))
    folder = out or storage.home() / "crawls" / site
    _check_searchable(out, overwrite)
    spider = runner.crawl(
        out=folder, limit=limit, files=not no_files, overwrite=overwrite, **options
    )
    _summarise(spider, folder / database.FAILURES)
    try:
        if spider.records:
            note(f"Wrote {folder / database.RECORDS}")
            with database.locked(folder):
                _make_searchable(folder / database.RECORDS, out, overwrite)
    except FontsearchError as error:
        if not spider.error:
            raise
        note(f"error: {error}")
    if spider.error:
        raise spider.error


def _show_findings(spider: "CheckSpider") -> None:
    for url, findings in spider.pages.items():
        print(printable(url))
        for field, value in findings:
            verdict = "missing" if value is None else f"found    {value}"
            print(printable(f"  {field:<20}{verdict}"))
    if spider.error:
        raise spider.error


def _summarise(spider: "FontSpider", failures: Path) -> None:
    for failure in spider.failures[:_LISTED_FAILURES]:
        note(f"{'forbidden' if failure.forbidden else 'failed'}: {failure.url}: {failure.reason}")
    total = len(spider.frontier.collected)
    forbidden = sum(failure.forbidden for failure in spider.failures)
    listed = f", listed in {failures}" if spider.failures else ""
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


def _make_searchable(records: Path, out: Path | None, overwrite: bool) -> None:
    from fontsearch.indexing.build import build_index
    from fontsearch.indexing.library import add_sources

    try:
        build = partial(build_index, out=out) if out else add_sources
        tally = build([records], overwrite=overwrite, reporter=TerminalReporter())
    except NoFontsError as error:
        # Nothing broke: the few fonts so far were all excluded, which is no fault of the crawl.
        note(f"Not searchable yet: {error}")
    else:
        where = f" --index {out}" if out else ""
        note(f"{tally.kept.fonts:,} are searchable: fontsearch query{where} --emotion happy")
