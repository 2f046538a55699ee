"""Sound from standard input or an address, through ffmpeg."""

import re
import struct
import subprocess
import time
from collections import deque
from collections.abc import Iterable, Iterator
from io import BufferedReader
from threading import Event, Thread
from typing import cast

import numpy as np

from fontsearch.captions.media import INSTALL_FFMPEG, has_ffmpeg
from fontsearch.errors import FontsearchError
from fontsearch.progress import Reporter
from fontsearch.speech.audio import RATE, Samples
from fontsearch.speech.downmix import channel_weights

_BLOCK = RATE // 20
_MIX_HEARS = 3 * RATE
_TIMEOUT_MICROSECONDS = "10000000"
_BETWEEN_TRIES, _FIRST_TRIES = 1.0, 3
_DURATION = re.compile(r"Duration: (\d+):(\d\d):(\d\d\.\d+)")
_ERROR = re.compile(r"\[(?:error|fatal)\] (.*)")
# Sun's AU format, which states its channels in a header of fixed form.
_HEADER = struct.Struct(">4sIIIII")


def is_address(source: str) -> bool:
    return bool(re.match(r"[a-z][a-z0-9+]+://", source, re.IGNORECASE))


def shown(address: str) -> str:
    """Without the password or query, where a stream's key may be."""
    return re.sub(r"(?<=//)[^/]*@", "", address).partition("?")[0]


def mixed(blocks: Iterable[Samples]) -> Iterator[Samples]:
    """Mono from a column for each channel. The mix is chosen by the past, so nothing waits."""
    held: list[Samples] = []
    weights, unweighed = None, 0
    for block in blocks:
        if block.shape[1] == 1:
            yield block[:, 0]
            continue
        held.append(block)
        unweighed += len(block)
        if weights is None or unweighed >= RATE // 2:
            held, unweighed = [np.concatenate(held)[-_MIX_HEARS:]], 0
            weights = channel_weights(held[0], np.ones(block.shape[1], np.float32))
        yield block @ weights


class Stream:
    """`source` is an address, a named pipe, or "-" for standard input.

    An address that drops is tried again for `patience` seconds.
    """

    def __init__(self, source: str, reporter: Reporter, patience: float = 60) -> None:
        self._source, self._reporter, self._patience = source, reporter, patience
        self.name = "standard input" if source == "-" else shown(source)
        self.is_segmented = is_address(source) and self.name.lower().endswith(".m3u8")
        """HLS comes several seconds at a time."""
        if not has_ffmpeg():
            raise FontsearchError(f"{self.name}: needs ffmpeg to be read; {INSTALL_FFMPEG}")
        self._process: subprocess.Popen[bytes] | None = None
        self._errors: deque[str] = deque(maxlen=1)
        self._duration: float | None = None
        self._closed = False

    def __iter__(self) -> Iterator[Samples]:
        seconds, failures, dropped = 0.0, 0, time.monotonic()
        while not self._closed:
            # A recording is taken up where it broke off, and a live stream where it is now.
            was_live = seconds and not self._duration
            for block in mixed(self._read(seconds if self._duration else 0)):
                if was_live and self._duration:
                    # It is over, and its address now gives what has been heard already.
                    return
                if failures and seconds:
                    self._reporter.note(f"{self.name}: is back")
                seconds, failures, dropped = seconds + len(block) / RATE, 0, time.monotonic()
                yield block
            cause = self._errors[0] if self._errors else "it ended"
            if not is_address(self._source):
                if not seconds and not self._closed:
                    raise FontsearchError(
                        f"{self.name}: holds no sound that can be read ({cause}); "
                        "send WAV, or another format that has a header"
                    )
                return
            if self._closed or (seconds and self._is_whole(seconds)):
                return
            failures += 1
            if not seconds and failures >= _FIRST_TRIES:
                raise FontsearchError(f"{self.name}: cannot be read ({cause}); check the address")
            if time.monotonic() - dropped >= self._patience:
                if self._patience or not seconds:
                    raise FontsearchError(
                        f"{self.name}: has given no sound for {self._patience:g} s ({cause}); "
                        "check the stream, or give a longer --retry"
                    )
                return
            if failures == 1 and seconds:
                self._reporter.note(f"{self.name}: dropped ({cause}); trying again")
            time.sleep(_BETWEEN_TRIES)

    def close(self) -> None:
        self._closed = True
        if self._process:
            self._process.kill()

    def _is_whole(self, seconds: float) -> bool:
        """A stated length may be only an estimate, so an end without an error counts too."""
        return self._duration is not None and (seconds > self._duration - 1 or not self._errors)

    def _read(self, start: float) -> Iterator[Samples]:
        if is_address(self._source):
            # By default ffmpeg starts three segments back, and would repeat them after a drop.
            newest = ["-live_start_index", "-1"] if self.is_segmented else []
            given = [*newest, "-rw_timeout", _TIMEOUT_MICROSECONDS, "-i", self._source]
        else:
            name = "pipe:0" if self._source == "-" else f"file:{self._source}"
            given = ["-protocol_whitelist", "file,pipe" if name != "pipe:0" else "pipe", "-i", name]
        command = [
            *("ffmpeg", "-nostdin", "-hide_banner", "-nostats", "-loglevel", "level+info"),
            # By default ffmpeg listens for five seconds before it gives anything.
            *("-analyzeduration", "200000", *given, *(("-ss", f"{start:.3f}") if start else ())),
            *("-vn", "-sn", "-dn", "-map_metadata", "-1", "-ar", str(RATE), "-c:a", "pcm_s16be"),
            *("-flush_packets", "1", "-f", "au", "pipe:1"),
        ]
        self._errors.clear()
        stdin = None if self._source == "-" else subprocess.DEVNULL
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdin=stdin, stdout=pipe, stderr=pipe) as self._process:
            opened = Event()
            log = Thread(target=self._log, args=[self._process.stderr, opened], daemon=True)
            log.start()
            try:
                opened.wait()
                yield from _blocks(cast(BufferedReader, self._process.stdout))
                self._process.wait()
            finally:
                self._process.kill()
                log.join()

    def _log(self, lines: Iterable[bytes], opened: Event) -> None:
        """`opened` is set once ffmpeg has described its input, or given up."""
        for line in (each.decode(errors="replace") for each in lines):
            if "Output #0" in line:
                opened.set()
            elif found := _DURATION.search(line):
                hours, minutes, seconds = map(float, found.groups())
                self._duration = (3600 * hours + 60 * minutes + seconds) or None
            elif found := _ERROR.search(line):
                cause = found[1].strip().replace(self._source + ": ", "").removeprefix("pipe:0: ")
                self._errors.append(re.sub(r"\w+://\S+", lambda url: shown(url[0]), cause))
        opened.set()


def _blocks(output: BufferedReader) -> Iterator[Samples]:
    if len(header := output.read(_HEADER.size)) < _HEADER.size:
        return
    _, offset, _, _, _, channels = _HEADER.unpack(header)
    output.read(offset - _HEADER.size)
    while frames := len(data := output.read(2 * channels * _BLOCK)) // (2 * channels):
        columns = np.frombuffer(data, ">i2", frames * channels).reshape(frames, channels)
        yield np.divide(columns, 32768, dtype=np.float32)
