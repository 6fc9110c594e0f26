"""Inference for a matrix that is no plain sum over the rows. It all rests on the jackknife."""

import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, reduce

import numpy as np
from numpy.random import Generator

from pcareport.arrays import Floats, Ints
from pcareport.core import groups
from pcareport.core.decomposition import scale_of
from pcareport.core.inference import chance, intervals, multiplicity
from pcareport.core.inference.outcomes import Reason, Statistic
from pcareport.core.inference.robust import FEWEST_TESTED_GROUPS
from pcareport.core.inference.suite import Inference
from pcareport.core.inference.units import GroupTerms
from pcareport.core.moments import CrossProducts, Moments

STRETCHES = 30  # of serial rows, for the tests

# Each group's moments, such that those of the other groups add up to a refit without it.
Refit = Callable[[groups.Grouping], list[CrossProducts]]


@dataclass(frozen=True, kw_only=True)
class RefitInference(Inference):
    refit: Refit
    _parts: dict[groups.Grouping, list[CrossProducts]] = field(default_factory=dict)

    def parts(self, grouping: groups.Grouping) -> list[CrossProducts]:
        if grouping not in self._parts:
            self._parts[grouping] = self.refit(grouping)
        return self._parts[grouping]

    @cached_property
    def replicates(self) -> intervals.Jackknife:
        remainders = groups.complements(self.parts(self.grouping))
        return intervals.Jackknife.of(self.decomposition, remainders, self.scale, self.alpha)

    def _square(self, moments: Moments) -> Floats:
        return moments.square(scale_of(moments, self.scale))

    @cached_property
    def _pulls(self) -> tuple[Floats, Floats]:
        """How far each group pulls the matrix from the estimate, and its share of the rows."""
        serial = self.dependence.kind == "serial"
        parts = self.parts(
            groups.consecutive(self.rows.data, STRETCHES) if serial else self.grouping
        )
        shares = np.array([part.mass for part in parts]) / self.moments.mass
        refits = np.array(list(map(self._square, groups.complements(parts))))
        pulls = (self._square(self.moments) - refits) * (1 - shares)[:, None, None]
        return pulls - shares[:, None, None] * pulls.sum(axis=0), shares

    def _terms(self, entries: Callable[[Floats], Floats]) -> GroupTerms:
        """What each group adds to some `entries`, which are linear in a stack of matrices."""
        pulls, shares = self._pulls
        return GroupTerms(
            entries(pulls) + shares[:, None] * entries(self._square(self.moments)[None]), shares
        )

    def _tied(self, block: range) -> Statistic | Reason:
        if self.dependence.trending:
            return "trending"
        if len(block) > multiplicity.LARGEST_BLOCK:
            return "large-block"
        if len(self._pulls[1]) < FEWEST_TESTED_GROUPS:
            return "few-clusters" if self.dependence.kind == "clustered" else "few-units"
        axes, size = self.decomposition.vectors[:, block], self.decomposition.values[block].mean()

        def traceless(matrices: Floats) -> Floats:
            within = axes.T @ matrices @ axes / size
            within -= np.einsum("gii,jk->gjk", within, np.eye(len(block))) / len(block)
            return within.reshape(len(matrices), -1)

        terms = self._terms(traceless)
        if (effective := self.dependence.effective_periods) is None:
            return terms.sign_flip(self.alpha)
        if effective <= 1 + block.start:
            return "short-series"
        return multiplicity.serial(terms, block, effective, self.alpha)

    def _refitted_chance(self, owners: Ints) -> Floats:
        """Thresholds from matrices in which each variable's pulls take a random sign in each
        group. `owners` gives each column's variable."""
        same = owners[:, None] == owners
        own, (pulls, shares) = self._square(self.moments) * same, self._pulls
        pulls = pulls * ~same / np.sqrt(1 - shares)[:, None, None]

        def draws(random: Generator, count: int) -> Floats:
            signs = random.choice([-1.0, 1.0], (len(pulls), count, len(owners)))[..., owners]
            terms = (
                s[:, :, None] * s[:, None] * pull for s, pull in zip(signs, pulls, strict=True)
            )
            return reduce(operator.add, terms, own)

        return chance.thresholds(draws, self.decomposition, self.moments.n, own.size)
