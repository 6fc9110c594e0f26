"""A tensor PCA."""

from typing import Any

from pcareport.core.naming import key
from pcareport.methods.tensor.report.subject import TensorSubject
from pcareport.results.provenance import provenance


def tensor_numbers(subject: TensorSubject) -> dict[str, Any]:
    study, panel = subject.study, subject.study.panel
    return {
        **provenance("tensor", study.data, study.options),
        "entities": panel.entities,
        "periods": panel.periods,
        "left_out": {"entities": panel.lost_entities, "periods": panel.lost_periods},
        "center": {"by": study.options.center, "values": study.center},
        "scale": study.scale,
        "shares": study.shares,
        "cumulative": study.cumulative,
        "components": {
            key(index): {
                "name": subject.names[index],
                "singular_value": term.size,
                "converged": term.converged,
                "scores": study.scores[:, index],
                "loadings": study.loadings[:, index],
                "strengths": study.strengths[:, index],
            }
            for index, term in enumerate(study.terms)
        },
        "fit": {
            name: study.fits(mode)
            for mode, name in enumerate(("entities", "indicators", "periods"))
        },
    }
