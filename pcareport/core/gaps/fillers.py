"""Normal models of the variables, which give a gap's mean and covariance given the rest of its row.

Both work on z = (x − center) / scale.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from pcareport.arrays import Floats, Ints, Mask
from pcareport.core.decomposition import Decomposition

CELLS_AT_ONCE = 2**19
LEAST_VARIANCE = 1e-9  # in any direction, so that exact relations leave the matrix invertible
MOST_FACTORS, ROWS_PER_FACTOR = 12, 6
CLEARLY, SMALL_CELLS = 1.5, 20_000
POOLED_CELLS = 10  # how many cells' worth of the common noise each variable's estimate borrows
LEAST_NOISE = 1e-12


@dataclass(frozen=True)
class Filler(ABC):
    center: Floats
    scale: Floats
    bounds: Floats | None = field(default=None, kw_only=True)  # of each variable's fills, as z

    @abstractmethod
    def expected(self, z: Floats, gaps: Mask, weights: Floats | None) -> Floats:
        """Put the expected values into `z`, whose gaps hold zeros. Given weights, return the sum
        of the rows' conditional covariances."""

    def standardized(self, values: Floats) -> tuple[Floats, Mask]:
        """With zeros in the gaps, and where those are."""
        z = np.subtract(values, self.center, order="C")
        z /= self.scale
        gaps = np.isnan(z)
        np.putmask(z, gaps, 0)
        return z, gaps

    def within_bounds(self, z: Floats, gaps: Mask) -> Floats:
        if self.bounds is None:
            return z
        least, most = self.bounds
        return np.where(gaps, z.clip(least, most), z)

    def fill(self, values: Floats) -> Floats:
        """Each gap gets its expected value. The other cells stay exactly as they are."""
        z, gaps = self.standardized(values)
        if not gaps.any():
            return values
        self.expected(z, gaps, None)
        return np.where(gaps, self.center + self.scale * self.within_bounds(z, gaps), values)


@dataclass(frozen=True)
class JointNormal(Filler):
    """z has any covariance matrix."""

    covariance: Floats

    @cached_property
    def _precision(self) -> Floats:
        values, vectors = np.linalg.eigh(self.covariance)
        return vectors / np.maximum(values, LEAST_VARIANCE) @ vectors.T

    def expected(self, z: Floats, gaps: Mask, weights: Floats | None) -> Floats:
        p, pulls = z.shape[1], z @ self._precision
        doubt = np.zeros(p * p)
        for rows, columns in _by_count(gaps):
            pairs, cells = columns[:, None] * p + columns, rows * p + columns
            covariances = _inverses(self._precision.take(pairs))
            z.put(cells, -np.einsum("abi,bi->ai", covariances, pulls.take(cells)))
            if weights is not None:
                doubt += np.bincount(pairs.ravel(), (covariances * weights[rows]).ravel(), p * p)
        return doubt.reshape(p, p)


def _by_count(gaps: Mask) -> Iterator[tuple[Ints, Ints]]:
    """Rows with equally many gaps, and the columns of those: gaps × rows."""
    owners, columns = np.divmod(np.flatnonzero(gaps), gaps.shape[1])
    counts = np.bincount(owners)
    firsts = np.cumsum(counts) - counts
    for count in np.flatnonzero(np.bincount(counts)[1:]) + 1:
        alike, step = np.flatnonzero(counts == count), max(CELLS_AT_ONCE // 4 // int(count) ** 2, 1)
        for start in range(0, len(alike), step):
            rows = alike[start : start + step]
            yield rows, columns[firsts[rows] + np.arange(count)[:, None]]


def _inverses(matrices: Floats) -> Floats:
    """Of positive definite matrices stacked on the last axis. For many small ones, elimination
    on all at once is several times faster than LAPACK on each."""
    size, _, count = matrices.shape
    if size > 12 or count < 8 * size:
        return np.linalg.inv(matrices.T).T
    for k in range(size):
        column = matrices[:, k].copy()
        matrices[:, k], matrices[k, k] = 0, 1
        row = matrices[k] / column[k]
        matrices -= column[:, None] * row
        matrices[k] = row
    return matrices


@dataclass(frozen=True)
class FactorModel(Filler):
    """z = loadings · factors + noise, with uncorrelated unit factors."""

    loadings: Floats  # variables × factors
    noise: Floats  # a variance per variable

    @property
    def rank(self) -> int:
        return self.loadings.shape[1]

    @classmethod
    def of(cls, found: Decomposition, n: float) -> Self:
        """From the normalized components: those that pass the largest eigenvalue which noise of
        the size of the later ones would give (Marchenko and Pastur's edge). A factor too few
        weakens the correlations, and one too many costs time, so large tables ask for a margin."""
        p = len(found.scale)
        pieces = max(min(p, round(n) - 1), found.rank)
        values = np.append(found.values, np.zeros(pieces - found.rank))
        later = np.cumsum(values[::-1])[-2::-1] / np.arange(pieces - 1, 0, -1)
        edge = (CLEARLY if n * p > SMALL_CELLS else 1) * (1 + np.sqrt(min(n, p) / max(n, p))) ** 2
        most = min(MOST_FACTORS, p // 2, max(int(n / ROWS_PER_FACTOR), 1))
        rank = min(int(np.cumprod(values[:-1] > edge * later).sum()), most)
        sizes = np.sqrt(values[:rank] - values[rank:].sum() / (p - rank))
        loadings = found.vectors[:, :rank] * sizes
        noise = np.maximum(1 - (loadings**2).sum(axis=1), LEAST_NOISE)
        scale = np.where(np.isfinite(found.scale), found.scale, 1)
        return cls(found.center, scale, loadings, noise)

    def expected(self, z: Floats, gaps: Mask, weights: Floats | None) -> Floats:
        incomplete, k = np.flatnonzero(gaps.any(axis=1)), self.rank
        step, total = CELLS_AT_ONCE // (k * k + 1), np.zeros((k, k))
        masses = np.zeros(len(z)) if weights is None else weights * gaps.sum(axis=1)
        for rows in (incomplete[at : at + step] for at in range(0, len(incomplete), step)):
            factors, doubts, patterns = self._factors(z[rows], gaps[rows])
            z[rows] += gaps[rows] * (factors @ self.loadings.T)
            total += np.tensordot(np.bincount(patterns, masses[rows]), doubts, 1)
        if weights is None or not len(incomplete):
            return np.zeros(())
        # The rows' factors are about equally uncertain, and their average spares n p² k products.
        rooted = gaps[incomplete] * np.sqrt(weights[incomplete])[:, None]
        common = self.loadings @ (total / masses.sum()) @ self.loadings.T
        return (rooted.T @ rooted) * (common + np.diag(self.noise))

    def _factors(self, z: Floats, gaps: Mask) -> tuple[Floats, Floats, Ints]:
        """Each row's factors; their remaining covariance by pattern of gaps; each row's pattern."""
        trusted, gappy = self.loadings / self.noise[:, None], gaps.any(axis=0)
        packed = np.ascontiguousarray(np.packbits(gaps, axis=1))
        keys = packed.view(f"V{packed.shape[1]}")[:, 0]
        _, examples, patterns = np.unique(keys, return_index=True, return_inverse=True)
        common = np.eye(self.rank) + trusted[~gappy].T @ self.loadings[~gappy]
        own = _outer(trusted[gappy], self.loadings[gappy])
        doubts = np.linalg.inv(common + np.tensordot(~gaps[examples][:, gappy], own, 1))
        return np.einsum("iab,ib->ia", doubts[patterns], z @ trusted), doubts, patterns

    def improved(self, values: Floats, weights: Floats) -> tuple[Self, Floats]:
        """One round of EM: factors from loadings, then loadings from factors, with the factors
        made uncorrelated again. Also the fitted cells of the variables that have gaps."""
        z, gaps = self.standardized(values)
        factors, doubts, patterns = self._factors(z, gaps)
        terms, gappy = np.column_stack([np.ones(len(factors)), factors]), gaps.any(axis=0)
        # The variables that have no gaps share one regression, on all the rows.
        masses = np.vstack([~gaps[:, gappy].T * weights, weights])
        normal = np.array([(terms.T * each) @ terms for each in masses])
        by_pattern = [np.bincount(patterns, each, len(doubts)) for each in masses]
        normal[:, 1:, 1:] += np.tensordot(by_pattern, doubts, 1)
        normal += LEAST_NOISE * np.eye(self.rank + 1)  # a refit may have no cell of a variable
        products = z.T @ (terms * weights[:, None])
        fit = np.linalg.solve(normal[-1], products.T).T
        fit[gappy] = np.linalg.solve(normal[:-1], products[gappy, :, None])[..., 0]
        left = np.maximum(weights @ (z * z) - (fit * products).sum(axis=1), 0)
        cells = np.full(len(left), weights.sum())
        cells[gappy] = masses[:-1].sum(axis=1)
        noise = (left + POOLED_CELLS * left.sum() / cells.sum()) / (cells + POOLED_CELLS)
        overall = normal[-1] / weights.sum()
        mean = overall[0, 1:]
        model = replace(
            self,
            center=self.center + self.scale * (fit[:, 0] + fit[:, 1:] @ mean),
            loadings=fit[:, 1:] @ np.linalg.cholesky(overall[1:, 1:] - np.outer(mean, mean)),
            noise=np.maximum(noise, LEAST_NOISE),
        )
        return model, self.center[gappy] + self.scale[gappy] * (factors @ self.loadings[gappy].T)


def _outer(first: Floats, second: Floats) -> Floats:
    return first[:, :, None] * second[:, None, :]
