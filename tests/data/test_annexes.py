"""Statistical annexes and central banks' sheets: what stands beside the figures is not analysed."""

import numpy as np
import pandas as pd
import pytest

import pcareport as pr
from pcareport.errors import InputError

STATES = """Alabama Alaska Arizona Colorado Delaware Florida Georgia Hawaii Idaho Iowa Kansas Maine
Ohio Texas Utah""".split()  # noqa: SIM905


def scores(rows=30):
    numbers = np.random.default_rng(0).uniform(1, 9, (rows, 3)).round(2)
    return pd.DataFrame(numbers, columns=list("abc"))


def monthly():
    return scores().set_axis(pd.period_range("2001-01", periods=30, freq="M").astype(str))


def test_ranks_beside_their_scores(read):
    table = scores()
    table["a rank"] = table.a.rank(ascending=False)
    table["Region rank"] = table.groupby(table.index % 3).a.rank()
    table["Prestige rank"] = table.b.sample(frac=1, random_state=1).rank().to_numpy()
    found = read(table)
    assert found.names == [*"abc", "Prestige rank"]
    assert "a rank and Region rank only order the rows" in found.told
    assert len(read(table, columns=["a", "a rank"]).names) == 2
    assert len(read(scores().rank().add_suffix(" rank")).names) == 3


@pytest.mark.parametrize(
    "name", ["Standard error of a", "Upper CI", "lowerwhisker", "ci_low", "Number of sources"]
)
def test_precision_is_no_variable(read, name):
    assert read(scores().assign(**{name: lambda t: t.a / 7})).names == list("abc")


@pytest.mark.parametrize("name", ["Upper secondary", "Lower house seats", "Income sources"])
def test_names_that_only_resemble_it(read, name):
    assert name in read(scores().assign(**{name: lambda t: t.a**2})).names


def test_a_long_table_of_estimates(read):
    table = (
        scores(15).assign(state=STATES).melt("state", var_name="indicator", value_name="estimate")
    )
    found = read(table.assign(stddev=table.estimate / 9, pctrank=table.estimate.rank(pct=True)))
    assert found.names == list("abc")
    assert found.values.tolist() == scores(15).to_numpy().tolist()


def test_counts_beside_the_estimates_are_named_as_left_out(read):
    keys = [[f"Land {i}" for i in range(30)], list("abc")]
    lines = pd.MultiIndex.from_product(keys, names=["country", "indicator"]).to_frame(index=False)
    random = np.random.default_rng(0)
    found = read(lines.assign(value=random.normal(size=90), nsource=random.integers(1, 9, 90)))
    assert [each.name for each in found.data.variables] == list("abc")
    assert found.notes["bookkeeping"]["columns"] == ["nsource"]


def test_the_nation_and_its_regions_among_states(read):
    places = ["United States", *STATES, "New England", "Far West"]
    assert read(scores(18).assign(place=places)).labels == STATES
    countries = ["United States", "Georgia", "France", "Chile", "Japan", "Kenya"]
    assert read(scores(6).assign(place=countries)).labels == countries


def test_names_come_before_codes(read):
    table = scores(15)
    table.insert(0, "area", [f"CN0{k}100" for k in range(15)])
    assert read(table.assign(name=STATES)).labels == STATES
    panel = scores().assign(abbr=[name[::-1].upper() for name in STATES] * 2, name=STATES * 2)
    assert read(panel.assign(year=np.repeat([2001, 2002], 15))).labels[0] == "Alabama 2001"


@pytest.mark.parametrize("first", ["Index", "Plot"])
def test_contents_and_charts_are_passed_over(read, tmp_path, first):
    contents = scores(5).round().assign(**dict.fromkeys(["kind", "unit", "by", "note"], "text"))
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        front = contents if first == "Index" else scores() * 2
        front.to_excel(book, sheet_name=first, index=False, header=first == "Index")
        scores().to_excel(book, sheet_name="Index values", index=False)
    assert read(path).notes["sheet"]["sheet"] == "Index values"


def test_a_sheet_of_index_numbers_is_read(read, tmp_path):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        for name in ("Index", "Weights"):
            scores().to_excel(book, sheet_name=name, index=False)
    assert read(path).notes["sheet"]["sheet"] == "Index"


@pytest.mark.parametrize("corner", ["", "Title"])
def test_a_header_of_names_frequencies_units_and_codes(read, corner):
    head = f"{corner},Cash rate,Bill rate,Turnover\nFrequency,Monthly,Monthly,Monthly\n"
    head += "Units,Per cent,Per cent,$m\nSeries ID,FXA,FXB,FXC\n"
    found = read(head + monthly().to_csv(header=False))
    described = [(each.label, each.unit) for each in found.data.variables]
    assert described == [("Cash rate", "Per cent"), ("Bill rate", "Per cent"), ("Turnover", "$m")]


def test_names_wrapped_over_lines(read):
    head = ",Consumer,,Real,,\n,Price,Share,Share,Share,Bond\nDate,Index,Price,Price,Yield,Yield\n"
    found = read(head + monthly().eval("d = a * b").eval("e = a * c").to_csv(header=False))
    assert found.names[:3] == ["Consumer Price Index", "Share Price", "Real Share Price"]


def test_months_as_decimals(read):
    table = monthly()
    found = read(
        table.assign(Date=table.index.str.replace("-", ".").astype(float)).to_csv(index=False)
    )
    assert found.labels == list(table.index)
    assert found.notes["time"]["holes"] == 0


def test_series_with_dates_of_their_own(read):
    def side_by_side(lag):
        dates = monthly().index
        rows = zip(dates, scores().a, dates[lag:], scores().b, strict=False)
        return "Date,a,Date,b\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)

    assert read(side_by_side(0)).names == ["a", "b"]
    with pytest.raises(InputError, match="different dates"):
        read(side_by_side(1))


def test_holidays_listed_without_figures(read):
    table = scores(60).assign(date=pd.bdate_range("2021-03-01", periods=60))
    listed = table.copy()
    listed.loc[[9, 31], list("abc")] = np.nan
    found, clean = (read(each, preprocess="diff") for each in (listed, listed.dropna()))
    assert found.values.tolist() == clean.values.tolist()
    assert (len(found.values), found.notes["closures"]["count"]) == (57, 2)
    assert len(pr.pca(table).transform(listed)) == 60


def test_yields_under_their_market_names_are_rates():
    walks = 50 + np.random.default_rng(0).normal(size=(200, 3)).cumsum(axis=0)
    table = pd.DataFrame(walks, range(1820, 2020), ["CMT_1Y", "DGS5", "Euribor 6m"])
    summary = " ".join(str(pr.pca(table).summary()).split())
    assert "199 changes in 3 variables" in summary
