"""The first paper's system: speech, to words and emotion, to key phrase, to font, to subtitle."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from fontsearch import speech
from fontsearch.captions.cue import Cue
from fontsearch.captions.destination import CARRY_FONTS, VIDEO, Destination
from fontsearch.captions.look import Look
from fontsearch.captions.media import has_ffmpeg, probe
from fontsearch.captions.reading import SUBTITLE_SUFFIXES, read_cues
from fontsearch.captions.reporter import LOGGED, Reporter
from fontsearch.captions.styling import style_cues
from fontsearch.captions.transcript import cues_from_words
from fontsearch.captions.writing import FontUse, write_cues
from fontsearch.errors import FontsearchError, UsageError
from fontsearch.linebreak.language import language_code
from fontsearch.search import Index
from fontsearch.speech import EmotionStage, PhraseStage, Transcriber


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
    from the words alone. `style_cues` describes the other options.
    """
    source, look = Path(source), look or Look()
    lang = language_code(lang) if lang else None
    subtitled = source.suffix.lower() in SUBTITLE_SUFFIXES
    if audio and not subtitled:
        raise UsageError(f"{source}: is not a subtitle file, so it needs no --audio; give only one")
    media = Path(audio) if audio else None if subtitled else source
    kind = Destination(out, filter(None, [source, media])).kind if out is not None else None
    cues = read_cues(source, reporter=reporter) if subtitled else []
    if media:
        look, has_sound = _inspect(media, look, reporter)
        if not has_sound and (not subtitled or (listen and kind not in VIDEO)):
            remedy = "add --text-only" if subtitled else "give a recording with sound"
            raise FontsearchError(f"{media}: has no audio track; {remedy}")
        if not has_sound and listen:
            reporter.note(f"{media}: has no audio track, so emotion is judged from the words alone")
        listen = listen and has_sound
    index = index if isinstance(index, Index) else Index.open(index)
    style = partial(
        style_cues,
        audio=media if listen and kind != ".srt" else None,
        lang=lang,
        index=index,
        look=look,
        fonts=fonts,
        every_cue=every_cue,
        method=method,
        embeddable=kind in CARRY_FONTS,
        most_lines=None if subtitled else 2,
        emotions=emotions,
        phrases=phrases,
        reporter=reporter,
    )
    if not subtitled:
        style([])  # A misspelt font is refused now, and not after an hour of listening.
        transcribe = transcriber or speech.WhisperTranscriber()
        words = transcribe(source, lang, reporter.stage("Recognising speech"))
        cues = cues_from_words(words, lang=lang, look=look)
    if not cues:
        reporter.note(f"{source}: {'holds no cues' if subtitled else 'no speech was heard'}")
    cues = style(cues)
    if out is None:
        return Captions(cues, [])
    return Captions(
        cues, write_cues(cues, out, index=index, look=look, media=media, reporter=reporter)
    )


def _inspect(media: Path, look: Look, reporter: Reporter) -> tuple[Look, bool]:
    """The look with the recording's frame, and whether the recording may have sound."""
    if not media.is_file():
        raise FontsearchError(f"{media}: is not a file; check the path")
    if not has_ffmpeg():
        if not look.frame:
            reporter.note(
                f"{media}: its frame cannot be read without ffmpeg, so 1920x1080 is assumed; "
                "give --frame for another shape"
            )
        return look, True
    recording = probe(media)
    return replace(look, frame=look.frame or recording.frame), bool(recording.of_type("audio"))
