"""Map HDR video to ordinary range, by a colour table that any build of ffmpeg can apply.

ffmpeg's own `tonemap` needs zimg, which many builds lack. The curves are those of ITU-R BT.2100.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Colours = NDArray[np.float64]

_STEPS = 33
# ITU-R BT.2408 puts white paper at 203 cd/m². Above half of that, light is compressed.
_PAPER_WHITE, _KNEE = 203, 0.5
_LUMINANCE = np.array([0.2627, 0.6780, 0.0593])
_BT2020_TO_BT709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]]
)


def _pq(signal: Colours) -> Colours:
    root = signal ** (32 / 2523)
    linear = np.maximum(root - 107 / 128, 0) / (2413 / 128 - 2392 / 128 * root)
    return 10_000 * linear ** (16384 / 2610)


def _hlg(signal: Colours) -> Colours:
    """As a display of 1,000 cd/m² shows it."""
    bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
    scene = np.where(signal <= 0.5, signal**2 / 3, bright)
    luminance: Colours = scene @ _LUMINANCE
    return 1000 * luminance[:, None] ** 0.2 * scene


# From signal to cd/m², under ffmpeg's names for the transfer functions.
HDR_TRANSFERS: dict[str, Callable[[Colours], Colours]] = {"smpte2084": _pq, "arib-std-b67": _hlg}


def colour_table(transfer: str) -> bytes:
    """A .cube file from HDR in BT.2020 to BT.709."""
    signal = np.indices((_STEPS,) * 3).reshape(3, -1)[::-1].T / (_STEPS - 1)
    light = np.maximum(HDR_TRANSFERS[transfer](signal) @ _BT2020_TO_BT709.T, 0) / _PAPER_WHITE
    # All three channels are dimmed alike, which keeps the hue.
    peak = np.maximum(light.max(axis=1, keepdims=True), _KNEE)
    excess = (peak - _KNEE) / (1 - _KNEE)
    shown = light * (_KNEE + (1 - _KNEE) * excess / (1 + excess)) / peak
    rows = (f"{r:.5f} {g:.5f} {b:.5f}\n" for r, g, b in (shown ** (1 / 2.4)).tolist())
    return f"LUT_3D_SIZE {_STEPS}\n{''.join(rows)}".encode()
