"""Where an output goes: its kind, what it may replace, and writing several files as one."""

import os
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from fontsearch import outputs
from fontsearch.captions.media import require_ffmpeg
from fontsearch.captions.output.watchdog import Watchdog, watchdog
from fontsearch.errors import FontsearchError, UsageError

FOLDER = "folder"
VIDEO = (".mkv", ".mp4", ".mov")
KINDS = (".ass", *VIDEO, ".vtt", ".srt", ".json")
CARRY_FONTS = (".ass", ".mkv", ".vtt")
TIMING_LIST = "timing.json"


# Not read as JSON, so that a list that was broken by an edit still tells which images it had.
_LISTED_IMAGE = re.compile(r'"image":\s*"(\d{4,}\.png)"')


def image_names(count: int) -> list[str]:
    digits = max(4, len(str(count)))
    return [f"{number:0{digits}}.png" for number in range(1, count + 1)]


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
        self.path, self.kind = Path(out), _kind(out)
        self._inputs = list(filter(os.path.exists, inputs))
        self._overwrite, self._source, self._corrected = overwrite, source, corrected
        folder, files = self.path.parent, [self.path]
        if self.kind == FOLDER:
            folder = self.path
            files = [folder / name for name in (TIMING_LIST, *image_names(most_cues))]
        elif self.kind == ".vtt":
            files.append(self.path.with_suffix(".css"))
            _check_writable(self.path.with_suffix(".fonts"), self.path)
        _check_writable(folder, self.path)
        self._check([*files, *self._earlier_companions()])
        if self.kind in VIDEO:
            require_ffmpeg(self.path)

    def _earlier_companions(self) -> list[Path]:
        """The images or fonts of an earlier output of this name, which this one takes over."""
        if self.kind == ".vtt":
            return [*self.path.with_suffix(".fonts").glob(f"Caption{'[0-9A-F]' * 8}.woff2")]
        if self.kind == FOLDER and (timing := self.path / TIMING_LIST).is_file():
            names = _LISTED_IMAGE.findall(timing.read_text("utf-8", "replace"))
            return [self.path / name for name in names]
        return []

    def _check(self, paths: Iterable[Path]) -> None:
        paths = list(dict.fromkeys(paths))
        for path in filter(os.path.exists, paths):
            for given in filter(path.samefile, self._inputs):
                raise UsageError(
                    f"{self.path}: would overwrite the input {given}; choose another name"
                )
        outputs.check_replaceable(paths, self._overwrite, self._source)

    @contextmanager
    def drafts(self) -> Iterator[tuple[Callable[[Path], Path], Watchdog]]:
        """Yield a function that gives each file's draft. All take their places at the end."""
        stale = set(self._earlier_companions())
        together = outputs.writing_together(
            self._overwrite, self._source, corrected=self._corrected
        )
        with watchdog() as dog, together as start_draft:

            def draft_of(path: Path) -> Path:
                for folder in reversed(path.parents):
                    if not folder.exists():
                        dog.remove_if_empty(folder)
                dog.remove_later(draft := start_draft(path))
                stale.discard(path)
                return draft

            yield draft_of, dog
            self._check(stale)
        for path in stale:
            path.unlink(missing_ok=True)

    def publish(self, files: Iterable[tuple[Path, bytes]]) -> None:
        """All are written in full before any takes its place, and the first given goes last."""
        with self.drafts() as (draft_of, _):
            for path, data in files:
                draft_of(path).write_bytes(data)


def _kind(out: str | Path) -> str:
    path, suffix = Path(out), Path(out).suffix.lower()
    if out in ("", "-"):
        raise UsageError(f"output {out!r}: is not a file's name; give one such as talk.ass")
    try:
        exists, is_folder = path.exists(), path.is_dir()
    except OSError as error:
        raise FontsearchError(
            f"{path}: cannot be written ({error.strerror}); choose another name"
        ) from error
    if str(out).endswith(("/", os.sep)) or not suffix or (is_folder and suffix not in KINDS):
        kind = FOLDER
    elif suffix in KINDS:
        kind = suffix
    else:
        raise UsageError(
            f"{path}: is not a kind of output; end the name in {', '.join(KINDS)}, "
            "or in / for a folder of PNGs"
        )
    if exists and is_folder != (kind == FOLDER):
        raise UsageError(f"{path}: is a {'folder' if is_folder else 'file'}; choose another name")
    if kind == ".vtt" and re.search(r"[\ud800-\udfff]", path.name):
        raise UsageError(f"{path}: is not named in UTF-8, as a web page needs; choose another name")
    return kind


def _check_writable(folder: Path, out: Path) -> None:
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
