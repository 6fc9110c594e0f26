"""A fitted equation: all that prediction needs, and no rows."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from pcareport.arrays import Floats
from pcareport.data.model import Block
from pcareport.methods.regression.fit.design import Design, terms_of


@dataclass(frozen=True)
class Equation:
    """The coefficients are the target's mean, and then the slopes on the centered terms."""

    design: Design  # the variables, the controls and the target
    center: Floats
    coefficients: Floats
    root: Floats  # any number of rows × coefficients; their covariance is rootᵀ · root
    root_df: float = 1.0
    residual_variance: float = np.nan  # NaN where there are no prediction intervals
    residual_df: float = 1.0
    alpha: float = 0.05  # of the intervals, unless another is asked for

    @property
    def has_errors(self) -> bool:
        return not np.isnan(self.residual_variance)

    def _rows(self, block: Block) -> Floats:
        return np.column_stack([np.ones(len(block)), terms_of(block) - self.center])

    def predict(self, block: Block) -> Floats:
        return self._rows(block) @ self.coefficients

    def residuals(self, block: Block) -> Floats:
        assert block.target is not None
        return block.target - self.predict(block)

    def with_limits(self, block: Block, alpha: float) -> Floats:
        """Each prediction and its two limits, from the row's own error and the coefficients'."""
        rows = self._rows(block)
        estimation = ((rows @ self.root.T) ** 2).sum(axis=1)
        variance = self.residual_variance + estimation
        own = self.residual_variance / variance
        df = 1 / (own**2 / self.residual_df + (1 - own) ** 2 / self.root_df)  # Satterthwaite's
        reach = -special.stdtrit(df, alpha / 2) * np.sqrt(variance)
        return (rows @ self.coefficients)[:, None] + np.outer(reach, [0, -1, 1])
