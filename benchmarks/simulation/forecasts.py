"""How often a forecast's interval covers, and its report says that useless components helped.

Run `python -m benchmarks.simulation.forecasts` for the tables in docs/forecasts.md.
"""

import numpy as np

import pcareport as pr
from benchmarks.simulation import tables
from benchmarks.simulation.designs import autoregress
from benchmarks.simulation.tables import ANY, COVERAGE, SIZE, Experiment, coverage, verdict

SERIES = 12
# The horizon, and what is particular to the series.
DESIGNS = {
    "Normal, 1 ahead": (1, None),
    "Normal, 4 ahead": (4, None),
    "t(5), 1 ahead": (1, "tails"),
    "t(5), 4 ahead": (4, "tails"),
    "Gaps, 1 ahead": (1, "gaps"),
    "Levels, 1 ahead": (1, "levels"),
    "Levels, 4 ahead": (4, "levels"),
    "Normal, 12 ahead": (12, None),
}


def sample(periods, random, strength, kind):
    """Series that share a factor, and a target in levels whose changes follow it a period later."""
    shocks = random.standard_normal((periods, SERIES + 2))
    if kind == "tails":
        shocks /= np.sqrt(random.chisquare(5, (periods, 1)) / 3)
    values = autoregress(shocks, 0.5)
    factor = values[:, -1]
    changes = strength * np.append(0, factor[:-1]) + values[:, -2]
    series = factor[:, None] + values[:, :SERIES]
    if kind == "gaps":  # at random; and three series start late
        series[random.random(series.shape) < 0.1] = series[: periods // 3, :3] = np.nan
    table = {f"x{j}": column for j, column in enumerate(series.T)}
    return table | {"y": changes.cumsum(), "year": 1600 + np.arange(periods)}


def forecasts(design, periods, random):
    """Of a target that is declared to be in differences, or is left in levels with no option."""
    (horizon, kind), found, covered = DESIGNS[design], {}, []
    steps = None if kind == "levels" else {"y": "diff"}
    for name, strength in (("useless", 0.0), ("useful", 0.7)):
        table = sample(periods + horizon, random, strength, kind)
        known = {column: values[:periods] for column, values in table.items()}
        model = pr.pcr(known, "y", horizon=horizon, preprocess=steps)._model
        outcome = table["y"][-1] - (known["y"][-1] if steps else 0)
        covered.append(coverage(model.limits(0.05), outcome))
        found[name] = verdict(model.backtest.test and model.backtest.beats(0.05))
    return {"interval": np.mean(covered)} | found


COLUMNS = {
    "interval": ("95% interval covers", COVERAGE),
    "useless": ("Useless components are said to help", SIZE),
    "useful": ("Useful ones are", ANY),
}
EXPERIMENTS = (
    Experiment("60 / 200 periods", forecasts, list(DESIGNS)[:-1], 80, (60, 200)),
    Experiment("400 periods", forecasts, list(DESIGNS)[-1:], 80, (400,)),
)

if __name__ == "__main__":
    tables.main(EXPERIMENTS, COLUMNS)
