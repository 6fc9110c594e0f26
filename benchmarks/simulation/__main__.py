"""Print the tables of docs/inference.md.

OPENBLAS_NUM_THREADS=1 POLARS_MAX_THREADS=1 python -m benchmarks.simulation [MEASURE ...]
"""

import argparse
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import polars as pl

from benchmarks.simulation import measures
from benchmarks.simulation.designs import DESIGNS

SIZES = (30, 60, 200, 1000)
SMALLEST_JUDGED = 60
TOP_UP = 3  # a cell near its target's edge gets this many times its samples again
FEWEST_ANSWERS = 0.1  # of the samples; with fewer, a cell counts as declined

ALL = tuple(DESIGNS)
# Trends and seasons give each sample eigenvalues of its own.
STATIONARY = tuple(name for name in ALL if "alks" not in name and name != "Seasonal")
MAIN = ("Normal", "Lognormal", "Weighted", "AR(0.5)", "Clustered", "Panel")

Target = tuple[float, float]
COVERAGE, SIZE, REGRESSION = (0.92, 0.98), (0.0, 0.08), (0.91, 1.0)


@dataclass(frozen=True)
class Experiment:
    measure: measures.Measure
    designs: Sequence[str]
    samples: int
    tables: dict[str, tuple[str, Target | None]]  # by result: a title and a target


EXPERIMENTS = (
    Experiment(
        measures.normalized,
        [name for name in ALL if name not in ("Walks with drift", "Seasonal")],
        150,
        {"coverage": ("Coverage: three leading eigenvalues, normalized", COVERAGE)},
    ),
    Experiment(
        measures.separate,
        ["Normal"],
        200,
        {"coverage": ("Coverage: the same, with uncorrelated factors", COVERAGE)},
    ),
    Experiment(
        measures.centered,
        [*MAIN, "t(5)", "Volatility spells"],
        100,
        {"coverage": ("Coverage: three leading eigenvalues, centered", COVERAGE)},
    ),
    Experiment(measures.unrelated, ALL, 200, {"Wilks": ("Size: Wilks test", SIZE)}),
    Experiment(measures.related, ALL, 40, {"Wilks": ("Power: Wilks test", None)}),
    Experiment(
        measures.tied,
        STATIONARY,
        200,
        {
            "pair": ("Size: multiplicity, an equal pair", SIZE),
            "block": ("Size: multiplicity, seven equal trailing eigenvalues", SIZE),
            "distinct": ("Power: multiplicity, a distinct pair", None),
        },
    ),
    Experiment(
        measures.regression,
        MAIN,
        100,
        {"coverage": ("Coverage: the regression's three-component slopes", REGRESSION)},
    ),
)


def rate(results: pl.Series) -> float | None:
    return results.mean() if results.count() >= FEWEST_ANSWERS * len(results) else None


def excess(results: pl.Series, target: Target | None) -> float:
    """By how much a result lies outside its target."""
    value = rate(results)
    return 0 if target is None or value is None else max(target[0] - value, value - target[1], 0)


def run(experiment: Experiment, design: str, n: int, scale: float) -> pl.DataFrame:
    samples, draws = (
        round(experiment.samples * scale),
        measures.draws(experiment.measure, design, n),
    )
    found = pl.DataFrame(islice(draws, samples)).fill_nan(None)
    misses = [excess(found[name], target) for name, (_, target) in experiment.tables.items()]
    if n >= SMALLEST_JUDGED and 0 < max(misses) < 0.05:
        found = found.vstack(pl.DataFrame(islice(draws, TOP_UP * samples)).fill_nan(None))
    return found


def printed(results: pl.Series, target: Target | None, judged: bool) -> str:
    if (value := rate(results)) is None:
        return "–"
    declined = results.null_count() / len(results)
    text = f"{value * 100:.0f}" + (f" ({declined:.0%} declined)" if declined >= 0.05 else "")
    return f"**{value * 100:.1f}**" if judged and excess(results, target) else text


def table(cells: dict[str, list[pl.DataFrame]], name: str, target: Target | None) -> str:
    lines = [["Data", *(f"n = {n:,}" for n in SIZES), "Textbook"], ["---", *["---:"] * 5]]
    for design, row in cells.items():
        ours = [
            printed(cell[name], target, n >= SMALLEST_JUDGED)
            for n, cell in zip(SIZES, row, strict=True)
        ]
        textbook = [
            printed(cell[key], None, False) for cell in row if (key := f"textbook {name}") in cell
        ]
        lines.append([design, *ours, " / ".join(textbook)])
    return "\n".join(
        "| " + " | ".join(line if lines[2][-1] else line[:-1]) + " |" for line in lines
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="*", help="run only these, such as: unrelated tied")
    parser.add_argument("--scale", type=float, default=1, help="multiply the number of samples")
    arguments = parser.parse_args()
    for experiment in EXPERIMENTS:
        if arguments.measures and experiment.measure.__name__ not in arguments.measures:
            continue
        cells = {
            design: [run(experiment, design, n, arguments.scale) for n in SIZES]
            for design in experiment.designs
        }
        for name, (title, target) in experiment.tables.items():
            print(f"### {title}\n\n{table(cells, name, target)}\n", flush=True)
    print(f"{time.process_time():.0f} s of processor time", file=sys.stderr)


if __name__ == "__main__":
    main()
