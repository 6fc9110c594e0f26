"""Inference for variables among which are categories. It concerns different variables only."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.categories import Folding
from pcareport.core.inference import chance, diagonality
from pcareport.core.inference.dependence import FEW_CLUSTERS
from pcareport.core.inference.outcomes import Outcome, Reason, Statistic
from pcareport.core.inference.refitted import RefitInference
from pcareport.core.inference.robust import FEWEST_TESTED_GROUPS


@dataclass(frozen=True, kw_only=True)
class MixedInference(RefitInference):
    folding: Folding
    adequacy = None
    verdict = None

    @property
    def singularity(self) -> None:
        """A category's levels always add up, and the tests need no inverse."""

    def _determinant_test(self, correction: int) -> Outcome:
        return Outcome.of(self.alpha, self._textbook(correction), self._uncorrelated)

    @property
    def inconclusive(self) -> bool:
        clusters = self.rows.data.cluster
        few = clusters is not None and len(clusters.levels) < FEW_CLUSTERS
        return few and self.wilks.rejected is False

    def _textbook(self, correction: int) -> Statistic:
        """Wilks's test that sets of columns are independent, without each category's first."""
        free = np.delete(np.arange(len(self.moments.sd)), self.folding.firsts[self.folding.split])
        matrix, sets = self.moments.correlation(free), self.folding.owners[free]
        w = diagonality.w_between(np.linalg.eigvalsh(matrix), lambda x: matrix[x][:, x], sets)
        return diagonality.textbook(w, self.moments.n, sets, correction, self.alpha)

    @cached_property
    def _uncorrelated(self) -> Statistic | Reason:
        if self.dependence.trending:
            return "trending"
        if len(self._pulls[1]) < FEWEST_TESTED_GROUPS:
            return "few-clusters" if self.dependence.kind == "clustered" else "few-units"
        between = self.folding.owners[:, None] < self.folding.owners
        return diagonality.as_chi2(self._test_of(lambda each: each[:, between]), self.alpha)

    def by_chance(self) -> Floats:
        ones = np.ones(self.folding.dimensions.sum())
        plain = replace(self.decomposition, scale=ones, spread=ones)
        floor = chance.normal_thresholds(plain, self.moments.n, True)
        return np.maximum(floor, self._refitted_chance(self.folding.owners))
