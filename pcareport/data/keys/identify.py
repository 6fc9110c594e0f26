"""Find the keys, date and label the rows, and leave out those that the user names."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from pcareport.data.cells.dates import period_columns, read_dates
from pcareport.data.keys import timing
from pcareport.data.keys.labels import exclude_rows, label_column, label_rows
from pcareport.data.keys.structure import Keys, find_structure
from pcareport.data.model import Conventions, Frequency
from pcareport.data.table import Table
from pcareport.errors import InputError
from pcareport.options.data import DataOptions


@dataclass(frozen=True)
class Identity:
    keys: Keys
    periods: timing.Periods | None = None
    frequency: Frequency | None = None
    # Where differences run along columns of periods: the column before each, or -1.
    earlier: Mapping[int, int] = field(default_factory=dict)


def identify(
    table: Table,
    options: DataOptions,
    taken: Collection[int],
    differenced: bool,
    fitted: Conventions | None = None,
) -> Identity:
    """For the new rows of a `fitted` model, dates that are not needed may be unreadable."""
    keys = find_structure(table, options, taken, lone_date_counts=fitted is not None)
    label = table.find(options.id) if options.id else None
    if options.id is None and keys.entity is None:
        label = label_column(table, keys)
    found = Identity(replace(keys, label=label))
    frequency = fitted.frequency if fitted and differenced else None
    across = differenced and (fitted.across if fitted else not keys.time)
    if across and len(columns := period_columns(table.headers)) > 2 - bool(fitted):
        dates = read_dates(pl.Series(list(columns.values())), "header", options.date_format)
        steps, frequency = timing.number_periods(dates, "the header", frequency)
        at = np.array([*columns, -1])[timing.previous_rows(steps, 0 * steps)]
        found = replace(
            found, frequency=frequency, earlier=dict(zip(columns, at.tolist(), strict=True))
        )
    elif keys.dated:
        try:
            periods = timing.date_rows(table, keys, options.date_format, frequency)
            found = replace(found, periods=periods, frequency=periods.frequency)
        except InputError:
            if differenced or not fitted:
                raise
    elif differenced:
        timing.count_rows(table, found.keys, next(iter(table.find_all([options.cluster])), None))
    label_rows(table, found.keys)
    exclude_rows(table, options.exclude_rows, found.keys.label_columns)
    return found
