"""Where an output goes: its kind, what it may replace, and writing several files as one."""

import os
import re
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path

from fontsearch.captions.media import require_ffmpeg
from fontsearch.errors import FontsearchError, UsageError
from fontsearch.storage import replacing

FOLDER = "folder"
VIDEO = (".mkv", ".mp4", ".mov")
KINDS = (".ass", *VIDEO, ".vtt", ".srt", ".json")
CARRY_FONTS = (".ass", ".mkv", ".vtt")
TIMING_LIST = "timing.json"
SHEET_MARK = b"/* Caption styles, made by fontsearch. */"

_OUR_IMAGE = re.compile(r'"image":\s*"(\d{4,}\.png)"')
_OUR_FONT = re.compile(r"Caption[0-9A-F]{8}\.woff2")


class Destination:
    """Checked when made, so that no long work is done for an output that cannot be written."""

    def __init__(self, out: str | Path, inputs: Iterable[Path] = ()) -> None:
        self.path = path = Path(out)
        suffix = path.suffix.lower()
        if out in ("", "-"):
            raise UsageError(f"output {out!r}: is not a file's name; give one such as talk.ass")
        if (
            str(out).endswith(("/", os.sep))
            or not suffix
            or (path.is_dir() and suffix not in KINDS)
        ):
            self.kind = FOLDER
        elif suffix in KINDS:
            self.kind = suffix
        else:
            raise UsageError(
                f"{path}: is not a kind of output; end the name in {', '.join(KINDS)}, "
                "or in / for a folder of PNGs"
            )
        if path.exists() and path.is_dir() != (self.kind == FOLDER):
            raise UsageError(
                f"{path}: is a {'folder' if path.is_dir() else 'file'}; choose another name"
            )
        folder = path.absolute() if self.kind == FOLDER else path.absolute().parent
        folder = next(each for each in (folder, *folder.parents) if each.exists())
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise FontsearchError(f"{path}: cannot be written in {folder}; choose another folder")
        self.earlier = self._earlier_files()
        for given in inputs:
            if given.exists() and any(given.samefile(own) for own in self.earlier):
                raise UsageError(f"{path}: would overwrite the input {given}; choose another name")
        if self.kind in VIDEO:
            require_ffmpeg(path)

    def _earlier_files(self) -> list[Path]:
        """The files of an earlier output of this name, which are all that may be replaced."""
        files = [self.path]
        if self.kind == FOLDER:
            timing = self.path / TIMING_LIST
            listed = timing.read_text("utf-8", "replace") if timing.is_file() else ""
            files = [self.path / name for name in _OUR_IMAGE.findall(listed)]
            files += [timing] if files or re.search(r'"cues":\s*\[\s*\]', listed) else []
        elif self.kind == ".vtt":
            sheet = self.path.with_suffix(".css")
            if sheet.exists() and not sheet.read_bytes().startswith(SHEET_MARK):
                raise _in_the_way(sheet)
            fonts = self.path.with_suffix(".fonts").glob("*")
            files += [sheet, *(font for font in fonts if _OUR_FONT.fullmatch(font.name))]
        return [file for file in files if file.is_file()]

    def check_free(self, paths: Iterable[Path]) -> None:
        earlier = set(self.earlier)
        for path in paths:
            if path not in earlier and path.exists():
                raise _in_the_way(path)

    def publish(self, files: Iterable[tuple[Path, bytes]]) -> None:
        """All are written in full before any takes its place, and the first given goes last."""
        written, new_folders = set(), set()
        try:
            with ExitStack() as drafts:
                for path, data in files:
                    if not path.parent.exists():
                        new_folders.add(path.parent)
                    drafts.enter_context(replacing(path)).write_bytes(data)
                    written.add(path)
        except BaseException:
            for folder in new_folders:
                with suppress(OSError):
                    folder.rmdir()
            raise
        for stale in set(self.earlier) - written:
            stale.unlink(missing_ok=True)


def _in_the_way(path: Path) -> UsageError:
    return UsageError(
        f"{path}: is in the way, and fontsearch did not make it; move it or choose another --out"
    )
