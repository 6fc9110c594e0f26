"""Stata, SPSS and SAS files, with their dates, labels and declared missing values."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import pyreadstat

from pcareport.data import limits, words
from pcareport.data.batch import Batch, number_texts
from pcareport.data.batches import Batches
from pcareport.data.model import Note
from pcareport.data.sources.forms import Cells, Columns, Plain
from pcareport.data.sources.frames import read_polars
from pcareport.errors import InputError
from pcareport.options.data import DataOptions

_STATA_PERIODS = {"m": 12, "q": 4, "h": 2}  # in a year
_LABELLED = 0.75  # of the values; a scale may have labels at its ends alone
_LONGEST_SCALE = 13
_DAY = 86_400_000  # milliseconds


def read_statistical(path: Path, kind: str, options: DataOptions) -> Columns:
    read = getattr(pyreadstat, f"read_{kind}")
    settings = {"encoding": options.encoding} if options.encoding and kind != "por" else {}
    try:
        _, meta = read(path, metadataonly=True, output_format="dict", **settings)
        cells = (meta.number_rows or 0) * meta.number_columns
        limits.check_cells(cells, "A file of this kind", "Save the table as CSV or Parquet.")
        frame, meta = read(
            path, output_format="polars", disable_datetime_conversion=True, **settings
        )
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise InputError(f"The file cannot be read as a .{kind} file ({error}).") from None
    dates = {
        name: date
        for name, display in meta.original_variable_types.items()
        if frame.schema[name].is_numeric()
        and (date := _date(pl.col(name).cast(pl.Float64), kind, (display or "").lower()))
        is not None
    }
    frame = frame.with_columns(**dates)
    labelled = {
        frame.get_column_index(name): {float(c): t for c, t in labels.items() if type(c) is not str}
        for name, labels in meta.variable_value_labels.items()
        if frame.schema[name].is_numeric()
    }
    frame, labelled = _with_answers(frame, labelled)
    categorical, scales = _kinds_of_labels(frame, labelled, meta)
    frame, notes = _without_refusals(frame, {j: labelled[j] for j in scales})
    columns = read_polars(
        frame,
        notes=notes,
        title=meta.file_label or None,
        labels={j: label for j, label in enumerate(meta.column_labels) if label},
        dates=set(map(frame.get_column_index, dates)),
        categorical=categorical,
        scales=scales,
    )

    def batches(read: Callable[[Cells], Batch], plain: Plain) -> Batches:
        return columns.batches(lambda cells: _with_labels(read(cells), labelled), plain)

    return replace(columns, batches=batches)


def _date(count: pl.Expr, kind: str, display: str) -> pl.Expr | None:
    """The date that a number stands for in this display format, if it is one of dates."""

    def since(year: int, month: int, day: int, milliseconds: int) -> pl.Expr:
        elapsed = pl.duration(milliseconds=(count * milliseconds).round(), time_unit="ms")
        return pl.datetime(year, month, day, time_unit="ms") + elapsed

    if kind == "dta":
        stata = re.match(r"%-?(?:t([a-z])|(d))", display)
        letter, whole = stata and (stata[1] or stata[2]), count.floor().cast(pl.Int64, strict=False)
        if letter in _STATA_PERIODS:
            n = _STATA_PERIODS[letter]
            return pl.concat_str(whole // n + 1960, pl.lit(letter.upper()), whole % n + 1)
        if letter == "w":  # every year has 52, from 1 January
            return pl.date(whole // 52 + 1960, 1, 1) + pl.duration(weeks=whole % 52)
        if letter in ("c", "d"):
            return since(1960, 1, 1, 1 if letter == "c" else _DAY)
        return count if letter else None
    formats = {"sas_datetime": (1960, 1, 1, 1000), "sas_date": (1960, 1, 1, _DAY)}
    if kind in ("sav", "por"):
        formats = {"spss_date": (1582, 10, 14, 1000)}
    for name, epoch in formats.items():
        if re.fullmatch(words.pattern(name) + r"[\d.]*", display):
            return since(*epoch)
    return None


Labelled = dict[int, dict[float, str]]


def _with_answers(frame: pl.DataFrame, labelled: Labelled) -> tuple[pl.DataFrame, Labelled]:
    """Codes that stand for Yes and No become those words, whichever numbers they are."""
    others = {}
    for j, labels in labelled.items():
        codes = frame.to_series(j).cast(pl.Float64).fill_nan(None)
        said = {labels.get(code, "").strip().lower() for code in codes.drop_nulls().unique()}
        if said and said <= set(words.listed("yes", "no")):
            frame = frame.with_columns(codes.replace_strict(labels, default=None))
        elif labels:
            others[j] = labels
    return frame, others


def _kinds_of_labels(frame: pl.DataFrame, labelled: Labelled, meta: Any) -> tuple[set[int], ...]:
    """Labelled codes are categories, except ordinal ones and items that share one short scale.
    Codes in the alphabetical order of their labels, as Stata's `encode` gives, are no scale."""
    categorical, scales = set(), set()
    shared = Counter(tuple(labels.items()) for labels in labelled.values())
    for j, labels in labelled.items():
        column = frame.to_series(j)
        values = set(column.cast(pl.Float64).drop_nulls().drop_nans().unique())
        said = [labels[code] for code in sorted(values & set(labels))]
        alphabetical = len(said) > 2 and said == sorted(said) and all(x[:1].isalpha() for x in said)
        battery = shared[tuple(labels.items())] >= 3 and len(values) <= _LONGEST_SCALE
        ordinal = meta.variable_measure.get(column.name) == "ordinal"
        if len(said) >= _LABELLED * len(values) and not (ordinal or (battery and not alphabetical)):
            categorical.add(j)
        elif said:
            scales.add(j)
    return categorical, scales


def _without_refusals(frame: pl.DataFrame, scales: Labelled) -> tuple[pl.DataFrame, list[Note]]:
    """A code for "Don't know" is a gap, and no point on a scale."""
    found: dict[str, None] = {}
    for j, labels in scales.items():
        column = frame.to_series(j).cast(pl.Float64)
        for code, label in labels.items():
            if words.says(label, "missing", "no_answer") and (column == code).any():
                column, found[f"“{label}”"] = column.replace(code, None), None
                frame = frame.with_columns(column)
    return frame, [Note("gap_codes", {"labels": [*found], "count": len(found)})] if found else []


def _with_labels(batch: Batch, labelled: Labelled) -> Batch:
    texts = {
        j: number_texts(batch.numbers[:, j]).replace(
            number_texts(np.array(list(labels))), list(labels.values())
        )
        for j, labels in labelled.items()
    }
    return replace(batch, texts={**batch.texts, **texts})
