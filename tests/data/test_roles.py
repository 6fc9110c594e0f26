import numpy as np
import pandas as pd
import pytest

from pcareport.data import limits
from pcareport.errors import InputError
from pcareport.options.data import DataOptions


@pytest.fixture
def firms():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.uniform(1, 9, (12, 3)).round(2), columns=["x", "y", "z"])
    return frame.assign(firm=list("abcdefghijkl"), area=["N", "S", "W"] * 4)


@pytest.mark.parametrize(
    ("name", "values", "is_variable"),
    [
        ("firm_id", range(500, 620, 10), False),
        ("CountyFIPS", range(500, 620, 10), False),
        ("Unnamed: 0", range(12), False),
        ("Year founded", range(1900, 2020, 10), True),
        ("POP", range(500, 620, 10), True),
        ("$", range(500, 620, 10), True),
        ("paid", range(500, 620, 10), True),
        ("No. of staff", range(500, 620, 10), True),
        ("Hours per year", range(1600, 2080, 40), True),
        ("Sales last year", range(30_000, 42_000, 1000), True),
        ("district", np.arange(12) / 7, True),
    ],
)
def test_keys_need_evidence_from_header_and_values(read, firms, name, values, is_variable):
    found = read(firms.assign(**{name: values}))
    assert (name in found.names, found.data.time, found.data.id_column) == (
        is_variable,
        None,
        "firm",
    )
    assert name in read(firms.assign(**{name: values}), columns=["x", name]).names


def test_row_numbers_are_known_among_chosen_rows(read, firms):
    firms.insert(0, "numer", range(1, 13))
    assert read(firms, where={"area": "S"}).names == ["x", "y", "z"]


def test_codes_keep_their_zeros(read):
    assert read("id,x,y\n007,1,2\n010,2,1\n011,5,7\n").labels == ["007", "010", "011"]


def test_choosing_columns(read, firms):
    assert read(firms, columns=["z", "x"]).values.tolist() == firms[["z", "x"]].to_numpy().tolist()
    assert read(firms, exclude="y").names == ["x", "z"]
    found = read(firms, supplementary="z", group="area", variable_labels={"x": "Output"})
    assert found.block.supplementary[:, 0].tolist() == firms.z.tolist()
    assert (found.block.groups[:4].tolist(), found.data.variables[0].label) == (
        [0, 1, 2, 0],
        "Output",
    )
    with pytest.raises(InputError, match='Did you mean "area"'):
        read(firms, group="Aera")
    assert read(firms, columns=["x", "area"]).names == ["x", "area=N", "area=S", "area=W"]


def test_choosing_rows(read, firms):
    assert read(firms, where={"area": ["N", "S"]}, exclude_rows="b").labels == list("adeghjk")
    assert read(firms, id=False, exclude_rows=[1, 3]).labels[:2] == ["0", "2"]
    assert read(firms.assign(ok=firms.area == "N"), where={"ok": True}).labels == list("adgj")
    with pytest.raises(InputError, match=r'"area" is "n"\. Did you mean "N"'):
        read(firms, where={"area": "n"})
    with pytest.raises(InputError, match=r'no row labelled "B"\. Did you mean "b"'):
        read(firms, exclude_rows="B")
    with pytest.raises(InputError, match="No row meets"):
        read(firms, where={"area": "N", "firm": "b"})
    text = "firm,x,y\na,1,2\nb,oops,1\nc,2,7\nd,4,4\n"
    assert read(text, exclude_rows="b").labels == list("acd")


def test_repeated_and_missing_labels_are_told_apart(read, firms):
    firms.loc[[1, 3, 5], "firm"] = ["a", "a", None]
    labels = read(firms, id="firm").labels
    assert labels[:6] == ["a (row 0)", "a (row 1)", "c", "a (row 3)", "e", "row 5"]


def test_gaps(read, firms):
    firms["sparse"] = [1, 2, 3, 4, 5] + [None] * 7
    firms.loc[[0, 1], "x"] = firms.loc[1, ["y", "z"]] = np.nan
    found = read(firms, missing="drop")
    assert (found.names, found.labels[0]) == (["x", "y", "z"], "c")
    assert found.notes["incomplete_rows"]["columns"] == {"x": 2, "y": 1, "z": 1}
    assert "sparse was left out" in found.losses and "2 of the 12 rows (17%)" in found.losses
    assert read(firms, columns=["y", "sparse"], missing="drop").labels == list("acde")
    imputed = read(firms)
    assert (imputed.labels[:2], int(np.isnan(imputed.values).sum())) == (["a", "c"], 1)
    with pytest.raises(InputError, match='"x" has no value in row 0'):
        read(firms, missing="error")
    with pytest.raises(InputError, match='Gaps in "sparse"'):
        read(firms, columns=["x", "sparse"], exclude_rows="c", missing="drop")


def test_own_missing_markers(read):
    found = read("x,y\n1,2\n-999,1\n2,secret\n4,4\n7,1\n", missing_values=[-999, "secret"])
    assert np.argwhere(np.isnan(found.values)).tolist() == [[1, 0], [2, 1]]


def test_a_column_that_is_constant_in_the_complete_rows_goes(read, firms):
    firms["flag"], firms["sum"] = [1] + [0] * 11, [0.1 + 0.2, 0.3] * 6
    firms.loc[0, "x"] = np.nan
    assert sorted(read(firms, missing="drop").notes["constant_columns"]["columns"]) == [
        "flag",
        "sum",
    ]


def test_totals_and_subtotals(read, firms):
    def total(rows, name):
        return rows[["x", "y", "z"]].sum().to_frame().T.assign(firm=name)

    parts = [firms[:6], total(firms[:6], "North total"), firms[6:], total(firms[6:], "Total South")]
    table = pd.concat([*parts, total(firms, "Total")], ignore_index=True)
    assert read(table).labels == list(firms.firm)
    assert read(table, totals="keep").data.n_rows == 15
    unnamed = pd.concat([total(firms, "United States"), firms], ignore_index=True)
    assert read(unnamed).notes["totals"]["labels"] == ["United States"]
    years = read("Year,x,y\n2001,1,2\n2002,2,1\n2003,4,7\nTotal,7,10\n")
    assert years.data.time.years.tolist() == [2001, 2002, 2003]


def test_names_that_only_look_like_totals_stay(read, firms):
    firms.loc[[4, 11], "firm"] = ["Total", "Total Gabon"]
    firms["area"] = ["Euro area", "World", "Asia", "Africa", "Pacific", "Average"] * 2
    firms["code"] = ["SAS", *"BCDEFGHIJKL"]
    assert read(firms).data.n_rows == 12


def test_target_and_controls(read, firms):
    firms["size"] = range(20, 8, -1)
    firms.loc[0, "area"] = "n/a"
    found = read(firms, target="z", controls=["area", "size"], preprocess="log")
    assert found.names == ["x", "y"]
    assert found.block.target == pytest.approx(np.log(firms.z[1:]))
    assert found.block.controls[:3].tolist() == [[1, 0, 19], [0, 1, 18], [0, 0, 17]]
    assert [control.levels for control in found.data.controls] == [("N", "S", "W"), None]


def test_na_is_a_category_among_codes(read, firms):
    assert read(firms.assign(area=["EU", "NA", "APAC"] * 4), group="area").block.groups.min() == 0
    assert read(firms.assign(area=["North", "NA", "South"] * 4), group="area").block.groups[1] == -1


def test_bad_targets_and_controls(read, firms, monkeypatch):
    monkeypatch.setattr(limits, "CONTROL_LEVELS", 5)
    firms = firms.assign(one=1, none=np.nan)
    for roles, message in [
        ({"target": "profit"}, 'no column "profit"'),
        ({"target": "one"}, 'target "one" is constant'),
        ({"target": "area"}, 'target "area" is text'),
        ({"target": "none"}, 'target "none" is empty'),
        ({"target": "z", "controls": ["z"]}, "both the target and a control"),
        ({"target": "z", "controls": ["one"]}, 'control "one" is constant'),
        ({"target": "z", "controls": ["firm"]}, "12 categories"),
    ]:
        with pytest.raises(InputError, match=message):
            read(firms, **roles)


def test_weights(read, firms):
    found = read(firms.assign(w=[0, *range(1, 12)]), frequencies="w")
    assert (found.names, found.block.weights.tolist()) == (["x", "y", "z"], list(range(1, 12)))
    assert "its w is zero" in found.losses
    logged = read(firms, weights="z", columns=["x", "z"], preprocess="log")
    assert logged.block.weights.tolist() == firms.z.tolist()
    for bad, message in [(-1, "is negative"), (None, "is missing"), (0.5, "is not a whole number")]:
        with pytest.raises(InputError, match=f"{message} in row 1"):
            read(firms.assign(w=[1, bad, *[2] * 10]), frequencies="w")
    with pytest.raises(InputError, match="not both"):
        DataOptions(weights="a", frequencies="b")


def test_a_dataset_is_derived_again_only_with_more_options(read, firms):
    data = read(firms, exclude_rows="a").data
    assert read(data).data is data
    firms.loc[1, "x"] = 99.0
    again = read(data, target="z")
    assert (again.names, again.labels[0], again.values.max() < 99) == (["x", "y"], "b", True)


def test_options_from_the_command_line():
    def parsed(name, *words):
        form = DataOptions.declarations()[name].form
        return getattr(DataOptions(**{name: form.parse(words)}), name)

    assert parsed("where", "year=1988", "area=N,S") == {"year": ("1988",), "area": ("N", "S")}
    assert parsed("preprocess", "x=log", "y=diff") == {"x": "log", "y": "diff"}
    assert (parsed("time", "none"), parsed("header", "3"), parsed("sep", "tab")) == (False, 3, "\t")
    with pytest.raises(InputError, match="encoding must be"):
        parsed("encoding", "klingon")
