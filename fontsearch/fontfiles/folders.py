"""Find the font files under a folder."""

import os
import stat
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from fontsearch.fontfiles import archives
from fontsearch.progress import SILENT
from fontsearch.textfiles import Warn

_CONVERT = "convert to OTF or TTF, as FontForge does"
_UNREAD = {
    (".pfb", ".pfa"): f"Type 1 fonts cannot be read; {_CONVERT}",
    (".dfont", ".suit", ".eot"): f"old Mac and EOT fonts cannot be read; {_CONVERT}",
    (".bdf", ".pcf", ".pcf.gz", ".fon", ".otb"): "bitmap fonts have no outlines",
    (".rar", ".7z", ".sit"): "of archives, only zips are opened; unpack the others",
}


def is_readable_name(name: str) -> bool:
    """Whether the name is that of a font file or a zip."""
    return archives.is_font_name(name) or archives.is_zip_name(name)


def shown(path: Path | str) -> str:
    """The path as text that can be printed and stored, even if its bytes are not UTF-8."""
    return str(path).encode(errors="surrogateescape").decode(errors="replace")


def font_paths(folder: Path, warn: Warn = SILENT.note) -> Iterator[Path]:
    """The font files and zips anywhere under `folder`, in a steady order.

    Linked folders are followed, and each real folder is read once. `warn` hears of what is skipped.
    """

    def skip(path: Path | str, cause: str) -> None:
        warn(f"{shown(path)}: {cause}; left out")

    seen: set[str] = set()
    stems: set[str] = set()
    others: list[Path] = []
    # Links wait at the front and so come last, which lets a folder go by its own name.
    waiting = deque([folder])
    while waiting:
        parent = waiting.pop()
        real = os.path.realpath(parent)
        if real in seen:
            continue
        seen.add(real)
        try:
            paths = sorted(parent.iterdir())
        except OSError as error:
            skip(parent, f"cannot be read ({error.strerror})")
            continue
        inner = []
        for path in paths:
            try:
                mode = path.stat().st_mode
            except OSError as error:
                if is_readable_name(path.name) or not path.suffix:
                    skip(path, f"cannot be reached ({error.strerror})")
                continue
            if not stat.S_ISDIR(mode):
                if not is_readable_name(path.name):
                    others.append(path)
                elif stat.S_ISREG(mode):
                    stems.add(path.stem)
                    yield path
                else:
                    skip(path, "is not a plain file")
            elif not path.is_symlink():
                inner.append(path)
            elif any(each.resolve().is_relative_to(path.resolve()) for each in (parent, folder)):
                # Following it would take in everything beside the folder that was named.
                skip(path, "links to a folder that holds it")
            else:
                waiting.appendleft(path)
        waiting.extend(reversed(inner))
    # A font that is also there in a format that is read is not missed.
    missed = [path for path in others if path.stem not in stems and path.name[:2] != "._"]
    for suffixes, cause in _UNREAD.items():
        if found := [path for path in missed if path.name.lower().endswith(suffixes)]:
            more = f" and {len(found) - 1:,} more" if found[1:] else ""
            skip(f"{found[0]}{more}", cause)
