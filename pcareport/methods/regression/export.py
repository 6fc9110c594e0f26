"""A regression."""

from dataclasses import asdict
from typing import Any

from pcareport.core.naming import key
from pcareport.core.passes import stacked
from pcareport.methods.regression.fit.ftests import FTest
from pcareport.methods.regression.fit.verdicts import BlockTest
from pcareport.methods.regression.report.account import Account
from pcareport.results.frames import row_labels
from pcareport.results.provenance import MOST_SCORES, provenance


def pcr_numbers(account: Account) -> dict[str, Any]:
    model, verdicts = account.model, account.verdicts
    path, components = model.path, model.study.components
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
        "intervals": asdict(model.estimates.limits(model.options.alpha)),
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
            for index, name in enumerate(account.subject.names)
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
        "diagnostics": _diagnostics(account),
    }
    if 2 * model.data.n_rows <= MOST_SCORES:
        numbers["fit"] = {
            "labels": row_labels(model.data),
            "fitted": stacked(model.data, model.line.predict),
            "residuals": stacked(model.data, model.line.residuals),
        }
    return numbers


def _test(test: BlockTest | None) -> dict[str, Any] | None:
    def form(found: FTest | None) -> dict[str, Any] | None:
        return {**asdict(found), "pvalue": found.pvalue} if found else None

    return {"textbook": form(test.textbook), "robust": form(test.robust)} if test else None


def _diagnostics(account: Account) -> dict[str, Any]:
    found = account.diagnostics
    parts = {
        "breusch_pagan": found.heteroscedasticity,
        "breusch_godfrey": found.autocorrelation,
        "trends": found.drift,
    }
    return {
        "observations": len(found.sample),
        "reason": found.obstacle,
        "durbin_watson": found.durbin_watson,
        **{name: part and asdict(part) for name, part in parts.items()},
    }
