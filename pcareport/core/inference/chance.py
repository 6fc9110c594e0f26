"""Parallel analysis: the eigenvalues that unrelated variables would give.

A draw breaks the links between the variables and keeps all else about the data: their tails,
their clusters and their persistence.
"""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Self, TypeAlias

import numpy as np
from numpy.random import Generator

from pcareport.arrays import Floats, Ints, largest
from pcareport.core.decomposition import Decomposition
from pcareport.core.groups import refit_cost
from pcareport.core.inference.diagonality import paired_squares
from pcareport.core.moments import CrossProducts
from pcareport.core.passes import Standardized
from pcareport.parallel import mapped, one_blas_thread

BUDGET = 2e8  # multiplications for all draws together
FEWEST_DRAWS, MOST_DRAWS = 5, 200
DRAWN_CELLS, CELLS_AT_ONCE = 5_000_000, 2**20
NORMAL_95TH = 1.6448536269514722
LARGE = 400  # rows and variables; beyond, normal covariances and correlations have one spectrum
FEWEST_POOLED = 20
FLIPPED_ROWS = 256  # the largest rows are drawn one by one, and the others as a normal mass

# Makes so many tables of unrelated variables. The columns are centered, on any scale.
Tables: TypeAlias = Callable[[Generator, int], Floats]
# Makes so many matrices that have the eigenvalues of such tables.
Draws: TypeAlias = Callable[[Generator, int], Floats]


def thresholds(draws: Draws, found: Decomposition, n: float, cells: int) -> Floats:
    """The 95th percentile of each eigenvalue. One draw takes so many `cells` of memory."""
    affordable = min(BUDGET // refit_cost(n, len(found.scale)), max(DRAWN_CELLS // cells, 20))
    random, count = np.random.default_rng(0), int(np.clip(affordable, FEWEST_DRAWS, MOST_DRAWS))
    step = max(CELLS_AT_ONCE // cells, 1)
    batches = (draws(random, min(step, count - done)) for done in range(0, count, step))
    with one_blas_thread():
        return _percentiles(np.concatenate(list(mapped(np.linalg.eigvalsh, batches))), found.rank)


def _percentiles(ascending: Floats, rank: int) -> Floats:
    drawn = np.pad(ascending[:, ::-1], [(0, 0), (0, rank)])[:, :rank]
    if len(drawn) >= 100:
        return np.quantile(drawn, 0.95, axis=0, method="higher")
    return drawn.mean(axis=0) + NORMAL_95TH * (1 + 2 / len(drawn)) * drawn.std(axis=0, ddof=1)


def of_tables(tables: Tables, spread: Floats, fixed: bool = True) -> Draws:
    """`spread` holds the standard deviations, which are `fixed` or vary as in a sample. Wide
    tables give the smaller matrix of their rows' products."""

    def draws(random: Generator, count: int) -> Floats:
        drawn = _scaled(tables(random, count), spread, fixed)
        return drawn @ drawn.swapaxes(1, 2) if drawn.shape[1] < len(spread) else _products(drawn)

    return draws


def of_products(tables: Tables, spread: Floats) -> Draws:
    """Always the variables' products, so that they can be added to others."""
    return lambda random, count: _products(_scaled(tables(random, count), spread, True))


def _scaled(drawn: Floats, spread: Floats, fixed: bool) -> Floats:
    sizes = np.sqrt(np.einsum("dij,dij->dj", drawn, drawn))[:, None] if fixed else 1
    drawn *= spread / np.maximum(sizes, 1e-100)
    return drawn


def _products(drawn: Floats) -> Floats:
    return drawn.swapaxes(1, 2) @ drawn


def normal_thresholds(found: Decomposition, n: float, normalized: bool) -> Floats:
    """For independent, normal rows."""
    df, p = max(round(n) - 1, found.rank), len(found.scale)
    if min(df, p) > LARGE and np.allclose(found.spread, 1):
        random = np.random.default_rng(0)
        drawn = [_wishart_eigenvalues(random, df, p) for _ in range(FEWEST_DRAWS)]
        return _percentiles(np.array(drawn), found.rank)
    draws = of_tables(_normal(df, p), np.sort(found.spread)[::-1], normalized)
    return thresholds(draws, found, n, min(df, p) * p)


def _wishart_eigenvalues(random: Generator, df: int, p: int) -> Floats:
    """From Dumitriu and Edelman's bidiagonal factor, at a cost of p² in place of p³."""
    from scipy.linalg import eigvalsh_tridiagonal

    places = np.arange(min(df, p))
    main, beside = random.chisquare(max(df, p) - places), random.chisquare(places[:0:-1])
    diagonal = main + np.append(0, beside)
    return eigvalsh_tridiagonal(diagonal, np.sqrt(main[:-1] * beside), lapack_driver="sterf") / df


def _normal(df: int, p: int) -> Tables:
    """Bartlett's triangular factor, whose cost does not grow with the number of rows."""
    places = np.arange(min(df, p))

    def tables(random: Generator, count: int) -> Floats:
        roots = np.triu(random.standard_normal((count, len(places), p)), 1)
        roots[:, places, places] = np.sqrt(random.chisquare(df - places, (count, len(places))))
        return roots / np.sqrt(df)

    return tables


def _signs(random: Generator, *shape: int) -> Floats:
    return random.integers(0, 2, shape, dtype=np.int8) * 2.0 - 1


@dataclass(frozen=True)
class LargestRows:
    """The largest of some independent rows, and sums over them all. Those of all blocks add up."""

    rows: Floats  # standardized, times the roots of their masses
    most: int
    squares: Floats  # by variable
    paired: float  # Σ z²ⱼ z²ₖ, as a mean over pairs of variables

    @classmethod
    def of(cls, block: Standardized, masses: Floats, counts: Floats, most: int) -> Self:
        z, squares = block.z, block.squares
        chosen = largest(masses * (squares @ np.ones(z.shape[1])), most)
        chosen = np.repeat(chosen, np.minimum(counts[chosen], most).astype(np.int64))[:most]
        rows = z[chosen] * np.sqrt(masses[chosen, None])
        paired = float(counts * masses**2 @ paired_squares(squares))
        return cls(rows, most, counts * masses @ squares, paired)

    def __add__(self, other: Self) -> Self:
        rows = np.concatenate([self.rows, other.rows])
        rows = rows[largest(np.einsum("ij,ij->i", rows, rows), self.most)]
        return type(self)(rows, self.most, self.squares + other.squares, self.paired + other.paired)

    def tables(self, random: Generator, count: int) -> Floats:
        """Each cell of the largest rows takes a random sign."""
        flipped = self.rows * _signs(random, count, *self.rows.shape)
        squares = self.rows**2
        rest = np.maximum(self.squares - squares.sum(axis=0), 0)
        paired = self.paired - paired_squares(squares).sum()
        if len(self.rows) < self.most or paired <= 1e-9 * self.paired:
            return flipped
        df = max(round(paired_squares(rest[None])[0] / paired), 1)
        return np.hstack([flipped, _normal(df, len(rest))(random, count) * np.sqrt(rest)])


def of_groups(parts: list[CrossProducts], spread: Floats, pooled: bool) -> Draws:
    """Each variable takes a random sign in each group. Groups that have `pooled` many units all
    show the true correlations, so only their departures from these are drawn."""
    whole = reduce(operator.add, parts)
    scale = spread / np.sqrt(np.maximum(np.diag(whole.scatter), 1e-200))
    terms, factors = [], np.outer(scale, scale)
    for part in parts:
        gap = whole.gap_to(part)
        term = part.scatter + part.mass * np.outer(gap, gap)
        share, own = part.mass / whole.mass, term.diagonal().copy()
        if pooled and len(parts) >= FEWEST_POOLED:
            term -= share * whole.scatter
        term /= np.sqrt(max(1 - share, 0.5))  # the mean was fitted to this group too
        np.fill_diagonal(term, own)
        terms.append(term * factors)

    def draws(random: Generator, count: int) -> Floats:
        signs = _signs(random, len(terms), count, len(scale))
        signed = (s[:, :, None] * s[:, None] * term for s, term in zip(signs, terms, strict=True))
        return reduce(operator.add, signed)

    return draws


def flipped(values: Floats, units: Ints) -> Tables:
    """Each variable takes a random sign in each unit."""
    shape = int(units.max()) + 1, values.shape[1]
    return lambda random, count: values * _signs(random, count, *shape)[:, units]


def shifted(values: Floats, entities: Ints) -> Tables:
    """Each variable is moved round in time by a lag of its own, within each entity."""
    order = np.argsort(entities, kind="stable")
    lengths = np.bincount(entities)
    starts, length = (np.cumsum(lengths) - lengths)[entities, None], lengths[entities, None]
    places, columns = np.argsort(order)[:, None] - starts, np.arange(values.shape[1])
    ordered = values[order]

    def tables(random: Generator, count: int) -> Floats:
        lags = (random.random((count, 1, len(columns))) * length).astype(np.int64)
        return ordered[starts + (places + lags) % length, columns]

    return tables


def of_path(path: Floats) -> Tables:
    """Series that may be short are both moved round in time and given a random sign."""
    moved = shifted(path, np.zeros(len(path), np.int64))
    return lambda random, count: moved(random, count) * _signs(random, count, 1, path.shape[1])


def weighted(parts: list[Tables], weights: Floats) -> Tables:
    """The sum of the parts, centered, as rows with these weights."""

    def tables(random: Generator, count: int) -> Floats:
        drawn = reduce(operator.add, (part(random, count) for part in parts))
        drawn -= (weights / weights.sum() @ drawn)[:, None]
        drawn *= np.sqrt(weights)[:, None]
        return drawn

    return tables
