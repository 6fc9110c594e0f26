"""Crime and society in the US states, 2009. The District of Columbia is an outlier.

Source: the Statistical Abstract of the United States, as statsmodels ships it (public domain).
"""

from pathlib import Path

from statsmodels.datasets import statecrime

import pcareport as pr

data = pr.dataset(
    statecrime.load_pandas().data,
    variable_labels={
        "violent": "Violent crime",
        "murder": "Murder",
        "hs_grad": "High-school graduates",
        "poverty": "Poverty",
        "single": "Single-parent families",
        "white": "White population",
        "urban": "Urban population",
    },
    units=dict.fromkeys(["violent", "murder"], "per 100,000")
    | dict.fromkeys(["hs_grad", "poverty", "single", "white", "urban"], "%"),
)
fit = pr.pca(data)
print(fit.summary())

output = Path(__file__).parent / "output"
output.mkdir(exist_ok=True)
report = fit.report(title="Crime and society in the US states, 2009")
report.save(output / "statecrime.html", output / "statecrime.pdf")
