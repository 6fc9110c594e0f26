from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pcareport as pr
from pcareport.data import limits

VARIABLES = [*"abcd"]
STATES = Path(__file__).parents[3] / "shared" / "data" / "state-panel.csv"


def panel(firms=12, years=6):
    random = np.random.default_rng(0)
    values = random.normal(size=(firms, years, 4)) + random.normal(size=(firms, years, 1))
    values += 3 * random.normal(size=(firms, 1, 4)) + random.normal(size=(years, 4))
    return pd.DataFrame(values.reshape(-1, 4), columns=VARIABLES).assign(
        firm=np.repeat([f"Firm {c}" for c in "ABCDEFGHIJKL"[:firms]], years),
        year=np.tile(np.arange(2001, 2001 + years), firms),
    )


def by_hand(table, key):
    values, weights = table[VARIABLES], table.get("w", pd.Series(1.0, table.index))
    totals, masses = (x.mul(weights, axis=0).groupby(table[key]) for x in (values, values.notna()))
    return table.assign(**(values - totals.transform("sum") / masses.transform("sum")))


@pytest.mark.parametrize(("within", "key"), [("entity", "firm"), ("period", "year")])
@pytest.mark.parametrize("trouble", [None, "weights", "gaps"])
def test_the_means_are_taken_out_and_a_saved_model_does_it_again(within, key, trouble, tmp_path):
    table, options = panel().drop(index=[3, 40]), {"keep": 2}
    if trouble == "weights":
        table["w"], options["weights"] = np.arange(len(table)) % 5 + 1.0, "w"
    elif trouble == "gaps":
        table.loc[::7, "a"] = table.loc[1::9, "c"] = np.nan
    fit, plain = pr.pca(table, within=within, **options), pr.pca(by_hand(table, key), **options)
    assert_allclose(fit.scores, plain.scores, atol=1e-9)
    assert_allclose(fit.conf_int(), plain.conf_int(), rtol=1e-6)
    assert "means were taken out first" in " ".join(fit.summary().split())
    fit.save(tmp_path / "model.json")
    model, some = pr.load(tmp_path / "model.json"), table.iloc[[5, 20, 21]]
    assert_allclose(model.transform(some), fit.transform(table).iloc[[5, 20, 21]], atol=1e-9)
    assert_allclose(np.sort(model.transform(table).PC1), np.sort(fit.scores.PC1), atol=1e-9)


def test_a_new_entity_loses_its_own_means_and_needs_two_rows():
    table = panel()
    fit = pr.pca(table, within="entity", keep=1)
    new = table[table.firm == "Firm A"].assign(firm="Firm Z", a=lambda t: t.a + 50)
    assert_allclose(fit.transform(new), fit.transform(table[table.firm == "Firm A"]))
    assert fit.transform(new.head(1)).isna().all(axis=None)
    with pytest.raises(pr.InputError, match="firm"):
        fit.transform(new.drop(columns="firm"))


def test_what_never_changes_is_set_aside():
    table = panel().assign(area=lambda t: t.groupby("firm").a.transform("first") * 1e5 / 3)
    data = pr.dataset(table, within="entity")
    assert [each.name for each in data.variables] == VARIABLES
    assert [n.facts["columns"] for n in data.notes if n.loss] == [["area"]]


def test_an_excluded_entity_stays_out_of_the_model():
    fit = pr.pca(panel(), within="entity", cluster="firm", exclude=["firm"])
    assert b"Firm A" not in fit.to_json()
    assert_allclose(np.sort(fit.transform(panel()).PC1), np.sort(fit.scores.PC1))


def test_clusters_without_dates_stream(tmp_path, monkeypatch):
    panel().drop(columns="year").sample(frac=1, random_state=0).to_csv(
        tmp_path / "t.csv", index=False
    )
    held = pr.pca(tmp_path / "t.csv", cluster="firm", within="entity").eigenvalues
    monkeypatch.setattr(limits, "CELLS_IN_MEMORY", 10)
    monkeypatch.setattr(limits, "CHUNK_BYTES", 900)
    assert_allclose(pr.pca(tmp_path / "t.csv", cluster="firm", within="entity").eigenvalues, held)


def test_refusals():
    with pytest.raises(pr.InputError, match="needs a panel"):
        pr.pca(panel()[VARIABLES], within="entity")
    with pytest.raises(pr.InputError, match="absorb"):
        pr.pcr(panel(), target="a", within="entity")


@pytest.mark.skipif(not STATES.exists(), reason="the shared data are absent")
def test_the_shares_within_states():
    shares = pr.pca(STATES, within="entity").eigenvalues["share"]
    assert_allclose(shares[:3], [0.456, 0.131, 0.101], atol=5e-4)
