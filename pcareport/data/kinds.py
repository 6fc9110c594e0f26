"""The columns that are not measurements: text, codes, row numbers and dates."""

from collections.abc import Collection
from typing import Literal

import numpy as np
import polars as pl

from pcareport.arrays import Floats
from pcareport.data import headers
from pcareport.data.cells import NUMBER_GAPS
from pcareport.data.dates import are_dates
from pcareport.data.profile import Profile
from pcareport.data.table import Table

Kind = Literal["text", "code", "row_number", "date", "date_part"]
DATE_PARTS = {headers.QUARTER: 4, headers.MONTH: 12, headers.DAY: 31}


def column_kinds(table: Table, profile: Profile, taken: Collection[int]) -> dict[int, Kind]:
    """A quarter or a month that is a number is part of a date only beside one."""
    kinds = {
        j: kind
        for j in sorted(profile.sample)
        if j not in taken and (kind := _kind(table, profile, j))
    }
    if "date" in kinds.values():
        return kinds
    return {j: kind for j, kind in kinds.items() if kind != "date_part" or not profile.numeric[j]}


def _kind(table: Table, profile: Profile, j: int) -> Kind | None:
    if not profile.filled[j]:
        return None
    name, texts = table.headers[j], profile.sample[j].drop_nulls()
    numbers = texts.cast(pl.Float64, strict=False).drop_nulls().drop_nans().to_numpy()
    whole = bool(len(numbers)) and bool((numbers == np.abs(np.floor(numbers))).all())
    if _holds_dates_as_named(name, texts):
        return "date"
    for part, most in DATE_PARTS.items():
        if headers.says(part, name) and (numbers.max() <= most if whole else not len(numbers)):
            return "date" if are_dates(texts, numbers_too=False) else "date_part"
    if not profile.numeric[j] or j in table.categorical:
        return "date" if are_dates(texts, numbers_too=False) else "text"
    row_names = holds_row_names(table, j)
    if (row_names or name in headers.OLD_INDEX) and _are_regular_years(np.unique(numbers)):
        return "date"
    kind = _whole_number_kind(table, j, numbers) if whole else None
    return kind or ("code" if row_names else None)


def holds_row_names(table: Table, j: int) -> bool:
    return j in table.index or (j == 0 and table.headers[0] in ("", "Unnamed: 0"))


def _are_regular_years(distinct: Floats) -> bool:
    if len(distinct) < 2 or not 1800 <= distinct[0] < distinct[-1] <= 2100:
        return False
    gaps = np.diff(distinct)
    return bool(np.isclose(gaps, np.median(gaps), rtol=0.15).mean() >= 0.75)


def _holds_dates_as_named(name: str, texts: pl.Series) -> bool:
    """Years, 202003 and the like are dates only under a header that says so."""
    if not (headers.says(headers.YEAR, name) or headers.says(headers.DATE, name)):
        return False
    texts = texts.filter(~texts.str.to_lowercase().is_in(NUMBER_GAPS))
    # A header that only mentions a year, such as "Year end stock", needs likelier years.
    span = r"1_[5-9]\d|2_[01]\d" if headers.says(headers.TIME, name) else r"1_[89]\d|2_0[0-5]"
    years = texts.str.contains(rf"^({span})\d([.,]\d+)?$".replace("_", "[,.' ]?")).sum()
    if 10 * years >= 9 * len(texts) > 0:
        return True
    # Large whole numbers under "Sales this year" or "Time" are not days.
    plain = headers.says(headers.TIME, name) and name.lower() != "time"
    return plain and are_dates(texts, numbers_too=True)


def _whole_number_kind(table: Table, j: int, numbers: Floats) -> Kind | None:
    name, distinct = table.headers[j], np.unique(numbers)
    if headers.says(headers.CODE, name):
        return "code"
    consecutive = len(distinct) > 1 and distinct[-1] - distinct[0] == len(distinct) - 1
    unique = len(distinct) == len(numbers)
    rows = table.batches.rows or 0  # before any were left out
    rising = len(numbers) > 2 and bool((np.diff(numbers) > 0).all())
    leads = j == 0 and rows >= 10
    if leads and unique and consecutive and _are_regular_years(distinct):
        return "date"
    if consecutive and distinct[0] <= 1 and headers.says(headers.PERIOD, name):
        return "date"
    if rising and numbers[-1] <= rows and (leads or headers.says(headers.COUNTER, name)):
        return "row_number"
    if name.lower() in ("no", "obs") and distinct[-1] > rows and not (rising and j == 0):
        return None  # nitric oxide, votes against, or a count of observations
    if unique and (headers.says(headers.ROW_NUMBER, name) or name in headers.OLD_INDEX):
        return "row_number"
    return None


def distinct_share(texts: pl.Series) -> float:
    return texts.drop_nulls().n_unique() / len(texts)
