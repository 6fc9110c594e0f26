"""Pair weights: the covariance matrix as Σ d (xₗ − x_q)(xₗ − x_q)ᵀ over pairs of rows."""

import operator
from functools import reduce

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.groups import Grouping, own_moments
from pcareport.core.matrix import Matrix
from pcareport.core.moments import CrossProducts, Moments
from pcareport.core.passes import weights_of
from pcareport.data.model import Dataset
from pcareport.errors import InputError
from pcareport.options.model import PCAOptions

MOST_VARIABLES = 4_000
MOST_ROWS = 50_000  # for weights by distance, which visit every pair
PAIRS_AT_ONCE = 2**20


def pair_moments(
    data: Dataset | Matrix, moments: Moments, scale: Floats, options: PCAOptions
) -> Moments:
    """Moments whose covariance is pair-weighted, with the scaled total variance unchanged."""
    if isinstance(data, Matrix):
        raise InputError("Pair weights need the rows of data, not a matrix alone.")
    if len(data.variables) > MOST_VARIABLES:
        raise InputError(f"Pair weights take at most {MOST_VARIABLES:,} variables.")
    if options.pair_weights == "classes":
        scatter = _by_class(data, options.between_classes)
    else:
        scatter = _by_distance(data, scale)
    scatter *= moments.divisor * (moments.sd**2 @ scale**-2) / (np.diag(scatter) @ scale**-2)
    mass = moments.mass, moments.squared_mass
    return CrossProducts(*mass, moments.anchor, moments.offset, scatter)


def _by_class(data: Dataset, between: float) -> Floats:
    """Pairs weigh 1 within a class and `between` across. All pairs of a set of rows sum to its
    mass times its scatter. Rows of no class form one more."""
    if data.group is None:
        raise InputError('pair_weights="classes" needs a group column that holds the classes.')
    count = len(data.group.levels) + 1
    classes = Grouping.of_rows(count, lambda block: np.asarray(block.groups) + 1)
    parts = own_moments(data, classes)
    if sum(part.mass > 0 for part in parts) < 2:
        raise InputError(f'"{data.group.column}" has only one class, so there is none to separate.')
    whole = reduce(operator.add, parts)
    within = sum(part.mass * part.scatter for part in parts)
    return between * whole.mass * whole.scatter - (between - 1) * within


def _by_distance(data: Dataset, scale: Floats) -> Floats:
    """Pairs weigh the inverse of their distance, so that a far row counts by its distance and
    not by the square of it."""
    if data.n_rows > MOST_ROWS:
        raise InputError(
            f'pair_weights="resistant" visits every pair of rows, and takes at most {MOST_ROWS:,} '
            f"rows, not {data.n_rows:,}."
        )
    rows = data.rows.whole()
    # Centered on the medians, so that an outlier costs the other distances no digits.
    z = (rows.values - np.median(rows.values, axis=0)) / scale
    masses = weights_of(rows)
    lengths = np.einsum("ij,ij->i", z, z)
    weighted = np.column_stack([z, np.ones(len(z))]) * masses[:, None]
    scatter, step = np.zeros((len(scale),) * 2), max(PAIRS_AT_ONCE // len(z), 1)
    for start in range(0, len(z), step):
        part = slice(start, start + step)
        squares = -2 * z[part] @ z.T
        squares += lengths
        squares += lengths[part, None]
        squares[squares <= 1e-12 * lengths[part, None]] = np.inf  # equal rows add nothing
        sums = np.reciprocal(np.sqrt(squares, out=squares), out=squares) @ weighted
        scatter += weighted[part, :-1].T @ (z[part] * sums[:, -1:] - sums[:, :-1])
    return (scatter + scatter.T) * np.outer(scale, scale)
