"""Are adjacent eigenvalues equal? A block is a range of their positions."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from pcareport.analysis.decomposition import Decomposition
from pcareport.analysis.inference.outcomes import Limits, Statistic
from pcareport.analysis.passes import Standardized, Sums
from pcareport.arrays import Floats, Ints

LARGEST_BLOCK = 12  # the robust test costs the fourth power of a block's size
MOST_PAIRS = 10


def degrees_of_freedom(block: range) -> int:
    return (len(block) - 1) * (len(block) + 2) // 2


def blocks_to_test(values: Floats, textbook: Limits, kept: int) -> list[range]:
    """The leading pairs, the pair at the cut, runs of close eigenvalues, and the dropped ones."""
    rank, leading = len(values), min(kept, MOST_PAIRS)
    blocks = [range(first, first + 2) for first in (*range(leading), kept - 1)]
    end = 0
    for first in range(leading):
        close = (values >= textbook.lower[first]) & (textbook.upper >= values[first])
        stop = min(int(np.flatnonzero(close)[-1]) + 1, first + LARGEST_BLOCK)
        if stop > end and stop - first > 2 and first >= end - 1:
            blocks.append(range(first, stop))
            end = stop
    blocks.append(range(kept, rank))
    return [block for block in dict.fromkeys(blocks) if len(block) > 1 and block.stop <= rank]


def textbook(values: Floats, block: range, n: float, trailing: bool, alpha: float) -> Statistic:
    q = len(block)
    multiplier = n - 1 - (block.start + (2 * q**2 + q + 2) / (6 * q) if trailing else 0)
    spread = -np.log(values[block] / values[block].mean()).sum()
    return Statistic.chi2(multiplier * spread, degrees_of_freedom(block), alpha)


@dataclass(frozen=True)
class Departures:
    """Per row and block, the traceless matrix g whose mean is zero when the block is tied.

    Each g comes as its upper triangle, scaled so that dot products are Frobenius products.
    """

    decomposition: Decomposition
    blocks: Sequence[range]
    normalized: bool

    @cached_property
    def _pairs(self) -> list[tuple[Ints, Ints]]:
        return [
            (block.start + first, block.start + second)
            for block in self.blocks
            for first, second in [np.triu_indices(len(block))]
        ]

    def __call__(self, rows: Standardized) -> list[Floats]:
        if not self.blocks:
            return []
        vectors, values = self.decomposition.vectors, self.decomposition.values
        first, second = map(np.concatenate, zip(*self._pairs, strict=True))
        used, places = np.unique([first, second], return_inverse=True)
        scores = (vectors[:, used].T * self.decomposition.spread) @ rows.z.T
        sizes = [len(pairs[0]) for pairs in self._pairs]
        means = np.repeat([values[block].mean() for block in self.blocks], sizes)
        g = scores[places[0]] * scores[places[1]] / means[:, None]
        if self.normalized:  # the standard deviations are estimated too
            g -= (vectors[:, first] * vectors[:, second]).T @ rows.squares.T
        g[first != second] *= np.sqrt(2)
        parts = np.split(g, np.cumsum(sizes)[:-1])
        for part, (rows_of, columns_of) in zip(parts, self._pairs, strict=True):
            part[rows_of == columns_of] -= part[rows_of == columns_of].mean(axis=0)
        return [part.T for part in parts]


@dataclass(frozen=True)
class UnitSums(Sums):
    """Sums over independent units t, each a vector whose mean is zero under the null."""

    total: Floats  # Σ t
    products: Floats  # Σ t tᵀ
    fourth: float  # Σ ‖t‖⁴

    @classmethod
    def of(cls, terms: Floats, counts: Floats) -> Self:
        norms = np.einsum("ij,ij->i", terms, terms)
        return cls(counts @ terms, (terms.T * counts) @ terms, float(counts @ norms**2))

    @property
    def ratio(self) -> float:
        """‖Σ t‖² / Σ ‖t‖², whose mean is about 1 under the null."""
        spread = np.trace(self.products)
        return float(self.total @ self.total / spread) if spread > 1e-20 else 0.0

    def effective_df(self, most: int) -> float:
        """In how many directions the units really vary."""
        pairs = np.trace(self.products) ** 2 - self.fourth
        aligned = (self.products**2).sum() - self.fourth
        return float(np.clip(pairs / aligned, 1, most)) if aligned > 0 else most


def robust(sums: UnitSums, block: range, n: float, alpha: float) -> Statistic:
    q = max(n - 1 - block.start, 0) / n * sums.ratio
    return Statistic.f(q, sums.effective_df(degrees_of_freedom(block)), np.inf, alpha)
