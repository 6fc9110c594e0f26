"""Every test and interval of one decomposition, each computed on first use."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from pcareport.analysis import groups
from pcareport.analysis.decomposition import Decomposition, Scale, decompose
from pcareport.analysis.inference import diagonality, intervals, multiplicity
from pcareport.analysis.inference.dependence import Dependence, diagnose, jackknife_groups
from pcareport.analysis.inference.multiplicity import UnitSums
from pcareport.analysis.inference.outcomes import Limits, Obstacle, Outcome
from pcareport.analysis.moments import CrossProducts, Moments, is_counted, is_wide
from pcareport.analysis.passes import Job, SecondPass, Standardized
from pcareport.arrays import Floats

FEWEST_UNITS = 4


@dataclass(frozen=True)
class Units:
    """Turns weights into each row's mass, on a scale where the masses sum to n, and its count."""

    counted: bool
    mass_per_weight: float

    def __call__(self, rows: Standardized) -> tuple[Floats, Floats]:
        ones = np.ones(len(rows.block))
        return (ones, rows.weights) if self.counted else (rows.weights * self.mass_per_weight, ones)


@dataclass(frozen=True)
class Inference:
    moments: Moments
    decomposition: Decomposition
    scale: Scale
    kept: int
    alpha: float
    rows: SecondPass | None  # None for a matrix alone
    _tested: dict[range, Outcome] = field(default_factory=dict)

    @property
    def jobs(self) -> list[Job]:
        """All that a report will ask of the second pass."""
        assert self.rows is not None
        grouped = [] if is_wide(self.rows.data) else [self._group_job]
        return [self._tails_job, self._default_blocks_job, *grouped]

    @cached_property
    def dependence(self) -> Dependence:
        return diagnose(self.rows.data, self.moments) if self.rows else Dependence()

    @cached_property
    def normalized(self) -> Decomposition:
        return self.decomposition if self.scale is True else decompose(self.moments, True)

    @cached_property
    def _units(self) -> Units:
        assert self.rows is not None
        return Units(is_counted(self.rows.data), self.moments.n / self.moments.mass)

    # Is there anything to analyse?

    @property
    def singularity(self) -> Obstacle | None:
        """Why the correlation matrix has no useful determinant or inverse."""
        p = len(self.decomposition.scale)
        if self.moments.n <= p or (self.rows and self.rows.data.n_rows <= p):
            return "wide"
        return "singular" if self.decomposition.rank < p else None

    @cached_property
    def dependencies(self) -> list[list[int]]:
        singular = self.singularity == "singular"
        return diagonality.exact_dependencies(self.normalized) if singular else []

    @cached_property
    def adequacy(self) -> diagonality.Adequacy | None:
        return None if self.singularity else diagonality.adequacy(self.normalized)

    @cached_property
    def _tails_job(self) -> Callable[[Standardized], float]:
        units = self._units

        def job(rows: Standardized) -> float:
            masses, counts = units(rows)
            return float(counts * masses**2 @ diagonality.paired_squares(rows))

        return job

    @cached_property
    def tail_inflation(self) -> float:
        """τ: how much more the correlations vary than they would for normal data."""
        assert self.rows is not None
        n = self.moments.n
        return n / (n - 1) ** 2 * self.rows.result(self._tails_job)

    @property
    def wilks(self) -> Outcome:
        return self._determinant_test(diagonality.WILKS)

    @property
    def diagonality(self) -> Outcome:
        return self._determinant_test(diagonality.BARTLETT)

    def _determinant_test(self, correction: int) -> Outcome:
        if self.singularity:
            return Outcome(self.alpha, obstacle=self.singularity)
        n, p = self.moments.n, self.normalized.rank
        w = -float(np.log(self.normalized.values).sum())
        textbook = diagonality.textbook(w, n, p, correction, self.alpha)
        if not self.rows:
            return Outcome(self.alpha, textbook, obstacle="matrix")
        robust = diagonality.robust(w, n - 1, p, self.tail_inflation, self.alpha)
        return Outcome(self.alpha, textbook, robust)

    # Intervals

    @cached_property
    def textbook_limits(self) -> Limits:
        return intervals.anderson(self.decomposition.values, self.moments.n, self.alpha)

    @cached_property
    def grouping(self) -> groups.Grouping:
        assert self.rows is not None
        return jackknife_groups(self.rows.data, self.moments, self.dependence)

    @cached_property
    def _group_job(self) -> Callable[[Standardized], list[CrossProducts]]:
        grouping, counted = self.grouping, self._units.counted
        return lambda rows: groups.group_moments(rows.block, grouping, counted)

    @cached_property
    def replicates(self) -> intervals.Jackknife:
        assert self.rows is not None
        remainders = (
            groups.leave_each_out(self.rows.data, self.grouping)
            if is_wide(self.rows.data)
            else groups.complements(self.rows.result(self._group_job))
        )
        return intervals.Jackknife.of(self.decomposition, remainders, self.scale, self.alpha)

    @property
    def interval_obstacle(self) -> Obstacle | None:
        if not self.rows:
            return "matrix"
        if self.dependence.trending:
            return "trending"
        if min(self.grouping.count, self.moments.n) < FEWEST_UNITS:
            return "few-units"
        return "fragile-column" if self.scale is True and len(self.replicates.fragile) else None

    @property
    def jackknife(self) -> intervals.Jackknife | None:
        """The source of the robust intervals, unless `interval_obstacle` stands in the way."""
        return None if self.interval_obstacle else self.replicates

    # Multiplicity

    @cached_property
    def default_blocks(self) -> list[range]:
        values = self.decomposition.values
        return multiplicity.blocks_to_test(values, self.textbook_limits, self.kept)

    def _blocks_job(
        self, blocks: Sequence[range]
    ) -> Callable[[Standardized], dict[range, UnitSums]]:
        small = [block for block in blocks if len(block) <= multiplicity.LARGEST_BLOCK]
        departures = multiplicity.Departures(self.decomposition, small, self.scale is True)
        units = self._units

        def job(rows: Standardized) -> dict[range, UnitSums]:
            masses, counts = units(rows)
            sums = (UnitSums.of(g * masses[:, None], counts) for g in departures(rows))
            return dict(zip(small, sums, strict=True))

        return job

    @cached_property
    def _default_blocks_job(self) -> Callable[[Standardized], dict[range, UnitSums]]:
        return self._blocks_job(self.default_blocks)

    def multiplicity(self, block: range) -> Outcome:
        if block not in self._tested:
            self._tested[block] = self._multiplicity_test(block)
        return self._tested[block]

    def _multiplicity_test(self, block: range) -> Outcome:
        n, values = self.moments.n, self.decomposition.values
        trailing = block.stop == len(values)
        if trailing and self.singularity == "wide":
            return Outcome(self.alpha, obstacle="wide")
        textbook = multiplicity.textbook(values, block, n, trailing, self.alpha)
        if not self.rows:
            return Outcome(self.alpha, textbook, obstacle="matrix")
        if len(block) > multiplicity.LARGEST_BLOCK:
            return Outcome(self.alpha, textbook, obstacle="large-block")
        usual = block in self.default_blocks
        sums = self.rows.result(self._default_blocks_job if usual else self._blocks_job([block]))
        return Outcome(self.alpha, textbook, multiplicity.robust(sums[block], block, n, self.alpha))

    @cached_property
    def ties(self) -> list[range]:
        """Runs of leading eigenvalues in which no neighbours are shown to be distinct."""
        runs: list[range] = []
        for pair in sorted(self.default_blocks, key=lambda block: block.start):
            if (
                len(pair) == 2
                and pair.start < self.kept
                and self.multiplicity(pair).rejected is False
            ):
                joined = runs and runs[-1].stop == pair.start + 1
                runs.append(range(runs.pop().start if joined else pair.start, pair.stop))
        return runs
