"""Panels, and an index as a saved model."""

import json
import re

import numpy as np
import pandas as pd
import pytest

import pcareport as pr
from pcareport.cli import main
from tests import tables
from tests.conftest import ROOT

pytestmark = pytest.mark.usefixtures("few_refits")
NAMES = [f"Land {a}{b}" for a in "ABCD" for b in "aeiou"]


@pytest.fixture
def panel():
    """All improve over time. Land Aa starts last, and leaps through its schools."""
    random = np.random.default_rng(0)
    grid = pd.MultiIndex.from_product([NAMES, range(2019, 2024)], names=["land", "year"])
    level = np.repeat(np.linspace(-2, 2, 20), 5) + np.tile(np.arange(5) / 4, 20)
    values = level[:, None] + 0.15 * random.standard_normal((100, 4))
    table = pd.DataFrame(values, grid, ["income", "schools", "health", "roads"])
    table.loc[("Land Aa", 2023), "schools"] += 6
    return table.reset_index()


def words(index):
    return " ".join(index.report(sections=["findings"]).text().split())


@pytest.mark.parametrize("dropped", [[], [99, 93, 50]])
def test_each_year_is_ranked_on_common_weights(panel, dropped):
    panel = panel.drop(dropped)
    table = pr.pca(panel).index(good="income", quantiles=4).table
    pooled = pr.pca(panel.drop(columns=["land", "year"])).index(good="income").scores
    ours = panel.astype({"year": str}).merge(table, on=["land", "year"], validate="1:1")
    assert list(ours.score) == pytest.approx(list(pooled))
    by_year = ours.groupby("year").score
    assert list(ours["rank"]) == list(by_year.rank(ascending=False))
    assert list(ours.percentile) == pytest.approx(
        list((by_year.rank() - 0.5) / by_year.transform("size"))
    )
    assert table.year.is_monotonic_decreasing and table.rank_upper.max() <= 20


def test_the_report_leads_with_the_latest_year_and_its_movers(panel):
    index = pr.pca(panel).index(good="income")
    ranks, text = index.table.pivot(index="land", columns="year", values="rank"), words(index)
    assert f"In 2023, of 20 entities, {ranks['2023'].idxmin()} ranks first" in text
    assert "Since 2022, Land Aa rose most" in text
    assert f"to rank {ranks['2023']['Land Aa']}, mainly as schools rose" in text
    movers = index.report().tables["movers-table"].frame()
    assert list(movers["Gain", "Places"]) == list((ranks["2022"] - ranks["2023"])[movers.index])


def test_a_latest_year_that_few_have_reported_does_not_lead(panel):
    index = pr.pca(panel[(panel.year < 2023) | (panel.land < "Land B")]).index(good="income")
    assert "In 2022, of 20 entities" in words(index) and "Since 2021" in words(index)
    assert "After 2022 the data cover too few" in words(index)
    assert list(index.table["rank"][:6]) == [1, 2, 3, 4, 5, 1]


def test_an_anonymous_report_gives_the_latest_distribution(panel):
    report = pr.pca(panel).index(good="income").report(anonymous=True)
    assert "sorts 20 observations in 2023" in " ".join(report.text().split())
    assert "Land" not in report.text() + report.files("r.json").popitem()[1].decode()


def test_newcomers_move_nobody(panel):
    late = panel[(panel.year == 2023) | ~panel.land.str.startswith("Land D")]
    movers = pr.pca(late).index(good="income").report().tables["movers-table"].frame()
    assert movers["Gain", "Places"].min() > -3 and (movers["Rank"].diff(axis=1).max() >= 5).any()


def test_a_base_year_is_frozen(panel, tmp_path):
    source, model, base, scored = (str(tmp_path / n) for n in ("p.csv", "m.json", "b.csv", "s.csv"))
    panel.to_csv(source, index=False)
    asked = ["--good", "income", "--where", "year=2019", "--save-model", model, "-o", base]
    assert main(["index", source, *asked]) == 0
    assert main(["score", model, source, "-o", scored]) == 0
    found, first = pd.read_csv(scored), panel[panel.year == 2019].set_index(["land", "year"])
    assert found[["land", "year"]].equals(panel[["land", "year"]])
    z = (panel[list(first)] - first.mean()) / first.std()
    assert list(found.Score) == pytest.approx(list(z @ pr.load(model).weights))
    assert list(found.Rank) == list(found.groupby("year").Score.rank(ascending=False))
    assert found["Score 0 to 100"].max() > 100
    again = pd.read_csv(base).merge(found[found.year == 2019], on="land")
    for column in ("Rank", "Quantile group", "Score 0 to 100"):
        assert list(again[f"{column}_x"]) == pytest.approx(list(again[f"{column}_y"]))


def test_a_saved_index_keeps_its_limits_pillars_and_gaps(tmp_path):
    table = tables.blocks(0, {"a": 3, "b": 3}, n=60)
    table.iloc[:9, 1] = np.nan
    index = pr.pca(table).index(good=["a1", "b1"], winsorize=0.05, quantiles=3)
    index.save(path := tmp_path / "index.json")
    found, ours = pr.load(path).transform(table), index.table.join(index.subindices)
    pd.testing.assert_frame_equal(found, ours.loc[table.index, list(found)], check_dtype=False)
    assert len(found.columns) == 7 and pr.load(path).to_json() == path.read_bytes()
    assert json.loads(path.read_text())["readings"] is None
    table.iloc[0, :4] = np.nan
    assert index.transform(table).iloc[0].isna().all()


def test_a_stored_index_scores_by_its_own_numbers():
    path = ROOT / "tests" / "models" / "index-2.json"
    saved, table = json.loads(path.read_text()), pd.read_csv(ROOT / "examples" / "enterprises.csv")
    values = np.clip(
        table[[each["name"] for each in saved["variables"]]].to_numpy(), *saved["limits"]
    )
    expected = (values - saved["center"]) / saved["scale"] @ saved["components"][0]["weights"]
    assert list(pr.load(path).transform(table).score) == pytest.approx(list(expected))


@pytest.mark.parametrize("field", ["span", "boundaries", "limits", "readings"])
def test_a_damaged_model_is_refused(crime, tmp_path, field):
    saved = json.loads(pr.pca(crime).index(bad="murder").to_json()) | {field: [2, 1]}
    (path := tmp_path / "index.json").write_text(json.dumps(saved))
    with pytest.raises(pr.InputError, match=re.escape(f'damaged: "{field}"')):
        pr.load(path)
