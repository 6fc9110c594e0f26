"""The regressions on every number of components, from one decomposition."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from pcareport.arrays import Floats, Mask
from pcareport.core.decomposition import Decomposition, Scale, decompose
from pcareport.core.moments import EPSILON, Moments
from pcareport.methods.regression.fit.design import Design

EXACT = 1e-12  # a share of the target's variance that is no more than rounding
ALIASED = 1e-9  # a share of a component's variance, once the controls have explained the rest
TRACE = 1e-7  # a squared part in a unit vector that is no more than rounding


@dataclass(frozen=True)
class RegressionPath:
    """The controls enter first, and then one component after another.

    Each step is what a component holds beyond all that came before it. Steps are uncorrelated,
    so the regression on k components is the sum of the first k.
    """

    design: Design
    moments: Moments
    decomposition: Decomposition
    basis: Floats  # terms × uncorrelated combinations of the controls, of unit variance
    directions: Floats  # terms × steps; of unit variance, unless aliased
    aliased: Mask  # the steps that hold nothing new, and so take no part

    @classmethod
    def of(cls, design: Design, moments: Moments, scale: Scale) -> Self:
        predictors, controls = design.predictor_columns, design.control_columns
        found = decompose(moments.select(predictors), scale)
        directions = _whitening(found, predictors, design)
        if not design.n_control_columns:
            nothing = directions[:, :0]
            return cls(design, moments, found, nothing, directions, np.zeros(found.rank, bool))
        basis = _whitening(decompose(moments.select(controls), True), controls, design)
        between = moments.covariance(predictors, controls) @ basis[controls]
        overlap = directions[predictors].T @ between
        sizes = ((directions[predictors] * moments.sd[predictors, None]) ** 2).sum(axis=0)
        turn, aliased = _orthogonalize(overlap, ALIASED + 1e3 * EPSILON * sizes)
        return cls(design, moments, found, basis, (directions - basis @ overlap.T) @ turn, aliased)

    @property
    def rank(self) -> int:
        return self.decomposition.rank

    @cached_property
    def _with_target(self) -> Floats:
        return self.moments.covariance(slice(-1), slice(-1, None))[:, 0]

    @cached_property
    def effects(self) -> Floats:
        """The target's slope on each step."""
        return np.where(self.aliased, 0, self._with_target @ self.directions)

    @cached_property
    def _control_effects(self) -> Floats:
        return self._with_target @ self.basis

    def slopes(self, k: int) -> Floats:
        start = self.basis @ self._control_effects
        return start + self.directions[:, :k] @ self.effects[:k]

    def all_slopes(self, most: int) -> Floats:
        """Terms × (k = 0 … most). Past the rank they stay as they are."""
        steps = np.zeros((len(self.directions), most + 1))
        steps[:, 0] = self.basis @ self._control_effects
        steps[:, 1 : self.rank + 1] = self.directions[:, :most] * self.effects[:most]
        return np.cumsum(steps, axis=1)

    def coefficients(self, k: int) -> Floats:
        return self._with_intercept(self.slopes(k))

    def all_coefficients(self) -> Floats:
        """For k = 1 … rank."""
        return self._with_intercept(self.all_slopes(self.rank)[:, 1:])

    def _with_intercept(self, slopes: Floats) -> Floats:
        mean = self.moments.mean
        return np.concatenate([[mean[-1] - mean[:-1] @ slopes], slopes])

    # The fit, for k = 0 … rank

    @property
    def variance(self) -> float:
        return float(self.moments.sd[-1] ** 2)

    @cached_property
    def unexplained(self) -> Floats:
        """The share of the target's variance that is left."""
        explained = np.cumsum([(self._control_effects**2).sum(), *self.effects**2])
        return np.maximum(1 - explained / self.variance, EXACT)

    def exact(self, k: int) -> bool:
        return bool(self.unexplained[k] <= 100 * EXACT)

    def steps(self, k: int) -> int:
        return int((~self.aliased[:k]).sum())

    def df(self, k: int) -> float:
        """The residual degrees of freedom."""
        taken = 1 + self.design.absorbed + self.basis.shape[1] + self.steps(k)
        return round(self.moments.n - taken, 9)

    def residual_variance(self, k: int) -> float:
        if self.df(k) <= 0:
            return np.nan
        return float(self.unexplained[k] * self.variance * (self.moments.n - 1) / self.df(k))

    # What these rows cannot tell apart

    @cached_property
    def inflation(self) -> Floats:
        """The predictors' variance inflation factors, with exact relations left aside."""
        predictors = self.design.predictor_columns
        steps = self.directions[predictors][:, ~self.aliased] * self.moments.sd[predictors, None]
        return (steps**2).sum(axis=1)

    @cached_property
    def inseparable(self) -> Mask:
        """The terms in an exact relation, which have no slope of their own."""
        found = self.confounded(self.rank)
        if self.rank < len(self.design.variables):
            found |= self.entangled(self.design.predictor_columns)
        return found

    def entangled(self, columns: slice) -> Mask:
        """The terms among these that are constant, or exact combinations of the others."""
        found = np.zeros(len(self.directions), bool)
        if found[columns].size:
            vectors = decompose(self.moments.select(columns), True).vectors
            found[columns] = (vectors**2).sum(axis=1) < 1 - TRACE
        return found

    def confounded(self, k: int) -> Mask:
        """The terms in an exact relation between the first k components and the controls."""
        parts = (self.directions[:, :k][:, self.aliased[:k]] * self.moments.sd[:-1, None]) ** 2
        return (parts > TRACE * parts.sum(axis=0)).any(axis=1)


def _whitening(found: Decomposition, columns: slice, design: Design) -> Floats:
    """The weights over all terms that give components of unit variance."""
    weights = np.zeros((len(design.terms), found.rank))
    weights[columns] = found.vectors / found.scale[:, None] / np.sqrt(found.values)
    return weights


def _orthogonalize(overlap: Floats, tolerances: Floats) -> tuple[Floats, Mask]:
    """Gram–Schmidt on the components' residuals from the controls.

    Their covariance is I − overlap · overlapᵀ, so each step updates only an inverse of the size
    of the controls.
    """
    inverse, pulls = np.eye(overlap.shape[1]), np.empty_like(overlap)
    left = np.empty(len(overlap))
    for step, row in enumerate(overlap):
        pulls[step] = inverse @ row
        left[step] = 1 - row @ pulls[step]
        if left[step] > tolerances[step]:
            inverse += np.outer(pulls[step], pulls[step] / left[step])
    aliased = left <= tolerances
    turn = np.eye(len(overlap)) + np.triu((overlap * ~aliased[:, None]) @ pulls.T, 1)
    return turn / np.sqrt(np.where(aliased, 1, left)), aliased
