"""One input on its way to one output, in steps that a series takes for all its episodes."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from fontsearch import outputs
from fontsearch.captions.cue import Cue
from fontsearch.captions.formats import INPUT_SUFFIXES, READABLE, either
from fontsearch.captions.formats.base import Format, Track
from fontsearch.captions.formats.cue_json import CueJson
from fontsearch.captions.formats.video import Matroska, Mp4
from fontsearch.captions.house_style import Palette
from fontsearch.captions.input.subtitles import read_cues
from fontsearch.captions.input.transcript import cues_from_words
from fontsearch.captions.look import LARGEST_SIDE, SMALLEST_SIDE, Look, is_side
from fontsearch.captions.media import Media, has_ffmpeg, probe
from fontsearch.captions.output.destination import Destination
from fontsearch.captions.output.rescue import keep_transcript
from fontsearch.captions.output.writing import FontUse, write_to
from fontsearch.captions.settings import Settings
from fontsearch.captions.styling.corrections import is_corrected
from fontsearch.captions.styling.styles import style_cues
from fontsearch.captions.styling.summary import summary
from fontsearch.errors import FontsearchError, UsageError
from fontsearch.progress import SILENT, Reporter
from fontsearch.speech import Word
from fontsearch.textfiles import require_file

# How many cues a recording is taken to have before it is heard: all the four-digit images.
_MOST_CUES = 9999


class _CuesAndFonts(NamedTuple):
    cues: list[Cue]
    fonts: list[FontUse]
    """The fonts in the output, most used first. Empty when nothing was written."""


class Captions(_CuesAndFonts):
    """It unpacks as the cues and the fonts."""

    summary: Sequence[str] = ()
    """A sentence for each thing to check, such as what the format could not hold."""


def is_subtitles(path: Path) -> bool:
    return path.suffix.lower() in INPUT_SUFFIXES


class Job:
    """Checked when made, so that no long work is done for an output that cannot be written.

    `protected` is further files that the output must not replace.
    """

    def __init__(
        self,
        source: Path,
        out: str | Path | None,
        audio: Path | None,
        settings: Settings,
        reporter: Reporter,
        protected: Iterable[Path] = (),
    ) -> None:
        self._source, self._out, self._settings, self._reporter = source, out, settings, reporter
        self.subtitled = subtitled = is_subtitles(source)
        if audio and not subtitled:
            swapped = f"give {audio} first, and --video {source}"
            remedy = swapped if is_subtitles(audio) else "give only one"
            raise UsageError(f"{source}: is not a subtitle file, so it needs no --audio; {remedy}")
        self._media = media = audio if subtitled else source
        self.cues = (
            read_cues(source, encoding=settings.encoding, reporter=reporter) if subtitled else []
        )
        # A cue file remembers a look that was asked for. An ASS file's sizes are only its own.
        is_cue_file = source.suffix.lower() in CueJson.input_suffixes
        self.remembered = Look().for_cues(self.cues if is_cue_file else [])
        self._words: Sequence[Word] = ()
        self._destination = None
        if out is not None:
            self._destination = Destination(
                out,
                [*filter(None, [source, media]), *settings.style_files, *protected],
                most_cues=len(self.cues) if subtitled else _MOST_CUES,
                overwrite=settings.overwrite,
                source=os.path.realpath(source),
                corrected=subtitled
                and (outputs.holds_corrections(source) or any(map(is_corrected, self.cues))),
            )
        # With no output, cues are styled as for a format with nothing particular about it.
        self.format = self._destination.format if self._destination else Format()
        self._recording = self._inspect(media) if media else None
        self._look = replace(settings.whole_look, frame=self._frame()).for_cues(self.cues)
        self._listens = bool(media and self._has_sound() and settings.listen)
        plays = isinstance(self.format, Mp4 | Matroska)
        if plays and not media and any(c.origin and c.origin.recording for c in self.cues):
            reporter.note(f"{out}: gets no picture or sound; name the recording with --video")
        if self._destination:
            trial = bool(media and (self._listens or not subtitled))
            self._destination.check_format(self._track(self._destination), trial=trial)

    def _inspect(self, media: Path) -> Media | None:
        require_file(media)
        if has_ffmpeg():
            named = either(each.suffix for each in READABLE)
            return probe(media, f"give a recording, or subtitles named {named}")
        if not self._settings.whole_look.for_cues(self.cues).frame:
            self._reporter.note(
                f"{media}: its frame cannot be read without ffmpeg, so 1920x1080 is assumed; "
                "give --frame for another shape"
            )
        return None

    def _frame(self) -> tuple[int, int] | None:
        if (asked := self._settings.whole_look.frame) or not self._recording:
            return asked
        if (own := self._recording.frame) and not all(map(is_side, own)):
            raise FontsearchError(
                f"{self._media}: is {own[0]}x{own[1]}, and a side must be {SMALLEST_SIDE} to "
                f"{LARGEST_SIDE} pixels; give --frame, such as 1920x1080"
            )
        return own

    def _has_sound(self) -> bool:
        if not self._recording or self._recording.of_type("audio"):
            return True
        problem, listen = f"{self._media}: has no audio track", self._settings.listen
        if not self.subtitled:
            raise FontsearchError(f"{problem}; give a recording with sound")
        if listen and not self.format.needs_ffmpeg:
            raise FontsearchError(f"{problem}; add --text-only")
        if listen:
            self._reporter.note(f"{problem}, so emotion is judged from the words alone")
        return False

    def _track(self, destination: Destination) -> Track:
        return Track(destination.path, self._look, self._recording, self._reporter, self.cues)

    def transcribe(self) -> Sequence[Word]:
        # A misspelt font, an index with no usable font or a voice model that cannot be had is
        # found on a sample now, and not after an hour of listening.
        settings = self._settings
        given = {"neutral": 1.0} if settings.emotions else None
        sample = Cue(start=0, end=1, lines=["."], emotion=given, phrase="")
        self._styled([sample], settings.house_style.palette, SILENT, judge=True)
        progress = self._reporter.stage("Recognising speech")
        return settings.whole_transcriber(self._source, settings.language, progress)

    def cut(self, words: Sequence[Word]) -> None:
        """Make the cues of a recording's words."""
        self._words, recording = words, self._recording
        rate = recording.frame_rate if recording else None
        self.cues = cues_from_words(
            words,
            lang=self._settings.language,
            look=self._look,
            duration=(recording and recording.duration) or None,
            frame_rate=float(rate) if rate else None,
        )

    def style(self, palette: Palette) -> None:
        if not self.cues:
            cause = "holds no cues" if self.subtitled else "no speech was heard"
            self._reporter.note(f"{self._source}: {cause}")
        self.cues = self._styled(self.cues, palette, self._reporter, judge=True)

    def restyle(self, palette: Palette) -> None:
        """Change the fonts of styled cues, and judge nothing again."""
        self.cues = self._styled(self.cues, palette, self._reporter, judge=False)

    def _styled(
        self, cues: Sequence[Cue], palette: Palette, reporter: Reporter, *, judge: bool
    ) -> list[Cue]:
        settings = self._settings
        # A cue file holds every key phrase, and a rescued transcript is one.
        kept = isinstance(self.format, CueJson) or not self.subtitled or settings.save_style
        return style_cues(
            cues,
            audio=self._media if judge and self._listens and self.format.styled else None,
            text_only=judge and not settings.listen,
            sensitivity=settings.sensitivity,
            lang=settings.language,
            index=settings.open_index,
            look=self._look,
            fonts=settings.fonts,
            palette=palette,
            every_cue=settings.every_cue,
            method=settings.method,
            embeddable=self.format.carries_fonts,
            emotions=settings.emotions if judge else None,
            phrases=settings.phrases if judge else None,
            all_phrases=settings.all_phrases or bool(kept or settings.phrases),
            reporter=reporter,
        )

    def write(self) -> Captions:
        fonts: list[FontUse] = []
        sentences = summary(self.cues)
        if self._destination:
            track = self._track(self._destination)
            fonts, lost = write_to(self._destination, track, self._settings.open_index)
            if lost:
                name = self.format.name
                sentences.insert(0, f"{name[0].upper()}{name[1:]} cannot hold {', '.join(lost)}.")
        result = Captions(self.cues, fonts)
        result.summary = sentences
        return result

    @contextmanager
    def keeping_transcript(self) -> Iterator[None]:
        """If anything fails once a recording is transcribed, save the cues, and say where."""
        try:
            yield
        except BaseException as error:
            if self._words:
                words = (Cue(start=w.start, end=w.end, lines=[w.text]) for w in self._words)
                kept = keep_transcript(self.cues or list(words), self._source, self._out)
                if isinstance(error, FontsearchError):
                    error.args = (f"{error}. {kept}",)
                else:
                    self._reporter.note(kept)
            raise
