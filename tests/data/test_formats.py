"""Code pages, and the dates and types of Stata, SAS, SPSS, Parquet and Excel."""

import datetime
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

from pcareport.errors import InputError


def noise(rows=6, **more):
    numbers = np.random.default_rng(0).uniform(1, 9, (rows, 2)).round(2)
    return pd.DataFrame(numbers, columns=list("xy")).assign(**more)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", ["Größe", "Fläche der Betriebe"]),
        ("cp1252", ["Année de création", "Dépenses"]),
        ("cp1250", ["Wydajność pracy", "Sprzedaż ogółem"]),
        ("cp1251", ["Выручка", "Численность"]),
        ("cp1253", ["Πωλήσεις", "Απασχόληση"]),
        ("cp1254", ["Satış geliri", "Çalışan sayısı"]),
        ("cp1255", ["הכנסות", "מספר עובדים"]),
        ("cp1256", ["الإيرادات", "عدد الموظفين"]),
        ("cp1257", ["Darbuotojų skaičius", "Pardavimų pajamos ir sąnaudos"]),
        ("cp874", ["รายได้รวม", "จำนวนพนักงาน"]),
        ("cp932", ["売上高の合計", "従業員数"]),
        ("cp949", ["매출액", "종업원 수"]),
        ("gb18030", ["营业收入", "员工人数"]),
        ("big5", ["營業收入", "員工人數"]),
    ],
)
def test_a_few_letters_among_many_digits(read, encoding, names):
    text = noise(2000).set_axis(names, axis=1).to_csv(index=False, sep=";", decimal=",")
    assert read(text.encode(encoding)).names == names


DAYS, SPSS_1960 = 21_915, 137_775 * 86_400  # 1 January 2020 from 1960; 1960 in SPSS's seconds
MONTHS = np.array([0, 31, 60, 91, 121, 152]) + DAYS


@pytest.mark.parametrize(
    ("kind", "display", "values", "first"),
    [
        ("dta", "%tdDD/NN/CCYY", MONTHS, "2020-01-01"),
        ("dta", "%d", MONTHS, "2020-01-01"),
        ("dta", "%-tq", 240 + np.arange(6), "2020Q1"),
        ("dta", "%tmMon_CCYY", 720 + np.arange(6), "2020-01"),
        ("dta", "%tw", 3170 + np.arange(6), "2020-12-16"),
        ("dta", "%ty", 2020 + np.arange(6), "2020"),
        ("dta", "%tcHH:MM", MONTHS * 86_400_000, "2020-01-01"),
        ("xport", "MONYY7", MONTHS, "2020-01-01"),
        ("xport", "YYQ6", MONTHS, "2020-01-01"),
        ("xport", "DTDATE9", MONTHS * 86_400, "2020-01-01"),
        ("sav", "MOYR8", SPSS_1960 + MONTHS * 86_400, "2020-01-01"),
        ("sav", "EDATE10", SPSS_1960 + MONTHS * 86_400, "2020-01-01"),
    ],
)
def test_dates_take_their_formats_epoch(read, tmp_path, kind, display, values, first):
    path = tmp_path / f"t.{kind.replace('xport', 'xpt')}"
    write = getattr(pyreadstat, f"write_{kind}")
    write(noise(when=values.astype(float)), path, variable_format={"when": display})
    found = read(path)
    assert (found.names, found.labels[0]) == (["x", "y"], first)
    assert (np.diff(found.data.time.steps) == 1).all()


def test_parquet_from_pandas_reads_as_its_frame(read, tmp_path):
    for frame in (
        noise(date=pd.date_range("2020", periods=6, tz="+05:30")),
        noise(when=pd.period_range("2020", periods=6, freq="Q")),
        noise().set_axis(pd.period_range("2020", periods=6, freq="M")),
        noise(kind=pd.Categorical([1, 5, 1, 5, 7, 7])),
        noise().set_axis(pd.Index([9, 4, 77, 5, 1, 3], name="__null_dask_index__")),
    ):
        frame.to_parquet(tmp_path / "t.parquet")
        found = read(tmp_path / "t.parquet")
        assert found.names == ["x", "y"]
        if found.data.time or read(frame).data.time:
            assert found.labels == read(frame).labels


def test_hives_null_partition_is_a_gap(read, write, tmp_path):
    for area in ("N", "S", "__HIVE_DEFAULT_PARTITION__"):
        write(noise().to_csv(index=False), f"parts/area={area}/0.csv")
    assert read(tmp_path / "parts", group="area").data.group.levels == ("N", "S")


def test_durations_are_hours(read, tmp_path):
    hours = [0.5, 30, 2.25, 8, 1, 3]
    frame = noise(wait=[datetime.timedelta(hours=each) for each in hours])
    book = openpyxl.Workbook()
    for row in [list(frame), *frame.itertuples(index=False)]:
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    for source in (tmp_path / "t.xlsx", frame):
        assert read(source).values[:, 2] == pytest.approx(hours)


def test_an_error_cell_on_another_sheet(read, tmp_path):
    with pd.ExcelWriter(tmp_path / "plain.xlsx", engine="openpyxl") as book:
        pd.DataFrame({"sum": ["#N/A"]}).to_excel(book, sheet_name="Scratch")
        noise().to_excel(book, sheet_name="Data")
    with (
        zipfile.ZipFile(tmp_path / "plain.xlsx") as old,
        zipfile.ZipFile(tmp_path / "t.xlsx", "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"#N/A", b"#SPILL!"))
    assert read(tmp_path / "t.xlsx").names == ["x", "y"]
    with pytest.raises(InputError, match="#SPILL!"):
        read(tmp_path / "t.xlsx", sheet="Scratch")


def test_two_digit_years_keep_their_century_under_date_format(read):
    table = noise(date=[f"01/02/{year}" for year in range(58, 64)])
    assert read(table, date_format="%d/%m/%y").data.time.years[0] == pytest.approx(
        1958.08, abs=0.01
    )
