"""Confidence intervals for eigenvalues and for cumulative shares."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from scipy import special

from pcareport.arrays import Floats, Ints, Mask
from pcareport.core.decomposition import Decomposition, Scale, eigenvalues, standardizes
from pcareport.core.inference.outcomes import Limits, critical_t
from pcareport.core.moments import Moments
from pcareport.parallel import mapped

NORMAL_KURTOSIS = 15  # of the squares of normal data
# An interval fails when the sample lacks its own large rows, and then only its neighbours show
# them. So the tails of the replicates are judged over this many leading eigenvalues.
POOLED = 3
THREADED_VARIABLES = 60  # smaller refits take less time than handing them to a thread
# Sorting spreads tied eigenvalues apart by a multiple of 1/√n, of which a jackknife sees half. The
# rest of this factor allows for the error of that estimate.
SORTING = 2.25


def anderson(values: Floats, n: float, alpha: float) -> Limits:
    h = -special.ndtri(alpha / 2) * np.sqrt(2 / (n - 1))
    return Limits(values / (1 + h), values / (1 - h) if h < 1 else np.full(len(values), np.inf))


def jackknife_bias(estimates: Floats, ways: Sequence[Floats]) -> Floats:
    return np.sum([(len(way) - 1) * (way.mean(axis=0) - estimates) for way in ways], axis=0)


def jackknife_limits(
    estimates: Floats,
    ways: Sequence[Floats],
    alpha: float,
    bias: Floats | None = None,
    skewness: Floats | float = 0.0,
    kurtosis: float = 0.0,
) -> Limits:
    """A t interval, stretched to cover both the estimate and its value less the bias.

    Each of the `ways` holds the replicates of one grouping: a panel has one by entity and one by
    period. Their variances add, with Satterthwaite's degrees of freedom.

    Where a few groups carry an estimate, its standard error is itself uncertain: the first way's
    `kurtosis` takes degrees of freedom away. A variance is then also too low in most samples:
    its `skewness` raises the upper limit. Neither counts below about its value for normal data.
    """
    count, df = len(ways[0]), np.array([len(way) - 1.0 for way in ways])
    variances = np.array([(len(way) - 1) * way.var(axis=0) + 1e-300 for way in ways])
    if (excess := kurtosis - NORMAL_KURTOSIS / count) > 0:
        df[0] = min(2 / excess, df[0])
    variance = variances.sum(axis=0)
    t = critical_t(1 / np.tensordot(1 / df, (variances / variance) ** 2, 1), alpha)
    bias = jackknife_bias(estimates, ways) if bias is None else bias
    stretch = 1.25 * t**2 * np.maximum(skewness**2 - 4 / count, 0)
    return Limits(
        estimates - np.maximum(bias, 0) - t * np.sqrt(variance),
        estimates - np.minimum(bias, 0) + (t + stretch) * np.sqrt(variance),
    )


def pull_moment(replicates: Floats, order: int) -> Floats:
    """Of the groups' pulls on each estimate, if positive. It nears 1 when one group has it all."""
    pulls = replicates.mean(axis=0) - replicates
    spread = (pulls**2).sum(axis=0) ** (order / 2) + 1e-300
    return np.fmax((pulls**order).sum(axis=0) / spread, 0)


def runs(joined: Sequence[bool]) -> list[range]:
    """The runs of positions in which each is `joined` to the next."""
    edges = [0, *(i + 1 for i, each in enumerate(joined) if not each), len(joined) + 1]
    return [range(*ends) for ends in pairwise(edges) if ends[1] - ends[0] > 1]


def shared(limits: Limits, blocks: Iterable[range]) -> Limits:
    """Each block takes one interval, which spans those of its members."""
    lower, upper = limits.lower.copy(), limits.upper.copy()
    for block in blocks:
        lower[block], upper[block] = np.fmin.reduce(lower[block]), np.fmax.reduce(upper[block])
    return Limits(lower, upper)


@dataclass(frozen=True)
class Jackknife:
    """The eigenvalues with each group of rows left out; NaN where a replicate has fewer."""

    values: Floats
    ways: list[Floats]  # each is groups × components
    fragile: Ints  # the variables that are constant in some replicate of the first way
    alpha: float
    normalized: bool
    variables: int

    @classmethod
    def of(
        cls, found: Decomposition, ways: Iterable[Iterable[Moments]], scale: Scale, alpha: float
    ) -> Self:
        def refit(moments: Moments) -> tuple[Floats, Mask]:
            values = eigenvalues(moments, scale)[: found.rank]
            return np.append(values, np.full(found.rank - len(values), np.nan)), moments.constant

        each = mapped if len(found.scale) > THREADED_VARIABLES else map
        refits = [list(map(np.array, zip(*each(refit, way), strict=True))) for way in ways]
        replicates, fragile = [way[0] for way in refits], np.flatnonzero(refits[0][1].any(axis=0))
        return cls(found.values, replicates, fragile, alpha, standardizes(scale), len(found.scale))

    def _pooled(self, order: int) -> float:
        return float(pull_moment(np.log(self.ways[0][:, :POOLED]), order).max())

    @property
    def kurtosis(self) -> float:
        return self._pooled(4)

    def _of(self, measure: Callable[[Floats], Floats]) -> tuple[Floats, list[Floats]]:
        return measure(self.values), [measure(way) for way in self.ways]

    def eigenvalues(self, close: Iterable[range] = ()) -> Limits:
        """Those that are `close` allow for their sorting. No eigenvalue passes the one before it,
        nor the kth of R a kth of its known trace."""
        logs = self._of(np.log)
        bias = jackknife_bias(*logs)
        for run in close:
            bias[run] *= SORTING
        if self.normalized:  # a large row can raise or lower an eigenvalue of correlations
            limits = jackknife_limits(*logs, self.alpha, bias, kurtosis=self.kurtosis)
        else:
            skewness = np.maximum(pull_moment(logs[1][0], 3), self._pooled(3))
            limits = jackknife_limits(*logs, self.alpha, bias, skewness)
        with np.errstate(over="ignore"):
            lower, upper = np.exp(limits.lower), np.exp(limits.upper)
        upper = np.minimum(upper, np.fmin.accumulate(upper))
        if self.normalized:
            upper = np.minimum(upper, self.values.sum() / np.arange(1, len(upper) + 1))
        return Limits(lower, upper)

    def separations(self) -> Floats:
        """Between neighbours: the logarithm of their ratio, in standard errors."""
        gaps, ways = self._of(lambda each: -np.diff(np.log(each)))
        return gaps / np.sqrt(sum((len(way) - 1) * way.var(axis=0) + 1e-300 for way in ways))

    def blocks(self, run: range) -> list[range]:
        """Cut a run of close eigenvalues at its widest gap, and so on, for as long as the upper
        half is larger than the lower by more than sorting explains."""
        if len(run) < 3:
            return [run] if len(run) == 2 else []
        upper, lower = run[: len(run) // 2], run[len(run) // 2 :]
        ratio = self._of(lambda each: np.log(each[..., upper].mean(-1) / each[..., lower].mean(-1)))
        bias = SORTING * jackknife_bias(*ratio)
        if not jackknife_limits(*ratio, self.alpha / 5, bias, kurtosis=self.kurtosis).lower > 0:
            return [run]
        cut = int(np.argmax(self.values[run[:-1]] / self.values[run[1:]])) + 1
        return self.blocks(run[:cut]) + self.blocks(run[cut:])

    def cumulative_shares(self) -> Limits:
        """Components fit the sample that chose them. Less twice its jackknife bias, a share is
        about that which they carry in rows held out, and the lower limit starts below there.
        The k largest of p eigenvalues hold at least k/p."""
        logits = self._of(_logits)
        bias = SORTING * np.maximum(jackknife_bias(*logits), 0)
        limits = jackknife_limits(*logits, self.alpha, bias, kurtosis=self.kurtosis)
        least = np.arange(1, len(self.values) + 1) / self.variables
        return Limits(np.maximum(special.expit(limits.lower), least), special.expit(limits.upper))


def _logits(values: Floats) -> Floats:
    """Of the cumulative shares; NaN where nothing is left."""
    left = np.nancumsum(values[..., ::-1], axis=-1)[..., ::-1][..., 1:]
    left = np.concatenate([left, np.zeros_like(values[..., :1])], axis=-1)
    return np.log(np.cumsum(values, axis=-1) / np.where(left > 0, left, np.nan))
