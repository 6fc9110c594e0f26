"""A regression in full: its sheets for Excel and CSV, and its numbers for JSON."""

from dataclasses import asdict
from typing import Any

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.core.naming import key
from pcareport.core.passes import stacked
from pcareport.data.model import Block
from pcareport.document.nodes import Sheet
from pcareport.document.numbers import Kind
from pcareport.methods.regression.fit.design import INTERCEPT
from pcareport.methods.regression.fit.ftests import FTest
from pcareport.methods.regression.fit.model import Regression
from pcareport.methods.regression.fit.verdicts import BlockTest
from pcareport.methods.regression.report.words import term_labels
from pcareport.reporting.presenter import Presenter
from pcareport.reporting.reproduce import MOST_SCORES, provenance
from pcareport.reporting.sheets import Columns, by_row, in_own_units, sheet
from pcareport.reporting.sheets import sheets as component_sheets
from pcareport.results.frames import row_labels


def pcr_numbers(model: Regression, levels: bool) -> dict[str, Any]:
    verdicts, adjusted = model.verdicts, model.adjusted and model.answer
    path, components = model.path, model.pca.components
    numbers = {
        **provenance("pcr", model.data, model.options),
        "target": model.design.target._asdict(),
        "controls": [
            {**control.variable._asdict(), "levels": control.levels}
            for control in model.design.controls
        ],
        "n": path.moments.n,
        "n_components": model.kept,
        "rsquared": 1 - path.unexplained[model.kept],
        "terms": model.design.names,
        "coefficients": model.coefficients,
        "std_errors": model.estimates.errors,
        "intervals": asdict(model.errors.limits(model.options.alpha)),
        "component_intervals": asdict(model.estimates.limits(model.options.alpha)),
        "adjusted": adjusted
        and {
            "terms": adjusted.design.names,
            "coefficients": adjusted.coefficients,
            "intervals": asdict(adjusted.errors.limits(model.options.alpha)),
            "rsquared": 1 - adjusted.path.unexplained[adjusted.kept],
        },
        "effects": {
            each.variable.name: {"levels": each.levels, "values": offsets.values}
            for each, offsets in zip(model.design.effects, model.line.offsets, strict=True)
            if levels
        },
        "ols": model.ols and {"coefficients": model.ols.values, "std_errors": model.ols.errors},
        "no_ols": model.no_ols,
        "component_coefficients": model.component_coefficients,
        "eigenvalues": path.decomposition.values,
        "mean": components.center,
        "scale": components.scale,
        "components": {
            key(index): {
                "name": name,
                "variance": components.variances[index],
                "weights": components.weights[:, index],
                "loadings": components.loadings[:, index],
            }
            for index, name in enumerate(Presenter(model.pca).names)
        },
        "collinearity": verdicts.collinearity and asdict(verdicts.collinearity),
        "cross_validation": {
            "folds": model.folds.count,
            "unit": model.folds.unit,
            "rmse": model.validation.rmse,
            "mse_std_errors": model.validation.standard_errors,
        },
        "coefficients_by_k": path.all_coefficients().T,
        "tests": {
            "kept": _test(verdicts.kept),
            "dropped": _test(verdicts.dropped),
            **{key(index): _test(test) for index, test in verdicts.each_dropped.items()},
        },
        "diagnostics": _diagnostics(model),
    }
    if 2 * model.data.n_rows <= MOST_SCORES:
        numbers["fit"] = {
            "labels": row_labels(model.data),
            "fitted": stacked(model.given, model.line.predict),
            "residuals": stacked(model.data, model.line.residuals),
        }
    return numbers


def _test(test: BlockTest | None) -> dict[str, Any] | None:
    def form(found: FTest | None) -> dict[str, Any] | None:
        return {**asdict(found), "pvalue": found.pvalue} if found else None

    return {"textbook": form(test.textbook), "robust": form(test.robust)} if test else None


def _diagnostics(model: Regression) -> dict[str, Any]:
    found = model.diagnostics
    parts = {
        "breusch_pagan": found.heteroscedasticity,
        "breusch_godfrey": found.autocorrelation,
        "trends": model.trends,
    }
    return {
        "observations": len(found.sample),
        "reason": found.reason,
        "durbin_watson": found.durbin_watson,
        **{name: part and asdict(part) for name, part in parts.items()},
    }


def sheets(model: Regression, levels: bool) -> list[Sheet]:
    view, terms = Presenter(model.pca), [INTERCEPT, *term_labels(model)]
    reduced = [INTERCEPT, *(str(view.title(i)) for i in range(model.kept)), *terms[1 + model.p :]]
    equation = in_own_units({"Coefficient": model.component_coefficients})
    by_k = {f"k = {k}": each for k, each in enumerate(model.path.all_coefficients().T, 1)}
    errors = "In the original units, with jackknife errors"
    unit = "Per standard deviation of each component"
    return [
        _fitted(model),
        sheet("Coefficients", errors, "Term", terms, _coefficients(model)),
        sheet("Equation in components", unit, "Term", reduced, equation),
        _validation(model),
        sheet(
            "Coefficients by k", "For every number of components", "Term", terms, in_own_units(by_k)
        ),
        *filter(None, [_dropped(model), _collinearity(model)]),
        *(_effects(model) if levels else ()),
        *component_sheets(view),
    ]


def _coefficients(model: Regression) -> Columns:
    limits = model.errors.limits(model.options.alpha)
    values = {
        "Coefficient": model.coefficients,
        "Std. error": model.estimates.errors,
        "Lower": limits.lower,
        "Upper": limits.upper,
        "Standardized": np.append(np.nan, model.standardized(model.coefficients[1:])),
    }
    if model.ols:
        values |= {"OLS coefficient": model.ols.values, "OLS std. error": model.ols.errors}
    return in_own_units(values)


def _effects(model: Regression) -> list[Sheet]:
    design = model.design
    labels = [
        f"{each.variable.label}: {level}" for each in design.effects for level in each.levels or ()
    ]
    if not labels:
        return []
    values = in_own_units({"Effect": np.concatenate([each.values for each in model.line.offsets])})
    return [sheet("Fixed effects", "What each level adds to the equation", "Level", labels, values)]


def _validation(model: Regression) -> Sheet:
    values: Columns = {
        "Predictors' variance": ("share", np.append(0, model.pca.cumulative)),
        "R²": ("share", 1 - model.path.unexplained),
        "Held-out RMSE": ("significant", model.validation.rmse),
        "Held-out MSE": ("significant", model.validation.errors),
        "Std. error of the MSE": ("significant", model.validation.standard_errors),
    }
    about = "Fit and held-out error, by the number of components"
    counts = range(model.path.rank + 1)
    return sheet("Cross-validation", about, "Components", list(map(str, counts)), values)


def _fitted(model: Regression) -> Sheet:
    def measure(block: Block, _: Ints) -> list[Floats]:
        assert block.target is not None
        fitted = model.line.predict(block)
        return [block.target, fitted, block.target - fitted]

    kinds: dict[str, Kind] = dict.fromkeys(("Actual", "Fitted", "Residual"), "significant")
    return by_row(
        "Fitted values", "Each row's target and residual", model.given, kinds.items(), measure
    )


def _dropped(model: Regression) -> Sheet | None:
    verdicts = model.verdicts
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


def _collinearity(model: Regression) -> Sheet | None:
    found = model.verdicts.collinearity
    if found is None:
        return None
    values = {"Inflation factor": np.append(found.inflation, np.nan)}
    for m, column in enumerate(np.vstack([found.proportions, found.condition_indices]).T):
        values[f"Direction {m + 1}"] = column
    labels = [*term_labels(model)[: model.p], "Condition index"]
    about = "Inflation factors, variance proportions and condition indices"
    return sheet("Multicollinearity", about, "Predictor", labels, in_own_units(values))
