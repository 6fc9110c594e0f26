"""Inference for a matrix that is no plain sum over the rows. It all rests on the jackknife."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial, reduce

import numpy as np
from numpy.random import Generator

from pcareport.arrays import Floats, Ints
from pcareport.core import groups
from pcareport.core.decomposition import decompose, scale_of
from pcareport.core.inference import chance, multiplicity
from pcareport.core.inference.outcomes import Outcome, Reason, Statistic
from pcareport.core.inference.relations import Relation
from pcareport.core.inference.robust import FEWEST_TESTED_GROUPS
from pcareport.core.inference.suite import Inference
from pcareport.core.inference.units import GroupTerms
from pcareport.core.inference.verdict import Verdict
from pcareport.core.moments import CrossProducts, Moments, accumulate
from pcareport.core.passes import SecondPass
from pcareport.data.model import Block, Dataset

STRETCHES = 30  # of serial rows, for the tests
MOST_REFITS = 20  # where each is costly

# How far each group pulls the matrix from the estimate, and its share of the rows.
Pulls = tuple[Floats, Floats]
# Each group's moments, such that those of the other groups add up to a refit without it.
Refit = Callable[[groups.Grouping], list[CrossProducts]]


@dataclass(frozen=True, kw_only=True)
class RefitInference(Inference):
    anderson = False
    refit: Refit
    costly: bool = False
    stand_in: Callable[[], Dataset] | None = None  # rows that are unrelated if the variables are
    _parts: dict[groups.Grouping, list[CrossProducts]] = field(default_factory=dict)

    def parts(self, grouping: groups.Grouping) -> list[CrossProducts]:
        if grouping not in self._parts:
            self._parts[grouping] = self.refit(grouping)
        return self._parts[grouping]

    def remainders(self, grouping: groups.Grouping) -> Iterator[Moments]:
        return groups.complements(self.parts(grouping))

    @cached_property
    def grouping(self) -> groups.Grouping:
        fine = super().grouping
        if not self.costly or fine.count <= 1.5 * MOST_REFITS:
            return fine
        count = -(-fine.count // -(-fine.count // MOST_REFITS))

        def assign(block: Block) -> groups.Assignment:
            found = fine.assign(block)
            common = None if found.common is None else found.common * fine.count / count
            return replace(found, groups=found.groups % count, common=common)

        return groups.Grouping(count, assign)

    @cached_property
    def _plain(self) -> Inference:
        assert self.stand_in
        data = self.stand_in()
        moments = accumulate(data)
        rows = partial(SecondPass, data, moments.mean, moments.sd)
        return Inference(moments, decompose(moments, True), True, self.kept, self.alpha, rows)

    @cached_property
    def relations(self) -> list[Relation]:
        return self._plain.relations if self.stand_in else []

    @cached_property
    def verdict(self) -> Verdict | None:
        found = self._plain.verdict
        return found and replace(found, relations=self.relations)

    def _determinant_test(self, correction: int) -> Outcome:
        return self.verdict.outcome(correction) if self.verdict else self._plain.wilks

    def _square(self, moments: Moments) -> Floats:
        return moments.square(scale_of(moments, self.scale))

    @cached_property
    def _pulls(self) -> Pulls:
        serial = self.dependence.kind == "serial"
        return self._pulled(
            groups.consecutive(self.rows.data, STRETCHES) if serial else self.grouping
        )

    @cached_property
    def _period_pulls(self) -> list[Pulls]:
        return list(map(self._pulled, self.groupings[1:]))

    def _pulled(self, grouping: groups.Grouping) -> Pulls:
        shares = np.array([part.mass for part in self.parts(grouping)]) / self.moments.mass
        refits = np.array(list(map(self._square, self.remainders(grouping))))
        pulls = (self._square(self.moments) - refits) * (1 - shares)[:, None, None]
        return pulls - shares[:, None, None] * pulls.sum(axis=0), shares

    def _test_of(self, entries: Callable[[Floats], Floats]) -> Statistic:
        """Whether some `entries` are zero, if the groups are independent."""
        own = self._terms(entries, self._pulls)
        if self._period_pulls:
            return own.crossed(self._terms(entries, self._period_pulls[0]), self.alpha)
        return own.sign_flip(self.alpha)

    def _terms(self, entries: Callable[[Floats], Floats], pulled: Pulls) -> GroupTerms:
        """What each group adds to some `entries`, which are linear in a stack of matrices."""
        pulls, shares = pulled
        return GroupTerms(
            entries(pulls) + shares[:, None] * entries(self._square(self.moments)[None]), shares
        )

    def _tied(self, block: range) -> Statistic | Reason:
        if len(block) > multiplicity.LARGEST_BLOCK:
            return "large-block"
        if len(self._pulls[1]) < FEWEST_TESTED_GROUPS:
            return "few-clusters" if self.dependence.kind == "clustered" else "few-units"
        axes, size = self.decomposition.vectors[:, block], self.decomposition.values[block].mean()

        def traceless(matrices: Floats) -> Floats:
            within = axes.T @ matrices @ axes / size
            within -= np.einsum("gii,jk->gjk", within, np.eye(len(block))) / len(block)
            return within.reshape(len(matrices), -1)

        if (effective := self.dependence.effective_periods) is None:
            return self._test_of(traceless)
        if effective <= 1 + block.start:
            return "short-series"
        terms = self._terms(traceless, self._pulls)
        return multiplicity.serial(terms, block, effective, self.alpha)

    def by_chance(self) -> Floats:
        columns = np.arange(len(self.decomposition.scale))
        return np.maximum(self._normal_chance(), self._refitted_chance(columns))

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
