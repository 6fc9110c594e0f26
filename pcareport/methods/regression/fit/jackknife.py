"""Standard errors from a jackknife that refits the scaling and the components."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pcareport.arrays import Floats, Mask
from pcareport.core.decomposition import Scale
from pcareport.core.inference.outcomes import Limits
from pcareport.core.inference.variances import Variance, two_way
from pcareport.core.moments import Moments
from pcareport.methods.regression.fit.path import RegressionPath


@dataclass(frozen=True)
class Estimates:
    """Coefficients, the intercept first."""

    values: Floats
    root: Floats  # replicates × coefficients; their covariance is rootᵀ · root
    fragile: Mask  # those that some replicate cannot estimate, which get no standard error
    df: Floats  # per coefficient

    @classmethod
    def without_errors(cls, values: Floats) -> "Estimates":
        count = len(values)
        return cls(values, np.empty((0, count)), np.ones(count, bool), np.ones(count))

    def inflated(self, factor: float) -> "Estimates":
        return replace(self, root=self.root * np.sqrt(factor))

    @cached_property
    def variance(self) -> Variance:
        return Variance(np.where(self.fragile, np.nan, (self.root**2).sum(axis=0)), self.df)

    def crossed(self, by_period: "Estimates", by_row: "Estimates") -> "Estimates":
        """For a panel. The periods' replicates join the root, cut down to what they add."""
        own, rows = (Variance((each.root**2).sum(axis=0), each.df) for each in (self, by_row))
        both, periods = two_way(own, by_period.variance, rows), by_period.variance.value
        root = by_period.root * np.sqrt((both.value - own.value) / np.fmax(periods, 1e-300))
        return replace(self, root=np.vstack([self.root, root]), df=both.df)

    @property
    def errors(self) -> Floats:
        return np.sqrt(self.variance.value)

    def limits(self, alpha: float) -> Limits:
        reach = self.variance.reach(alpha)
        return Limits(self.values - reach, self.values + reach)


def jackknife(
    whole: RegressionPath, counts: Sequence[int], remainders: Iterable[Moments], scale: Scale
) -> dict[int, Estimates]:
    """The estimates for each of these numbers of components."""
    replicates: dict[int, list[Floats]] = {k: [] for k in counts}
    fragile = {k: np.zeros(len(whole.directions) + 1, bool) for k in counts}
    for moments in remainders:
        path = RegressionPath.of(whole.design, moments, scale)
        for k in replicates:
            replicates[k].append(path.coefficients(k))
            fragile[k] |= _lost(whole, path, k)
    found = {}
    for k, values in replicates.items():
        root = (values - np.mean(values, axis=0)) * np.sqrt(1 - 1 / len(values))
        df = np.full(root.shape[1], max(len(root) - 1.0, 1))
        found[k] = Estimates(whole.coefficients(k), root, fragile[k], df)
    return found


def _lost(whole: RegressionPath, part: RegressionPath, k: int) -> Mask:
    """The coefficients that cannot be estimated without the rows that `part` leaves out."""
    design, constant = whole.design, part.moments.constant[:-1]
    lost = constant.copy()
    if part.basis.shape[1] < whole.basis.shape[1]:
        lost |= part.entangled(design.control_columns)
    if part.rank < k - constant[design.predictor_columns].sum():
        lost |= part.entangled(design.predictor_columns)
    if part.aliased[:k].sum() > whole.aliased[:k].sum():
        lost |= part.confounded(k)
    # A term that is zero throughout leaves the intercept as it is.
    absent = constant & (np.abs(part.moments.mean[:-1]) < 1e-9 * whole.moments.sd[:-1])
    return np.append((lost & ~absent).any(), lost)
