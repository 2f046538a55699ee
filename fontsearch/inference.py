"""Open a bundled ONNX model."""

from pathlib import Path
from typing import Any

from fontsearch.errors import FontsearchError


def open_model(path: Path) -> Any:
    """A session on one thread: callers share out whole inputs, which scales better."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    try:
        return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
    except Exception as error:  # The runtime's errors share no narrower base.
        raise damaged_model(path) from error


def damaged_model(path: Path) -> FontsearchError:
    return FontsearchError(f"{path}: this model is missing or damaged; install fontsearch again")
