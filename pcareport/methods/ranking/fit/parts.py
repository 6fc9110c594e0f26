"""A score in parts that add up: by theme where there are themes, and else by variable."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.methods.ranking.fit.index import Index


@dataclass(frozen=True)
class Parts:
    index: Index
    columns: list[Ints]  # of each part
    themes: list[str | None]  # None for a part that is one variable

    @classmethod
    def by_variable(cls, index: Index) -> Self:
        return cls(index, index.columns, [None] * len(index.columns))

    @classmethod
    def by_theme(cls, index: Index) -> Self:
        """A variable without a theme stands for itself."""
        variables = index.pca.variables
        alone = [own for own in index.columns if variables[own[0]].theme not in index.themes]
        return cls(index, [*index.themes.values(), *alone], [*index.themes, *[None] * len(alone)])

    def summed(self, values: Floats) -> Floats:
        """Along the last axis, which is that of the variables."""
        starts = np.cumsum([0, *map(len, self.columns[:-1])])
        return np.add.reduceat(values[..., np.concatenate(self.columns)], starts, axis=-1)

    def of(self, rows: Ints | slice) -> Floats:
        return self.summed(self.index.contributions(rows))
