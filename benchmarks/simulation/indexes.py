"""How often a wealth index's intervals by group, and the band of a ragged edge, hold the truth.

Run `python -m benchmarks.simulation.indexes [samples]` for the tables in docs/rankings.md.
"""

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
        held = ((found[..., 1] <= truth) & (truth <= found[..., 2])).mean(axis=0)
        for name, cells in (("mean score", held[:, 0]), ("shares", held[:, 1:])):
            print(villages, name, f"{cells.mean():.1%}", f"lowest {cells.min():.1%}", sep="\t")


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
    samples = int(sys.argv[1]) if len(sys.argv) > 1 else 150
    for case in EDGES:
        print(*case, edge_coverage(*case, samples), sep="\t", flush=True)
    group_coverage(samples)
