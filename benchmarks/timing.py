"""What the benchmarks share: timing commands, calls and servers, and printing rows."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

FONTSEARCH = [sys.executable, "-m", "fontsearch"]


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    @property
    def cells(self) -> tuple[str, str]:
        return duration(self.seconds), f"{self.megabytes:,.0f} MB"


# A child's peak memory starts from that of whatever forked it, so a small go-between forks it.
_GO_BETWEEN = """
import resource, subprocess, sys, time
start = time.perf_counter()
code = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(code, time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss)
"""


def attempt(
    command: Sequence[object], home: object = None, processor: bool = False
) -> tuple[Cost, int, str]:
    """A fresh process's cost by the clock or in processor time, its exit code and its errors."""
    environment = os.environ | ({"FONTSEARCH_HOME": str(home)} if home else {})
    wrapped = [sys.executable, "-c", _GO_BETWEEN, *map(str, command)]
    done = subprocess.run(wrapped, env=environment, capture_output=True, text=True, check=True)
    code, elapsed, busy, peak = map(float, done.stdout.split())
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(busy if processor else elapsed, megabytes), int(code), done.stderr


def run(command: Sequence[object], home: object = None, processor: bool = False) -> Cost:
    """The cost of a fresh process, which must succeed."""
    cost, code, errors = attempt(command, home, processor)
    if code:
        raise RuntimeError(errors)
    return cost


def inside(pid: int, work: Callable[[], object], processor: bool = False) -> Cost:
    """The time of `work`, and the peak memory meanwhile of the running process that does it.

    Only Linux lets one process read another's clock and reset its peak.
    """
    clock = ~pid << 3 | 2 if processor else time.CLOCK_MONOTONIC  # As clock_getcpuclockid does.
    Path(f"/proc/{pid}/clear_refs").write_text("5")
    start = time.clock_gettime(clock)
    work()
    seconds = time.clock_gettime(clock) - start
    [kilobytes] = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return Cost(seconds, int(kilobytes) / 2**10)


def settled(measure: Callable[[], Cost]) -> Cost:
    """The median of as many runs as start within a third of a second, and of 15 at most."""
    costs, start = [measure()], time.perf_counter()
    start -= costs[0].seconds
    while len(costs) < 15 and time.perf_counter() - start < 1 / 3:
        costs.append(measure())
    return Cost(*map(median, zip(*costs, strict=True)))


@contextmanager
def server(*arguments: object, **environment: object) -> Iterator[tuple[str, int]]:
    """The address and process id of `fontsearch serve` on a free loopback port."""
    command = [*FONTSEARCH, "serve", "--port", "0", "--no-open", *map(str, arguments)]
    variables = os.environ | {name: str(value) for name, value in environment.items()}
    with subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, text=True) as process:
        try:
            found = re.search(r"http://[^/]+", process.stdout.readline() if process.stdout else "")
            if not found:
                sys.exit("the server did not start")
            yield found[0], process.pid
        finally:
            process.terminate()


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.5 else f"{seconds * 1000:.3g} ms"


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")
