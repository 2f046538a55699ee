"""Stop ffmpeg and remove drafts when a run ends, however it ends.

A process that gets SIGKILL can do nothing more. So this file is also run as a second process, which
is told of all that must not be left behind, and acts if its pipe closes. To start at once, it
imports only the standard library.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


class Watchdog:
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        self._pipe = process.stdin
        self.leftovers: list[tuple[str, str]] = []

    def remove_later(self, path: Path) -> None:
        """A file, or a folder with all that is in it. Say so before making it."""
        self._tell("all", str(path.absolute()))

    def remove_if_empty(self, folder: Path) -> None:
        self._tell("empty", str(folder.absolute()))

    @contextmanager
    def watching(self, pid: int) -> Iterator[None]:
        """Leave this when the process has ended, since its number may then be given to another."""
        self._tell("process", str(pid))
        try:
            yield
        finally:
            self._tell("process", "")

    def _tell(self, kind: str, value: str) -> None:
        self.leftovers.append((kind, value))
        if self._pipe:
            with suppress(OSError):  # The work can go on if someone has killed the watchdog.
                self._pipe.write(json.dumps([kind, value]).encode() + b"\n")


@contextmanager
def watchdog() -> Iterator[Watchdog]:
    with subprocess.Popen(
        [sys.executable, "-I", "-S", __file__],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        # Out of reach of what a terminal or `timeout` sends to the whole group.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    ) as process:
        dog = Watchdog(process)
        try:
            yield dog
        finally:
            _remove(dog.leftovers)
            process.kill()


def _remove(leftovers: list[tuple[str, str]]) -> None:
    for kind, value in reversed(leftovers):
        path = Path(value)
        with suppress(OSError):
            if kind == "empty":
                path.rmdir()
            elif kind == "all" and path.is_dir():
                shutil.rmtree(path)
            elif kind == "all":
                path.unlink()


def _watch() -> None:
    # A service manager sends this to every process of a job.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    leftovers = [json.loads(line) for line in sys.stdin if line.endswith("\n")]
    if pid := dict(leftovers).get("process"):
        with suppress(OSError):
            os.kill(int(pid), getattr(signal, "SIGKILL", signal.SIGTERM))
        # Windows removes no file that is open, and takes a moment to end a process.
        time.sleep(0.5 if os.name == "nt" else 0)
    _remove(leftovers)


if __name__ == "__main__":
    _watch()
