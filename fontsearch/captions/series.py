"""Caption several inputs with one palette, and carry on where an earlier run stopped."""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fontsearch.captions import episodes as naming
from fontsearch.captions.cue import header_of
from fontsearch.captions.house_style import Palette, as_palette
from fontsearch.captions.job import Captions, Job, is_subtitles
from fontsearch.captions.look import Look
from fontsearch.captions.output.destination import format_of, is_whole
from fontsearch.captions.output.series_record import Done, SeriesRecord, checksum
from fontsearch.captions.settings import Settings, merged
from fontsearch.captions.styling.styles import palette_of
from fontsearch.progress import LOGGED, Progress, Reporter
from fontsearch.speech.model_cache import keeping_models
from fontsearch.storage import WriteError
from fontsearch.textfiles import require_file


@dataclass
class Episode:
    """With neither `captions` nor `error`, an earlier run had done it."""

    source: Path
    out: str
    captions: Captions | None = None
    error: Exception | None = None


def caption_series(
    sources: Iterable[str | Path],
    out: str | Path,
    *,
    audio: str | Path | None = None,
    version: str = "",
    finished: Callable[[Episode], None] = lambda episode: None,
    reporter: Reporter = LOGGED,
    **options: Any,
) -> list[Episode]:
    """`caption` for several inputs, with the same `options` and one palette for all.

    In `out`, "{name}" stands for each input's name without its extension. `audio` is a folder of
    recordings named as the subtitles are, or a pattern with "{name}". An episode that fails has an
    `error`, and the rest go on. `finished` hears of each as it ends.

    A rerun keeps the palette, and leaves alone each output whose input and options are the same,
    unless `overwrite` is given. Stages of your own cannot be compared: change `version` when they
    change.
    """
    settings = Settings(**options)
    sources = [sources] if isinstance(sources, str | Path) else sources
    series = _Series(map(Path, sources), str(out), audio, settings, version, finished)
    series.run(reporter)
    return series.episodes


@dataclass
class _Work:
    episode: Episode
    job: Job
    made_from: str
    rescue: ExitStack
    """Saves the transcript elsewhere on a failure, if the record could not take it."""


class _Series:
    def __init__(
        self,
        sources: Iterable[Path],
        out: str,
        audio: str | Path | None,
        settings: Settings,
        version: str,
        finished: Callable[[Episode], None],
    ) -> None:
        self._settings, self._version, self._finished = settings, version, finished
        self._audio = str(audio) if audio else None
        if self._audio:
            naming.check_recordings(self._audio)
        names = naming.output_names(sources, out)
        self._embeddable = format_of(out).carries_fonts
        self._record = SeriesRecord(naming.output_folder(out))
        # On a second run, *.srt also matches what the first one wrote beside the inputs.
        ours = {os.path.realpath(name) for name in names.values() if self._record.done(Path(name))}
        self.episodes = [
            Episode(source, name)
            for source, name in names.items()
            if os.path.realpath(source) not in ours
        ]
        settings.check([*names, *names.values()])
        self._start = self._record.palette() | settings.house_style.palette

    def run(self, reporter: Reporter) -> None:
        settings = self._settings
        # A misspelt font is one wrong call, and not a failure of each episode.
        settings.palette_for([], {}, embeddable=self._embeddable)
        works: list[_Work] = []
        with ExitStack() as unfinished:
            with keeping_models():
                for episode in self.episodes:
                    rescue = unfinished.enter_context(ExitStack())
                    with self._attempt(episode, rescue):
                        if work := self._begin(episode, rescue, _Named(reporter, episode)):
                            self._judge(work)
                            works.append(work)
                        else:
                            self._finished(episode)
            cues = [work.job.cues for work in works]
            palette = settings.palette_for(cues, self._start, embeddable=self._embeddable)
            if works:
                # A font that this run cannot use stays on record for one that can.
                pins = as_palette(settings.fonts or {})
                self._record.keep_palette(merged(pins, self._start, palette))
            for work in works:
                with self._attempt(work.episode, work.rescue):
                    self._write(work, palette)
                    self._finished(work.episode)
        if palette:
            looks = {work.job.remembered for work in works}
            settings.write_style(palette, looks.pop() if len(looks) == 1 else Look())

    @contextmanager
    def _attempt(self, episode: Episode, rescue: ExitStack) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            rescue.__exit__(type(error), error, error.__traceback__)
            episode.error = error
            self._finished(episode)

    def _begin(self, episode: Episode, rescue: ExitStack, reporter: Reporter) -> _Work | None:
        """None if there is nothing to do."""
        settings, source, audio = self._settings, require_file(episode.source), None
        if self._audio and is_subtitles(source):
            audio = naming.recording_for(source, self._audio, (e.out for e in self.episodes))
        made_from = checksum(_identity(source), audio and _identity(audio), self._options())
        if not settings.overwrite and self._is_done(episode.out, made_from):
            return None
        inputs = (each.source for each in self.episodes)
        job = Job(source, episode.out, audio, settings, reporter, inputs)
        return _Work(episode, job, made_from, rescue)

    def _is_done(self, out: str, made_from: str) -> bool:
        """An output that was edited since is done too, and so is left as it is."""
        done, wanted = self._record.done(Path(out)), self._settings.house_style.palette
        if not done or done.made_from != made_from or not is_whole(out):
            return False
        pinned = as_palette(self._settings.fonts or {})
        named = (
            (used, wanted.get(role, []))
            for role, used in done.palette.items()
            if role not in pinned
        )
        return all(used[: len(names)] == names[: len(used)] for used, names in named)

    def _options(self) -> object:
        settings = self._settings
        return (
            self._version,
            settings.listen,
            settings.language,
            settings.encoding,
            settings.whole_look.settings(),
            sorted(as_palette(settings.fonts or {}).items()),
            settings.sensitivity,
            settings.every_cue,
            settings.method,
            settings.vocabulary,
        )

    def _judge(self, work: _Work) -> None:
        settings, job = self._settings, work.job
        # Cue files bring the fonts that they were styled with.
        self._start = header_of(job.cues).palette | self._start
        if not job.subtitled:
            source = _identity(work.episode.source)
            key = checksum(source, self._version, settings.language, settings.vocabulary)
            words = None if settings.overwrite else self._record.words(key)
            if words is None:
                words = list(job.transcribe())
                try:
                    self._record.keep_words(key, words)
                except WriteError:
                    work.rescue.enter_context(job.keeping_transcript())
            job.cut(words)
        job.style(self._start)

    def _write(self, work: _Work, palette: Palette) -> None:
        work.job.restyle(palette)
        work.episode.captions = work.job.write()
        used = {role: palette.get(role, []) for role in palette_of(work.job.cues)}
        self._record.keep_done(Path(work.episode.out), Done(work.made_from, used))
        work.rescue.close()


def _identity(path: Path) -> str:
    """Subtitles are known by their content. A recording is too large to read for that."""
    if is_subtitles(path):
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    status = require_file(path).stat()
    return f"{path.name} {status.st_size} {status.st_mtime_ns}"


class _Named(Reporter):
    """Says which episode is meant. An episode is styled twice, and warns once."""

    def __init__(self, reporter: Reporter, episode: Episode) -> None:
        self._reporter, self._source = reporter, episode.source
        self._said: set[str] = set()

    def note(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            self._reporter.note(about(self._source, message))

    def stage(self, name: str) -> Progress:
        return self._reporter.stage(f"{self._source.name}: {name}")


def about(source: Path, message: str) -> str:
    return message if message.startswith(str(source)) else f"{source}: {message}"
