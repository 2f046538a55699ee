"""The first paper's system: speech, to words and emotion, to key phrase, to font, to subtitle."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from fontsearch import outputs, speech
from fontsearch.captions.cue import Cue
from fontsearch.captions.formats import INPUT_SUFFIXES, READABLE, either
from fontsearch.captions.formats.base import Format, Track
from fontsearch.captions.input.subtitles import read_cues
from fontsearch.captions.input.transcript import cues_from_words
from fontsearch.captions.look import Look
from fontsearch.captions.media import Media, has_ffmpeg, probe
from fontsearch.captions.output.destination import Destination
from fontsearch.captions.output.rescue import keep_transcript
from fontsearch.captions.output.writing import FontUse, write_to
from fontsearch.captions.styling.corrections import is_corrected
from fontsearch.captions.styling.styles import style_cues
from fontsearch.errors import FontsearchError, UsageError
from fontsearch.languages import language
from fontsearch.progress import LOGGED, SILENT, Reporter
from fontsearch.search import Index
from fontsearch.speech import EmotionStage, PhraseStage, Transcriber
from fontsearch.textfiles import require_file

# How many cues a recording is taken to have before it is heard: all the four-digit images.
_MOST_CUES = 9999


class Captions(NamedTuple):
    cues: list[Cue]
    fonts: list[FontUse]
    """The fonts in the output, most used first. Empty when nothing was written."""


def caption(
    source: str | Path,
    out: str | Path | None = None,
    *,
    audio: str | Path | None = None,
    listen: bool = True,
    lang: str | None = None,
    encoding: str | None = None,
    overwrite: bool = False,
    index: Index | str | Path | None = None,
    look: Look | None = None,
    fonts: Mapping[str, str | Sequence[str]] | None = None,
    every_cue: bool | None = None,
    method: str = "default",
    transcriber: Transcriber | None = None,
    emotions: EmotionStage | None = None,
    phrases: PhraseStage | None = None,
    reporter: Reporter = LOGGED,
) -> Captions:
    """Caption a recording or restyle a subtitle file, and write the result if `out` is given.

    `audio` is the recording that a subtitle file goes with. With `listen=False`, emotion is judged
    from the words alone. A file that a person made or edited is replaced only with `overwrite`, and
    an input never is. `style_cues` describes the other options.

    If anything fails once a recording is transcribed, the cues are saved, and the error says where.
    """
    source, look = Path(source), look or Look()
    lang = language(lang).code if lang else None
    subtitled = source.suffix.lower() in INPUT_SUFFIXES
    if audio and not subtitled:
        raise UsageError(f"{source}: is not a subtitle file, so it needs no --audio; give only one")
    media = Path(audio) if audio else None if subtitled else source
    cues = read_cues(source, encoding=encoding, reporter=reporter) if subtitled else []
    destination = None
    if out is not None:
        destination = Destination(
            out,
            filter(None, [source, media]),
            most_cues=len(cues) if subtitled else _MOST_CUES,
            overwrite=overwrite,
            source=os.path.realpath(source),
            corrected=subtitled
            and (outputs.holds_corrections(source) or any(map(is_corrected, cues))),
        )
    # With no output, cues are styled as for a format with nothing particular about it.
    format, recording = destination.format if destination else Format(), None
    if media:
        look, recording = _inspect(media, look, reporter)
        has_sound = not recording or bool(recording.of_type("audio"))
        if not has_sound and (not subtitled or (listen and not format.needs_ffmpeg)):
            remedy = "add --text-only" if subtitled else "give a recording with sound"
            raise FontsearchError(f"{media}: has no audio track; {remedy}")
        if not has_sound and listen:
            reporter.note(f"{media}: has no audio track, so emotion is judged from the words alone")
        listen = listen and has_sound
    look = look.for_cues(cues)
    if destination:
        track = Track(destination.path, look, recording, reporter)
        destination.check_format(track, trial=bool(media and (listen or not subtitled)))
    index = index if isinstance(index, Index) else Index.open(index)
    style = partial(
        style_cues,
        audio=media if listen and format.styled else None,
        lang=lang,
        index=index,
        look=look,
        fonts=fonts,
        every_cue=every_cue,
        method=method,
        embeddable=format.carries_fonts,
        text_only=not listen,
        emotions=emotions,
        phrases=phrases,
        reporter=reporter,
    )
    words = None
    if not subtitled:
        # A misspelt font, an index with no usable font or a voice model that cannot be had is
        # found on a sample now, and not after an hour of listening.
        given = {"neutral": 1.0} if emotions else None
        sample = Cue(start=0, end=1, lines=["."], emotion=given, phrase="")
        style([sample], reporter=SILENT)
        transcribe = transcriber or speech.WhisperTranscriber()
        words = transcribe(source, lang, reporter.stage("Recognising speech"))
    try:
        if words:
            cues = cues_from_words(
                words, lang=lang, look=look, duration=recording and recording.duration
            )
        if not cues:
            reporter.note(f"{source}: {'holds no cues' if subtitled else 'no speech was heard'}")
        cues = style(cues)
        used = write_to(destination, track._replace(cues=cues), index).fonts if destination else []
    except BaseException as error:
        if words:
            heard = cues or [Cue(start=w.start, end=w.end, lines=[w.text]) for w in words]
            kept = keep_transcript(heard, source, out)
            if isinstance(error, FontsearchError):
                error.args = (f"{error}. {kept}",)
            else:
                reporter.note(kept)
        raise
    return Captions(cues, used)


def _inspect(media: Path, look: Look, reporter: Reporter) -> tuple[Look, Media | None]:
    """The look with the recording's frame, and the recording if ffmpeg is there to read it."""
    require_file(media)
    if not has_ffmpeg():
        if not look.frame:
            reporter.note(
                f"{media}: its frame cannot be read without ffmpeg, so 1920x1080 is assumed; "
                "give --frame for another shape"
            )
        return look, None
    named = either(each.suffix for each in READABLE)
    recording = probe(media, f"give a recording, or subtitles named {named}")
    return replace(look, frame=look.frame or recording.frame), recording
