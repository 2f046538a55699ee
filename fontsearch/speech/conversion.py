"""Put a Whisper model in the form that faster-whisper runs.

CTranslate2's own converter needs torch; this one needs NumPy alone.
"""

import json
import re
import shutil
import struct
from importlib import import_module
from itertools import product
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from safetensors import safe_open

from fontsearch.speech.models import MODELS, Model, Repository

# Published models by the size of their vocabulary. A fine-tuned one often comes with no tokenizer.
_TOKENIZERS = {51864: MODELS["tiny.en"], 51865: MODELS["base"], 51866: MODELS["turbo"]}


class _Decoder(NamedTuple):
    layers: int
    heads: int
    tokens: int

    def alignment_heads(self, given: list[list[int]] | None) -> list[list[int]]:
        """The heads that time the words: those given, or as in Whisper, the upper layers' all.

        A distilled model often lists its teacher's, and one that it lacks crashes CTranslate2.
        """
        if given and all(0 <= at < self.layers and 0 <= head < self.heads for at, head in given):
            return given
        return [*map(list, product(range(self.layers // 2, self.layers), range(self.heads)))]


def convert(model: Model, folder: Path, encoder_layers: int | None = None) -> None:
    """Write a model that has the layout of transformers."""
    from ctranslate2.specs import WhisperSpec

    config = model.settings()
    # Older models keep the settings for generation with the rest.
    config |= model.settings("generation_config.json")
    decoder = _Decoder(
        1 if encoder_layers else config["decoder_layers"],
        config["decoder_attention_heads"],
        config["vocab_size"],
    )
    spec = WhisperSpec(
        encoder_layers or config["encoder_layers"],
        config["encoder_attention_heads"],
        decoder.layers,
        decoder.heads,
    )
    _Weights(model.weights()).fill(spec)
    tokens = _copy_tokenizer(model, decoder, folder)
    spec.register_vocabulary(tokens)
    spec.config.suppress_ids = config.get("suppress_tokens") or []
    spec.config.suppress_ids_begin = config.get("begin_suppress_tokens") or []
    spec.config.alignment_heads = decoder.alignment_heads(config.get("alignment_heads"))
    spec.config.lang_ids = _language_ids(tokens)
    spec.validate()
    spec.optimize(quantization="int8_float32")
    spec.save(str(folder))
    (folder / "preprocessor_config.json").write_text(
        json.dumps({"feature_size": config["num_mel_bins"]})
    )


def is_complete(model: Model) -> bool:
    """Whether a model that has CTranslate2's layout can be run where it lies."""
    config, decoder = model.settings(), _read_decoder(model.need("model.bin"))
    _vocabulary(model)
    heads = config.get("alignment_heads")
    return bool(
        model.find("tokenizer.json")
        and heads == decoder.alignment_heads(heads)
        and (config.get("lang_ids") or decoder.tokens == min(_TOKENIZERS))
    )


def complete(model: Model, folder: Path) -> None:
    """Copy a model that has CTranslate2's layout, and add what it lacks."""
    config, decoder = model.settings(), _read_decoder(model.need("model.bin"))
    config["alignment_heads"] = decoder.alignment_heads(config.get("alignment_heads"))
    config["lang_ids"] = _language_ids(_copy_tokenizer(model, decoder, folder))
    (folder / "config.json").write_text(json.dumps(config))
    for file in (model.need("model.bin"), _vocabulary(model)):
        shutil.copyfile(file, folder / file.name)


def _vocabulary(model: Model) -> Path:
    return model.find("vocabulary.txt") or model.need("vocabulary.json")


def _copy_tokenizer(model: Model, decoder: _Decoder, folder: Path) -> list[str]:
    """Returns the vocabulary, with the timestamps that older tokenizers leave out."""
    from tokenizers import Tokenizer

    if not model.find("tokenizer.json") and decoder.tokens in _TOKENIZERS:
        model = Repository(_TOKENIZERS[decoder.tokens])
    content = model.need("tokenizer.json").read_bytes()
    tokenizer = Tokenizer.from_buffer(content)
    (folder / "tokenizer.json").write_bytes(content)
    tokens = [str(tokenizer.id_to_token(n)) for n in range(tokenizer.get_vocab_size())]
    return tokens + [f"<|{step * 0.02:.2f}|>" for step in range(decoder.tokens - len(tokens))]


def _language_ids(tokens: list[str]) -> list[int]:
    return [n for n, token in enumerate(tokens) if re.fullmatch(r"<\|[a-z]{2,3}\|>", token)]


def _read_decoder(path: Path) -> _Decoder:
    """CTranslate2 does not tell a model's shape, so it is read from the table in `model.bin`."""

    def number(file: BinaryIO, kind: str) -> int:
        return int(struct.unpack(f"<{kind}", file.read(struct.calcsize(kind)))[0])

    layers, heads, tokens = set(), 0, 0
    with path.open("rb") as file:
        number(file, "I")
        if file.read(number(file, "H")) != b"WhisperSpec\0":
            raise ValueError("model.bin is not a converted Whisper model")
        number(file, "I")
        for _ in range(number(file, "I")):
            name = file.read(number(file, "H"))[:-1].decode()
            shape = [number(file, "I") for _ in range(number(file, "B"))]
            number(file, "B")
            end = number(file, "I") + file.tell()
            if name == "decoder/num_heads":
                heads = number(file, "h")
            elif name == "decoder/embeddings/weight":
                tokens = shape[0]
            elif name.startswith("decoder/layer_") and name[14].isdigit():
                layers.add(name.split("/")[1])
            file.seek(end)
    return _Decoder(len(layers), heads, tokens)


class _Weights:
    def __init__(self, files: list[Path]) -> None:
        self._places: dict[str, tuple[Path, str]] = {}
        for path in files:
            with safe_open(path, "numpy") as file:
                self._places |= {key.removeprefix("model."): (path, key) for key in file.keys()}  # noqa: SIM118

    def _get(self, name: str) -> Any:
        if name not in self._places:
            raise ValueError(f"its weights lack {name}")
        path, key = self._places[name]
        with safe_open(path, "numpy") as file:
            kind = file.get_slice(key).get_dtype()
            if kind == "BF16":
                import_module("ml_dtypes")  # Teaches NumPy that type.
            elif kind not in ("F16", "F32"):
                raise ValueError(f"its weights are quantised to {kind}")
            # Whisper was trained in half precision, so this loses nothing and halves the memory.
            return file.get_tensor(key).astype(np.float16)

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
        # These two are nearly always tied, and then only one of them is saved.
        ends = ("decoder.embed_tokens.weight", "proj_out.weight")
        saved = [self._get(name) for name in [n for n in ends if n in self._places] or ends]
        spec.decoder.embeddings.weight, spec.decoder.projection.weight = saved[0], saved[-1]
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
