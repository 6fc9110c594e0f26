"""A forecast of US unemployment a year ahead, from the components of eleven quarterly series.

Source: statsmodels' macrodata, 1959 to 2009. Run this file to write the report to
examples/output/.
"""

from pathlib import Path

from statsmodels.datasets import macrodata

import pcareport as pr

LABELS = {
    "realgdp": "Real GDP",
    "realcons": "Consumption",
    "realinv": "Investment",
    "realgovt": "Government spending",
    "realdpi": "Disposable income",
    "cpi": "Consumer prices",
    "m1": "Money",
    "tbilrate": "Treasury bill rate",
    "unemp": "Unemployment rate",
    "pop": "Population",
    "infl": "Inflation",
    "realint": "Real interest rate",
}

# The year and the quarter date the rows, and the series that trend enter as growth rates.
fit = pr.pcr(macrodata.load_pandas().data, target="unemp", horizon=4, variable_labels=LABELS)
print(fit.summary())
print(fit.backtest.tail())

output = Path(__file__).parent / "output"
output.mkdir(exist_ok=True)
fit.report().save(output / "forecast.html", output / "forecast.pdf")
