"""The series of a forecast, period by period. Nothing in a period depends on a later one."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

import numpy as np

from pcareport.arrays import Floats, Ints, Mask
from pcareport.core.inference.series import Calendar
from pcareport.data.model import Block, Dataset, Variable
from pcareport.data.rows.changes import CALM
from pcareport.errors import InputError
from pcareport.options.steps import step_of

FIRST_YEARS = 10  # the first fit has so many, or a third of the periods if that is less
FEWEST_ROWS, ROWS_PER_TERM = 20, 3  # in a fit
TRENDING = 0.95  # an autocorrelation
MANIFOLD = 5  # a series that has grown so many times grows in proportion, however wildly
MOST_HOLES = 4  # periods for each row; sparser dates follow one another, as trading days do

Step = Literal["diff", "logdiff"]


@dataclass(frozen=True)
class History:
    """Every array has a line for each period, with NaN for what is missing."""

    horizon: int
    first: int  # the first origin
    rows: Ints  # each period's row in the data, or -1
    variables: tuple[Variable, ...]  # as they enter
    predictors: Floats
    own: Floats  # the target's lags, and then the controls
    outcome: Floats  # what is regressed: the target over the horizon after each period
    level: Floats  # the target as given
    step: Step | None  # for a target that trends: how its changes were taken

    @classmethod
    def of(cls, data: Dataset, horizon: int, lags: int, outliers: float | None) -> Self:
        block = data.rows.whole()
        assert block.target is not None and data.target is not None
        rows = _periods(data, block)

        def spread(values: Floats) -> Floats:
            return np.vstack([values, np.full(values.shape[1], np.nan)])[rows]

        controls = spread(block.values[:, :0] if block.controls is None else block.controls)
        first = _first_origin(data, len(rows), horizon, lags, controls.shape[1])
        columns = spread(np.column_stack([block.values, block.target]))
        level, variables = columns[:, -1].copy(), [*data.variables, data.target]
        steps: list[Step | None] = [None] * len(variables)
        if data.options.preprocess is None and not any(each.preprocess for each in variables):
            steps = _difference_trends(columns, first)
        entered = (
            v._replace(preprocess=s or v.preprocess) for v, s in zip(variables, steps, strict=True)
        )
        *predictors, target = entered
        values, series = columns[:, :-1], columns[:, -1]
        ahead = range(1, horizon + 1) if step_of(target.preprocess).lags else [horizon]
        return cls(
            horizon,
            first,
            rows,
            tuple(predictors),
            _without_outliers(values, first, outliers) if outliers else values,
            np.column_stack([*(_shifted(series, lag) for lag in range(lags)), controls]),
            np.sum([_shifted(series, -lead) for lead in ahead], axis=0),
            level,
            steps[-1],
        )

    @cached_property
    def known(self) -> Mask:
        """The periods from which a forecast can be made."""
        return np.logical_and(~np.isnan(self.own).any(1), ~np.isnan(self.predictors).all(1))

    def restored(self, origins: Ints, values: Floats) -> Floats:
        """Values of the outcome, in the target's own units."""
        if self.step is None:
            return values
        level = self.level[origins]
        return level + values if self.step == "diff" else level * np.exp(values)


def _periods(data: Dataset, block: Block) -> Ints:
    steps = data.time.steps if data.time else block.labels.rows
    if data.conventions.period == "day" or np.ptp(steps) >= MOST_HOLES * len(steps):
        return np.arange(len(steps))
    rows = np.full(np.ptp(steps) + 1, -1)
    rows[steps - steps.min()] = np.arange(len(steps))
    return rows


def _first_origin(data: Dataset, periods: int, horizon: int, lags: int, controls: int) -> int:
    needed = max(FEWEST_ROWS, ROWS_PER_TERM * (lags + controls + 2)) + horizon + lags
    if periods < needed:
        raise InputError(
            f"A forecast with horizon={horizon} and lags={lags} needs at least {needed} periods, "
            f"and these data have {periods}."
        )
    usual = periods // 3
    if data.time and (years := np.ptp(data.time.years)):
        usual = min(usual, round(FIRST_YEARS * (periods - 1) / years))
    return max(usual, needed) - 1


def _shifted(values: Floats, lag: int) -> Floats:
    padding = np.full(abs(lag), np.nan)
    if lag < 0:
        return np.append(values, padding)[-lag:]
    return np.append(padding, values)[: len(values)]


def _difference_trends(columns: Floats, first: int) -> list[Step | None]:
    """Replace the series that trend by their changes, or by their growth rates if they are
    positive, and calm or much grown. Each is judged at the first origin in which it takes part."""
    steps: list[Step | None] = []
    counts, periods = (~np.isnan(columns)).cumsum(0), (~np.isnan(columns[:, :-1])).any(1).cumsum()
    joins = first + (2 * counts >= periods[:, None])[first:].argmax(axis=0)
    for column, last in zip(columns.T, joins, strict=True):
        early = column[: last + 1]
        seen = np.flatnonzero(~np.isnan(early))
        if len(seen) < FEWEST_ROWS or _persistence(seen, early[seen]) < TRENDING:
            steps.append(None)
            continue
        growing = early[seen].min() > 0 and (
            np.diff(np.log(early[seen])).std() < CALM or early[seen[-1]] > MANIFOLD * early[seen[0]]
        )
        if growing:
            column[:] = np.log(np.where(column > 0, column, np.nan))
        column -= _shifted(column, 1)
        steps.append("logdiff" if growing else "diff")
    return steps


def _persistence(periods: Ints, values: Floats) -> float:
    scaled = (values - values[0]) / (np.ptp(values) or 1)
    return float(Calendar.of_steps(periods).autocorrelations(scaled[:, None])[0])


def _without_outliers(values: Floats, first: int, ranges: float) -> Floats:
    """A cell is judged once, by the quartiles of its series when it is first seen."""
    cleared, columns = values.copy(), np.arange(values.shape[1])
    ordered = np.sort(values[:first].T)
    for period in range(first, len(values)):
        ordered = np.sort(np.column_stack([ordered, values[period]]), kind="stable")
        places = np.outer([0.25, 0.5, 0.75], (~np.isnan(ordered)).sum(axis=1) - 1).clip(0)
        below, above = (ordered[columns, end(places).astype(int)] for end in (np.floor, np.ceil))
        lower, median, upper = below + places % 1 * (above - below)
        new = cleared[0 if period == first else period : period + 1]
        new[(np.abs(new - median) > ranges * (upper - lower)) & (upper > lower)] = np.nan
    return cleared
