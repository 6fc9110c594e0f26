"""How often a typology finds planted classes, and how often it calls one cloud classless.

Run `python -m benchmarks.simulation.typology [samples]` for the tables in docs/typologies.md.
"""

import logging
import sys
import zlib
from functools import partial

import numpy as np
import pandas as pd

import pcareport as pr
from benchmarks.simulation.designs import autoregress


def cloud(kind, random, n, p):
    """One cloud of two common factors and noise, and any column that ties its rows together."""
    shocks, roles = random.standard_normal((n, p + 2)), {}
    if kind == "t(4)":
        shocks *= np.sqrt(2 / random.chisquare(4, (n, 1)))
    elif kind == "skewed factors":
        shocks[:, :2] = random.exponential(size=(n, 2))
    elif kind == "uniform factors":
        shocks[:, :2] = random.uniform(-3, 3, (n, 2))
    elif kind == "panel":
        roles = {"entity": [f"e{row // 7}" for row in range(n)], "year": 2000 + np.arange(n) % 7}
        shocks = 0.95 * np.repeat(shocks[::7], 7, axis=0) + 0.3 * random.normal(size=shocks.shape)
    elif kind in ("AR(0.9)", "random walks"):
        roles = {"year": 1801 + np.arange(n)}
        shocks = autoregress(shocks, 0.9) if kind == "AR(0.9)" else shocks.cumsum(axis=0)
    loadings = np.eye(2)[(np.arange(p) >= 0.6 * p).astype(int)] * (kind != "unrelated")
    values = 0.8 * shocks[:, :2] @ loadings.T + 0.6 * shocks[:, 2:]
    if kind in ("one strong factor", "skewed sizes"):
        values = shocks[:, :1] + 0.2 * shocks[:, 2:]
    if kind in ("lognormal", "skewed sizes"):
        values = np.exp(values)
    elif kind == "five-point scales":
        values = np.clip(np.rint(3 + 1.2 * values), 1, 5)
    elif kind == "yes or no":
        values = (values > 0.3).astype(float)
    return pd.DataFrame(values).add_prefix("x").assign(**roles), None


def planted(shares, distance, random, n, p):
    """Round normal classes. The two nearest centers are `distance` standard deviations apart."""
    centers = random.standard_normal((len(shares), p))
    apart = np.linalg.norm(centers[:, None] - centers, axis=2)
    centers *= distance / apart[apart > 0].min()
    truth = np.searchsorted(np.cumsum(shares) / sum(shares), (np.arange(n) + 0.5) / n)
    values = centers[truth] + random.standard_normal((n, p))
    return pd.DataFrame(values).add_prefix("x"), truth


def adjusted_rand(first, second):
    def pairs(counts):
        return (counts * (counts - 1) / 2).sum()

    table = pd.crosstab(np.asarray(first), np.asarray(second)).to_numpy()
    rows, columns = pairs(table.sum(axis=1)), pairs(table.sum(axis=0))
    chance = rows * columns / pairs(table.sum())
    return (pairs(table) - chance) / ((rows + columns) / 2 - chance)


def is_right(table, truth):
    """One cloud is called classless. Planted classes are called natural, and recovered."""
    typology = pr.pca(table).typology()
    if truth is None:
        return typology.n_natural == 1
    right_count = typology.natural and typology.n_classes == truth.max() + 1
    return right_count and adjusted_rand(typology.classes, truth) >= 0.9


def comebacks(kind, random, n, p):
    """Each class's stability, and its overlap with the most similar class of another sample."""
    rows = DESIGNS[kind](random, 2 * n, p)[0].sample(frac=1, random_state=random)
    own, other = pr.pca(rows[:n]).typology(), pr.pca(rows[n:])
    shared = pd.crosstab(own.classes, other.typology(own.n_classes).predict(rows[:n])).to_numpy()
    overlaps = shared / (shared.sum(axis=1)[:, None] + shared.sum(axis=0) - shared)
    return np.delete(np.c_[own.stability.round(2), overlaps.max(axis=1)], own._typology.tiny, 0)


def print_stability(samples):
    kinds = [f"One cloud: {kind}" for kind in KINDS[:3]] + list(DESIGNS)[-4:]
    random = np.random.default_rng(3)
    draws = [(kind, random, *size) for kind in kinds for size in list(SIZES)[::2]] * samples
    said, found = np.vstack([comebacks(*each) for each in draws]).T
    for band, name in enumerate(["Under 0.6", "0.6 to 0.75", "From 0.75"]):
        own = found[np.digitize(said, [0.6, 0.75]) == band]
        print(f"| {name} | {len(own)} | {own.mean():.2f} | {np.mean(own >= 0.6):.0%} |")


KINDS = ["normal", "unrelated", "lognormal", "skewed factors", "t(4)", "uniform factors"]
KINDS += ["one strong factor", "skewed sizes"]
KINDS += ["five-point scales", "yes or no", "panel", "AR(0.9)", "random walks"]
PLANTED = [((1, 1), 6), ((1, 1, 1), 6), ((6, 3, 1), 8), ((1,) * 5, 8), ((1, 1, 1), 4)]
DESIGNS = {f"One cloud: {kind}": partial(cloud, kind) for kind in KINDS} | {
    f"Classes of {':'.join(map(str, shares))}, {distance} apart": partial(planted, shares, distance)
    for shares, distance in PLANTED
}
SIZES = {(49, 6): 1, (70, 30): 2, (210, 8): 4, (1001, 12): 10}  # and what divides the samples


def main(samples=400, only=""):
    logging.disable()
    print("| Design |", " | ".join(f"{n:,} × {p}" for n, p in SIZES), "|")
    for name, design in DESIGNS.items():
        if only in name:
            random = np.random.default_rng([2027, zlib.crc32(name.encode())])
            rates = [
                np.mean([is_right(*design(random, *size)) for _ in range(int(samples) // part)])
                for size, part in SIZES.items()
            ]
            print(f"| {name} |", " | ".join(f"{rate:.0%}" for rate in rates), "|", flush=True)
    if only in "stability":
        print_stability(int(samples) // 20)


if __name__ == "__main__":
    main(*sys.argv[1:])
