"""The columns that are not measurements, known by their header, label and values together."""

from collections.abc import Collection
from typing import Literal

import numpy as np
import polars as pl

from pcareport.arrays import Floats
from pcareport.data import words
from pcareport.data.batch import number_texts
from pcareport.data.cells.dates import are_dates
from pcareport.data.table import Heading, SourceTable, Style
from pcareport.data.words import says

Kind = Literal["text", "code", "row_number", "date", "date_part", "bookkeeping"]
DATE_PARTS = {"quarter": 4, "month": 12, "day": 31}
_TELLING = (
    *("mentions_time", "time", *DATE_PARTS, "stub", "perhaps_entity", "row_number", "counter"),
    *("unit_of_study", "rank", "bookkeeping", "paradata", "weight", "telephone"),
)
_OLD_INDEX = ("index", "level_0")  # as pandas writes them; "Index" may be a price index


def key_columns(heading: Heading, named: Collection[object]) -> set[int]:
    """The columns that may identify rows, so that 007 must stay 007 in them."""
    keys = {j for j, name in enumerate(heading.headers) if name in named}
    keys |= {j for j, label in heading.labels.items() if says(label, "code", "time")}
    keys |= {*words.saying(heading.headers, *_TELLING)}
    return keys | {*heading.index, *heading.categorical, *heading.dates}


def column_kinds(table: SourceTable, taken: Collection[int]) -> dict[int, Kind]:
    """The kinds of all columns but the measurements, and but those `taken` as numbers."""
    profile = table.profile
    samples = dict(profile.sample)
    if len(head := profile.head) >= 10 and not table.bare:  # a count of rows, under any header
        counts = (np.diff(head, axis=0) == 1).all(axis=0) & (head[0] % 1 == 0)
        samples = {j: number_texts(head[:, j]) for j in np.flatnonzero(counts).tolist()} | samples
    paradata = [j for j in table.keys if says(table.headers[j], "paradata")]
    sampled = any(says(table.headers[j], "sampling") for j in table.keys)
    bookkeeping = ("bookkeeping", "weight") if sampled else ("bookkeeping",)
    kinds: dict[int, Kind] = {}
    for j in sorted(samples.keys() - set(taken)):
        if profile.filled[j] and (kind := _kind(table, j, samples[j].drop_nulls())):
            kinds[j] = kind
        if says(table.headers[j], *bookkeeping) or (j in paradata and len(paradata) > 2):
            kinds[j] = "bookkeeping"
    if "date" in kinds.values():
        return kinds
    # A quarter or a month that is a number is part of a date only beside one.
    return {j: kind for j, kind in kinds.items() if kind != "date_part" or not profile.numeric[j]}


def holds_row_names(table: SourceTable, j: int) -> bool:
    return j in table.index or (j == 0 and table.headers[0] in ("", "Unnamed: 0", "rownames"))


def dates_the_rows(table: SourceTable, j: int) -> bool:
    """Whether a column of dates is plainly the date of each observation."""
    return (
        j in table.index or says(table.headers[j], "time") or says(table.labels.get(j, ""), "time")
    )


def distinct_share(texts: pl.Series) -> float:
    return texts.drop_nulls().n_unique() / len(texts)


def _kind(table: SourceTable, j: int, texts: pl.Series) -> Kind | None:
    name = table.headers[j]
    if table.styles.get(j, Style()).answers and not holds_row_names(table, j):
        return None
    texts = texts.filter(~texts.str.to_lowercase().is_in(words.NUMBER_GAPS))
    numbers = texts.cast(pl.Float64, strict=False).drop_nulls().drop_nans().to_numpy()
    numbers = numbers[~np.isin(numbers, (-99, -999, -9999))]  # an unknown code
    whole = bool(len(numbers)) and bool((numbers == np.abs(np.floor(numbers))).all())
    if j in table.dates or _holds_dates(table, j, texts, numbers):
        return "date"
    for part, most in DATE_PARTS.items():
        if says(name, part) and (numbers.max() <= most if whole else not len(numbers)):
            return "date" if are_dates(texts, numbers_too=False) else "date_part"
    if not table.profile.numeric[j] or j in table.categorical:
        return "date" if are_dates(texts, numbers_too=False) else "text"
    row_names = holds_row_names(table, j)
    if (row_names or name in _OLD_INDEX) and _is_calendar(texts, numbers):
        return "date"
    kind = _whole_number_kind(table, j, numbers) if whole else None
    return kind or ("code" if row_names else None)


def _holds_dates(table: SourceTable, j: int, texts: pl.Series, numbers: Floats) -> bool:
    """Years, 202003 and the like are dates only under a header or a label that says so."""
    name, label = table.headers[j], table.labels.get(j, "")
    if says(name, "event") or not (says(name, "mentions_time") or says(label, "time")):
        return False
    if says(name, "perhaps_time") or not (says(name, "time") or says(label, "time")):
        return _is_calendar(texts, numbers)  # "Year end stock" and "time" may be measurements
    years = texts.str.contains(r"^(1[,.' ]?[5-9]|2[,.' ]?[01])\d\d([.,]\d+)?$").sum()
    short = says(name, "year") and len(texts) > 0 and texts.str.contains(r"^\d\d?$").all()
    return 10 * years >= 9 * len(texts) > 0 or short or are_dates(texts, numbers_too=True)


def _is_calendar(texts: pl.Series, numbers: Floats) -> bool:
    """Whether these are years, months or days at regular steps, each about as often or in order."""
    distinct, counts = np.unique(numbers, return_counts=True)
    if len(distinct) < 2:
        return False
    if not 1800 <= distinct[0] < distinct[-1] <= 2100:
        if not texts.str.contains(r"^(1[89]|20)\d\d([1-4]|[01]\d([0-3]\d)?)$").all():
            return False
        if distinct[0] > 1e5 and are_dates(texts, numbers_too=True) and len(distinct) > 12:
            return bool((numbers % 10_000 // (100 if distinct[0] > 1e7 else 1) % 100 <= 12).all())
    gaps, moves = np.diff(distinct), np.abs(np.diff(numbers))
    regular = np.isclose(gaps, np.median(gaps), rtol=0.15).mean() >= (
        0.75 if distinct[0] < 1e4 else 0.6
    )
    in_order = (moves < 1.15 * np.median(gaps)).mean() > 0.6
    return bool(regular and (in_order or counts.max() <= 2 * counts.min()))


def _whole_number_kind(table: SourceTable, j: int, numbers: Floats) -> Kind | None:
    name, distinct = table.headers[j], np.unique(numbers)
    if says(name, "code") or says(table.labels.get(j, ""), "code"):
        return "code"
    if (says(name, "run_together") and len(distinct) > 4) or name.lower() == "date":
        return "code"
    span, unique = distinct[-1] - distinct[0] + 1, len(distinct) == len(numbers)
    if says(name, "perhaps_entity") and distinct[0] >= 1 and len(distinct) >= max(6, 0.7 * span):
        return "code"
    consecutive = 1 < len(distinct) == span
    rows, steps = table.batches.rows or 0, np.diff(numbers)  # before any rows were left out
    if says(name, "unit_of_study") and unique and rows >= 30 and span <= 3 * rows:
        return "code"  # in any order: measurements so close together would repeat
    rising = len(numbers) > 2 and bool((steps > 0).all())
    counts = rows >= 10 and unique and consecutive and (j == 0 or rising)
    if counts and 1800 <= distinct[0] < distinct[-1] <= 2100:
        return "date"
    if consecutive and distinct[0] <= 1 and says(name, "period"):
        return "date"
    leads = (j == 0 and rows >= 10) or (counts and distinct[0] == 1) or says(name, "counter")
    if (rising and numbers[-1] <= rows and leads) or (says(name, "rank") and (steps >= 0).all()):
        return "row_number"
    if name.lower() in ("no", "obs") and distinct[-1] > rows and not (rising and j == 0):
        return None  # nitric oxide, votes against, or a count of observations
    if unique and (not name or says(name, "row_number") or name in _OLD_INDEX):
        return "row_number"
    return None
