"""Tests of whether adjacent eigenvalues are equal. A block is a range of their positions."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.decomposition import Decomposition
from pcareport.core.inference.outcomes import Limits, Statistic
from pcareport.core.inference.units import GroupTerms, UnitSums
from pcareport.core.inference.variances import Variance
from pcareport.core.passes import Standardized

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
        stop = min(int(np.flatnonzero(close).max(initial=first)) + 1, first + LARGEST_BLOCK)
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
    Beside it stands n times the row's leverage on the mean and on the larger components.
    """

    decomposition: Decomposition
    blocks: Sequence[range]
    normalized: bool

    @cached_property
    def _terms(self) -> list[tuple[int, int, float, float]]:
        """Each term's two components, its weight, and the mean eigenvalue of its block."""
        values = self.decomposition.values
        return [
            (a, b, 1 if a == b else np.sqrt(2), values[block].mean())
            for block in self.blocks
            for a, b in combinations_with_replacement(block, 2)
        ]

    def __call__(self, rows: Standardized) -> list[tuple[Floats, Floats]]:
        if not self.blocks:
            return []
        vectors, values = self.decomposition.vectors, self.decomposition.values
        used = max(block.stop for block in self.blocks)
        scores = (vectors[:, :used].T * self.decomposition.spread) @ rows.z.T
        if self.normalized:  # the standard deviations are estimated too
            pairs = [-weight * vectors[:, a] * vectors[:, b] for a, b, weight, _ in self._terms]
            g = np.array(pairs) @ rows.squares.T
        else:
            g = np.zeros((len(self._terms), len(rows.z)))
        for term, (a, b, weight, mean) in zip(g, self._terms, strict=True):
            term += scores[a] * scores[b] * (weight / mean)
        parts = np.split(g, np.cumsum([len(b) * (len(b) + 1) // 2 for b in self.blocks])[:-1])
        for part, block in zip(parts, self.blocks, strict=True):
            diagonal = np.equal(*np.triu_indices(len(block)))
            part[diagonal] -= part[diagonal].mean(axis=0)
        scores *= scores
        reaches = [1 + (1 / values[: b.start]) @ scores[: b.start] for b in self.blocks]
        return [(part.T, reach) for part, reach in zip(parts, reaches, strict=True)]


def robust(sums: UnitSums, block: range, n: float, alpha: float) -> Statistic:
    """For a pair the mean leverage is correction enough. The ratio of a longer block varies so
    little that the slight excess which heavy tails give it would decide the test."""
    freedom = max(n - 1 - block.start, 0) / n if len(block) == 2 else sums.freedom
    df = sums.effective_df(degrees_of_freedom(block))
    return Statistic.f(freedom * sums.ratio, df, np.inf, alpha)


def serial(stretches: GroupTerms, block: range, effective: float, alpha: float) -> Statistic:
    """The mean of g over time, against its slowest cosine waves. The series is worth `effective`
    independent rows, which bounds how many waves are as slow as the mean."""
    sums, spread = stretches.sums, Variance.of_sum(stretches.terms, effective / 4)
    ratio = sums.total @ sums.total / spread.value if sums.ratio and spread.value else 0.0
    df = sums.effective_df(degrees_of_freedom(block))
    return Statistic.f((1 - (1 + block.start) / effective) * ratio, df, df * spread.df, alpha)
