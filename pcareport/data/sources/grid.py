"""What text files and workbooks have in common."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
import polars as pl

from pcareport.data.batch import Batch, mask
from pcareport.data.cells import CellReader
from pcareport.data.layout import Layout
from pcareport.data.table import Batches, Table


def grid_table(layout: Layout, reader: CellReader, read: Callable[[], Iterable[Batch]]) -> Table:
    return Table(
        layout.names,
        Batches(read),
        keys=set(reader.worded),
        notes=list(layout.notes),
        title=layout.title,
        units=dict(layout.units),
        reader=reader,
        named=layout.has_header,
    )


def without_empty_rows(batch: Batch, cells: pl.DataFrame) -> Batch:
    suspects = np.flatnonzero(np.isnan(batch.numbers[:, -1]) & np.isnan(batch.numbers[:, 0]))
    suspects = suspects[np.isnan(batch.numbers[suspects]).all(axis=1)]
    if not len(suspects):
        return batch
    blank = pl.all().cast(pl.String).str.strip_chars().fill_null("") == ""
    filled = np.ones(len(batch), bool)
    filled[suspects] = ~mask(cells[suspects].select(pl.all_horizontal(blank)).to_series())
    return replace(batch.keep(filled), rows=np.arange(filled.sum()))
