import os
import subprocess
import sys


def test_running_a_model_leaves_no_telemetry(tmp_path):
    """ONNX Runtime would keep a device id and a queue of events under the home folder."""
    environment = os.environ | {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    environment.pop("ORT_DISABLE_TELEMETRY", None)
    command = [sys.executable, "-m", "fontsearch", "wrap"]
    done = subprocess.run(command, input=b"Hello there.", env=environment, capture_output=True)
    assert done.stdout.strip() == b"Hello there."
    assert not list(tmp_path.rglob("*onnxruntime*"))
