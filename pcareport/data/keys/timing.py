"""Rows in time: their periods and order, and the row that comes before each."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from pcareport.arrays import Ints
from pcareport.data import limits, words
from pcareport.data.batch import Batch, codes, in_natural_order, mask
from pcareport.data.cells.dates import Dates, read_dates
from pcareport.data.keys.structure import Keys
from pcareport.data.keys.voice import spoken_dates
from pcareport.data.model import Frequency, Timeline
from pcareport.data.table import SourceTable
from pcareport.errors import InputError

UNDATED = -1  # the step of a row whose date is missing
_DAYS = {"month": 30.44, "day": 1, "number": 1}


@dataclass(frozen=True)
class Periods:
    column: str
    frequency: Frequency | None
    years: dict[int, float]  # by step
    printed: dict[int, str]  # as labels write them

    @cached_property
    def spoken(self) -> dict[int, str]:
        said = spoken_dates(list(self.printed.values()), self.frequency, self.column)
        return dict(zip(self.printed, said, strict=True))

    def numbered(self) -> "Periods":
        """With numbers for dates, and years that count from 1."""
        origin = np.floor(min(self.years.values())) - 1
        years = {step: year - origin for step, year in self.years.items()}
        return replace(self, years=years, printed={step: f"period {step + 1}" for step in years})

    def timeline(self, steps: Ints) -> Timeline:
        distinct, position = np.unique(steps, return_inverse=True)
        years = np.array([self.years[step] for step in distinct.tolist()])
        periods = {step: self.spoken[step] for step in distinct.tolist()}
        return Timeline(self.column, steps, years[position], periods, self.printed)


def number_periods(
    dates: Dates, name: str, fitted: Frequency | None
) -> tuple[Ints, Frequency | None]:
    """Each date's step, in the dates' own periods or in those of a `fitted` model."""
    own = dates.frequency()
    if not (own and fitted) or (own.unit == "number") != (fitted.unit == "number"):
        return dates.steps(own), own
    if own.length * _DAYS[own.unit] < 0.6 * fitted.length * _DAYS[fitted.unit]:
        raise InputError(
            f'The dates in "{name}" lie closer together than those that the model was fitted on, '
            "so their differences would cover a shorter time. Keep one row for each period."
        )
    return dates.steps(fitted), fitted


def date_rows(
    table: SourceTable, keys: Keys, pattern: str | None, fitted: Frequency | None, keep_all: bool
) -> Periods:
    """Gather the rows, give each its step and entity, and write their dates in one way.

    Unless `keep_all`, working days with no figure are left out, and so make no breaks.
    """
    column = keys.time[0]
    name = table.names[column]
    limits.check_cells(
        table.profile.rows * len(table.names),
        f'Putting the rows in the order of "{name}"',
        "Choose fewer rows with where, or give time=False (--time none) to treat them as undated.",
    )
    batch = table.batches.gather()
    texts = keys.date_texts({j: batch.text(j) for j in keys.time})
    distinct = texts.drop_nulls().unique(maintain_order=True)
    gaps = mask(distinct.str.to_lowercase().is_in([*words.NUMBER_GAPS, "nat"]))
    distinct = distinct.filter(~(gaps | words.are(distinct, "total", "subtotal", "average")))
    dates = read_dates(distinct, name, pattern)
    if not dates.read.all():
        text = distinct[int(dates.read.argmin())]
        raise InputError(
            f'Column "{name}" holds "{text}" in {batch.first(mask(texts == text), column).place}, '
            "which is not a date. Correct it, give date_format, or give time=False (--time none)."
        )
    steps, frequency = number_periods(dates, name, fitted)
    if not keep_all and frequency and "0" in (frequency.weekdays or ""):
        figures = (~np.isnan(np.delete(batch.numbers, list(keys.kinds), axis=1))).sum(axis=1)
        if 0 < (closed := int((figures == 0).sum())) < len(batch) / 10:
            table.change(lambda _: batch.keep(figures > 0))
            table.note("closures", count=closed)
            return date_rows(table, keys, pattern, fitted, keep_all=True)
    position, entities = codes(texts, distinct), _entities(batch, keys.entity)
    printed = pl.Series([*dates.printed, None], dtype=pl.String)[position]
    batch = replace(batch, texts={**batch.texts, column: printed})
    table.change(
        lambda _: batch.with_extras(steps=np.append(steps, UNDATED)[position], entities=entities)
    )
    years, names = (dict(zip(steps.tolist(), x, strict=True)) for x in (dates.years, dates.printed))
    return Periods(name, frequency, years, names)


def count_rows(table: SourceTable, keys: Keys, cluster: int | None) -> None:
    """Gather undated rows, and take their order within each cluster for time."""
    if keys.repeats:
        raise InputError(
            "Differences need one row for each date, but dates repeat in "
            f'"{table.names[keys.time[0]]}". Name the column of entities in cluster, or remove the '
            "repeated rows."
        )
    if keys.label is not None and keys.label != cluster and keys.kinds.get(keys.label) == "text":
        raise InputError(
            f'The rows are named by "{table.names[keys.label]}" and have no dates, so none comes '
            "before another and they have no differences. Name a column of dates in time, or, if "
            "the rows are in time order, give id=False (--id none)."
        )
    cells = table.profile.rows * len(table.names)
    limits.check_cells(cells, "Taking differences", "Take them before the data are read.")
    entities = _entities(table.batches.gather(), cluster)
    steps = pl.DataFrame({"entity": entities}).select(pl.int_range(pl.len()).over("entity"))
    table.change(lambda b: b.with_extras(steps=steps.to_series().to_numpy(), entities=entities))


def _entities(batch: Batch, column: int | None) -> Ints:
    if column is None:
        return np.zeros(len(batch), np.int64)
    texts = batch.text(column)
    return codes(texts, in_natural_order(texts.drop_nulls().unique()))


def in_time_order(within_entities: bool, batch: Batch) -> Batch:
    keys = (batch.extras["steps"], batch.extras["entities"] * within_entities)
    order = np.lexsort(keys)
    return batch if (np.diff(order) == 1).all() else batch.take(order)


def previous_rows(steps: Ints, entities: Ints) -> Ints:
    """For each row, the one of the same entity in the period before, or -1."""
    order = np.lexsort((steps, entities))
    earlier, later = order[:-1], order[1:]
    adjacent = (entities[earlier] == entities[later]) & (steps[later] - steps[earlier] == 1)
    adjacent &= (steps[earlier] != UNDATED) & (entities[earlier] >= 0)
    previous = np.full(len(steps), -1)
    previous[later[adjacent]] = earlier[adjacent]
    return previous
