"""Array types, and small operations on arrays that several layers need."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]


def largest(values: Floats, count: int) -> Ints:
    """The positions of the largest values, in order; among equals the first comes first."""
    count = min(count, len(values))
    candidates = np.flatnonzero(values >= np.partition(values, -count)[-count])
    return candidates[np.argsort(-values[candidates], kind="stable")[:count]]


def highest_in_turn(values: Floats, most: int) -> list[int]:
    """Each column's highest row, then each one's next, and so on, with no row twice."""
    ranked = np.argsort(-values, axis=0, kind="stable")[:most]
    return list(dict.fromkeys(ranked.ravel().tolist()))[:most]


def largest_in_turn(values: Floats, most: int) -> list[int]:
    """The rows that are largest in size in each column in turn, in their own order."""
    return sorted(highest_in_turn(np.abs(values).round(12), most))


def first_of_each(rows: Ints, units: Ints) -> Ints:
    """Of these rows, in their order, the first that each unit has. `units` covers all rows."""
    return rows[np.sort(np.unique(units[rows], return_index=True)[1])]


def take_rows(values: Floats, rows: Ints | slice) -> Floats:
    """`values[rows]` in the same layout. Gathering along the contiguous axis is much faster."""
    if isinstance(rows, slice) or values.strides[0] >= values.strides[1]:
        return values[rows]
    return values.T.take(rows, axis=1).T


def sums_by(groups: Ints, values: Floats, count: int = 0) -> Floats:
    """Groups × columns: each column's sum within each group, for at least `count` groups."""
    sums = [np.bincount(groups, column, count) for column in values.T]
    return np.array(sums, np.float64).T


def both_ends(length: int, most: int) -> Ints:
    """The first and the last positions, half of `most` each; all, if there are no more."""
    places = np.arange(length)
    return places if length <= most else np.r_[places[: most // 2], places[length - most // 2 :]]


def weighted_quantiles(values: Floats, weights: Floats, shares: Floats | float) -> Floats:
    """The lowest values at or below which these shares of the weight lie."""
    return np.asarray(np.quantile(values, shares, weights=weights, method="inverted_cdf"))


def evenly_spaced(length: int, most: int) -> list[int]:
    return np.unique(np.linspace(0, length - 1, most).round()).astype(int).tolist()


def are_markers(values: Floats) -> Mask:
    """The columns that hold only 0, 1 and gaps, as one that marks recessions does."""
    return np.asarray(((values == 0) | (values == 1) | np.isnan(values)).all(axis=0))
