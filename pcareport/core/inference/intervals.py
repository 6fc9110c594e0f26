"""Confidence intervals for eigenvalues and for cumulative shares."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import special

from pcareport.arrays import Floats, Ints, Mask
from pcareport.core.decomposition import Decomposition, Scale, eigenvalues
from pcareport.core.inference.outcomes import Limits
from pcareport.core.moments import Moments
from pcareport.parallel import mapped

NORMAL_KURTOSIS = 15  # of the squares of normal data
# An interval fails when the sample lacks its own large rows, and then only its neighbours show
# them. So the tails of the replicates are judged over this many leading eigenvalues.
POOLED = 3
THREADED_VARIABLES = 60  # smaller refits take less time than handing them to a thread


def anderson(values: Floats, n: float, alpha: float) -> Limits:
    h = -special.ndtri(alpha / 2) * np.sqrt(2 / (n - 1))
    return Limits(values / (1 + h), values / (1 - h) if h < 1 else np.full(len(values), np.inf))


def jackknife_limits(
    estimates: Floats,
    replicates: Floats,
    alpha: float,
    skewness: Floats | float = 0.0,
    kurtosis: float = 0.0,
) -> Limits:
    """A t interval, stretched to cover both the estimate and its bias-corrected value.

    Where a few groups carry an estimate, its standard error is itself uncertain: the replicates'
    `kurtosis` takes degrees of freedom away. A variance is then also too low in most samples:
    their `skewness` raises the upper limit. Neither counts below about its value for normal data.
    """
    count = len(replicates)
    mean = replicates.mean(axis=0)
    error = np.sqrt((count - 1) / count * ((replicates - mean) ** 2).sum(axis=0))
    bias = (count - 1) * (mean - estimates)
    excess = kurtosis - NORMAL_KURTOSIS / count
    t = -special.stdtrit(min(2 / excess if excess > 0 else np.inf, count - 1), alpha / 2)
    stretch = 1.25 * t**2 * np.maximum(skewness**2 - 4 / count, 0)
    return Limits(
        estimates - np.maximum(bias, 0) - t * error,
        estimates - np.minimum(bias, 0) + (t + stretch) * error,
    )


def _moment(replicates: Floats, order: int) -> Floats:
    """Of the groups' pulls on each estimate, if positive. It nears 1 when one group has it all."""
    pulls = replicates.mean(axis=0) - replicates
    spread = (pulls**2).sum(axis=0) ** (order / 2) + 1e-300
    return np.fmax((pulls**order).sum(axis=0) / spread, 0)


@dataclass(frozen=True)
class Jackknife:
    """The eigenvalues with each group of rows left out; NaN where a replicate has fewer."""

    values: Floats
    replicates: Floats  # groups × components
    fragile: Ints  # the variables that are constant in some replicate
    alpha: float
    normalized: bool

    @classmethod
    def of(
        cls, decomposition: Decomposition, remainders: Iterable[Moments], scale: Scale, alpha: float
    ) -> Self:
        def refit(moments: Moments) -> tuple[Floats, Mask]:
            values = eigenvalues(moments, scale)[: decomposition.rank]
            missing = np.full(decomposition.rank - len(values), np.nan)
            return np.append(values, missing), moments.constant

        each = mapped if len(decomposition.scale) > THREADED_VARIABLES else map
        replicates, constant = map(np.array, zip(*each(refit, remainders), strict=True))
        fragile = np.flatnonzero(constant.any(axis=0))
        return cls(decomposition.values, replicates, fragile, alpha, scale is True)

    @property
    def groups(self) -> int:
        return len(self.replicates)

    @property
    def skewness(self) -> float:
        return float(_moment(np.log(self.replicates[:, :POOLED]), 3).max())

    @property
    def kurtosis(self) -> float:
        return float(_moment(np.log(self.replicates[:, :POOLED]), 4).max())

    def _on_log_scale(self, estimates: Floats, replicates: Floats) -> Limits:
        estimates, replicates = np.log(estimates), np.log(replicates)
        if self.normalized:  # a large row can raise or lower an eigenvalue of correlations
            limits = jackknife_limits(estimates, replicates, self.alpha, kurtosis=self.kurtosis)
        else:
            skewness = np.maximum(_moment(replicates, 3), self.skewness)
            limits = jackknife_limits(estimates, replicates, self.alpha, skewness)
        with np.errstate(over="ignore"):
            return Limits(np.exp(limits.lower), np.exp(limits.upper))

    def eigenvalues(self) -> Limits:
        """No eigenvalue passes the one before it, nor the kth of R a kth of its known trace."""
        limits = self._on_log_scale(self.values, self.replicates)
        upper = np.minimum(limits.upper, np.fmin.accumulate(limits.upper))
        if self.normalized:
            upper = np.minimum(upper, self.values.sum() / np.arange(1, len(upper) + 1))
        return Limits(limits.lower, upper)

    def block_mean(self, block: range) -> Limits:
        """For the mean of tied eigenvalues, whose single intervals cover too seldom."""
        return self._on_log_scale(
            self.values[block].mean(keepdims=True),
            self.replicates[:, block].mean(axis=1, keepdims=True),
        )

    def cumulative_shares(self) -> Limits:
        logits = _logits(self.values), _logits(self.replicates)
        limits = jackknife_limits(*logits, self.alpha, kurtosis=self.kurtosis)
        lower, upper = special.expit(limits.lower), special.expit(limits.upper)
        if self.normalized and len(self.values) > 1:  # the first share is its eigenvalue, rescaled
            first, trace = self.eigenvalues(), self.values.sum()
            lower[0], upper[0] = first.lower[0] / trace, first.upper[0] / trace
        return Limits(lower, upper)


def _logits(values: Floats) -> Floats:
    """Of the cumulative shares; NaN where nothing is left."""
    left = np.nancumsum(values[..., ::-1], axis=-1)[..., ::-1][..., 1:]
    left = np.concatenate([left, np.zeros_like(values[..., :1])], axis=-1)
    return np.log(np.cumsum(values, axis=-1) / np.where(left > 0, left, np.nan))
