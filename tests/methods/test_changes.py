"""Trending series: `fit.changes`, and a report that rests on it."""

import json

import numpy as np
import pandas as pd
import pytest

import pcareport as pr


def walks(common=0.0, n=160, p=5, seed=2):
    random = np.random.default_rng(seed)
    steps = 0.01 + 0.01 * (random.normal(size=(n, p)) + common * random.normal(size=(n, 1)))
    dates = pd.date_range("1980-01-01", periods=n, freq="QS", name="date")
    return pd.DataFrame(100 * np.exp(steps.cumsum(axis=0)), dates, list("abcdefgh")[:p])


def eigenvalues(table):
    return np.linalg.eigvalsh(table.dropna().corr())[::-1]


def first_page(fit, tmp_path):
    fit.report(sections=["findings"]).save(tmp_path / "page.txt")
    return " ".join((tmp_path / "page.txt").read_text().split())


def test_levels_keep_their_eigenvalues_and_changes_are_growth_rates():
    table = walks(1.0)
    fit = pr.pca(table)
    assert np.allclose(fit.eigenvalues["eigenvalue"], eigenvalues(table))
    assert np.allclose(fit.changes.eigenvalues["eigenvalue"], eigenvalues(np.log(table).diff()))
    assert fit.changes.scores.index.equals(fit.scores.index[1:])
    assert np.allclose(fit.changes.conf_int(), pr.pca(table, preprocess="logdiff").conf_int())
    assert fit.changes.changes is None


def test_rates_and_series_that_cross_zero_get_plain_changes(tmp_path):
    table = walks(1.0).rename(columns={"a": "Interest rate"})
    table["b"] -= 150
    table["count"] = 7.0 + 2 * np.arange(len(table))
    changes = pr.pca(table, columns=list(table)).changes
    expected = pd.concat([table.iloc[:, :2].diff(), np.log(table.iloc[:, 2:5]).diff()], axis=1)
    assert np.allclose(changes.eigenvalues["eigenvalue"], eigenvalues(expected))
    changes.save(tmp_path / "model.json")
    assert np.allclose(pr.load(tmp_path / "model.json").transform(table)[1:], changes.scores)


def test_a_panel_s_changes_stay_within_entities():
    panel = pd.concat({f"F{i}": walks(1.0, 40, seed=i) for i in range(12)}, names=["firm"])
    expected = np.log(panel).groupby("firm").diff()
    changes = pr.pca(panel.reset_index()).changes
    assert np.allclose(changes.eigenvalues["eigenvalue"], eigenvalues(expected))


@pytest.mark.parametrize(
    "rows", [lambda x: np.log(x).diff()[1:], lambda x: x.sample(frac=1).values]
)
def test_other_tables_have_no_changes(rows):
    assert pr.pca(rows(walks(1.0))).changes is None


def test_unrelated_trends_are_not_a_finding(tmp_path):
    fit = pr.pca(walks())
    assert fit.eigenvalues["share"]["PC1"] > 0.95
    page = first_page(fit, tmp_path)
    assert page.index("growth rates") < page.index("No pattern in") < page.index("trends left in")
    assert "only their changes" not in first_page(pr.pca(walks(), preprocess="none"), tmp_path)


def test_a_name_passes_to_the_changes_only_with_its_pattern():
    assert pr.pca(walks(2.0), names={"PC1": "Activity"}).changes.names["PC1"] == "Activity"
    assert pr.pca(walks(), names={"PC1": "Activity"}).changes.names["PC1"] != "Activity"


def test_exports_hold_the_levels_and_the_changes(tmp_path):
    fit = pr.pca(walks(1.0))
    report = fit.report()
    assert {"eigenvalues", "levels-eigenvalues"} <= {*report.tables}
    for name in ("all.json", "all.csv", "all.xlsx"):
        report.save(tmp_path / name)
    numbers = json.loads((tmp_path / "all.json").read_text())
    assert np.allclose(numbers["eigenvalues"], fit.eigenvalues["eigenvalue"])
    assert np.allclose(numbers["changes"]["eigenvalues"], fit.changes.eigenvalues["eigenvalue"])
    assert np.allclose(pd.read_csv(tmp_path / "all.csv").iloc[:, 1], fit.scores["PC1"])
