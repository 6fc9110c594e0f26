"""How often a forecast's interval covers, and its report says that useless components helped.

Run `python -m benchmarks.simulation.forecasts [samples]` for the table in docs/forecasts.md.
"""

import logging
import sys

import numpy as np

import pcareport as pr
from benchmarks.simulation.designs import autoregress

CASES = [(60, 1), (60, 4), (200, 1), (200, 4), (400, 12)]  # periods and horizon
SERIES = 12


def sample(periods, seed, strength, tails):
    """Series that share a factor, and a target in levels whose changes follow it a period later."""
    random = np.random.default_rng(seed)
    shocks = random.standard_normal((periods, SERIES + 2))
    if tails:
        shocks /= np.sqrt(random.chisquare(5, (periods, 1)) / 3)
    values = autoregress(shocks, 0.5)
    factor = values[:, -1]
    changes = strength * np.append(0, factor[:-1]) + values[:, -2]
    table = {f"x{j}": factor + values[:, j] for j in range(SERIES)}
    return table | {"y": changes.cumsum(), "year": 1600 + np.arange(periods)}


def fitted(table, periods, horizon):
    rows = {name: column[:periods] for name, column in table.items()}
    return pr.pcr(rows, "y", horizon=horizon, preprocess={"y": "diff"})


def measure(periods, horizon, samples, tails=False):
    """Coverage, false findings, and true ones. NaN where the report gives no interval or test."""
    covered, alarms, found = [], [], []
    for seed in range(samples):
        for strength, verdicts in ((0.0, alarms), (0.7, found)):
            table = sample(periods + horizon, 2 * seed + bool(strength), strength, tails)
            fit = fitted(table, periods, horizon)
            if not fit._model.backtest.is_long:
                return np.full(3, np.nan)
            lower, upper = fit._model.limits(0.05)
            covered.append(lower <= table["y"][-1] - table["y"][periods - 1] <= upper)
            verdicts.append(fit._model.backtest.beats(0.05))
    return np.array([np.mean(each) for each in (covered, alarms, found)])


if __name__ == "__main__":
    logging.getLogger("pcareport").setLevel(logging.ERROR)
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 100
    for periods, horizon in CASES:
        found = [measure(periods, horizon, count, tails) for tails in (False, True)]
        cells = (" / ".join(f"{100 * x:.0f}" for x in each) for each in np.transpose(found))
        print(periods, horizon, *cells, sep=" | ", flush=True)
