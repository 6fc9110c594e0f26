"""Ranks, percentiles and quantile groups, among all rows or within each period."""

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.data.model import Dataset

TIE = 1e-12  # in standard deviations: scores this close differ by rounding alone


def periods_of(data: Dataset) -> Ints | None:
    """For a panel, each row's period from 0. Its rows compete only within their period."""
    if not (data.time and data.cluster):
        return None
    steps, periods = np.unique(data.time.steps, return_inverse=True)
    return periods.astype(np.min_scalar_type(-len(steps)))  # narrow integers sort fastest


def ranks_of(scores: Floats, periods: Ints | None = None) -> Ints:
    """Rank 1 is the highest score. Tied rows share the best of their ranks."""
    order = np.argsort(scores)[::-1]
    if periods is not None:
        order = order[np.argsort(periods[order], kind="stable")]
    places = np.arange(1, len(scores) + 1)
    tied = np.diff(scores[order]) >= -TIE
    if periods is not None:
        tied &= np.diff(periods[order]) == 0
    if tied.any():
        places[1:][tied] = 0
        places = np.maximum.accumulate(places)
    ranks = np.empty_like(places)
    ranks[order] = places
    return ranks if periods is None else ranks - _rows_before(periods)


def _rows_before(periods: Ints) -> Ints:
    sizes = np.bincount(periods)
    return (np.cumsum(sizes) - sizes)[periods]


def percentiles_of(ranks: Ints, weights: Floats | None, periods: Ints | None = None) -> Floats:
    """The share of the weight that ranks lower, and half of what ranks the same."""
    periods = np.zeros(len(ranks), np.int64) if periods is None else periods
    before = _rows_before(periods)
    masses = np.bincount(ranks + before, weights)
    running = np.cumsum(masses)
    above = (running - masses / 2)[ranks + before] - running[before]
    return 1 - above / np.bincount(periods, weights)[periods]


def quantiles_of(percentiles: Floats, count: int) -> Ints:
    """From 1, the lowest. A row or a tie that straddles a boundary goes where most of it lies."""
    return np.clip(np.ceil(percentiles * count - 1e-9), 1, count).astype(np.int64)


def boundaries(scores: Floats, groups: Ints, count: int) -> Floats:
    """The scores halfway between neighbouring groups."""
    ordered = np.r_[scores.min() - 1, np.sort(scores), scores.max() + 1]
    below = np.cumsum(np.bincount(groups, minlength=count + 1))[1:-1]
    return (ordered[below] + ordered[below + 1]) / 2
