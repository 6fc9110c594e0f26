"""Estimated variances with their degrees of freedom: how they add, and a panel's two ways."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.inference.outcomes import critical_t


@dataclass(frozen=True)
class Variance:
    """Of one estimate, or of each in an array. That of a vector is summed over its entries, and
    lies in so many effective `directions`."""

    value: Any
    df: Any
    directions: Any = 1.0

    @classmethod
    def of(cls, replicates: Floats) -> Self:
        """The jackknife's."""
        return cls((len(replicates) - 1) * replicates.var(axis=0), max(len(replicates) - 1, 1))

    @classmethod
    def of_sum(cls, series: Floats, most: float) -> Self:
        """Of a series' total, from its slowest cosine waves: at `most` so many, but two."""
        n = len(series)
        waves = max(int(min(0.4 * n ** (2 / 3), most)), 2)
        phases = np.outer(np.arange(1, waves + 1), np.arange(n) + 0.5) * np.pi / n
        return cls(2 * ((np.cos(phases) @ series) ** 2).sum() / waves, waves)

    def __add__(self, other: "Variance") -> "Variance":
        """With Satterthwaite's degrees of freedom. The directions are taken to coincide."""
        part = other.value / np.maximum(self.value + other.value, 1e-300)
        df = 1 / np.maximum((1 - part) ** 2 / self.df + part**2 / other.df, 1e-12)
        directions = ((1 - part) / self.directions**0.5 + part / other.directions**0.5) ** -2
        return Variance(self.value + other.value, df, directions)

    def reach(self, alpha: float) -> Any:
        """Half the width of a t interval."""
        return critical_t(self.df, alpha) * np.sqrt(self.value)


def two_way(
    by_unit: Variance, by_period: Variance | None = None, by_row: Variance | None = None
) -> Variance:
    """A panel's variance by entity, plus that by period. Both hold what single rows account for,
    so that is taken off once if it is known."""
    if by_period is None:
        return by_unit
    shared = np.fmax(by_period.value - (by_row.value if by_row else 0), 0)
    return by_unit + replace(by_period, value=shared)
