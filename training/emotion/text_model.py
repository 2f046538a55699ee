"""The text model's tokenizer and network, and their export."""

from collections import Counter
from pathlib import Path
from typing import Any

import torch
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, processors
from transformers import AutoModel

from fontsearch.speech.text_model import HEADS, marked
from training.emotion.fitting import Classifier, predict

BASE = "sentence-transformers/all-MiniLM-L6-v2"
LAYERS, NEURONS, VOCABULARY, LONGEST = 4, 768, 15_500, 48


def make_tokenizer(tokens: list[str]) -> Tokenizer:
    """Commas and full stops are dropped: XED's neutral lines had their commas removed, so a model
    that saw them would score well there, and call any real sentence with a comma emotional."""
    ids = {token: number for number, token in enumerate(tokens)}
    tokenizer = Tokenizer(models.WordPiece(ids, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.Sequence(
        [
            normalizers.NFKC(),
            normalizers.BertNormalizer(lowercase=True),
            normalizers.Replace(Regex("[’`]"), "'"),
            normalizers.Replace(Regex(r"\.{2,}"), "…"),
            normalizers.Replace(Regex(r"[^a-z0-9'!?…^~\[\]]+"), " "),
        ]
    )
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.TemplateProcessing(
        "[CLS] $A", special_tokens=[("[CLS]", ids["[CLS]"])]
    )
    tokenizer.enable_truncation(LONGEST)
    return tokenizer


def kept_tokens(tokens: list[str], texts: list[str]) -> list[int]:
    """The special tokens, those that spell any word, and those that the lines use most."""
    encodings = make_tokenizer(tokens).encode_batch([marked(text) for text in texts])
    uses = Counter(number for encoding in encodings for number in encoding.ids)
    for number, token in enumerate(tokens):
        letters = token.removeprefix("##")
        if token in ("[PAD]", "[UNK]") or (len(letters) == 1 and letters.isascii()):
            uses[number] += 1000
    return sorted(sorted(range(len(tokens)), key=lambda number: -uses[number])[:VOCABULARY])


def student(kept: list[int], sample: list[list[int]]) -> Classifier:
    """The base model's first layers, with the kept tokens and the neurons that `sample` needs."""
    encoder = AutoModel.from_pretrained(
        BASE,
        num_hidden_layers=LAYERS,
        add_pooling_layer=False,
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
        attn_implementation="eager",
    )
    tables = encoder.embeddings
    for name, rows in (("word_embeddings", kept), ("position_embeddings", slice(LONGEST))):
        table = getattr(tables, name).weight[rows].detach()
        frozen = torch.nn.Embedding.from_pretrained(table)
        setattr(tables, name, frozen)
    model = Classifier(encoder)
    for layer in encoder.encoder.layer:
        _prune(layer, model, sample)
    return model


def _prune(layer: Any, model: Classifier, sample: list[list[int]]) -> None:
    """Keep the feed-forward neurons whose output varies most. The others' mean joins the bias."""
    seen: list[torch.Tensor] = []
    with layer.intermediate.register_forward_hook(lambda *call: seen.append(call[2].flatten(0, 1))):
        predict(model, sample)
    outputs = torch.cat(seen).float()
    up, down = layer.intermediate.dense, layer.output.dense
    order = (outputs.std(0) * down.weight.norm(dim=0)).argsort(descending=True)
    kept, dropped = order[:NEURONS], order[NEURONS:]
    with torch.no_grad():
        down.bias += down.weight[:, dropped] @ outputs.mean(0)[dropped]
        up.weight, up.bias = torch.nn.Parameter(up.weight[kept]), torch.nn.Parameter(up.bias[kept])
        down.weight = torch.nn.Parameter(down.weight[:, kept])


class Shipped(torch.nn.Module):
    """The classifier for batches of one length, which need no mask."""

    def __init__(self, classifier: Classifier) -> None:
        super().__init__()
        self.classifier = classifier

    def forward(self, ids: torch.Tensor) -> Any:
        encoder = self.classifier.encoder
        states = encoder.embeddings(ids)
        for layer in encoder.encoder.layer:
            states = layer(states)
        return self.classifier.head(states.mean(1)).unflatten(1, (len(HEADS), -1))


def export(shipped: Shipped, work: Path, path: Path) -> None:
    from onnxruntime.quantization import quantize_dynamic

    plain = work / "text.onnx"
    torch.onnx.export(
        shipped.eval(),
        (torch.ones(2, 5, dtype=torch.long),),
        plain,
        input_names=["ids"],
        output_names=["logits"],
        dynamic_axes={"ids": {0: "lines", 1: "tokens"}, "logits": {0: "lines"}},
        opset_version=17,
        dynamo=False,
    )
    # Seven-bit weights, since eight overflow on processors without VNNI instructions.
    quantize_dynamic(plain, path, ["MatMul", "Gather"], per_channel=True, reduce_range=True)
