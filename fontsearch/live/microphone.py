"""Sound from a microphone, through PortAudio."""

from collections.abc import Iterator
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

import av
import numpy as np

from fontsearch.errors import FontsearchError, MissingExtraError, UsageError
from fontsearch.live.streams import mixed
from fontsearch.speech.audio import RATE, Samples

_MUTE_SECONDS = 5
_LISTING = "see `fontsearch live --list-devices`"


class Input(NamedTuple):
    number: int
    name: str
    system: str
    default: bool


def _portaudio() -> Any:
    try:
        import sounddevice
    except ImportError as error:
        raise MissingExtraError("Listening to a microphone", "speech") from error
    except OSError as error:
        raise FontsearchError(
            "microphone: needs the PortAudio library; install it (libportaudio2 on Debian and "
            "Ubuntu), or use the Live view of `fontsearch serve`"
        ) from error
    return sounddevice


def inputs() -> list[Input]:
    audio = _portaudio()
    return [
        Input(
            number,
            device["name"],
            audio.query_hostapis(device["hostapi"])["name"],
            number == audio.default.device[0],
        )
        for number, device in enumerate(audio.query_devices())
        if device["max_input_channels"]
    ]


class Microphone:
    """`choice` is a device's number or part of its name. Without it, the system's default."""

    def __init__(self, choice: str = "") -> None:
        if not (found := inputs()):
            raise FontsearchError("microphone: none was found; plug one in, and allow its use")
        wanted = choice.strip().casefold()
        if wanted.isdecimal():
            found = [each for each in found if each.number == int(wanted)]
        else:
            found = [each for each in found if wanted in each.name.casefold()]
        if not found:
            raise UsageError(f"mic:{choice}: is not a microphone of this machine; {_LISTING}")
        self._input = max(found, key=lambda each: (each.name.casefold() == wanted, each.default))
        self.name = self._input.name
        self._closed = False

    def __iter__(self) -> Iterator[Samples]:
        return mixed(self._blocks())

    def close(self) -> None:
        self._closed = True

    def _blocks(self) -> Iterator[Samples]:
        audio = _portaudio()
        device = audio.query_devices(self._input.number)
        # Not every device can record at Whisper's rate, and a voice may be on the second channel.
        rate, channels = round(device["default_samplerate"]), min(2, device["max_input_channels"])
        layout = "stereo" if channels == 2 else "mono"
        resampler, arrived = av.AudioResampler("flt", layout, RATE), SimpleQueue[Samples]()
        try:
            with audio.InputStream(
                samplerate=rate,
                blocksize=rate // 20,
                device=self._input.number,
                channels=channels,
                dtype="float32",
                callback=lambda block, *_: arrived.put(block.copy()),
            ):
                while not self._closed:
                    block = arrived.get(timeout=_MUTE_SECONDS)
                    frame = av.AudioFrame.from_ndarray(block.reshape(1, -1), "flt", layout)
                    frame.sample_rate = rate
                    for each in resampler.resample(frame):
                        yield np.asarray(each.to_ndarray(), np.float32).reshape(-1, channels)
        except Empty as error:
            raise FontsearchError(f"{self.name}: has stopped; check its cable") from error
        except audio.PortAudioError as error:
            raise FontsearchError(
                f"{self.name}: cannot be recorded from ({error}); close what else uses it, "
                f"or {_LISTING}"
            ) from error
