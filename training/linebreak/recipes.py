"""What each model learns from, and for how long. Finished stages are kept in a work folder."""

import argparse
import logging
from collections.abc import Callable, Collection
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from fontsearch.linebreak.decisions import Policy
from fontsearch.linebreak.tokens import Tokenizer
from fontsearch.storage import replacing
from training.linebreak import pretrained
from training.linebreak.corpus import SOURCES, Passage, Talk, english_passage, read_talks
from training.linebreak.fitting import Mixture, Parts, Windows, fit, pull_back
from training.linebreak.japanese import (
    japanese_passage,
    read_model_labelled,
    read_spoken,
    read_wikipedia,
    wikipedia_passage,
)
from training.linebreak.layouts import with_strengths
from training.linebreak.network import Network
from training.linebreak.scoring import Replay, Trained, tune

ENGLISH_STEPS, ENGLISH_RATE = 3200, Parts(2.5e-3, 5e-4, 2.5e-3)
AUXILIARY_STEPS, AUXILIARY_RATE = 1000, ENGLISH_RATE
JAPANESE_STEPS, JAPANESE_RATE = 180, Parts(0, 1.7e-4, 1e-3)
FOLDS, OPENING = 5, 300
WIDTHS = {"en": (43, 41), "ja": (23, 22)}
"""The widths at which Google's talks are tested, with and without punctuation."""


def openings(talks: list[Talk]) -> list[Talk]:
    """The first cues of each talk: every speaker, for a third of the computing."""
    return [replace(talk, cues=talk.cues[:OPENING]) for talk in talks]


def _with_bare(share: float, passages: list[Passage], bare_share: float) -> Mixture:
    if not passages:
        return []
    bare = [passage.bare() for passage in passages]
    return [(share * (1 - bare_share), passages), (share * bare_share, bare)]


@dataclass
class Workshop:
    data: Path
    work: Path
    seed: int = 0

    def stage(self, name: str, make: Callable[[], Trained]) -> Trained:
        """The result of `make`, which runs only if the work folder does not hold it yet."""
        path = self.work / f"{name}-seed{self.seed}.safetensors"
        if not path.exists():
            logging.info("training %s", name)
            torch.manual_seed(self.seed)
            made = make()
            about = {"lang": made.tokenizer.lang, "pieces": "\n".join(made.tokenizer.pieces)}
            weights = {key: value.contiguous() for key, value in made.network.state_dict().items()}
            with replacing(path) as draft:
                save_file(weights, draft, about)
        with safe_open(path, "pt") as file:
            about = file.metadata()
        tokenizer = Tokenizer(about["lang"], about["pieces"].split("\n"))
        with torch.random.fork_rng():
            network = Network(tokenizer.lang, len(tokenizer.pieces))
        network.load_state_dict(load_file(path))
        return Trained(tokenizer, network.eval())

    @cached_property
    def talks(self) -> dict[str, list[Talk]]:
        return {lang: read_talks(self.data, lang) for lang in ("en", "ja")}

    def fold(self, lang: str, number: int) -> list[Talk]:
        """Google's talks in one fold."""
        return [talk for talk in self.talks[lang] if (talk.source, talk.fold) == ("google", number)]

    @cached_property
    def english_passages(self) -> list[Passage]:
        """Fold 0 tests and fold 1 tunes, so neither is here."""
        passages = [english_passage(talk) for talk in self.talks["en"] if talk.fold > 1]
        return with_strengths(passages, [item for item in passages if item.source == "google"])

    def english_mixture(self, sources: Collection[str] = SOURCES["en"]) -> Mixture:
        kept = [item for item in self.english_passages if item.source in sources]
        google = [item for item in kept if item.source == "google"]
        others = [item for item in kept if item.source != "google"]
        return [*_with_bare(0.82, google, 0.54), *_with_bare(0.18, others, 0.5)]

    def english_start(self) -> Trained:
        return self.stage(
            "en-start", lambda: Trained(*pretrained.start("en", self.english_passages))
        )

    def english_draft(self) -> Trained:
        def make() -> Trained:
            trained = self.english_start()
            windows = Windows(self.english_mixture(), trained.tokenizer, self.seed)
            fit(trained.network, windows, ENGLISH_STEPS, ENGLISH_RATE)
            return trained

        return self.stage("en-draft", make)

    def english(self) -> Trained:
        """The draft is too sure of talks it has seen, so it is pulled back and shown fresh ones.

        Those are the parts of fold 1 past the openings, which stay held out for tuning.
        """

        def make() -> Trained:
            trained = self.english_draft()
            pull_back(trained.network, self.english_start().network, Parts(0.4, 0.6, 1))
            long = [talk for talk in self.fold("en", 1) if len(talk.cues) > OPENING + 20]
            fresh = [english_passage(replace(talk, cues=talk.cues[OPENING:])) for talk in long]
            fresh = with_strengths(fresh, self.english_passages)
            mixture = [*_with_bare(1, fresh, 0.5), *self.english_mixture()]
            windows = Windows(mixture, trained.tokenizer, self.seed + 1)
            fit(trained.network, windows, 200, Parts(0, 4e-5, 6e-4))
            return trained

        return self.stage("en", make)

    @cached_property
    def auxiliary_passages(self) -> dict[str, list[Passage]]:
        """Japanese that holds no subtitles by people, so that every fold can share it."""
        scripts = read_model_labelled()
        # Subtitles often keep commas, and seldom full stops.
        scripts += [
            replace(
                talk,
                cues=[[line.rstrip("、。").replace("。", "") for line in cue] for cue in talk.cues],
            )
            for talk in scripts
        ]
        labelled = [japanese_passage(talk) for talk in scripts]
        sentences = read_wikipedia(self.data)
        groups = {
            "labelled": labelled,
            "spoken": [japanese_passage(talk) for talk in read_spoken(self.data)],
            "written": [
                wikipedia_passage(sentences[at : at + 500]) for at in range(0, len(sentences), 500)
            ],
        }
        return {name: with_strengths(group, labelled) for name, group in groups.items()}

    def auxiliary_mixture(self, labelled: float, spoken: float, written: float) -> Mixture:
        groups = self.auxiliary_passages
        return [
            *_with_bare(labelled, groups["labelled"], 0.3),
            *_with_bare(spoken, groups["spoken"], 0.7),
            *_with_bare(written, groups["written"], 0.7),
        ]

    def japanese_mixture(self, talks: list[Talk]) -> Mixture:
        passages = [japanese_passage(talk) for talk in talks]
        passages = with_strengths(passages, self.auxiliary_passages["labelled"])
        return [*_with_bare(0.55, passages, 0.35), *self.auxiliary_mixture(0.2, 0.07, 0.18)]

    def japanese_start(self) -> Trained:
        def make() -> Trained:
            passages = [item for group in self.auxiliary_passages.values() for item in group]
            return Trained(*pretrained.start("ja", passages))

        return self.stage("ja-start", make)

    def auxiliary(self) -> Trained:
        def make() -> Trained:
            trained = self.japanese_start()
            windows = Windows(self.auxiliary_mixture(0.05, 0.2, 0.75), trained.tokenizer, self.seed)
            fit(trained.network, windows, AUXILIARY_STEPS, AUXILIARY_RATE)
            return trained

        return self.stage("ja-auxiliary", make)

    def japanese(self, name: str, talks: list[Talk]) -> Trained:
        def make() -> Trained:
            trained = self.auxiliary()
            pull_back(trained.network, self.japanese_start().network, Parts(0.5, 0.7, 1))
            origin = deepcopy(trained.network)
            windows = Windows(self.japanese_mixture(talks), trained.tokenizer, self.seed)
            fit(trained.network, windows, JAPANESE_STEPS, JAPANESE_RATE)
            pull_back(trained.network, origin, Parts(1, 0.6, 1))
            return trained

        return self.stage(f"ja-{name}", make)

    def japanese_training(self, test: int) -> list[Talk]:
        """The talks outside the fold that tests and the next one, which tunes."""
        held_out = self.fold("ja", test) + self.fold("ja", (test + 1) % FOLDS)
        return [talk for talk in self.talks["ja"] if talk not in held_out]

    def japanese_fold(self, test: int) -> Trained:
        return self.japanese(f"fold{test}", self.japanese_training(test))

    @staticmethod
    def policy(tunings: list[tuple[Trained, list[Talk]]]) -> Policy:
        """One policy for text with and without punctuation, from models and their tuning talks."""
        return tune(
            [
                Replay(trained, version, width)
                for trained, talks in tunings
                for talk in openings(talks)
                for version, width in zip((talk, talk.bare()), WIDTHS[talk.lang], strict=True)
            ]
        )


def command_line(description: str, parts: list[str]) -> tuple[Workshop, list[str]]:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="holds line-breaks, bunsetsu and spoken-japanese")
    parser.add_argument("work", type=Path, help="keeps finished stages; empty it to start afresh")
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)} (default: all)")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if unknown := set(args.parts) - set(parts):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    # One thread keeps the sums in one order, and so the result the same.
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    return Workshop(args.data, args.work, args.seed), args.parts or parts
