"""Do some components add to the fit? F-tests, in their textbook and robust forms."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from pcareport.arrays import Floats
from pcareport.core.inference.variances import Variance, two_way
from pcareport.core.moments import CrossProducts
from pcareport.methods.regression.fit.path import RegressionPath

NEGLIGIBLE = 0.01  # of what all the components explain


@dataclass(frozen=True)
class FTest:
    statistic: float
    df: tuple[float, float]

    @property
    def pvalue(self) -> float:
        return float(special.fdtrc(*self.df, self.statistic))


@dataclass(frozen=True)
class Scores:
    """Groups × steps, for each grouping of the jackknife."""

    by_grouping: list[Floats]
    inflation: float = 1.0  # of their variance, for fixed effects that reach across groups


def textbook(path: RegressionPath, block: range, within: int) -> FTest | None:
    """Of a block of components, in the regression on the first `within`."""
    count = path.steps(block.stop) - path.steps(block.start)
    if count == 0 or path.df(within) <= 0:
        return None
    gain = (path.effects[block.start : block.stop] ** 2).sum() * (path.moments.n - 1)
    return FTest(float(gain / count / path.residual_variance(within)), (count, path.df(within)))


def group_scores(path: RegressionPath, k: int, parts: list[CrossProducts]) -> Floats:
    """Groups × steps: each group's products of the steps with the residuals from k components."""
    residual = np.append(-path.slopes(k), 1)[:, None]
    products = np.hstack([part.products_about(path.moments, residual) for part in parts])
    return products[:-1].T @ (path.directions * ~path.aliased)


def robust(scores: Scores, block: range) -> FTest | None:
    """Do the groups' scores have mean zero? Only the groups need be independent.

    The squared total is set against the spread between groups. Its degrees of freedom are the
    effective number of directions in which the groups vary (Satterthwaite's).
    """
    parts = [each[:, block.start : block.stop] for each in scores.by_grouping]
    own, *crossed = map(_spread, parts)
    if not own.value > 0:
        return None
    both = two_way(replace(own, value=own.value * scores.inflation), *crossed)
    total = parts[0].sum(axis=0)
    return FTest(float(total @ total / both.value), (float(both.directions), float(both.df)))


def _spread(scores: Floats) -> Variance:
    """Of the scores' total."""
    count, most = scores.shape
    centered = scores - scores.mean(axis=0)
    inner = centered @ centered.T
    if not (spread := float(np.trace(inner))) > 0:
        return Variance(0.0, 1.0)
    directions = np.clip(1 / ((inner / spread) ** 2).sum(), 1, most)
    return Variance(spread * count / (count - 1), directions * (count - 1), directions)


def share_of_fit(path: RegressionPath, block: range) -> float:
    """What a block explains, as a share of what all the components explain."""
    gains = path.effects**2
    return float(gains[block.start : block.stop].sum() / (gains.sum() or 1))
