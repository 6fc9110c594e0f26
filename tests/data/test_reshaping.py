"""One panel, however it is laid out."""

import numpy as np
import pandas as pd
import pytest

import pcareport as pr
from pcareport.data import limits
from pcareport.errors import InputError

HEADERS = [
    ("Country", "Year", "Indicator", "Value"),
    ("REF_AREA", "TIME_PERIOD", "MEASURE", "OBS_VALUE"),
    ("Bundesland", "Jahr", "Merkmal", "Wert"),
    ("Alue", "Vuosi", "Tiedot", "Luku"),  # only the year is in the word lists
]


def panel(rng, places=9, years=4, variables=3):
    index = pd.MultiIndex.from_product(
        [[f"Place {chr(65 + k)}" for k in range(places)], range(2011, 2011 + years)],
        names=["Country", "Year"],
    )
    sizes = 10.0 ** rng.integers(0, 5, variables)
    numbers = (rng.normal(5, 1, (len(index), variables)) * sizes).round(2)
    names = pd.Index([f"Measure {chr(97 + j)}" for j in range(variables)], name="Indicator")
    return pd.DataFrame(numbers, index, names)


@pytest.fixture
def long():
    return panel(np.random.default_rng(0)).stack().rename("Value").reset_index()


@pytest.mark.parametrize("seed", range(24))
def test_long_wide_and_transposed_forms_give_the_same_numbers(read, monkeypatch, seed):
    rng = np.random.default_rng(seed)
    monkeypatch.setattr(limits, "CHUNK_BYTES", [500, 10**6][seed % 2])
    tidy = panel(rng, rng.integers(7, 15), rng.integers(3, 8), rng.integers(2, 7))
    tidy.iloc[rng.integers(len(tidy)), 0] = np.nan
    place, year, indicator, value = HEADERS[seed // 2 % 4]
    tidy = tidy.rename_axis(index=[place, year], columns=indicator)
    lines = tidy.stack().dropna().rename(value).reset_index().sample(frac=1, random_state=seed)
    in_rows = lines.pivot(index=[place, indicator], columns=year, values=value)
    in_rows.columns = [rng.choice(["{}", "{0} [YR{0}]", "X{}"]).format(y) for y in in_rows.columns]
    style = [{}, {"sep": ";", "decimal": ","}, {"sep": "\t", "na_rep": ".."}][seed % 3]
    expected = read(tidy, missing="drop")
    for form in (lines[rng.permutation(lines.columns)], in_rows.reset_index()):
        for source in (form.reset_index(drop=True), form.to_csv(index=False, **style)):
            found = read(source, missing="drop")
            assert (found.labels, sorted(found.names)) == (expected.labels, expected.names)
            assert found.values[:, np.argsort(found.names)].tolist() == expected.values.tolist()
    one_place = tidy.loc["Place A"].dropna()
    if len(one_place) > 2:
        found = read(one_place.T.to_csv(**style), transpose=True if seed // 2 % 4 == 3 else None)
        assert found.values.tolist() == one_place.to_numpy().tolist()


def test_overrides(read, long):
    assert read(long, variables_from="Country", where={"Year": 2012}).values.shape == (3, 9)
    two = long.assign(Count=np.sqrt(long.Value))
    assert read(two).names == ["Value", "Count"]
    assert read(two, values_from="Count").values == pytest.approx(np.sqrt(read(long).values))
    with pytest.raises(InputError, match='only "Value"'):
        read(long, variables_from=False)
    in_rows = long.pivot(index=["Country", "Indicator"], columns="Year", values="Value")
    assert read(in_rows, transpose=False).values.shape == (27, 4)
    assert read(in_rows, columns=[2011, 2012]).values.shape == (27, 2)
    assert read(in_rows, where={"year": 2013}).labels[0] == "Place A"
    assert read(in_rows, exclude=[2011, "Measure a"]).values.shape == (27, 2)
    square = pd.DataFrame(np.arange(12).reshape(3, 4) ** 2, list("xyz"), list("pqrs"))
    found = read(square, transpose=True)
    assert (found.names, found.labels, found.values[0, 1]) == (list("xyz"), list("pqrs"), 16)


def test_a_further_dimension_takes_its_total_or_is_refused(read, long):
    parts = [long.assign(Sex=sex, Value=long.Value / k) for k, sex in [(2, "Men"), (3, "Women")]]
    with pytest.raises(InputError, match=r'"Men", "Women".*--where "Sex=Men"'):
        read(pd.concat(parts, ignore_index=True))
    everyone = pd.concat([*parts, long.assign(Sex="Both sexes")], ignore_index=True)
    found = read(everyone)
    assert found.values.tolist() == read(long).values.tolist()
    assert "Sex is Both sexes" in found.told and "subgroups, under Sex" in found.losses
    assert read(everyone, where={"Sex": "Men"}).values == pytest.approx(found.values / 2)
    for options in ({}, {"where": {"Sex": "Women"}}):
        fit = pr.pca(everyone, **options)
        assert fit.transform(everyone).to_numpy() == pytest.approx(fit.scores.to_numpy())
    one_row = long.query("Country == 'Place B' and Year == 2012")
    assert pr.pca(long).transform(one_row).iloc[0, 0] == pytest.approx(
        pr.pca(long).scores.iloc[5, 0]
    )


def test_duplicates_are_never_averaged(read, long):
    again = pd.concat([long, long[4:5]], ignore_index=True)
    assert read(again).values.tolist() == read(long).values.tolist()
    again.loc[len(long), "Value"] += 1
    with pytest.raises(InputError, match=r'"Measure b" has different .* line 6 and line 110'):
        read(again.to_csv(index=False))


def test_codes_units_and_stray_text(read, long):
    letter = long.Indicator.str[-1]
    long = long.assign(
        Code="M." + letter.str.upper(), Unit=letter.map({"a": "kg", "b": "%", "c": "%"})
    )
    found = read(long, columns=["M.A", "Measure c"]).data.variables
    assert [(each.name, each.unit) for each in found] == [("Measure a", "kg"), ("Measure c", "%")]
    with pytest.raises(InputError, match='"Measure a" is given both in "tonnes" and in "kg"'):
        read(long.assign(Unit=long.Unit.mask(long.index == 0, "tonnes")))
    with pytest.raises(InputError, match='"Value" holds "high" in line 5'):
        read(long.astype(object).replace({long.Value[3]: "high"}).to_csv(index=False))


def test_prices_by_date_and_ticker(read):
    wide = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 4)), columns=list("ABCD"))
    wide["date"] = pd.date_range("2020", periods=30)
    found = read(wide.melt("date", var_name="ticker", value_name="close"))
    assert found.values.tolist() == wide[list("ABCD")].to_numpy().tolist()


def test_a_misspelt_name_makes_no_new_variable(read, long):
    expected, coded = read(long).values.tolist(), long.assign(Code="M" + long.Indicator.str[-1])
    for table, spelling in ((long, "MEASURE A."), (coded, "Mesure a")):
        table.loc[0, "Indicator"] = spelling
        assert read(table).values.tolist() == expected
