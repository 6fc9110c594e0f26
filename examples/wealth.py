"""A wealth index from a survey of households' assets. The survey is simulated."""

from pathlib import Path

import numpy as np
import pandas as pd

import pcareport as pr

OWNED = {"electricity": -0.3, "radio": -0.2, "television": 0.4, "fridge": 1.1, "car": 2.0}
LEVELS = {
    "floor": ["earth", "wood", "cement", "tile"],
    "water": ["river", "well", "standpipe", "piped"],
    "fuel": ["wood", "charcoal", "gas"],
}


def survey(seed: int = 0, villages: int = 80) -> pd.DataFrame:
    """Fifteen households in each village. Towns are richer, and sampled at twice the rate."""
    random = np.random.default_rng(seed)
    village = np.repeat(np.arange(villages), 15)
    n, urban, region = len(village), village % 2 == 0, village // 2 % 4
    wealth = 0.9 * urban - 0.15 * region + 0.5 * random.standard_normal(villages)[village]
    wealth += 0.7 * random.standard_normal(n)
    table = {
        "household": np.arange(1, n + 1),
        "village": village + 1,
        "stratum": village % 8 + 1,
        "weight": np.where(urban, 1, 2) * random.uniform(0.8, 1.2, villages)[village].round(2),
        "members": 1 + random.poisson(np.exp(1.3 - 0.2 * wealth)),
        "area": np.where(urban, "Urban", "Rural"),
        "region": np.array(["North", "East", "West", "South"])[region],
    }
    for asset, price in OWNED.items():
        table[asset] = np.where(wealth + random.normal(0, 0.8, n) > price, "Yes", "No")
    for name, levels in LEVELS.items():
        steps = np.linspace(-0.5, 1.3, len(levels) - 1)
        table[name] = np.array(levels)[np.searchsorted(steps, wealth + random.normal(0, 0.7, n))]
    found = pd.DataFrame(table | {"wealth": wealth})
    unanswered = random.random((n, 2)) < 0.015
    found[["radio", "water"]] = found[["radio", "water"]].mask(unanswered)
    return found


def wealth_index(households: pd.DataFrame, **options: int) -> pr.IndexResult:
    assets = [*OWNED, *LEVELS]
    design = {"weights": "weight", "cluster": "village", "strata": "stratum"}
    groups = {"group": "area", "supplementary": ["region"]}
    fit = pr.pca(
        households, columns=assets, categorical=assets, missing="impute", **design, **groups
    )
    return fit.index(good=["fridge"], members="members", **options)


def report() -> pr.Report:
    sections = ["findings", "distribution", "index"]
    return wealth_index(survey()).report(title="Household wealth (simulated)", sections=sections)


if __name__ == "__main__":
    output = Path(__file__).parent / "output"
    output.mkdir(exist_ok=True)
    report().save(output / "wealth.html", output / "wealth.pdf", output / "wealth.dta")
