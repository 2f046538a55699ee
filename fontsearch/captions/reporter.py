"""How long work tells its caller what is going on."""

import logging

from fontsearch.speech import Progress, no_progress


class Reporter:
    """Logs notes as warnings and shows no progress. Subclass it to do otherwise."""

    def note(self, message: str) -> None:
        """Something that the user should know, though the work goes on."""
        logging.getLogger("fontsearch").warning(message)

    def stage(self, name: str) -> Progress:
        """A stage begins. The result is called with the work done and the work in all."""
        return no_progress


class _Silent(Reporter):
    def note(self, message: str) -> None:
        pass


LOGGED = Reporter()
SILENT = _Silent()
