"""How often rank intervals cover the ranks under the population's weights.

Run `python -m benchmarks.simulation.ranks [samples]` for the table in docs/rankings.md.
"""

import logging
import sys
from functools import cache

import numpy as np
import pandas as pd

import pcareport as pr
from benchmarks.simulation.designs import autoregress

LOADINGS = np.array(
    [[0.9, 0], [0.8, 0], [0.7, 0.1], [0.6, 0.3], [0.5, 0], [0, 0.8], [0.1, 0.7], [0, 0.6]]
)
UNIQUE = np.sqrt(1 - (LOADINGS**2).sum(axis=1))
CASES = [("normal", 20), ("normal", 50), ("normal", 500), ("t(5)", 50), ("lognormal", 50)]
CASES += [("clusters", 210), ("AR(0.7)", 200), ("panel", 210), ("gaps", 100)]


def sample(random, kind, n):
    """Rows with the same population correlations, and the column that says how they depend."""
    shocks, roles = random.standard_normal((n, 10)), {}
    if kind == "t(5)":
        shocks *= np.sqrt(3 / random.chisquare(5, (n, 1)))
    elif kind == "lognormal":
        shocks[:, :2] = (np.exp(shocks[:, :2]) - np.exp(0.5)) / np.sqrt(np.e * (np.e - 1))
    elif kind in ("clusters", "panel"):
        if kind == "panel":
            roles["time"] = 2001 + np.arange(n) % 7
        roles["cluster"] = [f"c{row // 7:02}" for row in range(n)]
        shared = np.repeat(random.standard_normal((n // 7, 10)), 7, axis=0)
        shocks = np.sqrt(0.8) * shared + np.sqrt(0.2) * shocks
    elif kind == "AR(0.7)":
        roles["time"] = 1801 + np.arange(n)
        shocks = autoregress(shocks, 0.7)
    values = shocks[:, :2] @ LOADINGS.T + shocks[:, 2:] * UNIQUE
    return pd.DataFrame(values, columns=list("abcdefgh")), roles


# The options of the PCA, the component, and the good variables.
INDEXES = {
    "one": ({}, "PC1", ["a"]),
    "rotated": ({"keep": 2, "rotation": "varimax"}, "all", ["a", "f"]),
    "both": ({"keep": 2}, "all", ["a", "f"]),
    "default": ({}, None, ["a", "f"]),
}
FORMS = "one", "rotated", "default"


def index_of(table, roles, form):
    options, component, good = INDEXES[form]
    fit = pr.pca(table.assign(**roles), **options, **{name: name for name in roles})
    return fit.index(component, good=good, kind="ranking", sensitivity=form == "default")


@cache
def population_weights(form):
    return index_of(*sample(np.random.default_rng(0), "normal", 400_000), form).weights


def coverage(kind, n, form, samples):
    """Over the samples that are not refused and get intervals. With gaps, the truth is the rank
    by a row's full values. The default's interval is for the components that it chose, and its
    range for those that the population would give."""
    random, covered = np.random.default_rng(1), []
    for _ in range(samples):
        table, roles = sample(random, kind, n)
        empty = random.random(table.shape) < 0.08 if kind == "gaps" else np.zeros(table.shape, bool)
        try:
            index = index_of(table.mask(empty), roles, form)
        except pr.InputError:
            continue
        found = index.table.loc[index.scores.index]
        chosen = ["one", "both"][len(index.component_weights) > 1] if form == "default" else form
        periods = roles["time"] if kind == "panel" else np.zeros(n)
        own, ranks = (
            (table @ population_weights(each)).groupby(periods).rank(ascending=False).to_numpy()
            for each in (chosen, form)
        )
        if len(found) < n:  # a row has under half of its values
            continue
        if found.sampling_lower.notna().all():
            sampling = (found.sampling_lower <= own) & (own <= found.sampling_upper)
            ranges = (found.rank_lower <= ranks) & (ranks <= found.rank_upper)
            covered.append((sampling.mean(), ranges.mean()))
    (sampling, ranges), error = np.mean(covered, 0), np.std(covered, 0)[0] / np.sqrt(len(covered))
    return f"{sampling:.1%} ± {error:.1%}, range {ranges:.1%}, of {len(covered)}"


if __name__ == "__main__":
    logging.disable()
    samples = int(sys.argv[1]) if len(sys.argv) > 1 else 40
    for kind, n in CASES:
        print(kind, n, *(coverage(kind, n, each, samples) for each in FORMS), sep="\t", flush=True)
