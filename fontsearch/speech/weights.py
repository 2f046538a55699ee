"""Fetch Whisper's published weights once, and keep them in the form that CTranslate2 runs.

CTranslate2's own converter needs torch; this one needs NumPy alone.
"""

import json
import os
import re
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import numpy as np
from safetensors import safe_open

from fontsearch.errors import FontsearchError, UsageError

_SIZES = ("tiny", "base", "small", "medium")
MODELS = (*_SIZES, "large-v2", "large-v3", "large-v3-turbo", *(f"{size}.en" for size in _SIZES))

Model = TypeVar("Model")

_FORMAT = 1
_FILES = ("model.safetensors", "config.json", "generation_config.json", "tokenizer.json")


def model_name(model: str) -> str:
    """The size alone: "base" for "base" or "openai/whisper-base"."""
    name = re.sub(r"^(openai/)?whisper-", "", model.strip().lower())
    if name not in MODELS:
        raise UsageError(f"{model}: is not a Whisper model; choose from {', '.join(MODELS)}")
    return name


def threads() -> int:
    """CTranslate2 takes four unless told, which is slow on fewer cores."""
    return 0 if "OMP_NUM_THREADS" in os.environ else min(8, os.cpu_count() or 1)


def converted(name: str, encoder_layers: int | None = None) -> Path:
    """The folder of a converted model; with `encoder_layers`, of only that much of its encoder."""
    from platformdirs import user_cache_path

    part = f"-encoder{encoder_layers}" if encoder_layers else ""
    folder = user_cache_path("fontsearch", appauthor=False) / f"whisper-v{_FORMAT}/{name}{part}"
    if not folder.is_dir():
        from filelock import FileLock

        source = _download(name)
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(folder.parent / "lock"), TemporaryDirectory(dir=folder.parent) as scratch:
                if not folder.is_dir():
                    (draft := Path(scratch, "model")).mkdir()
                    _convert(source, draft, encoder_layers)
                    draft.rename(folder)
        except OSError as error:
            raise FontsearchError(
                f"{folder}: cannot be written ({error.strerror}); "
                "check the folder and its free space"
            ) from error
    return folder


def load(reader: Callable[..., Model], folder: Path, **options: Any) -> Model:
    """Open a converted model on the CPU, with CTranslate2's class or faster-whisper's."""
    try:
        return reader(str(folder), "cpu", compute_type="int8", **options)
    except (RuntimeError, ValueError) as error:
        raise FontsearchError(
            f"{folder}: this speech model is damaged; delete the folder and run again"
        ) from error


def _download(name: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    repository = f"openai/whisper-{name}"
    try:
        for file in _FILES:
            cached = try_to_load_from_cache(repository, file)
            path = cached if isinstance(cached, str) else hf_hub_download(repository, file)
    # The hub's client raises its HTTP library's errors, which differ between its versions.
    except Exception as error:
        raise FontsearchError(
            f"{repository}: cannot be downloaded ({type(error).__name__}); the first use of a "
            "speech model needs the network and free disk space"
        ) from error
    return Path(path).parent


def _convert(source: Path, folder: Path, encoder_layers: int | None) -> None:
    from ctranslate2.specs import WhisperSpec
    from tokenizers import Tokenizer

    config = json.loads((source / "config.json").read_bytes())
    generation = json.loads((source / "generation_config.json").read_bytes())
    spec = WhisperSpec(
        encoder_layers or config["encoder_layers"],
        config["encoder_attention_heads"],
        1 if encoder_layers else config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    _Weights(source / "model.safetensors").fill(spec)

    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    tokens = [tokenizer.id_to_token(n) for n in range(tokenizer.get_vocab_size())]
    tokens += [f"<|{step * 0.02:.2f}|>" for step in range(config["vocab_size"] - len(tokens))]
    spec.register_vocabulary(tokens)
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.validate()
    spec.optimize(quantization="int8_float32")
    spec.save(str(folder))
    (folder / "tokenizer.json").write_bytes((source / "tokenizer.json").read_bytes())
    (folder / "preprocessor_config.json").write_text(
        json.dumps({"feature_size": config["num_mel_bins"]})
    )


class _Weights:
    def __init__(self, path: Path) -> None:
        self._path = path

    def _get(self, name: str) -> Any:
        # Whisper was trained in half precision, so this loses nothing and halves the memory.
        with safe_open(self._path, "numpy") as file:
            return file.get_tensor(f"model.{name}").astype(np.float16)

    def _linear(self, spec: Any, *names: str) -> None:
        """Several layers side by side. Whisper's key projections have no bias."""
        weights = [self._get(f"{name}.weight") for name in names]
        spec.weight = np.concatenate(weights)
        spec.bias = np.concatenate(
            [
                np.zeros(len(weight), np.float16) if "k_proj" in name else self._get(f"{name}.bias")
                for name, weight in zip(names, weights, strict=True)
            ]
        )

    def _norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self._get(f"{name}.weight"), self._get(f"{name}.bias")

    def _attention(self, spec: Any, name: str, *groups: str) -> None:
        self._norm(spec.layer_norm, f"{name}_layer_norm")
        for linear, group in zip(spec.linear, [*groups, "out"], strict=True):
            self._linear(linear, *(f"{name}.{part}_proj" for part in group.split()))

    def fill(self, spec: Any) -> None:
        self._linear(spec.encoder.conv1, "encoder.conv1")
        self._linear(spec.encoder.conv2, "encoder.conv2")
        spec.decoder.embeddings.weight = self._get("decoder.embed_tokens.weight")
        spec.decoder.projection.weight = spec.decoder.embeddings.weight
        for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
            stack.position_encodings.encodings = self._get(f"{side}.embed_positions.weight")
            self._norm(stack.layer_norm, f"{side}.layer_norm")
            for number, layer in enumerate(stack.layer):
                name = f"{side}.layers.{number}"
                self._attention(layer.self_attention, f"{name}.self_attn", "q k v")
                if side == "decoder":
                    self._attention(layer.attention, f"{name}.encoder_attn", "q", "k v")
                self._norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
                self._linear(layer.ffn.linear_0, f"{name}.fc1")
                self._linear(layer.ffn.linear_1, f"{name}.fc2")
