"""Stata, SPSS and SAS files, with their labels and declared missing values."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import pyreadstat

from pcareport.data import limits
from pcareport.data.batch import Batch, number_texts
from pcareport.data.sources.frames import read_polars
from pcareport.data.table import Table
from pcareport.errors import InputError
from pcareport.options.data import DataOptions

# Stata counts these periods from 1960: how many there are in a year, and their letter.
_PERIODS = {"%tm": (12, "M"), "%tq": (4, "Q"), "%th": (2, "H"), "%tw": (52, "W")}


def read_statistical(path: Path, kind: str, options: DataOptions) -> Table:
    read = getattr(pyreadstat, f"read_{kind}")
    settings = {"encoding": options.encoding} if options.encoding and kind != "por" else {}
    try:
        _, meta = read(path, metadataonly=True, output_format="dict", **settings)
        cells = (meta.number_rows or 0) * meta.number_columns
        limits.check_cells(cells, "A file of this kind", "Save the table as CSV or Parquet.")
        frame, meta = read(path, output_format="polars", **settings)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise InputError(f"The file cannot be read as a .{kind} file ({error}).") from None
    for name, display in meta.original_variable_types.items():
        if period := _PERIODS.get((display or "")[:3]):
            count = pl.col(name).cast(pl.Int64)
            parts = count // period[0] + 1960, pl.lit(period[1]), count % period[0] + 1
            frame = frame.with_columns(pl.concat_str(*parts).alias(name))

    table = read_polars(frame, options)
    table.title = meta.file_label or None
    table.labels = {j: label for j, label in enumerate(meta.column_labels) if label}
    _use_value_labels(table, frame, meta)
    return table


def _use_value_labels(table: Table, frame: pl.DataFrame, meta: Any) -> None:
    """Labelled codes are categories, except ordinal ones and items that share one scale."""
    labelled = {
        frame.get_column_index(name): {float(code): text for code, text in labels.items()}
        for name, labels in meta.variable_value_labels.items()
        if frame.schema[name].is_numeric() and not any(isinstance(code, str) for code in labels)
    }
    scales = Counter(tuple(labels.items()) for labels in labelled.values())
    for j, labels in labelled.items():
        column = frame.to_series(j)
        values = set(column.cast(pl.Float64).drop_nulls().drop_nans().unique())
        ordinal = meta.variable_measure.get(column.name) == "ordinal"
        if values <= set(labels) and not ordinal and scales[tuple(labels.items())] < 3:
            table.categorical.add(j)
        elif values & set(labels):
            table.scales.add(j)
    table.keys |= table.categorical

    def with_labels(batch: Batch) -> Batch:
        texts = {
            j: number_texts(batch.numbers[:, j]).replace(
                number_texts(np.array(list(labels))), list(labels.values())
            )
            for j, labels in labelled.items()
        }
        return replace(batch, texts={**batch.texts, **texts})

    table.batches.apply(with_labels)
