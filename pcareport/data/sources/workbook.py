"""Excel and OpenDocument workbooks."""

import re
import zipfile
from dataclasses import replace
from pathlib import Path

import fastexcel
import numpy as np
import polars as pl

from pcareport.data import headers, layout, limits
from pcareport.data.cells import cell_reader
from pcareport.data.layout import Line
from pcareport.data.model import Note
from pcareport.data.sources.grid import grid_table, without_empty_rows
from pcareport.data.table import Table
from pcareport.errors import InputError, unknown
from pcareport.options.data import DataOptions

_WAY_OUT = "Delete stray cells far from the table, or save it as CSV."


def read_workbook(path: Path, options: DataOptions) -> Table:
    if zipfile.is_zipfile(path):
        _check_size(path)
    try:
        return _read(fastexcel.read_excel(path.read_bytes()), options)
    except fastexcel.FastExcelError as error:
        reason = str(error).splitlines()[0]
        raise InputError(f"The workbook cannot be read ({reason}).") from None


def _read(book: fastexcel.ExcelReader, options: DataOptions) -> Table:
    name, texts = _choose_sheet(book, options)
    # As text, numbers are rounded; as floats, text such as 1.631 passes for a number.
    # Only true numbers can be read as booleans.
    stored = _cells(book, name, "boolean").select(pl.all().is_not_null()).to_numpy()
    numbers = np.where(stored, _cells(book, name, "float").to_numpy(), np.nan)

    found = layout.find_layout(_head(texts, options), options.header)
    foot = max(found.first_line - 1, len(texts) - layout.FOOT_ROWS)
    end, footnotes = layout.find_footer(_lines(texts, foot, len(texts)), found)
    body = slice(found.first_line - 1, foot + end)
    texts, numbers = texts[body], numbers[body]
    typed = texts[: limits.SAMPLE_ROWS].with_columns(
        pl.when(~pl.Series(stored[body][: limits.SAMPLE_ROWS, j]))
        .then(pl.col(column))
        .alias(column)
        for j, column in enumerate(texts.columns)
    )
    reader = cell_reader(typed, options, headers.key_columns(found.names, options), None)
    # Excel stores 2% as 0.02, so a typed "2%" beside stored numbers is on another scale.
    mixed = {
        j: replace(style, unit=None)
        for j, style in reader.styles.items()
        if style.unit == "%" and not np.isnan(numbers[:, j]).all()
    }
    reader = replace(reader, styles={**reader.styles, **mixed})
    batch = reader.read(texts, numbers).with_extras(lines=np.arange(body.start, body.stop) + 1)
    table = grid_table(found, reader, options, lambda: [without_empty_rows(batch, texts)])
    table.notes += footnotes
    if options.sheet is None and len(book.sheet_names) > 1:
        others = [other for other in book.sheet_names if other != name]
        table.notes.insert(0, Note("sheet", {"sheet": name, "others": others}))
    return table


def _cells(book: fastexcel.ExcelReader, name: str, kind: "fastexcel.DType") -> pl.DataFrame:
    return book.load_sheet(name, header_row=None, skip_rows=0, dtypes=kind).to_polars()


def _lines(texts: pl.DataFrame, start: int, stop: int) -> list[Line]:
    return [
        Line(number, [(cell or "").strip().removesuffix(" 00:00:00") for cell in row])
        for number, row in enumerate(texts[start:stop].iter_rows(), start + 1)
    ]


def _head(texts: pl.DataFrame, options: DataOptions) -> list[Line]:
    rows = min(layout.HEAD_ROWS, max(layout.HEAD_CELLS // max(texts.width, 1), 30))
    return _lines(texts, 0, (options.header or 0) + rows)


def _choose_sheet(book: fastexcel.ExcelReader, options: DataOptions) -> tuple[str, pl.DataFrame]:
    names = book.sheet_names
    if options.sheet is not None:
        numbered = {str(number): name for number, name in enumerate(names, 1)}
        name = options.sheet if options.sheet in names else numbered.get(options.sheet)
        if name is None:
            raise unknown("sheet", options.sheet, names)
        return name, _cells(book, name, "string")
    best = (-1, "", pl.DataFrame())
    for name in names:
        sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        texts = sheet.to_polars()
        rows = sum(sum(map(layout.is_number, line.cells)) > 1 for line in _head(texts, options))
        merit = min(rows, 3) if sheet.visible == "visible" else 0
        if merit > best[0]:
            best = (merit, name, texts)
        if merit == 3:
            break
    return best[1:]


def _check_size(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        size = sum(member.file_size for member in archive.infolist())
        if size > limits.WORKBOOK_BYTES:
            raise InputError(
                f"The workbook unpacks to {size:,} bytes, and the limit is "
                f"{limits.WORKBOOK_BYTES:,}. Save the table as CSV."
            )
        for member in archive.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", member):
                _check_span(archive, member)


def _check_span(archive: zipfile.ZipFile, member: str) -> None:
    """The reader allocates the whole rectangle up to a sheet's furthest value."""

    def span(corners: list[tuple[bytes, bytes]]) -> tuple[int, int]:
        letters = max((column for column, _ in corners), key=lambda c: (len(c), c), default=b"")
        columns = sum((letter - 64) * 26**k for k, letter in enumerate(reversed(letters)))
        return max((int(row) for _, row in corners), default=0), columns

    with archive.open(member) as sheet:
        xml = sheet.read(1_000_000)
        rows, columns = span(re.findall(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', xml))
        if 0 < rows * columns <= limits.WORKBOOK_CELLS:
            return
        rows = columns = 0  # the declared size counts cells that are only formatted
        while xml:
            found = span(re.findall(rb'<c r="([A-Z]+)(\d+)"[^>/]*>', xml))
            rows, columns = max(rows, found[0]), max(columns, found[1])
            if rows * columns > limits.WORKBOOK_CELLS:
                raise InputError(
                    f"A sheet spans {rows:,} rows by {columns:,} columns or more, and the limit "
                    f"is {limits.WORKBOOK_CELLS:,} cells. {_WAY_OUT}"
                )
            xml = (more := sheet.read(1_000_000)) and xml[-200:] + more
