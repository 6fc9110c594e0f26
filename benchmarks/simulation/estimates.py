"""Print the table of docs/surveys.md: categories, the other correlations, and strata.

OPENBLAS_NUM_THREADS=1 python -m benchmarks.simulation.estimates [--samples N] [DESIGN ...]
"""

import argparse
import logging
import sys
import time
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import polars as pl
from numpy.random import Generator

import pcareport as pr
from pcareport.arrays import Floats

P = 8
POPULATION = 100_000  # rows, whose analysis stands for the truth
UNRELATED = np.zeros((P, 2))
DISTINCT = np.column_stack([np.full(P, 0.65), np.tile([0.45, -0.45], P // 2)])
TIED = np.kron(np.eye(2), np.full((P // 2, 1), 0.75))
CLUSTER_ROWS, STRATA = 10, 4

Noise = Callable[[Generator, int], Floats]  # rows × (P + 2) shocks of unit variance
Observed = Callable[[Generator, Floats], dict[str, Any]]


def independent(random: Generator, n: int) -> Floats:
    return random.standard_normal((n, P + 2))


def stratified(random: Generator, n: int) -> Floats:
    """Clusters share a fifth of each shock. The strata differ in the first factor."""
    shared = independent(random, n // CLUSTER_ROWS).repeat(CLUSTER_ROWS, axis=0)
    shocks = np.sqrt(0.8) * independent(random, n) + np.sqrt(0.2) * shared
    shocks[:, 0] = 0.8 * shocks[:, 0] + 0.6 * np.array([-1, -1, 1, 1]).repeat(n // STRATA)
    return shocks


def _named(values: Floats) -> dict[str, Any]:
    return {f"v{chr(97 + j)}": column for j, column in enumerate(values.T)}


def numbers(random: Generator, values: Floats) -> dict[str, Any]:
    return _named(values)


def lognormal(random: Generator, values: Floats) -> dict[str, Any]:
    return _named(np.exp(values))


def answers(random: Generator, values: Floats) -> dict[str, Any]:
    """Four-point scales, and one Yes or No in each half."""
    found = np.digitize(values, [-0.8, 0, 0.9]).astype(float)
    found[:, ::4] = values[:, ::4] > 0.3
    return _named(found)


def mixed(random: Generator, values: Floats) -> dict[str, Any]:
    """In each half, two numbers and two categories of three levels."""
    levels = np.array(["low", "middle", "high"])[np.digitize(values, [-0.5, 0.7])]
    return {
        name: levels[:, j] if j % 4 > 1 else column
        for j, (name, column) in enumerate(_named(values).items())
    }


def at_random(random: Generator, values: Floats) -> Floats:
    return random.random(values.shape) < 0.15


@dataclass(frozen=True)
class Design:
    noise: Noise
    observed: Observed
    gaps: Callable[[Generator, Floats], Floats] | None = None
    options: dict[str, Any] = field(default_factory=dict)
    sizes: tuple[int, ...] = (60, 300)

    def fit(self, random: Generator, n: int, loadings: Floats, **options: Any) -> Any:
        shocks, population = self.noise(random, n), n == POPULATION
        values = shocks[:, :2] @ loadings.T + shocks[:, 2:] * np.sqrt(1 - (loadings**2).sum(1))
        table = pl.DataFrame(self.observed(random, values))
        if self.gaps and not population:
            empty = self.gaps(random, values).T
            table = pl.DataFrame(
                x.set(pl.Series(m), None) for x, m in zip(table, empty, strict=True)
            )
        if self.noise is stratified:
            strata = np.arange(n) * STRATA // n
            table = table.with_columns(psu=np.arange(n) // CLUSTER_ROWS, h=strata, w=1.0 + strata)
            options |= {"cluster": "psu", "strata": "h", "weights": "w"}
        return pr.pca(table, **self.options, **options)


CATEGORIES, POLYCHORIC = {"categorical": True}, {"correlation": "polychoric"}
DESIGNS = {
    "Categories": Design(independent, mixed, None, CATEGORIES),
    "Categories with gaps": Design(independent, mixed, at_random, CATEGORIES),
    "Strata": Design(stratified, numbers, sizes=(800,)),
    "Strata and categories": Design(stratified, mixed, None, CATEGORIES, (320,)),
    "Spearman": Design(independent, lognormal, None, {"correlation": "spearman"}),
    "Polychoric": Design(independent, answers, None, POLYCHORIC),
}
COLUMNS = ("Eigenvalues", "Kept share", "Loadings", "Wilks", "A tie", "A dimension")


def _covers(limits: Any, truth: Any) -> float:
    """NaN where no interval is given."""
    lower, upper = np.atleast_2d(np.asarray(limits, float)).T
    given = ~np.isnan(lower)
    return np.mean(((lower <= truth) & (truth <= upper))[given]) if given.any() else np.nan


def _rejects(test: Any) -> float:
    return np.nan if test.rejected is None else float(test.rejected)


def measure(design: Design, truth: Any, random: Generator, n: int) -> list[float]:
    fit, unrelated, tied = (design.fit(random, n, each) for each in (DISTINCT, UNRELATED, TIED))
    kept, true = fit.n_components - 1, truth.eigenvalues
    loadings = truth.loadings["PC1"].to_numpy()
    return [
        _covers(fit.conf_int()[:2], true["eigenvalue"].to_numpy()[:2]),
        _covers(fit.conf_int(of="cumulative").iloc[kept], true["cumulative"].iloc[kept]),
        _covers(fit.conf_int(of="loadings").loc["PC1"], loadings),
        _rejects(unrelated.wilks_test()),
        np.nan if design.noise is stratified else _rejects(tied.multiplicity_test([1, 2])),
        np.nan if unrelated.n_dimensions is None else float(unrelated.n_dimensions > 0),
    ]


def _cell(results: Floats) -> str:
    given = results[~np.isnan(results)]
    return f"{100 * given.mean():.0f}" if len(given) >= len(results) / 10 else "–"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("designs", nargs="*", help="run only those whose names begin so")
    parser.add_argument("--samples", type=int, default=100)
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    print("| Design | n | " + " | ".join(COLUMNS) + " |\n|---|" + "---:|" * (len(COLUMNS) + 1))
    for name, design in DESIGNS.items():
        if not name.startswith(tuple(arguments.designs or [""])):
            continue
        random = np.random.default_rng(zlib.crc32(name.encode()))
        draw = partial(measure, design, design.fit(random, POPULATION, DISTINCT), random)
        for n in design.sizes:
            results = np.array([draw(n) for _ in range(arguments.samples)])
            print(f"| {name} | {n:,} | " + " | ".join(map(_cell, results.T)) + " |", flush=True)
    print(f"{time.process_time():.0f} s of processor time", file=sys.stderr)


if __name__ == "__main__":
    main()
