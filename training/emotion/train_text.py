"""Train the bundled text model: `python -m training.emotion.train_text DATA WORK`.

Two teachers learn from the labels, and four slimmed layers of all-MiniLM-L6-v2 learn from
them. WORK keeps the checkpoints. Run `training.emotion.calibrate_text` afterwards.
"""

import argparse
import random
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from scipy.special import softmax
from transformers import AutoTokenizer

from fontsearch.speech.text_model import BALANCED, marked
from fontsearch.storage import bundled
from training.emotion import corpora, probe, teacher
from training.emotion.corpora import NEUTRAL, Line, part
from training.emotion.fitting import Example, fit
from training.emotion.scores import Array
from training.emotion.teacher import Sources
from training.emotion.text_model import BASE, Shipped, export, kept_tokens, make_tokenizer, student

STAGES = (("student", 4, 2.5e-4), ("wider", 3, 1.8e-4))
"""Each stage's checkpoint, epochs and learning rate. The second adds `further_lines`."""
EXCLAIMED, SHOUTED, JOINED = 2200, 500, 1200
FURTHER_COMMENTS, SHOUTED_AGAIN = 1500, 700
COMMENTS_EACH, TALKS, NOISY = 600, 1500, 400
PROBE_SHARE = np.array([[0.7], [0.4]])
"""In each head's logits. The fine-tuned teacher has the rest."""
LABEL_SHARE = 0.15

Lesson = tuple[str, Array]


def judged_lines(sources: Sources, work: Path) -> list[Lesson]:
    """Films and scenes, with both teachers' opinion and a little of their own label."""
    labelled = [(name, line) for name in ("xed", "more xed", "scenes") for line in sources[name]]
    texts = [line.text for _, line in labelled]
    logits = (1 - PROBE_SHARE) * teacher.opinions(sources, texts, work)
    logits += PROBE_SHARE * probe.opinions(sources, texts, work)
    targets = softmax(logits, axis=2)
    for target, (name, line) in zip(targets, labelled, strict=True):
        label = teacher.targets(name, line)
        target += LABEL_SHARE * (label - target * label.sum(axis=1, keepdims=True))
    return list(zip(texts, targets, strict=True))


def variants(sources: Sources, work: Path) -> list[Lesson]:
    """Kinds of line that film subtitles lack, as the fine-tuned teacher judges them."""
    chance = random.Random(1)
    dialogue = [line.text for name in ("xed", "more xed", "scenes") for line in sources[name]]
    short = [text for text in dialogue if len(text) < 40 and "[" not in text]
    stated = [text.rstrip(" .") for text in dialogue if text.endswith(".")]
    texts = [
        *(f"{text}!" for text in chance.sample(stated, EXCLAIMED)),
        *(text.upper().replace(".", "!") for text in chance.sample(short, SHOUTED)),
        *(" ".join(chance.sample(short, 2)) for _ in range(JOINED)),
    ]
    targets = softmax(teacher.opinions(sources, texts, work), axis=2)
    targets[:, BALANCED] /= 2
    return list(zip(texts, targets, strict=True))


def further_lines(sources: Sources, judged: list[Lesson], data: Path, work: Path) -> list[Lesson]:
    """More lines as the probe judges them, shouts, which are less calm, and the films again."""
    chance = random.Random(3)
    known = {text for text, _ in judged}
    texts = [text for text in corpora.xed_texts(data) if part(text) == "train"]
    for label in range(NEUTRAL + 1):
        short = [x.text for x in sources["comments"] if x.emotion == label and len(x.text) < 60]
        texts += chance.sample(short, min(FURTHER_COMMENTS, len(short)))
    texts = [text for text in texts if text not in known]
    targets = softmax(probe.opinions(sources, texts, work), axis=2) * [[1], [0.3]]
    lines = list(zip(texts, targets, strict=True))
    exclaimed = [(x, y) for x, y in judged if x.endswith("!") and len(x) < 40 and "[" not in x]
    for text, target in chance.sample(exclaimed, SHOUTED_AGAIN):
        louder = target * np.where(np.arange(target.shape[1]) == NEUTRAL, 0.25, 1)
        lines.append((text.upper(), louder / louder.sum(axis=1, keepdims=True)))
    return lines + judged[: len(sources["xed"])]


def lessons(sources: Sources, judged: list[Lesson], epochs: int) -> Iterator[Lesson]:
    """Every epoch's lessons. The other sources are taught as labelled, from a fresh sample."""
    chance = random.Random(2)
    noises = [line.text for line in sources["sounds"] if _is_noise(line)]
    comments = [[line for line in sources["comments"] if line.emotion == at] for at in range(4)]
    for _ in range(epochs):
        fresh = {
            "sounds": corpora.sounds(teacher.plain_lines(sources), chance),
            "talks": chance.sample(sources["talks"], TALKS),
            "comments": [x for lines in comments for x in chance.sample(lines, COMMENTS_EACH)],
            "everyday": sources["everyday"],
        }
        epoch = [(x.text, teacher.targets(name, x)) for name in fresh for x in fresh[name]]
        epoch += [(f"{chance.choice(noises)} {x}", y) for x, y in chance.sample(judged, NOISY)]
        epoch += judged
        yield from chance.sample(epoch, len(epoch))


def _is_noise(line: Line) -> bool:
    return line.emotion == NEUTRAL and line.text.endswith("]")


def main(data: Path, work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    sources = teacher.training_lines(data)
    judged = judged_lines(sources, work) + variants(sources, work)
    texts = list(dict.fromkeys(text for text, _ in lessons(sources, judged, STAGES[0][1])))

    torch.manual_seed(0)
    base = AutoTokenizer.from_pretrained(BASE)
    tokens = list(base.convert_ids_to_tokens(list(range(base.vocab_size))))
    kept = kept_tokens(tokens, texts + [line.text for line in sources["comments"]])
    tokenizer = make_tokenizer([tokens[number] for number in kept])
    ids = cache(lambda text: tokenizer.encode(marked(text)).ids)
    model = student(kept, [ids(text) for text in texts[:1000]])
    for stage, (name, epochs, rate) in enumerate(STAGES):
        if not (checkpoint := work / f"{name}.safetensors").exists():
            further = further_lines(sources, judged, data, work) if stage else []
            taught = lessons(sources, judged + further, epochs)
            fit(model, [Example(ids(text), target) for text, target in taught], rate)
            save_file(model.state_dict(), checkpoint)
        model.load_state_dict(load_file(checkpoint))

    folder = bundled("emotion")
    export(Shipped(model), work, folder / "text.onnx")
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    main(**vars(parser.parse_args()))
