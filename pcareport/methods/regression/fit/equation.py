"""A fitted equation: all that prediction and its intervals need, and no rows."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.inference.variances import Variance
from pcareport.data.model import Block
from pcareport.methods.regression.fit.design import Design, terms_of
from pcareport.methods.regression.fit.jackknife import Estimates
from pcareport.methods.regression.fit.path import RegressionPath
from pcareport.methods.regression.fit.spread import Spread
from pcareport.methods.regression.fit.validation import Validation


@dataclass(frozen=True)
class Offsets:
    """One factor's fixed effects."""

    values: Floats  # what each level adds to a prediction
    variances: Floats  # of those, as shares of the residual variance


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
    offsets: tuple[Offsets, ...] = ()
    spread: Spread | None = None  # None where all rows have the same
    trending: bool = False  # the errors may wander, so no interval holds for a later period

    @property
    def has_errors(self) -> bool:
        return not np.isnan(self.residual_variance)

    def _rows(self, block: Block) -> Floats:
        return np.column_stack([np.ones(len(block)), terms_of(block) - self.center])

    def _by_level(self, block: Block, tables: Iterable[Floats]) -> Floats | float:
        """NaN for an unknown level. Rows whose effects were taken out have no levels."""
        if block.effects is None:
            return 0.0
        pairs = zip(tables, block.effects.T, strict=True)
        return sum(np.append(table, np.nan)[levels] for table, levels in pairs)

    def predict(self, block: Block) -> Floats:
        effects = self._by_level(block, (each.values for each in self.offsets))
        return self._rows(block) @ self.coefficients + effects

    def residuals(self, block: Block) -> Floats:
        assert block.target is not None
        return block.target - self.predict(block)

    def with_limits(self, block: Block, alpha: float) -> Floats:
        """Each prediction and its two limits, from the row's own error and the coefficients'."""
        rows, predicted = self._rows(block), self.predict(block)
        if not self.has_errors:
            return predicted[:, None] + np.array([0, np.nan, np.nan])
        estimation = ((rows @ self.root.T) ** 2).sum(axis=1)
        own = self.residual_variance * (
            1 + self._by_level(block, (each.variances for each in self.offsets))
        )
        if self.spread:
            own *= self.spread(predicted, rows[:, 1:]) ** 2
        reach = (Variance(own, self.residual_df) + Variance(estimation, self.root_df)).reach(alpha)
        return predicted[:, None] + np.outer(reach, [0, -1, 1])


def with_errors(
    line: Equation,
    path: RegressionPath,
    k: int,
    estimates: Estimates,
    validation: Validation,
    serial: bool,
) -> Equation:
    root = _centered_root(path, k, estimates)
    slopes = np.vstack([root[:, 1:].T, np.zeros(len(root))])
    estimation = np.vdot(slopes, path.moments.scatter_times(slopes)) / path.moments.mass
    estimation += root[:, 0] @ root[:, 0]
    if line.offsets:  # a row's distance from its level's means is not kept: take the usual one
        root = np.sqrt(estimation) * np.eye(1, root.shape[1])
    # Residuals flatter a fit to wide or dependent data; held-out errors do not.
    # Even those flatter it for a series, whose held-out stretches have fitted neighbours.
    held_out = float(validation.errors[k] - (0 if serial else estimation))
    variance, df = max(path.residual_variance(k), held_out), path.df(k) / (3 if serial else 1)
    root_df = float(estimates.df.min())
    return replace(
        line, root=root, root_df=root_df, residual_variance=variance, residual_df=max(df, 1)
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
