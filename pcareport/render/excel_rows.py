"""The rows of a long sheet as SpreadsheetML, which XlsxWriter takes four times as long to write."""

import re
import shutil
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from pathlib import Path
from typing import BinaryIO, TypeAlias

import numpy as np
from xlsxwriter.utility import xl_col_to_name

from pcareport.arrays import Floats
from pcareport.document.nodes import Sheet
from pcareport.document.numbers import fixed
from pcareport.errors import InputError
from pcareport.render.runs import printable

Batch: TypeAlias = Sequence[Sequence[str] | Floats]

MAX_TEXT = 32_767
CELLS_AT_ONCE = 100_000

_READ_AS_A_CODE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")


def fitting(text: str) -> str:
    if len(text) > MAX_TEXT:
        raise InputError(f'"{text[:30]}…" is too long for a cell of Excel. Save it as .csv.')
    return text


def pieces(sheet: Sheet, per_page: int) -> Iterator[tuple[int, Batch]]:
    """Small batches that never straddle two pages, each with its position on its page."""
    position, most = 0, max(CELLS_AT_ONCE // len(sheet.headers), 1)
    for batch in sheet.batches():
        start = 0
        while size := min(len(batch[0]) - start, per_page - position, most):
            yield position, [column[start : start + size] for column in batch]
            start, position = start + size, (position + size) % per_page


def rows(sheet: Sheet, batch: Batch, styles: Sequence[int], first: int) -> bytes:
    """`styles` has a style's index for each column, and `first` counts rows from 1."""
    numbers = range(first, first + len(batch[0]))
    columns = [[f'<row r="{row}">' for row in numbers]]
    for position, (column, kind, style) in enumerate(zip(batch, sheet.kinds, styles, strict=True)):
        contents = _numbers(column) if kind else [_text(str(text)) for text in column]
        start = f'<c s="{style}" r="{xl_col_to_name(position)}'
        columns.append(
            [f'{start}{row}"{cell}' for row, cell in zip(numbers, contents, strict=True)]
        )
    return "".join("".join(row) + "</row>" for row in zip(*columns, strict=True)).encode()


def splice(book: BinaryIO, rows_by_page: Mapping[int, Path], stream: BinaryIO) -> None:
    """Copy a workbook, adding the rows in each file to the page at that position."""
    additions = {f"xl/worksheets/sheet{i + 1}.xml": path for i, path in rows_by_page.items()}
    with (
        zipfile.ZipFile(book) as source,
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target,
    ):
        for name in source.namelist():
            path, content = additions.get(name), source.read(name)
            huge = path is not None and path.stat().st_size > 2**30
            # A member opened by name is dated 1980, so the same report has the same bytes.
            with target.open(name, "w", force_zip64=huge) as member:
                if path:
                    head, end, tail = content.partition(b"</sheetData>")
                    member.write(re.sub(b"<dimension [^>]*>", b"", head))
                    with path.open("rb") as file:
                        shutil.copyfileobj(file, member)
                    content = end + tail
                member.write(content)


def _numbers(column: Sequence[str] | Floats) -> list[str]:
    values = np.asarray(column, dtype=float)
    cells = [f"><v>{value!r}</v></c>" for value in values.tolist()]
    for row in np.flatnonzero(~np.isfinite(values)):
        cells[row] = "/>" if np.isnan(values[row]) else _text(str(fixed(values[row])))
    return cells


def _text(text: str) -> str:
    content = _READ_AS_A_CODE.sub("_x005F_", escape(fitting(printable(text)), quote=False))
    return f' t="inlineStr"><is><t xml:space="preserve">{content}</t></is></c>'
