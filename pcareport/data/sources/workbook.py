"""Excel and OpenDocument workbooks."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import fastexcel
import numpy as np
import polars as pl

from pcareport.data import limits
from pcareport.data.model import Note
from pcareport.data.sources.forms import Cells, Grid, Line, Plain
from pcareport.data.table import Heading
from pcareport.data.words import is_number, is_word, says
from pcareport.errors import InputError, unknown
from pcareport.options.data import DataOptions

_WAY_OUT = "Delete stray cells far from the table, or save it as CSV."


def read_workbook(path: Path, options: DataOptions) -> Grid:
    if zipfile.is_zipfile(path):
        _check_size(path)
    try:
        return _read(fastexcel.read_excel(path.read_bytes()), options)
    except fastexcel.FastExcelError as error:
        reason = str(error).splitlines()[0]
        raise InputError(f"The workbook cannot be read ({reason}).") from None


def _read(book: fastexcel.ExcelReader, options: DataOptions) -> Grid:
    name, texts, skipped = _choose_sheet(book, options)

    def load(kind: "fastexcel.DType") -> pl.DataFrame:
        return _load(book, name, kind).to_polars()

    # As text, numbers are rounded; as floats, text such as 1.631 passes for a number.
    # Only true numbers can be read as booleans.
    stored = load("boolean").select(pl.all().is_not_null()).to_numpy()
    numbers = np.where(stored, load("float").to_numpy(), np.nan)
    # Durations come as the first days of Excel's calendar.
    early = pl.all().str.contains(r"^(1899-12-3\d .*|1900-0[12]-\d\d (0?[1-9]|00:0?[1-9]).*)$")
    spans = np.flatnonzero(texts[: limits.HEAD_ROWS].select(early.any()).to_numpy()).tolist()
    if spans:
        hours = load("duration")[:, spans].select(pl.all() / pl.duration(hours=1))
        numbers[:, spans] = hours.to_numpy()
        texts = texts.with_columns(h.cast(pl.String).fill_null(texts[h.name]) for h in hours)
    sheet = Cells(texts, np.arange(len(texts)) + 1, numbers)

    def cells(first: int, width: int, plain: Plain, sample: bool) -> Iterator[Cells]:
        stop = first + limits.SAMPLE_ROWS if sample else len(texts)
        yield replace(sheet.take(slice(first - 1, stop)), last=stop >= len(texts))

    heading = Heading(headers=(), units=dict.fromkeys(spans, "hours"))
    if options.sheet is None and len(book.sheet_names) > 1:
        heading.notes.append(Note("sheet", {"sheet": name}, loss=skipped))
    return Grid(heading, lambda first: _lines(texts, first), cells)


def _load(book: fastexcel.ExcelReader, name: str, kind: "fastexcel.DType") -> fastexcel.ExcelSheet:
    return book.load_sheet(name, header_row=None, skip_rows=0, dtypes=kind)


def _lines(texts: pl.DataFrame, first: int) -> Iterator[Line]:
    for start in range(first, len(texts) + 1, 30):
        part = texts[start - 1 : start + 29]
        yield from Cells(part, np.arange(len(part)) + start).as_lines()


def _choose_sheet(
    book: fastexcel.ExcelReader, options: DataOptions
) -> tuple[str, pl.DataFrame, bool]:
    """The sheet's name and cells, and whether one before it could not be read."""
    names = book.sheet_names
    if options.sheet is not None:
        numbered = {str(number): name for number, name in enumerate(names, 1)}
        name = options.sheet if options.sheet in names else numbered.get(options.sheet)
        if name is None:
            raise unknown("sheet", options.sheet, (n for n in names if _is_visible(book, n)))
        return name, _load(book, name, "string").to_polars(), False
    best, failure = (-1, "", pl.DataFrame(), False), None
    for name in names:
        try:
            sheet = _load(book, name, "string")
        except fastexcel.CalamineError as error:
            failure = failure or error
            continue
        texts = sheet.to_polars()
        head = list(_lines(texts[: limits.HEAD_ROWS, :100], 1))
        # Two numbers to a row make a table, and so do many rows with one.
        counts = [sum(map(is_number, line.cells)) for line in head]
        rows = sum(count > 1 for count in counts) + counts.count(1) // 10
        # A chart keeps its points with no word beside them, and a list of contents is mostly words.
        worded = sum(is_word(cell) for line in head for cell in line.cells)
        aside = not worded or (says(name, "contents") and worded > sum(counts))
        merit = min(rows, 3 - aside) if sheet.visible == "visible" else -1
        if merit > best[0]:
            best = (merit, name, texts, failure is not None)
        if merit == 3:
            break
    if failure and best[0] < 3:
        raise failure
    return best[1:]


def _is_visible(book: fastexcel.ExcelReader, name: str) -> bool:
    try:
        return _load(book, name, "string").visible == "visible"
    except fastexcel.CalamineError:
        return False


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
