"""Convert a Whisper model once, keep the result, and open it."""

import os
import struct
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from filelock import FileLock
from platformdirs import user_cache_path
from safetensors import SafetensorError

from fontsearch.errors import FontsearchError
from fontsearch.speech.conversion import complete, convert, is_complete
from fontsearch.speech.devices import CPU, Device
from fontsearch.speech.model_cache import kept
from fontsearch.speech.models import Model

Loaded = TypeVar("Loaded")

_FORMAT = 1


def threads() -> int:
    """CTranslate2 takes four unless told, which is slow on fewer cores."""
    return 0 if "OMP_NUM_THREADS" in os.environ else min(8, os.cpu_count() or 1)


def converted(model: Model, encoder_layers: int | None = None) -> Path:
    """A folder that CTranslate2 can run; with `encoder_layers`, only that much of the encoder."""
    folder = _cache() / (model.cache_name + (f"-encoder{encoder_layers}" if encoder_layers else ""))
    if folder.is_dir():
        return folder
    # The download is the long part, and needs no lock.
    source = model.weights()[0].parent
    try:
        if model.is_converted() and is_complete(model):
            return source
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.parent / "lock"), TemporaryDirectory(dir=folder.parent) as scratch:
            if not folder.is_dir():
                (draft := Path(scratch, "model")).mkdir()
                if model.is_converted():
                    complete(model, draft)
                else:
                    convert(model, draft, encoder_layers)
                draft.rename(folder)
    except OSError as error:
        raise FontsearchError(
            f"{model.name}: cannot be converted ({error}); "
            f"check its files, and the free space in {folder.parent}"
        ) from error
    except (LookupError, TypeError, ValueError, SafetensorError, struct.error) as error:
        raise FontsearchError(
            f"{model.name}: cannot be read as a Whisper model ({error}); "
            f"check that the files in {source} are whole"
        ) from error
    return folder


def load(
    reader: Callable[..., Loaded], folder: Path, device: Device = CPU, **options: Any
) -> Loaded:
    """Open a converted model, with CTranslate2's class or faster-whisper's."""
    # oneDNN would keep a compiled kernel for every length of sound, which grows all through a talk.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "0")
    try:
        return kept(
            (reader, folder, device, *options.items()),
            partial(
                reader,
                str(folder),
                device.kind,
                device_index=device.number,
                compute_type=device.compute_type,
                **options,
            ),
        )
    # The tokenizer's library raises a bare Exception.
    except Exception as error:
        raise failure(folder, device, error) from error


def failure(folder: Path, device: Device, error: Exception) -> FontsearchError:
    if device != CPU:
        remedy = "check the card's free memory and that CUDA 12 is installed, or use the cpu"
    elif folder.parent == _cache():
        remedy = "delete the folder and run again"
    else:
        remedy = "check that its files are whole"
    return FontsearchError(
        f"{folder}: this speech model failed on {device.kind} ({error}); {remedy}"
    )


def _cache() -> Path:
    return user_cache_path("fontsearch", appauthor=False) / f"whisper-v{_FORMAT}"
