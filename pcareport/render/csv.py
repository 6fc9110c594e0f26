"""One sheet, streamed as CSV."""

import codecs
import io
import re
from collections.abc import Sequence
from typing import BinaryIO

import numpy as np
import polars as pl

from pcareport.arrays import Floats
from pcareport.document.nodes import Sheet
from pcareport.document.numbers import Kind
from pcareport.render.runs import FORMULA_STARTS

_SIGNED_NUMBER = re.compile(r"[-+][0-9]+(\.[0-9]+)?")


def write_csv(sheet: Sheet, stream: BinaryIO) -> None:
    """Numbers keep every digit, and a missing one is an empty cell."""
    # Without the byte-order mark, Excel would not read the file as UTF-8.
    stream.write(codecs.BOM_UTF8)
    _write_rows([_texts([header]) for header in sheet.headers], stream)
    for batch in sheet.batches():
        columns = zip(batch, sheet.kinds, strict=True)
        _write_rows(
            [_numbers(each, kind) if kind else _texts(each) for each, kind in columns], stream
        )


def _write_rows(columns: Sequence[pl.Series], stream: BinaryIO) -> None:
    frame = pl.DataFrame({str(j): column for j, column in enumerate(columns)})
    frame.write_csv(rows := io.BytesIO(), include_header=False, line_terminator="\r\n")
    stream.write(rows.getbuffer())


def _numbers(column: Sequence[str] | Floats, kind: Kind) -> pl.Series:
    values = pl.Series(np.asarray(column, dtype=float), nan_to_null=True)
    return values.cast(pl.Int64, strict=False) if kind == "count" else values


def _texts(column: Sequence[str] | Floats) -> pl.Series:
    cells = [_inert(str(text)).encode(errors="replace") for text in column]
    return pl.Series(cells, dtype=pl.Binary).cast(pl.String)


def _inert(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running the text as a formula."""
    is_formula = text.lstrip(" ").startswith(FORMULA_STARTS)
    return f"'{text}" if is_formula and not _SIGNED_NUMBER.fullmatch(text) else text
