"""Packs: named arrays in one safetensors file, memory-mapped and checked for damage.

The safetensors library copies what it loads, so only writing goes through it.
"""

import mmap
import zlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from fontsearch.errors import FontsearchError
from fontsearch.storage import newest, replacing

Arrays = dict[str, NDArray[Any]]

_DTYPES = {
    "BOOL": "?", "U8": "u1", "I8": "i1", "U16": "<u2", "I16": "<i2", "U32": "<u4", "I32": "<i4",
    "U64": "<u8", "I64": "<i8", "F16": "<f2", "F32": "<f4", "F64": "<f8",
}  # fmt: skip


def write_pack(path: Path, kind: str, version: int, arrays: Mapping[str, NDArray[Any]]) -> None:
    with replacing(path, mapped=True) as draft:
        save_pack(draft, kind, version, arrays)


def save_pack(draft: Path, kind: str, version: int, arrays: Mapping[str, NDArray[Any]]) -> None:
    """Write straight to a file that nobody reads yet. Raises OSError."""
    from safetensors import SafetensorError
    from safetensors.numpy import save_file

    flat, metadata = _described(kind, version, arrays)
    # The library writes a file that only its owner can read, whatever the umask says.
    draft.touch()
    mode = draft.stat().st_mode
    try:
        save_file(flat, draft, metadata)
        draft.chmod(mode)
    except SafetensorError as error:
        raise OSError(str(error)) from error


def pack_bytes(kind: str, version: int, arrays: Mapping[str, NDArray[Any]]) -> bytes:
    from safetensors.numpy import save

    return save(*_described(kind, version, arrays))


def _described(
    kind: str, version: int, arrays: Mapping[str, NDArray[Any]]
) -> tuple[Arrays, dict[str, str]]:
    flat = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    about = {
        "kind": kind,
        "format": version,
        "crc32": {name: _checksum(array) for name, array in flat.items()},
        "shapes": {name: _shape_checksum(array) for name, array in flat.items()},
    }
    # One metadata key, because the library writes several in a random order.
    return flat, {"fontsearch": msgspec.json.encode(about).decode()}


def _shape_checksum(array: NDArray[Any]) -> int:
    return zlib.crc32(f"{array.dtype.str}{array.shape}".encode())


def _checksum(array: NDArray[Any]) -> int:
    return zlib.crc32(array.reshape(-1).view(np.uint8).data, _shape_checksum(array))


def _mapped(path: Path) -> mmap.mmap:
    while True:
        place = newest(path)
        try:
            with place.open("rb") as file:
                return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        except OSError:
            if newest(path) == place:  # Otherwise a writer moved it just now.
                raise


class Pack:
    """A pack opened for reading. It stays valid when its file is replaced."""

    repair: "Callable[[], Pack] | None" = None
    """Set where a pack can be made again: it gives the twin that answers for damaged parts."""

    def __init__(
        self, path: Path, kind: str, version: int, remedy: str, content: bytes | None = None
    ) -> None:
        """`remedy` tells the user what to do about damage, such as "install fontsearch again".

        Given its `content`, a pack leaves the file alone.
        """
        self.path, self._kind, self._remedy = path, kind, remedy
        try:
            self._bytes = _mapped(path) if content is None else content
            self._start = 8 + int.from_bytes(self._bytes[:8], "little")
            if self._start > len(self._bytes):
                raise self.damaged()
            self._header = msgspec.json.decode(self._bytes[8 : self._start])
            about = msgspec.json.decode(self._header.pop("__metadata__")["fontsearch"])
            self.format: int = about["format"]
            if self.format > version:
                raise FontsearchError(
                    f"{path}: this {kind} has format {self.format}, newer than this "
                    f"fontsearch reads ({version}); upgrade fontsearch"
                )
            self._checks: dict[str, int] = about["crc32"]
            self._shapes: dict[str, int] = dict(about.get("shapes", {}))
            end = max(entry["data_offsets"][1] for entry in self._header.values())
            whole = self._start + end == len(self._bytes) and set(self._checks) == set(self._header)
            if about["kind"] != kind or not whole:
                raise self.damaged()
        except OSError as error:
            raise FontsearchError(f"{path}: cannot be read ({error.strerror}); {remedy}") from error
        except (ValueError, LookupError, TypeError, AttributeError, msgspec.DecodeError) as error:
            raise self.damaged() from error

    def damaged(self) -> FontsearchError:
        return FontsearchError(f"{self.path}: this {self._kind} is damaged; {self._remedy}")

    def repaired(self) -> "Pack":
        """For a reader that has met damage: a sound twin, or else the error is raised."""
        if self.repair is None:
            raise self.damaged()
        return self.repair()

    def check(self) -> None:
        """Raise if any array is damaged."""
        for name in self._header:
            self[name]

    @property
    def checksum(self) -> int:
        """Of all its arrays, as they were written."""
        return zlib.crc32(msgspec.json.encode(self._checks))

    def __contains__(self, name: str) -> bool:
        return name in self._header

    def __getitem__(self, name: str) -> NDArray[Any]:
        """The array, checked in full (about a millisecond a megabyte), so keep the result."""
        array = self.unchecked(name)
        return array if _checksum(array) == self._checks[name] else self.repaired()[name]

    def unchecked(self, name: str) -> NDArray[Any]:
        """The array with no page touched, for large ones that are read a row at a time."""
        with suppress(ValueError, LookupError, TypeError):
            entry = self._header[name]
            start = self._start + entry["data_offsets"][0]
            array: NDArray[Any] = np.ndarray(
                entry["shape"], _DTYPES[entry["dtype"]], self._bytes, start
            )
            if self._shapes.get(name) in (None, _shape_checksum(array)):
                return array
        return self.repaired().unchecked(name)


def json_array(value: object) -> NDArray[np.uint8]:
    """`value` as an array for a pack; `msgspec.json.decode(array.data)` reads it back."""
    return np.frombuffer(msgspec.json.encode(value), np.uint8)


def blob_arrays(name: str, blobs: Iterable[bytes]) -> Arrays:
    """The arrays from which `Blobs(pack, name)` reads these byte strings back."""
    items = list(blobs)
    return {
        name: np.frombuffer(b"".join(items), np.uint8),
        f"{name}.starts": np.cumsum([0, *map(len, items)], dtype=np.int64),
        f"{name}.crc32": np.fromiter(map(zlib.crc32, items), np.uint32, len(items)),
    }


class Blobs:
    """A list of byte strings in a pack. Each is checked as it is read, so opening costs nothing."""

    def __init__(self, pack: Pack, name: str) -> None:
        self._pack, self._name = pack, name
        self._bytes = pack.unchecked(name).data
        self._starts = pack.unchecked(f"{name}.starts")
        self._checks = pack.unchecked(f"{name}.crc32")

    def __len__(self) -> int:
        return len(self._checks)

    def __getitem__(self, position: int) -> memoryview:
        check = self._checks.item(position)
        blob = self._bytes[self._starts.item(position) : self._starts.item(position + 1)]
        if zlib.crc32(blob) != check:
            return Blobs(self._pack.repaired(), self._name)[position]
        return blob
