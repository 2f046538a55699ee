"""The text model's tokenizer and network, and their export."""

from collections import Counter
from pathlib import Path
from typing import Any

import torch
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, processors
from transformers import AutoModel

from fontsearch.speech import EMOTIONS
from training.emotion.corpora import Line
from training.emotion.scores import Array

BASE = "sentence-transformers/all-MiniLM-L6-v2"
LAYERS, VOCABULARY, LONGEST = 4, 15_500, 48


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
            normalizers.Replace(Regex("[^a-z0-9'!?…]+"), " "),
        ]
    )
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(
        ("[SEP]", ids["[SEP]"]), ("[CLS]", ids["[CLS]"])
    )
    tokenizer.enable_truncation(LONGEST)
    return tokenizer


def kept_tokens(tokens: list[str], lines: list[Line]) -> list[int]:
    """The special tokens, those that spell any word, and those that the lines use most."""
    encodings = make_tokenizer(tokens).encode_batch([line.text for line in lines])
    uses = Counter(number for encoding in encodings for number in encoding.ids)
    for number, token in enumerate(tokens):
        letters = token.removeprefix("##")
        if token in ("[PAD]", "[UNK]") or (len(letters) == 1 and letters.isascii()):
            uses[number] += 1000
    return sorted(sorted(range(len(tokens)), key=lambda number: -uses[number])[:VOCABULARY])


class Classifier(torch.nn.Module):
    def __init__(self, kept: list[int]) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(
            BASE,
            num_hidden_layers=LAYERS,
            add_pooling_layer=False,
            attention_probs_dropout_prob=0.0,
            attn_implementation="eager",
        )
        table = self.encoder.embeddings.word_embeddings.weight[kept].detach()
        self.encoder.embeddings.word_embeddings = torch.nn.Embedding.from_pretrained(table)
        positions = self.encoder.embeddings.position_embeddings.weight[:LONGEST].detach()
        self.encoder.embeddings.position_embeddings = torch.nn.Embedding.from_pretrained(positions)
        self.head = torch.nn.Linear(table.shape[1], len(EMOTIONS))

    def forward(self, ids: torch.Tensor) -> Any:
        mask = ids > 0
        states = self.encoder(ids, attention_mask=mask).last_hidden_state
        return self.head((states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True))


class Shipped(torch.nn.Module):
    """The calibrated classifier, for batches of one length, which need no mask."""

    def __init__(self, classifier: Classifier, scale: float) -> None:
        super().__init__()
        self.classifier, self.scale = classifier, scale

    def forward(self, ids: torch.Tensor) -> Any:
        encoder = self.classifier.encoder
        states = encoder.embeddings(ids)
        for layer in encoder.encoder.layer:
            states = layer(states)
        return self.scale * self.classifier.head(states.mean(1))


def padded(tokenizer: Tokenizer, texts: list[str]) -> torch.Tensor:
    rows = [torch.tensor(tokenizer.encode(text).ids) for text in texts]
    return torch.nn.utils.rnn.pad_sequence(rows, batch_first=True)


def predict(model: Classifier, tokenizer: Tokenizer, lines: list[Line]) -> Array:
    model.eval()
    texts = [line.text for line in lines]
    with torch.no_grad():
        batches = [padded(tokenizer, texts[at : at + 16]) for at in range(0, len(lines), 16)]
        return torch.cat([model(batch) for batch in batches]).numpy()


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
