"""How often the regression report's intervals cover, and its verdicts are false alarms.

Every fit has the default options. Run `python -m benchmarks.simulation.regression [samples]
[design …]` for the table in docs/regression.md.
"""

import logging
import sys
from collections import defaultdict

import numpy as np
import pandas as pd

import pcareport as pr
from benchmarks.simulation.designs import autoregress

KINDS = (
    "normal",
    "little overlap",
    "t(5)",
    "heteroscedastic",
    "weighted",
    "gaps",
    "AR(0.7)",
    "undated AR(0.7)",
    "random walks",
    "cointegrated",
    "seasons",
    "clustered",
    "period shocks",
    "fixed effects",
    "wide",
)
SIZES = (60, 200)
CLUSTER_SIZE = 5
SLOPES = np.array([1.0, 0.5, 0, 0, -0.5, 0])  # not along any few components
ALPHA = 0.05


def draws(kind, random, n, columns):
    """Columns of unit variance that are unrelated, with rows that depend on one another."""
    values = random.standard_normal((n, columns))
    rows = np.arange(n)
    if kind == "t(5)":
        values /= np.sqrt(random.chisquare(5, (n, 1)) / 3)
    if kind.endswith("AR(0.7)"):
        values = autoregress(values, 0.7)
    if kind in ("random walks", "cointegrated"):
        walks = (values + 0.2).cumsum(axis=0)
        values = walks if kind == "random walks" else np.c_[walks[:, :-1], values[:, -1]]
    if kind == "seasons":
        values = 0.7 * values + 0.7 * random.standard_normal(values.shape)[rows % 4]
    if kind in ("clustered", "period shocks"):
        values = (values + random.standard_normal(values.shape)[rows // CLUSTER_SIZE]) / np.sqrt(2)
    if kind == "period shocks":
        values = 0.9 * values + 0.44 * random.standard_normal(values.shape)[rows % CLUSTER_SIZE]
    return values


def sample(kind, n, seed, strength=1.0):
    """Rows to fit, new rows from the same population, the options, and the true slopes."""
    random, p = np.random.default_rng(seed), 2 * n if kind == "wide" else len(SLOPES)
    values, rows = draws(kind, random, 2 * n, p + 3), np.arange(2 * n)
    shared = 0.3 if kind == "little overlap" else 0.97
    x = shared * values[:, p + np.arange(p) % 2] + np.sqrt(1 - shared**2) * values[:, :p]
    slopes = strength * np.resize(SLOPES, p) * len(SLOPES) / p
    noise = values[:, -1] * (np.exp(0.5 * x[:, 0] - 0.25) if kind == "heteroscedastic" else 1)
    table = pd.DataFrame(x).add_prefix("x").assign(y=x @ slopes + noise)
    options, fitted = {}, rows < n
    if kind in ("AR(0.7)", "random walks", "cointegrated"):
        table["year"] = 1600 + rows
    if kind in ("clustered", "period shocks", "fixed effects"):
        table["firm"], options["cluster"] = rows // CLUSTER_SIZE, "firm"
    if kind == "seasons":
        table["quarter"] = [f"{1900 + row // 4}Q{row % 4 + 1}" for row in rows]
    if kind == "period shocks":
        table["year"] = 2000 + rows % CLUSTER_SIZE
    if kind == "fixed effects":
        table["firm"] %= n // CLUSTER_SIZE
        effects = random.standard_normal(n)[table.firm]
        table["x0"], table["y"] = table.x0 + effects, table.y + (slopes[0] + 2) * effects
        options = {"absorb": "firm"}
    if kind == "weighted":
        table["w"], options["weights"] = random.lognormal(0, 0.7, len(table)), "w"
    if kind == "gaps":  # more often where another predictor is low
        table.loc[fitted & (table.x0 < 0) & (random.random(2 * n) < 0.4), "x1"] = np.nan
    return table[fitted], table[~fitted], options, slopes


def intervals(kind, n, seed):
    """With a real relation: what covers, and the verdicts whose null hypotheses are then true."""
    rows, new, options, slopes = sample(kind, n, seed)
    fit = pr.pcr(rows, "y", **options)
    model, found = fit._model, {}
    printed = model.answer.errors.limits(ALPHA)  # on the first page
    if len(printed.lower) == len(slopes) + 1 and not np.isnan(printed.lower[1:]).all():
        covered = (printed.lower[1:] <= slopes) & (slopes <= printed.upper[1:])
        found["slopes"] = covered[~np.isnan(printed.lower[1:])].mean()
    if kind != "random walks" and model.equation.has_errors:
        limits = fit.predict_interval(new, extrapolate=True)
        covered = new.y.between(limits.lower, limits.upper)
        found["predictions"] = covered.mean()
        found["top tenth"] = covered[limits.predicted >= limits.predicted.quantile(0.9)].mean()
    if kind not in ("heteroscedastic", "t(5)", "random walks", "seasons"):
        test = model.diagnostics.heteroscedasticity
        found["spread varies"] = bool(test and test.pvalue < ALPHA)
    if kind == "cointegrated":
        test = model.diagnostics.autocorrelation
        found["autocorrelated"] = bool(test and test.pvalue < ALPHA)
    if kind == "random walks":
        found["lasting"] = bool(model.trends and model.trends.lasting)
    return found


def false_findings(kind, n, seed):
    """With a target that is unrelated to the predictors."""
    rows, _, options, slopes = sample(kind, n, seed, strength=0)
    model = pr.pcr(rows, "y", **options)._model
    verdicts = model.verdicts
    dropped = [*filter(None, [verdicts.dropped]), *verdicts.each_dropped.values()]
    return {
        "explains": model.answer.verdicts.explains and not model.answer.spurious,
        "dropped matter": not model.spurious and any(test.confirmed for test in dropped),
        "identity": bool(model.identity or model.p < len(slopes)),
    }


def measure(kind, n, samples, parts=(intervals, false_findings)):
    found = defaultdict(list)
    for seed in range(samples):
        for part in parts:
            for name, value in part(kind, n, seed).items():
                found[name].append(value)
    return {name: float(np.mean(values)) for name, values in found.items()}


if __name__ == "__main__":
    logging.getLogger("pcareport").setLevel(logging.ERROR)
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 80
    for kind in sys.argv[2:] or KINDS:
        found = [measure(kind, n, count) for n in SIZES[: 1 if kind == "wide" else None]]
        cells = (
            f"{name} " + " / ".join(f"{100 * each.get(name, np.nan):.0f}" for each in found)
            for name in found[0]
        )
        print(kind, *cells, sep=" | ", flush=True)
