"""Measures with a value for every row. They are held in memory, unlike those of a report."""

from collections.abc import Callable

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.fit import Study
from pcareport.core.passes import stacked, weights_of
from pcareport.data.model import Block


def _stacked(study: Study, measure: Callable[[Block], Floats]) -> Floats:
    return stacked(study.require_rows("scores"), measure)


def residuals(study: Study) -> Floats:
    """In the variables' own units."""
    return _stacked(study, lambda block: block.values) - study.components.reconstruct(study.scores)


def contributions(study: Study) -> Floats:
    """Each row's share of each component's variance."""
    weights = _stacked(study, weights_of)
    squares = study.scores**2 * weights[:, None]
    return squares / squares.sum(axis=0)


def squared_cosines(study: Study) -> Floats:
    """Of the angle between each scaled row and each component; NaN for a row at the mean."""
    components = study.components
    lengths = _stacked(study, lambda b: (components.standardize(b.values) ** 2).sum(axis=1))
    lengths[lengths == 0] = np.nan
    return study.scores**2 / np.outer(lengths, (components.weights**2).sum(axis=0))


def distances(study: Study) -> Floats:
    """Each row's score distance and residual distance."""
    components = study.components
    parts = components.whitened(study.scores), residuals(study) / components.scale
    found = np.column_stack([np.linalg.norm(part, axis=1) for part in parts])
    found[:, 1] *= study.kept < study.decomposition.rank
    return found


def distances_from(study: Study, scores: Floats) -> Floats:
    """From one point to every row, within the space of the kept components."""
    return np.linalg.norm(study.components.projected(study.scores - scores), axis=1)
