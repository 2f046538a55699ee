"""What the benchmarks share: timing rivals in turn, running commands, and printing rows."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from statistics import median
from typing import NamedTuple

FONTSEARCH = [sys.executable, "-m", "fontsearch"]


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def race(rivals: Mapping[str, Callable[[], object]], rounds: int = 5) -> dict[str, float]:
    """Each one's median seconds. They take turns, so that a busy spell slows them all alike."""
    times: dict[str, list[float]] = {name: [] for name in rivals}
    for _ in range(rounds):
        for name, work in rivals.items():
            start = time.perf_counter()
            work()
            times[name].append(time.perf_counter() - start)
    return {name: median(each) for name, each in times.items()}


# A child's peak memory starts from that of whatever forked it, so a small go-between forks it.
_GO_BETWEEN = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def run(command: Sequence[object], home: object = None) -> Cost:
    """The wall time and peak memory of a fresh process."""
    environment = os.environ | ({"FONTSEARCH_HOME": str(home)} if home else {})
    wrapped = [sys.executable, "-c", _GO_BETWEEN, *map(str, command)]
    done = subprocess.run(wrapped, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)
    seconds, peak = map(float, done.stdout.split())
    return Cost(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10))


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.5 else f"{seconds * 1000:.3g} ms"


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")
