"""Time series of dated rows: lags, which never cross a break in the dates, and means by date."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.core.decomposition import Scale, eigenvalues
from pcareport.core.moments import CenteredRows, CrossProducts, is_counted
from pcareport.core.passes import Standardized, weights_of
from pcareport.data.keys.timing import previous_rows
from pcareport.data.model import Dataset

FEWEST_PERIODS = 8


@dataclass(frozen=True)
class Calendar:
    """For each dated row: its entity, its period, and the row before it."""

    steps: Ints
    previous: Ints  # per row: the same entity's row one period earlier, or -1
    entities: Ints  # per row, counted from 0
    periods: Ints  # per row: the rank of its date among the dates that occur

    @classmethod
    def of(cls, data: Dataset) -> Self:
        assert data.time is not None
        return cls.of_steps(data.time.steps, data.rows.whole().clusters)

    @classmethod
    def of_steps(cls, steps: Ints, clusters: Ints | None = None) -> Self:
        entities = np.zeros(len(steps), np.int64) if clusters is None else _ranks(clusters)
        return cls(steps, previous_rows(steps, entities), entities, _ranks(steps))

    @property
    def n_periods(self) -> int:
        return int(self.periods.max()) + 1

    @property
    def n_entities(self) -> int:
        return int(self.entities.max()) + 1

    @property
    def chance(self) -> float:
        """The standard error of an autocorrelation, if rows are independent."""
        return float((self.previous >= 0).sum() + 1) ** -0.5

    def histories(self, lags: int) -> Ints:
        """For each row that has them all: that row, then its `lags` predecessors."""
        chains = np.arange(len(self.previous))[:, None]
        for _ in range(lags):
            earlier = self.previous[chains[:, -1]]
            chains = np.column_stack([chains, earlier])[earlier >= 0]
        return chains

    def autocorrelations(self, values: Floats) -> Floats:
        """Each column's correlation with its previous value; 0 where there is none to see."""
        chains = self.histories(1)
        if len(chains) < 3:
            return np.zeros(values.shape[1])
        now, before = (values[rows] - values[rows].mean(axis=0) for rows in chains.T)
        return _ratio(_dots(now, before), np.sqrt(_dots(now, now) * _dots(before, before)))


def means_by(labels: Ints, values: Floats, weights: Floats | None = None) -> Floats:
    """For each row, the mean of the rows that have its label."""
    weights = np.ones(len(values)) if weights is None else weights
    sums = np.zeros((labels.max() + 1, values.shape[1]))
    np.add.at(sums, labels, values * weights[:, None])
    return sums[labels] / np.bincount(labels, weights)[labels, None]


def share_between(labels: Ints, centered: Floats, weights: Floats) -> float:
    """The share of the variance that lies between the labels, beyond what chance puts there."""
    between = means_by(labels, centered, weights)
    share = (weights @ between**2).sum() / (weights @ centered**2).sum()
    chance = (len(np.unique(labels)) - 1) / (len(centered) - 1)
    return max(float((share - chance) / (1 - chance)), 0.0)


def innovations(
    calendar: Calendar, values: Floats, weights: Floats, cycle: int
) -> tuple[Ints, Floats]:
    """The rows that have two predecessors, and each column's residuals there from a regression
    on two of its own lags, with a trend for each entity, and a constant for each of its seasons."""
    chains = calendar.histories(2)
    rows = chains[:, 0]
    entities, weights = calendar.entities[rows], weights[rows]
    trend = (calendar.steps[rows, None] - calendar.steps[rows[0]]).astype(float)
    seasons = entities * cycle + calendar.steps[rows] % cycle
    trend -= means_by(seasons, trend, weights)
    spread = means_by(entities, trend**2, weights)

    def detrended(columns: Floats) -> Floats:
        columns = columns - means_by(seasons, columns, weights)
        return columns - trend * _ratio(means_by(entities, trend * columns, weights), spread)

    def without(columns: Floats, regressors: Floats) -> Floats:
        weighted = regressors * (weights / weights.sum())[:, None]
        return columns - regressors * _ratio(_dots(weighted, columns), _dots(weighted, regressors))

    now, first, second = (detrended(values[lag]) for lag in chains.T)
    return rows, without(without(now, first), without(second, first))


def shares_in_differences(data: Dataset, scale: Scale) -> Floats | None:
    """The components' shares for the changes from one period to the next, if these vary."""
    block = data.rows.whole()
    now, before = Calendar.of(data).histories(1).T
    if len(now) < 3:
        return None
    changes = block.values[now] - block.values[before]
    # A straight line has equal changes, but for rounding.
    changes[:, changes.std(axis=0) <= 1e-13 * np.abs(block.values).max(axis=0)] = 0
    if not changes.any():
        return None
    holder = CenteredRows if changes.shape[1] > len(changes) else CrossProducts
    weights = None if block.weights is None else block.weights[now]
    values = eigenvalues(holder.of(changes, weights, is_counted(data)), scale)
    return values / values.sum()


@dataclass(frozen=True)
class OrderAutocorrelation:
    """How much each undated row resembles the one before it in the file."""

    first: Floats
    last: Floats
    products: Floats
    squares: Floats

    @classmethod
    def of(cls, rows: Standardized) -> Self:
        z = rows.z
        return cls(z[0].copy(), z[-1].copy(), _dots(z[1:], z[:-1]), rows.squares.sum(axis=0))

    def __add__(self, later: Self) -> Self:
        products = self.products + self.last * later.first + later.products
        return type(self)(self.first, later.last, products, self.squares + later.squares)

    @property
    def autocorrelation(self) -> float:
        return float(np.median(self.products / self.squares))


def _dots(first: Floats, second: Floats) -> Floats:
    return np.einsum("ij,ij->j", first, second)


def _ratio(top: Floats, bottom: Floats) -> Floats:
    """Of moments of standardized values; 0 where the bottom is only rounding."""
    return top / np.where(bottom > 1e-20, bottom, np.inf)


def _ranks(values: Ints) -> Ints:
    return np.unique(values, return_inverse=True)[1]


@dataclass(frozen=True)
class TimeAxis:
    """The rows' places on an axis of dates, which has one spare place in each hole."""

    years: Floats
    places: Ints
    clusters: Ints | None
    weights: Floats

    @classmethod
    def of(cls, data: Dataset) -> Self:
        assert data.time is not None
        steps, periods = np.unique(data.time.steps, return_inverse=True)
        places = np.append(0, np.cumsum(np.minimum(np.diff(steps), 2)))[periods]
        years = np.full(places.max() + 1, np.nan)
        years[places] = data.time.years
        block = data.rows.whole()
        return cls(years, places, block.clusters, weights_of(block))

    def mean(self, scores: Floats, cluster: int | None = None) -> Floats:
        """By date, over all rows or over those of one cluster."""
        weights = self.weights if cluster is None else self.weights * (self.clusters == cluster)
        masses = np.bincount(self.places, weights)
        return np.bincount(self.places, weights * scores) / np.where(masses > 0, masses, np.nan)

    def quantile(self, scores: Floats, share: float) -> Floats:
        """By date: the lowest score at or below which this share of the weight lies."""
        order = np.lexsort((scores, self.places))
        masses = np.bincount(self.places, self.weights)
        wanted = np.cumsum(masses) - (1 - share) * masses
        found = np.searchsorted(np.cumsum(self.weights[order]), wanted).clip(max=len(order) - 1)
        return np.where(masses > 0, scores[order[found]], np.nan)
