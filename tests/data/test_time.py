import numpy as np
import pandas as pd
import pytest

from pcareport.errors import InputError


def series(dates, name="date"):
    numbers = np.random.default_rng(0).uniform(1, 9, (len(dates), 2)).round(2)
    return pd.DataFrame({name: dates, "x": numbers[:, 0], "y": numbers[:, 1]})


def panel():
    frame = series([2001, 2002, 2003, 2004] * 3, "year")
    return frame.assign(unit=np.repeat(["a", "b", "c"], 4))


@pytest.mark.parametrize(
    ("dates", "first", "year"),
    [
        ("1999|2000|2001", "1999", 1999),
        ("1990|1995|2000", "1990", 1990),
        ("2019Q4|2020Q1|2020Q2", "2019Q4", 2019.75),
        ("2019-Q4|2020-Q1|2020-Q2", "2019Q4", 2019.75),
        ("Q4 2019|Q1 2020|Q2 2020", "2019Q4", 2019.75),
        ("2019M12|2020M01|2020M02", "2019-12", 2019.92),
        ("2019m12|2020m1|2020m2", "2019-12", 2019.92),
        ("201912|202001|202002", "2019-12", 2019.92),
        ("12.2019|01.2020|02.2020", "2019-12", 2019.92),
        ("Dec-99|Jan-00|Feb-00", "1999-12", 1999.92),
        ("December 2019|January 2020|February 2020", "2019-12", 2019.92),
        ("1999/00|2000/01|2001/02", "1999/00", 1999),
        ("2019H2|2020H1|2020H2", "2019H2", 2019.5),
        ("2020-W52|2020-W53|2021-W01", "2020-W52", 2020.97),
        ("31/01/2020|29/02/2020|31/03/2020", "2020-01-31", 2020.08),
        ("12/31/59|3/31/60|6/30/60", "1959-12-31", 1960),
        ("01.02.2020|01.03.2020|01.04.2020", "2020-02-01", 2020.08),
        ("31dec2019|07jan2020|14jan2020", "2019-12-31", 2020),
        ("Jan 3, 2020|Jan 6, 2020|Jan 7, 2020", "2020-01-03", 2020),
        ("20200103|20200106|20200107", "2020-01-03", 2020),
        ("43831|43862|43891", "2020-01-01", 2020),
        ("2020-01-01T23:00|2020-01-02T00:00|2020-01-02T01:00", "2020-01-01T23:00", 2020),
        ("1959.5|1959.75|1960", "1959.5", 1959.5),
    ],
)
def test_forms_of_dates(read, dates, first, year):
    frame = series(dates.split("|"))
    found = read(frame[::-1].to_csv(index=False))
    assert (found.labels[0], np.diff(found.data.time.steps).tolist()) == (first, [1, 1])
    assert found.data.time.years[0] == pytest.approx(year, abs=0.01)
    assert found.values.tolist() == frame[["x", "y"]].to_numpy().tolist()


@pytest.mark.parametrize(
    "index",
    [
        pd.date_range("2020-01-31", periods=30, freq="ME"),
        pd.date_range("2020-01-31", periods=30, freq="BME"),
        pd.date_range("2020-03-01", periods=60, freq="B", tz="Europe/Paris"),
        pd.date_range("2020-10-24", periods=60, freq="h", tz="Europe/Paris"),
        *(pd.period_range("2020", periods=30, freq=freq) for freq in "YQMWD"),
        pd.Index(range(1990, 2020)),
    ],
)
def test_an_index_of_dates(read, index):
    frame = series(index).set_index("date").rename_axis(None)
    found = read(frame.sample(frac=1, random_state=0))
    assert (np.diff(found.data.time.steps) == 1).all()
    assert found.values.tolist() == frame.to_numpy().tolist()


def test_a_year_beside_its_quarter(read):
    frame = series([2019.0, 2019.0, 2020.0, 2020.0], "year").assign(quarter=[3.0, 4.0, 1.0, 2.0])
    found = read(frame)
    assert (found.names, found.labels) == (["x", "y"], ["2019Q3", "2019Q4", "2020Q1", "2020Q2"])


def test_day_and_month_are_settled_by_evidence_or_refused(read):
    months = pd.date_range("2019", periods=24, freq="MS")
    for pattern in ("%d/%m/%Y", "%m/%d/%Y"):
        assert read(series(months.strftime(pattern))).labels[1] == "2019-02-01"
    unclear = series(["01/02/2020", "01/03/2020", "01/04/2020"])
    with pytest.raises(InputError, match=r"day or the month first.*date_format"):
        read(unclear)
    assert read(unclear, date_format="%d/%m/%Y").data.time.years[0] == pytest.approx(
        2020.085, abs=1e-3
    )
    assert read(unclear, time=False).data.time is None


def test_bad_and_missing_dates(read):
    with pytest.raises(InputError, match='"2020-02-30" in row 1'):
        read(series(["2020-01-30", "2020-02-30", "2020-03-30", "2020-04-30"]))
    found = read(series(["2020Q1", None, "2020Q3", "2020Q4"]))
    assert found.notes["incomplete_rows"]["columns"] == {"date": 1}


def test_holidays_are_not_holes_but_a_lost_month_is(read):
    days = pd.bdate_range("2021-01-04", periods=120).delete([10, 33, 34, *range(60, 80)])
    assert (np.diff(read(series(days)).data.time.steps) > 1).sum() == 1
    daily = pd.date_range("2021-01-04", periods=60).delete(10)
    assert (np.diff(read(series(daily)).data.time.steps) > 1).sum() == 1


def test_differences_come_before_gaps_and_never_cross_a_hole(read):
    frame = series([2000, 2001, 2002, 2003, 2004, 2006, 2007, 2008], "year")
    frame.loc[2, "y"] = np.nan
    found = read(frame, preprocess={"x": "logdiff"}, missing="drop")
    assert found.labels == ["2001", "2003", "2004", "2007", "2008"]
    assert found.values[:, 0] == pytest.approx(np.log(frame.x).diff()[[1, 3, 4, 6, 7]])
    assert found.notes["first_periods"]["count"] == 2


def test_an_even_trend_has_constant_differences(read):
    frame = series(range(2000, 2020), "year").assign(trend=100 + 0.1 * np.arange(20))
    assert read(frame, preprocess="diff").names == ["x", "y"]


def test_undated_rows_are_differenced_in_their_order(read):
    values = series(range(6))[["x", "y"]].to_numpy()
    assert read(values, preprocess="diff").values == pytest.approx(np.diff(values, axis=0))


def test_the_log_of_a_non_positive_value_names_the_cell(read):
    with pytest.raises(InputError, match=r'"y" holds -1.5 in line 3 \(b\)'):
        read("firm,x,y\na,1,2\nb,2,-1.5\nc,4,7\n", preprocess="log")


def test_a_panel_is_sorted_and_differenced_within_entities(read):
    frame = panel()
    for source in (frame, frame.set_index(["unit", "year"])):
        found = read(source.sample(frac=1, random_state=0), preprocess="diff")
        assert found.labels[2:4] == ["a 2004", "b 2002"]
        assert found.block.clusters.tolist() == [0, 0, 0, 1, 1, 1, 2, 2, 2]
        assert found.values[:, 0] == pytest.approx(frame.groupby("unit").x.diff().dropna())


def test_a_panel_of_numbered_firms_and_periods(read):
    frame = series([1, 2, 3] * 4, "t").assign(firm=np.repeat([10, 2, 1, 3], 3))
    found = read(frame)
    assert (found.names, found.data.cluster.levels) == (["x", "y"], ("1", "2", "3", "10"))


def test_overriding_a_panel(read):
    frame = panel()
    flat = read(frame, cluster=False)
    assert flat.data.cluster is flat.data.time is None
    assert read(frame, exclude_rows=["a", "b 2001"]).labels[0] == "b 2002"
    for one in (read(frame, where={"unit": "b"}), read(frame, exclude_rows=["a", "c"])):
        assert (one.data.cluster, len(one.data.time.steps)) == (None, 4)
    assert read(frame, target="x", controls=["unit"], columns=["y", "year"]).data.time is None


def test_repeated_dates(read):
    pooled = panel().drop(columns="unit")
    found = read(pooled)
    assert (found.data.time, found.names) == (None, ["x", "y"])
    assert "Dates repeat in year" in found.told
    with pytest.raises(InputError, match="dates repeat"):
        read(pooled, preprocess="diff")


def test_entities_spelt_in_two_ways_are_pointed_out(read):
    frame = panel()
    frame.loc[0, "unit"] = "A"
    assert "both “A” and “a”" in read(frame).told


def test_offsets_of_half_an_hour_order_the_rows(read):
    times = ["2020-01-01 15:20+05:30", "2020-01-01 10:00+00:00", "2020-01-01 06:40-03:30"]
    frame = pd.DataFrame({"date": times, "x": [1.5, 2.5, 4.0], "y": [3.0, 1.5, 2.0]})
    assert read(frame.iloc[::-1].reset_index(drop=True)).values[:, 0].tolist() == [1.5, 2.5, 4.0]
