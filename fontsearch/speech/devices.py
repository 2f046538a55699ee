"""Where a speech model runs, and in which precision."""

import re
from typing import NamedTuple

from fontsearch.errors import UsageError

# Best first. Old graphics cards lack half precision, and some processors lack 8-bit products.
_COMPUTE_TYPES = {
    "cpu": ("int8_float32", "float32"),
    "cuda": ("float16", "int8_float32", "float32"),
}


class Device(NamedTuple):
    kind: str = "cpu"
    number: int = 0

    @classmethod
    def named(cls, name: str) -> "Device":
        """The device called "cpu", "cuda", "cuda:1" or "auto", if this machine has it."""
        from ctranslate2 import get_cuda_device_count

        found = re.fullmatch(r"cpu|auto|cuda(?::(\d{1,4}))?", name.strip().lower())
        if not found:
            raise UsageError(f"device {name!r}: is not known; choose cpu, cuda, cuda:N or auto")
        if found[0] == "cpu":
            return cls()
        cards, number = get_cuda_device_count(), int(found[1] or 0)
        if number < cards:
            return cls("cuda", number)
        if found[0] == "auto":
            return cls()
        if cards:
            raise UsageError(f"device {name!r}: is not here; the last one is cuda:{cards - 1}")
        raise UsageError(
            f"device {name!r}: no NVIDIA card with a working CUDA driver was found; use cpu or auto"
        )

    @property
    def compute_type(self) -> str:
        from ctranslate2 import get_supported_compute_types

        supported = get_supported_compute_types(self.kind, self.number)
        return next(name for name in _COMPUTE_TYPES[self.kind] if name in supported)


CPU = Device()
