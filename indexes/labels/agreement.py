"""Report how well the two independent labelling passes agree.

python -m indexes.labels.agreement
"""

from statistics import mean

import numpy as np
from scipy.stats import spearmanr

from fontsearch.glyphs.vocabulary import SCALES
from indexes.labels.labels import FOLDER, Label, first_pass, read_labels

Pairs = list[tuple[Label, Label]]


def scale_correlations(pairs: Pairs) -> dict[str, float]:
    """A scale on which one side rates every font alike has no correlation, and is left out."""
    columns = np.array([(a.scales, b.scales) for a, b in pairs]).T
    return {
        scale: spearmanr(*both).statistic
        for scale, both in zip([*SCALES, "legibility"], columns, strict=True)
        if np.ptp(both, axis=1).all()
    }


def theme_f1(pairs: Pairs) -> float:
    shared = sum(len(a.themes.keys() & b.themes.keys()) for a, b in pairs)
    return 2 * shared / sum(len(a.themes) + len(b.themes) for a, b in pairs)


def report(name: str, pairs: Pairs) -> None:
    """Pairs in which either side saw symbols are left out."""
    pairs = [(a, b) for a, b in pairs if a.scales and b.scales]
    scales = scale_correlations(pairs)
    print(f"\n{len(pairs)} {name}: theme F1 {theme_f1(pairs):.2f}", end=", ")
    print(f"mean Spearman {mean(scales.values()):.2f}")
    print(", ".join(f"{scale} {value:.2f}" for scale, value in scales.items()))


def main() -> None:
    first, second = first_pass(), read_labels(FOLDER / "second-pass.txt")
    report("specimens labelled twice", [(first[n], label) for n, label in second.items()])


if __name__ == "__main__":
    main()
