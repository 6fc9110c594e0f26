"""What each variable looks like, beyond its mean and variance."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.passes import Standardized


@dataclass(frozen=True)
class Descriptives:
    minimum: Floats
    maximum: Floats
    mass: float
    squares: Floats
    cubes: Floats

    @classmethod
    def of(cls, rows: Standardized) -> Self:
        z, values, weights = rows.z, rows.block.values, rows.weights
        return cls(
            minimum=values.min(axis=0),
            maximum=values.max(axis=0),
            mass=float(weights.sum()),
            squares=weights @ rows.squares,
            cubes=np.einsum("i,ij,ij->j", weights, rows.squares, z),
        )

    def __add__(self, later: Self) -> Self:
        return type(self)(
            minimum=np.minimum(self.minimum, later.minimum),
            maximum=np.maximum(self.maximum, later.maximum),
            mass=self.mass + later.mass,
            squares=self.squares + later.squares,
            cubes=self.cubes + later.cubes,
        )

    @property
    def skewness(self) -> Floats:
        return self.cubes / self.mass / (self.squares / self.mass) ** 1.5
