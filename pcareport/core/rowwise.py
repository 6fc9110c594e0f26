"""Measures with a value for every row. They are held in memory, unlike those of a report."""

from collections.abc import Callable

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.fit import PCAFit
from pcareport.core.passes import stacked, weights_of
from pcareport.data.model import Block


def _stacked(fit: PCAFit, measure: Callable[[Block], Floats]) -> Floats:
    return stacked(fit.require_rows("scores"), measure)


def residuals(fit: PCAFit) -> Floats:
    """In the variables' own units."""
    return _stacked(fit, lambda block: block.values) - fit.components.reconstruct(fit.scores)


def contributions(fit: PCAFit) -> Floats:
    """Each row's share of each component's variance."""
    weights = _stacked(fit, weights_of)
    squares = fit.scores**2 * weights[:, None]
    return squares / squares.sum(axis=0)


def squared_cosines(fit: PCAFit) -> Floats:
    """Of the angle between each scaled row and each component; NaN for a row at the mean."""
    components = fit.components
    lengths = _stacked(fit, lambda b: (components.standardize(b.values) ** 2).sum(axis=1))
    lengths[lengths == 0] = np.nan
    return fit.scores**2 / np.outer(lengths, (components.weights**2).sum(axis=0))


def distances(fit: PCAFit) -> Floats:
    """Each row's score distance and residual distance."""
    components = fit.components
    parts = components.whitened(fit.scores), residuals(fit) / components.scale
    found = np.column_stack([np.linalg.norm(part, axis=1) for part in parts])
    found[:, 1] *= fit.kept < fit.decomposition.rank
    return found


def distances_from(fit: PCAFit, scores: Floats) -> Floats:
    """From one point to every row, within the space of the kept components."""
    return np.linalg.norm(fit.components.projected(fit.scores - scores), axis=1)
