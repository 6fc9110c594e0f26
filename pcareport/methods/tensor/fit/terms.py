"""An array as a sum of rank-one terms: find the best one, subtract it, and repeat."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pcareport.arrays import Floats

STARTS = 6  # for each of the two shorter modes
SCOUTING_CYCLES, SCOUTING_TOLERANCE = 40, 1e-5
ROUGH_CELLS = 1_000_000  # a larger array is scouted in single precision, and with fewer cycles
MOST_STEPS, TOLERANCE = 200, 1e-10
EXHAUSTED = 1e-10  # of the array's length: what is left then is rounding


@dataclass(frozen=True)
class RankOneTerm:
    """`size` times the outer product of three unit vectors. Their signs are arbitrary.

    A term is orthogonal to what it leaves, so it lowers the sum of squares by exactly `size`²,
    although the terms are not orthogonal to one another.
    """

    size: float
    vectors: tuple[Floats, ...]
    converged: bool


def terms_of(array: Floats) -> Iterator[RankOneTerm]:
    """The terms in the order found, until nothing is left."""
    modes = np.argsort(array.shape, kind="stable")[::-1]  # the longest first
    rest = array.transpose(modes).copy()
    shape, floor = rest.shape[1:], EXHAUSTED * np.linalg.norm(rest)
    rest, basis = rest.reshape(len(rest), -1), None
    if len(rest) > 2 * rest.shape[1]:  # so that no cycle costs more for a long mode
        basis, rest = np.linalg.qr(rest)
    large = rest.size > ROUGH_CELLS
    while (length := np.linalg.norm(rest)) > floor:
        rough = np.multiply(rest, 1 / length, dtype=np.float32 if large else float)
        second, third = _starts(rough.reshape(-1, *shape))
        second, third = _cycle(rough, second, third, SCOUTING_CYCLES // (1 + 2 * large))
        sizes = np.linalg.norm(_outer(second, third) @ rough.T, axis=1)
        best = np.argmax(sizes >= (1 - 1e-12) * sizes.max())
        second, third, converged = _climb(rest.reshape(-1, *shape), second[best], third[best])
        pattern = np.outer(second, third).ravel()
        first = rest @ pattern
        rest -= np.outer(first, pattern)
        size = float(np.linalg.norm(first))
        vectors = (first if basis is None else basis @ first) / size, second, third
        yield RankOneTerm(size, tuple(vectors[mode] for mode in np.argsort(modes)), converged)


def _starts(array: Floats) -> tuple[Floats, Floats]:
    """Each leading direction of a shorter mode, paired with its best partner in the other.

    Cycling ends at a local optimum, so there are several starts. None is random, and none
    depends on the order along a mode.
    """
    seconds = _leading(array.transpose(0, 2, 1), STARTS)
    thirds = _leading(array, STARTS)
    with_seconds = [_leading(each @ array, 1)[0] for each in seconds]
    with_thirds = [_leading(array @ each, 1)[0] for each in thirds]
    return np.vstack([seconds, with_thirds]), np.vstack([with_seconds, thirds])


def _leading(array: Floats, most: int) -> Floats:
    """The leading non-null singular vectors along the last axis, as rows."""
    matrix = array.reshape(-1, array.shape[-1])
    values, vectors = np.linalg.eigh(matrix.T @ matrix)
    return vectors.T[values > 1e4 * np.finfo(array.dtype).eps * values[-1]][::-1][:most]


def _cycle(matrix: Floats, second: Floats, third: Floats, most: int) -> tuple[Floats, Floats]:
    """Fit each mode's vector to the other two in turn, for all starts at once."""
    for _ in range(most):
        first = _unit(_outer(second, third) @ matrix.T)
        slices = (first @ matrix).reshape(len(first), second.shape[1], -1)
        new_second = _unit((slices @ third[:, :, None])[:, :, 0])
        new_third = _unit((new_second[:, None, :] @ slices)[:, 0])
        change = max(np.abs(new_second - second).max(), np.abs(new_third - third).max())
        second, third = new_second, new_third
        if change < SCOUTING_TOLERANCE:
            break
    return second, third


def _climb(array: Floats, second: Floats, third: Floats) -> tuple[Floats, Floats, bool]:
    """Damped Newton steps to the nearest peak, where cycling would take hundreds of passes.

    The term's size is a function of the two shorter vectors, since the best first one follows.
    """
    j, k = len(second), len(third)
    both, step = np.concatenate([second, third], dtype=float), np.zeros(j + k)
    size, damping = 0.0, 0.01
    for _ in range(MOST_STEPS):
        b, c = (_unit(part) for part in np.split(both + step, [j]))
        with_third = (array.reshape(-1, k) @ c).reshape(-1, j)
        first = with_third @ b
        if (reached := float(np.linalg.norm(first))) < size * (1 - 1e-13):
            step, damping = step / 4, 4 * damping + 1e-3
            continue
        size, both, damping, first = reached, np.concatenate([b, c]), damping / 4, first / reached
        slopes = np.hstack([with_third, b @ array]) / size
        gradient = first @ slopes
        if np.abs(gradient - both).max() < TOLERANCE:
            return b, c, True
        # Curvature along the two spheres, in units of the size.
        mixed = (first @ array.reshape(len(array), -1)).reshape(j, k) / size
        bend = slopes.T @ slopes - np.outer(gradient, gradient)
        bend[:j, j:] += mixed
        bend[j:, :j] += mixed.T
        normals = np.array([np.r_[b, 0 * c], np.r_[0 * b, c]])
        bend -= normals.T @ (normals @ bend)
        values, axes = np.linalg.eigh(bend - (bend @ normals.T) @ normals)
        step = axes @ ((gradient - both) @ axes / (np.abs(1 - values) + damping + 1e-8))
    return both[:j], both[j:], False


def _outer(second: Floats, third: Floats) -> Floats:
    return (second[:, :, None] * third[:, None, :]).reshape(len(second), -1)


def _unit(rows: Floats) -> Floats:
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True)
