"""Time series of dated rows: lags, which never cross a break in the dates, and means by date."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from pcareport.arrays import Floats, Ints, evenly_spaced, sums_by, take_rows
from pcareport.core.passes import weights_of
from pcareport.data.keys.timing import previous_rows
from pcareport.data.model import Block, Dataset
from pcareport.data.rows.blocks import HeldRows, taken

FEWEST_PERIODS = 8
LEADING_ROWS, LEADING_CELLS = (500, 5_000), 1_000_000
ORDERED_COLUMNS = 50
FEWEST_ORDERED = 12  # rows, for their order to show anything


@dataclass(frozen=True)
class Calendar:
    """For each dated row: its entity, its period, and the row before it."""

    steps: Ints
    previous: Ints  # per row: the same entity's row one period earlier, or -1
    entities: Ints  # per row, counted from 0
    periods: Ints  # per row: the rank of its date among the dates that occur

    @classmethod
    def of(cls, data: Dataset) -> Self:
        """Undated rows count as successive periods."""
        steps = data.time.steps if data.time else np.arange(data.n_rows)
        return cls.of_steps(steps, data.rows.whole().clusters)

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
        now, before = (take_rows(values, rows) for rows in chains.T)
        now -= now.mean(axis=0)
        before -= before.mean(axis=0)
        return _ratio(_dots(now, before), np.sqrt(_dots(now, now) * _dots(before, before)))


def means_by(labels: Ints, values: Floats, weights: Floats | None = None) -> Floats:
    """For each row, the mean of the rows that have its label."""
    weights = np.ones(len(values)) if weights is None else weights
    sums = sums_by(labels, values * weights[:, None])
    return take_rows(sums / np.maximum(np.bincount(labels, weights), 1e-300)[:, None], labels)


def share_between(labels: Ints, centered: Floats, weights: Floats) -> float:
    """The share of the variance that lies between the labels, beyond what chance puts there."""
    weighted, masses = centered * weights[:, None], np.bincount(labels, weights)
    between = _ratio((sums_by(labels, weighted) ** 2).sum(axis=1), masses / masses.sum()).sum()
    share = between / masses.sum() / _dots(weighted, centered).sum()
    chance = (np.count_nonzero(np.bincount(labels)) - 1) / (len(centered) - 1)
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

    now, first, second = (detrended(take_rows(values, lag)) for lag in chains.T)
    return rows, without(without(now, first), without(second, first))


def leading_rows(data: Dataset) -> Dataset:
    """So many of the first rows as show what a table is like, and cost a stream little."""
    count = int(np.clip(LEADING_CELLS // len(data.variables), *LEADING_ROWS))
    if data.n_rows <= count:
        return data
    blocks: list[Block] = []
    for block in data.rows:
        blocks.append(taken(block, np.arange(min(len(block), count - block.start))))
        if block.start + len(block) >= count:
            break
    time = data.time and data.time.of_rows(np.arange(count))
    return replace(data, n_rows=count, rows=HeldRows(blocks), time=time)


def ranks_among(ordered: Floats, values: Floats) -> Floats:
    """Each cell's rank in its `ordered` column. Ties share theirs."""
    columns = zip(ordered.T, values.T, strict=True)
    ranks = [among.searchsorted(x) + among.searchsorted(x, "right") for among, x in columns]
    return np.array(ranks).T / 2


def order_autocorrelation(values: Floats) -> float:
    """How much the median variable resembles its value in the row before, beyond what sorting the
    file would explain: that of its ranks, less a cubic in the row's position."""
    values = values[:, evenly_spaced(values.shape[1], ORDERED_COLUMNS)]
    values = values[np.append(True, np.diff(values, axis=0).any(axis=1))]  # copies are one row
    values, n = values[:, np.ptp(values, axis=0) > 0], len(values)
    if n < FEWEST_ORDERED:
        return 0.0
    steps = np.diff(values, axis=0)
    monotone = (steps >= 0).all(axis=0) | (steps <= 0).all(axis=0)
    monotone |= np.abs(steps.mean(axis=0)) > steps.std(axis=0)  # steadier than sorted values are
    others = values[:, ~monotone]
    ranks = ranks_among(np.sort(others, axis=0), others).reshape(n, -1)
    cubic = np.linalg.qr(np.vander(np.linspace(-1, 1, n), 4)).Q
    ranks -= cubic @ (cubic.T @ ranks)
    found = _ratio(_dots(ranks[1:], ranks[:-1]), _dots(ranks, ranks)) + 4 / n  # the cubic's bias
    # One column may be that by which the file is sorted. Others that hardly turn are trends.
    found = np.append(np.minimum(found, 1), np.ones(max(monotone.sum() - 1, 0)))
    return float(np.median(found)) if len(found) else 0.0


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
