"""Confidence intervals for eigenvalues and for cumulative shares."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import special

from pcareport.analysis.decomposition import Decomposition, Scale, eigenvalues
from pcareport.analysis.inference.outcomes import Limits
from pcareport.analysis.moments import Moments
from pcareport.arrays import Floats, Ints


def anderson(values: Floats, n: float, alpha: float) -> Limits:
    h = -special.ndtri(alpha / 2) * np.sqrt(2 / (n - 1))
    return Limits(values / (1 + h), values / (1 - h) if h < 1 else np.full(len(values), np.inf))


def jackknife_limits(estimates: Floats, replicates: Floats, alpha: float) -> Limits:
    """A t interval, stretched to cover both the estimate and its bias-corrected value."""
    count = len(replicates)
    mean = replicates.mean(axis=0)
    error = np.sqrt((count - 1) / count * ((replicates - mean) ** 2).sum(axis=0))
    bias = (count - 1) * (mean - estimates)
    reach = -special.stdtrit(count - 1, alpha / 2) * error
    return Limits(estimates - np.maximum(bias, 0) - reach, estimates - np.minimum(bias, 0) + reach)


@dataclass(frozen=True)
class Jackknife:
    """The eigenvalues with each group of rows left out; NaN where a replicate has fewer."""

    values: Floats
    replicates: Floats  # groups × components
    fragile: Ints  # the variables that are constant in some replicate
    alpha: float

    @classmethod
    def of(
        cls, decomposition: Decomposition, remainders: Iterable[Moments], scale: Scale, alpha: float
    ) -> Self:
        replicates, fragile = [], np.zeros(len(decomposition.scale), dtype=bool)
        for moments in remainders:
            fragile |= moments.constant
            values = eigenvalues(moments, scale)[: decomposition.rank]
            replicates.append(np.append(values, np.full(decomposition.rank - len(values), np.nan)))
        return cls(decomposition.values, np.array(replicates), np.flatnonzero(fragile), alpha)

    @property
    def groups(self) -> int:
        return len(self.replicates)

    def _on_log_scale(self, estimates: Floats, replicates: Floats) -> Limits:
        limits = jackknife_limits(np.log(estimates), np.log(replicates), self.alpha)
        with np.errstate(over="ignore"):
            return Limits(np.exp(limits.lower), np.exp(limits.upper))

    def eigenvalues(self) -> Limits:
        return self._on_log_scale(self.values, self.replicates)

    def block_mean(self, block: range) -> Limits:
        """For the mean of tied eigenvalues, whose single intervals cover too seldom."""
        return self._on_log_scale(
            self.values[block].mean(keepdims=True),
            self.replicates[:, block].mean(axis=1, keepdims=True),
        )

    def cumulative_shares(self) -> Limits:
        limits = jackknife_limits(_logits(self.values), _logits(self.replicates), self.alpha)
        return Limits(special.expit(limits.lower), special.expit(limits.upper))


def _logits(values: Floats) -> Floats:
    """Of the cumulative shares; NaN where nothing is left."""
    left = np.nancumsum(values[..., ::-1], axis=-1)[..., ::-1][..., 1:]
    left = np.concatenate([left, np.zeros_like(values[..., :1])], axis=-1)
    return np.log(np.cumsum(values, axis=-1) / np.where(left > 0, left, np.nan))
