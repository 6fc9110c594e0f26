"""How often rank intervals cover the ranks under the population's weights.

Run `python -m benchmarks.simulation.ranks [samples]` for the table in docs/rankings.md.
"""

import sys

import numpy as np
import pandas as pd

import pcareport as pr
from benchmarks.simulation.designs import autoregress

LOADINGS = np.array(
    [[0.9, 0], [0.8, 0], [0.7, 0.1], [0.6, 0.3], [0.5, 0], [0, 0.8], [0.1, 0.7], [0, 0.6]]
)
UNIQUE = np.sqrt(1 - (LOADINGS**2).sum(axis=1))
CASES = [("normal", 20), ("normal", 50), ("normal", 500), ("t(5)", 50), ("lognormal", 50)]
CASES += [("clusters", 210), ("AR(0.7)", 200)]


def sample(random, kind, n):
    """Rows with the same population correlations, and the column that says how they depend."""
    shocks, roles = random.standard_normal((n, 10)), {}
    if kind == "t(5)":
        shocks *= np.sqrt(3 / random.chisquare(5, (n, 1)))
    elif kind == "lognormal":
        shocks[:, :2] = (np.exp(shocks[:, :2]) - np.exp(0.5)) / np.sqrt(np.e * (np.e - 1))
    elif kind == "clusters":
        roles["cluster"] = [f"c{row // 7}" for row in range(n)]
        shared = np.repeat(random.standard_normal((n // 7, 10)), 7, axis=0)
        shocks = np.sqrt(0.8) * shared + np.sqrt(0.2) * shocks
    elif kind == "AR(0.7)":
        roles["time"] = 1801 + np.arange(n)
        shocks = autoregress(shocks, 0.7)
    values = shocks[:, :2] @ LOADINGS.T + shocks[:, 2:] * UNIQUE
    return pd.DataFrame(values, columns=list("abcdefgh")), roles


def index_of(table, roles, combined):
    options = {"keep": 2, "rotation": "varimax" if combined else None}
    fit = pr.pca(table.assign(**roles), **options, **{name: name for name in roles})
    return fit.index(good=["a", "f"]) if combined else fit.index("PC1", good=["a"])


def coverage(kind, n, combined, samples):
    """Over the samples that are not refused and get intervals."""
    truth = index_of(*sample(np.random.default_rng(0), "normal", 400_000), combined).weights
    random, covered = np.random.default_rng(1), []
    for _ in range(samples):
        table, roles = sample(random, kind, n)
        try:
            index = index_of(table, roles, combined)
        except pr.InputError:
            continue
        found = index.table.loc[index.scores.index]
        ranks = (table @ truth).rank(ascending=False).to_numpy()
        if found.rank_lower.notna().all():
            covered.append(((found.rank_lower <= ranks) & (ranks <= found.rank_upper)).mean())
    error = np.std(covered) / np.sqrt(len(covered))
    return f"{np.mean(covered):.1%} ± {error:.1%} of {len(covered)}"


if __name__ == "__main__":
    samples = int(sys.argv[1]) if len(sys.argv) > 1 else 100
    for kind, n in CASES:
        print(kind, n, *(coverage(kind, n, each, samples) for each in (False, True)), sep="\t")
