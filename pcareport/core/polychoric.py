"""Correlations of the normal variables that lie behind ordered answers, in Olsson's two steps:
thresholds from each variable's own shares, then each pair's correlation by maximum likelihood."""

import numpy as np
from scipy import special

from pcareport.arrays import Floats

LARGEST = 0.9999
FAR = 8.0  # stands for an infinite threshold
MOST_ROUNDS, TOLERANCE = 40, 1e-7
PAIRS_AT_ONCE = 500
LEAST_EIGENVALUE = 1e-6
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(24)


def thresholds(masses: Floats) -> Floats:
    """The bounds of each level, along the last axis."""
    below = np.cumsum(masses, axis=-1)
    below = np.concatenate([np.zeros_like(below[..., :1]), below], axis=-1)
    return np.clip(special.ndtri(np.clip(below / below[..., -1:], 0, 1)), -FAR, FAR)


def normal_scores(masses: Floats) -> Floats:
    """The mean of the standard normal variable within each level."""
    heights = np.exp(-(thresholds(masses) ** 2) / 2) / np.sqrt(2 * np.pi)
    shares = masses / masses.sum(axis=-1, keepdims=True)
    return -np.diff(heights) / np.where(shares > 0, shares, np.inf)


def correlations(tables: Floats, start: Floats) -> Floats:
    """`tables[j, a, k, b]` is the weight of the rows with level a of variable j and b of k."""
    p = len(tables)
    bounds = thresholds(np.einsum("jaja->ja", tables))
    found, pairs = np.eye(p), np.array(np.triu_indices(p, 1))
    for at in range(0, pairs.shape[1], PAIRS_AT_ONCE):
        j, k = pairs[:, at : at + PAIRS_AT_ONCE]
        solved = _solved(tables[j, :, k], bounds[j, :, None], bounds[k, None], start[j, k])
        found[j, k] = found[k, j] = solved
    return found


def _solved(tables: Floats, h: Floats, k: Floats, start: Floats) -> Floats:
    """Fisher's scoring, which halves the interval that holds the maximum if it would leave it."""
    found = np.clip(start, -0.95, 0.95)
    low, high = np.full_like(found, -LARGEST), np.full_like(found, LARGEST)
    moving = np.flatnonzero(tables.any(axis=(1, 2)))
    for _ in range(MOST_ROUNDS):
        rho, table = found[moving], tables[moving]
        chances, slopes = _cells(h[moving], k[moving], rho)
        score = (table * slopes / chances).sum(axis=(1, 2))
        information = (table * (slopes / chances) ** 2).sum(axis=(1, 2))
        low[moving[score > 0]], high[moving[score < 0]] = rho[score > 0], rho[score < 0]
        step = rho + score / np.maximum(information, 1e-300)
        inside = (step >= low[moving]) & (step <= high[moving])
        found[moving] = np.where(inside, step, (low + high)[moving] / 2)
        if not len(moving := moving[np.abs(found[moving] - rho) > TOLERANCE]):
            break
    return found


def _cells(h: Floats, k: Floats, rho: Floats) -> tuple[Floats, Floats]:
    """Each cell's probability, and its derivative. The bivariate distribution function is the
    integral of its density over the correlation, taken here over the correlation's arcsine."""

    def kernel(sines: Floats) -> Floats:
        sines = sines[..., None, None]
        return np.exp((h * k * sines - (h * h + k * k) / 2) / (1 - sines * sines)) / (2 * np.pi)

    angle = np.arcsin(rho)
    integral = np.tensordot(_WEIGHTS, kernel(np.sin(np.outer(_NODES + 1, angle / 2))), 1)
    below = special.ndtr(h) * special.ndtr(k) + integral * angle[:, None, None] / 2
    density = kernel(rho) / np.cos(angle)[:, None, None]
    chances, slopes = (np.diff(np.diff(each, axis=1), axis=2) for each in (below, density))
    return np.maximum(chances, 1e-14), slopes


def made_valid(matrix: Floats) -> Floats:
    """Correlations that were found pair by pair may not fit together. Then the negative
    eigenvalues are raised, and the diagonal is scaled back to 1."""
    values, vectors = np.linalg.eigh(matrix)
    if values[0] >= 0:
        return matrix
    matrix = vectors * np.maximum(values, LEAST_EIGENVALUE) @ vectors.T
    return matrix / np.sqrt(np.outer(np.diag(matrix), np.diag(matrix)))
