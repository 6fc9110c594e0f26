"""An index over time: US economic activity in 2009, as a quarterly bulletin would report it.

The data are `macrodata`, which ships with statsmodels, in the public domain. Two of the last
quarter's figures are held back, to show a reading that still awaits some of its series.
"""

import tempfile
from pathlib import Path

from statsmodels.datasets import macrodata

import pcareport as pr

LABELS = {
    "realgdp": "GDP",
    "realcons": "Consumption",
    "realinv": "Investment",
    "realdpi": "Disposable income",
    "unemp": "Unemployment",
    "tbilrate": "Treasury bill rate",
}
THEMES = {
    "Output": ["realgdp", "realinv"],
    "Households": ["realcons", "realdpi"],
    "Jobs and rates": ["unemp", "tbilrate"],
}
STEPS = {name: "logdiff" if name.startswith("real") else "diff" for name in LABELS}


def activity(quarters: int, previous: Path | None = None) -> pr.IndexResult:
    """The index as it stood when so many quarters were known."""
    data = macrodata.load_pandas().data.head(quarters)
    data.loc[quarters - 1, ["realinv", "realdpi"]] = None
    fit = pr.pca(
        data, columns=list(LABELS), variable_labels=LABELS, themes=THEMES, preprocess=STEPS
    )
    return fit.index(good=["realgdp"], bad=["unemp"], previous=previous)


def report() -> pr.Report:
    with tempfile.TemporaryDirectory() as folder:
        activity(202).save(last_quarter := Path(folder) / "2009q2.json")
        sections = ["findings", "series", "index"]
        return activity(203, last_quarter).report(title="US economic activity", sections=sections)


if __name__ == "__main__":
    output = Path(__file__).parent / "output"
    output.mkdir(exist_ok=True)
    report().save(output / "activity.html", output / "activity.pdf", output / "activity.csv")
