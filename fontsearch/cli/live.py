"""The `live` command."""

import os
import shutil
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer

from fontsearch.cli.caption_options import (
    FontOption,
    SensitivityOption,
    StyleOption,
    VocabularyOption,
    WidthOption,
    parse_pins,
    vocabulary_terms,
)
from fontsearch.cli.console import note, print_table, printable
from fontsearch.cli.options import AllowHost, Encoding, IndexOption, Overwrite
from fontsearch.cli.reporter import TerminalReporter
from fontsearch.errors import MissingExtraError, UsageError

if TYPE_CHECKING:
    from fontsearch.captions.look import Look
    from fontsearch.live.captioner import Update

commands = typer.Typer()

_CLEAR, _DIM, _PLAIN = "\r\x1b[K", "\x1b[2m", "\x1b[0m"


@commands.command()
def live(
    source: Annotated[
        str | None,
        typer.Argument(
            metavar="SOURCE",
            help="mic, mic:DEVICE, a stream's address, - for standard input, or a file to "
            "play at the speed of speech.",
        ),
    ] = None,
    lang: Annotated[
        str | None, typer.Option(metavar="CODE", help="en, ja, ... By default it is detected.")
    ] = None,
    jsonl: Annotated[
        bool, typer.Option("--jsonl", help="Print a cue a line, unsettled ones too.")
    ] = False,
    port: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, max=65535, help="Serve an overlay. 0 takes any port."),
    ] = None,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Serve it here. There is no password.")
    ] = "127.0.0.1",
    allow_host: AllowHost = None,
    out: Annotated[
        str | None, typer.Option(metavar="FILE", help="Keep the talk as a cue file or subtitles.")
    ] = None,
    overwrite: Overwrite = False,
    list_devices: Annotated[
        bool, typer.Option("--list-devices", help="List the microphones, and stop.")
    ] = False,
    retry: Annotated[
        float, typer.Option(metavar="SECONDS", min=0, help="Try a dropped stream for this long.")
    ] = 60,
    index: IndexOption = None,
    style: StyleOption = None,
    font: FontOption = None,
    sensitivity: SensitivityOption = None,
    width: WidthOption = None,
    vocabulary: VocabularyOption = None,
    encoding: Encoding = None,
    model: Annotated[str, typer.Option(metavar="NAME", help="The Whisper model.")] = "base",
    device: Annotated[
        str, typer.Option(metavar="NAME", help="Where Whisper runs: cpu, cuda, cuda:N or auto.")
    ] = "cpu",
) -> None:
    """Caption someone who is speaking now."""
    if source is None and not list_devices:
        raise UsageError("SOURCE: is missing; give mic, a stream's address, a file, or -")
    from fontsearch.speech import WhisperTranscriber

    # isort: split
    from fontsearch.captions.look import Look
    from fontsearch.captions.settings import Settings
    from fontsearch.live.backlog import Backlog
    from fontsearch.live.captioner import Captioner, follow
    from fontsearch.live.microphone import inputs
    from fontsearch.live.sources import open_source
    from fontsearch.live.transcript import Transcript

    if source is None or list_devices:
        rows = (
            [f"mic:{n}", name, system, "yes" * default] for n, name, system, default in inputs()
        )
        print_table(["Source", "Name", "System", "Default"], rows)
        return
    settings = Settings(
        lang=lang,
        overwrite=overwrite,
        index=index,
        look=Look(width=width),
        style=style,
        fonts=parse_pins(font),
        sensitivity=sensitivity,
    )
    settings.check([out])
    whisper = WhisperTranscriber(
        model, device=device, vocabulary=vocabulary_terms(vocabulary, encoding)
    )
    printer = _JsonPrinter() if jsonl else _LinePrinter()
    reporter = _Reporter(printer)
    sound = open_source(source, reporter, retry)
    transcript = None if out is None else Transcript(out, settings, sound.recording, reporter)
    with ExitStack() as stack:
        stack.callback(sound.close)
        shows: list[Callable[[Update], None]] = []
        if transcript:
            stack.enter_context(transcript)
            shows.append(lambda update: transcript.add(line.cue for line in update.settled))
        if port is not None:
            overlay = _overlay(host, port, allow_host or [], settings.whole_look)
            shows.append(stack.enter_context(overlay))
        embeddable = bool(transcript and transcript.format.carries_fonts)
        captioner = Captioner.open(settings, whisper, reporter, embeddable=embeddable)
        backlog = Backlog(paced=sound.paced)
        stack.enter_context(_stopping_on_signals(backlog.stop, sound.close))
        note(f"Listening to {sound.name} (Ctrl+C stops it)")
        backlog.fill(sound.blocks)
        for update in follow(backlog, captioner, reporter):
            for show in (*shows, printer.show):
                show(update)


@contextmanager
def _overlay(
    host: str, port: int, hosts: list[str], look: "Look"
) -> Iterator[Callable[["Update"], None]]:
    if not all(map(find_spec, ["fastapi", "uvicorn"])):
        raise MissingExtraError("The overlay", "web")
    from fontsearch.web import overlay, server

    board = overlay.Board(look)
    with server.listen(host, port) as listener, overlay.serving(board, listener, [host, *hosts]):
        if not server.is_private(listener):
            note(f"warning: anyone who can reach {host} can read the captions")
        note(f"The overlay is at {server.address_of(listener)}")
        yield board.show


@contextmanager
def _stopping_on_signals(*stops: Callable[[], None]) -> Iterator[None]:
    """The first Ctrl-C or `kill` ends the talk, and settles its last words. A second interrupts."""
    names = ("SIGINT", "SIGTERM", "SIGHUP")
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    # A signal that is ignored, as under nohup, stays so.
    before = {n: old for n in numbers if (old := signal.getsignal(n)) != signal.SIG_IGN}

    def handle(*_: object) -> None:
        for stop in stops:
            stop()
        signal.signal(signal.SIGINT, before.get(signal.SIGINT, signal.SIG_IGN))

    for number in before:
        signal.signal(number, handle)
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _write(text: str) -> None:
    sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()


class _LinePrinter:
    """Settled lines. A terminal also shows the words after them, dimmed, on its last row."""

    def __init__(self) -> None:
        self._redraws = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"

    def show(self, update: "Update") -> None:
        from rich.cells import cell_len

        self.clear()
        _write("".join(f"{printable(line.cue.text)}\n" for line in update.settled))
        if self._redraws and update.tentative:
            text = printable(update.tentative.cue.text)
            while text and cell_len(text) >= shutil.get_terminal_size().columns:
                text = text[1:]
            _write(_DIM + text + _PLAIN)

    def clear(self) -> None:
        if self._redraws:
            _write(_CLEAR)


class _JsonPrinter(_LinePrinter):
    def __init__(self) -> None:
        self._redraws = False
        self._lines: list[str] = []

    def show(self, update: "Update") -> None:
        from fontsearch.live.captioner import json_fields

        rows = [json_fields(line.cue, final=True) for line in update.settled]
        rest = update.tentative and update.tentative.cue
        if rest and (rows or rest.lines != self._lines):
            rows.append(json_fields(rest, final=False))
        self._lines = rest.lines if rest else []
        _write("".join(f"{msgspec.json.encode(row).decode()}\n" for row in rows))


class _Reporter(TerminalReporter):
    def __init__(self, printer: _LinePrinter) -> None:
        super().__init__()
        self._printer = printer

    def note(self, message: str) -> None:
        self._printer.clear()
        super().note(message)
