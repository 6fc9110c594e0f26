import errno
import io
from dataclasses import replace

import numpy as np
import openpyxl
import polars as pl
import pytest

from pcareport.document.nodes import Sheet
from pcareport.document.numbers import count, fixed, pvalue, share, significant
from pcareport.errors import InputError
from pcareport.render import excel


@pytest.fixture
def opened(make, tmp_path):
    def read(document):
        make.report(document).save(tmp_path / "r.xlsx")
        return openpyxl.load_workbook(tmp_path / "r.xlsx")

    return read


def test_every_table_and_sheet_is_there_in_full(sample, opened):
    book = opened(sample.document)
    assert book.sheetnames == ["Contents", "Scores", *(f"Table {i}" for i in range(1, 6))]
    assert book["Contents"]["B6"].value == "Eigenvalues, with 95% intervals"
    scores = np.hstack([batch[1:] for batch in sample.document.sheets[0].batches()]).T
    saved = [row[1:] for row in book["Scores"].iter_rows(min_row=2, values_only=True)]
    np.testing.assert_array_equal(saved, scores)
    assert book["Table 4"].max_column == 17


def test_numbers_are_unrounded_and_formatted(make, opened):
    expected = {
        share(0.12345): (0.12345, "0.0%"),
        count(1200): (1200, "#,##0"),
        pvalue(1e-9): (1e-9, '[<0.001]"<0.001";#,##0.000'),
        significant(1.5e-9): (1.5e-9, "0.000E+00"),
        replace(fixed(0.126), style="parentheses"): (0.126, "(#,##0.00);(-#,##0.00)"),
        fixed(np.nan): (None, "#,##0.00"),
        fixed(np.inf): ("∞", "#,##0.00"),
    }
    table = make.table("t", ["", "x"], [["a", cell] for cell in expected])
    cells = opened(make.document(table))["Table 1"]["B"][3 : 3 + len(expected)]
    assert [(cell.value, cell.number_format) for cell in cells] == list(expected.values())


def test_text_stays_text(make, opened):
    names = (*make.names, "<r>a</r>", "{=A1}", "007", "mailto:x", "@a")
    book = opened(make.awkward(names))
    for cells in (book["Names"]["A"][1:], book["Table 1"]["A"][3 : 3 + len(names)]):
        assert [(cell.value, cell.data_type) for cell in cells] == [(name, "s") for name in names]


def test_rows_past_the_limit_continue_on_further_sheets(make, opened, monkeypatch):
    monkeypatch.setattr(excel, "MAX_ROWS", 4)
    sheet = Sheet("a/b", ("x",), ("count",), lambda: iter([[np.arange(5.0)], [np.arange(5.0, 7)]]))
    pages = opened(make.document(sheets=(sheet,))).worksheets[1:]
    assert {page.title: [cell.value for cell in page["A"]] for page in pages} == {
        "a b": ["x", 0, 1, 2],
        "a b (2)": ["x", 3, 4, 5],
        "a b (3)": ["x", 6],
    }


def test_polars_reads_a_sheet_with_gaps(make, tmp_path):
    batch = [[" a_x0041_ & b", "c", "d"], np.array([0.1 + 0.2, np.nan, -1e-300])]
    sheet = Sheet("S", ("name", "x"), (None, "significant"), lambda: iter([batch]))
    make.report(make.document(sheets=(sheet,))).save(tmp_path / "r.xlsx")
    rows = pl.read_excel(tmp_path / "r.xlsx", sheet_name="S").rows()
    assert rows == [(" a_x0041_ & b", 0.1 + 0.2), ("c", None), ("d", -1e-300)]


def test_too_many_columns_are_refused(make, opened):
    sheet = Sheet("Wide", ("x",) * 16_385, ("fixed",) * 16_385, lambda: iter([]))
    with pytest.raises(InputError, match="16,385 columns"):
        opened(make.document(sheets=(sheet,)))


def test_a_full_disk_is_reported_as_such(make):
    class Full(io.BytesIO):
        def write(self, data):
            raise OSError(errno.ENOSPC, "No space")

    with pytest.raises(OSError, match="No space"), Full() as stream:
        excel.write(make.document(), stream)
