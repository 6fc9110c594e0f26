"""A PCA."""

from dataclasses import asdict
from typing import Any

from pcareport.core.components import leading_variables
from pcareport.core.doubts import doubt_about
from pcareport.core.inference.outcomes import Outcome
from pcareport.core.naming import key
from pcareport.reporting.sections.dimensions import intervals
from pcareport.reporting.subject import Subject
from pcareport.results.frames import keys, row_labels
from pcareport.results.provenance import MOST_SCORES, provenance


def pca_numbers(subject: Subject) -> dict[str, Any]:
    study, inference = subject.study, subject.study.inference
    decomposition = study.decomposition
    numbers = {
        **provenance("pca", study.source, study.options),
        "n": study.moments.n,
        "mean": study.moments.mean if study.data else None,
        "scale": decomposition.scale,
        "eigenvalues": decomposition.values,
        "shares": decomposition.shares,
        "cumulative": decomposition.cumulative,
        "intervals": {form.lower(): asdict(each) for form, each in intervals(subject).items()},
        "n_components": study.kept,
        "rules": study.retention.counts(subject.target_share),
        "components": {key(index): _component(subject, index) for index in range(study.kept)},
        "communalities": study.components.communalities,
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
    if study.data and study.data.n_rows * study.kept <= MOST_SCORES:
        scores = dict(zip(keys(study.kept), study.scores.T, strict=True))
        numbers["scores"] = {"labels": row_labels(study.data), **scores}
    return numbers


def _component(subject: Subject, index: int) -> dict[str, Any]:
    study, components = subject.study, subject.study.components
    leading = leading_variables(components.loadings[:, index])
    return {
        "name": subject.names[index],
        "tentative": doubt_about(study, index) is not None if index in study.described else None,
        "variance": components.variances[index],
        "share": components.shares[index],
        "leading": [study.variables[j].name for j in leading],
        "weights": components.weights[:, index],
        "loadings": components.loadings[:, index],
        "correlations": components.correlations[:, index],
    }


def _test(outcome: Outcome) -> dict[str, Any]:
    return {
        "textbook": outcome.textbook and asdict(outcome.textbook),
        "robust": outcome.robust and asdict(outcome.robust),
        "rejected": outcome.rejected,
        "reason": outcome.obstacle,
    }
