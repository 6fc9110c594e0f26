"""Gaps filled from a low-rank model of the observed cells.

The model is fitted by alternating least squares. Each row's factors are shrunk by the noise in
its observed cells, and the factors are re-orthogonalized after every round.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from pcareport.arrays import Floats, Mask
from pcareport.core.passes import positions, scramble
from pcareport.data.model import Block, Dataset
from pcareport.data.rows.blocks import HeldRows

RANKS = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 16, 20)
HELD_OUT = 0.1
MOST_ROUNDS = 300
TOLERANCE, SEARCH_TOLERANCE = 1e-5, 3e-3  # of the fills' change in one round, in deviations
FITTED_ROWS, SEARCHED_ROWS = 20_000, 2_000  # larger tables are fitted on a seeded sample
POOLED_CELLS = 10  # how many cells' worth of the common noise each variable's estimate borrows
LEAST_NOISE = 1e-12


@dataclass(frozen=True)
class Filler:
    """(x − center) / scale = loadings · factors + noise, with uncorrelated unit factors."""

    center: Floats
    scale: Floats
    loadings: Floats  # variables × factors
    noise: Floats  # a variance per variable

    @property
    def rank(self) -> int:
        return self.loadings.shape[1]

    def fill(self, values: Floats) -> Floats:
        """A copy in which each gap holds its expected value, given the rest of its row."""
        filled = np.array(values, order="C")
        incomplete = np.flatnonzero(np.isnan(filled).any(axis=1))
        for rows in np.split(incomplete, np.arange(SEARCHED_ROWS, len(incomplete), SEARCHED_ROWS)):
            gaps = np.isnan(filled[rows])
            expected = self._expected(self._factors(filled[rows], ~gaps)[0])
            filled[rows] = np.where(gaps, expected, filled[rows])
        return filled

    def _standardized(self, values: Floats, seen: Mask) -> Floats:
        return np.where(seen, (values - self.center) / self.scale, 0)

    def _expected(self, factors: Floats) -> Floats:
        return self.center + self.scale * (factors @ self.loadings.T)

    def _factors(self, values: Floats, seen: Mask) -> tuple[Floats, Floats]:
        """Each row's factors, and their remaining covariance."""
        trusted = self.loadings / self.noise[:, None]
        precision = _weighted_sums(seen, _outer(trusted, self.loadings)) + np.eye(self.rank)
        doubt = np.linalg.inv(precision)
        return np.einsum("iab,ib->ia", doubt, self._standardized(values, seen) @ trusted), doubt

    def _refitted(self, values: Floats, seen: Mask, weights: Floats) -> tuple[Self, Floats]:
        """One round: factors from loadings, then loadings from factors. Also the fitted cells."""
        factors, doubt = self._factors(values, seen)
        terms = np.column_stack([np.ones(len(factors)), factors])
        squares = _outer(terms, terms)
        squares[:, 1:, 1:] += doubt
        masses, z = (seen * weights[:, None]).T, self._standardized(values, seen).T
        products = (masses * z) @ terms
        fit = np.linalg.solve(_weighted_sums(masses, squares), products[..., None])[..., 0]
        left = np.maximum((masses * z**2).sum(axis=1) - (fit * products).sum(axis=1), 0)
        cells = masses.sum(axis=1)
        noise = (left + POOLED_CELLS * left.sum() / cells.sum()) / (cells + POOLED_CELLS)
        overall = np.average(squares, axis=0, weights=weights)
        mean = overall[0, 1:]
        model = replace(
            self,
            center=self.center + self.scale * (fit[:, 0] + fit[:, 1:] @ mean),
            loadings=fit[:, 1:] @ np.linalg.cholesky(overall[1:, 1:] - np.outer(mean, mean)),
            noise=np.maximum(noise, LEAST_NOISE),
        )
        return model, self._expected(factors)


def _outer(first: Floats, second: Floats) -> Floats:
    return first[:, :, None] * second[:, None, :]


def _weighted_sums(weights: Floats | Mask, matrices: Floats) -> Floats:
    """For each row of weights, the weighted sum of the matrices."""
    sums = weights @ matrices.reshape(len(matrices), matrices[0].size)
    return sums.reshape(len(weights), *matrices.shape[1:])


@dataclass(frozen=True)
class Imputation:
    filler: Filler
    gaps: Floats  # how many each variable had
    converged: bool
    error: float  # the root mean square in held-out cells, in standard deviations
    error_of_means: float  # the same, had the means been filled in
    by_row: Floats  # how many gaps each row had

    def filled_cells(self, block: Block) -> Floats:
        return self.by_row[positions(block)]


def filled(data: Dataset) -> tuple[Dataset, Imputation | None]:
    """The data with their gaps filled, if they have any."""
    rows = data.rows.whole()
    if not np.isnan(rows.values).any():
        return data, None
    found = impute(rows.values, rows.weights)
    complete = [replace(block, values=found.filler.fill(block.values)) for block in data.rows]
    return replace(data, rows=HeldRows(complete)), found


def impute(values: Floats, weights: Floats | None) -> Imputation:
    """Choose the smallest rank that predicts held-out cells well, and fit it to all the cells."""
    weights = np.ones(len(values)) if weights is None else weights / weights.mean()
    gaps = np.isnan(values)
    order = np.argsort(scramble(np.arange(len(values))))
    present = ~gaps * weights[:, None]
    center = np.nansum(values * present, axis=0) / present.sum(axis=0)
    scale = np.sqrt(np.nansum((values - center) ** 2 * present, axis=0) / present.sum(axis=0))
    means = Filler(center, scale, np.empty((len(center), 0)), np.ones(len(center)))

    def sample(count: int) -> tuple[Floats, Floats]:
        """Some rows, with enough of those in which a sparse variable is present."""
        first_seen = (~gaps[order]).cumsum(axis=0, dtype=np.int32) <= count // 10
        chosen = (np.arange(len(order)) < count) | (first_seen & ~gaps[order]).any(axis=1)
        return values[order[chosen]], weights[order[chosen]]

    errors, tried = _held_out_errors(means, *sample(SEARCHED_ROWS))
    good_enough = min(errors.values()) * (1 + 1 / np.sqrt(2 * tried))  # one standard error
    rank = next(rank for rank, error in errors.items() if error <= good_enough)
    filler, converged = _fit(means, rank, *sample(FITTED_ROWS), TOLERANCE)
    by_row = gaps.sum(axis=1, dtype=float)
    return Imputation(filler, gaps.sum(axis=0), converged, errors[rank], errors[0], by_row)


def _held_out_errors(
    means: Filler, values: Floats, weights: Floats
) -> tuple[dict[int, float], int]:
    """By rank, until three in a row have brought no gain; and how many cells were held out."""
    seen = ~np.isnan(values)
    hidden = seen & (np.random.default_rng(0).random(values.shape) < HELD_OUT)
    hidden &= (seen & ~hidden).sum(axis=0) > 1
    if not hidden.any():
        return {0: 1.0}, 1
    training = np.where(hidden, np.nan, values)
    errors: dict[int, float] = {}
    for rank in (0, *(rank for rank in RANKS if rank < min(len(values) - 1, values.shape[1]))):
        filler = _fit(means, rank, training, weights, SEARCH_TOLERANCE)[0]
        misses = np.where(hidden, (filler.fill(training) - values) / means.scale, 0)
        errors[rank] = float(np.sqrt((weights @ misses**2).sum() / (weights @ hidden).sum()))
        found = list(errors.values())
        if len(found) > 3 and min(found[-3:]) > 0.995 * min(found[:-3]):
            break
    return errors, int(hidden.sum())


def _fit(
    means: Filler, rank: int, values: Floats, weights: Floats, tolerance: float
) -> tuple[Filler, bool]:
    if rank == 0:
        return means, True
    seen = ~np.isnan(values)
    rooted = means._standardized(values, seen) * np.sqrt(weights / weights.sum())[:, None]
    _, sizes, axes = np.linalg.svd(rooted, full_matrices=False)
    model = replace(means, loadings=axes[:rank].T * sizes[:rank], noise=means.noise / 2)
    before = np.zeros_like(values)
    for _ in range(MOST_ROUNDS):
        model, fitted = model._refitted(values, seen, weights)
        change = ((fitted - before) / means.scale)[~seen]
        if np.sqrt(change @ change / max(len(change), 1)) < tolerance:
            return model, True
        before = fitted
    return model, False
