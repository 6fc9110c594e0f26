"""The numbers of a tensor PCA, for JSON."""

from typing import Any

from pcareport.core.naming import key
from pcareport.methods.tensor.report.modes import TensorView
from pcareport.results.provenance import provenance


def tensor_numbers(view: TensorView) -> dict[str, Any]:
    fit, panel = view.fit, view.fit.panel
    return {
        **provenance("tensor", fit.data, fit.options),
        "entities": panel.entities,
        "periods": panel.periods,
        "left_out": {"entities": panel.lost_entities, "periods": panel.lost_periods},
        "center": {"by": fit.options.center, "values": fit.center},
        "scale": fit.scale,
        "shares": fit.shares,
        "cumulative": fit.cumulative,
        "components": {
            key(index): {
                "name": view.names[index],
                "singular_value": term.size,
                "converged": term.converged,
                "scores": fit.scores[:, index],
                "loadings": fit.loadings[:, index],
                "strengths": fit.strengths[:, index],
            }
            for index, term in enumerate(fit.terms)
        },
        "fit": {
            name: fit.fits(mode) for mode, name in enumerate(("entities", "indicators", "periods"))
        },
    }
