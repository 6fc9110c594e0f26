"""A source → Table, by way of the first three stages: sources, layout and cells."""

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from pcareport.data import folders
from pcareport.data.cells.gaps import clear_codes
from pcareport.data.cells.reader import read_cells
from pcareport.data.layout.body import find_table
from pcareport.data.model import Dialect, Origin
from pcareport.data.sources import files, frames
from pcareport.data.sources.forms import Columns, Grid
from pcareport.data.sources.opening import Spool, is_instance
from pcareport.data.table import SourceTable
from pcareport.options.data import DataOptions


def read_table(source: Any, options: DataOptions, usual: Dialect) -> tuple[SourceTable, Origin]:
    """Read a source that `settled` gave. `usual` is how earlier tables were written."""

    def read_file(path: Path, options: DataOptions) -> SourceTable:
        with files.reading(path):
            found = files.open_file(path, options, usual)
            columns = find_table(found, options) if isinstance(found, Grid) else found
            table = read_cells(columns, options, usual)
            table.batches.read = files.watched(path, table.batches.read)
        return table

    if isinstance(source, Path | Spool):
        path = source if isinstance(source, Path) else source.path
        if path.is_dir():
            found = folders.list_files(path)
            table = folders.read_folder(path, found, options, read_file)
        else:
            found, table = [path], read_file(path, options)
        table.batches.first_row = 1
        paths = tuple(dict.fromkeys([path, *found])) if path is source else ()
        origin = Origin(source.name, files.Checksum(found), table.title, paths)
    else:
        name = "array" if isinstance(source, np.ndarray) else "data frame"
        options.check_source("an array" if name == "array" else "a data frame")
        table, origin = read_cells(_in_memory(source), options, usual), Origin(name)
    clear_codes(table, options.missing_values or ())
    return table, origin


def _in_memory(source: Any) -> Columns:
    if isinstance(source, np.ndarray):
        return frames.read_array(source)
    if isinstance(source, pl.DataFrame):
        return frames.read_polars(source)
    if is_instance(source, "pandas", "DataFrame"):
        return frames.read_pandas(source)
    from pcareport.data.sources.dask import read_dask

    return read_dask(source)
