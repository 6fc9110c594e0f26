"""Means and centered cross-products: all that a decomposition needs of the rows."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Self

import numpy as np

from pcareport.arrays import Floats, Ints, Mask
from pcareport.core.passes import gather
from pcareport.data.model import Block, Dataset
from pcareport.errors import InputError
from pcareport.parallel import column_sums, mapped

EPSILON = float(np.finfo(np.float64).eps)
MOST_COMPONENTS = 6_000
CHUNK_CELLS = 2**18  # small enough to stay in the processor's cache

ColumnsOf = Callable[[Block], Floats]
Selection = Ints | slice
ALL = slice(None)

variables_of: ColumnsOf = operator.attrgetter("values")


@dataclass(frozen=True)
class Moments(ABC):
    """The first two moments of some rows, with the divisor n − 1."""

    mass: float  # the sum of the weights
    squared_mass: float  # the sum of squares of the units' weights; a frequency is so many ones
    anchor: Floats  # the mean, rounded
    offset: Floats  # what that rounding left over, which matters for data far from zero

    @property
    def n(self) -> float:
        """The number of units; under sampling weights, Kish's effective number."""
        return self.mass * (self.mass / self.squared_mass)

    @property
    def mean(self) -> Floats:
        return self.anchor + self.offset

    @property
    def divisor(self) -> float:
        """What turns weighted sums of squares into variances."""
        return self.mass - self.squared_mass / self.mass

    @cached_property
    def sd(self) -> Floats:
        return np.sqrt(np.maximum(self._squares(), 0) / self.divisor)

    @property
    def constant(self) -> Mask:
        return self.sd <= EPSILON * np.abs(self.mean)

    def gap_to(self, other: "Moments") -> Floats:
        """The other mean minus this one."""
        return (other.anchor - self.anchor) + (other.offset - self.offset)

    def correlation(self, columns: Selection = ALL) -> Floats:
        return self.covariance(columns, columns) / np.outer(self.sd[columns], self.sd[columns])

    def products_about(self, center: "Moments", combinations: Floats) -> Floats:
        """As `scatter_times`, about the mean of other rows."""
        shift = center.gap_to(self)
        return self.scatter_times(combinations) + np.outer(self.mass * shift, shift @ combinations)

    @abstractmethod
    def scatter_times(self, combinations: Floats) -> Floats:
        """The centered cross-products of the columns with some combinations of them."""

    @property
    @abstractmethod
    def most_components(self) -> int:
        """The rank, if no variable is a combination of the others."""

    @abstractmethod
    def _squares(self) -> Floats: ...

    @abstractmethod
    def covariance(self, rows: Selection = ALL, columns: Selection = ALL) -> Floats: ...

    @abstractmethod
    def select(self, columns: Selection) -> Self: ...

    @abstractmethod
    def square(self, scale: Floats) -> Floats:
        """The smallest symmetric matrix with the eigenvalues of the scaled covariance matrix."""

    @abstractmethod
    def axes(self, scale: Floats, values: Floats, vectors: Floats) -> Floats:
        """Non-null eigenvectors of `square`, as unit vectors over the variables."""


@dataclass(frozen=True)
class CrossProducts(Moments):
    """Moments as a p × p matrix. Those of two sets of rows add."""

    scatter: Floats

    @classmethod
    def of(cls, values: Floats, weights: Floats | None = None, counted: bool = False) -> Self:
        """`counted` says that the weights are frequencies."""
        n_rows, p = values.shape
        if n_rows == 0:
            return cls(0.0, 0.0, np.zeros(p), np.zeros(p), np.zeros((p, p)))
        parts = (
            CenteredRows.of(values[rows], None if weights is None else weights[rows], counted)
            for rows in _chunks(n_rows, p)
        )
        return reduce(operator.add, map(cls._from_rows, parts))

    @classmethod
    def _from_rows(cls, rows: "CenteredRows") -> Self:
        scatter = rows.shifted.T @ rows.shifted
        if (rows.mass * rows.offset**2 > EPSILON * scatter.diagonal()).any():  # or it is rounding
            scatter -= rows.mass * np.outer(rows.offset, rows.offset)
        return cls(rows.mass, rows.squared_mass, rows.anchor, rows.offset, scatter)

    @classmethod
    def from_covariance(cls, covariance: Floats, n: float) -> Self:
        zeros = np.zeros(len(covariance))
        return cls(n, n, zeros, zeros, covariance * (n - 1))

    def __add__(self, other: Self) -> Self:
        if not (self.mass and other.mass):
            return self if self.mass else other
        mass = self.mass + other.mass
        gap = self.gap_to(other)
        scatter = np.outer(gap, gap * (self.mass * other.mass / mass))
        scatter += self.scatter
        scatter += other.scatter
        offset = self.offset + gap * (other.mass / mass)
        squared_mass = self.squared_mass + other.squared_mass
        return replace(self, mass=mass, squared_mass=squared_mass, offset=offset, scatter=scatter)

    @property
    def most_components(self) -> int:
        return len(self.scatter)

    def _squares(self) -> Floats:
        return np.diag(self.scatter)

    def covariance(self, rows: Selection = ALL, columns: Selection = ALL) -> Floats:
        return self.scatter[rows][:, columns] / self.divisor

    def scatter_times(self, combinations: Floats) -> Floats:
        return self.scatter @ combinations

    def select(self, columns: Selection) -> Self:
        scatter = self.scatter[columns][:, columns]
        return replace(
            self, anchor=self.anchor[columns], offset=self.offset[columns], scatter=scatter
        )

    def square(self, scale: Floats) -> Floats:
        return self.scatter / np.outer(scale, scale * self.divisor)

    def axes(self, scale: Floats, values: Floats, vectors: Floats) -> Floats:
        return vectors


@dataclass(frozen=True)
class CenteredRows(Moments):
    """Moments as the rows themselves, which is smaller when variables outnumber rows."""

    shifted: Floats  # the rows less the anchor, times the roots of their weights
    roots: Floats

    @classmethod
    def of(cls, values: Floats, weights: Floats | None = None, counted: bool = False) -> Self:
        masses = np.ones(len(values)) if weights is None else weights
        mass = float(masses.sum())
        anchor = column_sums(masses, values) / mass
        shifted = values - anchor
        offset = column_sums(masses, shifted) / mass
        roots = np.sqrt(masses)
        if weights is not None:
            shifted *= roots[:, None]
        squared_mass = mass if counted else float(masses @ masses)
        return cls(mass, squared_mass, anchor, offset, shifted, roots)

    @property
    def most_components(self) -> int:
        return min(len(self.shifted) - 1, len(self.anchor))

    def _centered(self, columns: Selection) -> Floats:
        return self.shifted[:, columns] - np.outer(self.roots, self.offset[columns])

    def _squares(self) -> Floats:
        return np.einsum("ij,ij->j", self.shifted, self.shifted) - self.mass * self.offset**2

    def covariance(self, rows: Selection = ALL, columns: Selection = ALL) -> Floats:
        return self._centered(rows).T @ self._centered(columns) / self.divisor

    def scatter_times(self, combinations: Floats) -> Floats:
        rows = self._centered(ALL)
        return rows.T @ (rows @ combinations)

    def select(self, columns: Selection) -> Self:
        shifted = self.shifted[:, columns]
        return replace(
            self, anchor=self.anchor[columns], offset=self.offset[columns], shifted=shifted
        )

    def square(self, scale: Floats) -> Floats:
        def products(columns: slice) -> Floats:
            scaled = self.shifted[:, columns] / scale[columns]
            return scaled @ scaled.T

        n_rows = len(self.shifted)
        gram = reduce(operator.add, mapped(products, _chunks(len(scale), n_rows)))
        # Take out the offset, which the shifted rows still hold.
        unit = self.roots / np.sqrt(self.mass)
        gram -= np.outer(gram @ unit, unit)
        gram -= np.outer(unit, unit @ gram)
        return gram / self.divisor

    def axes(self, scale: Floats, values: Floats, vectors: Floats) -> Floats:
        axes = np.ascontiguousarray((vectors / np.sqrt(values * self.divisor)).T) @ self.shifted
        axes /= scale
        return axes.T


def _chunks(length: int, width: int) -> list[slice]:
    step = max(CHUNK_CELLS // width, 4 * width)
    return [slice(start, start + step) for start in range(0, length, step)]


def is_wide(data: Dataset) -> bool:
    return len(data.variables) > data.n_rows


def is_counted(data: Dataset) -> bool:
    return data.weighting is not None and data.weighting.kind == "frequency"


def count_units(data: Dataset, moments: Moments) -> int:
    """The rows, each counted as often as its frequency says."""
    return round(moments.mass) if is_counted(data) else data.n_rows


def accumulate(data: Dataset, columns: ColumnsOf = variables_of) -> Moments:
    """The moments of all rows, in one pass."""
    counted, p = is_counted(data), len(data.variables)
    if min(data.n_rows, p) > MOST_COMPONENTS:
        raise InputError(
            f"The table has {data.n_rows:,} rows and {p:,} variables. One of the two must be at "
            f"most {MOST_COMPONENTS:,}."
        )
    if is_wide(data):
        rows = data.rows.whole()
        return CenteredRows.of(columns(rows), rows.weights, counted)
    return gather(data, lambda block: CrossProducts.of(columns(block), block.weights, counted))


def in_range(sizes: Floats) -> Mask:
    """Whether fourth powers of these sizes stay within the range of floating point."""
    return (sizes > 1e-70) & (sizes < 1e70)


def refuse_extremes(data: Dataset, columns: Ints) -> None:
    for index in columns:
        raise InputError(
            f'The values of "{data.variables[index].name}" are too large, or differ too little, '
            "to compute with. Rescale the column, or exclude it."
        )


def screened(data: Dataset, columns: ColumnsOf = variables_of) -> tuple[Moments, Ints]:
    """The moments of all rows, and the columns that are constant or out of range."""
    with np.errstate(over="ignore", invalid="ignore"):
        moments = accumulate(data, columns)
        if moments.n < 2:
            raise InputError("Nearly all of the weight lies on one row, which cannot vary.")
        return moments, np.flatnonzero(moments.constant | ~in_range(moments.sd))
