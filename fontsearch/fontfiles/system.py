"""Find the fonts that are installed on this machine."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from PIL.ImageFont import FreeTypeFont, Layout

from fontsearch.fontfiles.folders import font_paths
from fontsearch.fontfiles.opening import face_count, open_face

_MOST_PROBED = 12
_UNMAPPED = "\U0010fffe"  # No font has it, so it draws the missing-glyph box.


def system_folders() -> list[Path]:
    user, variable, platform = Path.home(), os.environ.get, sys.platform
    if platform == "darwin":
        return [Path("/System/Library/Fonts"), Path("/Library/Fonts"), user / "Library/Fonts"]
    if platform == "win32":
        local = Path(variable("LOCALAPPDATA") or user / "AppData/Local")
        return [Path(variable("WINDIR", "C:/Windows"), "Fonts"), local / "Microsoft/Windows/Fonts"]
    shared = (variable("XDG_DATA_DIRS") or "/usr/local/share:/usr/share").split(":")
    own = Path(variable("XDG_DATA_HOME") or user / ".local/share")
    return [*(Path(each, "fonts") for each in shared), own / "fonts", user / ".fonts"]


def installed_paths() -> Iterator[Path]:
    return (path.resolve() for folder in system_folders() for path in font_paths(folder))


def faces_with(characters: str) -> list[tuple[Path, int]]:
    """Files and face numbers that seem to have the characters. Fontconfig knows without a look."""
    if not (program := shutil.which("fc-list")):
        return list(_probed(characters[-_MOST_PROBED:]))
    charset = " ".join(f"{ord(char):x}" for char in characters)
    command = [program, "--format", r"%{index} %{file}\n", f":outline=true:charset={charset}"]
    listed = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL).stdout
    rows = (os.fsdecode(line).partition(" ") for line in listed.splitlines())
    # The upper bits number a variable font's instances.
    return sorted({(Path(path), int(face) & 0xFFFF) for face, _, path in rows if face.isdigit()})


def _probed(characters: str) -> Iterator[tuple[Path, int]]:
    for path in installed_paths():
        with suppress(OSError):
            for face in range(face_count(path)):
                font = open_face(path, face, 12, Layout.BASIC)
                if all(_has(font, char) for char in characters):
                    yield path, face


def _has(font: FreeTypeFont, char: str) -> bool:
    return bytes(font.getmask(char)) != bytes(font.getmask(_UNMAPPED))
