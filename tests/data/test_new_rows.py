import numpy as np
import pandas as pd
import pytest

from pcareport.data import limits, new_rows
from pcareport.data.model import Control, Conventions, Variable
from pcareport.errors import InputError
from pcareport.options.data import DataOptions

X, Y = Variable("x", "x"), Variable("y", "y")
AREA = Control(Variable("area", "area"), ("EU", "NA", "ZA"))


def load_new_rows(source, variables, controls=(), **keys):
    return new_rows.load_new_rows(
        source, Conventions(DataOptions(**keys)), variables, controls, DataOptions()
    )


@pytest.fixture
def new(write, laid_out):
    def new(source, variables=(X, Y), controls=(), **keys):
        source = write(source) if isinstance(source, str) else source
        return laid_out(load_new_rows(source, variables, controls, **keys))

    return new


@pytest.mark.parametrize(
    "source",
    [
        "y,junk,x,junk\n2,4.2 (est),1,inf\n",
        np.array([[1, 2]]),
        np.array([1, 2]),
        [1, 2],
        {"y": 2, "x": 1},
        pd.Series({"y": 2, "x": 1, "firm": "a"}),
        pd.DataFrame({"y": [2], "x": [1]}),
    ],
)
def test_one_row(new, source):
    assert new(source).values.tolist() == [[1, 2]]


def test_no_row_disappears_or_moves(new):
    found = new("firm,year,x,y\nb,2002,1,\na,2001,1,5\nTotal,,2,5\nc,,,\n", id="firm")
    assert found.labels == ["b", "a", "Total", "c"]
    np.testing.assert_array_equal(found.values, [[1, np.nan], [1, 5], [2, 5], [np.nan] * 2])
    assert np.isnan(new("x,y\n1,2\nNA,NA\n3,4\nNA,NA\n").values).sum() == 4
    assert new("firm,x,y\na,,\n").labels == ["a"]


def test_the_same_preprocessing_within_entities(new):
    text = "unit,year,x,y\na,2002,4,3\nb,2001,1,1\na,2001,2,1\nb,2002,3,8\n"
    steps = Variable("x", "x", preprocess="logdiff"), Variable("y", "y", preprocess="diff")
    found = new(text, steps, time="year", cluster="unit")
    assert found.labels == ["a 2002", "b 2001", "a 2001", "b 2002"]
    expected = [[np.log(2), 2], [np.nan] * 2, [np.nan] * 2, [np.log(3), 7]]
    np.testing.assert_allclose(found.values, expected)
    one_year = new("unit,year,x,y\na,2003,4,3\nb,2003,1,1\n", steps, time="year", cluster="unit")
    assert (one_year.labels, bool(np.isnan(one_year.values).all())) == (["a 2003", "b 2003"], True)
    with pytest.raises(InputError, match='no column "year"'):
        new("unit,x,y\na,4,3\na,1,1\n", steps, time="year", cluster="unit")


def test_dates_label_new_rows_even_if_unclear(new):
    assert new("date,x,y\n2021M03,1,2\n", time="date").labels == ["2021-03"]
    assert new("date,x,y\n1/2/2021,1,2\n1/3/2021,3,4\n", time="date").labels[0] == "1/2/2021"


def test_controls(new):
    found = new("x,y,area\n1,2,NA\n1,2,EU\n1,2,\n", controls=[AREA])
    np.testing.assert_array_equal(found.block.controls, [[1, 0], [0, 0], [np.nan] * 2])
    assert new("x,y,area\n1,2,eu\n", controls=[AREA]).block.controls.tolist() == [[0, 0]]
    with pytest.raises(InputError, match=r'line 2.*no category "EUR". Did you mean "EU"'):
        new("x,y,area\n1,2,EUR\n", controls=[AREA])


def test_columns_that_do_not_match(new):
    with pytest.raises(InputError, match='no column "y"'):
        new("x,z\n1,2\n")
    with pytest.raises(InputError, match="3 unnamed columns, and the model needs 2"):
        new(np.ones((2, 3)))
    with pytest.raises(InputError, match='"y" holds "high" in line 3'):
        new("x,y\n1,2\n1,high\n")


def test_an_array_is_matched_by_position(new):
    third, first = Variable("X3", "X3"), Variable("X1", "X1")
    assert new(np.array([[1, 2, 3]]), (third, first)).values.tolist() == [[3, 1]]
    assert new(np.array([[3, 1]]), (third, first)).values.tolist() == [[3, 1]]


def test_large_inputs_stream(write, monkeypatch):
    monkeypatch.setattr(limits, "CHUNK_BYTES", 5000)
    monkeypatch.setattr(limits, "CELLS_IN_MEMORY", 100)
    days = pd.date_range("2000", periods=2000).strftime("%Y-%m-%d")
    path = write(pd.DataFrame({"date": days, "x": range(2000), "y": 1}).to_csv(index=False))
    blocks = list(load_new_rows(path, (X, Y), time="date").rows)
    assert len(blocks) > 1
    assert np.concatenate([block.values[:, 0] for block in blocks]).tolist() == list(range(2000))
    assert blocks[-1].labels.take(np.array([len(blocks[-1]) - 1])) == [days[-1]]
