"""Show a command's warnings and progress on standard error."""

import sys
import time

from fontsearch.cli.console import note
from fontsearch.progress import Progress, Reporter

MOST_WARNINGS = 200


class TerminalReporter(Reporter):
    def __init__(self) -> None:
        self._warnings = 0

    def note(self, message: str) -> None:
        self._warnings += 1
        if self._warnings <= MOST_WARNINGS:
            note(f"warning: {message}")
        elif self._warnings == MOST_WARNINGS + 1:
            note("warning: there are more problems like these, which are not listed")

    def stage(self, name: str) -> Progress:
        """Silent for quick work. Then one line that updates, or in a log one every ten seconds."""
        live = sys.stderr.isatty()
        began = time.monotonic()
        due, shown = began + (0.5 if live else 2), False
        first: float | None = None

        def show(done: float, total: float) -> None:
            nonlocal due, shown, first
            # A crawl that carries on starts with part of its work done.
            first = done if first is None else first
            now, finished = time.monotonic(), 0 < total <= done
            if now < due and not (finished and shown):
                return
            due, shown = now + (0.2 if live else 10), not finished
            text = f"{name}: {min(done / total, 1):.0%}" if total else f"{name}..."
            if isinstance(total, int) and total:
                text += f" ({done:,} of {total:,})"
            if first < done < total:
                minutes, seconds = divmod(
                    round((now - began) * (total - done) / (done - first)), 60
                )
                text += f", {minutes}:{seconds:02} left"
            # The cursor goes back, so that an error or the next stage writes over the line.
            end = "\r" if live and not finished else "\n"
            print(text.ljust(60) if live else text, end=end, file=sys.stderr, flush=True)

        return show
