"""How the rows depend on one another, which decides the form of every test and interval."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy import special

from pcareport.arrays import Floats
from pcareport.core import groups
from pcareport.core.decomposition import Decomposition, decompose
from pcareport.core.groups import across_strata
from pcareport.core.inference.series import (
    FEWEST_PERIODS,
    Calendar,
    leading_rows,
    means_by,
    order_autocorrelation,
    ranks_among,
    share_between,
)
from pcareport.core.inference.unit_root import unit_root
from pcareport.core.moments import Moments, count_units, is_counted
from pcareport.core.passes import Standardized
from pcareport.data.model import Dataset, Timeline

TIME_BLOCKS, MOST_TIME_BLOCKS = 5, 20
# A long series is cut into more stretches, each so long, or worth so many independent periods.
BLOCK_PERIODS, BLOCK_WORTH = 250, 100
FEW_CLUSTERS = 20  # below this, comparing the clusters has little power
FEWEST_STRETCHES = 4  # of a panel, for inference across its periods
STANDING_STILL = 0.25  # of the cells
WANDERING = 1.5
ORDERED = 0.15  # a lower autocorrelation does the usual forms no harm
FEWEST_CLUSTERS = 8  # below this, a long panel has more to say through its periods
ROWS_PER_PERIOD = 4  # from here on, a period's mean is worth estimating
COMMON_SHARE = 0.25  # from here on, a panel's period effects shape the result
# How autocorrelated the first three components must be to count as trending. Without these
# floors, short stationary series would, because the unit-root test is weak on them.
TRENDING = (0.7, 0.85, 0.85)
CYCLES = (4, 12)  # quarters and months
FEWEST_YEARS = 2
LEVEL = 0.01
NOTABLE = 0.1  # of the variation; from here on, the seasons shape the result
SEASONAL = 0.15  # of the variation in a series' changes, beyond chance


@dataclass(frozen=True)
class Seasons:
    """A pattern that repeats each year, which makes unrelated series move together."""

    cycle: int  # periods in a year
    share: float  # of the variation as analysed, beyond what chance gives
    variables: tuple[int, ...] = ()  # the seasonal ones, the strongest first

    @property
    def notable(self) -> bool:
        return self.share >= NOTABLE

    def spanned_by(self, columns: Floats, time: Timeline) -> bool:
        """Whether these columns, with a constant, tell every season from the others."""
        wanted, given = np.eye(self.cycle)[time.steps % self.cycle], columns - columns.mean(axis=0)
        wanted -= wanted.mean(axis=0)
        given /= np.linalg.norm(given, axis=0)
        return np.allclose(given @ np.linalg.lstsq(given, wanted)[0], wanted, atol=1e-6)


@dataclass(frozen=True)
class Dependence:
    """What `diagnose` finds about the rows."""

    kind: Literal["independent", "serial", "clustered"] = "independent"
    autocorrelation: float | None = None  # the median at lag 1
    first_trending: int | None = None  # the first component that does not return to its mean
    volatile: bool = False  # the rows are serial only in the size of their swings
    effective_periods: float | None = None  # the independent rows that serial ones are worth
    seasons: Seasons | None = None
    period_share: float | None = None  # of a panel's variance: what all entities share by period
    tested_in_time: bool = False  # a panel whose periods hold more evidence than its entities

    @property
    def trending(self) -> bool:
        return self.first_trending is not None


def diagnose(data: Dataset, moments: Moments, axes: Decomposition | None = None) -> Dependence:
    """`axes` are the components to check for trends; by default, the normalized ones."""
    in_order = None
    if data.time is None:
        if data.cluster or data.strata or is_counted(data):
            return Dependence("clustered" if data.cluster else "independent")
        data = leading_rows(data)
        in_order = order_autocorrelation(data.rows.whole().values)
        if in_order <= max(ORDERED, 2 / data.n_rows**0.5):
            return Dependence()
    calendar, rows = Calendar.of(data), Standardized(data.rows.whole(), moments.mean, moments.sd)
    if np.mean(calendar.previous >= 0) < 0.5:  # irregular dates: judge by successive ones
        calendar = Calendar.of_steps(calendar.periods, calendar.entities)
    axes = axes or decompose(moments, True)
    leading = min(len(TRENDING), max((axes.values >= axes.values.mean()).sum(), 1))
    scores = rows.z @ (axes.vectors[:, :leading] * axes.spread[:, None])
    if data.cluster and not _is_long(calendar):
        return _panel(calendar, rows, scores)
    z = rows.z - means_by(calendar.entities, rows.z)
    autocorrelations = calendar.autocorrelations(z)
    found = Dependence(autocorrelation=in_order or float(np.median(autocorrelations)))
    seasons = find_seasons(data.time, calendar, z, axes.spread, rows.weights) if data.time else None
    autocorrelated = bool(data.cluster or seasons or in_order) or _is_autocorrelated(
        calendar, z, autocorrelations
    )
    swings = np.abs(z).mean(axis=1, keepdims=True)
    if not autocorrelated and calendar.autocorrelations(swings)[0] <= 3 * calendar.chance:
        return found
    # Autocorrelations are biased downwards, by about (1 + 3ρ)/n.
    unbiased = autocorrelations + (1 + 3 * autocorrelations) / calendar.n_periods
    squared = np.mean(np.minimum(unbiased**2, 1))
    # A sorted file that passes for serial only loses power, but its changes would be nonsense.
    grouped = in_order is not None and (
        in_order <= 2.5 / data.n_rows**0.5 or _stands_still(z, autocorrelations) or _only_jumps(z)
    )
    scores -= means_by(calendar.entities, scores)
    return replace(
        found,
        kind="serial",
        first_trending=None if grouped else _first_trending(calendar, scores),
        volatile=not autocorrelated,
        seasons=seasons,
        effective_periods=float(calendar.n_periods * (1 - squared) / (1 + squared)),
    )


def _stands_still(z: Floats, autocorrelations: Floats) -> bool:
    """Figures that often repeat the row before belong to groups of rows, and not to periods.
    It is enough that those which look like trends do."""
    still, slow = np.mean(np.diff(z, axis=0) == 0, axis=0), autocorrelations > TRENDING[0]
    return bool(still.mean() > STANDING_STILL or still @ slow > STANDING_STILL * slow.sum())


def _only_jumps(z: Floats) -> bool:
    """Within a file's groups, rows lie no further apart after four steps than after one. In a
    random walk they lie twice as far. One column may be that by which the file is sorted."""
    near, far = (np.abs(z[lag:] - z[:-lag]).mean(axis=0) for lag in (1, 4))
    return bool((far > WANDERING * near).sum() < 2)


def _is_long(calendar: Calendar) -> bool:
    """Is this a panel of few entities and many periods?"""
    return calendar.n_entities < min(FEWEST_CLUSTERS, calendar.n_periods / 4)


def _is_autocorrelated(calendar: Calendar, z: Floats, autocorrelations: Floats) -> bool:
    """Whether the median variable is autocorrelated, or the average one, or any single one."""
    unbiased, p = autocorrelations + 1 / len(z), z.shape[1]
    alike = np.linalg.norm(z.T @ z if p < len(z) else z @ z.T) / (z * z).sum()
    return bool(
        np.median(autocorrelations) > 2 * calendar.chance
        or abs(unbiased.mean()) > 2.5 * alike * calendar.chance
        or np.abs(unbiased).max() > -special.ndtri(0.005 / p) * calendar.chance
    )


def _first_trending(calendar: Calendar, scores: Floats) -> int | None:
    """The first component in which a unit root is not rejected."""
    for index, autocorrelation in enumerate(calendar.autocorrelations(scores)):
        if autocorrelation > TRENDING[index]:
            test = unit_root(scores[:, index], calendar)
            if test is None or not test.stationary:
                return index
    return None


def _panel(calendar: Calendar, rows: Standardized, scores: Floats) -> Dependence:
    """A panel is clustered by entity. Only what the entities share in a period can trend."""
    found = Dependence("clustered", float(np.median(calendar.autocorrelations(rows.z))))
    usable = len(np.unique(calendar.periods[calendar.histories(2)[:, 0]]))
    if calendar.n_entities < FEW_CLUSTERS and usable >= FEWEST_PERIODS:
        found = replace(found, tested_in_time=True)
    if len(scores) < ROWS_PER_PERIOD * calendar.n_periods:
        return found
    found = replace(found, period_share=share_between(calendar.periods, rows.z, rows.weights))
    common = share_between(calendar.periods, scores[:, :1], rows.weights)
    if common < COMMON_SHARE or calendar.n_periods <= FEWEST_PERIODS:
        return found
    firsts = np.unique(calendar.periods, return_index=True)[1]
    path = means_by(calendar.periods, scores[:, :1], rows.weights)[firsts]
    return replace(
        found, first_trending=_first_trending(Calendar.of_steps(calendar.steps[firsts]), path)
    )


def jackknife_groups(data: Dataset, moments: Moments, dependence: Dependence) -> groups.Grouping:
    count = groups.affordable_groups(data)
    if data.strata and dependence.kind != "serial" and not is_counted(data):
        return across_strata(data, count)
    if dependence.kind == "clustered":
        return groups.by_cluster(data, count)
    if dependence.kind == "serial":
        periods = len(data.time.periods) if data.time else data.n_rows
        room = max(periods // BLOCK_PERIODS, int(dependence.effective_periods or 0) // BLOCK_WORTH)
        return groups.consecutive(data, max(min(room, MOST_TIME_BLOCKS, count), TIME_BLOCKS))
    return groups.at_random(data, count, count_units(data, moments))


def period_groups(
    data: Dataset, dependence: Dependence, fewest: int = FEWEST_STRETCHES
) -> groups.Grouping | None:
    """A panel's second way: stretches of its periods, whose shocks all entities share."""
    if dependence.kind != "clustered" or data.time is None:
        return None
    stretches = groups.consecutive(data, TIME_BLOCKS)
    return stretches if stretches.count >= fewest else None


def find_seasons(
    time: Timeline, calendar: Calendar, z: Floats, spread: Floats, weights: Floats
) -> Seasons | None:
    """It takes two seasonal variables to make a correlation. They are judged by the ranks of
    their changes, in which trends and persistence hide no pattern, and outliers make none."""
    cycle = round(np.ptp(time.steps) / (np.ptp(time.years) or np.inf))
    now, before = calendar.histories(1).T
    periods = calendar.periods[now]
    firsts = np.unique(periods, return_index=True)[1]
    if cycle not in CYCLES or len(firsts) < FEWEST_YEARS * cycle - 1:
        return None
    # Entities share their shocks, so a period is one observation.
    changes = means_by(periods, z[now] - z[before])[firsts]
    changes = ranks_among(np.sort(changes, axis=0), changes)
    changes -= changes.mean(axis=0)
    between = (means_by(time.steps[now][firsts] % cycle, changes) ** 2).sum(axis=0)
    shares = between / np.maximum((changes**2).sum(axis=0), 1e-12)
    # Changes of noise are correlated, which costs a third of the degrees of freedom.
    bar = special.betainccinv((cycle - 1) / 3, (len(changes) - cycle) / 3, LEVEL / z.shape[1])
    count = int((shares > max(bar, SEASONAL + (cycle - 1) / len(changes))).sum())
    if count < 2:
        return None
    share = share_between(time.steps % cycle, z * spread, weights)
    return Seasons(cycle, share, tuple(np.argsort(-shares)[:count].tolist()))
