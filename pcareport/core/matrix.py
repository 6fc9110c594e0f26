"""A published covariance or correlation matrix, checked so that it can be analysed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from pcareport.arrays import Floats
from pcareport.data.model import Variable
from pcareport.errors import InputError

TOLERANCE = 1e-9


@dataclass(frozen=True)
class Matrix:
    """A covariance or correlation matrix, and the number of observations behind it."""

    variables: tuple[Variable, ...]
    values: Floats
    n: int

    @classmethod
    def checked(cls, variables: Sequence[Variable], values: Floats, n: int) -> Self:
        """One triangle is enough; the other may be NaN."""
        values = np.where(np.isnan(values), values.T, values)
        names = [variable.name for variable in variables]

        def refuse_first(faults: np.ndarray, problem: str) -> None:
            for row, column in np.argwhere(faults)[:1]:
                raise InputError(f'At "{names[row]}" and "{names[column]}", the matrix {problem}.')

        refuse_first(~np.isfinite(values), "has no finite number")
        refuse_first(np.diag(np.diag(values) <= 0), "has a variance that is not positive")
        sd = np.sqrt(np.diag(values))
        correlation = values / np.outer(sd, sd)
        refuse_first(np.abs(correlation - correlation.T) > TOLERANCE, "is not symmetric")
        refuse_first(np.abs(correlation) > 1 + TOLERANCE, "implies a correlation beyond ±1")
        eigenvalues = np.linalg.eigvalsh(correlation)
        if eigenvalues[0] < -TOLERANCE:
            raise InputError(
                f"The matrix has a negative eigenvalue ({eigenvalues[0]:.2g} as correlations), so "
                "no data could have produced it. Look for a misprint, or use more decimals."
            )
        if n <= (rank := int((eigenvalues > TOLERANCE).sum())):
            raise InputError(f"n is {n}, but a matrix of rank {rank} needs at least {rank + 1}.")
        return cls(tuple(variables), (values + values.T) / 2, n)

    @property
    def is_correlation(self) -> bool:
        return bool(np.allclose(np.diag(self.values), 1))
