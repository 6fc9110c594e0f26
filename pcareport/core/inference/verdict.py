"""Are the variables related at all? The Wilks and diagonality tests, on the columns that suit."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.core.decomposition import decompose
from pcareport.core.inference import diagonality
from pcareport.core.inference.dependence import FEW_CLUSTERS
from pcareport.core.inference.outcomes import Outcome, Reason, Statistic
from pcareport.core.inference.relations import FreeColumns, Relation
from pcareport.core.inference.robust import ClusteredTests, IndependentTests, RobustTests
from pcareport.core.inference.series import leading_rows, ranks_among
from pcareport.core.moments import accumulate
from pcareport.core.passes import SecondPass, stacked
from pcareport.data.model import Block
from pcareport.data.rows.blocks import ChangedRows


@dataclass(frozen=True)
class Verdict:
    given: RobustTests  # on the variables as they are
    relations: list[Relation]

    @cached_property
    def _free(self) -> RobustTests | None:
        """None if the relations leave too little to test."""
        if not self.relations:
            return self.given
        values = leading_rows(self.given.rows.data).rows.whole().values
        free = FreeColumns.of(self.relations, values)
        if len(set(free.sets)) < 2 or 2 * len(free.sets) < values.shape[1]:
            return None
        found = _changed(self.given, free, free.sets)
        return found if found.decomposition.rank == len(free.sets) else None

    @cached_property
    def ranked(self) -> bool:
        """Whether a few large rows leave so little evidence that the ranks are tested instead."""
        if isinstance(tests := self._free, IndependentTests):
            return diagonality.needs_ranks(tests.moments.n, tests.tail_inflation)
        if not isinstance(tests, ClusteredTests) or tests.dependence.tested_in_time:
            return False  # the tests in time choose for themselves
        values = stacked(leading_rows(tests.rows.data), lambda block: block.values)
        z = (values - tests.moments.mean) / tests.moments.sd
        inflation = diagonality.paired_squares(z * z, tests.sets).mean()
        return diagonality.needs_ranks(tests.grouping.count, inflation)

    @cached_property
    def tests(self) -> RobustTests | None:
        """Those that give the robust form."""
        if not (self._free and self.ranked):
            return self._free
        among = np.sort(leading_rows(self._free.rows.data).rows.whole().values, axis=0)
        found = _changed(self._free, partial(_ranked, among), self._free.sets)
        return found if found.decomposition.rank == among.shape[1] else self._free

    @cached_property
    def _robust(self) -> Statistic | Reason:
        return self.tests.uncorrelated() if self.tests else "singular"

    def outcome(self, correction: int) -> Outcome:
        tests, alpha = self._free, self.given.alpha
        if tests is None or tests.normalized_axes.rank < len(tests.sets):
            return Outcome(alpha, reason="singular")
        textbook = diagonality.textbook(tests.w, tests.moments.n, tests.sets, correction, alpha)
        return Outcome.of(alpha, textbook, self._robust)

    @property
    def thin(self) -> bool:
        """Whether the variables as they are hold too little evidence for silence to mean much."""
        return _is_thin(self.given)

    @property
    def inconclusive(self) -> bool:
        """Whether only the textbook test rejects, on too little evidence for the robust one to."""
        wilks = self.outcome(diagonality.WILKS)
        if wilks.rejected is not False or not wilks.textbook or not self.tests:
            return False
        weak = _is_thin(self.tests) and not self.tests.dependence.tested_in_time
        return weak and wilks.textbook.pvalue < wilks.alpha


def _is_thin(tests: RobustTests) -> bool:
    if tests.dependence.kind == "clustered" and (clusters := tests.rows.data.cluster):
        return len(clusters.levels) < FEW_CLUSTERS
    inflation = tests.tail_inflation if isinstance(tests, IndependentTests) else 1
    return tests.moments.n / inflation < diagonality.FEW_EFFECTIVE_ROWS


def _ranked(among: Floats, block: Block) -> Block:
    return replace(block, values=ranks_among(among, block.values))


def _changed(tests: RobustTests, change: Callable[[Block], Block], sets: Ints) -> RobustTests:
    """The same tests, on other columns of the same rows."""
    data = tests.rows.data
    data = replace(data, variables=data.variables[: len(sets)], rows=ChangedRows(data.rows, change))
    moments = accumulate(data)
    rows, axes = SecondPass(data, moments.mean, moments.sd), decompose(moments, True)
    return type(tests)(rows, moments, axes, True, tests.dependence, tests.alpha, sets)
