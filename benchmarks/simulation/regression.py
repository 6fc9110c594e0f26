"""How often the regression report's intervals cover, and its verdicts are false alarms.

Every fit has the default options. Run `python -m benchmarks.simulation.regression` for the tables
in docs/regression.md.
"""

import numpy as np
import pandas as pd

import pcareport as pr
from benchmarks.simulation import tables
from benchmarks.simulation.designs import autoregress
from benchmarks.simulation.tables import ANY, COVERAGE, SIZE, Experiment, coverage, verdict

KINDS = (
    "Normal",
    "Little overlap",
    "Multivariate t(5)",
    "t(5) errors",
    "Skewed",
    "Heteroscedastic",
    "Weighted",
    "Gaps",
    "Controls",
    "AR(0.7)",
    "Undated AR(0.7)",
    "AR(0.7) predictors",
    "Random walks",
    "Walks with drift",
    "Cointegrated",
    "Seasons",
    "Seasonal predictors",
    "Clustered",
    "Period shocks",
    "Fixed effects",
)
WALKS = ("Random walks", "Walks with drift")
WHITE = ("AR(0.7) predictors", "Cointegrated", "Seasonal predictors")  # dated, with plain errors
UNEVEN = ("Multivariate t(5)", "Heteroscedastic")  # the errors' spread does vary
CLUSTER_SIZE = 5
SLOPES = np.array([1.0, 0.5, 0, 0, -0.5, 0])  # not along any few components
CONTROL = 0.5  # the slope of a dummy
ALPHA = 0.05


def draws(kind, random, n, columns):
    """Columns of unit variance that are unrelated, with rows that depend on one another."""
    values = random.standard_normal((n, columns))
    rows = np.arange(n)
    if kind in ("Multivariate t(5)", "t(5) errors"):
        values[:, -1 if kind == "t(5) errors" else 0 :] /= np.sqrt(random.chisquare(5, (n, 1)) / 3)
    if kind == "Skewed":
        values = (np.exp(values) - np.exp(0.5)) / np.sqrt(np.e**2 - np.e)
    if "AR(0.7)" in kind:
        values = autoregress(values, 0.7)
    if kind in (*WALKS, "Cointegrated"):
        values = (values + (0 if kind == "Random walks" else 0.2)).cumsum(axis=0)
    if kind.startswith("Season"):
        values = 0.7 * values + 0.7 * random.standard_normal(values.shape)[rows % 4]
    if kind in ("Clustered", "Period shocks"):
        values = (values + random.standard_normal(values.shape)[rows // CLUSTER_SIZE]) / np.sqrt(2)
    if kind == "Period shocks":
        values = 0.9 * values + 0.44 * random.standard_normal(values.shape)[rows % CLUSTER_SIZE]
    if kind in WHITE:
        values[:, -1] = random.standard_normal(n)
    return values


def sample(kind, n, seed, strength=1.0):
    """Rows to fit, new rows from the same population, the options, and the true coefficients."""
    random, p = np.random.default_rng(seed), 2 * n if kind == "Wide" else len(SLOPES)
    values, rows = draws(kind, random, 2 * n, p + 3), np.arange(2 * n)
    shared = 0.3 if kind == "Little overlap" else 0.97
    x = shared * values[:, p + np.arange(p) % 2] + np.sqrt(1 - shared**2) * values[:, :p]
    slopes = strength * np.resize(SLOPES, p) * len(SLOPES) / p
    noise = values[:, -1] * (np.exp(0.5 * x[:, 0] - 0.25) if kind == "Heteroscedastic" else 1)
    table = pd.DataFrame(x).add_prefix("x").assign(y=x @ slopes + noise)
    options, fitted, truth = {}, rows < n, np.append(0, slopes)
    if kind.startswith("Season"):
        table["quarter"] = [f"{1900 + row // 4}Q{row % 4 + 1}" for row in rows]
    elif kind in ("AR(0.7)", *WALKS, *WHITE):
        table["year"] = 1600 + rows
    if kind in ("Clustered", "Period shocks", "Fixed effects"):
        table["firm"], options["cluster"] = rows // CLUSTER_SIZE, "firm"
    if kind == "Period shocks":
        table["year"] = 2000 + rows % CLUSTER_SIZE
    if kind == "Fixed effects":
        table["firm"] %= n // CLUSTER_SIZE
        effects = random.standard_normal(n)[table.firm]
        table["x0"], table["y"] = table.x0 + effects, table.y + (slopes[0] + 2) * effects
        options, truth[0] = {"absorb": "firm"}, np.nan  # the report prints no intercept
    if kind in WALKS:  # whose errors have no mean
        truth[0] = np.nan
    if kind == "Controls":
        table["treated"] = 1 * (table.x0 + random.standard_normal(2 * n) > 0.7)
        table["y"] += CONTROL * table.treated
        options, truth = {"controls": "treated"}, np.append(truth, CONTROL)
    if kind == "Weighted":
        table["w"], options["weights"] = random.lognormal(0, 0.7, len(table)), "w"
    if kind == "Gaps":  # more often where another predictor is low
        table.loc[fitted & (table.x0 < 0) & (random.random(2 * n) < 0.4), "x1"] = np.nan
    return table[fitted], table[~fitted], options, truth


def _rejects(test):
    return verdict(test and test.pvalue < ALPHA)


def intervals(kind, n, random):
    """With a real relation: what covers, and the verdicts on the residuals."""
    rows, new, options, truth = sample(kind, n, random)
    fit = pr.pcr(rows, "y", **options)
    model, checks = fit._model, fit._model.diagnostics
    first_page, table = (each.errors.limits(ALPHA) for each in (model.answer, model))
    found = {
        "slopes": coverage(np.c_[first_page.lower, first_page.upper][1:], truth[1:]),
        "intercept": coverage([table.lower[0], table.upper[0] + truth[0]], truth[0]),
        "predictions": np.nan,
        "top tenth": np.nan,
        "given": model.equation.has_errors,
    }
    if found["given"]:
        limits = fit.predict_interval(new, extrapolate=True)
        covered = new.y.between(limits.lower, limits.upper)
        found["predictions"] = covered.mean()
        found["top tenth"] = covered[limits.predicted >= limits.predicted.quantile(0.9)].mean()
    return found | {
        "spread": np.nan if kind in UNEVEN else _rejects(checks.heteroscedasticity),
        "lagged": _rejects(checks.autocorrelation) if kind in WHITE else np.nan,
    }


def false_findings(kind, n, random):
    """With a target that is unrelated to the predictors."""
    rows, _, options, _ = sample(kind, n, random, strength=0)
    model = pr.pcr(rows, "y", **options)._model
    verdicts = model.verdicts
    dropped = [*filter(None, [verdicts.dropped]), *verdicts.each_dropped.values()]
    return {
        "explains": model.answer.verdicts.explains and not model.answer.spurious,
        "dropped": not model.spurious and any(test.confirmed for test in dropped),
        "lasting": bool(model.trends and model.trends.lasting) if kind in WALKS else np.nan,
        "identity": bool(model.identity or any(x.code == "disguised" for x in model.data.notes)),
    }


COLUMNS = {
    "slopes": ("Slopes", COVERAGE),
    "intercept": ("Intercept (not printed)", ANY),
    "predictions": ("Predictions", COVERAGE),
    "top tenth": ("… in the top tenth", COVERAGE),
    "given": ("… are given", ANY),
    "spread": ("“Spread varies”", SIZE),
    "lagged": ("“Autocorrelated”", SIZE),
    "explains": ("“Explains”", SIZE),
    "dropped": ("“Dropped ones matter”", SIZE),
    "lasting": ("“A lasting relation”", SIZE),
    "identity": ("“An identity”, “in disguise”", SIZE),
}
EXPERIMENTS = (
    Experiment("A real relation", intervals, KINDS, 120, (60, 200)),
    Experiment("120 predictors", intervals, ["Wide"], 60, (60,)),
    Experiment("An unrelated target", false_findings, KINDS, 100, (60, 200)),
    Experiment("120 predictors", false_findings, ["Wide"], 60, (60,)),
)

if __name__ == "__main__":
    tables.main(EXPERIMENTS, COLUMNS)
