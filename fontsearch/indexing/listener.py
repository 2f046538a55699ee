"""How indexing tells its caller what is happening."""

import logging


class Listener:
    """Logs what was skipped, and ignores progress. Subclass it to show either."""

    def warn(self, message: str) -> None:
        logging.getLogger("fontsearch").warning(message)

    def progress(self, files_read: int, files: int) -> None:
        pass
