"""The correlation matrix behind ordered answers and continuous variables, and its refits."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.core import groups, polychoric
from pcareport.core.inference.refitted import Refit
from pcareport.core.moments import CrossProducts, Moments
from pcareport.core.passes import weights_of
from pcareport.core.recoding import Recoding
from pcareport.data.model import Block

CELLS_AT_ONCE = 2**21


@dataclass(frozen=True, eq=False)
class Latent:
    rows: Block  # as they were given; a pair's table holds the rows that have both answers
    recoding: Recoding
    ordered: Ints  # the variables that are answers
    scored: Moments  # of the normal scores and the continuous variables

    def _tables(self, weights: Floats) -> Floats:
        levels = [self.recoding.values[j] for j in self.ordered]
        grid = np.full((len(levels), max(map(len, levels))), np.nan)
        for row, own in zip(grid, levels, strict=True):
            row[: len(own)] = own
        tables, used = np.zeros((grid.size, grid.size)), np.flatnonzero(weights)
        for rows in np.array_split(used, len(used) * grid.size // CELLS_AT_ONCE + 1):
            answers = self.rows.values[rows][:, self.ordered, None] == grid
            rooted = answers.reshape(len(rows), grid.size) * np.sqrt(weights[rows, None])
            tables += rooted.T @ rooted
        return tables.reshape(*grid.shape, *grid.shape)

    def _matrix(self, tables: Floats, scored: Moments, start: Floats | None = None) -> Floats:
        """Normal scores correlate with anything less than their latent variable does, by their
        standard deviation. That gives the polyserial correlations, and a start for the others."""
        sd, pairs = np.where(scored.constant, np.inf, scored.sd), np.ix_(self.ordered, self.ordered)
        sd[self.ordered] *= sd[self.ordered] * np.sqrt(scored.divisor / scored.mass)
        matrix = np.clip(scored.covariance() / np.outer(sd, sd), -1, 1)
        matrix[pairs] = polychoric.correlations(tables, (matrix if start is None else start)[pairs])
        np.fill_diagonal(matrix, 1)
        return matrix

    @cached_property
    def _whole(self) -> tuple[Floats, Floats]:
        tables = self._tables(weights_of(self.rows))
        return tables, self._matrix(tables, self.scored)

    @cached_property
    def moments(self) -> CrossProducts:
        """With the scores' own means and deviations, so that they are standardized as usual."""
        own = self.scored
        scatter = polychoric.made_valid(self._whole[1]) * np.outer(own.sd, own.sd * own.divisor)
        return CrossProducts(own.mass, own.squared_mass, own.anchor, own.offset, scatter)

    def parts(self, of_scores: Refit, grouping: groups.Grouping) -> list[CrossProducts]:
        """The groups' pseudo-values, which leave a refit when one is taken away."""
        (tables, matrix), whole, parts = self._whole, self.moments, of_scores(grouping)
        weights = groups.weights_by_group(self.rows, grouping)
        refits = (
            self._matrix(np.maximum(tables - self._tables(own), 0), others, matrix)
            for own, others in zip(weights, groups.complements(parts), strict=True)
        )
        shares = np.array([part.mass for part in parts])[:, None, None] / whole.mass
        pulls = (matrix - np.array(list(refits))) * (1 - shares)
        pulls -= shares * pulls.sum(axis=0)
        # A thin table hardly shows its own error, so a pair's thresholds cost degrees of freedom.
        pulls /= np.sqrt(max(1 - (2 * tables.shape[1] - 1) / whole.n, 0.5))
        scatters = shares * whole.scatter + pulls * np.outer(whole.sd, whole.sd * whole.divisor)
        return [
            replace(whole, mass=part.mass, squared_mass=part.squared_mass, scatter=scatter)
            for part, scatter in zip(parts, scatters, strict=True)
        ]
