"""Named columns → a Table, with each column read in its own style."""

from dataclasses import replace
from functools import partial

import polars as pl

from pcareport.data import limits
from pcareport.data.cells.kinds import key_columns
from pcareport.data.cells.numbers import cell_reader, text_columns
from pcareport.data.cells.stubs import fill_stubs
from pcareport.data.model import Dialect
from pcareport.data.sources.forms import Columns
from pcareport.data.table import SourceTable
from pcareport.errors import InputError
from pcareport.options.data import DataOptions


def read_cells(columns: Columns, options: DataOptions, usual: Dialect) -> SourceTable:
    """`usual` is the dialect of an earlier table, whose decimal mark holds if this shows none."""
    heading, sample = columns.heading, columns.sample
    if not heading.headers:
        raise InputError("The table has no columns.")
    limits.check_columns(len(heading.headers))
    keys = set() if heading.bare else key_columns(heading, options.key_names)
    texts, separator = text_columns(sample), heading.dialect.separator
    if columns.typed_by_hand:
        mark = "." if separator == "," else None
    else:
        mark = None if any(text.str.contains(r"\d,\d").any() for text in texts.values()) else "."
    if usual.decimal and (mark is None or separator == usual.separator):
        mark = usual.decimal
    reader = cell_reader(sample, options, keys, mark)
    # A workbook stores 2% as 0.02, so a typed "2%" beside stored numbers is on another scale.
    mixed = [j for j in columns.stored if reader.styles[j].unit == "%"]
    styles = {**reader.styles, **{j: replace(reader.styles[j], unit=None) for j in mixed}}
    reader = replace(reader, styles=styles)

    marks = {style.mark for style in styles.values()}
    mark = next((each for each in ",." if each in marks), None)
    heading.dialect, plain = replace(heading.dialect, decimal=mark), {}
    if separator and mark:
        pointed = sample.select(pl.all().str.replace(",", ".")) if mark == "," else sample
        odd = pointed.cast(pl.Float64, strict=False).null_count().row(0)
        plain = {
            j: mark for j in styles.keys() - reader.worded if styles[j].mark == mark and not odd[j]
        }
    table = SourceTable(
        **vars(heading),
        batches=columns.batches(reader.read, plain),
        keys=keys,
        stored_as_text=() if columns.typed_by_hand else {*texts},
        styles=styles,
    )
    if columns.typed_by_hand:
        table.batches.read = partial(fill_stubs, table, options, table.batches.read)
    return table
