"""Anything that a user may pass as data → Table."""

import os
import shutil
import sys
import tempfile
import weakref
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import numpy as np
import polars as pl

from pcareport.data.batch import Batch
from pcareport.data.model import Origin
from pcareport.data.sources import files, folders, frames
from pcareport.data.sources.checksum import Checksum
from pcareport.data.table import Table
from pcareport.errors import InputError, likeliest
from pcareport.options.data import DataOptions


class Spool:
    """A pipe's bytes in a temporary file, since they are read more than once."""

    def __init__(self, stream: IO[bytes], name: str) -> None:
        with tempfile.NamedTemporaryFile(prefix="pcareport-", delete=False) as file:
            self.path, self.name = Path(file.name), name
            weakref.finalize(self, self.path.unlink, missing_ok=True)
            shutil.copyfileobj(stream, file)


def is_instance(source: Any, module: str, kind: str) -> bool:
    """`isinstance`, without importing a library that the caller has not used."""
    return module in sys.modules and isinstance(source, getattr(sys.modules[module], kind))


def settled(source: Any) -> Any:
    """The source in a form that can be read again later."""
    if isinstance(source, str) and source == "-":
        return Spool(sys.stdin.buffer, "standard input")
    if isinstance(source, str | os.PathLike) and source != "":
        if "://" in str(source):
            raise InputError(f'"{source}" is an address. Download the file and give its path.')
        path = Path(source).expanduser()
        with files.reading(path):
            if not path.exists():
                raise _no_file(path)
            if not (path.is_file() or path.is_dir()):
                with path.open("rb") as pipe:
                    return Spool(pipe, path.name)
        return path.absolute()
    if isinstance(source, pl.LazyFrame):
        return source.collect()
    if isinstance(source, pl.DataFrame):
        return source.clone()
    if is_instance(source, "pandas", "DataFrame"):
        return source.copy(deep=source.size <= frames.COPIED_CELLS)
    if isinstance(source, Spool) or is_instance(source, "dask.dataframe", "DataFrame"):
        return source
    try:
        if isinstance(source, Mapping):
            return pl.DataFrame({str(name): cells for name, cells in source.items()}, strict=False)
        if isinstance(source, list | tuple) or hasattr(source, "__array__"):
            array = np.asanyarray(source)
            if array.dtype.names:
                return pl.DataFrame(np.asarray(array))
            return array.copy(order="K") if array.size <= frames.COPIED_CELLS else array
    except (ValueError, TypeError, pl.exceptions.PolarsError):
        raise InputError("The data must be a table whose rows have equal lengths.") from None
    raise InputError(f"The data must be a path, a data frame or an array, not {source!r:.40}.")


def _no_file(path: Path) -> InputError:
    beside = [each.name for each in path.parent.glob("*")] if path.parent.is_dir() else []
    guess = likeliest(path.name, beside)
    return InputError(f'There is no file "{path}".' + f' Did you mean "{guess}"?' * bool(guess))


def open_table(source: Any, options: DataOptions, *, checksum: bool) -> tuple[Table, Origin]:
    """Open a source that `settled` gave."""
    if isinstance(source, Path | Spool):
        path = source if isinstance(source, Path) else source.path
        if path.is_dir():
            found = folders.list_files(path)
            table = folders.read_folder(path, found, options)
        else:
            found, table = [path], files.read_file(path, options)
        table.batches.first_row = 1
        paths = tuple(dict.fromkeys([path, *found])) if path is source else ()
        origin = Origin(source.name, title=table.title, paths=paths)
        if checksum:
            origin = replace(origin, checksum=Checksum(found))
    elif isinstance(source, np.ndarray):
        options.check_source("an array")
        table, origin = frames.read_array(source, options), Origin("array")
    else:
        options.check_source("a data frame")
        table, origin = _read_frame(source, options), Origin("data frame")
    if not table.headers:
        raise InputError("The table has no columns.")
    if (
        codes := pl.Series(options.missing_values, dtype=pl.String)
        .cast(pl.Float64, strict=False)
        .drop_nulls()
        .to_list()
    ):
        table.batches.apply(lambda batch: _without_codes(batch, codes))
    return table, origin


def _read_frame(frame: Any, options: DataOptions) -> Table:
    if isinstance(frame, pl.DataFrame):
        return frames.read_polars(frame, options)
    if is_instance(frame, "pandas", "DataFrame"):
        return frames.read_pandas(frame, options)
    from pcareport.data.sources.cluster import read_dask

    return read_dask(frame, options)


def _without_codes(batch: Batch, codes: list[float]) -> Batch:
    numbers = np.where(np.isin(batch.numbers, codes), np.nan, batch.numbers)
    return replace(batch, numbers=numbers, borrowed=False)
