"""Choose how long a live line waits before it is settled: python -m training.live DATA CACHE

Whisper hears each talk once, with every line left open for as long as it may be, and its passes are
kept in CACHE. Each choice of waits is then played over those passes. The choice that agrees best
with `caption`, within the delays allowed, is written to fontsearch/data/live.json.
"""

import re
import tempfile
import wave
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import product
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import typer

from fontsearch.captions.cue import Cue
from fontsearch.captions.look import Look
from fontsearch.live.lines import WAITS_FILE, Lines, Waits
from fontsearch.speech import WhisperTranscriber, Word
from fontsearch.speech.audio import RATE, Recording, Samples
from fontsearch.speech.short_whisper import ShortWhisper
from fontsearch.speech.streaming import Heard, Recogniser
from fontsearch.storage import write_bytes

# Recordings in natural-speech/, and the seconds taken of them. The benchmark has other speakers.
TALKS = {"librispeech-test/*": 130, "ami/trn0[036]": 90}
CHOICES = [
    Waits(agreed, round(agreed + more, 1), silent)
    for agreed, more, silent in product((0.4, 0.6, 0.8, 1.0), (0, 0.4, 0.8), (0.4, 0.6))
]
# The seconds of a pass of whisper-base on two cores, rounded up.
PASS = 0.4
# The targets, less room for a slower machine and for other speakers.
MEDIAN_DELAY, LONG_DELAY = 0.95 * 1.5, 0.9 * 3.0


class Talk(msgspec.Struct):
    reference: list[str]
    passes: list[Heard]


class Outcome(NamedTuple):
    agreement: float
    median_delay: float
    long_delay: float


def joined(data: Path, pattern: str, seconds: float) -> Samples:
    """Whole clips, end to end. Every eleventh comes first, which takes the speakers in turn."""
    paths = sorted((data / "natural-speech").glob(f"{pattern}.opus"))
    clips: list[Samples] = []
    for path in (path for start in range(11) for path in paths[start::11]):
        if sum(map(len, clips)) < seconds * RATE:
            clips += Recording(path).blocks()
    return np.concatenate(clips)


def spelt(texts: Iterable[str]) -> list[str]:
    return re.findall(r"[\w']+", " ".join(texts).lower())


def captioned(samples: Samples, model: str, lang: str | None) -> list[str]:
    """The words that `caption` hears."""
    with tempfile.TemporaryDirectory() as folder:
        with wave.open(str(path := Path(folder, "talk.wav")), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes((samples.clip(-1, 1) * 32767).astype("<i2").tobytes())
        return spelt(["".join(word.text for word in WhisperTranscriber(model)(path, lang))])


def in_common(reference: list[str], heard: list[str]) -> int:
    blocks = SequenceMatcher(None, reference, heard, autojunk=False).get_matching_blocks()
    return sum(block.size for block in blocks)


def recorded(data: Path, cache: Path, pattern: str, seconds: float) -> Talk:
    path = cache / f"live-{re.sub(r'[^a-z0-9]', '', pattern)}-{seconds}.json"
    if not path.exists():
        samples, step = joined(data, pattern, seconds), round(PASS * RATE)
        recogniser = Recogniser(ShortWhisper(WhisperTranscriber(), "en"))
        padded = np.pad(samples, (0, 2 * RATE))
        passes = [recogniser.hear(padded[at : at + step]) for at in range(0, len(padded), step)]
        write_bytes(path, msgspec.json.encode(Talk(captioned(samples, "base", "en"), passes)))
    return msgspec.json.decode(path.read_bytes(), type=Talk)


def replayed(talk: Talk, waits: Waits) -> Iterator[tuple[float, Cue]]:
    """Each line, and when it is settled."""
    lines, older, given = Lines(Look(), waits), list[Word](), list[Word]()
    for heard in talk.passes:
        older += heard.settled
        words = _after(given[-3:], [*older[-30:], *heard.tentative])
        count = max(0, len(words) - len(heard.tentative))
        cues, _, used = lines.add(heard._replace(settled=words[:count], tentative=words[count:]))
        given += words[: count + used]
        yield from ((heard.now + PASS, cue) for cue in cues)


def _after(given: list[Word], words: list[Word]) -> list[Word]:
    """The words that follow those given. Whisper was not told of those, so they may differ."""

    def misfit(count: int) -> float:
        pairs = zip(given[::-1], words[:count][::-1], strict=False)
        alike = sum(spelt([a.text]) == spelt([b.text]) for a, b in pairs)
        return abs(words[count - 1].end - given[-1].end) - 0.3 * alike

    return words[min(range(1, len(words) + 1), key=misfit) :] if given and words else words


def tried(talks: list[Talk], waits: Waits) -> Outcome:
    same, total, delays = 0, 0, []
    for talk in talks:
        settled = list(replayed(talk, waits))
        heard = spelt(cue.text for _, cue in settled)
        same += 2 * in_common(talk.reference, heard)
        total += len(talk.reference) + len(heard)
        delays += [when - cue.end for when, cue in settled]
    outcome = Outcome(same / total, *np.percentile(delays, [50, 95]).tolist())
    print(waits, *(f"{name} {value:.3f}" for name, value in outcome._asdict().items()), flush=True)
    return outcome


def main(data: Path, cache: Path) -> None:
    talks = [recorded(data, cache, pattern, seconds) for pattern, seconds in TALKS.items()]
    agreements = {
        waits: outcome.agreement
        for waits in CHOICES
        if (outcome := tried(talks, waits)).median_delay <= MEDIAN_DELAY
        and outcome.long_delay <= LONG_DELAY
    }
    best = max(agreements, key=agreements.__getitem__)
    print("chosen:", best)
    write_bytes(WAITS_FILE, msgspec.json.encode(best) + b"\n")


if __name__ == "__main__":
    typer.run(main)
