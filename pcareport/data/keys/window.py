"""Keeping the periods from `start` to `end`."""

import re
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl

from pcareport.data.cells.dates import read_dates
from pcareport.data.keys.timing import Periods
from pcareport.data.table import SourceTable
from pcareport.errors import InputError
from pcareport.options.data import DataOptions

# How long a date lasts, by the way it is printed.
_LENGTHS = {r"\d{4}": (12, "M"), r"\d{4}Q\d": (3, "M"), r"\d{4}-\d\d": (1, "M"), ".*": (1, "D")}
_DAY_OR_MONTH_FIRST = r"(0?[1-9]|1[0-2])[-/](0?[1-9]|1[0-2])[-/]"


@dataclass(frozen=True)
class Window:
    """The first and last step to keep."""

    first: int
    last: int

    @classmethod
    def of(cls, table: SourceTable, periods: Periods | None, options: DataOptions) -> Self | None:
        if options.start is None and options.end is None:
            return None
        if periods is None:
            raise InputError(
                "start and end need dated rows, each with a date of its own. Name the column of "
                "dates in time, or choose rows with where."
            )
        since = _span("start", options.start)[0] if options.start else -np.inf
        until = _span("end", options.end)[1] if options.end else np.inf
        steps = [step for step, year in periods.years.items() if since <= year < until]
        if not steps:
            first, last = (periods.spoken[end(periods.spoken)] for end in (min, max))
            raise InputError(
                f"No date lies from start to end. The dates run from {first} to {last}."
            )
        if outside := len(periods.years) - len(steps):
            span = {"first": periods.spoken[min(steps)], "last": periods.spoken[max(steps)]}
            table.note("window", True, count=outside, **span)
        return cls(min(steps), max(steps))

    def keep(self, table: SourceTable, lags: int = 0) -> None:
        """With `lags`, the earlier periods that differences need stay too."""
        steps = table.batches.gather().extras["steps"]
        kept = (steps >= max(self.first - lags, 0)) & (steps <= self.last)
        table.change(lambda batch: batch.keep(kept))


def _span(option: str, text: str) -> tuple[float, float]:
    """In decimal years, where a date begins and the next one does: 1990 lasts a whole year."""
    dates = read_dates(pl.Series([text]), option, None)
    if not dates.read.all() or re.match(_DAY_OR_MONTH_FIRST, text):
        raise InputError(
            f'{option} is "{text}", which is not a clear date. Write it as 1990, 1990Q1, 1990-01 '
            "or 1990-01-31."
        )
    begins = float(dates.years[0])
    if dates.points.dtype.kind == "f":
        return begins, float(np.nextafter(begins, np.inf))
    count, unit = next(v for form, v in _LENGTHS.items() if re.fullmatch(form, dates.printed[0]))
    following = (dates.points.astype(f"M8[{unit}]") + count).astype("M8[ms]")
    return begins, float(replace(dates, points=following).years[0])
