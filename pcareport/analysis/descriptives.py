"""What each variable looks like, beyond its mean and variance."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pcareport.analysis.passes import Standardized
from pcareport.arrays import Floats


@dataclass(frozen=True)
class Descriptives:
    minimum: Floats
    maximum: Floats
    mass: float
    squares: Floats
    cubes: Floats
    # For the autocorrelation in file order, which the rows at a block's edges carry across.
    lagged: Floats
    unweighted_squares: Floats
    first: Floats
    last: Floats

    @classmethod
    def of(cls, rows: Standardized) -> Self:
        z, values, weights = rows.z, rows.block.values, rows.weights
        return cls(
            minimum=values.min(axis=0),
            maximum=values.max(axis=0),
            mass=float(weights.sum()),
            squares=weights @ rows.squares,
            cubes=np.einsum("i,ij,ij->j", weights, rows.squares, z),
            lagged=np.einsum("ij,ij->j", z[1:], z[:-1]),
            unweighted_squares=np.ones(len(z)) @ rows.squares,
            first=z[0].copy(),
            last=z[-1].copy(),
        )

    def __add__(self, later: Self) -> Self:
        return type(self)(
            minimum=np.minimum(self.minimum, later.minimum),
            maximum=np.maximum(self.maximum, later.maximum),
            mass=self.mass + later.mass,
            squares=self.squares + later.squares,
            cubes=self.cubes + later.cubes,
            lagged=self.lagged + later.lagged + self.last * later.first,
            unweighted_squares=self.unweighted_squares + later.unweighted_squares,
            first=self.first,
            last=later.last,
        )

    @property
    def skewness(self) -> Floats:
        return self.cubes / self.mass / (self.squares / self.mass) ** 1.5

    @property
    def autocorrelation(self) -> float:
        """The median over the variables of the correlation between a row and the next."""
        return float(np.median(self.lagged / self.unweighted_squares))
