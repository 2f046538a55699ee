"""The `caption` command."""

import re
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer.core import TyperCommand

from fontsearch.cli.caption_options import (
    FontOption,
    SensitivityOption,
    StyleOption,
    VocabularyOption,
    WidthOption,
    parse_pins,
    vocabulary_terms,
)
from fontsearch.cli.caption_summary import print_captions, print_episode, print_series
from fontsearch.cli.options import Encoding, Overwrite
from fontsearch.cli.reporter import TerminalReporter
from fontsearch.errors import UsageError

commands = typer.Typer()


class _ListingFormats(TyperCommand):
    """Fills in the formats only when help is shown, since their table is slow to import."""

    def format_help(self, ctx: Any, formatter: Any) -> None:
        from fontsearch.captions.formats import BY_SUFFIX, FOLDER, INPUT_NAMES, either

        params: dict[str | None, Any] = {param.name: param for param in self.params}
        params["sources"].help = f"Audio, video, {INPUT_NAMES}. Several make a series."
        params["out"].help = (
            f"An {either(BY_SUFFIX)} file, or {FOLDER.name}. "
            "For a series, {name} is each input's name, as in 'styled/{name}.ass'."
        )
        super().format_help(ctx, formatter)


@commands.command(cls=_ListingFormats)
def caption(
    sources: Annotated[list[Path], typer.Argument(metavar="INPUT...")],
    out: Annotated[str, typer.Option(metavar="FILE")],
    audio: Annotated[
        Path | None,
        typer.Option(
            "--audio",
            "--video",
            metavar="MEDIA",
            help="The subtitles' recording. For a series, their folder, or a name with {name}.",
        ),
    ] = None,
    text_only: Annotated[
        bool, typer.Option("--text-only", help="Judge emotion from the words, not the voice.")
    ] = False,
    lang: Annotated[
        str | None, typer.Option(metavar="CODE", help="en, ja, ... By default, cue by cue.")
    ] = None,
    encoding: Encoding = None,
    overwrite: Overwrite = False,
    index: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Take fonts from this index.")
    ] = None,
    style: StyleOption = None,
    save_style: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the fonts and look as a house style.")
    ] = None,
    sensitivity: SensitivityOption = None,
    font: FontOption = None,
    every_cue: Annotated[
        bool | None,
        typer.Option(
            "--every-cue/--palette",
            help="Search for a font for each cue, as the paper does, or keep to a few (default).",
            show_default=False,
        ),
    ] = None,
    method: Annotated[
        Literal["default", "paper"], typer.Option(help="How the search scores fonts.")
    ] = "default",
    frame: Annotated[
        str | None, typer.Option(metavar="WxH", help="By default the video's, or 1920x1080.")
    ] = None,
    size: Annotated[
        float | None, typer.Option(metavar="PIXELS", help="Text size. By default 54 at 1920x1080.")
    ] = None,
    position: Annotated[
        Literal["bottom", "middle", "top"] | None, typer.Option(help="By default the bottom.")
    ] = None,
    margin: Annotated[
        float | None, typer.Option(metavar="PIXELS", help="From the top or bottom edge.")
    ] = None,
    colour: Annotated[
        str | None,
        typer.Option("--colour", "--color", metavar="COLOUR", help="A name, or #RRGGBB."),
    ] = None,
    outline: Annotated[
        str | None, typer.Option(metavar="COLOUR", help="By default black, or white on dark text.")
    ] = None,
    width: WidthOption = None,
    highlight: Annotated[
        bool | None, typer.Option(help="Mark each word as it is spoken.", show_default=False)
    ] = None,
    highlight_colour: Annotated[
        str | None,
        typer.Option(
            "--highlight-colour",
            "--highlight-color",
            metavar="COLOUR",
            help="Highlight in this colour. By default yellow.",
        ),
    ] = None,
    box: Annotated[
        bool | None, typer.Option(help="Put a background behind the text.", show_default=False)
    ] = None,
    vocabulary: VocabularyOption = None,
    model: Annotated[
        str | None,
        typer.Option(
            "--model",
            "--whisper-model",
            metavar="NAME",
            help="Whisper: tiny, base (default), small, medium, large, turbo, distil-large-v3, "
            "a hub id or a folder.",
        ),
    ] = None,
    device: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Where Whisper runs: cpu (default), cuda, cuda:N or auto."
        ),
    ] = None,
    llm_url: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Send the text to this OpenAI-compatible server."),
    ] = None,
    llm_model: Annotated[
        str | None, typer.Option(metavar="NAME", help="The model there that picks key phrases.")
    ] = None,
) -> None:
    """Set subtitles in fonts that carry the speaker's feeling."""
    from fontsearch import captions, speech
    from fontsearch.captions.episodes import NAME
    from fontsearch.captions.job import is_subtitles

    if (llm_url is None) != (llm_model is None):
        raise UsageError("--llm-url and --llm-model: each needs the other; give both or neither")
    phrases = None if llm_url is None else speech.LanguageModelPhrases(llm_url, llm_model or "")
    transcriber, terms = None, vocabulary_terms(vocabulary, encoding)
    if model or device or terms:
        transcriber = speech.WhisperTranscriber(
            model or "base", device=device or "cpu", vocabulary=terms
        )
    look = captions.Look(
        frame=_frame(frame) if frame is not None else None,
        size=size,
        position=position,
        margin=margin,
        colour=colour,
        outline=outline,
        width=width,
        highlight=True if highlight is None and highlight_colour else highlight,
        highlight_colour=highlight_colour,
        box=box,
    )
    options: dict[str, Any] = {
        "audio": audio,
        "listen": not text_only,
        "lang": lang,
        "encoding": encoding,
        "overwrite": overwrite,
        "index": index,
        "look": look,
        "style": style,
        "save_style": save_style,
        "fonts": parse_pins(font),
        "sensitivity": sensitivity,
        "every_cue": every_cue,
        "method": method,
        "transcriber": transcriber,
        "phrases": phrases,
        "reporter": TerminalReporter(),
    }
    with _unwinding_on_signals():
        if len(sources) == 1 and NAME not in out:
            print_captions(captions.caption(sources[0], out, all_phrases=False, **options), out)
            return
        if NAME not in out and sorted(map(is_subtitles, sources)) == [False, True]:
            recording, subtitles = sorted(sources, key=is_subtitles)
            raise UsageError(
                f"{subtitles} and {recording}: are two inputs for one output; to caption the "
                f"recording with the subtitles, give {subtitles} --video {recording}"
            )
        version = repr((model or "base", terms, llm_model))
        episodes = captions.caption_series(
            sources, out, version=version, finished=print_episode, **options
        )
    print_series(episodes)
    if any(episode.error for episode in episodes):
        raise typer.Exit(1)


@contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """End on `kill` or a closed terminal as on Ctrl-C, which keeps the transcript."""
    numbers = (getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name))
    # A signal that is ignored, as under nohup, stays so.
    fatal = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]

    def handle(handler: Callable[[int, object], None] | signal.Handlers) -> None:
        for number in fatal:
            signal.signal(number, handler)

    def stop(number: int, _: object) -> None:
        # A closing terminal sends SIGHUP twice, and the second would cut the tidying short.
        handle(signal.SIG_IGN)
        sys.exit(128 + number)

    handle(stop)
    try:
        yield
    finally:
        handle(signal.SIG_DFL)


def _frame(text: str) -> tuple[int, int]:
    if found := re.fullmatch(r"\s*(\d{1,6})\s*[xX×*:,]\s*(\d{1,6})\s*", text):
        return int(found[1]), int(found[2])
    raise UsageError(f"frame {text!r}: is not a width and a height; write it as 1080x1920")
