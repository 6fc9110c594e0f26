"""Print the tables of docs/inference.md. To measure something new, add a line to EXPERIMENTS.

OPENBLAS_NUM_THREADS=1 POLARS_MAX_THREADS=1 python -m benchmarks.simulation [MEASURE ...]
"""

import argparse
import logging
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import polars as pl

from benchmarks.simulation import measures
from benchmarks.simulation.designs import DESIGNS

SIZES = (60, 200, 1000)
TOP_UP = 3  # a cell that misses its target gets this many times its samples again
FEWEST_ANSWERS = 0.1  # of the samples; with fewer, a cell counts as declined

ALL = tuple(DESIGNS)
# These have eigenvalues of their own, or repeat another design once their changes are taken.
TESTED_ONLY = ("Total", "Dummies", "Shares", "AR(0.2)", "Walks with drift", "Undated walks")
KNOWN = tuple(name for name in ALL if name not in TESTED_ONLY)
MAIN = ("Normal", "Lognormal", "AR(0.5)", "Clustered")

Target = tuple[float, float]
COVERAGE, SIZE, ANY = (0.92, 1.0), (0.0, 0.08), (0.0, 1.0)
COLUMNS: dict[str, tuple[str, Target]] = {
    "leading": ("Three leading eigenvalues", COVERAGE),
    "others": ("The others", COVERAGE),
    "share": ("Kept share", COVERAGE),
    "counted": ("Their share", COVERAGE),
    "loadings": ("Loadings", COVERAGE),
    "varimax": ("Varimax loadings", COVERAGE),
    "promax": ("Promax loadings", COVERAGE),
    "Wilks": ("Wilks rejects", SIZE),
    "textbook": ("Its textbook form", ANY),
    "dimension": ("A dimension stands out", SIZE),
    "extra": ("A fourth stands out", SIZE),
    "pair": ("Equal pair told apart", SIZE),
    "block": ("Seven equal told apart", SIZE),
    "distinct": ("Distinct pair told apart", ANY),
}


@dataclass(frozen=True)
class Experiment:
    """One table. Each result of the measure is a column, which COLUMNS names."""

    title: str
    measure: measures.Measure
    designs: Sequence[str]
    samples: int
    judged: bool = True


EXPERIMENTS = (
    Experiment("Coverage, normalized", measures.normalized, KNOWN, 80),
    Experiment(
        "Coverage, the dimensions that stand out",
        measures.counted,
        [*MAIN, "Panel, period shocks"],
        60,
    ),
    Experiment("Thirty weakly related variables", measures.weak, MAIN, 40),
    Experiment("Twenty eigenvalues that fall gradually", measures.gradual, MAIN[:2], 50),
    Experiment("Coverage, centered", measures.centered, [*MAIN, "t(5)", "Volatility spells"], 60),
    Experiment("Coverage, rotated", measures.rotated, MAIN[1:3], 20),
    Experiment("Unrelated variables", measures.unrelated, ALL, 100),
    Experiment("Power: correlations of 0.15", measures.related, [*MAIN, "Ten entities"], 40, False),
    Experiment("Multiplicity", measures.tied, [name for name in KNOWN if name != "Seasonal"], 80),
    Experiment("A matrix alone", measures.published, ["Normal"], 200),
)


def rate(results: pl.Series) -> float | None:
    return results.mean() if results.count() >= FEWEST_ANSWERS * len(results) else None


def misses(results: pl.Series) -> bool:
    value, (lowest, highest) = rate(results), COLUMNS[results.name][1]
    return value is not None and not lowest <= value <= highest


def run(experiment: Experiment, design: str, n: int, scale: float) -> pl.DataFrame:
    samples = round(experiment.samples * scale)
    draws = measures.draws(experiment.measure, design, n)
    found = pl.DataFrame(islice(draws, samples)).fill_nan(None)
    if experiment.judged and any(map(misses, found)):
        found = found.vstack(pl.DataFrame(islice(draws, TOP_UP * samples)).fill_nan(None))
    return found


def printed(results: pl.Series, judged: bool) -> str:
    if (value := rate(results)) is None:
        return "–"
    return f"**{value * 100:.1f}**" if judged and misses(results) else f"{value * 100:.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="*", help="run only these, such as: unrelated tied")
    parser.add_argument("--designs", nargs="*", default=ALL, help="run only these designs")
    parser.add_argument("--scale", type=float, default=1, help="multiply the number of samples")
    arguments = parser.parse_args()
    logging.disable()
    for experiment in EXPERIMENTS:
        if arguments.measures and experiment.measure.__name__ not in arguments.measures:
            continue
        print(f"\n### {experiment.title}\n")
        for row, design in enumerate(d for d in experiment.designs if d in arguments.designs):
            cells = [run(experiment, design, n, arguments.scale) for n in SIZES]
            names = cells[0].columns
            if row == 0:
                print("| Data | " + " | ".join(COLUMNS[name][0] for name in names) + " |")
                print("|---|" + "---:|" * len(names))
            rates = (
                " / ".join(printed(c[name], experiment.judged) for c in cells) for name in names
            )
            print(f"| {design} | " + " | ".join(rates) + " |", flush=True)
    print(f"{time.process_time():.0f} s of processor time", file=sys.stderr)


if __name__ == "__main__":
    main()
