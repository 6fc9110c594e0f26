"""A workbook with every table and every sheet in full, as real numbers."""

import datetime
import io
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import numpy as np
import xlsxwriter

from pcareport.document.nodes import Document, Sheet, Table
from pcareport.document.numbers import SMALLEST_PVALUE, Number
from pcareport.document.text import Text, cells
from pcareport.errors import InputError
from pcareport.render import excel_rows
from pcareport.render.panels import numeric_columns
from pcareport.render.paper import ACCENT
from pcareport.render.runs import FORMULA_STARTS, Numbers, plain, printable

MAX_ROWS, MAX_COLUMNS, MAX_NAME = 1_048_576, 16_384, 31
NARROWEST, WIDEST_HEADER, WIDEST = 11, 20, 50  # columns, in characters
LINE_HEIGHT, TALLEST_ROW = 15, 400  # in points
SHEET_STYLES: dict[str | None, dict[str, Any]] = {
    "count": {"num_format": "#,##0"},
    "fixed": {"num_format": "#,##0.000"},
    "share": {"num_format": "0.0%"},
    "pvalue": {"num_format": "0.000"},
    "significant": {},
    None: {"quote_prefix": True},
}
TITLE = {"bold": True, "font_size": 12, "font_color": f"#{ACCENT}"}
HEADER = {"bold": True, "bottom": 1, "text_wrap": True}


def write(document: Document, stream: BinaryIO) -> None:
    # Rows go to temporary files as they come, so memory stays flat.
    with TemporaryDirectory(prefix="pcareport-") as scratch:
        book = _Book(Path(scratch))
        book.fill(document)
        book.workbook.close()
        excel_rows.splice(book.file, book.rows_by_page, stream)


def number_format(number: Number) -> str:
    """Excel's code for showing the number as the report prints it."""
    decimals = "." + "0" * number.decimals if number.decimals else ""
    if number.scientific:
        code = f"0{decimals}E+00"
    else:
        code = f"0{decimals}%" if number.kind == "share" else f"#,##0{decimals}"
    if number.style == "parentheses":
        return f"({code});(-{code})"
    if number.kind == "pvalue":
        return f'[<{SMALLEST_PVALUE}]"<{SMALLEST_PVALUE}";{code}'
    return code


class _Book:
    def __init__(self, scratch: Path) -> None:
        self.file = io.BytesIO()
        self.workbook = xlsxwriter.Workbook(self.file, {"in_memory": True})
        self.rows_by_page: dict[int, Path] = {}
        self._scratch = scratch
        self._styles: dict[tuple[Any, ...], Any] = {}

    def fill(self, document: Document) -> None:
        title, author = plain(document.title), printable(document.author or "")
        # Left unset, the date would be the time of day.
        created = datetime.datetime(2000, 1, 1)
        self.workbook.set_properties({"title": title, "author": author, "created": created})
        if not document.sections:  # data alone need no list of contents
            for sheet in document.sheets:
                list(self._sheet(sheet))
            return
        contents = self._page("Contents", [24, 90])
        contents.hide_gridlines(2)
        self._text(contents, 0, 0, title, **TITLE)
        pages = [(page, sheet.about) for sheet in document.sheets for page in self._sheet(sheet)]
        tables = (node for node in document.walk() if isinstance(node, Table))
        pages += [(self._table(table, document.numbers), plain(table.caption)) for table in tables]
        for row, (page, caption) in enumerate(pages, 2):
            contents.write_url(row, 0, f"internal:'{page.name}'!A1", string=page.name)
            self._text(contents, row, 1, caption)

    def _style(self, **properties: Any) -> Any:
        if (key := tuple(properties.items())) not in self._styles:
            self._styles[key] = self.workbook.add_format(properties)
        return self._styles[key]

    def _page(self, name: str, widths: Sequence[int]) -> Any:
        if len(widths) > MAX_COLUMNS:
            raise InputError(
                f'"{name}" has {len(widths):,} columns, and Excel holds {MAX_COLUMNS:,}. '
                "Save it as .csv or .json."
            )
        name = re.sub(r"[\[\]:*?/\\']", " ", printable(name)).strip() or "Sheet"
        taken = {page.name.lower() for page in self.workbook.worksheets()}
        endings = ("", *(f" ({i})" for i in range(2, len(taken) + 2)))
        names = (name[: MAX_NAME - len(ending)] + ending for ending in endings)
        page = self.workbook.add_worksheet(next(n for n in names if n.lower() not in taken))
        for column, width in enumerate(widths):
            page.set_column(column, column, max(width + 2, NARROWEST))
        page.fit_to_pages(1, 0)
        return page

    def _text(self, page: Any, row: int, column: int, text: str, **style: Any) -> None:
        text = excel_rows.fitting(text)
        if text.startswith(FORMULA_STARTS):
            style["quote_prefix"] = True  # so that it stays text even when it is edited
        if not text:
            page.write_blank(row, column, None, self._style(**style))
        elif text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would take this for its own markup.
            page.write_rich_string(row, column, "<", "r", text[2:], self._style(**style))
        else:
            page.write_string(row, column, text, self._style(**style))

    def _table(self, table: Table, numbers: Numbers) -> Any:
        label = str(numbers[table.id])
        headers = [plain(column.header) for column in table.columns]
        printed = [[str(cell or "") for cell in row] for row in table.rows]
        page = self._page(
            label, [_width(header, rest) for header, *rest in zip(headers, *printed, strict=True)]
        )
        page.hide_gridlines(2)
        self._text(page, 0, 0, f"{label}. {plain(table.caption)}", **TITLE)
        row = 2
        if any(column.spanner for column in table.columns):
            self._spanners(page, row, table)
            row += 1
        for column, numeric in enumerate(numeric_columns(table)):
            style = HEADER | {"align": "right" if numeric else "left", "top": int(row == 2)}
            indent = int(column > 0 and not numeric)
            self._text(page, row, column, headers[column], indent=indent, **style)
        page.freeze_panes(row + 1, 1)
        for position, cells_of_row in enumerate(table.rows, 1):
            to_come = len(table.rows) - position
            rules = {"top": int(to_come + 1 == table.footer_rows), "bottom": int(not to_come)}
            for column, cell in enumerate(cells_of_row):
                self._cell(page, row + position, column, cell, valign="top", **rules)
        self._text(page, row + len(table.rows) + 2, 0, plain(table.note), font_color="#595959")
        return page

    def _spanners(self, page: Any, row: int, table: Table) -> None:
        for spanner, group in groupby(enumerate(table.columns), lambda pair: pair[1].spanner):
            for position, (column, _) in enumerate(group):
                text = "" if position else plain(spanner)
                style = {"bold": True, "top": 1, "align": "center_across" if spanner else "left"}
                self._text(page, row, column, text, **style)

    def _cell(
        self, page: Any, row: int, column: int, cell: Text | Number | None, **style: Any
    ) -> None:
        if not isinstance(cell, Number):
            self._text(
                page, row, column, plain(cell), text_wrap=True, indent=int(column > 0), **style
            )
            return
        style["num_format"] = number_format(cell)
        if cell.style:
            style["bold"] = cell.style == "strong"
        if np.isfinite(cell.value):
            page.write_number(row, column, cell.value, self._style(**style))
        else:
            self._text(page, row, column, "" if np.isnan(cell.value) else str(cell), **style)

    def _sheet(self, sheet: Sheet) -> Iterator[Any]:
        """Rows past Excel's limit continue on further pages."""
        styles = [self._style(**SHEET_STYLES[kind])._get_xf_index() for kind in sheet.kinds]
        page = None
        for position, batch in excel_rows.pieces(sheet, MAX_ROWS - 1):
            if page is None or position == 0:
                yield (page := self._sheet_page(sheet, batch))
            path = self.rows_by_page.setdefault(page.index, self._scratch / str(page.index))
            with path.open("ab") as file:
                file.write(excel_rows.rows(sheet, batch, styles, first=position + 2))
        if page is None:
            yield self._sheet_page(sheet, [()] * len(sheet.headers))

    def _sheet_page(self, sheet: Sheet, opening: excel_rows.Batch) -> Any:
        widths = [
            _width(header, () if kind else map(str, column[:100]))
            for header, kind, column in zip(sheet.headers, sheet.kinds, opening, strict=True)
        ]
        page = self._page(sheet.name, widths)
        page.freeze_panes(1, 1)
        # Left to itself, LibreOffice cuts off the start of a long header.
        lines = max(len(textwrap.wrap(header, WIDEST_HEADER)) for header in sheet.headers)
        page.set_row(0, min(LINE_HEIGHT * max(lines, 1), TALLEST_ROW))
        for column, (header, kind) in enumerate(zip(sheet.headers, sheet.kinds, strict=True)):
            align = "right" if kind else "left"
            self._text(page, 0, column, printable(header), align=align, **HEADER)
        return page


def _width(header: str, texts: Iterable[str]) -> int:
    return min(max([min(cells(header), WIDEST_HEADER), *map(cells, texts)]), WIDEST)
