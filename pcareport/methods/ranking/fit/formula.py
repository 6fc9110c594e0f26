"""An index frozen: all that it takes to score other rows as the fitted ones were."""

from dataclasses import dataclass

import numpy as np

from pcareport.arrays import Floats, Mask
from pcareport.core.gaps.fillers import FactorModel, Filler, JointNormal
from pcareport.core.scorer import Scorer
from pcareport.data.model import Block
from pcareport.methods.ranking.fit.prepare import clipped


@dataclass(frozen=True)
class Formula:
    scorer: Scorer  # of the index, and then of its sub-indices
    limits: Floats | None  # the lower and the upper ones, if values are winsorized
    span: Floats  # the scores that are 0 and 100
    boundaries: Floats  # between the quantile groups
    readings: Floats  # of a series, the latest: each a date in years, and a score

    def scores(self, block: Block) -> Floats:
        return self.scorer.scores(clipped(self.limits, block))

    def quantiles(self, scores: Floats) -> Floats:
        return np.where(np.isnan(scores), np.nan, np.searchsorted(self.boundaries, scores) + 1)


def on_hundred(scores: Floats, lowest: float, highest: float) -> Floats:
    return 100 * ((scores - lowest) / (highest - lowest))


def fill_errors(filler: Filler, slopes: Floats, gaps: Mask) -> Floats:
    """For each row of gaps, the standard deviation of the error in a weighted sum of the variables.

    Filling is linear. So if the variables' covariances with the sum are filled in like a row, what
    that misses of them is their conditional covariances with it.
    """
    weights = slopes * filler.scale
    if isinstance(filler, FactorModel):
        covariances = filler.loadings @ (weights @ filler.loadings) + filler.noise * weights
    else:
        assert isinstance(filler, JointNormal)
        covariances = filler.covariance @ weights
    known = np.where(gaps, 0, covariances)
    filler.expected(known, gaps, None)
    return np.sqrt(np.maximum((covariances - known) @ weights, 0))
