"""Arrays, data frames and Parquet files: sources whose columns already have types."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from pcareport.data import headers, limits
from pcareport.data.batch import Batch
from pcareport.data.batches import Batches
from pcareport.data.cells import CellReader, cell_reader, text_columns
from pcareport.data.table import Table
from pcareport.errors import InputError
from pcareport.options.data import DataOptions

if TYPE_CHECKING:
    import pandas as pd

COPIED_CELLS = 1_000_000  # larger arrays are borrowed from the caller, and watched for changes


def read_array(array: np.ndarray, options: DataOptions) -> Table:
    if array.ndim != 2:
        raise InputError(f"An array must have rows and columns, not the shape {array.shape}.")
    if array.dtype.kind not in "fiubOUS":
        raise InputError(f"An array must hold real numbers, not {array.dtype}.")
    limits.check_columns(array.shape[1])
    names = [f"X{j}" for j in range(1, array.shape[1] + 1)]
    if array.dtype.kind in "OUS":
        table = read_polars(
            pl.DataFrame(dict(zip(names, map(_texts, array.T), strict=True))), options
        )
        table.named = False
        return table
    if isinstance(array, np.ma.MaskedArray):
        array = np.ma.filled(array.astype(float), np.nan)
    return Table(names, _array_batches(np.asarray(array)), named=False, bare=True)


def _array_batches(array: np.ndarray) -> Batches:
    def read() -> Iterator[Batch]:
        for rows in limits.slices(*array.shape):
            part = array[rows]
            numbers = part.astype(float, copy=False)
            borrowed = numbers is part and array.size > COPIED_CELLS
            yield Batch(numbers, np.arange(len(part)), borrowed=borrowed)

    return Batches(read)


def read_polars(frame: pl.DataFrame, options: DataOptions) -> Table:
    def parts() -> Iterator[pl.DataFrame]:
        return (frame[rows] for rows in limits.slices(*frame.shape))

    return _typed_table(frame.columns, frame[: limits.SAMPLE_ROWS], parts, options)


def read_parquet(path: Path, options: DataOptions) -> Table:
    scan = pl.scan_parquet(path, glob=False, hive_partitioning=False)
    names, rows = scan.collect_schema().names(), scan.select(pl.len()).collect().item()

    def fetch(start: int, size: int) -> pl.DataFrame:
        # A fifth of the columns at a time, since whole row groups are loaded to read a slice.
        step = len(names) // 5 + 1
        groups = (
            scan.select(pl.nth(range(j, min(j + step, len(names)))))
            for j in range(0, len(names), step)
        )
        return pl.DataFrame(
            [column for group in groups for column in group.slice(start, size).collect()]
        )

    def parts() -> Iterator[pl.DataFrame]:
        size = limits.block_rows(len(names))
        for start in range(0, rows, 10 * size):
            yield from fetch(start, 10 * size).iter_slices(size)

    limits.check_columns(len(names))
    sample = fetch(0, min(limits.SAMPLE_ROWS, limits.block_rows(len(names))))
    table = _typed_table(names, sample, parts, options)
    table.batches.rows = rows
    table.batches.may_hold = rows * len(names) <= limits.CELLS_IN_MEMORY
    if "__index_level_0__" in names:  # the unnamed index of a pandas frame
        table.index = [names.index("__index_level_0__")]
        table.keys |= set(table.index)
    return table


def read_pandas(frame: "pd.DataFrame", options: DataOptions) -> Table:
    import pandas as pd

    index = frame.index
    counted = index.name is None and index.equals(pd.RangeIndex(len(frame)))
    names, levels = pandas_names(frame, with_index=not counted)
    limits.check_columns(len(names))
    kinds = set(frame.dtypes)
    if counted and all(isinstance(kind, np.dtype) and kind.kind == "f" for kind in kinds):
        keys = headers.key_columns(names, options)
        return Table(names, _array_batches(frame.to_numpy()), keys)

    def parts() -> Iterator[pl.DataFrame]:
        return (from_pandas(frame.iloc[rows], not counted) for rows in limits.slices(*frame.shape))

    sample = from_pandas(frame.iloc[: limits.SAMPLE_ROWS], not counted, texts_only=True)
    table = _typed_table(names, sample, parts, options)
    describe_pandas(table, frame, levels)
    return table


def pandas_names(frame: "pd.DataFrame", with_index: bool) -> tuple[list[str], range]:
    """The names of the columns and then of the index's levels, and where the latter are."""
    names = [
        " ".join(map(str, name)) if isinstance(name, tuple) else str(name)
        for name in frame.columns.tolist()
    ]
    names = [headers.tidy(name).removesuffix(" 00:00:00") for name in names]
    for level, name in enumerate(frame.index.names if with_index else ()):
        name = headers.tidy(str(name)) if name is not None else "index" + f" {level}" * bool(level)
        names.append(f"{name} (index)" if name in names else name)
    return names, range(frame.shape[1], len(names))


def describe_pandas(table: Table, frame: "pd.DataFrame", levels: range) -> None:
    table.index = levels
    table.categorical = {j for j, kind in enumerate(frame.dtypes) if kind.name == "category"}
    table.keys |= {*levels, *table.categorical}


def from_pandas(frame: "pd.DataFrame", with_index: bool, texts_only: bool = False) -> pl.DataFrame:
    """Convert without pyarrow. The columns are named by position, and the index comes last."""
    floats = [j for j, kind in enumerate(frame.dtypes) if kind.kind == "f"]
    block = frame.iloc[:, floats].to_numpy(float, na_value=np.nan) if not texts_only else None
    zeros = pl.Series(np.zeros(len(frame)))
    columns = {j: zeros if block is None else pl.Series(block[:, k]) for k, j in enumerate(floats)}
    width = frame.shape[1]
    for j in range(width + with_index * frame.index.nlevels):
        if j not in columns:
            column = frame.iloc[:, j] if j < width else frame.index.get_level_values(j - width)
            columns[j] = _series(column)
    return pl.DataFrame({str(j): columns[j] for j in range(len(columns))})


def _series(column: Any) -> pl.Series:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iubf":
        return pl.Series(column.to_numpy())
    if column.dtype.kind in "iubf":
        return pl.Series(column.to_numpy(float, na_value=np.nan))
    if column.dtype.name.startswith("period[W"):
        column = column.array.to_timestamp(how="end").strftime("%Y-%m-%d")
        return _texts(np.asarray(column, object))
    return pl.Series(
        column.astype("string").to_numpy(object, na_value=None).tolist(), dtype=pl.String
    )


def _texts(values: Iterable[Any]) -> pl.Series:
    return pl.Series([None if value is None else str(value) for value in values], dtype=pl.String)


def typed_reader(names: Sequence[str], sample: pl.DataFrame, options: DataOptions) -> CellReader:
    commas = any(text.str.contains(r"\d,\d").any() for text in text_columns(sample).values())
    return cell_reader(
        sample, options, headers.key_columns(names, options), None if commas else "."
    )


def _typed_table(
    names: Sequence[str],
    sample: pl.DataFrame,
    parts: Callable[[], Iterable[pl.DataFrame]],
    options: DataOptions,
) -> Table:
    limits.check_columns(len(names))
    names = [headers.tidy(name) for name in names]
    reader = typed_reader(names, sample, options)
    return Table(
        names, Batches(lambda: map(reader.read, parts())), set(reader.worded), reader=reader
    )
