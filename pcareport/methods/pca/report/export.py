"""The numbers of a PCA, for JSON."""

from dataclasses import asdict
from typing import Any

from pcareport.core.components import leading_variables
from pcareport.core.inference.outcomes import Outcome
from pcareport.core.naming import key
from pcareport.core.passes import stacked
from pcareport.core.stability import doubt_about
from pcareport.reporting.presenter import Presenter
from pcareport.reporting.reproduce import MOST_SCORES, provenance
from pcareport.reporting.sections.reliability import scales_of
from pcareport.results.frames import keys, row_labels


def pca_numbers(view: Presenter) -> dict[str, Any]:
    fit, inference = view.fit, view.fit.inference
    decomposition = fit.decomposition
    numbers = {
        **provenance("pca", fit.source, fit.options),
        "n": fit.moments.n,
        "mean": fit.moments.mean if fit.data else None,
        "scale": decomposition.scale,
        "eigenvalues": decomposition.values,
        "shares": decomposition.shares,
        "cumulative": decomposition.cumulative,
        "intervals": {form: asdict(each) for form, each in inference.eigenvalue_limits.items()},
        "n_components": fit.kept,
        "rules": fit.retention.counts(view.fit.target_share),
        "components": {key(index): _component(view, index) for index in range(fit.kept)},
        "communalities": fit.components.communalities,
        "tests": {
            "wilks": _test(inference.wilks),
            "diagonality": _test(inference.diagonality),
            "multiplicity": [
                {
                    "components": [index + 1 for index in block],
                    **_test(inference.multiplicity(block)),
                }
                for block in inference.default_blocks
            ],
        },
        "kmo": inference.adequacy and asdict(inference.adequacy),
    }
    numbers |= _comparisons(view)
    if fit.data and fit.data.n_rows * fit.kept <= MOST_SCORES:
        scores = dict(zip(keys(fit.kept), fit.scores.T, strict=True))
        numbers["scores"] = {"labels": row_labels(fit.data), **scores}
        if imputation := fit.estimate.imputation:
            filled = stacked(fit.data, imputation.filled_cells)
            numbers["scores"]["filled_cells"] = filled.astype(int)
    return numbers


def _comparisons(view: Presenter) -> dict[str, Any]:
    """Only those that apply."""
    means = view.compared.means
    found = {
        "group_tests": means and {**asdict(means[0]), "pvalues": means[0].pvalues},
        "structure": {
            between: {
                "classes": each.names,
                "congruences": each.congruences,
                "correlations": each.correlations,
                "pvalue": each.overall and each.overall.pvalues[0],
            }
            for between, each in view.compared.structures.items()
        },
        "scales": list(map(asdict, scales_of(view))),
    }
    return {name: part for name, part in found.items() if part}


def _component(view: Presenter, index: int) -> dict[str, Any]:
    fit, components = view.fit, view.fit.components
    leading = leading_variables(components.loadings[:, index])
    return {
        "name": view.names[index],
        "tentative": doubt_about(fit, index) is not None if index in fit.described else None,
        "variance": components.variances[index],
        "share": components.shares[index],
        "leading": [fit.variables[j].name for j in leading],
        "weights": components.weights[:, index],
        "loadings": components.loadings[:, index],
        "correlations": components.correlations[:, index],
    }


def _test(outcome: Outcome) -> dict[str, Any]:
    return {
        "textbook": outcome.textbook and asdict(outcome.textbook),
        "robust": outcome.robust and asdict(outcome.robust),
        "rejected": outcome.rejected,
        "reason": outcome.reason,
    }
