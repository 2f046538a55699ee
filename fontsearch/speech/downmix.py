"""Mix several channels into one without losing the speech in any of them.

A plain sum cancels a voice that one channel holds upside down, and buries a voice that shares a
file with a loud channel of something else. So the mix is chosen again every few seconds.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

RATE = 16_000
Samples = NDArray[np.float32]
Frames = NDArray[np.bool_]

_BLOCK = 8 * RATE
# Heard on each side of a block, so that a word which crosses its edge still counts.
_CONTEXT = RATE
_FADE = RATE // 50
# Films keep dialogue in the centre, and none in the low-frequency channel.
_SHARES = {"FC": 2.0, "LFE": 0.0, "LFE2": 0.0}
_SAME_CORRELATION = 0.99
_SILENT = 1e-8  # A power of -80 dB.
_SURE_SPEECH = 0.7
# The voice detector's frame, and how far it may be out about the edge of a word.
_FRAME, _NEAR_FRAMES = 512, 8
# Another mix must add several times the speech that it loses, or lose none and be 3 dB clearer.
_LOSS_WEIGHT, _CLEARER = 3, 2
_CLEAR_ENOUGH = 30


def downmix(blocks: Iterable[Samples], names: Sequence[str]) -> Iterator[Samples]:
    """Blocks have a column for each channel, and `names` are FFmpeg's for those, such as "FL"."""
    if len(names) == 1:
        yield from (block[:, 0] for block in blocks)
        return
    shares = np.array([_SHARES.get(name, 1.0) for name in names], np.float32)
    previous = None
    for heard, block in _with_context(blocks):
        weights = channel_weights(heard, shares)
        mixed = block @ weights
        if previous is not None:
            fade = np.linspace(1, 0, _FADE, dtype=np.float32)[: len(block)]
            mixed[:_FADE] += fade * (block[:_FADE] @ (previous - weights))
        previous = weights
        yield mixed


def _with_context(blocks: Iterable[Samples]) -> Iterator[tuple[Samples, Samples]]:
    """Long blocks, each first with the sound around it and then alone."""
    held: list[Samples] = []
    length = start = 0
    for block in chain(blocks, [None]):
        if block is not None:
            held.append(block)
            length += len(block)
        while length > start + (0 if block is None else _BLOCK + _CONTEXT):
            samples, end = np.concatenate(held), start + _BLOCK
            yield samples[: end + _CONTEXT], samples[start:end]
            held, start = [samples[end - _CONTEXT :]], _CONTEXT
            length = len(held[0])


def channel_weights(samples: Samples, shares: Samples) -> Samples:
    """The usual mix, unless another one keeps its speech and holds more, or holds it clearer."""
    covariance = np.cov(samples, rowvar=False, bias=True)
    sums, singles = _sums(covariance, shares), _singles(covariance)
    if not singles:
        return np.full(len(shares), 1 / len(shares), np.float32)
    mixes = [*sums, *singles]
    frames = samples[: len(samples) // _FRAME * _FRAME]
    if len(singles) == 1 or not len(frames):
        return mixes[0]
    spoken = [_speech(frames @ mix) for mix in mixes]
    if not (anywhere := np.any(spoken, axis=0)).any():
        return mixes[0]
    # Noise makes a pause sound like speech, but real speech is also heard in some channel alone.
    usual = spoken[0] & np.any(spoken[len(sums) :], axis=0)
    clarity = [_clarity(frames @ mix, anywhere) for mix in mixes]
    better = []
    for number, its in enumerate(spoken):
        gained, lost = _beyond(its, spoken[0]), _beyond(usual, its)
        clearer = not lost and clarity[number] > _CLEARER * clarity[0]
        if clearer or gained > _LOSS_WEIGHT * (lost + 1):
            better.append(number)
    return mixes[max(better, key=clarity.__getitem__, default=0)]


def _sums(covariance: NDArray[np.float64], shares: Samples) -> list[Samples]:
    """Audible mixes of all the channels, each as loud as the loudest at most; the usual first."""
    strongest = int(covariance.diagonal().argmax())
    loudest = covariance[strongest, strongest]
    # Each channel is turned the same way up as the loudest, and the first keeps its own way.
    signs = np.where(covariance[strongest] < 0, -1, 1).astype(np.float32)
    aligned = shares * signs * signs[0]
    if aligned @ covariance @ aligned > 2 * (shares @ covariance @ shares):
        sums = [aligned, shares]
    else:
        # Music that is in phase may hide a voice that is not.
        sums = [shares, shares * np.array([1, -1], np.float32)] if len(shares) == 2 else [shares]
    return [
        mix * min(1.0, float(loudest / power) ** 0.5)
        for mix in sums
        if (power := mix @ covariance @ mix) > _SILENT
    ]


def _singles(covariance: NDArray[np.float64]) -> list[Samples]:
    """The weights of each audible channel alone, less those that repeat an earlier one."""
    powers = covariance.diagonal()
    same = covariance**2 > _SAME_CORRELATION**2 * np.outer(powers, powers)
    kept: list[int] = []
    for channel in np.flatnonzero(powers > _SILENT).tolist():
        if not same[channel, kept].any():
            kept.append(channel)
    return list(np.eye(len(powers), dtype=np.float32)[kept])


def _speech(samples: Samples) -> Frames:
    from faster_whisper.vad import VadOptions, get_speech_timestamps

    options = VadOptions(threshold=_SURE_SPEECH, min_silence_duration_ms=100, speech_pad_ms=0)
    spoken = np.zeros(len(samples) // _FRAME, bool)
    for span in get_speech_timestamps(samples, options):
        spoken[span["start"] // _FRAME : span["end"] // _FRAME] = True
    return spoken


def _beyond(these: Frames, those: Frames) -> int:
    """How many of these frames of speech are not near any of those."""
    near = np.convolve(those, np.ones(2 * _NEAR_FRAMES + 1))[_NEAR_FRAMES:-_NEAR_FRAMES]
    return int((these & (near == 0)).sum())


def _clarity(samples: Samples, spoken: Frames) -> float:
    """The power during speech over that of the background, up to where more does not help."""
    powers = samples.reshape(-1, _FRAME).var(axis=1) + 1e-12
    return min(_CLEAR_ENOUGH, float(powers[spoken].mean() / np.percentile(powers, 20)))
