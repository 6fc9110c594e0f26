"""A fitted equation: all that prediction and its intervals need, and no rows."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from pcareport.arrays import Floats
from pcareport.data.model import Block
from pcareport.methods.regression.fit.design import Design, terms_of
from pcareport.methods.regression.fit.jackknife import Estimates
from pcareport.methods.regression.fit.path import RegressionPath
from pcareport.methods.regression.fit.validation import Validation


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


def with_errors(
    line: Equation, path: RegressionPath, k: int, estimates: Estimates, validation: Validation
) -> Equation:
    root = _centered_root(path, k, estimates)
    slopes = np.vstack([root[:, 1:].T, np.zeros(len(root))])
    estimation = np.vdot(slopes, path.moments.scatter_times(slopes)) / path.moments.mass
    estimation += root[:, 0] @ root[:, 0]
    # Residuals flatter a fit to wide or dependent data; held-out errors do not.
    variance = max(path.residual_variance(k), float(validation.errors[k] - estimation))
    return replace(
        line, root=root, root_df=estimates.df, residual_variance=variance, residual_df=path.df(k)
    )


def _centered_root(path: RegressionPath, k: int, estimates: Estimates) -> Floats:
    controls, predictors = path.design.control_columns, path.design.predictor_columns
    root = estimates.root.copy()
    if not estimates.fragile[1:][controls].any():
        root[:, 0] += root[:, 1:] @ path.moments.mean[:-1]
        return root
    # The jackknife cannot judge a level that it removes whole. The mean and the controls then
    # get their textbook errors, and pass on those of the predictors' slopes.
    basis, slopes = path.basis[controls], root[:, 1:][:, predictors]
    passed_on = -slopes @ path.moments.covariance(predictors, controls) @ basis @ basis.T
    unit = np.sqrt(path.residual_variance(k) / (path.moments.n - 1))
    return np.block(
        [
            [np.zeros((len(root), 1)), slopes, passed_on],
            [np.zeros((basis.shape[1], 1)), unit * path.basis.T],
            [np.full((1, 1), unit), np.zeros((1, len(path.basis)))],
        ]
    )
