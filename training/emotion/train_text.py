"""Train the bundled text model: `python -m training.emotion.train_text DATA WORK`.

The first four layers of all-MiniLM-L6-v2 are fine-tuned, and joined by a linear model of single
tokens, which is cheap enough to learn from every line. WORK keeps the checkpoint.
"""

import argparse
import random
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, processors
from transformers import AutoModel, AutoTokenizer

from fontsearch.speech import EMOTIONS
from fontsearch.storage import bundled
from training.emotion import corpora
from training.emotion.corpora import Line, part
from training.emotion.scores import Array, log_loss, report

BASE = "sentence-transformers/all-MiniLM-L6-v2"
LAYERS, VOCABULARY, LONGEST = 4, 15_500, 48
EPOCHS, BATCH, LEARNING_RATE = 4, 32, 1.2e-4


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
    """Both models as one graph, for batches of one length, which need no mask."""

    def __init__(self, classifier: Classifier, table: Array, scale: float, bias: Array) -> None:
        super().__init__()
        self.classifier, self.scale = classifier, scale
        self.table = torch.tensor(table, dtype=torch.float32)
        self.bias = torch.tensor(bias, dtype=torch.float32)

    def forward(self, ids: torch.Tensor) -> Any:
        encoder = self.classifier.encoder
        states = encoder.embeddings(ids)
        for layer in encoder.encoder.layer:
            states = layer(states)
        logits = self.classifier.head(states.mean(1))
        return self.scale * logits + self.table[ids].sum(1) + self.bias


def padded(tokenizer: Tokenizer, lines: list[Line]) -> torch.Tensor:
    rows = [torch.tensor(tokenizer.encode(line.text).ids) for line in lines]
    return torch.nn.utils.rnn.pad_sequence(rows, batch_first=True)


def epoch_lines(sources: dict[str, list[Line]], chance: random.Random) -> list[Line]:
    """All the emotional film lines, and a fresh sample of the larger sources."""
    lines = sources["xed"] + sources["dialogue"] * 2 + chance.sample(sources["lectures"], 700)
    for number, emotion in enumerate(EMOTIONS):
        films = [line for line in sources["more xed"] if line.emotion == number]
        comments = [
            line
            for line in sources["goemotions"]
            if line.emotion == number and len(line.text.split()) <= 18
        ]
        lines += chance.sample(films, min(len(films), 1000))
        lines += chance.sample(comments, 400 if emotion == "neutral" else 1000)
    # Film subtitles are sparing with exclamation marks; other dialogue is not.
    return [
        Line(line.text.rstrip(" .") + "!", line.emotion)
        if EMOTIONS[line.emotion] in ("happy", "angry") and chance.random() < 0.08
        else line
        for line in lines
    ]


def fine_tune(
    model: Classifier, tokenizer: Tokenizer, sources: dict[str, list[Line]], tune: list[Line]
) -> None:
    chance = random.Random(0)
    learning = [weights for weights in model.parameters() if weights.requires_grad]
    optimizer = torch.optim.AdamW(learning, LEARNING_RATE, weight_decay=0.05, fused=True)
    for epoch in range(EPOCHS):
        lines = epoch_lines(sources, chance)
        counts = torch.tensor([line.emotion for line in lines]).bincount()
        lines.sort(key=lambda line: len(tokenizer.encode(line.text)) + 2 * chance.random())
        batches = [lines[start : start + BATCH] for start in range(0, len(lines), BATCH)]
        chance.shuffle(batches)
        model.train()
        for step, batch in enumerate(batches):
            done = (epoch + (step + 1) / len(batches)) / EPOCHS
            optimizer.param_groups[0]["lr"] = LEARNING_RATE * min(done / 0.05, 1 - done)
            loss = torch.nn.functional.cross_entropy(
                model(padded(tokenizer, batch)),
                torch.tensor([line.emotion for line in batch]),
                weight=1 / counts,
                label_smoothing=0.1,
            )
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(learning, 1.0)
            optimizer.step()
            optimizer.zero_grad()
        found = softmax(predict(model, tokenizer, tune), axis=1)
        print(f"epoch {epoch + 1}:", report(found, [line.emotion for line in tune]), flush=True)


def predict(model: Classifier, tokenizer: Tokenizer, lines: list[Line]) -> Array:
    model.eval()
    with torch.no_grad():
        batches = [padded(tokenizer, lines[at : at + 16]) for at in range(0, len(lines), 16)]
        return torch.cat([model(batch) for batch in batches]).numpy()


def token_model(tokenizer: Tokenizer, sources: dict[str, list[Line]]) -> Array:
    """Each token's vote for each emotion."""
    weights = {"xed": 1, "more xed": 0.7, "dialogue": 1, "goemotions": 0.3, "lectures": 0.05}
    lines = [line for name in weights for line in sources[name]]
    counter = CountVectorizer(
        analyzer=lambda t: tokenizer.encode(t).ids, vocabulary=range(VOCABULARY)
    )
    labels = np.array([line.emotion for line in lines])
    share = np.array([weight for name, weight in weights.items() for _ in sources[name]])
    share *= share.sum() / len(EMOTIONS) / np.bincount(labels, share)[labels]
    fitted = LogisticRegression(C=0.5, max_iter=300, fit_intercept=False)
    fitted.fit(counter.transform(line.text for line in lines), labels, share)
    return np.asarray(fitted.coef_.T)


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


def main(data: Path, work: Path) -> None:
    torch.manual_seed(0)
    cut, rest = corpora.xed(data)
    dialogue = corpora.model_labelled("dialogue-en.tsv")
    tune = [line for line in cut + dialogue if part(line) == "tune"]
    held = {"xed": cut, "more xed": rest, "dialogue": dialogue}
    held |= {"goemotions": corpora.goemotions(data), "lectures": corpora.lectures(data)}
    sources = {name: [line for line in held[name] if part(line) == "train"] for name in held}

    base = AutoTokenizer.from_pretrained(BASE)
    tokens = list(base.convert_ids_to_tokens(list(range(base.vocab_size))))
    kept = kept_tokens(tokens, [line for lines in sources.values() for line in lines])
    tokenizer = make_tokenizer([tokens[number] for number in kept])
    model = Classifier(kept)
    work.mkdir(parents=True, exist_ok=True)
    if not (checkpoint := work / "text.safetensors").exists():
        fine_tune(model, tokenizer, sources, tune)
        save_file(model.state_dict(), checkpoint)
    model.load_state_dict(load_file(checkpoint))

    table = token_model(tokenizer, sources)
    labels = np.array([line.emotion for line in tune])
    deep = predict(model, tokenizer, tune)
    shallow = np.array([table[tokenizer.encode(line.text).ids].sum(axis=0) for line in tune])

    def mixed(mix: Array) -> Array:
        return np.asarray(softmax(mix[0] * deep + mix[1] * shallow + mix[2:], axis=1))

    mix = minimize(lambda mix: log_loss(mixed(mix), labels), [0.5, 0.5, 0, 0, 0, 0]).x
    print("calibrated:", report(mixed(mix), labels), mix.round(2))
    folder = bundled("emotion")
    folder.mkdir(exist_ok=True)
    export(Shipped(model, mix[1] * table, float(mix[0]), mix[2:]), work, folder / "text.onnx")
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    main(**vars(parser.parse_args()))
