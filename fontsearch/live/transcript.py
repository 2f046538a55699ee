"""Keep the talk in a file while it goes on."""

import os
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from threading import Event, Thread
from uuid import uuid4

from msgspec.structs import replace

from fontsearch.captions.cue import Cue
from fontsearch.captions.formats.base import Track
from fontsearch.captions.input.transcript import set_times
from fontsearch.captions.output.destination import Destination, format_of
from fontsearch.captions.output.writing import write_to
from fontsearch.captions.settings import Settings
from fontsearch.captions.styling import guidelines
from fontsearch.errors import FontsearchError, UsageError
from fontsearch.progress import SILENT, Reporter

_EVERY = 2.0
# A long talk is slow to write, and may take no more than this share of the time.
_SHARE = 0.2


def timed(cues: Sequence[Cue]) -> list[Cue]:
    """Copies that stay on screen for long enough to be read, as `caption` times them."""
    copies = [replace(cue) for cue in cues]
    set_times(copies, guidelines.gap(None), float("inf"))
    return copies


class Transcript:
    """Another thread replaces the whole file every few seconds, so a kill leaves it whole.

    `recording` is the file that is played. Any other talk cannot be heard again, so no later run
    replaces its file unasked.
    """

    def __init__(
        self, out: str, settings: Settings, recording: Path | None, reporter: Reporter
    ) -> None:
        self.format = format_of(out)
        if self.format.needs_ffmpeg or self.format.is_pictures:
            raise UsageError(
                f"{out}: cannot be written during a talk; keep it as .json, .srt, .vtt or .ass, "
                "and give that to `fontsearch caption` afterwards"
            )
        self._destination = Destination(
            out,
            [*filter(None, [recording]), *settings.style_files],
            most_cues=0,
            overwrite=settings.overwrite,
            source=os.path.realpath(recording) if recording else f"live {uuid4()}",
            corrected=recording is None,
        )
        self._settings, self._reporter = settings, reporter
        self._cues: list[Cue] = []
        self._written = 0
        self._closing = Event()
        self._thread = Thread(target=self._keep, daemon=True)

    def __enter__(self) -> "Transcript":
        self._thread.start()
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self._closing.set()
        self._thread.join()
        # A run that failed before its first word leaves an earlier file as it was.
        if len(self._cues) > self._written or not (self._cues or failure):
            self._write(self._reporter)

    def add(self, cues: Iterable[Cue]) -> None:
        self._cues += cues

    def _keep(self) -> None:
        wait, failing = _EVERY, False
        while not self._closing.wait(wait):
            began = time.thread_time()
            try:
                if len(self._cues) > self._written:
                    self._write(SILENT)
                failing = False
            except (FontsearchError, OSError) as error:
                if not failing:
                    self._reporter.note(f"{error}. The captions go on, and saving is tried again")
                failing = True
            wait = max(_EVERY, (time.thread_time() - began) / _SHARE)

    def _write(self, reporter: Reporter) -> None:
        cues, settings = timed(self._cues[:]), self._settings
        track = Track(self._destination.path, settings.whole_look, None, reporter, cues)
        write_to(self._destination, track, settings.open_index)
        self._written = len(cues)
