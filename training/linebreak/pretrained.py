"""Cut a pretrained MiniLM down to the network's size: fewer layers, neurons and word pieces."""

import json
import re
from collections import Counter
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from fontsearch.languages.ja import DIGITS, LATIN
from fontsearch.linebreak.tokens import Tokenizer, parts
from training.linebreak.corpus import Passage
from training.linebreak.network import HIDDEN, INNER, RANK, Layer, Memory, Network

SOURCES = {
    "en": "sentence-transformers/all-MiniLM-L6-v2",
    "ja": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
_PIECES = 14_000
_JAPANESE = re.compile(r"[々ぁ-ヿ一-鿿]+")


def _candidates(lang: str, words: Counter[str]) -> dict[str, list[int]]:
    """Each usable piece, the frequent first, with the pretrained rows whose mean it starts as."""
    path = Path(hf_hub_download(SOURCES[lang], "tokenizer.json"))
    vocabulary = json.loads(path.read_text("utf-8"))["model"]["vocab"]
    if lang == "ja":
        rows = {piece: row for row, (piece, _) in enumerate(vocabulary)}
        found = {"": [rows["<unk>"]], LATIN: [rows[f"▁{LATIN}"]], DIGITS: [rows[DIGITS]]}
        return found | {
            piece: [row]
            for piece, row in rows.items()
            if _JAPANESE.fullmatch(piece) and b"?" not in piece.encode("shift_jis", "replace")
        }
    found = {"": [vocabulary["[UNK]"]]}
    found |= {
        piece: [row] for piece, row in vocabulary.items() if re.fullmatch("(##)?[ -~]", piece)
    }
    for word, count in words.most_common():
        stem, apostrophe, ending = word.partition("'")
        if count >= 5 and apostrophe and stem in vocabulary and ending in vocabulary:
            found[word] = [vocabulary[stem], vocabulary[ending]]
    return found | {
        piece: [row] for piece, row in vocabulary.items() if re.fullmatch("(##)?[a-z0-9]+", piece)
    }


def start(lang: str, passages: list[Passage]) -> tuple[Tokenizer, Network]:
    """The vocabulary that suits these passages, and a network with pretrained weights."""
    words = Counter(parts(unit.text)[1].lower() for item in passages for unit in item.units)
    candidates = _candidates(lang, words)
    full = Tokenizer(lang, list(candidates))
    uses = torch.zeros(len(candidates))
    rows = [token[0] for item in passages for unit in item.units for token in full(unit)]
    uses += torch.tensor(rows).bincount(minlength=len(candidates))
    wanted = uses > 1
    wanted[:200] = True
    kept = wanted.int().argsort(descending=True, stable=True)[:_PIECES].sort().values
    tokenizer = Tokenizer(lang, [full.pieces[row] for row in kept])

    weights = load_file(hf_hub_download(SOURCES[lang], "model.safetensors"))
    table = weights["embeddings.word_embeddings.weight"]
    vectors = torch.stack([table[candidates[piece]].mean(0) for piece in tokenizer.pieces])
    network = Network(lang, len(kept))
    sample = [
        token for item in passages[::7] for unit in item.units[:200] for token in tokenizer(unit)
    ]
    tokens = torch.tensor(sample[: min(len(sample), 4096) // 128 * 128]).reshape(-1, 128, 4)
    with torch.no_grad():
        _copy_embeddings(network, weights, vectors, (uses[kept] + 1).sqrt())
        x = network.norm(network.expand(network.pieces(tokens[..., 0])))
        for number, layer in enumerate(network.layers):
            assert isinstance(layer, Layer)
            prefix = f"encoder.layer.{number}."
            x = _copy_layer(layer, {k.removeprefix(prefix): v for k, v in weights.items()}, x)
    return tokenizer, network


def _copy(module: nn.Module, weights: dict[str, Tensor], *names: str) -> None:
    joined = {
        part: torch.cat([weights[f"{name}.{part}"] for name in names])
        for part in ("weight", "bias")
    }
    module.load_state_dict(joined)


def _copy_embeddings(
    network: Network, weights: dict[str, Tensor], vectors: Tensor, importance: Tensor
) -> None:
    """Keep the directions that matter most to frequent pieces, and one average position."""
    mean = importance @ vectors / importance.sum()
    centred = vectors - mean
    axes = torch.linalg.eigh(centred.T @ (centred * importance[:, None])).eigenvectors[:, -RANK:]
    position = weights["embeddings.position_embeddings.weight"][4:40].mean(0)
    offset = mean + position + weights["embeddings.token_type_embeddings.weight"][0]
    # The norm that follows ignores scale, so both languages can share one learning rate.
    scale = 0.06 / centred.std()
    network.pieces.weight.copy_(centred @ axes * scale)
    network.expand.load_state_dict({"weight": axes, "bias": offset * scale})
    _copy(network.norm, weights, "embeddings.LayerNorm")


def _copy_layer(layer: Layer, weights: dict[str, Tensor], x: Tensor) -> Tensor:
    """Keep the neurons that do most on the sample `x`, refitted to stand for the rest."""
    _copy(layer.project, weights, *(f"attention.self.{n}" for n in ("query", "key", "value")))
    _copy(layer.merge, weights, "attention.output.dense")
    _copy(layer.first_norm, weights, "attention.output.LayerNorm")
    _copy(layer.second_norm, weights, "output.LayerNorm")
    past = Memory.empty(len(x)).attended[0]
    seen: list[Tensor] = []
    with layer.first_norm.register_forward_hook(lambda _, __, output: seen.append(output)):
        layer(x, past)
    widen, bias = weights["intermediate.dense.weight"], weights["intermediate.dense.bias"]
    narrow = weights["output.dense.weight"]
    active = functional.gelu(seen[0].reshape(-1, HIDDEN) @ widen.T + bias)
    kept = (active.std(0) * narrow.norm(dim=0)).topk(INNER).indices
    centred = active - active.mean(0)
    few = centred[:, kept]
    lost = centred @ narrow.T - few @ narrow[:, kept].T
    refitted = (
        narrow[:, kept] + torch.linalg.solve(few.T @ few + 10 * torch.eye(INNER), few.T @ lost).T
    )
    offset = narrow @ active.mean(0) - refitted @ active.mean(0)[kept]
    layer.widen.load_state_dict({"weight": widen[kept], "bias": bias[kept]})
    layer.narrow.load_state_dict(
        {"weight": refitted, "bias": weights["output.dense.bias"] + offset}
    )
    output: Tensor = layer(x, past)[0]
    return output
