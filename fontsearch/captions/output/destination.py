"""Where an output goes: its format, what it may replace, and writing several files as one."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from fontsearch import outputs, storage
from fontsearch.captions.formats import BY_SUFFIX, FOLDER, WITHOUT_FFMPEG
from fontsearch.captions.formats.base import Format, Track
from fontsearch.captions.media import INSTALL_FFMPEG, FfmpegError, LackingError, has_ffmpeg
from fontsearch.captions.watchdog import watchdog
from fontsearch.errors import FontsearchError, UsageError


class Destination:
    """Checked when made, so that no long work is done for an output that cannot be written.

    `source` names where the cues come from, and `corrected` says that a person has worked on them.
    """

    def __init__(
        self,
        out: str | Path,
        inputs: Iterable[Path],
        *,
        most_cues: int,
        overwrite: bool,
        source: str,
        corrected: bool,
    ) -> None:
        self.path, self.format = Path(out), format_of(out)
        self._inputs = list(filter(os.path.exists, inputs))
        self._overwrite, self._source, self._corrected = overwrite, source, corrected
        if folder := self.format.companion_folder(self.path):
            check_writable(folder, self.path)
        check_writable(self.path if self.format is FOLDER else self.path.parent, self.path)
        files = [] if self.format is FOLDER else [self.path]
        files += self.format.companions(self.path, most_cues)
        self._check([*files, *self.format.earlier_companions(self.path)])

    def check_format(self, track: Track, *, trial: bool) -> None:
        with self._explaining():
            if self.format.needs_ffmpeg and not has_ffmpeg():
                raise LackingError("video needs ffmpeg and ffprobe, which are not on PATH")
            self.format.check(track, trial=trial)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except LackingError as error:
            raise FontsearchError(
                f"{self.path}: {error}; {INSTALL_FFMPEG}, or write {WITHOUT_FFMPEG}"
            ) from error
        except FfmpegError as error:
            raise FontsearchError(
                f"{self.path}: ffmpeg could not write it ({error}); check the recording and the "
                "free space, or choose another kind of output"
            ) from error

    def _check(self, paths: Iterable[Path]) -> None:
        paths = list(dict.fromkeys(paths))
        for path in filter(os.path.exists, paths):
            for given in filter(path.samefile, self._inputs):
                raise UsageError(
                    f"{self.path}: would overwrite the input {given}; choose another name"
                )
        outputs.check_replaceable(paths, self._overwrite, self._source)

    def write(self, track: Track) -> None:
        """All files are written in full, as drafts, before any takes its place."""
        stale = set(self.format.earlier_companions(self.path))
        together = outputs.writing_together(
            self._overwrite, self._source, corrected=self._corrected
        )
        with self._explaining(), watchdog() as dog, together as start_draft:

            def draft_of(path: Path) -> Path:
                for folder in reversed(path.parents):
                    if not folder.exists():
                        dog.remove_if_empty(folder)
                dog.remove_later(draft := start_draft(path))
                stale.discard(path)
                return draft

            self.format.write(track, draft_of, dog)
            self._check(stale)
        for path in stale:
            path.unlink(missing_ok=True)


def format_of(out: str | Path) -> Format:
    path, suffix = Path(out), Path(out).suffix.lower()
    if out in ("", "-"):
        raise UsageError(f"output {out!r}: is not a file's name; give one such as talk.ass")
    with storage.reporting(path, "choose another name"):
        exists, is_folder = path.exists(), path.is_dir()
    if str(out).endswith(("/", os.sep)) or not suffix or (is_folder and suffix not in BY_SUFFIX):
        found: Format = FOLDER
    elif suffix in BY_SUFFIX:
        found = BY_SUFFIX[suffix]
    else:
        raise UsageError(
            f"{path}: is not a kind of output; end the name in {', '.join(BY_SUFFIX)}, "
            f"or in / for {FOLDER.name}"
        )
    if exists and is_folder != (found is FOLDER):
        raise UsageError(f"{path}: is a {'folder' if is_folder else 'file'}; choose another name")
    return found


def is_whole(out: str | Path) -> bool:
    """Whether an output is there, with the images, fonts and style sheet that belong to it."""
    path, format = Path(out), format_of(out)
    return all(
        map(os.path.exists, [path, *format.companions(path, 0), *format.earlier_companions(path)])
    )


def check_writable(folder: Path, out: Path) -> None:
    folder = folder.absolute()
    nearest = next(each for each in (folder, *folder.parents) if os.path.lexists(each))
    try:
        # Permission bits say nothing of a full disk or a network share's own rules.
        with tempfile.TemporaryFile(dir=nearest, buffering=0) as trial:
            trial.write(bytes(8192))
    except OSError as error:
        raise FontsearchError(
            f"{out}: cannot be written in {nearest} ({error.strerror}); choose another folder"
        ) from error
