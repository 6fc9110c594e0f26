"""Tests of whether the variables are correlated (Wilks, Bartlett), and sampling adequacy."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

import numpy as np
from scipy import special

from pcareport.arrays import Floats, Ints
from pcareport.core.decomposition import Decomposition
from pcareport.core.inference.outcomes import Statistic
from pcareport.core.inference.series import ranks_among
from pcareport.core.inference.units import GroupTerms
from pcareport.core.moments import EPSILON, CrossProducts

# What each textbook test subtracts from n is (2p + this) / 6.
WILKS, BARTLETT = 5, 11
FEW_EFFECTIVE_ROWS = 10  # below this the test has little power
HEAVY_TAILS = 3.0  # of τ


def w_between(values: Floats, correlations: Callable[[Ints], Floats], sets: Ints) -> float:
    """−ln det R from its eigenvalues, less that within each of the `sets` of columns."""
    several = (np.flatnonzero(sets == each) for each in np.flatnonzero(np.bincount(sets) > 1))
    within = sum(np.linalg.slogdet(correlations(columns)).logabsdet for columns in several)
    return float(within - np.log(np.maximum(values, EPSILON)).sum())


def textbook(w: float, n: float, sets: Ints, correction: int, alpha: float) -> Statistic:
    """With Box's multiplier, which for sets of one column each is n − (2p + correction)/6."""
    p, sizes = len(sets), np.bincount(sets)
    squares, cubes = p**2 - int((sizes**2).sum()), p**3 - int((sizes**3).sum())
    multiplier = n - (correction - 2) / 6 - cubes / (3 * squares)
    return Statistic.chi2(multiplier * w, squares // 2, alpha)


def robust(w: float, m: float, sets: Ints, inflation: float, alpha: float) -> Statistic:
    """W, deflated for heavy tails, against the gamma law with its exact normal-theory mean and
    variance on m degrees of freedom. The gamma law is rescaled to a χ² for comparison."""
    whole = (m - np.arange(len(sets))) / 2
    within = (m - np.concatenate([np.arange(size) for size in np.bincount(sets)])) / 2
    mean = np.sum(special.digamma(within) - special.digamma(whole))
    variance = np.sum(special.polygamma(1, whole) - special.polygamma(1, within))
    statistic = 2 * mean / variance * w / max(inflation, 1)
    return Statistic.chi2(statistic, float(2 * mean**2 / variance), alpha)


def paired_squares(squares: Floats, sets: Ints | None = None) -> Floats:
    """Per row, the mean of z²ⱼ z²ₖ over pairs of columns from different sets."""
    if sets is not None and len(labels := np.unique(sets)) < len(sets):
        members = sets[:, None] == labels
        squares = squares @ (members / members.sum(axis=0))
    p = squares.shape[1]
    return ((squares @ np.ones(p)) ** 2 - np.einsum("ij,ij->i", squares, squares)) / (p * (p - 1))


def of_residuals(
    residuals: Floats, weights: Floats, m: float, sets: Ints, alpha: float
) -> Statistic:
    """The robust test, on centered rows that have m degrees of freedom, or on their ranks."""
    shares = weights / weights.sum()

    def standardized(columns: Floats) -> tuple[Floats, float]:
        z = columns / np.sqrt(shares @ columns**2)
        return z, float(shares**2 @ paired_squares(z * z, sets) / (shares @ shares))

    z, inflation = standardized(residuals)
    if needs_ranks(m, inflation):
        ranks = ranks_among(np.sort(z, axis=0), z)
        z, inflation = standardized(ranks - shares @ ranks)
    matrix = (z.T * shares) @ z
    w = w_between(np.linalg.eigvalsh(matrix), lambda some: matrix[some][:, some], sets)
    return robust(w, m, sets, inflation, alpha)


def needs_ranks(n: float, inflation: float) -> bool:
    """Whether a few large rows leave the test too little evidence."""
    return inflation > max(HEAVY_TAILS, n / FEW_EFFECTIVE_ROWS)


def group_terms(parts: list[CrossProducts], sets: Ints) -> GroupTerms:
    """What each group of rows adds to every correlation between the sets."""
    whole = reduce(operator.add, parts)
    sd = np.sqrt(np.diag(whole.scatter))
    first, second = np.nonzero(np.triu(sets[:, None] != sets))
    terms = np.empty((len(parts), len(first)))
    for row, part in zip(terms, parts, strict=True):
        gap = whole.gap_to(part)
        row[:] = ((part.scatter + part.mass * np.outer(gap, gap)) / np.outer(sd, sd))[first, second]
    return GroupTerms(terms, np.array([part.mass for part in parts]) / whole.mass)


def as_chi2(test: Statistic, alpha: float) -> Statistic:
    """An F test, restated as the χ² with the same p-value, like the other forms."""
    exact = test.denominator_df == np.inf or test.pvalue == 0
    value = test.statistic * test.df if exact else special.chdtri(test.df, test.pvalue)
    return Statistic.chi2(value, test.df, alpha)


@dataclass(frozen=True)
class Adequacy:
    """Kaiser–Meyer–Olkin measures; NaN for a variable that correlates with no other."""

    overall: float
    by_variable: Floats


def adequacy(normalized: Decomposition) -> Adequacy:
    vectors, values = normalized.vectors, normalized.values
    inverse = vectors / values @ vectors.T
    partial = inverse / np.sqrt(np.outer(np.diag(inverse), np.diag(inverse)))
    plain, partials = (
        ((matrix - np.diag(np.diag(matrix))) ** 2).sum(axis=0)
        for matrix in (vectors * values @ vectors.T, partial)
    )
    both = np.where(plain > 1e-24, plain + partials, np.nan)
    overall = plain.sum() / np.nansum(both) if np.isfinite(both).any() else np.nan
    return Adequacy(float(overall), plain / both)
