"""How long work tells its caller what is going on."""

import logging
from collections.abc import Callable

Progress = Callable[[float, float], None]
"""Called with the work done and the work in all, in any one unit. The total is 0 when unknown."""


def no_progress(done: float, total: float) -> None:
    """The `Progress` that shows nothing."""


class Reporter:
    """Logs notes as warnings and shows no progress. Subclass it to do otherwise."""

    def note(self, message: str) -> None:
        """Something that the user should know, though the work goes on."""
        logging.getLogger("fontsearch").warning(message)

    def stage(self, name: str) -> Progress:
        """A stage begins. The result hears how far it has come."""
        return no_progress


class _Silent(Reporter):
    def note(self, message: str) -> None:
        pass


LOGGED = Reporter()
SILENT = _Silent()
