"""Time line breaking beside the paper's way: python -m benchmarks.linebreak [DATA]

Needs the `train` extra for the baseline. Times are processor time on one thread.
"""

import re
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import torch
from transformers import BertConfig, BertModel

from fontsearch.languages.units import joined
from fontsearch.linebreak import LineBreaker, wrap
from training.linebreak.corpus import Talk, read_talks
from training.linebreak.scoring import units_of

HOUR = {"en": 10_000, "ja": 4_500}
"""Words or phrases in an hour of brisk speech."""


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def bert_times(lang: str, pieces: list[str]) -> list[float]:
    """BERT-base over the sentence so far at each boundary. Its weights do not affect its speed."""
    model, times, tokens = BertModel(BertConfig()).eval(), [], 2
    with torch.inference_mode():
        for piece in pieces:
            tokens += 1 if lang == "en" else 2
            times.append(seconds(partial(model, torch.ones(1, tokens, dtype=torch.int64))))
            tokens = 2 if re.search(r"([.?!。]|ます|です)\s*$", piece) else tokens
    return times[1:]


def memory_growth(lang: str, pieces: list[str], whole: bool) -> int:
    """Bytes gained over a second pass through text with no sentence end."""
    breaker, sizes = LineBreaker(lang, whole=whole), []
    text = re.sub("[.?!。]|ます|です", "", "".join(pieces))
    tracemalloc.start()
    for _ in range(2):
        breaker.feed(text)
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    return sizes[1] - sizes[0]


def measure(lang: str, talks: list[Talk]) -> None:
    units = (unit for talk in cycle(talks) for unit in units_of(talk, 30))
    pieces = [joined([unit]) + " " * (lang == "en") for unit in islice(units, HOUR[lang])]
    text = "".join(pieces)
    print(f"{lang}: first call {1000 * seconds(partial(wrap, text[:200], lang)):.0f} ms")
    breaker = LineBreaker(lang)
    ours = [seconds(partial(breaker.feed, piece)) for piece in pieces]
    theirs = bert_times(lang, pieces[:100])
    for name, times in (("a decision", ours), ("BERT-base afresh", theirs)):
        middle, tail = 1000 * np.percentile(times, [50, 99])
        print(f"  {name}: median {middle:.2f} ms, 99th percentile {tail:.2f} ms")
    print(f"  {np.mean(theirs) / np.mean(ours):.0f} times as fast as BERT-base")
    print(f"  an hour ({len(pieces)} units), a unit at a time: {sum(ours):.2f} s")
    cues = [text[start : start + (60 if lang == "en" else 30)] for start in range(0, 10_000, 10)]
    for whole in (False, True):
        name = "whole" if whole else "live"
        print(f"  an hour at once, {name}: {seconds(partial(wrap, text, lang, None, whole)):.2f} s")
        short = sum(seconds(partial(wrap, cue, lang, None, whole)) for cue in cues)
        print(f"  1,000 cues of {len(cues[0])} characters, {name}: {short:.2f} s")
        print(f"  memory growth, {name}: {memory_growth(lang, pieces[:3000], whole) / 1024:.0f} KB")
    start = time.perf_counter()
    command = [sys.executable, "-m", "fontsearch", "wrap"]
    subprocess.run(command, input=text.encode(), capture_output=True, check=True)
    print(f"  an hour through the command, wall clock: {time.perf_counter() - start:.2f} s")


if __name__ == "__main__":
    torch.set_num_threads(1)
    data = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[2] / "shared" / "data"
    for code in HOUR:
        measure(code, read_talks(data, code))
