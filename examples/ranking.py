"""A composite index: the 50 US states in 2009, ranked by social conditions.

The data are `statecrime`, which ships with statsmodels, in the public domain.
"""

from pathlib import Path

from statsmodels.datasets import statecrime

import pcareport as pr

LABELS = {
    "violent": "Violent crime",
    "murder": "Murder",
    "hs_grad": "High-school graduates",
    "poverty": "Poverty",
    "single": "Single-parent families",
}


def report() -> pr.Report:
    fit = pr.pca(
        statecrime.load_pandas().data,
        columns=list(LABELS),
        variable_labels=LABELS,
        exclude_rows=["District of Columbia"],  # a city, and far from every state
    )
    index = fit.index(good=["hs_grad"], bad=["violent", "murder", "poverty"])
    return index.report(title="Social conditions in the US states, 2009")


if __name__ == "__main__":
    output = Path(__file__).parent / "output"
    output.mkdir(exist_ok=True)
    report().save(output / "ranking.html", output / "ranking.pdf", output / "ranking.csv")
