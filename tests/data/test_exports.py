"""Tables as pandas, R and spreadsheets write them, and columns that only look like keys."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.datasets import grunfeld, macrodata

import pcareport as pr
from pcareport.data import limits
from pcareport.errors import InputError
from pcareport.reporting.notes import advise

AMOUNTS = ["invest", "value", "capital"]


@pytest.fixture
def firms():
    return grunfeld.load_pandas().data


@pytest.fixture(params=["held", "streamed"])
def chunks(request, monkeypatch):
    if request.param == "streamed":
        monkeypatch.setattr(limits, "CHUNK_BYTES", 1500)


def noise(rows=24, **more):
    numbers = np.random.default_rng(0).uniform(1, 9, (rows, 3)).round(2)
    return pd.DataFrame(numbers, columns=list("abc")).assign(**more)


def scattered(low, high):
    return np.random.default_rng(1).choice(np.arange(low, high), 24, replace=False)


@pytest.mark.parametrize("style", [{}, {"sep": ";", "decimal": ","}, {"float_format": "%.3f"}])
def test_whole_numbers_written_as_floats(read, firms, style):
    found = read(macrodata.load_pandas().data.to_csv(index=False, **style))
    assert (found.labels[0], found.labels[-1], len(found.names)) == ("1959Q1", "2009Q3", 12)
    text = firms.assign(firm=firms.firm.factorize()[0] + 1.0).to_csv(index=False, **style)
    assert read(text).labels[0] == "1 1935"
    for one in (1, 1.0, "1.0"):
        assert read(text, exclude_rows=[one]).labels[0] == "2 1935"
        assert read(text, where={"firm": one}).data.n_rows == 20


@pytest.mark.parametrize("order", [["firm", "year"], ["year", "firm"]])
def test_merged_and_blank_stubs_make_a_panel(read, firms, tmp_path, order, chunks):
    expected = read(firms)
    table = firms.sort_values(order)
    table.set_index(order).to_excel(tmp_path / "merged.xlsx")
    table[order[0]] = table[order[0]].mask(table[order[0]].duplicated())
    for source in (tmp_path / "merged.xlsx", table.to_csv(index=False)):
        found = read(source)
        assert (found.labels, found.notes["stubs"]) == (expected.labels, {"columns": order[:1]})
        assert found.values == pytest.approx(expected.values)


def test_a_merged_count_of_entities(read, firms, tmp_path):
    table = firms.assign(Tree=firms.pop("firm").factorize()[0] + 1)
    table.set_index(["Tree", "year"]).to_excel(tmp_path / "merged.xlsx")
    assert read(tmp_path / "merged.xlsx").labels == read(table).labels


def test_stubs_nest_and_measurements_are_never_filled(read):
    once = np.arange(24) % 4 == 0
    table = noise(remark=np.where(once, [f"note {k}" for k in range(24)], None))
    table.insert(0, "sales", np.where(once, range(100, 124), np.nan))
    table.insert(0, "size", np.where(once, np.tile(np.repeat(["big", "small"], 4), 3), None))
    table.insert(0, "area", [cell for area in "NSW" for cell in [area] + [None] * 7])
    found = read(table.to_csv(index=False), group="size")
    assert found.notes["stubs"]["columns"] == ["area", "size"]
    assert found.notes["sparse_columns"]["columns"] == ["sales"]
    assert np.bincount(found.block.groups).tolist() == [12, 12]


def test_rows_without_a_group_are_counted(read):
    found = read(noise(area=["N", "S", None] * 8).to_csv(index=False), group="area")
    assert "8 rows have no area" in found.told and "stubs" not in found.notes


def test_row_names_and_old_indexes_are_not_variables(read, tmp_path):
    shuffled = noise().sort_values("a")
    shuffled.to_stata(tmp_path / "sorted.dta")
    for source in (
        noise().set_axis(scattered(1, 500) / 7).to_csv(),
        shuffled.reset_index().sort_values("b").reset_index(),
        tmp_path / "sorted.dta",
    ):
        assert read(source).names == list("abc")
    assert "Index" in read(noise(Index=scattered(90, 200))).names


@pytest.mark.parametrize(
    "years", [range(2023, 2014, -1), range(2015, 1945, -5), 1970 - np.arange(12) / 4]
)
def test_years_as_row_names_date_the_rows(read, years):
    table = noise(len(years)).set_axis(years)
    for source in (table, table.to_csv()):
        found = read(source, preprocess="diff")
        assert found.values == pytest.approx(np.diff(table[::-1], axis=0))


@pytest.mark.parametrize("name", ["unit", "individual", "subject", "nr", "Chick", "Tree"])
def test_numbered_entities(read, firms, name, chunks):
    table = firms.assign(firm=firms.firm.factorize()[0], staff=np.arange(220) ** 2 % 997)
    found = read(table.rename(columns={"firm": name}).drop([5, 50]).to_csv(index=False))
    assert (found.data.cluster.column, found.names) == (name, [*AMOUNTS, "staff"])


def test_counts_in_pooled_years_are_no_entities(read):
    found = read(noise(year=[2001, 2002] * 12, staff=scattered(1, 99), rooms=[1, 2, 3] * 8))
    assert (found.data.cluster, found.names) == (None, [*"abc", "staff", "rooms"])


def test_an_array_cannot_be_differenced_within_entities(firms):
    with pytest.raises(InputError, match='within each "firm"'):
        pr.pca(firms, preprocess="diff").transform(firms[AMOUNTS].to_numpy())
    assert len(pr.pca(firms, preprocess="log").transform(firms[AMOUNTS].to_numpy())) == 220


def test_numbers_as_headers(read):
    table, days = noise().set_axis([1, 5, 10], axis=1), pd.date_range("2020", periods=24)
    for labels in ({"name": [f"n{k}" for k in range(24)]}, {"date": days}, {"when": days}):
        assert read(table.assign(**labels).to_csv(index=False)).names == ["1", "5", "10"]
        assert read(table.assign(**labels).to_csv(index=False, header=False)).data.n_rows == 24
    assert read(table.assign(bond="b").to_csv(index=False)).names == ["1", "5", "10"]
    names = ["5%", "50%", "95%"]
    assert read(noise().set_axis(names, axis=1).to_csv(index=False)).names == names
    with pytest.raises(InputError, match="give header"):
        read(noise().set_axis(["5%", "50%", "7"], axis=1).to_csv(index=False))


def test_variables_that_look_like_keys(read):
    for name, values in [
        ("Sales last year", scattered(1900, 2050)),
        ("Year end stock", scattered(1500, 2100)),
        ("NO", scattered(1, 500)),
    ]:
        assert read(noise(**{name: values})[[name, "a", "b"]]).names[0] == name
    assert "No" not in read(noise(No=scattered(1, 25))).names
    assert "PID holds codes" in read(noise(PID=[0, 1, 2] * 8)).losses


def test_entities_named_like_gaps_or_totals(read, firms, chunks):
    for name in ("NA", "Total"):
        for firm in ("IBM", "General Motors", "American Steel"):
            assert read(firms.replace({firm: name}).to_csv(index=False)).data.n_rows == 220
    for summary in ("sum", "mean"):
        totals = firms.groupby("year", as_index=False)[AMOUNTS].agg(summary).assign(firm="Total")
        assert read(pd.concat([firms, totals]).to_csv(index=False)).data.n_rows == 220
    totals = firms.groupby("year", as_index=False)[AMOUNTS].sum().assign(firm="Total")
    ratios = pd.concat([firms, totals]).eval("value = value / invest\ncapital = capital / invest")
    assert read(ratios.sort_values(["firm", "year"]).to_csv(index=False)).data.n_rows == 220
    firms.loc[3, "firm"] = "NA"
    assert read(firms.to_csv(index=False)).data.n_rows == 219


def test_a_last_row_named_max(read):
    table = noise(name=[*(f"n{k}" for k in range(23)), "Max"])
    assert read(table).data.n_rows == 24
    table.loc[23, list("abc")] = table[list("abc")][:23].max()
    assert read(table).data.n_rows == 23


def test_spaces_and_decimal_commas(read):
    rows = "".join(f'"{k}" {100 + k * k} {900 - k} 0,10{k}7 {k % 3}\n' for k in range(1, 9))
    found = read('"a" "b" "c" "d"\n' + rows)
    assert (found.names, found.values[0].tolist()) == (list("abcd"), [101, 899, 0.1017, 1])


def test_options_that_the_source_cannot_use_are_refused(read, tmp_path):
    noise().to_stata(tmp_path / "table.dta")
    for source in (noise(), noise().to_numpy(), tmp_path / "table.dta"):
        for name, value in {"sheet": "a", "sep": ";", "header": 2}.items():
            with pytest.raises(InputError, match=f"{name} was given"):
                read(source, **{name: value})
    data = read(noise().to_csv(sep=";"), sep=";", encoding="utf-8").data
    assert len(pr.pca(data, exclude="a").transform(noise())) == 24


def test_imputing_is_advised_only_for_gaps_in_variables(read):
    for column, advised in {"a": True, "year": False}.items():
        table = noise(year=np.arange(2000.0, 2024))
        table.loc[3, column] = np.nan
        assert any("impute" in str(advise(note)) for note in read(table).data.notes) == advised


def test_decimal_years_are_rounded(read):
    assert read(noise(time=1983 + np.arange(24) / 12)).labels[-2:] == ["1984.83", "1984.92"]
