"""The robust tests, in one form for each way in which the rows can depend on one another."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from pcareport.arrays import Floats, Ints, Mask, take_rows
from pcareport.core import groups
from pcareport.core.decomposition import Decomposition, decompose
from pcareport.core.inference import chance, diagonality, multiplicity, series
from pcareport.core.inference.dependence import (
    BLOCK_PERIODS,
    MOST_TIME_BLOCKS,
    Dependence,
    jackknife_groups,
    period_groups,
)
from pcareport.core.inference.outcomes import Reason, Statistic
from pcareport.core.inference.units import GroupTerms, Units, UnitSums
from pcareport.core.moments import CrossProducts, Moments, is_counted, is_wide
from pcareport.core.passes import Job, SecondPass, Standardized
from pcareport.data.model import Dataset
from pcareport.parallel import one_blas_thread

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
    sets: Ints  # per column; the Wilks test concerns pairs from different sets
    _parts_jobs: dict[groups.Grouping, Job] = field(default_factory=dict)
    _parts: dict[groups.Grouping, list[CrossProducts]] = field(default_factory=dict)

    @abstractmethod
    def uncorrelated(self) -> Statistic | Reason:
        """The robust Wilks test."""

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
    def stretches(self) -> groups.Grouping | None:
        return period_groups(self.rows.data, self.dependence)

    def parts_job(self, grouping: groups.Grouping) -> Job:
        counted = self.units.counted
        return self._parts_jobs.setdefault(
            grouping, lambda rows: groups.group_moments(rows.block, grouping, counted)
        )

    def parts(self, grouping: groups.Grouping) -> list[CrossProducts]:
        if not groups.in_one_piece(self.rows.data):
            return self.rows.result(self.parts_job(grouping))
        if grouping not in self._parts:
            self._parts[grouping] = groups.own_moments(self.rows.data, grouping)
        return self._parts[grouping]

    @cached_property
    def normalized_axes(self) -> Decomposition:
        return self.decomposition if self.normalized else decompose(self.moments, True)

    @cached_property
    def w(self) -> float:
        values = self.normalized_axes.values
        return diagonality.w_between(values, self.moments.correlation, self.sets)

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
    def _series(self) -> Dataset:
        """Dated rows are always in memory. Of undated ones, the first serve."""
        data = self.rows.data
        return data if data.time or is_wide(data) else series.leading_rows(data)

    @cached_property
    def _whole(self) -> Standardized:
        return Standardized(self._series.rows.whole(), self.rows.mean, self.rows.sd)

    @cached_property
    def _calendar(self) -> series.Calendar:
        return series.Calendar.of(self._series)

    def _of_tables(self, *parts: chance.Tables) -> Floats:
        """The thresholds of tables that are sums of these parts."""
        rows, found = self._whole, self.decomposition
        draws = chance.of_tables(chance.weighted([*parts], rows.weights), found.spread)
        return chance.thresholds(draws, found, self.moments.n, rows.z.size)

    def _of_matrices(self, *parts: chance.Draws) -> Floats:
        def draws(random: np.random.Generator, count: int) -> Floats:
            return np.sum([part(random, count) for part in parts], axis=0)

        cells = len(self.sets) ** 2 * max(self.grouping.count // 10, 1)
        return chance.thresholds(draws, self.decomposition, self.moments.n, cells)

    def _residual_test(
        self, residuals: Floats, weights: Floats, members: Ints, leverages: Floats
    ) -> Statistic | Reason:
        """Are residuals uncorrelated, if the groups that they are members of are independent?"""
        varying = _varying(residuals)
        if len(set(self.sets[varying])) < 2:
            return "no-residual"
        parts = _parts_of(residuals[:, varying], weights, members)
        if len(parts) < FEWEST_TESTED_GROUPS:
            return "few-units"
        masses = np.bincount(members, weights)
        mean_leverages = np.bincount(members, weights * leverages)[masses > 0] / masses[masses > 0]
        terms = diagonality.group_terms(parts, self.sets[varying])
        terms = replace(terms, leverages=np.maximum(terms.leverages, mean_leverages))
        return diagonality.as_chi2(terms.sign_flip(self.alpha), self.alpha)

    def _innovation_test(self) -> Statistic | Reason:
        """Do the variables' unexpected movements coincide? Periods are the units of evidence."""
        calendar, seasons = self._calendar, self.dependence.seasons
        if len(np.unique(calendar.periods[calendar.histories(2)[:, 0]])) < series.FEWEST_PERIODS:
            return "short-series"
        cycle = seasons.cycle if seasons else 1
        rows, innovations = series.innovations(calendar, self._whole.z, self._whole.weights, cycle)
        weights, varying = self._whole.weights[rows], _varying(innovations)
        periods = np.unique(calendar.periods[rows], return_inverse=True)[1]
        count, sets = int(periods.max()) + 1, self.sets[varying]
        # The constants and the trend; the lags of trending series are so alike as to count too.
        fitted = cycle + 1 + self.dependence.trending
        m = weights.sum() ** 2 / (weights @ weights) - fitted
        if count == len(rows) and m > len(sets) and len(set(sets)) > 1:
            return diagonality.of_residuals(innovations[:, varying], weights, m, sets, self.alpha)
        entities = calendar.entities[rows]
        # Each entity counts alike, however large its swings, which costs it a degree of freedom.
        sizes = np.sqrt(series.means_by(entities, innovations**2, weights))
        innovations /= np.where(sizes > NEGLIGIBLE, sizes, np.inf)
        members = periods * min(groups.affordable_groups(self.rows.data), count) // count
        leverages = (fitted + 1) * weights / np.bincount(entities, weights)[entities]
        return self._residual_test(innovations, weights, members, leverages)


def _varying(residuals: Floats) -> Mask:
    return residuals.std(axis=0) > NEGLIGIBLE


def _parts_of(values: Floats, weights: Floats, members: Ints) -> list[CrossProducts]:
    order = np.argsort(members, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(members[order])) + 1)
    with one_blas_thread():
        return [CrossProducts.of(take_rows(values, rows), weights[rows]) for rows in groups]


class IndependentTests(RobustTests):
    """Each row is a unit, or as many units as its frequency."""

    @property
    def jobs(self) -> list[Job]:
        return [self._tails_job]

    @cached_property
    def _tails_job(self) -> Callable[[Standardized], chance.LargestRows]:
        units, data = self.units, self.rows.data
        most = max(chance.FLIPPED_ROWS, data.n_rows + 1 if is_wide(data) else 0)
        return lambda rows: chance.LargestRows.of(rows, *units(rows), most)

    @cached_property
    def tail_inflation(self) -> float:
        """τ: how much more the correlations vary than they would for normal data."""
        n, units, sets = self.moments.n, self.units, self.sets

        def between_sets(rows: Standardized) -> float:
            masses, counts = units(rows)
            return float(counts * masses**2 @ diagonality.paired_squares(rows.squares, sets))

        if len(set(sets)) < len(sets):
            return n / (n - 1) ** 2 * self.rows.result(between_sets)
        return n / (n - 1) ** 2 * self.rows.result(self._tails_job).paired

    def by_chance(self) -> Floats:
        largest, found = self.rows.result(self._tails_job), self.decomposition
        draws = chance.of_tables(largest.tables, found.spread)
        cells = 2 * largest.rows.size + min(len(found.scale), self.rows.data.n_rows) ** 2
        return chance.thresholds(draws, found, self.moments.n, cells)

    def uncorrelated(self) -> Statistic:
        m = self.moments.n - 1
        return diagonality.robust(self.w, m, self.sets, self.tail_inflation, self.alpha)

    def _summarizer(self) -> Callable[[Standardized, Floats, Floats], UnitSums]:
        units, n = self.units, self.moments.n

        def summarize(rows: Standardized, terms: Floats, reach: Floats) -> UnitSums:
            masses, counts = units(rows)
            return UnitSums.of(terms * masses[:, None], reach * masses / n, counts)

        return summarize

    def tied(self, block: range, summary: UnitSums) -> Statistic:
        return multiplicity.robust(summary, block, self.moments.n, self.alpha)


class ClusteredTests(RobustTests):
    """Each of the jackknife's groups of whole clusters is a unit. What all entities of a panel
    share in a period is one draw, and not one for each of them."""

    @cached_property
    def _shared(self) -> Floats:
        return series.means_by(self._calendar.periods, self._whole.z, self._whole.weights)

    def by_chance(self) -> Floats:
        data, spread = self.rows.data, self.decomposition.spread
        assert data.cluster is not None
        pooled = len(data.cluster.levels) > self.grouping.count
        if self.dependence.period_share is None:
            if not is_wide(data):
                return self._of_matrices(
                    chance.of_groups(self.parts(self.grouping), spread, pooled)
                )
            return self._of_tables(chance.flipped(self._whole.z, self._calendar.entities))
        rows, periods = self._whole, self._calendar.periods
        own, path = rows.z - self._shared, self._shared[np.unique(periods, return_index=True)[1]]
        paths = chance.of_path(path)
        if is_wide(data):
            flipped = chance.flipped(own, self._calendar.entities)
            return self._of_tables(flipped, lambda random, count: paths(random, count)[:, periods])
        masses = np.bincount(periods, rows.weights).astype(float)
        common = np.minimum(masses @ path**2 / (rows.weights @ rows.squares), 1)
        parts = _parts_of(own, rows.weights, self.grouping.assign(rows.block).groups)
        return self._of_matrices(
            chance.of_groups(parts, spread * np.sqrt(1 - common), pooled),
            chance.of_products(chance.weighted([paths], masses), spread * np.sqrt(common)),
        )

    def uncorrelated(self) -> Statistic | Reason:
        if self.dependence.tested_in_time:
            return self._innovation_test()
        if self.grouping.count < FEWEST_TESTED_GROUPS:
            return "few-clusters"
        if self.dependence.period_share is None:
            terms = diagonality.group_terms(self.parts(self.grouping), self.sets)
            return diagonality.as_chi2(terms.sign_flip(self.alpha), self.alpha)
        periods, rows = self._calendar.periods, self._whole
        leverages = rows.weights / np.bincount(periods, rows.weights)[periods]
        members = self.grouping.assign(rows.block).groups
        return self._residual_test(rows.z - self._shared, rows.weights, members, leverages)

    def _summarizer(self) -> Callable[[Standardized, Floats, Floats], list[GroupTerms]]:
        ways = [self._by_group(self.grouping)]
        if self.stretches:  # with a leverage of 1 for each row, a stretch's is its share of them
            by_period = self._by_group(self.stretches)
            ways.append(lambda rows, terms, reach: by_period(rows, terms, np.ones_like(reach)))
        return lambda *found: [way(*found) for way in ways]

    def tied(self, block: range, summary: list[GroupTerms]) -> Statistic | Reason:
        own, *periods = summary
        if self.grouping.count < FEWEST_TESTED_GROUPS or own.sums.freedom <= 0:
            return "few-clusters"
        return own.crossed(periods[0], self.alpha) if periods else own.sign_flip(self.alpha)


class SerialTests(RobustTests):
    """Rows depend on their past. The few entities of a long panel share each period."""

    def by_chance(self) -> Floats:
        data = self.rows.data
        long = self._series is not data or data.n_rows >= MOST_TIME_BLOCKS * BLOCK_PERIODS
        if long and not (data.cluster or is_wide(data)):
            blocks = self.parts(self.grouping)
            return self._of_matrices(chance.of_groups(blocks, self.decomposition.spread, True))
        rows, entities = self._whole, self._calendar.entities
        means = series.means_by(entities, rows.z, rows.weights)
        within, parts = rows.z - means, [chance.flipped(means, entities)] if entities.any() else []
        if seasons := self.dependence.seasons:  # a shift would break the pattern at its seam
            season = self._calendar.steps % seasons.cycle
            _, firsts, places = np.unique(season, return_index=True, return_inverse=True)
            pattern = series.means_by(season, within, rows.weights)
            within, years = within - pattern, chance.of_path(pattern[firsts])
            parts.append(lambda random, count: years(random, count)[:, places])
        # Shifts part the turbulent spells that the series share, and random signs keep them.
        signed = self._of_tables(chance.flipped(rows.z, self._calendar.periods))
        return np.maximum(self._of_tables(chance.shifted(within, entities), *parts), signed)

    def uncorrelated(self) -> Statistic | Reason:
        return self._innovation_test()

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
