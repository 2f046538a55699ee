"""Each command, in a fresh process."""

import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path

from benchmarks.interfaces.inputs import BRIEF, Case, Inputs
from benchmarks.timing import FONTSEARCH, Cost, run, settled


def _case(
    given: Inputs,
    amount: int,
    unit: str,
    name: str,
    words: str,
    *inputs: Callable[[], object],
    home: Callable[[], Path] | None = None,
) -> Case:
    """Each `{}` of `words` is the next of `inputs`, and OUT is an empty folder."""

    def measure() -> Cost:
        values, arguments = iter(inputs), list[object]()
        with tempfile.TemporaryDirectory() as out:
            for word in words.split():
                value = next(values)() if word == "{}" else word.replace("OUT", out)
                arguments += value if isinstance(value, list) else [value]
            return run(
                [*FONTSEARCH, *arguments], home() if home else f"{out}/home", given.processor
            )

    # A command that changes a lasting library cannot be repeated.
    return Case(name, measure if home else partial(settled, measure), amount, unit)


def _bare(given: Inputs, name: str, command: Sequence[object]) -> Case:
    return Case(name, partial(settled, partial(run, command, processor=given.processor)))


def fonts(given: Inputs) -> Iterator[Case]:
    size, top = given.size, f"--top {given.size.results}"
    records = partial(_case, given, size.records, "records")
    files = partial(_case, given, size.files, "font files")
    results = partial(_case, given, size.results, "results")
    families = partial(_case, given, size.results, "families")
    once = partial(_case, given, 0, "")
    table, index, brief = (lambda: given.table), (lambda: given.index), (lambda: BRIEF)
    mood = "--emotion happy=0.7,sad=0.3 --phrase fish"

    yield _bare(
        given, "The imports alone", [sys.executable, "-c", "import numpy, typer, rich.table"]
    )
    yield _bare(given, "`--help`", [*FONTSEARCH, "--help"])
    yield results("`query`, a brief", f"query --phrase {{}} {top}", brief)
    yield results("`query`, filters alone", f"query --style serif --language polish {top}")
    yield results("`query --preview`", f"query {mood} {top} --preview OUT/fonts.png")
    yield results("`similar NAME`", f"similar Helvetica {top}")
    yield results("`similar FILE`", f"similar {{}} {top}", lambda: min(given.fonts.iterdir()))
    yield once("`export`, the catalogue", "export --out OUT/fonts.json")

    yield records("`index TABLE --out`", "index {} --out OUT/index", table)
    yield records("`index TABLE`", "index {}", table)
    yield records("`query --index`", f"query {mood} --index {{}}", index)
    yield records("`query --method paper`", f"query {mood} --method paper --index {{}}", index)
    yield records("`similar --index`", "similar font-1 --index {}", index)
    yield records("`tags WORD`", "tags gloomy --index {}", index)
    yield records("`show`", "show font-1 --index {}", index)
    for suffix in ("json", "csv"):
        yield records(
            f"`export`, {suffix.upper()}", f"export --index {{}} --out OUT/a.{suffix}", index
        )

    @cache
    def home() -> Path:
        return Path(tempfile.mkdtemp(dir=given.folder))

    yield files("`index FOLDER`", "index {}", lambda: given.fonts, home=home)
    yield files("`index FOLDER`, again", "index {}", lambda: given.fonts, home=home)
    yield files(
        "`query --text`", f"query {mood} --text Hände --source mine --source catalogue", home=home
    )
    yield files("`sources`", "sources", home=home)
    yield files("`sources --remove`", "sources --remove fonts", home=home)

    def remote() -> Path:
        return given.library("remote-home", given.remote)

    names = " ".join(f"r{n}" for n in range(size.results))
    yield families("`download`", f"download {names}", home=remote)
    yield families("`download --out`", f"download {names} --out OUT", home=remote)
    yield families("`download --install`", f"download {names} --install", home=remote)
    fetching = f"query --emotion calm --source mine {top} --download"
    yield families("`query --download`", fetching, home=remote)

    crawl = f"crawl --start-url {given.site}/most-popular-fonts.html --delay 0"
    yield once("`crawl --check`", f"{crawl} --check")
    pages = f"{crawl} --no-files --limit {size.crawled}"
    yield _case(given, size.crawled, "fonts", "`crawl --no-files`", pages)
    yield families("`crawl --out`", f"{crawl} --limit {size.results} --out OUT/crawl")


def captions(given: Inputs) -> Iterator[Case]:
    size = given.size
    lines = partial(_case, given, size.lines, "lines")
    cues = partial(_case, given, size.cues, "cues")
    seconds = partial(_case, given, size.seconds, "s of 360p")
    once = partial(_case, given, 0, "")

    yield lines("`wrap`", "wrap {}", given.text)
    yield lines("`wrap --whole`, Japanese", "wrap {} --whole", partial(given.text, "ja"))
    yield lines("`wrap --jsonl`", "wrap {} --jsonl", lambda: given.events)

    yield cues("`caption`, SRT to ASS", "caption {} --out OUT/a.ass", given.srt)
    yield cues("The same, Japanese", "caption {} --out OUT/a.ass", partial(given.srt, "ja"))
    yield cues("The same, `--every-cue`", "caption {} --out OUT/a.ass --every-cue", given.srt)
    for first, second in [("ass", "vtt"), ("vtt", "ttml"), ("ttml", "json"), ("json", "srt")]:
        name = f"`caption`, {first.upper()} to {second.upper()}"
        yield cues(name, f"caption {{}} --out OUT/a.{second}", partial(given.styled, first))
    series = "caption {} --out OUT/{name}.ass"
    yield _case(
        given, size.episodes, "episodes", "`caption`, a series", series, lambda: given.episodes
    )

    short = (lambda: given.video_srt), (lambda: given.video)
    for name, ending in {
        "to MKV": "a.mkv",
        "to MP4, `--highlight`": "a.mp4 --highlight",
        "to MOV": "a.mov",
        "to PNG": "images/",
    }.items():
        words = f"caption {{}} --video {{}} --text-only --out OUT/{ending}"
        yield seconds(f"`caption`, {name}", words, *short)

    yield once("`caption`, 8 s of speech", "caption {} --out OUT/a.ass", lambda: given.speech)
    live = "live {} --lang en --out OUT/a.srt"
    yield once("`live`, 8 s of speech as it is spoken", live, lambda: given.speech)
