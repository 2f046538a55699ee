"""Read the training briefs, and make more from them. rubric.md describes the files."""

import random
import re
import tomllib
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from fontsearch.glyphs.vocabulary import MEASURED, WORDS
from fontsearch.search.alphabets import alphabets

FOLDER = Path(__file__).parent
WEIGHTS = {"!": 1.0, "?": 0.3}
PLAIN, OPPOSITE = 0.6, 0.4
NAME = re.compile(r"\{(-?)(.+?)\}")
ASKS_FOR_LIKE = re.compile(
    r"like|simil|altern|instead|vibe|replac|substit|\bbut\b|than|clos|near|version|equival|style|"
    r"feel|-?ish|esque|swap|stand|match|clone|between|cross|meets|remin|inspir|dupe|look|same|"
    r"love|ador|spirit|mood|sugg|free|refer|mock|mean|sort|budget|afford|brand font|予算|"
    r"風|みたい|っぽ|代|似|よう|系|近|的|より",
    re.IGNORECASE,
)

FRAMES = tomllib.loads((FOLDER / "frames.toml").read_text(encoding="utf-8"))
LANGUAGES = 150
LONG = 60
"""In bytes. Whole sentences are the hardest to read, so they are shown twice."""


@dataclass(frozen=True)
class Example:
    text: str
    """With names in braces."""
    wanted: dict[str, float] = field(default_factory=dict)
    """Below 0 for what the poorest answers have."""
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
        elif mark.startswith("-") and mark.endswith("?"):
            wanted[tag] = -OPPOSITE
        elif mark.startswith("-"):
            refused.add(tag)
        else:
            wanted[tag] = WEIGHTS.get(mark[-1], PLAIN)
    return _in_type(Example(text, wanted, frozenset(refused), frozenset(scripts)))


def _in_type(example: Example) -> Example:
    """Whoever asks only for a single-storey a means in type, since all handwriting has one."""
    if example.essential and example.essential <= set(MEASURED):
        opposites = dict.fromkeys(["handwritten", "cursive", "slanted"], -OPPOSITE)
        return replace(example, wanted=opposites | example.wanted)
    return example


def tag_examples(examples: Sequence[Example]) -> list[Example]:
    """Each tag asks for itself, whatever else its word calls to mind."""
    lone = {example.text.lower(): example for example in examples}
    found = (lone.get(tag, Example(tag)) for tag in WORDS)
    return [_in_type(replace(e, wanted=e.wanted | {e.text.lower(): 1.0})) for e in found]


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
    kept = first if "{0}" in pattern else Example("")
    refused = (second.essential - kept.essential) | kept.refused
    wanted = {tag: weight for tag, weight in kept.wanted.items() if tag not in refused}
    return Example(
        pattern.format(first.text, second.text), wanted, frozenset(refused), kept.scripts
    )


def _hinted(pattern: str, example: Example) -> Example:
    return Example(pattern.format(example.text), dict.fromkeys(example.essential, WEIGHTS["?"]))


def language_examples(scripts: Container[str]) -> list[Example]:
    """Each widely used language's name, with the one of `scripts` that its letters need."""
    examples = []
    for each in alphabets()[:LANGUAGES]:
        script = {"bangla": "bengali"}.get(each.script, each.script)
        if script == "latin":
            # Western Europe's letters are in nearly every font.
            beyond = each.letters.lower().encode("cp1252", "replace").count(b"?")
            script = "vietnamese" if each.code == "vi-Latn" else "latin-ext" * bool(beyond)
        if not script or script in scripts:
            name = re.split(" [(]|,", each.names[0])[0]
            examples.append(Example(name, scripts=frozenset([script] if script else [])))
    return examples


def variations(
    examples: Sequence[Example], names: Sequence[str], chance: random.Random
) -> Iterator[Example]:
    """One round of the examples as they are, then reworded, renamed, joined and negated."""
    tags = tag_examples(examples)
    plain = [e for e in examples if "{" not in e.text and not e.refused and e.wanted]
    short = [e for e in plain if e.text.isascii() and e.text.count(" ") < 2]
    japanese = [e for e in plain if not e.text.isascii() and len(e.text) < 9]
    one_word = [name for name in names if " " not in name]
    naming = [e for e in examples if "{" in e.text]
    languages = language_examples({script for e in examples for script in e.scripts})

    def renamed(example: Example) -> Example:
        def another(found: re.Match[str]) -> str:
            name = chance.choice(names)
            return f"{{{found[1]}{chance.choice([name, name, name.lower()])}}}"

        return replace(example, text=NAME.sub(another, example.text))

    def set_in(frames: list[str], example: Example) -> Example:
        return replace(example, text=chance.choice(frames).format(example.text))

    def framed(
        frames: dict[str, list[str]], word: Callable[[], Example], count: int
    ) -> Iterator[Example]:
        def among(clause: Example) -> Example:
            """Half the time beside a wish, which its liking or dislike must not spread to."""
            pair = chance.sample([clause, word()], 2)
            return chance.choice([clause, _both(frames["wanting_both"][1], *pair)])

        for _ in range(count):
            yield set_in(frames["wanting"], word())
            yield _both(chance.choice(frames["wanting_both"]), word(), word())
        for _ in range(count // 2):
            yield _without(chance.choice(frames["wanting_not"]), word(), word())
            yield among(_without(chance.choice(frames["refusing"]), word(), word()))
        for _ in range(count // 8):
            yield among(renamed(Example(chance.choice(frames["liking"]).format(name="{X}"))))
        for _ in range(count // 5):
            yield among(renamed(Example(chance.choice(frames["disliking"]).format(name="{-X}"))))

    def english() -> Example:
        return chance.choice(chance.choice([tags, short, short]))

    yield from examples
    yield from (e for e in examples if not e.wanted or len(e.text.encode()) > LONG)
    yield from map(renamed, naming * 2)
    yield from (set_in(FRAMES["wanting"][:8], example) for example in tags * 2)
    yield from framed(FRAMES, english, len(examples) // 6)
    yield from framed(FRAMES["japanese"], lambda: chance.choice(japanese), len(japanese) // 3)
    for _ in range(len(examples) // 40):
        like, named = renamed(Example("like {X}")), renamed(chance.choice(naming))
        yield _both(chance.choice(FRAMES["wanting_both"][1:6]), like, chance.choice(tags))
        yield _without(chance.choice(FRAMES["wanting_not"][:13]), named, english())
        yield Example(chance.choice(FRAMES["greeting"]).format(name=chance.choice(one_word)))
        yield from (
            Example(chance.choice(FRAMES["ignoring"]).format(english().text)) for _ in range(2)
        )
        yield _hinted(chance.choice(FRAMES["hinting"]), english())
        language = set_in(FRAMES["writing"], chance.choice(languages[: chance.choice([40, None])]))
        yield chance.choice([language, _both("{0}, {1}", english(), language)])
