"""The robust tests, in one form for each way in which the rows can depend on one another."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.core import groups
from pcareport.core.decomposition import Decomposition
from pcareport.core.inference import chance, diagonality, multiplicity, series
from pcareport.core.inference.dependence import Dependence, jackknife_groups
from pcareport.core.inference.outcomes import Reason, Statistic
from pcareport.core.inference.units import GroupTerms, Units, UnitSums
from pcareport.core.moments import CrossProducts, Moments, is_counted, is_wide
from pcareport.core.passes import Job, SecondPass, Standardized

FEWEST_TESTED_GROUPS = 6  # fewer give no p-value below 0.05, whatever the data
MOST_STRETCHES = 1000
NEGLIGIBLE = 1e-7  # of a variable's standard deviation


@dataclass(frozen=True)
class RobustTests(ABC):
    """The robust Wilks and multiplicity tests, under one kind of dependence between rows."""

    rows: SecondPass
    moments: Moments
    decomposition: Decomposition
    normalized: bool
    dependence: Dependence
    alpha: float

    @abstractmethod
    def uncorrelated(self, w: float) -> Statistic | Reason:
        """The robust Wilks test; `w` is −ln det R."""

    @abstractmethod
    def tied(self, block: range, summary: Any) -> Statistic | Reason:
        """The robust multiplicity test, from what `ties_job` gathered about the block."""

    @abstractmethod
    def by_chance(self) -> Floats:
        """The eigenvalues that unrelated variables pass in 5% of such samples."""

    @abstractmethod
    def _summarizer(self) -> Callable[[Standardized, Floats, Floats], Any]:
        """Sums up the terms and leverages of a block of rows, wherever that block lives."""

    @property
    def jobs(self) -> list[Job]:
        """What `uncorrelated` asks of the second pass, beyond the jackknife's moments."""
        return []

    @cached_property
    def units(self) -> Units:
        return Units(is_counted(self.rows.data), self.moments.n / self.moments.mass)

    @cached_property
    def grouping(self) -> groups.Grouping:
        return jackknife_groups(self.rows.data, self.moments, self.dependence)

    @cached_property
    def group_job(self) -> Callable[[Standardized], list[CrossProducts]]:
        grouping, counted = self.grouping, self.units.counted
        return lambda rows: groups.group_moments(rows.block, grouping, counted)

    def ties_job(self, blocks: Sequence[range]) -> Callable[[Standardized], dict[range, Any]]:
        departures = multiplicity.Departures(self.decomposition, blocks, self.normalized)
        summarize = self._summarizer()
        return lambda rows: {
            block: summarize(rows, terms, reach)
            for block, (terms, reach) in zip(blocks, departures(rows), strict=True)
        }

    def _by_group(self, grouping: groups.Grouping) -> Callable[..., GroupTerms]:
        mass = self.moments.mass

        def summarize(rows: Standardized, terms: Floats, reach: Floats) -> GroupTerms:
            shares, members = rows.weights / mass, grouping.assign(rows.block).groups
            return GroupTerms.of(terms * shares[:, None], reach * shares, members, grouping.count)

        return summarize

    @cached_property
    def _whole(self) -> Standardized:
        """All the rows at once; dated rows are always in memory."""
        return Standardized(self.rows.data.rows.whole(), self.rows.mean, self.rows.sd)

    def _thresholds(self, *parts: chance.Tables) -> Floats:
        """Of tables that are sums of these parts."""
        rows, found = self._whole, self.decomposition
        draws = chance.of_tables(chance.weighted([*parts], rows.weights), found.spread)
        return chance.thresholds(draws, found, self.moments.n, rows.z.size)

    def _residual_test(
        self, residuals: Floats, weights: Floats, members: Ints, leverages: Floats
    ) -> Statistic | Reason:
        """Are residuals uncorrelated, if the groups that they are members of are independent?"""
        if residuals.shape[1] < 2:
            return "no-residual"
        parts = [
            CrossProducts.of(residuals[members == group], weights[members == group])
            for group in np.unique(members)
        ]
        if len(parts) < FEWEST_TESTED_GROUPS:
            return "few-units"
        masses = np.bincount(members, weights)
        mean_leverages = np.bincount(members, weights * leverages)[masses > 0] / masses[masses > 0]
        terms = diagonality.group_terms(parts)
        leverages = np.maximum(terms.leverages, mean_leverages)
        return diagonality.of_groups(replace(terms, leverages=leverages), self.alpha)


def _varying(residuals: Floats) -> Floats:
    return residuals[:, residuals.std(axis=0) > NEGLIGIBLE]


class IndependentTests(RobustTests):
    """Each row is a unit, or as many units as its frequency."""

    @property
    def jobs(self) -> list[Job]:
        return [self._tails_job]

    @cached_property
    def _tails_job(self) -> Callable[[Standardized], chance.LargestRows]:
        units, data = self.units, self.rows.data
        most = max(chance.FLIPPED_ROWS, data.n_rows + 1 if is_wide(data) else 0)
        return lambda rows: chance.LargestRows.of(rows.z, rows.squares, *units(rows), most)

    @property
    def tail_inflation(self) -> float:
        """τ: how much more the correlations vary than they would for normal data."""
        n = self.moments.n
        return n / (n - 1) ** 2 * self.rows.result(self._tails_job).paired

    def by_chance(self) -> Floats:
        largest, found = self.rows.result(self._tails_job), self.decomposition
        draws = chance.of_tables(largest.tables, found.spread)
        cells = 2 * largest.rows.size + min(len(found.scale), self.rows.data.n_rows) ** 2
        return chance.thresholds(draws, found, self.moments.n, cells)

    def uncorrelated(self, w: float) -> Statistic:
        p = len(self.moments.mean)
        return diagonality.robust(w, self.moments.n - 1, p, self.tail_inflation, self.alpha)

    def _summarizer(self) -> Callable[[Standardized, Floats, Floats], UnitSums]:
        units, n = self.units, self.moments.n

        def summarize(rows: Standardized, terms: Floats, reach: Floats) -> UnitSums:
            masses, counts = units(rows)
            return UnitSums.of(terms * masses[:, None], reach * masses / n, counts)

        return summarize

    def tied(self, block: range, summary: UnitSums) -> Statistic:
        return multiplicity.robust(summary, block, self.moments.n, self.alpha)


class ClusteredTests(RobustTests):
    """Each of the jackknife's groups of whole clusters is a unit."""

    def by_chance(self) -> Floats:
        data, found = self.rows.data, self.decomposition
        if data.time is None and not is_wide(data):
            draws = chance.of_groups(self.rows.result(self.group_job), found.spread)
            return chance.thresholds(draws, found, self.moments.n, len(found.scale) ** 2)
        rows = self._whole
        clusters = np.asarray(rows.block.clusters)
        if self.dependence.period_share is None:
            return self._thresholds(chance.flipped(rows.z, clusters))
        periods = series.Calendar.of(data).periods
        shared = series.means_by(periods, rows.z, rows.weights)
        path = shared[np.unique(periods, return_index=True)[1]]
        paths = chance.shifted(path, np.zeros(len(path), np.int64))
        signs = chance.flipped(np.ones_like(path), np.zeros(len(path), np.int64))
        return self._thresholds(
            chance.flipped(rows.z - shared, clusters),
            lambda random, count: (paths(random, count) * signs(random, count))[:, periods],
        )

    def uncorrelated(self, w: float) -> Statistic | Reason:
        if self.grouping.count < FEWEST_TESTED_GROUPS:
            return "few-clusters"
        if self.dependence.period_share is None:
            terms = diagonality.group_terms(self.rows.result(self.group_job))
            return diagonality.of_groups(terms, self.alpha)
        # What all entities share in a period is one draw, not one for each of them.
        periods, rows = series.Calendar.of(self.rows.data).periods, self._whole
        residuals = rows.z - series.means_by(periods, rows.z, rows.weights)
        leverages = rows.weights / np.bincount(periods, rows.weights)[periods]
        members = self.grouping.assign(rows.block).groups
        return self._residual_test(_varying(residuals), rows.weights, members, leverages)

    def _summarizer(self) -> Callable[[Standardized, Floats, Floats], GroupTerms]:
        return self._by_group(self.grouping)

    def tied(self, block: range, summary: GroupTerms) -> Statistic | Reason:
        enough = self.grouping.count >= FEWEST_TESTED_GROUPS and summary.sums.freedom > 0
        return summary.sign_flip(self.alpha) if enough else "few-clusters"


class SerialTests(RobustTests):
    """Rows depend on their past. The few entities of a long panel share each period."""

    def by_chance(self) -> Floats:
        rows, entities = self._whole, series.Calendar.of(self.rows.data).entities
        means = series.means_by(entities, rows.z, rows.weights)
        between = [chance.flipped(means, entities)] if entities.any() else []
        return self._thresholds(chance.shifted(rows.z - means, entities), *between)

    def uncorrelated(self, w: float) -> Statistic | Reason:
        data = self.rows.data
        calendar = series.Calendar.of(data)
        if len(np.unique(calendar.periods[calendar.histories(2)[:, 0]])) < series.FEWEST_PERIODS:
            return "short-series"
        cycle = self.dependence.seasons.cycle if self.dependence.seasons else 1
        rows, innovations = series.innovations(calendar, self._whole.z, self._whole.weights, cycle)
        innovations, weights = _varying(innovations), self._whole.weights[rows]
        periods = np.unique(calendar.periods[rows], return_inverse=True)[1]
        count, p = int(periods.max()) + 1, innovations.shape[1]
        # The constants and the trend; the lags of trending series are so alike as to count too.
        fitted = cycle + 1 + self.dependence.trending
        m = weights.sum() ** 2 / (weights @ weights) - fitted
        if count == len(rows) and m > p > 1:
            return diagonality.of_residuals(innovations, weights, m, self.alpha)
        members = periods * min(groups.affordable_groups(data), count) // count
        entities = calendar.entities[rows]
        leverages = fitted * weights / np.bincount(entities, weights)[entities]
        return self._residual_test(innovations, weights, members, leverages)

    def _summarizer(self) -> Callable[[Standardized, Floats, Floats], GroupTerms]:
        return self._by_group(groups.consecutive(self.rows.data, MOST_STRETCHES))

    def tied(self, block: range, summary: GroupTerms) -> Statistic | Reason:
        effective = self.dependence.effective_periods
        assert effective is not None
        if len(summary.terms) < series.FEWEST_PERIODS or effective <= 1 + block.start:
            return "short-series"
        return multiplicity.serial(summary, block, effective, self.alpha)


ROBUST_TESTS: dict[str, type[RobustTests]] = {
    "independent": IndependentTests,
    "clustered": ClusteredTests,
    "serial": SerialTests,
}
