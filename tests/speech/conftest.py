import wave

import numpy as np
import pytest

from fontsearch.speech.audio import RATE, Recording


@pytest.fixture
def wav(tmp_path):
    """`wav(part, ...)` joins arrays of samples into a file, and gives its path and their edges."""

    def write(*parts, name="sound.wav"):
        with wave.open(str(tmp_path / name), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes((np.concatenate(parts) * 32767).astype("<i2").tobytes())
        return tmp_path / name, np.cumsum([0, *map(len, parts)]) / RATE

    return write


@pytest.fixture(scope="session")
def voices(shared):
    """`voices("emodb/03a01*")` gives the samples of the clips that match."""
    return lambda pattern: [
        np.concatenate(list(Recording(path).blocks()))
        for path in sorted((shared / "speech-emotion").glob(f"{pattern}.opus"))
    ]
