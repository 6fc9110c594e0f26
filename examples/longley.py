"""Longley's employment data, the classic case of multicollinearity.

Source: Longley (1967), as statsmodels ships it. Run this file to write the report to
examples/output/.
"""

from pathlib import Path

from statsmodels.datasets import longley

import pcareport as pr

LABELS = {
    "TOTEMP": "Employment",
    "GNPDEFL": "GNP deflator",
    "GNP": "GNP",
    "UNEMP": "Unemployment",
    "ARMED": "Armed forces",
    "POP": "Population",
}

table = longley.load_pandas().data

# YEAR is recognised as the date, so the folds and the errors follow time.
model = pr.pcr(table, target="TOTEMP", variable_labels=LABELS, names={"PC1": "Economic growth"})
print(model.summary())

# Two components carry over 85% of the predictors' variance, yet give unemployment a positive slope.
print(model.params_by_k["UNEMP"])

# These levels trend, so their predictions have no intervals.
print(model.predict(table.tail(3)))

output = Path(__file__).parent / "output"
output.mkdir(exist_ok=True)
model.report(title="US employment, 1947 to 1962").save(
    output / "longley.html", output / "longley.pdf"
)
