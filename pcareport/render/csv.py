"""One sheet, streamed as CSV."""

import csv
import io
import re
from collections.abc import Sequence
from typing import BinaryIO

import numpy as np

from pcareport.arrays import Floats
from pcareport.document.nodes import Sheet
from pcareport.render.runs import FORMULA_STARTS

_SIGNED_NUMBER = re.compile(r"[-+][0-9]+(\.[0-9]+)?")


def write_csv(sheet: Sheet, stream: BinaryIO) -> None:
    """Numbers keep every digit, and a missing one is an empty cell."""
    # Without the byte-order mark, Excel would not read the file as UTF-8.
    file = io.TextIOWrapper(stream, encoding="utf-8-sig", errors="replace", newline="")
    writer = csv.writer(file)
    writer.writerow(map(_inert, sheet.headers))
    for batch in sheet.batches():
        columns = [
            _numbers(column, whole=kind == "count") if kind else map(_inert, map(str, column))
            for column, kind in zip(batch, sheet.kinds, strict=True)
        ]
        writer.writerows(zip(*columns, strict=True))
    file.detach()


def _numbers(column: Sequence[str] | Floats, whole: bool) -> list[float | None]:
    values = np.asarray(column, dtype=float)
    cells = values.tolist()
    if whole:
        cells = [int(value) if value.is_integer() else value for value in cells]
    for position in np.flatnonzero(np.isnan(values)):
        cells[position] = None
    return cells


def _inert(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running the text as a formula."""
    is_formula = text.lstrip(" ").startswith(FORMULA_STARTS)
    return f"'{text}" if is_formula and not _SIGNED_NUMBER.fullmatch(text) else text
