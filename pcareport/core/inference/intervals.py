"""Confidence intervals for eigenvalues and for cumulative shares."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise
from typing import Self

import numpy as np
from scipy import special

from pcareport.arrays import Floats, Ints, Mask
from pcareport.core.decomposition import Decomposition, Scale, eigenvalues, standardizes
from pcareport.core.inference.outcomes import Limits
from pcareport.core.inference.variances import Variance, two_way
from pcareport.core.moments import Moments
from pcareport.parallel import mapped

# An interval fails when the sample lacks its own large rows, and then only its neighbours show
# them. So the tails of the replicates are judged over this many leading eigenvalues.
POOLED = 3
THREADED_VARIABLES = 60  # smaller refits take less time than handing them to a thread
# Sorting spreads tied eigenvalues apart by a multiple of 1/√n, of which a jackknife sees half. The
# rest of this factor allows for the error of that estimate.
SORTING = 2.25
# Standard errors by which an upper limit rises: for the pulls' skewness (Edgeworth's term at 95%),
# and for the root of their excess kurtosis.
SKEWED, HEAVY = 1.45, 3.0


def anderson(values: Floats, n: float, alpha: float) -> Limits:
    h = -special.ndtri(alpha / 2) * np.sqrt(2 / (n - 1))
    return Limits(values / (1 + h), values / (1 - h) if h < 1 else np.full(len(values), np.inf))


def jackknife_limits(
    estimates: Floats,
    ways: Sequence[Floats],
    alpha: float,
    tails: float,
    sorting: Floats | float = 1.0,
    size: bool = False,
) -> Limits:
    """A t interval, stretched to cover both the estimate and its value less `sorting` times the
    bias. Each of the `ways` holds the replicates of one grouping: a panel has two.

    Where a few groups carry an estimate, its standard error is itself uncertain: their excess
    kurtosis, `tails`, takes degrees of freedom away. A `size` is then also too low in most samples,
    which lack the largest rows, and its standard error with it, so its upper limit rises.
    """
    own, *periods = map(Variance.of, ways)
    variance = two_way(replace(own, df=2 / max(tails, 2 / own.df)), *periods)
    bias = sorting * sum((len(way) - 1) * (way.mean(axis=0) - estimates) for way in ways)
    reach, skewness = variance.reach(alpha), np.fmax(_pull_moment(ways[0], 3), 0)
    rise = size * (SKEWED * skewness + HEAVY * np.sqrt(tails)) * np.sqrt(own.value)
    return Limits(
        estimates - np.maximum(bias, 0) - reach, estimates - np.minimum(bias, 0) + reach + rise
    )


def _pull_moment(replicates: Floats, order: int) -> Floats:
    """Of the groups' pulls on each estimate. It nears 1 when one group has it all."""
    pulls = replicates.mean(axis=0) - replicates
    return (pulls**order).sum(axis=0) / ((pulls**2).sum(axis=0) ** (order / 2) + 1e-300)


def excess_kurtosis(replicates: Floats, units: int) -> Floats:
    """Beyond what the squares of so many normal `units` give, when pooled into these groups."""
    return np.fmax(_pull_moment(replicates, 4) - 3 / len(replicates) - 12 / units, 0)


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
    units: int  # behind the first way's groups, which may pool them
    fragile: Ints  # the variables that are constant in some replicate of the first way
    alpha: float
    normalized: bool
    variables: int

    @classmethod
    def of(
        cls,
        found: Decomposition,
        ways: Iterable[Iterable[Moments]],
        units: int,
        scale: Scale,
        alpha: float,
    ) -> Self:
        def refit(moments: Moments) -> tuple[Floats, Mask]:
            values = eigenvalues(moments, scale)[: found.rank]
            return np.append(values, np.full(found.rank - len(values), np.nan)), moments.constant

        p = len(found.scale)
        each = mapped if p > THREADED_VARIABLES else map
        refits = [list(map(np.array, zip(*each(refit, way), strict=True))) for way in ways]
        replicates, fragile = [way[0] for way in refits], np.flatnonzero(refits[0][1].any(axis=0))
        return cls(found.values, replicates, units, fragile, alpha, standardizes(scale), p)

    @cached_property
    def tails(self) -> float:
        return float(excess_kurtosis(np.log(self.ways[0][:, :POOLED]), self.units).max())

    def _of(self, measure: Callable[[Floats], Floats]) -> tuple[Floats, list[Floats]]:
        return measure(self.values), [measure(way) for way in self.ways]

    def _sorting(self, close: Iterable[range]) -> Floats:
        found = np.ones(len(self.values))
        found[[index for run in close for index in run]] = SORTING
        return found

    def eigenvalues(self, close: Sequence[range] = (), alpha: float | None = None) -> Limits:
        """Those that are `close` allow for their sorting. No eigenvalue passes the one before it,
        nor the kth of R a kth of its known trace."""
        found = partial(jackknife_limits, alpha=alpha or self.alpha, sorting=self._sorting(close))
        logs, trace = self._of(np.log), self.values.sum()
        limits = found(*logs, tails=self.tails, size=True)
        with np.errstate(over="ignore"):
            upper = np.exp(limits.upper)
        if self.normalized:  # the nearer the first is to the trace, the less room it has to rise
            share = special.expit(found(*self._of(_logits), tails=self.tails, size=True).upper[0])
            upper[0] = np.fmin(upper[0], share * trace)
            upper = np.minimum(upper, trace / np.arange(1, len(upper) + 1))
        else:  # heavy tails make a variance err downwards only
            limits = found(*logs, tails=0)
        lower = np.exp(limits.lower)
        return Limits(lower, np.minimum(upper, np.fmin.accumulate(upper)))

    def separations(self) -> Floats:
        """Between neighbours: the logarithm of their ratio, in standard errors."""
        gaps, ways = self._of(lambda each: -np.diff(np.log(each)))
        return gaps / np.sqrt(two_way(*map(Variance.of, ways)).value + 1e-300)

    def blocks(self, run: range) -> list[range]:
        """Cut a run of close eigenvalues at its widest gap, and so on, for as long as the upper
        half is larger than the lower by more than sorting explains."""
        if len(run) < 3:
            return [run] if len(run) == 2 else []
        upper, lower = run[: len(run) // 2], run[len(run) // 2 :]
        ratio = self._of(lambda each: np.log(each[..., upper].mean(-1) / each[..., lower].mean(-1)))
        if not jackknife_limits(*ratio, self.alpha / 5, self.tails, SORTING).lower > 0:
            return [run]
        cut = int(np.argmax(self.values[run[:-1]] / self.values[run[1:]])) + 1
        return self.blocks(run[:cut]) + self.blocks(run[cut:])

    def cumulative_shares(self, close: Sequence[range]) -> Limits:
        """Components fit the sample that chose them, and most where the cut parts `close` ones.
        The k largest of p eigenvalues hold at least k/p, and at least what fewer do."""
        sorting = self._sorting(run[:-1] for run in close)
        limits = jackknife_limits(*self._of(_logits), self.alpha, self.tails, sorting, size=True)
        lower, upper = special.expit(limits.lower), special.expit(limits.upper)
        if self.normalized and np.isfinite(lower[0]):  # the first is its eigenvalue, rescaled
            first, trace = self.eigenvalues(close), self.values.sum()
            lower[0], upper[0] = first.lower[0] / trace, first.upper[0] / trace
        least = np.fmax(np.fmax.accumulate(lower), np.arange(1, len(lower) + 1) / self.variables)
        return Limits(np.maximum(lower, least), upper)


def _logits(values: Floats) -> Floats:
    """Of the cumulative shares; NaN where nothing is left."""
    left = np.nancumsum(values[..., ::-1], axis=-1)[..., ::-1][..., 1:]
    left = np.concatenate([left, np.zeros_like(values[..., :1])], axis=-1)
    return np.log(np.cumsum(values, axis=-1) / np.where(left > 0, left, np.nan))
