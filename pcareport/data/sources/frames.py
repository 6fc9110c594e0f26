"""Arrays and data frames: sources whose columns already have types."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
import polars as pl

from pcareport.data import limits, words
from pcareport.data.batch import Batch
from pcareport.data.batches import Batches
from pcareport.data.sources.forms import Cells, Columns
from pcareport.data.table import Heading
from pcareport.errors import InputError
from pcareport.late import pd

COPIED_CELLS = 1_000_000  # larger arrays are borrowed from the caller, and watched for changes


def read_array(array: np.ndarray) -> Columns:
    if array.ndim != 2:
        raise InputError(f"An array must have rows and columns, not the shape {array.shape}.")
    if array.dtype.kind not in "fiubOUS":
        raise InputError(f"An array must hold real numbers, not {array.dtype}.")
    limits.check_columns(array.shape[1])
    names = [f"X{j}" for j in range(1, array.shape[1] + 1)]
    if array.dtype.kind in "OUS":
        frame = pl.DataFrame(dict(zip(names, map(_texts, array.T), strict=True)))
        return read_polars(frame, named=False)
    if isinstance(array, np.ma.MaskedArray):
        array = np.ma.filled(array.astype(float), np.nan)
    return _numbers(Heading(headers=names, named=False, bare=True), np.asarray(array))


def _numbers(heading: Heading, array: np.ndarray) -> Columns:
    def read() -> Iterator[Batch]:
        for rows in limits.slices(*array.shape):
            part = array[rows]
            numbers = part.astype(float, copy=False)
            borrowed = numbers is part and array.size > COPIED_CELLS
            yield Batch(numbers, np.arange(len(part)), borrowed=borrowed)

    return Columns(heading, pl.DataFrame(), lambda *_: Batches(read))


def in_parts(
    heading: Heading, sample: pl.DataFrame, parts: Callable[[], Iterable[pl.DataFrame]], rows: int
) -> Columns:
    def batches(read: Callable[[Cells], Batch], _: object) -> Batches:
        fits = rows * len(heading.headers) <= limits.CELLS_IN_MEMORY
        return Batches(lambda: map(read, map(Cells, parts())), may_hold=fits, rows=rows)

    return Columns(heading, sample, batches)


def read_polars(frame: pl.DataFrame, **described: Any) -> Columns:
    def parts() -> Iterator[pl.DataFrame]:
        return (frame[rows] for rows in limits.slices(*frame.shape))

    heading = Heading(headers=list(map(words.tidy, frame.columns)), **described)
    return in_parts(heading, frame[: limits.SAMPLE_ROWS], parts, len(frame))


def read_pandas(frame: "pd.DataFrame") -> Columns:
    counted = frame.index.name is None and frame.index.equals(pd.RangeIndex(len(frame)))
    heading = pandas_heading(frame, with_index=not counted)
    if counted and all(isinstance(k, np.dtype) and k.kind == "f" for k in set(frame.dtypes)):
        return _numbers(heading, frame.to_numpy())

    def parts() -> Iterator[pl.DataFrame]:
        return (from_pandas(frame.iloc[rows], not counted) for rows in limits.slices(*frame.shape))

    sample = from_pandas(frame.iloc[: limits.SAMPLE_ROWS], not counted, texts_only=True)
    return in_parts(heading, sample, parts, len(frame))


def pandas_heading(frame: "pd.DataFrame", with_index: bool) -> Heading:
    """The columns, and then the index's levels."""
    limits.check_columns(frame.shape[1])
    names = [
        " ".join(map(str, name)) if isinstance(name, tuple) else str(name)
        for name in frame.columns.tolist()
    ]
    names = [words.tidy(name).removesuffix(" 00:00:00") for name in names]
    for level, name in enumerate(frame.index.names if with_index else ()):
        name = words.tidy(str(name)) if name is not None else "index" + f" {level}" * bool(level)
        names.append(f"{name} (index)" if name in names else name)
    categorical = {j for j, kind in enumerate(frame.dtypes) if kind.name == "category"}
    return Heading(headers=names, index=range(frame.shape[1], len(names)), categorical=categorical)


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
            columns[j] = series(column)
    return pl.DataFrame({str(j): columns[j] for j in range(len(columns))})


def series(column: Any) -> pl.Series:
    """A pandas column or index."""
    if column.dtype.kind == "m":
        return pl.Series(column.to_numpy("m8[ns]"))
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iubf":
        return pl.Series(column.to_numpy())
    if column.dtype.kind in "iubf":
        return pl.Series(column.to_numpy(float, na_value=np.nan))
    if column.dtype.name == "category" and column.array.categories.inferred_type == "string":
        return _texts([*column.array.categories, None]).gather(column.array.codes)  # a gap is -1
    if column.dtype.name.startswith("period[W"):
        column = column.array.to_timestamp(how="end").strftime("%Y-%m-%d")
        return _texts(np.asarray(column, object))
    return pl.Series(
        column.astype("string").to_numpy(object, na_value=None).tolist(), dtype=pl.String
    )


def _texts(values: Iterable[Any]) -> pl.Series:
    return pl.Series([None if value is None else str(value) for value in values], dtype=pl.String)
