"""Stream a media file's sound as 16 kHz mono, so that memory does not grow with its length."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import groupby
from pathlib import Path

import numpy as np

from fontsearch.errors import FontsearchError, MissingExtraError
from fontsearch.speech.downmix import RATE, Samples, downmix

try:
    import av
except ImportError as error:
    raise MissingExtraError("Listening to audio", "speech") from error

__all__ = ["RATE", "Recording", "Samples"]

# Timestamps that run further ahead of the samples than this mark a hole in the track.
_HOLE_SECONDS = 0.1
_LONGEST_HOLE_SECONDS = 3600


class Recording:
    """The main audio track of a file. Opening one checks that there is such a track."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._open() as container:
            if not container.streams.audio:
                raise FontsearchError(f"{path}: has no audio track; give a file with sound")
            self.seconds = (container.duration or 0) / av.time_base

    @contextmanager
    def _open(self) -> Iterator[av.container.InputContainer]:
        # A file's name is never taken for an address, and a playlist cannot name one.
        name, options = f"file:{self.path}", {"protocol_whitelist": "file"}
        try:
            with av.open(name, metadata_errors="ignore", container_options=options) as container:
                yield container
        except av.FFmpegError as error:
            raise FontsearchError(
                f"{self.path}: cannot be read as audio or video ({error.strerror}); check the file"
            ) from error

    def blocks(self) -> Iterator[Samples]:
        """The samples in order, with silence where the track starts late or has a hole."""
        for names, alike in groupby(self._channels(), lambda named: named[0]):
            yield from downmix((block for _, block in alike), names)

    def _channels(self) -> Iterator[tuple[list[str], Samples]]:
        """The channels' names, and blocks with a column for each."""
        position = 0
        with self._open() as container:
            origin = (container.start_time or 0) / av.time_base
            for frame in _resampled(self._frames(container)):
                names = [channel.name for channel in frame.layout.channels]
                hole = 0 if frame.time is None else frame.time - origin - position / RATE
                if _HOLE_SECONDS < hole < _LONGEST_HOLE_SECONDS:
                    for left in range(round(hole * RATE), 0, -RATE):
                        yield names, np.zeros((min(left, RATE), len(names)), np.float32)
                    position += round(hole * RATE)
                position += frame.samples
                columns = frame.to_ndarray().reshape(-1, len(names))
                yield names, np.divide(columns, 32768, dtype=np.float32)

    def _frames(self, container: av.container.InputContainer) -> Iterator[av.AudioFrame]:
        tracks = container.streams.audio
        default = av.stream.Disposition.default
        track = next((track for track in tracks if track.disposition & default), tracks[0])
        for packet in container.demux(track):
            # Players skip a damaged packet too.
            with suppress(av.InvalidDataError):
                yield from packet.decode()

    def clips(self, spans: Iterable[tuple[float, float]]) -> Iterator[Samples]:
        """The samples of each span of seconds. Spans come in order of start, and may overlap."""
        blocks = self.blocks()
        held, held_from = np.zeros(0, np.float32), 0
        for start, end in spans:
            first, last = max(0, round(start * RATE)), max(0, round(end * RATE))
            parts, reached = [held], held_from + len(held)
            while reached < last and (block := next(blocks, None)) is not None:
                if reached <= first:
                    parts, held_from = [], reached
                parts.append(block)
                reached += len(block)
            held = np.concatenate(parts)[first - held_from :]
            held_from = reached - len(held)
            yield held[: max(0, last - first)]


def _resampled(frames: Iterable[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    """A broadcast may change its rate or channels midway, and a resampler serves only one."""
    for _, alike in groupby(frames, lambda f: (f.format.name, f.layout.name, f.sample_rate)):
        resampler = av.AudioResampler("s16", rate=RATE)
        for frame in alike:
            yield from resampler.resample(frame)
        yield from resampler.resample(None)
