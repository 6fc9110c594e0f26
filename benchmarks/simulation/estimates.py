"""Print the table of docs/surveys.md: categories, the other correlations, and strata.

OPENBLAS_NUM_THREADS=1 python -m benchmarks.simulation.estimates
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
import polars as pl
from numpy.random import Generator

import pcareport as pr
from benchmarks.simulation import measures, tables
from benchmarks.simulation.tables import COVERAGE, SIZE, Experiment, Results, coverage, verdict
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
    "Strata": Design(stratified, numbers),
    "Strata and categories": Design(stratified, mixed, None, CATEGORIES),
    "Spearman": Design(independent, lognormal, None, {"correlation": "spearman"}),
    "Polychoric": Design(independent, answers, None, POLYCHORIC),
}
COLUMNS = {
    "leading": ("Two leading eigenvalues", COVERAGE),
    "others": ("The others", COVERAGE),
    "quoted": ("First page's share", COVERAGE),
    "share": ("Kept share", COVERAGE),
    "loadings": ("Loadings", COVERAGE),
    "Wilks": ("Wilks", SIZE),
    "pair": ("A tie", SIZE),
    "dimension": ("A dimension", SIZE),
}


@cache
def population(name: str) -> Any:
    return DESIGNS[name].fit(np.random.default_rng(0), POPULATION, DISTINCT)


def estimates(name: str, n: int, random: Generator) -> Results:
    """Reports print no intervals for loadings where there are categories."""
    design, truth = DESIGNS[name], population(name)
    fit, unrelated = (design.fit(random, n, each) for each in (DISTINCT, UNRELATED))
    tied = design.noise is not stratified and design.fit(random, n, TIED)._study.inference
    loadings = design.observed is not mixed and fit.conf_int(of="loadings").loc["PC1"]
    return measures.sizes(fit, truth.eigenvalues["eigenvalue"].to_numpy(), 2) | {
        "loadings": np.nan if loadings is False else coverage(loadings, truth.loadings["PC1"]),
        "Wilks": verdict(unrelated.wilks_test().rejected),
        "pair": verdict(tied.distinct(range(2))) if tied else np.nan,
        "dimension": verdict(bool(unrelated.n_dimensions)),
    }


STRATIFIED = [name for name, design in DESIGNS.items() if design.noise is stratified]
EXPERIMENTS = (
    Experiment("Rows", estimates, [x for x in DESIGNS if x not in STRATIFIED], 150, (60, 300)),
    Experiment("Strata", estimates, STRATIFIED, 150, (320,)),
)

if __name__ == "__main__":
    tables.main(EXPERIMENTS, COLUMNS)
