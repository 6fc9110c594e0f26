"""Categories among the columns: how their levels are scaled, and folded back into variables."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from pcareport.arrays import Floats, Ints, Mask
from pcareport.core.components import Components
from pcareport.core.moments import CrossProducts, Moments
from pcareport.data.model import Variable
from pcareport.data.roles.categories import by_variable

RARE_ROWS = 5
RARE_SHARES = 0.01, 0.05  # the least and the most that those rows may come to


@dataclass(frozen=True)
class Folding:
    """Which columns belong to which variable. Without categories, each is its own."""

    variables: tuple[Variable, ...]
    widths: Ints

    @classmethod
    def of(cls, columns: Sequence[Variable]) -> Self:
        if not any(column.category for column in columns):
            return cls(tuple(columns), np.ones(len(columns), np.int64))
        found = by_variable(columns)
        widths = np.array([len(levels) if levels else 1 for _, levels in found], np.int64)
        return cls(tuple(variable for variable, _ in found), widths)

    @cached_property
    def firsts(self) -> Ints:
        return np.cumsum(self.widths) - self.widths

    @cached_property
    def owners(self) -> Ints:
        """Each column's variable."""
        return np.repeat(np.arange(len(self.widths)), self.widths)

    @property
    def split(self) -> Mask:
        """The variables that have a column for each level."""
        return self.widths > 1

    @property
    def categorical(self) -> Mask:
        """Those, and the categories of Yes and No."""
        return np.array([each.category is not None for each in self.variables])

    @property
    def dimensions(self) -> Ints:
        """A category has one less than its levels."""
        return self.widths - self.split

    def members(self, variable: int) -> range:
        return range(self.firsts[variable], self.firsts[variable] + self.widths[variable])

    def sum(self, values: Floats) -> Floats:
        """Add up the rows of each variable's columns."""
        return np.add.reduceat(values, self.firsts)

    def lengths(self, values: Floats) -> Floats:
        """A category's rows become the root of their sum of squares. The others keep their sign."""
        found = values[self.firsts]
        found[self.split] = np.sqrt(self.sum(values**2)[self.split])
        return found

    def count(self, cells: Mask) -> Floats:
        """How many variables each row has these cells in."""
        return (cells[:, self.firsts] if self.split.any() else cells).sum(axis=1, dtype=float)

    def correlations(self, correlations: Floats, means: Floats) -> Floats:
        """From those of the columns with anything, a category's correlation ratio."""
        others = np.where(self.split[self.owners], np.clip(1 - means, 0, 1), 1)
        return self.lengths(correlations * np.sqrt(others)[:, None])

    def associations(self, moments: Moments) -> Floats:
        """Correlations; for a category, the correlation ratio or, with another, Cramér's V."""
        found = self.correlations(moments.correlation(), moments.mean)
        found = self.correlations(found.T, moments.mean)
        return found / np.sqrt(np.minimum.outer(self.dimensions, self.dimensions))

    def without_sums(self, moments: CrossProducts) -> CrossProducts:
        """A category's levels add up to 1, so that sum has no variance, even in an estimate."""
        levels = self.split[self.owners] / self.widths[self.owners]
        projection = np.eye(len(levels)) - (self.owners[:, None] == self.owners) * levels
        return replace(moments, scatter=projection @ moments.scatter @ projection)


@dataclass(frozen=True)
class FoldedComponents:
    """What components say of each variable. A category's figures have no sign."""

    loadings: Floats
    correlations: Floats
    communalities: Floats
    contributions: Floats
    shares: Floats
    variances: Floats

    @classmethod
    def of(cls, found: Components, folding: Folding) -> Self:
        others = np.where(folding.split[folding.owners], 1 - found.center, 1)
        return cls(
            folding.lengths(found.loadings),
            folding.correlations(found.correlations, found.center),
            folding.sum(found.communalities * others) / folding.dimensions,
            folding.sum(found.contributions),
            found.shares,
            found.variances,
        )


def mean_scores(correlations: Floats, shares: Floats) -> Floats:
    """Each level's mean z-score, from its column's correlations with the components."""
    return correlations * np.sqrt((1 - shares) / shares)[:, None]


@dataclass(frozen=True)
class MixedScale:
    """Numbers are divided by their deviation, and levels by the root of their share.

    A share counts as at least `rare`. Below that, a level's variance falls with its share, so
    a few rows with rare answers cannot make a component of their own.
    """

    folding: Folding
    rare: float

    @classmethod
    def of(cls, folding: Folding, n: float) -> Self:
        return cls(folding, float(np.clip(RARE_ROWS / n, *RARE_SHARES)))

    def __call__(self, moments: Moments) -> Floats:
        owners = self.folding.owners
        yes, no = (np.maximum(each, self.rare) for each in (moments.mean, 1 - moments.mean))
        squares = np.where(self.folding.split[owners], yes, yes * no / (yes + no))
        plain = np.where(moments.constant, np.inf, moments.sd)
        levels = np.sqrt(squares * moments.mass / moments.divisor)
        return np.where(self.folding.categorical[owners], levels, plain)
