"""Tell a few bad pages from a site that is down or has banned the crawl."""

from collections import defaultdict

from fontsearch.errors import FontsearchError

from .database import Failure
from .frontier import Task

# Nine of the 9,932 families of 2019 have no tags, so this many in a row is no accident.
IN_A_ROW = 10
# A crawl may run out of pages before that.
AT_THE_END = 3


class BanDetector:
    """Counted by kind of task, since the files come from another host than the pages."""

    def __init__(self) -> None:
        self._fresh: defaultdict[str, dict[int, Failure]] = defaultdict(dict)
        self._repeated: defaultdict[str, dict[int, Failure]] = defaultdict(dict)

    def answered(self, task: Task) -> None:
        # A slow answer does not excuse the refusal of requests that were sent after it.
        for runs in (self._fresh, self._repeated):
            runs[task.kind] = {
                turn: each for turn, each in runs[task.kind].items() if turn > task.turn
            }

    def refused(self, task: Task, failure: Failure, again: bool) -> None:
        # Pages that failed before are tried together, so a run of them must not stop the crawl.
        if not again:
            self._fresh[task.kind][task.turn] = failure
            _check(self._fresh, IN_A_ROW)
        elif failure.status in (401, 403, 429):
            self._repeated[task.kind][task.turn] = failure

    def conclude(self) -> None:
        _check(self._fresh, AT_THE_END)
        _check(self._repeated, IN_A_ROW)


def _check(runs: dict[str, dict[int, Failure]], enough: int) -> None:
    for kind, failures in runs.items():
        if len(failures) >= enough:
            last = failures[max(failures)]
            remedy = "--no-files" if kind == "file" else "a longer --delay"
            raise FontsearchError(
                f"{last.url}: {last.reason}, and {len(failures)} requests in a row "
                "have failed, so the site is down or has shut the crawl out; "
                f"run the same command later, perhaps with {remedy}"
            )
