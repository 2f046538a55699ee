"""Read the training briefs, and make more from them. rubric.md describes the files."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from fontsearch.glyphs.vocabulary import WORDS

FOLDER = Path(__file__).parent
WEIGHTS = {"!": 1.0, "?": 0.3}
PLAIN = 0.6
NAME = re.compile(r"\{(-?)(.+?)\}")
ASKS_FOR_LIKE = re.compile(
    r"like|simil|altern|instead|vibe|replac|substit|\bbut\b|than|clos|near|version|equival|style|"
    r"feel|-?ish|esque|swap|stand|match|clone|between|cross|meets|remin|inspir|dupe|look|same|"
    r"風|みたい|っぽ|代|似|よう|系|近|的|より",
    re.IGNORECASE,
)

OPENINGS = [
    "",
    "",
    "",
    "{} font",
    "font for {}",
    "something {}",
    "I need a typeface for {}",
    "{} style",
]
JOINS = ["{} {}", "{}, {}", "{} and {}", "{} for {}", "{} with {}", "{} but {}"]
REFUSALS = [
    *("{}, not {}", "{} but not {}", "{} but not too {}", "{} without {}", "{}, nothing {}"),
    *("{}, no {}", "{} but less {}", "{}, avoid {}", "{} rather than {}", "non-{1} {0}"),
    *("not {1}, more {0}", "{} that isn't {}", "{}, I don't want anything {}", "not {1}"),
]
JAPANESE_JOINS = ["{} {}", "{}、{}", "{}で{}", "{}の{}"]


@dataclass(frozen=True)
class Example:
    text: str
    """With names in braces."""
    wanted: dict[str, float] = field(default_factory=dict)
    refused: frozenset[str] = frozenset()
    scripts: frozenset[str] = frozenset()

    @property
    def essential(self) -> set[str]:
        return {tag for tag, weight in self.wanted.items() if weight == 1}


def read_examples() -> list[Example]:
    examples = []
    for path in sorted(FOLDER.glob("train-*.tsv")):
        for line in path.read_text(encoding="utf-8").splitlines():
            text, _, marks = line.partition("\t")
            if text and not text.startswith("#"):
                examples.append(_example(text, marks.split()))
    return examples


def _example(text: str, marks: list[str]) -> Example:
    wanted, refused, scripts = {}, set(), set()
    for mark in marks:
        tag = mark.rstrip("!?").removeprefix("-").replace("_", " ")
        if tag.startswith("script:"):
            scripts.add(tag.removeprefix("script:"))
        elif tag not in WORDS:
            raise ValueError(f"{text}: {tag} is not a tag")
        elif mark.startswith("-"):
            refused.add(tag)
        else:
            wanted[tag] = WEIGHTS.get(mark[-1], PLAIN)
    return Example(text, wanted, frozenset(refused), frozenset(scripts))


def tag_examples(examples: Sequence[Example]) -> list[Example]:
    """Each tag asks for itself, whatever else its word calls to mind."""
    lone = {example.text.lower(): example for example in examples}
    found = (lone.get(tag, Example(tag)) for tag in WORDS)
    return [replace(each, wanted=each.wanted | {each.text.lower(): 1.0}) for each in found]


def _both(pattern: str, first: Example, second: Example) -> Example:
    """What one part only suggests gives way to what the other insists on."""
    tags = first.wanted.keys() | second.wanted.keys()
    wanted = {tag: max(first.wanted.get(tag, 0), second.wanted.get(tag, 0)) for tag in tags}
    refused = (first.refused | second.refused) - first.essential - second.essential
    return Example(
        pattern.format(first.text, second.text),
        {tag: weight for tag, weight in wanted.items() if tag not in refused},
        refused,
        first.scripts | second.scripts,
    )


def _without(pattern: str, first: Example, second: Example) -> Example:
    kept = first if "{}" in pattern or "{0}" in pattern else Example("")
    refused = (second.essential - kept.essential) | kept.refused
    wanted = {tag: weight for tag, weight in kept.wanted.items() if tag not in refused}
    return Example(
        pattern.format(first.text, second.text), wanted, frozenset(refused), kept.scripts
    )


def variations(
    examples: Sequence[Example], names: Sequence[str], chance: random.Random
) -> Iterator[Example]:
    """One round of the examples as they are, then reworded, renamed, joined and negated."""
    tags = tag_examples(examples)
    plain = [e for e in examples if "{" not in e.text and not e.refused and e.wanted]
    short = [e for e in plain if e.text.isascii() and e.text.count(" ") < 2]
    japanese = [e for e in plain if not e.text.isascii() and len(e.text) < 9]
    naming = [e for e in examples if "{" in e.text]

    def word() -> Example:
        return chance.choice(chance.choice([tags, short]))

    def renamed(example: Example) -> Example:
        def another(found: re.Match[str]) -> str:
            name = chance.choice(names)
            return f"{{{found[1]}{chance.choice([name, name.lower()])}}}"

        return replace(example, text=NAME.sub(another, example.text))

    yield from examples
    yield from map(renamed, naming * 2)
    for example in [*tags, *tags, *chance.sample(short, len(short) // 4)]:
        yield replace(example, text=(chance.choice(OPENINGS) or "{}").format(example.text))
    for _ in range(len(examples) // 6):
        yield _both(chance.choice(JOINS), word(), word())
    for _ in range(len(examples) // 10):
        first = word() if chance.random() < 0.7 else renamed(chance.choice(naming))
        yield _without(chance.choice(REFUSALS), first, word())
    for _ in range(len(examples) // 30):
        yield _both(chance.choice(JOINS[1:]), renamed(Example("like {X}")), chance.choice(tags))
    for _ in range(len(japanese) // 2):
        yield _both(chance.choice(JAPANESE_JOINS), *chance.sample(japanese, 2))
