"""Scores → ranks and quantile groups. Equal scores are always treated alike."""

import numpy as np

from pcareport.arrays import Floats, Ints

TIE = 1e-12  # in standard deviations: scores this close differ by rounding alone


def ranks_of(scores: Floats) -> Ints:
    """Rank 1 is the highest score. Tied rows share the best of their ranks."""
    order = np.argsort(scores)[::-1]
    places = np.arange(1, len(scores) + 1)
    tied = np.diff(scores[order]) >= -TIE
    if tied.any():
        places[1:][tied] = 0
        places = np.maximum.accumulate(places)
    ranks = np.empty_like(places)
    ranks[order] = places
    return ranks


def percentiles_of(ranks: Ints, weights: Floats | None) -> Floats:
    """The share of the weight that ranks lower, and half of what ranks the same."""
    masses = np.bincount(ranks, weights)
    return 1 - (np.cumsum(masses) - masses / 2)[ranks] / masses.sum()


def quantiles_of(percentiles: Floats, count: int) -> Ints:
    """From 1, the lowest. A row or a tie that straddles a boundary goes where most of it lies."""
    return np.clip(np.ceil(percentiles * count - 1e-9), 1, count).astype(np.int64)
