"""Every test and interval of one decomposition, each computed on first use."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from pcareport.arrays import Floats
from pcareport.core import groups
from pcareport.core.decomposition import Decomposition, Scale, decompose, standardizes
from pcareport.core.inference import chance, diagonality, intervals, multiplicity
from pcareport.core.inference.dependence import Dependence, diagnose
from pcareport.core.inference.outcomes import Limits, Outcome, Reason, Statistic
from pcareport.core.inference.relations import ROUNDED, Relation, find_relations
from pcareport.core.inference.robust import ROBUST_TESTS, RobustTests
from pcareport.core.inference.series import leading_rows
from pcareport.core.inference.verdict import Verdict
from pcareport.core.moments import CrossProducts, Moments, is_wide
from pcareport.core.passes import Job, SecondPass, Standardized

FEWEST_UNITS = 4
FEW_PERIODS = 150  # too few to tell whether the swings come in spells
MOST_ROUNDED = 300  # variables, among which sums of rounded figures are sought


@dataclass(frozen=True)
class Inference:
    """The textbook and the robust forms, for moments that come straight from the rows."""

    moments: Moments
    decomposition: Decomposition
    scale: Scale
    kept: Callable[[], int]  # a rule for it may ask what chance gives
    alpha: float
    second_pass: Callable[[], SecondPass]
    _tested: dict[range, Outcome] = field(default_factory=dict)
    descriptive: ClassVar[bool] = False  # whether there is no test or interval at all
    anderson: ClassVar[bool] = True  # whether his intervals hold for independent, normal rows

    @cached_property
    def rows(self) -> SecondPass:
        return self.second_pass()

    @property
    def _n_rows(self) -> int:
        return self.rows.data.n_rows

    @property
    def jobs(self) -> list[Job]:
        """All that a report will ask of the second pass."""
        data = self.rows.data
        ways = [] if is_wide(data) or groups.in_one_piece(data) else self.groupings
        return [*self._robust.jobs, self._usual_ties_job, *map(self._robust.parts_job, ways)]

    @cached_property
    def dependence(self) -> Dependence:
        return diagnose(self.rows.data, self.moments, self.decomposition)

    @cached_property
    def _robust(self) -> RobustTests:
        fit = self.moments, self.decomposition, self.scale is True, self.dependence, self.alpha
        return ROBUST_TESTS[self.dependence.kind](self.rows, *fit, np.arange(len(self.moments.sd)))

    @cached_property
    def normalized(self) -> Decomposition:
        return self.decomposition if self.scale is True else decompose(self.moments, True)

    # Is there anything to analyse?

    @property
    def singularity(self) -> Reason | None:
        """Why the correlation matrix has no useful determinant or inverse."""
        p = len(self.decomposition.scale)
        if min(self.moments.n, self._n_rows) <= p:
            return "wide"
        return "singular" if self.decomposition.rank < p else None

    @property
    def dependencies(self) -> list[list[int]]:
        """Of a singular matrix. Without rows, its axes stand in for them."""
        found = self.relations or find_relations(self.moments, self.normalized.vectors.T)
        return [each.members for each in found]

    @cached_property
    def adequacy(self) -> diagonality.Adequacy | None:
        return None if self.singularity else diagonality.adequacy(self.normalized)

    @cached_property
    def relations(self) -> list[Relation]:
        """Those that hold by construction, which the Wilks test leaves out."""
        values, p = self.normalized.values, len(self.decomposition.scale)
        rounded = values[-1] < ROUNDED and p <= MOST_ROUNDED
        if self.singularity == "singular" or (rounded and not self.singularity):
            return find_relations(self.moments, leading_rows(self.rows.data).rows.whole().values)
        return []

    @cached_property
    def verdict(self) -> Verdict | None:
        """The source of the two tests, unless `singularity` stands in the way."""
        testable = self.singularity in (None, "singular")
        return Verdict(self._robust, self.relations) if testable else None

    @property
    def inconclusive(self) -> bool:
        return bool(self.verdict and self.verdict.inconclusive)

    @cached_property
    def wilks(self) -> Outcome:
        return self._determinant_test(diagonality.WILKS)

    @cached_property
    def diagonality(self) -> Outcome:
        return self._determinant_test(diagonality.BARTLETT)

    def _determinant_test(self, correction: int) -> Outcome:
        if self.verdict:
            return self.verdict.outcome(correction)
        return Outcome(self.alpha, reason=self.singularity)

    def dimensions(self, above_chance: Callable[[], int]) -> int | None:
        """So many components beat parallel analysis. They count only if the variables are related
        by more than construction, and finding none means nothing on thin evidence."""
        if self.wilks.rejected is False:
            return None if self.inconclusive else 0
        return above_chance() or (None if self.verdict and self.verdict.thin else 0)

    def by_chance(self) -> Floats:
        """Thresholds for the eigenvalues. Those of normal data are a floor, because a sample of
        skewed variables seldom shows how large a correlation they can give."""
        return np.maximum(self._robust.by_chance(), self._normal_chance())

    def _normal_chance(self) -> Floats:
        return chance.normal_thresholds(self.decomposition, self.moments.n, self.scale is True)

    # Intervals

    @cached_property
    def textbook_limits(self) -> Limits:
        return intervals.anderson(self.decomposition.values, self.moments.n, self.alpha)

    @property
    def grouping(self) -> groups.Grouping:
        return self._robust.grouping

    @property
    def groupings(self) -> list[groups.Grouping]:
        """The jackknife's ways: one, or for a panel also that by period."""
        return [self.grouping, *filter(None, [self._robust.stretches])]

    def parts(self, grouping: groups.Grouping) -> list[CrossProducts]:
        """Each group's moments. Those of the other groups add up to a refit without it."""
        return self._robust.parts(grouping)

    def remainders(self, grouping: groups.Grouping) -> Iterator[Moments]:
        return groups.leave_each_out(self.rows.data, grouping, known=lambda: self.parts(grouping))

    @cached_property
    def replicates(self) -> intervals.Jackknife:
        ways, units = map(self.remainders, self.groupings), self._robust.grouping.count
        return intervals.Jackknife.of(self.decomposition, ways, units, self.scale, self.alpha)

    @property
    def no_intervals(self) -> Reason | None:
        data = self.rows.data
        if self.dependence.trending:
            return "trending"
        if min(self.grouping.count, self.moments.n) < FEWEST_UNITS:
            return "few-clusters" if self.dependence.kind == "clustered" else "few-units"
        if standardizes(self.scale):
            return "fragile-column" if len(self.replicates.fragile) else None
        in_time = self.dependence.kind == "serial" or (data.time and not data.cluster)
        return "few-spells" if in_time and data.n_rows < FEW_PERIODS else None

    @property
    def jackknife(self) -> intervals.Jackknife | None:
        """The source of the robust intervals, unless `no_intervals` stands in the way."""
        return None if self.no_intervals else self.replicates

    @cached_property
    def _single_limits(self) -> Limits:
        """For a second look at a pair. A few stretches of time err apart from the test, so the
        two looks would add up their false alarms unless this one were stricter."""
        in_time = self.dependence.kind == "serial" or self._robust.stretches
        return self.replicates.eigenvalues(alpha=self.alpha / (5 if in_time else 1))

    @cached_property
    def _close(self) -> list[range]:
        """Runs of eigenvalues that are not shown to differ from their neighbours."""
        pairs = (range(i, i + 2) for i in range(self.decomposition.rank - 1))
        return intervals.runs(
            [not (self.distinct(p) if p in self._usual_blocks else self._apart(p)) for p in pairs]
        )

    @cached_property
    def ties(self) -> list[range]:
        """The blocks of eigenvalues that share one interval."""
        found = self.jackknife
        return [block for run in self._close for block in found.blocks(run)] if found else []

    @cached_property
    def limits(self) -> Limits | None:
        """For the eigenvalues, as a report prints them."""
        found = self.jackknife
        return intervals.shared(found.eigenvalues(self._close), self.ties) if found else None

    @property
    def eigenvalue_limits(self) -> dict[str, Limits]:
        """For exports: "robust", "textbook", both or neither."""
        found = {"robust": self.limits} if self.jackknife and self.limits else {}
        holds = self.anderson and not self.dependence.trending
        return found | {"textbook": self.textbook_limits} if holds else found

    @cached_property
    def share_limits(self) -> Limits | None:
        """For the cumulative shares. Wide data carry too little of them over to new rows."""
        if not self.jackknife or self.singularity == "wide":
            return None
        return self.jackknife.cumulative_shares(self._close)

    # Multiplicity

    @cached_property
    def default_blocks(self) -> list[range]:
        values = self.decomposition.values
        return multiplicity.blocks_to_test(values, self.textbook_limits, self.kept())

    @cached_property
    def _usual_blocks(self) -> list[range]:
        """Those that are tested in the report's one pass: the leading pairs too."""
        leading = range(min(multiplicity.MOST_PAIRS, self.decomposition.rank - 1))
        blocks = dict.fromkeys([*self.default_blocks, *(range(i, i + 2) for i in leading)])
        return [block for block in blocks if len(block) <= multiplicity.LARGEST_BLOCK]

    @cached_property
    def _usual_ties_job(self) -> Callable[[Standardized], dict[range, Any]]:
        return self._robust.ties_job([] if self.dependence.trending else self._usual_blocks)

    def multiplicity(self, block: range) -> Outcome:
        if block not in self._tested:
            self._tested[block] = self._multiplicity_test(block)
        return self._tested[block]

    def distinct(self, pair: range) -> bool | None:
        """Whether two neighbours differ. One large row leaves the test without power, so robust
        intervals that do not overlap settle it too."""
        rejected = self.multiplicity(pair).rejected
        if rejected is not False or not self.jackknife:
            return rejected
        return self._apart(pair)

    def _apart(self, pair: range) -> bool:
        return bool(self._single_limits.lower[pair[0]] > self._single_limits.upper[pair[1]])

    def _multiplicity_test(self, block: range) -> Outcome:
        n, values = self.moments.n, self.decomposition.values
        trailing = block.stop == len(values)
        if trailing and self.singularity == "wide":
            return Outcome(self.alpha, reason="wide")
        textbook = multiplicity.textbook(values, block, n, trailing, self.alpha)
        if self.dependence.trending:
            return Outcome(self.alpha, textbook, reason="trending")
        return Outcome.of(self.alpha, textbook, self._tied(block))

    def _tied(self, block: range) -> Statistic | Reason:
        if len(block) > multiplicity.LARGEST_BLOCK:
            return "large-block"
        usual = block in self._usual_blocks
        job = self._usual_ties_job if usual else self._robust.ties_job([block])
        return self._robust.tied(block, self.rows.result(job)[block])


@dataclass(frozen=True, kw_only=True)
class NoInference(Inference):
    """For an estimate that only describes the data, with no test or interval."""

    reason: Reason
    descriptive, anderson = True, False

    @property
    def jobs(self) -> list[Job]:
        return []

    def by_chance(self) -> Floats:
        return self._normal_chance()

    @property
    def singularity(self) -> Reason:
        return self.reason

    @property
    def no_intervals(self) -> Reason:
        return self.reason

    @property
    def textbook_limits(self) -> Limits:
        unknown = np.full(self.decomposition.rank, np.nan)
        return Limits(unknown, unknown)

    def multiplicity(self, block: range) -> Outcome:
        return Outcome(self.alpha, reason=self.reason)


class TextbookInference(Inference):
    """For a matrix without its rows, which the robust forms would need."""

    dependence = Dependence()
    no_intervals: Reason = "matrix"
    verdict = None

    @cached_property
    def relations(self) -> list[Relation]:
        return []

    def _determinant_test(self, correction: int) -> Outcome:
        if self.singularity:
            return Outcome(self.alpha, reason=self.singularity)
        values, n = self.normalized.values, self.moments.n
        w, sets = -float(np.log(values).sum()), np.arange(len(values))
        textbook = diagonality.textbook(w, n, sets, correction, self.alpha)
        return Outcome.of(self.alpha, textbook, "matrix")

    @cached_property
    def ties(self) -> list[range]:
        limits = self.textbook_limits
        return intervals.runs((limits.lower[:-1] <= limits.upper[1:]).tolist())

    @cached_property
    def limits(self) -> Limits:
        return intervals.shared(self.textbook_limits, self.ties)

    @property
    def _n_rows(self) -> int:
        return round(self.moments.n)

    def by_chance(self) -> Floats:
        return self._normal_chance()

    def _tied(self, block: range) -> Reason:
        return "matrix"
