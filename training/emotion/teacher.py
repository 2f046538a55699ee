"""roberta-base, fine-tuned on the labels. It is too large to ship, so the small model copies it."""

import json
import random
import re
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoModel, AutoTokenizer

from fontsearch.speech.text_model import BALANCED, HEADS, LABELS, NATURAL
from training.emotion import corpora
from training.emotion.corpora import NEUTRAL, OTHER, Line, part
from training.emotion.fitting import Classifier, Example, fit, predict
from training.emotion.scores import Array

TEACHER = "FacebookAI/roberta-base"
LAYERS, FROZEN = 10, 3

Sources = dict[str, list[Line]]


def training_lines(data: Path) -> Sources:
    chance = random.Random(0)
    cut, rest = corpora.xed(data)
    sources = {
        "xed": cut,
        "more xed": rest,
        "comments": [line for line in corpora.goemotions(data) if len(line.text.split()) <= 14],
        "everyday": corpora.model_labelled("dialogue-en.tsv"),
    }
    sources = {
        name: [line for line in lines if part(line.text) == "train"]
        for name, lines in sources.items()
    }
    talks = [line for fold in (2, 3, 4) for talk in corpora.talks(data, fold) for line in talk]
    sources["talks"] = corpora.spoken(chance.sample(talks, 4000))
    sources["scenes"] = corpora.spoken(corpora.scenes("train"))
    sources["sounds"] = corpora.sounds(plain_lines(sources), chance)
    return sources


def plain_lines(sources: Sources) -> list[Line]:
    """Short neutral lines with no sound label."""
    return [
        line
        for line in sources["scenes"]
        if line.emotion == NEUTRAL and len(line.text) < 30 and line.text[0].isalpha()
    ]


def targets(source: str, line: Line) -> Array:
    """Films and comments teach the balanced head, talks the natural one, and the rest both."""
    weights = np.zeros((len(HEADS), 1))
    weights[BALANCED] = {"talks": 0.5, "scenes": 0.25 if line.emotion == NEUTRAL else 1}.get(
        source, 1
    )
    weights[NATURAL] = source in ("scenes", "talks", "sounds")
    return np.asarray(weights * (0.95 * np.eye(len(LABELS))[line.emotion] + 0.05 / len(LABELS)))


def plain(text: str) -> str:
    """Without the commas and the spacing that differ between XED's two files."""
    text = re.sub(r"[^\w'!?.\[\]() ]", " ", text.replace("’", "'"))
    return " ".join(re.sub(r" +([!?.])", r"\1", text).split())


def _lessons(sources: Sources) -> list[tuple[str, Line]]:
    """A sample of everything, and then the films and the scenes' feelings again."""
    chance = random.Random(0)

    def sample(
        source: str, most: int, labels: range = range(len(LABELS))
    ) -> list[tuple[str, Line]]:
        groups = ([line for line in sources[source] if line.emotion == at] for at in labels)
        return [
            (source, line)
            for lines in groups
            for line in chance.sample(lines, min(most, len(lines)))
        ]

    first = sample("more xed", 1100) + sample("comments", 300, range(NEUTRAL))
    first += sample("xed", 700) + sample("scenes", 1200) + sample("talks", 400)
    first += sample("comments", 200, range(OTHER, OTHER + 1)) + sample("sounds", 100)
    second = sample("xed", 2000) + sample("scenes", 4000) + sample("everyday", 100)
    second += sample("more xed", 500, range(OTHER, OTHER + 1))
    second += sample("talks", 400) + sample("sounds", 100)
    return chance.sample(first, len(first)) + chance.sample(second, len(second))


def opinions(sources: Sources, texts: list[str], work: Path) -> Array:
    """The teacher's logits for each text. `work` keeps the teacher and what it has said."""
    saved, said = work / "teacher.safetensors", work / "opinions.json"
    known = json.loads(said.read_text()) if said.exists() else {}
    if new := sorted({plain(text) for text in texts} - known.keys()):
        torch.manual_seed(0)
        tokenizer = AutoTokenizer.from_pretrained(TEACHER)
        encoder = AutoModel.from_pretrained(
            TEACHER,
            num_hidden_layers=LAYERS,
            add_pooling_layer=False,
            hidden_dropout_prob=0.0,
            attention_probs_dropout_prob=0.0,
            attn_implementation="eager",
        )
        for frozen in (encoder.embeddings, encoder.encoder.layer[:FROZEN]):
            frozen.requires_grad_(False)
        encoder.encoder.layer[:FROZEN].apply(
            lambda part: part.bfloat16() if isinstance(part, torch.nn.Linear) else None
        )
        model = Classifier(encoder)

        def ids(text: str) -> list[int]:
            return list(tokenizer(text, truncation=True, max_length=40).input_ids)

        if not saved.exists():
            lessons = _lessons(sources)
            fit(model, [Example(ids(plain(x.text)), targets(s, x)) for s, x in lessons], 6e-5)
            save_file(model.state_dict(), saved)
        model.load_state_dict(load_file(saved))
        known.update(zip(new, predict(model, [ids(text) for text in new]).tolist(), strict=True))
        said.write_text(json.dumps(known))
    return np.array([known[plain(text)] for text in texts])
