"""How the bundled glyph model does on the families that it never saw. This needs no torch.

python -m training.glyphs.held_out DATA CACHE
"""

from contextlib import suppress
from pathlib import Path
from statistics import mean

import numpy as np
import typer
from msgspec.structs import replace
from scipy.stats import spearmanr

from fontsearch.fontfiles.reading import read_path
from fontsearch.glyphs.fingerprint import shared_letters
from fontsearch.glyphs.model import NotLettersError, predict_look
from fontsearch.glyphs.vocabulary import CLASSES, FIRST_THEMES, GROUPS, SCALES
from fontsearch.records import Appearance
from fontsearch.tags import CLEARLY, family_key
from indexes.labels.agreement import report
from indexes.labels.families import SOMEWHAT, FamilyLabel, read_family_labels
from indexes.labels.labels import APPLIES, Label, first_pass
from indexes.labels.specimens import Specimen, family_specimens, read_specimens
from training.glyphs.pictures import cached_examples
from training.glyphs.targets import UNMARKED, is_held_out

TOP = 10
KINDS = {
    "Broad forms": GROUPS["forms"],
    "Classes": CLASSES,
    "Measured letter forms": [word for word in GROUPS["measured"] if word not in UNMARKED],
    "Terminals and details": GROUPS["details"],
    "Textures": GROUPS["textures"],
    "Uses": GROUPS["uses"],
    "Periods and places": GROUPS["periods"] + GROUPS["places"],
    "Subjects": GROUPS["subjects"],
    "Character": GROUPS["character"],
}

Pair = tuple[FamilyLabel, Appearance]


def look_of(specimen: Specimen, data: Path, cache: Path) -> Appearance | None:
    for face in read_path(specimen.path(data, cache)).faces[:1]:
        with suppress(NotLettersError):
            return predict_look(face.data, replace(face.file, axes=face.file.axes | specimen.axes))
    return None


def _as_label(look: Appearance | None) -> Label:
    if look is None:
        return Label([], {})
    scales = [*(look.tags[scale] for scale in SCALES), look.legibility]
    return Label(scales, {t: 1 for t in FIRST_THEMES if look.tags.get(t, 0) >= CLEARLY})


def report_scales(data: Path, cache: Path) -> None:
    labels = first_pass()
    held_out = [s for s in read_specimens() if is_held_out(s.family) and s.number in labels]
    pairs = [(labels[each.number], _as_label(look_of(each, data, cache))) for each in held_out]
    report("held-out specimens", pairs)
    japanese = [pair for pair, each in zip(pairs, held_out, strict=True) if each.japanese]
    report("held-out Japanese specimens", japanese)
    wrong = sum(bool(label.scales) != bool(seen.scales) for label, seen in pairs)
    print(f"\nLetters or symbols: {wrong} wrong of {len(pairs)}")


def unseen_designs(data: Path, cache: Path) -> list[Specimen]:
    """One family of each design whose Latin letters no training family shares."""
    examples, specimens = cached_examples(data, cache), family_specimens(data)
    rows = sorted(
        examples["shown"].nonzero()[0], key=lambda n: is_held_out(str(examples["family"][n]))
    )
    firsts = shared_letters(examples["fingerprint"][rows])
    # Japanese fonts often borrow their Latin letters, and are not judged by them.
    own = (firsts == np.arange(len(rows))) | examples["japanese"][rows]
    families = examples["family"][rows][own]
    return [specimens[name] for name in families if name in specimens and is_held_out(name)]


def precision(pairs: list[Pair], word: str, least: float) -> tuple[int, float]:
    """How many families have `word`, and their share of the top ten, or of as many as there are."""
    ranked = sorted(pairs, key=lambda pair: -pair[1].tags.get(word, 0))
    has = [label.tags.get(word, 0) >= least or word in label.marked_words() for label, _ in ranked]
    shown = [has and word in look.tags for has, (_, look) in zip(has, ranked, strict=True)]
    return sum(has), mean(shown[: min(sum(has), TOP)] or [0])


def report_tags(pairs: list[Pair]) -> None:
    print(f"\n{len(pairs)} held-out designs. In brackets is the number of tags.")
    craft = spearmanr([(label.craft, look.craft) for label, look in pairs]).statistic
    print(f"Craft: Spearman {craft:.2f}")
    for least, title in ((SOMEWHAT, "at least somewhat"), (APPLIES, "plainly")):
        print(f"\n| Labelled {title} | Top ten | R-precision of rarer tags |\n|---|---|---|")
        for kind, words in KINDS.items():
            scores = [precision(pairs, word, least) for word in words]
            common = [share for count, share in scores if count >= TOP]
            rare = [share for count, share in scores if 0 < count < TOP]
            cells = (f"{mean(each):.2f} ({len(each)})" if each else "" for each in (common, rare))
            print(f"| {kind} | {' | '.join(cells)} |")
    for kind in list(KINDS)[:4]:
        scores = [precision(pairs, word, SOMEWHAT) for word in KINDS[kind]]
        named = zip(KINDS[kind], scores, strict=True)
        print(f"\n{kind}:", ", ".join(f"{w} {share:.1f} ({n})" for w, (n, share) in named if n))


def main(data: Path, cache: Path) -> None:
    report_scales(data, cache)
    labels = read_family_labels()
    seen = [
        (labels.get(family_key(s.family)), look_of(s, data, cache))
        for s in unseen_designs(data, cache)
    ]
    report_tags([(label, look) for label, look in seen if label and label.tags and look])


if __name__ == "__main__":
    typer.run(main)
