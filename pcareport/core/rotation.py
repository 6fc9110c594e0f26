"""Varimax and promax: the matrix that takes loadings to rotated loadings."""

import numpy as np

from pcareport.arrays import Floats, Ints

MOST_SWEEPS = 500
SMALLEST_ANGLE = 1e-11
PROMAX_POWER = 4


def varimax(loadings: Floats) -> Floats:
    """Kaiser's method, with his normalization: turn each pair of axes to its best angle.

    Unlike a gradient method, it does not stall where the unrotated axes are the worst ones,
    as they are for any two standardized variables.
    """
    p, k = loadings.shape
    lengths = np.linalg.norm(loadings, axis=1)
    lengths[lengths < 1e-12 * lengths.max()] = np.inf
    # Rows are axes: the loadings, then the rotation so far.
    axes = np.hstack([loadings.T / lengths, np.eye(k)])
    rounds = _disjoint_pairs(k)
    for _ in range(MOST_SWEEPS):
        largest = 0.0
        for first, second in rounds:
            plane = axes[first] + 1j * axes[second]
            squares = plane[:, :p] ** 2
            gain = (squares**2).sum(axis=1) - squares.sum(axis=1) ** 2 / p
            angles = np.where(np.abs(gain) > 1e-12, np.angle(gain) / 4, 0)
            plane *= np.exp(-1j * angles)[:, None]
            axes[first], axes[second] = plane.real, plane.imag
            largest = max(largest, np.abs(angles).max(initial=0))
        if largest < SMALLEST_ANGLE:
            break
    return axes[:, p:].T


def _disjoint_pairs(k: int) -> list[tuple[Ints, Ints]]:
    """Every pair of axes once, in rounds within which no axis repeats."""
    first, second = np.triu_indices(k, 1)
    rounds = (first + second) % k
    return [(first[rounds == each], second[rounds == each]) for each in range(k)]


def promax(loadings: Floats) -> Floats:
    """Varimax, then the oblique fit to its loadings raised to the fourth power."""
    turn = varimax(loadings)
    rotated = loadings @ turn
    target = rotated * np.abs(rotated / np.abs(rotated).max(axis=0)) ** (PROMAX_POWER - 1)
    fit = np.linalg.lstsq(rotated, target)[0]
    return turn @ (fit * np.linalg.norm(np.linalg.inv(fit), axis=1))


ROTATIONS = {"varimax": varimax, "promax": promax}
