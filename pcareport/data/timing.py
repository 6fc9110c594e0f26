"""Rows in time: their periods and order, and the row that comes before each."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from pcareport.arrays import Ints
from pcareport.data import limits
from pcareport.data.batch import Batch, mask
from pcareport.data.categories import codes, in_natural_order
from pcareport.data.cells import NUMBER_GAPS
from pcareport.data.dates import read_dates
from pcareport.data.keys import Keys
from pcareport.data.model import Timeline
from pcareport.data.table import Table
from pcareport.errors import InputError

UNDATED = -1  # the step of a row whose date is missing


@dataclass(frozen=True)
class Periods:
    column: str
    years: dict[int, float]  # by step
    printed: dict[int, str]

    def timeline(self, steps: Ints) -> Timeline:
        distinct, position = np.unique(steps, return_inverse=True)
        years = np.array([self.years[step] for step in distinct.tolist()])
        periods = {step: self.printed[step] for step in distinct.tolist()}
        return Timeline(self.column, steps, years[position], periods)


def date_rows(table: Table, keys: Keys, rows: int, pattern: str | None) -> Periods:
    """Gather the rows, give each its step and entity, and write their dates in one way."""
    column = keys.time[0]
    name = table.names[column]
    limits.check_cells(
        rows * len(table.names),
        f'Putting the rows in the order of "{name}"',
        "Choose fewer rows with where, or give time=False (--time none) to treat them as undated.",
    )
    batch = table.batches.gather()
    texts = keys.date_texts({j: batch.text(j) for j in keys.time})
    texts = texts.set(texts.str.to_lowercase().is_in([*NUMBER_GAPS, "nat"]), None)
    distinct = texts.drop_nulls().unique(maintain_order=True)
    dates = read_dates(distinct, name, pattern)
    if not dates.read.all():
        text = distinct[int(dates.read.argmin())]
        raise InputError(
            f'Column "{name}" holds "{text}" in {batch.first(mask(texts == text), column).place}, '
            "which is not a date. Correct it, give date_format, or give time=False (--time none)."
        )
    steps = texts.replace_strict(distinct, dates.steps, default=UNDATED, return_dtype=pl.Int64)
    printed = texts.replace_strict(distinct, dates.printed, default=None, return_dtype=pl.String)
    batch = replace(batch, texts={**batch.texts, column: printed})
    table.batches.held = [
        batch.with_extras(steps=steps.to_numpy(), entities=_entities(batch, keys.entity))
    ]
    by_step = dates.steps.tolist()
    return Periods(
        name,
        dict(zip(by_step, dates.years.tolist(), strict=True)),
        dict(zip(by_step, dates.printed, strict=True)),
    )


def count_rows(table: Table, keys: Keys, clusters: list[int], rows: int) -> None:
    """Gather undated rows, and take their order within each cluster for time."""
    if keys.repeats:
        raise InputError(
            "Differences need one row for each date, but dates repeat in "
            f'"{table.names[keys.time[0]]}". Name the column of entities in cluster, or remove the '
            "repeated rows."
        )
    limits.check_cells(
        rows * len(table.names), "Taking differences", "Take them before the data are read."
    )
    batch = table.batches.gather()
    entities = _entities(batch, clusters[0] if clusters else None)
    steps = pl.DataFrame({"entity": entities}).select(pl.int_range(pl.len()).over("entity"))
    table.batches.held = [batch.with_extras(steps=steps.to_series().to_numpy(), entities=entities)]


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
