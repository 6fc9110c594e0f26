"""The kept components: rotated, ordered, signed, and ready to score rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.decomposition import Decomposition
from pcareport.core.rotation import ROTATIONS
from pcareport.core.shapes import LIKENESS, order_of, shape_of
from pcareport.data.model import Variable

TIE = 1e-9
LEADING_SHARE = 0.75
RUNNER_UP = 0.9


@dataclass(frozen=True)
class Components:
    """With z = (x − center) / scale: scores = z · weights, and z ≈ z-scores · loadingsᵀ."""

    center: Floats
    scale: Floats
    spread: Floats  # the standard deviations of z
    weights: Floats  # variables × components; without rotation, the eigenvectors
    loadings: Floats
    variances: Floats  # of the scores; without rotation, the eigenvalues
    intercorrelations: Floats  # the identity, except after promax

    @classmethod
    def leading(cls, decomposition: Decomposition, count: int) -> Self:
        values, vectors = decomposition.values[:count], decomposition.vectors[:, :count]
        frame = decomposition.center, decomposition.scale, decomposition.spread
        return cls(*frame, vectors, vectors * np.sqrt(values), values, np.eye(count))

    def __len__(self) -> int:
        return len(self.variances)

    def rotated(self, method: str) -> Self:
        """Rotate unrotated components, and renumber them by variance."""
        turn = ROTATIONS[method](self.standardized_loadings)
        back = np.linalg.inv(turn)
        loadings, intercorrelations = self.loadings @ turn, back @ back.T
        # Correlated components overlap. Each is credited with the variance of the closest of a
        # set of uncorrelated ones, which is positive and adds up to the same total.
        left, _, right = np.linalg.svd(back)
        variances = ((self.loadings @ (left @ right).T) ** 2).sum(axis=0)
        weights = self.weights / np.sqrt(self.variances) @ back.T * np.sqrt(variances)
        order = np.argsort(-variances, kind="stable")
        return replace(
            self,
            weights=weights[:, order],
            loadings=loadings[:, order],
            variances=variances[order],
            intercorrelations=intercorrelations[order][:, order],
        )

    def flipped(self, signs: Floats) -> Self:
        return replace(
            self,
            weights=self.weights * signs,
            loadings=self.loadings * signs,
            intercorrelations=self.intercorrelations * np.outer(signs, signs),
        )

    def signed(self, variables: Sequence[Variable]) -> Self:
        return self.flipped(usual_signs(self.correlations, self.loadings, variables))

    def followed_by(self, longer: Self) -> Self:
        """These components, and then the further ones of `longer`."""
        count = len(self)
        intercorrelations = np.eye(len(longer))
        intercorrelations[:count, :count] = self.intercorrelations
        return replace(
            self,
            weights=np.hstack([self.weights, longer.weights[:, count:]]),
            loadings=np.hstack([self.loadings, longer.loadings[:, count:]]),
            variances=np.hstack([self.variances, longer.variances[count:]]),
            intercorrelations=intercorrelations,
        )

    @property
    def shares(self) -> Floats:
        return self.variances / (self.spread @ self.spread)

    def joint_share(self, chosen: list[int]) -> float:
        """What these components explain together. Unless they overlap, their shares' sum."""
        covariances = self.loadings @ self.intercorrelations[:, chosen]
        slopes = np.linalg.solve(self.intercorrelations[np.ix_(chosen, chosen)], covariances.T)
        return float((covariances.T * slopes).sum() / (self.spread @ self.spread))

    @property
    def standardized_loadings(self) -> Floats:
        """Zero for a variable that a refit finds constant."""
        return self.loadings / np.where(self.spread > 0, self.spread, np.inf)[:, None]

    @cached_property
    def correlations(self) -> Floats:
        """Of the variables with the components."""
        return self.standardized_loadings @ self.intercorrelations

    @property
    def communalities(self) -> Floats:
        return np.einsum("jk,jk->j", self.correlations, self.standardized_loadings)

    @property
    def contributions(self) -> Floats:
        """Each variable's share of a component's squared loadings."""
        return self.loadings**2 / (self.loadings**2).sum(axis=0)

    def standardize(self, values: Floats) -> Floats:
        z = values - self.center
        z /= self.scale
        return z

    def scores(self, values: Floats) -> Floats:
        return self.standardize(values) @ self.weights

    def z_scores(self, scores: Floats) -> Floats:
        return scores / np.sqrt(self.variances)

    def reconstruct(self, scores: Floats) -> Floats:
        return self.center + self.scale * (self.z_scores(scores) @ self.loadings.T)

    @cached_property
    def _whitening(self) -> Floats:
        unit = np.linalg.cholesky(np.linalg.inv(self.intercorrelations))
        return unit / np.sqrt(self.variances)[:, None]

    @cached_property
    def _straightening(self) -> Floats:
        return np.linalg.qr(self.loadings / np.sqrt(self.variances)).R.T

    def whitened(self, scores: Floats) -> Floats:
        """Uncorrelated coordinates of unit variance, in which lengths are score distances."""
        return scores @ self._whitening

    def projected(self, scores: Floats) -> Floats:
        """Coordinates in which distances are those of the reconstructed, scaled rows."""
        return scores @ self._straightening


def leading_variables(loadings: Floats) -> list[int]:
    """The fewest variables that carry 75% of the squared loadings, and any nearly as large."""
    sizes = np.abs(loadings) / np.abs(loadings).max()
    order = np.argsort(-np.round(sizes, 9), kind="stable")
    carried = np.cumsum(sizes[order] ** 2)
    last = order[np.searchsorted(carried, (LEADING_SHARE - TIE) * carried[-1])]
    return order[sizes[order] >= RUNNER_UP * sizes[last]].tolist()


def usual_signs(correlations: Floats, loadings: Floats, variables: Sequence[Variable]) -> Floats:
    """Along ordered variables, a level is high, a slope rises and a curvature is a hump."""
    names, order = [variable.name for variable in variables], order_of(variables)
    signs = [_usual_sign(*pair, names) for pair in zip(correlations.T, loadings.T, strict=True)]
    for index, column in enumerate(loadings.T[: len(LIKENESS)]):
        if order is not None and (shape := shape_of(column, order)):
            signs[index] = shape[1]
    return np.array(signs)


def _usual_sign(correlations: Floats, loadings: Floats, names: Sequence[str]) -> float:
    """The sign that makes the cubes of a component's correlations sum to a positive number.

    On a tie, it makes the alphabetically first leading variable positive.
    """
    cubes = correlations * correlations * correlations
    if abs(cubes.sum()) > TIE * np.abs(cubes).sum():
        return float(np.sign(cubes.sum()))
    return float(np.sign(loadings[min(leading_variables(loadings), key=names.__getitem__)]))
