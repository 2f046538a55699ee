"""Live captions' delays, beside the LocalAgreement policy on the same model.

python -m benchmarks.live DATA [--speech "librispeech-train/*"] [--seconds 400] [--real-time]

The clock advances by the CPU time of each step, all threads added up, and skips the waits. So a
busy machine changes little, and the figures are those of one core. `--real-time` uses the wall.
The waits were chosen on librispeech-test and ami/trn*, so other speakers are the fair test.
"""

import time
from collections.abc import Iterable, Iterator
from math import inf
from pathlib import Path
from typing import NamedTuple

import numpy as np
import typer
from faster_whisper import WhisperModel

from benchmarks.timing import heading, row
from fontsearch.captions.cue import Cue
from fontsearch.captions.look import Look
from fontsearch.captions.settings import Settings
from fontsearch.linebreak import wrap
from fontsearch.live.backlog import Backlog, Clock
from fontsearch.live.captioner import Captioner, follow
from fontsearch.live.lines import Lines, Waits, bundled_waits
from fontsearch.speech import WhisperTranscriber, Word
from fontsearch.speech.audio import RATE, Samples
from fontsearch.speech.models import find_model
from fontsearch.speech.streaming import Heard
from fontsearch.speech.weights import converted, threads
from training.live import captioned, in_common, joined, spelt


class CpuClock(Clock):
    def __init__(self) -> None:
        self._waited = 0.0

    def now(self) -> float:
        return time.process_time() + self._waited

    def sleep(self, seconds: float) -> None:
        self._waited += seconds


class Event(NamedTuple):
    time: float
    lines: list[Cue]
    shown_until: float
    """The end of the last word on screen, settled or not."""


def played(samples: Samples, clock: Clock) -> tuple[Backlog, float]:
    backlog, began = Backlog(clock, paced=True, capacity=np.inf), clock.now()
    backlog.put(samples)
    backlog.close()
    return backlog, began


def ours(samples: Samples, model: str, lang: str | None, clock: Clock) -> Iterator[Event]:
    captioner = Captioner.open(Settings(lang=lang), WhisperTranscriber(model))
    backlog, began = played(samples, clock)
    for settled, tentative in follow(backlog, captioner):
        cues = [line.cue for line in settled]
        shown = [*cues, *([tentative.cue] if tentative else [])]
        yield Event(clock.now() - began, cues, shown[-1].end if shown else 0)


def local_agreement(
    samples: Samples, model: str, lang: str | None, clock: Clock
) -> Iterator[Event]:
    """LocalAgreement-2 (Macháček et al. 2023), with chunks of at least a second, a buffer cut at a
    segment's end once it passes 15 s, and earlier words as the prompt. It is given greedy decoding,
    voice detection and our line breaker, and its unconfirmed words count as shown.
    """
    whisper = WhisperModel(
        str(converted(find_model(model))), compute_type="int8", cpu_threads=threads()
    )
    # No line is settled before all its words are confirmed.
    lines = Lines(Look(), Waits(agreed=inf, disputed=inf, silent=bundled_waits().silent))
    confirmed: list[Word] = []
    previous: list[Word] = []
    wrap("Load the model.", lang or "en")
    buffer, offset = np.zeros(0, np.float32), 0.0
    backlog, began = played(samples, clock)
    while (chunk := backlog.take(1.0, most=30)) is not None:
        buffer, offset = np.concatenate([buffer, chunk.samples]), offset + chunk.skipped
        prompt = "".join(word.text for word in confirmed if word.end <= offset)[-200:]
        options = {"beam_size": 1, "temperature": 0, "word_timestamps": True, "vad_filter": True}
        segments = list(whisper.transcribe(buffer, lang, initial_prompt=prompt, **options)[0])
        done = confirmed[-1].end if confirmed else 0
        words = [
            Word(offset + word.start, offset + word.end, word.word)
            for segment in segments
            for word in segment.words
            if offset + word.start > done - 0.1
        ]
        for size in range(min(5, len(words), len(confirmed)), 0, -1):
            if [w.text for w in confirmed[-size:]] == [w.text for w in words[:size]]:
                words = words[size:]
                break
        same = [a.text == b.text for a, b in zip(words, previous, strict=False)]
        count = [*same, False].index(False)
        confirmed += words[:count]
        previous, done = words[count:], confirmed[-1].end if confirmed else 0
        now = offset + len(buffer) / RATE
        cues = lines.add(Heard(words[:count], previous, now, 0, lang or "en")).settled
        yield Event(clock.now() - began, cues, words[-1].end if words else 0)
        ends = [segment.end for segment in segments[:-1] if offset + segment.end <= done]
        if len(buffer) > 15 * RATE and (cut := ends[-1] if ends else 0):
            buffer, offset = buffer[round(cut * RATE) :], offset + cut
        elif len(buffer) > 28 * RATE and done > offset:
            buffer, offset = buffer[round((done - offset) * RATE) :], done
    cues = lines.add(Heard(previous, [], inf, 0, lang or "en"), last=True).settled
    yield Event(clock.now() - began, cues, np.inf)


def report(name: str, events: Iterable[Event], reference: list[str], seconds: float) -> list[str]:
    began = time.process_time()
    events = list(events)
    share = (time.process_time() - began) / seconds
    settled = [(event.time, cue) for event in events for cue in event.lines]
    delays = [when - cue.end for when, cue in settled]
    # A word is shown once the text on screen reaches its middle, however it is spelt then.
    first = [
        next(e.time for e in events if e.shown_until >= (word.start + word.end) / 2) - word.start
        for _, cue in settled
        for word in cue.words
    ]
    heard = spelt(cue.text for _, cue in settled)
    same = in_common(reference, heard)
    times = np.median(first), np.median(delays), np.percentile(delays, 95)
    agreed = f"{same / len(reference):.1%}", f"{same / len(heard):.1%}"
    row(name, *(f"{each:.2f} s" for each in times), *agreed, len(settled), f"{share:.2f}")
    return [cue.text for _, cue in settled]


def main(
    data: Path,
    speech: str = "librispeech-train/*",
    seconds: float = 400,
    model: str = "base",
    lang: str = "en",
    real_time: bool = False,
    baseline: bool = True,
    show: bool = False,
) -> None:
    samples = joined(data, speech, seconds)
    reference = captioned(samples, model, lang or None)
    print(f"{len(samples) / RATE:.0f} s of {speech}; `caption` hears {len(reference)} words")
    heading(
        "Policy",
        "Word shown, from its start",
        "Line settled, from its end",
        "95th percentile",
        "Of `caption`'s words, found",
        "Of its words, in `caption`",
        "Lines",
        "CPU / sound",
    )
    policies = {"fontsearch": ours} | ({"LocalAgreement": local_agreement} if baseline else {})
    for name, policy in policies.items():
        events = policy(samples, model, lang or None, Clock() if real_time else CpuClock())
        lines = report(name, events, reference, len(samples) / RATE)
        if show:
            print(" / ".join(lines), " ".join(reference), sep="\n\n")


if __name__ == "__main__":
    typer.run(main)
