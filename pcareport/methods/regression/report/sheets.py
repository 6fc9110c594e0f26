"""The tables of a regression in full, for the data exports."""

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.naming import key
from pcareport.data.model import Block
from pcareport.document.nodes import Sheet
from pcareport.document.numbers import Kind
from pcareport.methods.regression.fit.design import INTERCEPT
from pcareport.methods.regression.report.account import Account
from pcareport.reporting.sheets import Columns, by_row, in_own_units, sheet
from pcareport.reporting.sheets import sheets as component_sheets


def sheets(account: Account) -> list[Sheet]:
    found = [
        _fitted(account),
        _coefficients(account),
        _in_components(account),
        _validation(account),
        _paths(account),
        _dropped(account),
        _collinearity(account),
    ]
    return [*filter(None, found), *component_sheets(account.subject)]


def _fitted(account: Account) -> Sheet:
    line = account.model.line

    def measure(block: Block) -> Floats:
        assert block.target is not None
        fitted = line.predict(block)
        return np.column_stack([block.target, fitted, block.target - fitted])

    kinds: dict[str, Kind] = dict.fromkeys(("Actual", "Fitted", "Residual"), "significant")
    return by_row(
        "Fitted values", "Each row's target and residual", account.model.data, kinds, measure
    )


def _coefficients(account: Account) -> Sheet:
    model = account.model
    limits = model.estimates.limits(model.options.alpha)
    values = {
        "Coefficient": model.coefficients,
        "Std. error": model.estimates.errors,
        "Lower": limits.lower,
        "Upper": limits.upper,
        "Standardized": np.append(np.nan, account.standardized(model.coefficients[1:])),
    }
    if model.ols:
        values |= {"OLS coefficient": model.ols.values, "OLS std. error": model.ols.errors}
    about = "In the original units, with jackknife errors"
    return sheet("Coefficients", about, "Term", [INTERCEPT, *account.labels], in_own_units(values))


def _in_components(account: Account) -> Sheet:
    model = account.model
    titles = [str(account.subject.title(index)) for index in range(model.kept)]
    labels = [INTERCEPT, *titles, *account.labels[account.p :]]
    values = in_own_units({"Coefficient": model.component_coefficients})
    about = "Per standard deviation of each component"
    return sheet("Equation in components", about, "Term", labels, values)


def _validation(account: Account) -> Sheet:
    path, validation = account.model.path, account.model.validation
    values: Columns = {
        "Predictors' variance": ("share", np.append(0, path.decomposition.cumulative)),
        "R²": ("share", 1 - path.unexplained),
    }
    values |= in_own_units(
        {
            "Held-out RMSE": validation.rmse,
            "Held-out MSE": validation.errors,
            "Std. error of the MSE": validation.standard_errors,
        }
    )
    about = "Fit and held-out error, by the number of components"
    return sheet(
        "Cross-validation", about, "Components", list(map(str, range(path.rank + 1))), values
    )


def _paths(account: Account) -> Sheet:
    table = account.model.path.all_coefficients()
    values = {f"k = {k}": column for k, column in enumerate(table.T, 1)}
    about = "For every number of components"
    return sheet(
        "Coefficients by k", about, "Term", [INTERCEPT, *account.labels], in_own_units(values)
    )


def _dropped(account: Account) -> Sheet | None:
    verdicts = account.verdicts
    if verdicts.dropped is None:
        return None
    tests = [*verdicts.each_dropped.values(), verdicts.dropped]
    values: Columns = {
        "F": ("significant", np.array([test.textbook.statistic for test in tests])),
        "Textbook p-value": ("pvalue", np.array([test.textbook.pvalue for test in tests])),
        "Robust p-value": ("pvalue", np.array([test.robust_pvalue for test in tests])),
    }
    labels = [*map(key, verdicts.each_dropped), "All dropped"]
    about = "Their F-tests, singly and together"
    return sheet("Dropped components", about, "Component", labels, values)


def _collinearity(account: Account) -> Sheet | None:
    found = account.verdicts.collinearity
    if found is None:
        return None
    values = {"Inflation factor": np.append(found.inflation, np.nan)}
    for m, column in enumerate(np.vstack([found.proportions, found.condition_indices]).T):
        values[f"Direction {m + 1}"] = column
    labels = [*account.labels[: account.p], "Condition index"]
    about = "Inflation factors, variance proportions and condition indices"
    return sheet("Multicollinearity", about, "Predictor", labels, in_own_units(values))
