"""Tables in their publishers' layouts, and columns and rows that only look like something else."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pcareport as pr
from pcareport.data import limits
from pcareport.errors import InputError

INPUTS = Path(__file__).parents[1] / "inputs"
DOWNLOADS = sorted(path for path in (INPUTS / "downloads").iterdir() if path.is_file())
AMOUNTS = ["income", "rent", "food"]


def noise(rows=24, **more):
    numbers = np.random.default_rng(0).uniform(1, 9, (rows, 3)).round(2)
    return pd.DataFrame(numbers, columns=list("abc")).assign(**more)


@pytest.mark.parametrize("path", DOWNLOADS, ids=lambda path: path.name)
def test_a_download_gives_its_tidy_table(read, path):
    found = read(path, missing="drop")
    tidy = pd.read_csv(INPUTS / "downloads" / "tidy" / f"{path.stem}.csv").dropna()
    keys = [name for name in tidy if name in ("name", "country", "year", "date", "row")]
    assert found.names == list(tidy.drop(columns=keys))
    assert found.values.tolist() == tidy[found.names].to_numpy().tolist()
    if "row" not in keys:
        labels = tidy[keys].astype(str).agg(" ".join, axis=1)
        assert [label.replace("-", "") for label in found.labels] == list(labels)


def test_what_the_downloads_say_is_passed_on(read):
    def download(name):
        return read(INPUTS / "downloads" / name)

    assert download("eurostat-flags.tsv").notes["flags"] == {"count": 3}
    assert download("sdmx-long.csv").notes["flags"] == {"count": 3}
    assert "next table, “Average Equal Weighted" in download("french-stacked-tables.csv").losses
    assert download("weo-two-series.tsv").data.variables[0].unit == "Percent"
    assert download("hdi-year-row.xlsx").data.variables[3].unit == "PPP $"
    question = download("qualtrics-three-header-rows.csv").data.variables[0].label
    assert question == "How far do you agree? - Statement 1"


@pytest.mark.parametrize(
    ("name", "variables", "rows", "first", "dated"),
    [
        ("two-digit-years.csv", AMOUNTS, 40, "1 1983", True),
        ("run-together-id.csv", AMOUNTS, 40, "1", False),
        ("named-index.parquet", AMOUNTS, 30, "435", False),
        ("labelled-refusal.dta", AMOUNTS, 30, "1", False),
        ("stata-date.dta", AMOUNTS, 30, "2020-03-26", True),
        ("year-built.csv", [*AMOUNTS, "fuel", "year_built", "price"], 80, "1", False),
        ("reaction-time.csv", [*AMOUNTS, "fuel", "time"], 60, "1", False),
        ("enumeration-areas.csv", [*AMOUNTS, "fuel"], 250, "EA1", False),
        ("all-saints.csv", [*AMOUNTS, "fuel"], 30, "School 0", False),
        ("sparse-counts.csv", list("abcd"), 12, "S0", False),
        ("german-cp1252.csv", ["Umsatz", "Größe", "Fläche", "Löhne"], 60, "1", False),
    ],
)
def test_roles(read, name, variables, rows, first, dated):
    found = read(INPUTS / "roles" / name)
    assert (found.names, found.data.n_rows, found.labels[0]) == (variables, rows, first)
    assert (found.data.time is not None) == dated


def test_a_labelled_refusal_is_a_gap_in_a_category(read):
    found = read(INPUTS / "roles/labelled-refusal.dta", group="sex")
    assert (found.data.group.levels, (found.block.groups < 0).sum()) == (("Female", "Male"), 1)


def test_a_folder_in_two_currencies_is_refused(read):
    with pytest.raises(InputError, match=r'"rent" is in \$ in a\.csv, but in € in b\.csv'):
        read(INPUTS / "roles/two-currencies")


@pytest.mark.parametrize(
    ("name", "shape", "share"),
    [
        ("databank-usa.csv", (23, 30), 55.6),
        ("imf-weo.xls", (45, 2), 56.1),
        ("oecd-better-life.csv", (36, 24), 35.4),
        ("french-industries.csv", (1105, 10), 74.7),
    ],
)
def test_real_downloads(shared, read, name, shape, share):
    found = read(shared / "data/published" / name, missing="drop")
    assert found.values.shape == shape
    assert 100 * found.eigenvalues[0] / shape[1] == pytest.approx(share, abs=0.05)


def test_eurostat_gives_a_panel_of_countries(shared, read):
    found = read(shared / "data/published/eurostat-demography.tsv", missing="drop")
    assert (len(found.names), found.data.cluster.column) == (22, "geo")
    assert not {"EU28", "EA19", "EFTA", "EEA31"} & set(found.data.cluster.levels)
    assert found.values[found.labels.index("AT 2012"), found.names.index("AVG")] == 8429991


def test_the_world_bank_is_differenced_along_its_years(shared, read):
    path = shared / "data/published/world-bank-gdp.csv"
    found = read(path, preprocess="logdiff", missing="drop")
    gdp = pd.read_csv(path, skiprows=4, index_col=0).filter(regex=r"^\d+$")
    assert found.values == pytest.approx(np.log(gdp).diff(axis=1).loc[found.labels, found.names])


def test_periods_in_columns_are_differenced_along_them_and_names_never(read):
    table = noise(name=[f"n{k}" for k in range(24)], d=np.linspace(1, 3, 24) ** 2)
    with pytest.raises(InputError, match=r'named by "name".*id=False'):
        read(table, preprocess="diff")
    assert read(table, preprocess="diff", id=False).data.n_rows == 23
    wide = table.rename(columns={"a": "2021", "b": "2020", "c": "2019", "d": "2017"})
    found = read(wide, preprocess="diff")
    assert (found.names, found.notes["first_columns"]["columns"]) == (
        ["2021", "2020"],
        ["2019", "2017"],
    )
    assert found.values[:, 0] == pytest.approx(table.a - table.b)
    fit = pr.pca(wide, preprocess="diff")
    assert fit.transform(wide).to_numpy() == pytest.approx(fit.scores.to_numpy())


@pytest.mark.parametrize(
    ("name", "values", "is_variable"),
    [
        ("choiceid", np.arange(24) * 7 + 100, False),
        ("statecode", np.arange(24) % 5 * 3, False),
        ("ardsic", [-999, *range(1, 24)], False),
        ("idcase", np.arange(24) * 3, False),
        ("trend", np.arange(24) // 2 + 1, False),
        ("year", [78] * 12 + [85] * 12, False),
        ("yyyymm", [201900 + 100 * (k // 12) + k % 12 + 1 for k in range(24)], False),
        ("docs", range(1, 25), False),
        ("commune", np.arange(24) % 8 + 1, False),
        ("town", np.arange(24) % 4 + 1, True),
        ("liquid", np.arange(24) ** 2 % 17, True),
        ("medicaid", np.arange(24) % 2, True),
        ("birthyear", 1950 + np.arange(24) ** 2 % 31, True),
        ("years", np.arange(24) % 9, True),
    ],
)
def test_identifiers_and_dates_are_not_variables(read, name, values, is_variable):
    found = read(noise(firm=[f"f{k}" for k in range(24)], **{name: values}))
    assert (name in found.names) == is_variable
    assert is_variable or name in found.losses or found.data.time.column == name


def test_a_trend_beside_the_year_is_no_variable(read):
    table = noise(year=np.tile(range(1990, 1996), 4), firm=np.repeat(list("pqrs"), 6))
    assert read(table.assign(tt=table.year - 1980)).names == list("abc")


def test_a_variable_label_tells_a_code(read, tmp_path):
    labels = {"v1": "Cluster number", "v2": "Number of household members"}
    table = noise(v1=np.arange(24) // 3 * 11, v2=np.arange(24) % 7)
    table.to_stata(tmp_path / "t.dta", write_index=False, variable_labels=labels)
    assert read(tmp_path / "t.dta").names == [*"abc", "v2"]


def test_whatever_is_set_aside_is_on_the_first_page_and_standard_error(caplog):
    text = pr.pca(noise(townid=np.arange(24) % 7, area=["N", "S"] * 12)).report().text()
    page, warned = text[: text.index("The data\n")], " ".join(caplog.messages)
    assert all(name in page and name in warned for name in ("townid", "area"))


def test_yes_and_no_are_one_and_zero(read, tmp_path):
    said = ["Yes", "no", "YES", "No"] * 6
    table = noise(owns=said, view=["Yes", "No", "Maybe"] * 8)
    coded = noise(owns=[1, 2] * 12)
    coded.to_stata(tmp_path / "t.dta", value_labels={"owns": {1: "Yes", 2: "No"}})
    for source in (table, table.to_csv(), table.astype({"owns": "category"}), tmp_path / "t.dta"):
        found = read(source)
        assert (found.names, found.values[:, 3].tolist()) == ([*"abc", "owns"], [1, 0] * 12)
    assert read(tmp_path / "t.dta", group="owns").data.group.levels == ("No", "Yes")


@pytest.mark.parametrize("chunk", [300, limits.CHUNK_BYTES])
def test_stacked_tables(read, monkeypatch, chunk):
    monkeypatch.setattr(limits, "CHUNK_BYTES", chunk)
    first, second = noise(), noise(30, d=np.arange(30) % 7 + 0.5) * 2
    text = f"One\n{first.to_csv()}\nTwo\n{second.to_csv()}\nCode,Source,Long note\nA,Us,Text\n"
    assert read(text).values.tolist() == first.to_numpy().tolist()
    found = read(text, table=2)
    assert (found.values.tolist(), found.data.origin.title) == (second.to_numpy().tolist(), "Two")
    assert "another table" not in found.told
    with pytest.raises(InputError, match="holds only 2"):
        read(text, table=3)


def test_a_repeated_header_and_empty_lines_do_not_end_a_table(read):
    text = noise().to_csv(index=False)
    assert read(text + text).data.n_rows == 48
    assert read(text.replace("\n", "\n\n")).data.n_rows == 24


@pytest.mark.parametrize(
    ("note", "cell", "is_gap"),
    [
        ("Note: missing values are coded -9.", "-9", True),
        ("999 = not available", "999", True),
        ("n.v.: not available", "n.v.", True),
        ("Note: data for 1999 are missing.", "1999", False),
        ("Note: 99 firms had missing accounts.", "99", False),
    ],
)
def test_gap_codes_that_a_file_declares(read, note, cell, is_gap):
    text = noise().to_csv(index=False) + f"{cell},1.5,2.5\n"
    for source in (f"{note}\n\n{text}", f"{text}\n{note}\n"):
        assert read(source, missing="drop").data.n_rows == 25 - is_gap


@pytest.mark.parametrize("cell", ["2.5 e", "2.5 bep", "2.5*", "2.5 (p)", "2.5 [r]", "2.5E"])
def test_flags(read, cell):
    found = read(noise().to_csv(index=False) + f"{cell},1,2\n: c,1,2\n", missing="drop")
    assert (found.values[-1].tolist(), found.notes["flags"]["count"]) == ([2.5, 1, 2], 1)


def test_a_total_column_and_the_totals_of_a_panel(read):
    series = noise(year=range(2000, 2024)).eval("Total = a + b + c")
    assert read(series).names == list("abc")
    assert len(read(series.drop(columns="year")).names) == 4
    assert len(read(series, totals="keep").names) == 4
    panel = noise(year=np.tile(range(2000, 2004), 6), area=np.repeat(list("pqrstu"), 4))
    whole = panel.groupby("year", as_index=False)[list("abc")].sum().assign(area="Ruritania")
    assert read(pd.concat([whole, panel], ignore_index=True)).data.n_rows == 24


@pytest.mark.parametrize("seed", range(10))
def test_no_row_is_a_total_by_chance(read, seed):
    rng = np.random.default_rng(seed)
    rows = [6, 12, 50, 3000][seed % 4]
    growing = rng.lognormal(9, 1.5, (rows, 1)) * rng.normal(1, 0.005, (rows, 4)).cumprod(axis=1)
    for numbers in (growing.round(), rng.poisson(1.5, (rows, 4))):
        table = pd.DataFrame(numbers, columns=list("abcd"), index=[f"n{k}" for k in range(rows)])
        assert read(table).data.n_rows == rows


def test_a_weight_is_a_measurement_except_in_a_survey(read):
    table = noise(weight=np.linspace(0.5, 2, 24) ** 2)
    assert "weight" in read(table).names
    assert read(table.assign(psu=np.arange(24) // 4)).names == list("abc")
