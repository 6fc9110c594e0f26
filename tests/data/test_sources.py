import datetime
import pickle
import shutil
import subprocess
import sys

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyreadstat
import pytest

from pcareport.data import limits
from pcareport.data.load import load
from pcareport.errors import InputError
from pcareport.options.data import DataOptions

FIRMS = pd.DataFrame({"firm": list("abcd"), "x": [1 / 3, 2e-12, 4.5, 7], "y": [20, 10, 70, 5]})
VALUES = FIRMS[["x", "y"]].to_numpy().tolist()


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize(
    "source",
    [
        FIRMS,
        FIRMS.set_index("firm"),
        FIRMS.set_index("firm").rename_axis(None),
        FIRMS.convert_dtypes(),
        FIRMS.astype(object),
        FIRMS.astype({"firm": "category"}),
        FIRMS.to_dict("list"),
        pl.DataFrame(FIRMS.to_dict("list")).with_columns(more=pl.lit([1])),
        pl.LazyFrame(FIRMS.to_dict("list")),
    ],
)
def test_frames(read, source):
    found = read(source)
    assert (found.names, found.labels, found.values.tolist()) == (["x", "y"], list("abcd"), VALUES)
    assert pickle.loads(pickle.dumps(found.data)).rows.whole().values.tolist() == VALUES


def test_a_filtered_frame_keeps_its_index_as_labels(read):
    assert read(FIRMS[["x", "y"]].iloc[[3, 0, 2]]).labels == ["3", "0", "2"]


def test_arrays(read):
    counted = np.column_stack([np.arange(12), np.arange(12) ** 2])
    assert read(counted).names == ["X1", "X2"]
    assert read(VALUES).values.tolist() == VALUES
    assert read(np.ma.masked_equal(VALUES, 70), missing="drop").labels == ["0", "1", "3"]
    assert read(np.array([*VALUES, [None, 1]], object), missing="drop").values.tolist() == VALUES
    with pytest.raises(InputError, match='"X2" is infinite in row 4'):
        read(np.array([*VALUES, [1, np.inf]]))
    for bad in (np.ones(5), np.ones((3, 3, 3)), np.ones((4, 2), complex), [[1, 2], [3]], 7, None):
        with pytest.raises(InputError, match="must"):
            read(bad)
    for empty in (np.ones((0, 3)), np.ones((3, 0)), pd.DataFrame(), FIRMS[:0], pl.DataFrame()):
        with pytest.raises(InputError, match=r"no (rows|columns)"):
            read(empty)


def test_a_small_array_is_copied():
    array = np.array(VALUES)
    data = load(array, DataOptions())
    array[:] = 0
    assert data.rows.whole().values.tolist() == VALUES


@pytest.mark.parametrize(
    "change", [lambda x: x.__setitem__((77, 3), 0), np.random.default_rng(0).shuffle]
)
def test_a_large_array_is_borrowed_and_watched(change):
    array = np.random.default_rng(1).normal(size=(60_000, 20))
    data = load(array, DataOptions())
    for _ in range(2):
        block = next(iter(data.rows))
        assert np.shares_memory(block.values, array)
        assert array.flags.writeable and not block.values.flags.writeable
    change(array)
    with pytest.raises(InputError, match="has been changed"):
        data.rows.whole()


def test_a_workbook_keeps_every_digit_and_finds_its_sheet(read, tmp_path):
    rows = [list(FIRMS), *FIRMS.to_numpy().tolist()]
    path = workbook(tmp_path / "w.xlsx", About=[["Read me"]], Data=[["Title"], [], *rows])
    found = read(path)
    assert found.values.tolist() == VALUES
    assert found.notes["sheet"] == {"sheet": "Data"}
    assert read(path, sheet=2).labels == list("abcd")
    with pytest.raises(InputError, match='Did you mean "Data"'):
        read(path, sheet="data")


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_no_message_names_a_hidden_sheet(read, tmp_path, state):
    rows = [list(FIRMS), *FIRMS.to_numpy().tolist()]
    book = openpyxl.load_workbook(path := workbook(tmp_path / "w.xlsx", Layoffs=rows, Data=rows))
    book["Layoffs"].sheet_state = state
    book.save(path)
    for asked in ("Layofs", "zzz", 3):
        with pytest.raises(InputError, match=r'The choices are "Data"\.$'):
            read(path, sheet=asked)
    assert read(path, sheet="Layoffs").values.tolist() == VALUES


def test_numbers_typed_as_text_in_a_workbook(read, tmp_path):
    days = [datetime.date(2020, month, 1) for month in (1, 2, 3)]
    rows = [["date", "x", "y"], *zip(days, [1.631, "2,5", "1.921"], [1, 5, 2], strict=True)]
    found = read(workbook(tmp_path / "w.xlsx", Data=rows))
    assert (found.values[:, 0].tolist(), found.labels[0]) == ([1.631, 2.5, 1921], "2020-01-01")
    with pytest.raises(InputError, match='"5%" in row 3'):
        read(workbook(tmp_path / "w.xlsx", Data=[["x", "y"], [0.02, 1], ["5%", 4], [0.04, 2]]))


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is absent")
@pytest.mark.parametrize("kind", ["xls", "ods"])
def test_other_workbooks(read, tmp_path, kind):
    FIRMS.to_excel(tmp_path / "w.xlsx", index=False, startrow=2)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", kind, "w.xlsx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert read(tmp_path / f"w.{kind}").values == pytest.approx(np.array(VALUES), rel=1e-12)


def test_workbooks_past_the_limits_or_damaged(read, tmp_path, monkeypatch):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = 1, 2
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(InputError, match="1,048,576 rows by 16,384 columns"):
        read(tmp_path / "far.xlsx")
    with pytest.raises(InputError, match="cannot be read"):
        read((tmp_path / "far.xlsx").read_bytes()[:900])
    monkeypatch.setattr(limits, "WORKBOOK_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to"):
        read(tmp_path / "far.xlsx")


def test_stata_labels_and_periods(read, tmp_path):
    frame = FIRMS[["x", "y"]].assign(
        area=[1, 2, 1, 2], when=pd.date_range("2020", periods=4, freq="QS")
    )
    frame.to_stata(
        tmp_path / "t.dta",
        write_index=False,
        convert_dates={"when": "tq"},
        variable_labels={"x": "Output"},
        value_labels={"area": {1: "North", 2: "South"}},
    )
    found = read(tmp_path / "t.dta", group="area")
    assert [variable.label for variable in found.data.variables] == ["Output", "y"]
    assert found.labels == ["2020Q1", "2020Q2", "2020Q3", "2020Q4"]
    assert found.data.group.levels == ("North", "South")
    assert read(tmp_path / "t.dta").names == ["x", "y"]
    assert read(tmp_path / "t.dta", columns=["x", "area"]).names[1:] == ["area=North", "area=South"]


def test_spss_missing_codes_and_scales(read, tmp_path):
    items = pd.DataFrame({"a": [1, 2, 3, 9], "b": [3, 1, 2, 1], "c": [2, 2, 1, 3]})
    scale = {1: "Never", 2: "Sometimes", 3: "Often"}
    labels = dict.fromkeys(items, scale)
    pyreadstat.write_sav(
        items, tmp_path / "t.sav", variable_value_labels=labels, missing_ranges={"a": [9]}
    )
    found = read(tmp_path / "t.sav", missing="drop")
    assert found.values.tolist() == items[:3].to_numpy().tolist()
    assert "labelled values" in found.told


def test_a_code_for_no_answer_is_no_point_on_a_scale(read, tmp_path):
    items = pd.DataFrame({"a": [1, 2, 3, 9, 1], "b": [3, 1, 2, 1, 8], "c": [2, 2, 1, 3, 1]})
    scale = {1: "Never", 2: "Sometimes", 3: "Often", 8: "Refused", 9: "Don't know"}
    labels = dict.fromkeys(items, scale)
    pyreadstat.write_sav(items, tmp_path / "t.sav", variable_value_labels=labels)
    found = read(tmp_path / "t.sav", missing="drop")
    assert found.values.tolist() == items[:3].to_numpy().tolist()
    assert "were read as gaps" in found.told


def test_compressed_and_portable_spss_files(read, tmp_path):
    pyreadstat.write_sav(FIRMS, tmp_path / "t.zsav", compress=True)
    pyreadstat.write_por(FIRMS, tmp_path / "t.por")
    for name in ("t.zsav", "t.por"):
        assert read(tmp_path / name).values == pytest.approx(np.array(VALUES))


def test_sas_transport_and_parquet(read, tmp_path, write):
    pyreadstat.write_xport(FIRMS, tmp_path / "t.xpt")
    assert read(tmp_path / "t.xpt").values == pytest.approx(np.array(VALUES))
    FIRMS.set_index("firm").to_parquet(tmp_path / "t[1].parquet")
    assert read(tmp_path / "t[1].parquet").labels == list("abcd")
    for name in ("bad.dta", "bad.sav", "bad.sas7bdat", "bad.parquet"):
        with pytest.raises(InputError, match="cannot be read"):
            read(write("nonsense", name))


def test_a_csv_file_is_read_without_pandas(write):
    path = write("date,x,y\n2020Q1,1,2\n2020Q2,2,1\n2020Q3,4,7\n")
    code = (
        "import sys; from pcareport.data.load import load, DataOptions; "
        "load(sys.argv[1], DataOptions()); sys.exit('pandas' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code, path]).returncode == 0
