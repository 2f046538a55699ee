"""Train the bundled text model: `python -m training.emotion.train_text DATA WORK`.

The first four layers of all-MiniLM-L6-v2 are fine-tuned on the labels and then on a larger model's
opinions. WORK keeps the checkpoints.
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from scipy.optimize import minimize_scalar
from scipy.special import softmax
from tokenizers import Tokenizer
from transformers import AutoTokenizer

from fontsearch.speech import EMOTIONS
from fontsearch.storage import bundled
from training.emotion import corpora
from training.emotion.corpora import Line, part
from training.emotion.scores import Array, log_loss, report
from training.emotion.teacher import opinions
from training.emotion.text_model import (
    BASE,
    Classifier,
    Shipped,
    export,
    kept_tokens,
    make_tokenizer,
    padded,
    predict,
)

BATCH = 32
UNLABELLED_LINES, UNLABELLED_NEUTRAL_LINES = 6500, 2000

Example = tuple[str, Array]
"""A text, and the weight that each emotion has in its loss."""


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


def labelled(lines: list[Line]) -> list[Example]:
    """Smoothed labels, weighted so that each emotion counts the same."""
    counts = np.bincount([line.emotion for line in lines])
    targets = (0.9 * np.eye(len(EMOTIONS)) + 0.1 / len(EMOTIONS)) * counts.mean() / counts
    return [(line.text, targets[line.emotion]) for line in lines]


def label_epochs(sources: dict[str, list[Line]]) -> Iterator[list[Example]]:
    chance = random.Random(0)
    for _ in range(4):
        yield labelled(epoch_lines(sources, chance))


def teacher_epochs(
    sources: dict[str, list[Line]], data: Path, work: Path
) -> Iterator[list[Example]]:
    """Film lines with the teacher's opinion, and enough of the rest not to forget it."""
    chance = random.Random(1)
    known = {line.text for line in sources["xed"]}
    others = [
        text for text in corpora.xed_texts(data) if part(text) == "train" and text not in known
    ]
    calm = [line.text for line in sources["more xed"] if EMOTIONS[line.emotion] == "neutral"]
    others = chance.sample(others, UNLABELLED_LINES) + chance.sample(calm, UNLABELLED_NEUTRAL_LINES)
    targets = opinions(sources["xed"], others, work)
    for target, line in zip(targets, sources["xed"], strict=False):
        target *= 0.8
        target[line.emotion] += 0.2
    films = list(zip([line.text for line in sources["xed"]] + others, targets, strict=True))
    for _ in range(3):
        rest = epoch_lines(sources | {"xed": [], "more xed": [], "dialogue": []}, chance)
        yield films + labelled(chance.sample(rest, 2400) + sources["dialogue"] * 2)


def fine_tune(
    model: Classifier,
    tokenizer: Tokenizer,
    epochs: list[list[Example]],
    rate: float,
    tune: list[Line],
) -> None:
    chance = random.Random(0)
    learning = [weights for weights in model.parameters() if weights.requires_grad]
    optimizer = torch.optim.AdamW(learning, rate, weight_decay=0.05, fused=True)
    for epoch, examples in enumerate(epochs):
        examples.sort(key=lambda example: len(tokenizer.encode(example[0])) + 2 * chance.random())
        batches = [examples[start : start + BATCH] for start in range(0, len(examples), BATCH)]
        chance.shuffle(batches)
        model.train()
        for step, batch in enumerate(batches):
            done = (epoch + (step + 1) / len(batches)) / len(epochs)
            optimizer.param_groups[0]["lr"] = rate * min(done / 0.05, 1 - done)
            logits = model(padded(tokenizer, [text for text, _ in batch]))
            targets = torch.tensor(np.array([target for _, target in batch], np.float32))
            torch.autograd.backward(-(targets * logits.log_softmax(1)).sum() / targets.sum())
            torch.nn.utils.clip_grad_norm_(learning, 1.0)
            optimizer.step()
            optimizer.zero_grad()
        found = softmax(predict(model, tokenizer, tune), axis=1)
        print(f"epoch {epoch + 1}:", report(found, [line.emotion for line in tune]), flush=True)


def main(data: Path, work: Path) -> None:
    torch.manual_seed(0)
    cut, rest = corpora.xed(data)
    dialogue = corpora.model_labelled("dialogue-en.tsv")
    tune = [line for line in cut + dialogue if part(line.text) == "tune"]
    held = {"xed": cut, "more xed": rest, "dialogue": dialogue}
    held |= {"goemotions": corpora.goemotions(data), "lectures": corpora.lectures(data)}
    sources = {name: [line for line in held[name] if part(line.text) == "train"] for name in held}

    base = AutoTokenizer.from_pretrained(BASE)
    tokens = list(base.convert_ids_to_tokens(list(range(base.vocab_size))))
    kept = kept_tokens(tokens, [line for lines in sources.values() for line in lines])
    tokenizer = make_tokenizer([tokens[number] for number in kept])
    model = Classifier(kept)
    work.mkdir(parents=True, exist_ok=True)
    for name, epochs, rate in (
        ("labels", label_epochs(sources), 1.2e-4),
        ("teacher", teacher_epochs(sources, data, work), 1e-4),
    ):
        if not (checkpoint := work / f"{name}.safetensors").exists():
            fine_tune(model, tokenizer, list(epochs), rate, tune)
            save_file(model.state_dict(), checkpoint)
        model.load_state_dict(load_file(checkpoint))

    labels = np.array([line.emotion for line in tune])
    logits = predict(model, tokenizer, tune)
    scale = minimize_scalar(
        lambda scale: log_loss(softmax(scale * logits, axis=1), labels), bounds=(0.2, 3)
    ).x
    print(f"logits times {scale:.2f}:", report(softmax(scale * logits, axis=1), labels))
    folder = bundled("emotion")
    export(Shipped(model, float(scale)), work, folder / "text.onnx")
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    main(**vars(parser.parse_args()))
