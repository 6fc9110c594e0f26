"""What the simulations of the PCA, regression and forecast reports share: seeds, rates and tables.

A cell has a fixed number of samples, whatever it shows. Develop a method with one `--seed`, and
record it with another.
"""

import argparse
import logging
import sys
import time
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

SEED = 4  # of the tables in the docs
FEWEST_ANSWERS = 0.1  # of the samples; with fewer, a cell counts as declined

Target = tuple[float, float]
COVERAGE, SIZE, ANY = (0.92, 1.0), (0.0, 0.08), (0.0, 1.0)

# Named results: a share of intervals that cover, or a verdict. NaN stands for "declined".
Results = dict[str, float]
Measure = Callable[[str, int, np.random.Generator], Results]  # of one sample of a design and size


@dataclass(frozen=True)
class Experiment:
    """One table, with a row for each design and a column for each result of the measure."""

    title: str
    measure: Measure
    designs: Sequence[str]
    samples: int
    sizes: Sequence[int]


def coverage(limits: Any, truth: Any) -> float:
    """Among the intervals that are given."""
    lower, upper = np.atleast_2d(np.asarray(limits, float)).T
    given = ~np.isnan(lower + upper)
    return np.mean(((lower <= truth) & (truth <= upper))[given]) if given.any() else np.nan


def verdict(found: Any) -> float:
    return np.nan if found is None else float(found)


def simulate(measure: Measure, design: str, n: int, samples: int, seed: int = 0) -> pl.DataFrame:
    """A row of results for each sample; null where the method declined."""
    random = np.random.default_rng([seed, zlib.crc32(f"{measure.__name__} {design}".encode()), n])
    rows = [measure(design, n, random) for _ in range(samples)]
    return pl.DataFrame(rows, infer_schema_length=None).cast(pl.Float64).fill_nan(None)


def _printed(results: pl.Series, target: Target) -> str:
    if results.count() < FEWEST_ANSWERS * len(results):
        return "–"
    rate = round(results.mean(), 9)
    return f"{100 * rate:.0f}" if target[0] <= rate <= target[1] else f"**{100 * rate:.1f}**"


def main(experiments: Iterable[Experiment], columns: Mapping[str, tuple[str, Target]]) -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("measures", nargs="*", help="run only these, by their functions' names")
    parser.add_argument("--designs", nargs="*", help="run only these designs")
    parser.add_argument("--sizes", nargs="*", type=int, help="in place of each table's own")
    parser.add_argument("--scale", type=float, default=1, help="multiply the number of samples")
    parser.add_argument("--seed", type=int, default=SEED)
    asked = parser.parse_args()
    logging.disable()
    for each in experiments:
        designs = [name for name in each.designs if name in (asked.designs or each.designs)]
        if not designs or each.measure.__name__ not in (asked.measures or [each.measure.__name__]):
            continue
        samples, sizes = round(each.samples * asked.scale), asked.sizes or each.sizes
        print(f"\n### {each.title}\n\n{samples} samples a cell.\n")
        for design in designs:
            cells = [simulate(each.measure, design, n, samples, asked.seed) for n in sizes]
            names = cells[0].columns
            if design == designs[0]:
                print("| Data | " + " | ".join(columns[name][0] for name in names) + " |")
                print("|---|" + "---:|" * len(names))
            rates = (" / ".join(_printed(c[x], columns[x][1]) for c in cells) for x in names)
            print(f"| {design} | " + " | ".join(rates) + " |", flush=True)
    print(f"{time.process_time():.0f} s of processor time", file=sys.stderr)
