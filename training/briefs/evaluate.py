"""How well the bundled catalogue answers the held-out briefs. Run it only on a finished design.

python -m training.briefs.evaluate DATA
"""

from pathlib import Path

import numpy as np
import typer

from fontsearch import Index
from fontsearch.indexing.sourcefiles import CATALOGUE
from training.briefs.corpus import NAME, read_examples
from training.briefs.scoring import FOLDER, Case, acceptable, read_cases


def report(label: str, index: Index, cases: list[Case]) -> None:
    found = np.array([acceptable(index, case, 5) for case in cases])
    print(f"| {label} | {len(cases)} | {found.any(1).mean():.0%} | {found.mean():.0%} |")


def main(data: Path) -> None:
    index = Index.open(CATALOGUE)
    cases = read_cases(FOLDER / "test.tsv", index)
    print("| Briefs | Count | An acceptable family in the top five | Of the top five |")
    print("|---|---|---|---|")
    for kind in dict.fromkeys(case.kind for case in cases):
        report(kind, index, [case for case in cases if case.kind == kind])
    report("**All**", index, cases)
    met = {NAME.sub(r"\2", example.text).lower() for example in read_examples()}
    met |= {f"{case.phrase}".lower() for case in read_cases(FOLDER / "tune.tsv", index)}
    new = [case for case in cases if f"{case.phrase}".lower() not in met]
    report("Those worded as no training or tuning brief is", index, new)
    report("A client's whole message", index, read_cases(FOLDER / "test-messages.tsv", index))
    report("`briefs.tsv`", index, read_cases(data / "briefs.tsv", index))


if __name__ == "__main__":
    typer.run(main)
