"""How often a wealth index's intervals by group, and the band of a ragged edge, hold the truth.

Run `python -m benchmarks.simulation.indexes [samples]` for the tables in docs/rankings.md.
"""

import logging
import sys

import numpy as np
import pandas as pd

import pcareport as pr
from benchmarks.simulation.designs import autoregress
from examples.wealth import survey, wealth_index

SURVEYS = [24, 80]  # villages
EDGES = [
    ("normal", 60, 6, 2),
    ("normal", 200, 20, 8),
    ("t(5)", 200, 20, 8),
    ("normal", 120, 60, 20),
]


def by_group(seed, villages):
    """Groups × (the mean score, and five shares) × (estimate, lower, upper)."""
    found = wealth_index(survey(seed, villages))._study.distribution.estimates
    return np.array([found[key] for key in sorted(found)])


def group_coverage(samples):
    """The truth is that of a very large survey, with its own index."""
    truth = by_group(0, 10_000)[..., 0]
    for villages in SURVEYS:
        found = np.array([by_group(seed + 1, villages) for seed in range(samples)])
        print_coverage(villages, found, truth)


def regions(random, n, skewed):
    """As `by_group`, for a ranking of a few named rows in four regions that differ."""
    region = random.integers(4, size=n)
    factor = (random.exponential(size=n) if skewed else random.standard_normal(n)) + region / 3
    table = pd.DataFrame(factor[:, None] + 0.7 * random.standard_normal((n, 6))).add_prefix("x")
    fit = pr.pca(table.assign(region=np.array([*"ABCD"])[region]), group="region")
    found = fit.index("PC1", good="x0")._study.distribution.estimates
    return np.array([found[key] for key in sorted(found)])


def region_coverage(samples):
    for skewed in False, True:
        truth = regions(random := np.random.default_rng(2), 400_000, skewed)[..., 0]
        found = np.array([regions(random, 60, skewed) for _ in range(2 * samples)])
        print_coverage("60 rows, skewed" if skewed else "60 rows", found, truth)


def print_coverage(design, found, truth):
    held = ((found[..., 1] <= truth) & (truth <= found[..., 2])).mean(axis=0)
    for name, cells in (("mean score", held[:, 0]), ("shares", held[:, 1:])):
        print(
            design, name, f"{cells.mean():.1%}", f"lowest {cells.min():.1%}", sep="\t", flush=True
        )


def edge_coverage(kind, n, p, late, samples):
    """The late series share a shock of their own. The truth is the reading of the full table."""
    random, held = np.random.default_rng(1), []
    for _ in range(samples):
        shocks = random.standard_normal((n, p + 2))
        shocks *= np.sqrt(3 / random.chisquare(5, (n, 1))) if kind == "t(5)" else 1
        shocks = autoregress(shocks, 0.5)
        values = shocks[:, :1] + shocks[:, 2:] + 0.6 * np.outer(shocks[:, 1], np.arange(p) < late)
        table = pd.DataFrame(values).add_prefix("series ").assign(year=1801 + np.arange(n))
        early = table.copy()
        early.iloc[-1, :late] = np.nan
        final, reading = (
            pr.pca(each, preprocess="none").index("PC1", good=table.columns[0]).latest
            for each in (table, early)
        )
        held.append(reading.lower <= final.score <= reading.upper)
    return f"{np.mean(held):.1%}"


if __name__ == "__main__":
    logging.disable()
    samples = int(sys.argv[1]) if len(sys.argv) > 1 else 150
    for case in EDGES:
        print(*case, edge_coverage(*case, samples), sep="\t", flush=True)
    region_coverage(samples)
    group_coverage(samples)
