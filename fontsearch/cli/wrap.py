"""`fontsearch wrap`: break a file or a live stream into subtitle lines."""

import codecs
import io
import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress
from pathlib import Path
from threading import Event, Thread
from typing import Annotated, cast

import msgspec
import typer

from fontsearch.cli.console import note, printable
from fontsearch.cli.options import Encoding
from fontsearch.errors import FontsearchError
from fontsearch.textfiles import MEGABYTE, read_text

commands = typer.Typer()

_FILE_LIMIT = 32 * MEGABYTE
_PIECE = 4096
_TICK = 0.1
# Text comes down a pipe in bursts, so a gap there overstates the speaker's silence.
_SILENT_SHARE = 0.5


class _Heard(msgspec.Struct):
    text: str
    pause: float | None = None
    filler: bool = False
    false_start: bool = False


@commands.command()
def wrap(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="Text. Without it, standard input.")
    ] = None,
    lang: Annotated[
        str | None, typer.Option(help="en, ja, or another code for a plain wrap. Default: detect.")
    ] = None,
    width: Annotated[
        float | None, typer.Option(help="The longest line. Default: 42, or 20 in Japanese.")
    ] = None,
    whole: Annotated[
        bool, typer.Option("--whole", help="Wait for each whole sentence, and break it better.")
    ] = False,
    jsonl: Annotated[
        bool,
        typer.Option("--jsonl", help="Read JSON lines with text, pause, filler and false_start."),
    ] = False,
    encoding: Encoding = None,
) -> None:
    """Break text into subtitle lines as it arrives."""
    from fontsearch.linebreak import LineBreaker

    breaker = LineBreaker(lang, width, whole=whole)
    file = None if file == Path("-") else file
    name = str(file or "standard input")
    pieces = _pieces(file, name, encoding, lambda gap: _show(breaker.wait(gap * _SILENT_SHARE)))
    try:
        for heard in _events(pieces, name) if jsonl else map(_Heard, pieces):
            _show(
                breaker.feed(
                    heard.text,
                    pause=heard.pause or 0,
                    filler=heard.filler,
                    false_start=heard.false_start,
                )
            )
    finally:
        # Ctrl-C or a bad byte must not swallow the words that had already arrived.
        _show(breaker.flush())


def _show(lines: list[str]) -> None:
    if lines:
        shown = map(printable, lines) if sys.stdout.isatty() else lines
        sys.stdout.buffer.write("".join(f"{line}\n" for line in shown).encode())
        sys.stdout.buffer.flush()


def _pieces(
    file: Path | None, name: str, encoding: str | None, waiting: Callable[[float], None]
) -> Iterator[str]:
    """A saved file's encoding is detected. A pipe cannot wait for that, so UTF-8 is assumed."""
    if file and not (file.is_fifo() or file.is_char_device()):
        text = read_text(file, _FILE_LIMIT, encoding, note)
        yield from (text[start : start + _PIECE] for start in range(0, len(text), _PIECE))
        return
    decoder = codecs.getincrementaldecoder(encoding or "utf-8")()
    with file.open("rb") if file else nullcontext(sys.stdin.buffer) as stream:
        try:
            while data := _read(cast(io.BufferedReader, stream), waiting):
                if "\0" in (text := decoder.decode(data)):
                    raise UnicodeError
                yield text.removeprefix("\ufeff")
            yield decoder.decode(b"", final=True)
        except UnicodeError as error:
            raise FontsearchError(
                f"{name}: is not {encoding or 'UTF-8'} text; name its encoding with --encoding"
            ) from error


def _read(stream: io.BufferedReader, waiting: Callable[[float], None]) -> bytes:
    """The next bytes. Until they come, another thread tells `waiting` for how long none have."""
    arrived = Event()

    def count() -> None:
        ticks = 0
        # A reader that has gone is found by the next line that is shown.
        with suppress(OSError):
            while not arrived.wait(_TICK):
                waiting((ticks := ticks + 1) * _TICK)

    (counter := Thread(target=count, daemon=True)).start()
    try:
        return stream.read1(_PIECE)
    finally:
        arrived.set()
        counter.join()


def _events(pieces: Iterator[str], name: str) -> Iterator[_Heard]:
    for number, row in enumerate(_rows(pieces, name), 1):
        try:
            if row.strip():
                yield msgspec.json.decode(row, type=_Heard)
        except msgspec.DecodeError as error:
            raise FontsearchError(
                f'{name}, line {number}: {error}; each line must be like {{"text": "Hello "}}'
            ) from error


def _rows(pieces: Iterator[str], name: str) -> Iterator[str]:
    rest = ""
    for piece in pieces:
        *rows, rest = (rest + piece).split("\n")
        yield from rows
        if len(rest) > MEGABYTE:
            raise FontsearchError(f"{name}: has a line over the limit of 1 MB; split its text")
    yield rest
