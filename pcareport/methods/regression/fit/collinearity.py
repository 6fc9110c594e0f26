"""Multicollinearity: inflation factors, condition indices, and groups of related predictors."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pcareport.arrays import Floats, Mask
from pcareport.core.decomposition import Decomposition
from pcareport.methods.regression.fit.path import RegressionPath

MODERATE, SEVERE = 5, 10  # variance inflation factors
CLOSE, CLOSE_PARTIAL = 0.8, 0.5  # correlations that join two inflated predictors
INVOLVED = 0.5  # a variance proportion


@dataclass(frozen=True)
class Collinearity:
    """Everything is measured on centered, standardized predictors, whatever the model's scale."""

    inflation: Floats  # with the controls in the regression; infinite in an exact relation
    condition_indices: Floats  # of the non-null components
    proportions: Floats  # predictors × components: the parts of each OLS slope's variance
    groups: tuple[tuple[int, ...], ...]  # the predictors that move together, the worst first

    @classmethod
    def of(cls, path: RegressionPath, normalized: Decomposition) -> Self:
        exact = path.inseparable[path.design.predictor_columns]
        inflation = np.where(exact, np.inf, path.inflation)
        parts = normalized.vectors**2 / normalized.values
        indices = np.sqrt(normalized.values[0] / normalized.values)
        groups = _groups(normalized, inflation >= MODERATE)
        ranked = sorted(groups, key=lambda group: -inflation[list(group)].max())
        return cls(inflation, indices, parts / parts.sum(axis=1, keepdims=True), tuple(ranked))

    @property
    def worst(self) -> int:
        return int(np.argmax(self.inflation))


def _groups(normalized: Decomposition, inflated: Mask) -> list[tuple[int, ...]]:
    """Join inflated predictors that correlate closely, directly or with the others held fixed.

    Each is also joined to its closest partner, since a relation among many has no strong pair.
    """
    from scipy.sparse.csgraph import connected_components

    members = np.flatnonzero(inflated)
    if len(members) < 2:
        return []
    vectors, values = normalized.vectors[members], normalized.values
    direct = np.abs((vectors * values) @ vectors.T)
    exact = np.eye(len(members)) - vectors @ vectors.T
    inverse = (vectors / values) @ vectors.T
    if normalized.rank < len(normalized.vectors):
        inverse += exact * (100 / values[-1])
    partial = np.abs(inverse) / np.sqrt(np.outer(np.diag(inverse), np.diag(inverse)))
    np.fill_diagonal(partial, 0)
    np.fill_diagonal(direct, 0)
    closeness = np.maximum(direct / CLOSE, partial / CLOSE_PARTIAL)
    closest = (closeness == closeness.max(axis=1, keepdims=True)) & (closeness >= 0.5)
    count, sets = connected_components((closeness >= 1) | closest, directed=False)
    found = (tuple(members[sets == each].tolist()) for each in range(count))
    return [group for group in found if len(group) > 1]
