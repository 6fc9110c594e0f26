"""US quarterly macroeconomic series, 1959 to 2009: what trends do to a PCA.

In levels, one component seems to explain nearly everything, because every series grows. In growth
rates, the components show what really moves together, and the report leads with those. The data
ship with statsmodels.
"""

from pathlib import Path

from statsmodels.datasets import macrodata

import pcareport as pr

LABELS = {
    "realgdp": "GDP",
    "realcons": "Consumption",
    "realinv": "Investment",
    "realgovt": "Federal spending",
    "realdpi": "Disposable income",
    "cpi": "Consumer prices",
    "m1": "Money stock",
}

table = macrodata.load_pandas().data
table["date"] = [f"{y:.0f}Q{q:.0f}" for y, q in zip(table.year, table.quarter, strict=True)]
table = table[["date", *LABELS]]

output = Path(__file__).parent / "output"
output.mkdir(exist_ok=True)

levels = pr.pca(table, variable_labels=LABELS)
for name, fit in {"levels": levels, "growth rates": levels.changes}.items():
    first = fit.eigenvalues.share["PC1"]
    print(f"In {name}, PC1 carries {first:.0%}, and reaching 85% takes {fit.n_components}.")
levels.report(title="The US economy, 1959–2009").save(output / "macro.pdf")
