"""How the size of the residuals varies from row to row, for prediction intervals."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np
from scipy import special

from pcareport.arrays import Floats

if TYPE_CHECKING:
    from pcareport.methods.regression.fit.sample import ResidualSample

KNOTS = np.linspace(-2.5, 2.5, 11)  # normal scores of the fitted values
FEWEST_ROWS, ROWS_PER_TERM = 30, 10
LEVEL = 0.02  # of the test that lets the regressors into the model
RIDGE = 3.0
# A spread whose logarithm is estimated with variance v has 1/2v degrees of freedom, and Student's
# 95% limits are then wider by about 2.4 v. Heavy tails ask for more, and dependent rows too.
DOUBT, DEPENDENT_DOUBT = 4.0, 6.0


@dataclass(frozen=True)
class Spread:
    """The logarithm of a row's spread, against the usual one: a curve in its fitted value, and a
    line in its terms, held within the range that the data showed."""

    knots: Floats
    curve: Floats
    slopes: Floats | None  # on the centered terms
    bounds: Floats

    def __call__(self, fitted: Floats, centered: Floats) -> Floats:
        logs = np.interp(fitted, self.knots, self.curve)
        if self.slopes is not None:
            logs += centered @ self.slopes
        return np.exp(np.clip(logs, *self.bounds))

    @classmethod
    def of(
        cls, sample: ResidualSample, to_regressors: Floats | None, dependent: bool
    ) -> Self | None:
        """The curve is always fitted, since a test would miss much in a small sample, and it is
        raised where few rows show it, and more if they are `dependent`. The centered terms, times
        `to_regressors`, are the sample's regressors; without it, only the fitted value counts."""
        sizes, weights = np.abs(sample.residuals), sample.weights / sample.weights.mean()
        if len(sizes) < FEWEST_ROWS or not sizes.mean() > 0:
            return None
        knots, places = np.unique(
            np.quantile(sample.fitted, special.ndtr(KNOTS)), return_index=True
        )
        at_knots = np.column_stack([KNOTS**0, KNOTS, KNOTS**2 - 1])[places]
        curved = np.column_stack([np.interp(sample.fitted, knots, each) for each in at_knots.T])
        sd = sample.regressors.std(axis=0)
        sd[sd == 0] = np.inf
        z = (sample.regressors - np.average(sample.regressors, 0, weights)) / sd
        columns = np.column_stack([curved, z])
        usable = to_regressors is not None and len(sizes) >= ROWS_PER_TERM * len(sd)
        columns = columns if usable and _adds(sizes, columns, 3) else curved
        found, covariance = _log_linear(sizes / sizes.mean(), columns, weights)
        logs = columns @ found
        bounds = np.quantile(logs, [0.01, 0.99])
        # The standardized residuals get the mean square of the residuals themselves.
        squares = weights * sizes**2
        shift = np.log(squares @ np.exp(-2 * logs.clip(*bounds)) / squares.sum()) / 2
        terms = np.linalg.lstsq(curved.T @ curved, curved.T @ columns)[0]  # given the fitted value
        usual = at_knots @ terms
        doubt = DEPENDENT_DOUBT if dependent else DOUBT
        shifts = shift + doubt * np.einsum("ij,ij->i", usual @ covariance, usual)
        slopes = (
            None if to_regressors is None or columns is curved else to_regressors @ (found[3:] / sd)
        )
        return cls(
            knots, at_knots @ found[:3] + shifts, slopes, bounds + np.array([shift, shifts.max()])
        )


def _adds(sizes: Floats, columns: Floats, known: int) -> bool:
    """An F-test of the columns after the `known` ones."""
    left, ranks = [], []
    for part in (columns[:, :known], columns):
        found, _, rank, _ = np.linalg.lstsq(part.T @ part, part.T @ sizes, rcond=1e-10)
        left.append(((sizes - part @ found) ** 2).sum())
        ranks.append(rank)
    added, df = ranks[1] - ranks[0], len(sizes) - ranks[1]
    if not (added > 0 and left[1] > 0):
        return False
    return bool(special.fdtrc(added, df, max(left[0] / left[1] - 1, 0) * df / added) < LEVEL)


def _log_linear(sizes: Floats, columns: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """A gamma regression with a log link, shrunk slightly, by damped Fisher scoring. Also the
    covariance of its coefficients."""
    penalty = RIDGE * (np.arange(columns.shape[1]) > 0)
    inverse = np.linalg.inv((columns.T * weights) @ columns + np.diag(penalty))
    found = np.zeros(columns.shape[1])
    for _ in range(50):
        excess = sizes * np.exp(-(columns @ found).clip(-20, 20)) - 1
        step = inverse @ ((weights * excess) @ columns - penalty * found)
        found += 0.7 * step / max(np.abs(step).max(), 1)
        if np.abs(step).max() < 1e-4:
            break
    return found, inverse * np.mean((weights * excess) ** 2)
