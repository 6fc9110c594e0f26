"""Moments → eigenvalues and eigenvectors."""

from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TypeAlias

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.core.moments import EPSILON, Moments
from pcareport.data.model import Variable
from pcareport.errors import InputError, unknown
from pcareport.options.model import ScaleOption
from pcareport.parallel import one_blas_thread

# True divides by the standard deviations, False by nothing, and an array by its entries. A function
# standardizes in a way of its own.
Scale: TypeAlias = bool | Floats | Callable[[Moments], Floats]

THREADLESS = range(26, 400)  # below it, LAPACK asks for no threads
WELL_CONDITIONED = 1e-5  # above this share of the largest, an eigenvalue keeps 11 digits


@dataclass(frozen=True)
class Decomposition:
    """The non-null components of (x − center) / scale. Signs are arbitrary."""

    center: Floats
    scale: Floats
    spread: Floats  # the standard deviations of the scaled variables
    values: Floats
    find_vectors: Callable[[], Floats]  # for wide data they cost more than all the rest

    @cached_property
    def vectors(self) -> Floats:
        """Variables × components."""
        return self.find_vectors()

    @property
    def rank(self) -> int:
        return len(self.values)

    @property
    def shares(self) -> Floats:
        return self.values / self.values.sum()

    @property
    def cumulative(self) -> Floats:
        running = np.cumsum(self.values)
        return running / running[-1]


def decompose(moments: Moments, scale: Scale) -> Decomposition:
    divisors = scale_of(moments, scale)
    values, vectors = _non_null(moments, divisors)
    if not standardizes(scale) and _needs_care(moments, values):
        values, vectors = _graded(moments, divisors)
    return Decomposition(moments.mean, divisors, moments.sd / divisors, values, vectors)


def eigenvalues(moments: Moments, scale: Scale) -> Floats:
    """The same eigenvalues as `decompose` gives, at a fraction of the cost."""
    divisors = scale_of(moments, scale)
    values = np.linalg.eigvalsh(moments.square(divisors))[::-1]
    values = values[values > _tolerance(moments) * values[0]]
    if not standardizes(scale) and _needs_care(moments, values):
        return _graded(moments, divisors)[0]
    return values


def standardizes(scale: Scale) -> bool:
    """Whether the total variance is fixed, whatever the sample."""
    return scale is True or callable(scale)


def scale_of(moments: Moments, scale: Scale) -> Floats:
    """A column that is constant in these rows is scaled to zero."""
    if scale is True:
        return np.where(moments.constant, np.inf, moments.sd)
    if callable(scale):
        return scale(moments)
    return np.ones_like(moments.sd) if scale is False else scale


def _tolerance(moments: Moments) -> float:
    """Below this share of the largest, an eigenvalue is rounding: ours, or that of the cells."""
    stored = (EPSILON * moments.mean / scale_of(moments, True)) ** 2
    return 10 * max(len(stored), 10) * EPSILON + min(float(stored.sum()), 1e-10)


def _non_null(moments: Moments, scale: Floats) -> tuple[Floats, Callable[[], Floats]]:
    square = moments.square(scale)
    # Waking BLAS's threads would cost more than a small matrix does, and leave them spinning.
    with one_blas_thread() if len(square) in THREADLESS else nullcontext():
        values, vectors = np.linalg.eigh(square)
    order = np.flatnonzero(values > _tolerance(moments) * values[-1])[::-1]
    return values[order], partial(moments.axes, scale, values[order], vectors[:, order])


def _needs_care(moments: Moments, values: Floats) -> bool:
    return len(values) > 0 and (
        len(values) < moments.most_components or values[-1] < WELL_CONDITIONED * values[0]
    )


def _graded(moments: Moments, scale: Floats) -> tuple[Floats, Callable[[], Floats]]:
    """Decompose variables of very different sizes without losing the small components.

    The rank is judged on standardized data. The SVD then works on a triangular root whose rows
    fall in size, which keeps the relative accuracy of the small singular values.
    """
    values, vectors = _non_null(moments, scale_of(moments, True))
    spread = moments.sd / scale
    order = np.argsort(-spread, kind="stable")
    triangle = np.linalg.qr((vectors() * np.sqrt(values))[order].T).R.T
    root = triangle * spread[order, None]
    # Asked for alone, singular values come from an algorithm with full relative accuracy.
    return np.linalg.svd(root, compute_uv=False) ** 2, partial(_left_vectors, root, order)


def _left_vectors(root: Floats, order: Ints) -> Floats:
    return np.linalg.svd(root, full_matrices=False).U[np.argsort(order)]


def resolve_scale(scale: ScaleOption, variables: tuple[Variable, ...]) -> bool | Floats:
    names = [variable.name for variable in variables]
    if isinstance(scale, bool):
        return scale
    if not isinstance(scale, Mapping):
        if len(scale) != len(names):
            raise InputError(f"scale has {len(scale)} values, for {len(names)} variables.")
        return np.array(scale)
    for name in sorted(scale.keys() - set(names)):
        raise unknown("analysed variable", name, names)
    for name in sorted(set(names) - scale.keys()):
        raise InputError(f'scale has no value for "{name}". Every variable needs one.')
    return np.array([scale[name] for name in names])
