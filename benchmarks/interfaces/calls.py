"""Each Python call that the manual shows, warm, in a process of its own."""

import os
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import fontsearch
from benchmarks.interfaces.inputs import BRIEF, SMALL, Case, Inputs
from benchmarks.search import varied_queries
from benchmarks.timing import Cost, inside, settled
from fontsearch import Filters, Index, LineBreaker, Vectors, linebreak, speech
from fontsearch import captions as cap
from fontsearch.fontfiles.reading import font_paths, read_path
from fontsearch.indexing.build import build_index
from fontsearch.indexing.library import add_sources

Work = Callable[[], object]


class Call(NamedTuple):
    prepare: Callable[[Inputs], Work]
    size: str = ""
    """The field of `Size` that it grows with."""


def _of_table(name: str, *arguments: object) -> Call:
    return Call(lambda x: partial(getattr(Index.open(x.index), name), *arguments), "records")


def _of_catalogue(name: str, *arguments: object, **options: object) -> Call:
    def prepare(given: Inputs) -> Work:
        return partial(getattr(Index.open(), name), *arguments, top=given.size.results, **options)

    return Call(prepare, "results")


def _once(name: str, *arguments: object) -> Call:
    return Call(lambda _: partial(getattr(Index.open(), name), *arguments))


def _into_new(given: Inputs, work: Callable[[Path], object]) -> Work:
    return lambda: work(Path(tempfile.mkdtemp(dir=given.folder)))


def _add(table: Path, home: Path) -> None:
    os.environ["FONTSEARCH_HOME"] = str(home)
    add_sources([table])


def _feed(given: Inputs) -> Work:
    words, breaker = " ".join(given.lines()).split(), LineBreaker("en", 42)
    return lambda: [*(breaker.feed(f"{word} ") for word in words), breaker.flush()]


def _words(given: Inputs) -> list[speech.Word]:
    words = " ".join(given.lines()).split()
    return [speech.Word(n * 0.4, n * 0.4 + 0.35, f" {word}") for n, word in enumerate(words)]


def _utterances(given: Inputs) -> list[speech.Utterance]:
    return [speech.Utterance(cue.start, cue.end, cue.text) for cue in given.cues(given.size.cues)]


def _write(given: Inputs) -> Work:
    cues = cap.read_cues(given.styled("json"))
    return _into_new(given, lambda out: cap.write_cues(cues, out / "a.ass"))


def _listen(given: Inputs) -> Work:
    from fontsearch.speech.audio import Recording
    from fontsearch.speech.emotion import Listener

    [samples] = Recording(given.speech).clips([(0, 3)])
    return partial(Listener("en"), samples, "The train leaves at nine.")


FONTS = {
    "`search`, a brief": _of_catalogue("search", None, BRIEF),
    "`browse`": _of_catalogue("browse", filters=Filters(style="serif", language="polish")),
    "`similar`": _of_catalogue("similar", "Helvetica"),
    "`search_many`": Call(
        lambda x: partial(Index.open().search_many, varied_queries(x.size.queries)), "queries"
    ),
    "`read`": _once("read", BRIEF),
    "`unknown_words`": _once("unknown_words", BRIEF),
    "`reference`, a file": Call(lambda x: partial(Index.open().reference, min(x.fonts.iterdir()))),
    "`to_frame`, the catalogue": _once("to_frame"),
    "`Index.open`": Call(lambda x: partial(Index.open, x.index), "records"),
    "`search`, a table": _of_table("search", "happy=0.7,sad=0.3", "fish dish"),
    "`similar`, a table": _of_table("similar", "Font 1"),
    "`narrowing`": _of_table("narrowing", Filters(text="Hände ☃")),
    "`tags`": _of_table("tags", "gloomy"),
    "`find`": _of_table("find", "font 1"),
    "`describe`": _of_table("describe", "font 1"),
    "`to_frame`": _of_table("to_frame"),
    "`iter`": Call(lambda x: partial(list, Index.open(x.index)), "records"),
    "`build_index`": Call(lambda x: _into_new(x, partial(build_index, [x.table])), "records"),
    "`add_sources`": Call(lambda x: _into_new(x, partial(_add, x.table)), "records"),
    "`read_path`": Call(lambda x: partial(read_path, next(font_paths(x.fonts)))),
    "`Vectors.open`": Call(lambda _: Vectors.open),
    "`similarity`": Call(lambda _: partial(Vectors.open().similarity, "happy", "a sunny day")),
}
CAPTIONS = {
    "`LineBreaker.feed`, word by word": Call(_feed, "lines"),
    "`wrap`": Call(lambda x: partial(linebreak.wrap, " ".join(x.lines())), "lines"),
    "`cues_from_words`": Call(lambda x: partial(cap.cues_from_words, _words(x)), "lines"),
    "`emotions`": Call(lambda x: partial(speech.emotions, _utterances(x)), "cues"),
    "`key_phrases`": Call(
        lambda x: partial(speech.key_phrases, [each.text for each in _utterances(x)]), "cues"
    ),
    "`read_cues`": Call(lambda x: partial(cap.read_cues, x.srt()), "cues"),
    "`parse_cues`, ASS": Call(
        lambda x: partial(cap.parse_cues, x.styled("ass").read_bytes(), "a.ass"), "cues"
    ),
    "`style_cues`": Call(lambda x: partial(cap.style_cues, x.cues(x.size.cues)), "cues"),
    "`write_cues`, ASS": Call(_write, "cues"),
    "`caption`": Call(
        lambda x: _into_new(x, lambda out: fontsearch.caption(x.srt(), out / "a.vtt")), "cues"
    ),
    "`caption_series`": Call(
        lambda x: _into_new(x, lambda out: cap.caption_series(x.episodes, out / "{name}.ass")),
        "episodes",
    ),
    "`WhisperTranscriber`, 8 s": Call(
        lambda x: partial(speech.WhisperTranscriber(), x.speech, "en")
    ),
    "`Listener`, a cue of 3 s": Call(_listen),
}


def _measure(name: str, given: Inputs) -> Cost:
    prepare = (FONTS | CAPTIONS)[name].prepare
    # The small case loads the models, so that a long call need be made only once.
    prepare(replace(given, size=SMALL, folder=given.folder.with_name("small")))()
    return settled(partial(inside, os.getpid(), prepare(given), given.processor))


def _apart(name: str, given: Inputs) -> Cost:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(_measure, name, given).result()


def _cases(calls: dict[str, Call], given: Inputs) -> Iterator[Case]:
    for name, call in calls.items():
        amount = getattr(given.size, call.size, 0)
        yield Case(name, partial(_apart, name, given), amount, call.size)


def fonts(given: Inputs) -> Iterator[Case]:
    return _cases(FONTS, given)


def captions(given: Inputs) -> Iterator[Case]:
    # Made here, so that making them does not count in a call's memory.
    for suffix in ("ass", "json"):
        given.styled(suffix)
    return _cases(CAPTIONS, given)
