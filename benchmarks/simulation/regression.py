"""How often the intervals cover, and the tests reject a true null.

Run `python -m benchmarks.simulation.regression [samples]` for the table in docs/regression.md.
"""

import sys

import numpy as np
import pandas as pd

import pcareport as pr
from benchmarks.simulation.designs import autoregress

KINDS = ("normal", "t(5)", "heteroscedastic", "AR(0.7)", "clustered", "weighted", "wide")
NEW_ROWS, CLUSTER_SIZE, FACTORS = 40, 5, 2


def draws(kind, random, n, columns):
    values = random.standard_normal((n, columns))
    if kind == "t(5)":
        values /= np.sqrt(random.chisquare(5, (n, 1)) / 3)
    if kind == "AR(0.7)":
        values = autoregress(values, 0.7)
    if kind == "clustered":
        shared = random.standard_normal((n // CLUSTER_SIZE, columns))
        values = (values + np.repeat(shared, CLUSTER_SIZE, axis=0)) / np.sqrt(2)
    return values


def population(p):
    """The principal axes, and the standard deviations along them."""
    axes = np.linalg.qr(np.random.default_rng(0).standard_normal((p, p))).Q
    return axes, np.append(np.sqrt(p) * np.array([1.0, 0.7]), np.linspace(0.5, 0.2, p - FACTORS))


def sample(kind, n, seed, strength=1.0):
    """Rows to fit, later rows, and options. The target follows the first two components only."""
    random, p = np.random.default_rng(seed), 2 * n if kind == "wide" else 6
    axes, spread = population(p)
    values = draws(kind, random, n + NEW_ROWS, p + 1)
    noise = values[:, -1] * (np.abs(values[:, 2]) if kind == "heteroscedastic" else 1)
    table = pd.DataFrame(values[:, :p] * spread @ axes.T).add_prefix("x")
    table["y"] = strength * (values[:, 0] + values[:, 1]) + noise
    options = {"scale": False, "time": False}
    if kind == "AR(0.7)":
        table["t"], options["time"] = 1000 + np.arange(len(table)), "t"
    if kind == "clustered":
        table["c"], options["cluster"] = np.arange(len(table)) // CLUSTER_SIZE, "c"
    if kind == "weighted":
        table["w"], options["weights"] = random.lognormal(0, 0.7, len(table)), "w"
    return table[:n], table[n:], options


def coverage(kind, n, samples):
    """Of 95% prediction intervals, with the number of components chosen by cross-validation."""
    covered = []
    for seed in range(samples):
        rows, later, options = sample(kind, n, seed)
        limits = pr.pcr(rows, "y", **options).predict_interval(later)
        covered.append(later.y.between(limits.lower, limits.upper).mean())
    return np.mean(covered)


def slope_coverage(kind, n, samples):
    """Of 95% intervals for the slopes on two components."""
    covered = []
    for seed in range(samples):
        rows, _, options = sample(kind, n, seed)
        limits = pr.pcr(rows, "y", keep=FACTORS, **options).conf_int()[1:]
        axes, spread = population(len(limits))
        slopes = (axes / spread)[:, :FACTORS].sum(axis=1)
        covered.append(np.mean((limits.lower <= slopes) & (slopes <= limits.upper)))
    return np.mean(covered)


def sizes(kind, n, samples):
    """Of the textbook and the robust 5% tests of dropped components that do not matter."""
    tests = []
    for seed in range(samples):
        rows, _, options = sample(kind, n, seed)
        tests.append(pr.pcr(rows, "y", keep=FACTORS, **options).dropped_tests.tail(1))
    found = pd.concat(tests)
    return (found.pvalue < 0.05).mean(), (found.robust_pvalue < 0.05).mean()


def false_findings(kind, n, samples):
    """How often the first page says that the predictors explain a target unrelated to them."""
    claims = []
    for seed in range(samples):
        rows, _, options = sample(kind, n, seed, strength=0)
        claims.append(pr.pcr(rows, "y", **options)._account.verdicts.explains)
    return np.mean(claims)


MEASURES = (slope_coverage, coverage, sizes, false_findings)

if __name__ == "__main__":
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 400
    for kind in KINDS:
        counts = (60,) if kind == "wide" else (60, 200)
        found = [np.hstack([measure(kind, n, count) for measure in MEASURES]) for n in counts]
        cells = (" / ".join(f"{100 * x:.1f}" for x in column) for column in np.transpose(found))
        print(kind, *cells, sep=" | ", flush=True)
