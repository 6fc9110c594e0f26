"""Tests of whether the variables are correlated (Wilks, Bartlett), and sampling adequacy."""

import operator
from dataclasses import dataclass
from functools import reduce

import numpy as np
from scipy import special

from pcareport.arrays import Floats
from pcareport.core.decomposition import Decomposition
from pcareport.core.inference.outcomes import Statistic
from pcareport.core.inference.units import GroupTerms
from pcareport.core.moments import EPSILON, CrossProducts

# What each textbook test subtracts from n is (2p + this) / 6.
WILKS, BARTLETT = 5, 11


def textbook(w: float, n: float, p: int, correction: int, alpha: float) -> Statistic:
    """`w` is −ln det R."""
    return Statistic.chi2((n - (2 * p + correction) / 6) * w, p * (p - 1) // 2, alpha)


def robust(w: float, m: float, p: int, inflation: float, alpha: float) -> Statistic:
    """W, deflated for heavy tails, against the gamma law with its exact normal-theory mean and
    variance on m degrees of freedom. The gamma law is rescaled to a χ² for comparison."""
    halves = (m - np.arange(1, p)) / 2
    mean = np.sum(special.digamma(m / 2) - special.digamma(halves))
    variance = np.sum(special.polygamma(1, halves) - special.polygamma(1, m / 2))
    statistic = 2 * mean / variance * w / max(inflation, 1)
    return Statistic.chi2(statistic, float(2 * mean**2 / variance), alpha)


def paired_squares(squares: Floats) -> Floats:
    """Per row, the mean of z²ⱼ z²ₖ over pairs of variables."""
    p = squares.shape[1]
    return ((squares @ np.ones(p)) ** 2 - np.einsum("ij,ij->i", squares, squares)) / (p * (p - 1))


def of_residuals(residuals: Floats, weights: Floats, m: float, alpha: float) -> Statistic:
    """The robust test, on centered rows that have m degrees of freedom."""
    shares = weights / weights.sum()
    z = residuals / np.sqrt(shares @ residuals**2)
    values = np.linalg.eigvalsh((z.T * shares) @ z)
    w = -float(np.log(np.maximum(values, EPSILON)).sum())
    inflation = float(shares**2 @ paired_squares(z * z) / (shares @ shares))
    return robust(w, m, z.shape[1], inflation, alpha)


def group_terms(parts: list[CrossProducts]) -> GroupTerms:
    """What each group of rows adds to every correlation."""
    whole = reduce(operator.add, parts)
    sd = np.sqrt(np.diag(whole.scatter))
    first, second = np.triu_indices(len(sd), 1)
    terms = np.empty((len(parts), len(first)))
    for row, part in zip(terms, parts, strict=True):
        gap = whole.gap_to(part)
        row[:] = ((part.scatter + part.mass * np.outer(gap, gap)) / np.outer(sd, sd))[first, second]
    return GroupTerms(terms, np.array([part.mass for part in parts]) / whole.mass)


def of_groups(terms: GroupTerms, alpha: float) -> Statistic:
    """The sign-flip test, rescaled to a χ² like the other forms."""
    flip = terms.sign_flip(alpha)
    return Statistic.chi2(flip.statistic * flip.df, flip.df, alpha)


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


def exact_dependencies(normalized: Decomposition) -> list[list[int]]:
    """The sets of variables that are tied by exact linear relations."""
    from scipy.sparse.csgraph import connected_components

    null_space = np.eye(len(normalized.vectors)) - normalized.vectors @ normalized.vectors.T
    sizes = np.sqrt(np.maximum(np.diag(null_space), 0))
    involved = np.flatnonzero(sizes > 1e-6)
    links = np.abs(null_space / np.outer(*[np.maximum(sizes, 1e-6)] * 2)) > 1e-3
    count, sets = connected_components(links[involved][:, involved], directed=False)
    return [involved[sets == each].tolist() for each in range(count)]
