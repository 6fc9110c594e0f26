"""An array as a sum of rank-one terms: find the best one, subtract it, and repeat."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pcareport.arrays import Floats

STARTS = 6  # for each of the two shorter modes
SCOUTING_CYCLES, SCOUTING_TOLERANCE = 40, 1e-5
MOST_CYCLES, TOLERANCE = 2000, 1e-10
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
    while np.linalg.norm(rest) > floor:
        second, third = _starts(rest.reshape(-1, *shape))
        second, third, _ = _cycle(rest, second, third, SCOUTING_CYCLES, SCOUTING_TOLERANCE)
        sizes = np.linalg.norm(_outer(second, third) @ rest.T, axis=1)
        best = [np.argmax(sizes >= (1 - 1e-12) * sizes.max())]
        second, third, converged = _cycle(rest, second[best], third[best], MOST_CYCLES, TOLERANCE)
        pattern = _outer(second, third)[0]
        first = rest @ pattern
        rest -= np.outer(first, pattern)
        size = float(np.linalg.norm(first))
        vectors = (first if basis is None else basis @ first) / size, second[0], third[0]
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
    return vectors.T[values > 1e-12 * values[-1]][::-1][:most]


def _cycle(
    matrix: Floats, second: Floats, third: Floats, most: int, tolerance: float
) -> tuple[Floats, Floats, bool]:
    """Fit each mode's vector to the other two in turn, for all starts at once."""
    for _ in range(most):
        first = _unit(_outer(second, third) @ matrix.T)
        slices = (first @ matrix).reshape(len(first), second.shape[1], -1)
        new_second = _unit(np.einsum("sjk,sk->sj", slices, third))
        new_third = _unit(np.einsum("sjk,sj->sk", slices, new_second))
        change = max(np.abs(new_second - second).max(), np.abs(new_third - third).max())
        second, third = new_second, new_third
        if change < tolerance:
            return second, third, True
    return second, third, False


def _outer(second: Floats, third: Floats) -> Floats:
    return (second[:, :, None] * third[:, None, :]).reshape(len(second), -1)


def _unit(rows: Floats) -> Floats:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)
