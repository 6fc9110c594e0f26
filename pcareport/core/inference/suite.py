"""Every test and interval of one decomposition, each computed on first use."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from pcareport.arrays import Floats
from pcareport.core import groups
from pcareport.core.decomposition import Decomposition, Scale, decompose
from pcareport.core.inference import chance, diagonality, intervals, multiplicity, series
from pcareport.core.inference.dependence import Dependence, diagnose
from pcareport.core.inference.outcomes import Caveat, Limits, Outcome, Reason, Statistic
from pcareport.core.inference.robust import ROBUST_TESTS, IndependentTests, RobustTests
from pcareport.core.moments import Moments, is_wide
from pcareport.core.passes import Job, SecondPass, Standardized

FEWEST_UNITS = 4
HEAVY_SKEWNESS = 0.7
FEW_CLUSTERS, FEW_EFFECTIVE_ROWS = 20, 10  # below these the tests have little power
FEW_UNITS = 30
FEW_PERIODS = 100  # too few to tell whether the swings come in spells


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
        grouped: list[Job] = [] if is_wide(data) else [self._robust.group_job]
        ordered: list[Job] = [] if data.time or data.cluster else [series.OrderAutocorrelation.of]
        return [*self._robust.jobs, self._default_blocks_job, *grouped, *ordered]

    @cached_property
    def dependence(self) -> Dependence:
        return diagnose(self.rows.data, self.moments, self.decomposition)

    @cached_property
    def _robust(self) -> RobustTests:
        fit = self.moments, self.decomposition, self.scale is True
        return ROBUST_TESTS[self.dependence.kind](self.rows, *fit, self.dependence, self.alpha)

    @cached_property
    def shares_in_differences(self) -> Floats | None:
        """For trending levels: the shares that their changes give."""
        if not self.dependence.trending:
            return None
        return series.shares_in_differences(self.rows.data, self.scale)

    @property
    def order_autocorrelation(self) -> float | None:
        """For rows without dates or clusters: their median autocorrelation in the order given."""
        if self.rows.data.time or self.rows.data.cluster:
            return None
        return self.rows.result(series.OrderAutocorrelation.of).autocorrelation

    @cached_property
    def normalized(self) -> Decomposition:
        return self.decomposition if self.scale is True else decompose(self.moments, True)

    def _outcome(self, textbook: Statistic, robust: Statistic | Reason) -> Outcome:
        if isinstance(robust, str):
            return Outcome(self.alpha, textbook, reason=robust)
        return Outcome(self.alpha, textbook, robust)

    # Is there anything to analyse?

    @property
    def singularity(self) -> Reason | None:
        """Why the correlation matrix has no useful determinant or inverse."""
        p = len(self.decomposition.scale)
        if min(self.moments.n, self._n_rows) <= p:
            return "wide"
        return "singular" if self.decomposition.rank < p else None

    @cached_property
    def dependencies(self) -> list[list[int]]:
        singular = self.singularity == "singular"
        return diagonality.exact_dependencies(self.normalized) if singular else []

    @cached_property
    def adequacy(self) -> diagonality.Adequacy | None:
        return None if self.singularity else diagonality.adequacy(self.normalized)

    @property
    def tail_inflation(self) -> float | None:
        """τ, for independent rows: how much more the correlations vary than for normal data."""
        return self._robust.tail_inflation if isinstance(self._robust, IndependentTests) else None

    @property
    def inconclusive(self) -> bool:
        """Whether only the textbook test rejects, on too little evidence for the robust one to."""
        wilks = self.wilks
        if wilks.rejected is not False or not wilks.textbook or wilks.textbook.pvalue >= self.alpha:
            return False
        if self.dependence.kind == "clustered":
            return self.grouping.count < FEW_CLUSTERS
        return self.moments.n / (self.tail_inflation or 1) < FEW_EFFECTIVE_ROWS

    @property
    def wilks(self) -> Outcome:
        return self._determinant_test(diagonality.WILKS)

    @property
    def diagonality(self) -> Outcome:
        return self._determinant_test(diagonality.BARTLETT)

    def _determinant_test(self, correction: int) -> Outcome:
        if self.singularity:
            return Outcome(self.alpha, reason=self.singularity)
        n, p = self.moments.n, self.normalized.rank
        textbook = diagonality.textbook(self._w, n, p, correction, self.alpha)
        return self._outcome(textbook, self._uncorrelated)

    @property
    def _w(self) -> float:
        return -float(np.log(self.normalized.values).sum())

    @cached_property
    def _uncorrelated(self) -> Statistic | Reason:
        return self._robust.uncorrelated(self._w)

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

    @cached_property
    def replicates(self) -> intervals.Jackknife:
        rows, job = self.rows, self._robust.group_job
        remainders = groups.leave_each_out(rows.data, self.grouping, known=lambda: rows.result(job))
        return intervals.Jackknife.of(self.decomposition, remainders, self.scale, self.alpha)

    @property
    def no_intervals(self) -> Reason | None:
        if self.dependence.trending:
            return "trending"
        if min(self.grouping.count, self.moments.n) < FEWEST_UNITS:
            return "few-clusters" if self.dependence.kind == "clustered" else "few-units"
        return "fragile-column" if self.scale is True and len(self.replicates.fragile) else None

    @property
    def interval_caveat(self) -> Caveat | None:
        """Where simulated intervals cover too seldom, which those of a correlation do not."""
        if self.no_intervals or self.scale is True:
            return None
        if self.replicates.skewness > HEAVY_SKEWNESS:
            return "heavy-tails"
        data, dependence = self.rows.data, self.dependence
        if dependence.kind == "clustered":
            assert data.cluster is not None
            little = len(data.cluster.levels) < FEW_UNITS
        else:
            little = (dependence.effective_periods or self.moments.n) < FEW_UNITS
            little |= data.time is not None and data.n_rows < FEW_PERIODS
        return "little-data" if little else None

    @property
    def jackknife(self) -> intervals.Jackknife | None:
        """The source of the robust intervals, unless `interval_obstacle` stands in the way."""
        return None if self.no_intervals else self.replicates

    @property
    def eigenvalue_limits(self) -> dict[str, Limits]:
        """The intervals that may be reported: "robust", "textbook", both or neither."""
        found = {"robust": self.jackknife.eigenvalues()} if self.jackknife else {}
        return found if self.dependence.trending else found | {"textbook": self.textbook_limits}

    # Multiplicity

    @cached_property
    def default_blocks(self) -> list[range]:
        values = self.decomposition.values
        return multiplicity.blocks_to_test(values, self.textbook_limits, self.kept())

    @cached_property
    def _default_blocks_job(self) -> Callable[[Standardized], dict[range, Any]]:
        small = [block for block in self.default_blocks if len(block) <= multiplicity.LARGEST_BLOCK]
        return self._robust.ties_job([] if self.dependence.trending else small)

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
        limits = self.jackknife.eigenvalues()
        return bool(limits.lower[pair[0]] > limits.upper[pair[1]])

    def _multiplicity_test(self, block: range) -> Outcome:
        n, values = self.moments.n, self.decomposition.values
        trailing = block.stop == len(values)
        if trailing and self.singularity == "wide":
            return Outcome(self.alpha, reason="wide")
        textbook = multiplicity.textbook(values, block, n, trailing, self.alpha)
        return self._outcome(textbook, self._tied(block))

    def _tied(self, block: range) -> Statistic | Reason:
        if self.dependence.trending:
            return "trending"
        if len(block) > multiplicity.LARGEST_BLOCK:
            return "large-block"
        usual = block in self.default_blocks
        job = self._default_blocks_job if usual else self._robust.ties_job([block])
        return self._robust.tied(block, self.rows.result(job)[block])


@dataclass(frozen=True, kw_only=True)
class NoInference(Inference):
    """For an estimate that only describes the data, with no test or interval."""

    reason: Reason
    descriptive = True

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

    @property
    def eigenvalue_limits(self) -> dict[str, Limits]:
        return {}


class TextbookInference(Inference):
    """For a matrix without its rows, which the robust forms would need."""

    dependence = Dependence()
    order_autocorrelation = None
    no_intervals: Reason = "matrix"
    _uncorrelated: Reason = "matrix"

    @property
    def _n_rows(self) -> int:
        return round(self.moments.n)

    def by_chance(self) -> Floats:
        return self._normal_chance()

    def _tied(self, block: range) -> Reason:
        return "matrix"
