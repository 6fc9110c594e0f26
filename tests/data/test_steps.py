"""Transformations, a file's own codes, `start` and `end`, and `outlier_cells`."""

import numpy as np
import pandas as pd
import pytest

import pcareport as pr

PLAIN = {
    "none": lambda x: x,
    "diff": lambda x: x.diff(),
    "diff2": lambda x: x.diff().diff(),
    "log": np.log,
    "logdiff": lambda x: np.log(x).diff(),
    "logdiff2": lambda x: np.log(x).diff().diff(),
    "growthdiff": lambda x: (x / x.shift() - 1).diff(),
    "logratio": lambda x: np.log(x).sub(np.log(x).mean(axis=1), axis=0),
    "logratiodiff": lambda x: np.log(x).sub(np.log(x).mean(axis=1), axis=0).diff(),
}


def monthly(p=4, n=60):
    values = np.exp(np.random.default_rng(1).normal(0.01, 0.05, (n, p)).cumsum(axis=0))
    dates = pd.date_range("1990-01-01", periods=n, freq="MS", name="date")
    return pd.DataFrame(values, dates, list("abcdefg")[:p])


def values(data):
    return data.rows.whole().values


@pytest.mark.parametrize("step", PLAIN)
def test_each_step_matches_pandas_and_is_saved(step, tmp_path):
    table = monthly()
    expected = PLAIN[step](table).dropna()
    assert np.allclose(values(pr.dataset(table, preprocess=step)), expected)
    fit = pr.pca(table, preprocess=step)
    fit.save(tmp_path / "model.json")
    again = pr.load(tmp_path / "model.json").transform(table)
    assert np.allclose(again.dropna(), fit.scores)
    assert "PC1" in fit.summary()


def test_second_differences_stay_within_entities():
    table = monthly().reset_index().assign(firm=["A"] * 30 + ["B"] * 30)
    table["date"] = [*table["date"][:30]] * 2
    expected = table.groupby("firm")[list("abcd")].transform(lambda x: x.diff().diff()).dropna()
    assert np.allclose(values(pr.dataset(table, preprocess="diff2")), expected)


def test_second_differences_run_along_columns_of_years():
    table = monthly(6).reset_index(drop=True).set_axis(map(str, range(2001, 2007)), axis=1)
    expected = table.diff(axis=1).diff(axis=1).iloc[:, 2:]
    assert np.allclose(values(pr.dataset(table, preprocess="diff2")), expected)


@pytest.mark.parametrize(
    "lines", ["Transform:,1,2,3,4,5,6,7", "factors,1,0,1,1,0,1,1\ntransform,1,2,3,4,5,6,7"]
)
def test_a_file_s_codes_are_obeyed_unless_overruled(lines, tmp_path):
    table, path = monthly(7), tmp_path / "fred.csv"
    header, body = table.to_csv().split("\n", 1)
    path.write_text(f"{header}\n{lines}\n{body}")
    steps = dict(zip(table, PLAIN, strict=False))
    expected = pd.DataFrame({name: PLAIN[step](table[name]) for name, step in steps.items()})
    assert np.allclose(values(pr.dataset(path)), expected.dropna())
    assert np.allclose(values(pr.dataset(path, preprocess="none")), table)
    mixed = expected.assign(b=table["b"]).dropna()
    assert np.allclose(values(pr.dataset(path, preprocess={"b": "none"})), mixed)


@pytest.mark.parametrize(
    ("start", "end", "first", "last"),
    [
        (1991, 1992, "1991-01", "1992-12"),
        ("1991Q2", "1992Q1", "1991-04", "1992-03"),
        ("Mar 1991", "1992-06", "1991-03", "1992-06"),
        ("1991-03-01", None, "1991-03", "1994-12"),
    ],
)
def test_start_and_end_keep_whole_periods_and_differences_reach_back(start, end, first, last):
    table = monthly()
    table.iloc[0, 0] = -1  # outside the window, so it needs no logarithm
    data = pr.dataset(table, start=start, end=end, preprocess="logdiff2")
    assert np.allclose(values(data), PLAIN["logdiff2"](table[1:])[first:last])
    assert [note.code for note in data.notes if note.loss] == ["window"]


def test_the_code_to_paste_gives_the_window():
    assert 'start="1991"' in pr.pca(monthly(), start=1991).report(sections="appendix").text()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"start": 2020}, "The dates run from"),
        ({"end": "soon"}, "not a clear date"),
        ({"start": "3/4/1991"}, "not a clear date"),
        ({"start": 1991, "time": False}, "need dated rows"),
        ({"preprocess": {"a": "logratio"}}, "two or more"),
    ],
)
def test_what_cannot_be_done_is_refused(options, message):
    with pytest.raises(pr.InputError, match=message):
        pr.dataset(monthly(), **options)


def test_outlier_cells_become_gaps_after_the_steps():
    table = monthly().assign(rare=[0] * 57 + [1] * 3)
    table.loc["1992-01-01":, "a"] *= 50
    data = pr.dataset(table, preprocess={"a": "logdiff"}, outlier_cells=10, missing="impute")
    assert np.argwhere(np.isnan(values(data))).tolist() == [[23, 0]]
