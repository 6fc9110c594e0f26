"""Scales, and comparisons between groups and periods."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import pcareport as pr
from pcareport.data import limits
from tests import tables
from tests.data.test_within import panel


def answers():
    table = (3 + tables.blocks(0, {"a": 4, "b": 3}, n=150, noise=0.9)).round().clip(1, 5)
    return table.assign(a2=6 - table.a2)


def grouped(n=300, shift=0.0, loose=False):
    table = tables.blocks(2, {"a": 4, "b": 3}, n=n, noise=0.6).assign(
        kind=["x", "y", "z"] * (n // 3)
    )
    table.loc[table.kind == "x", ["b1", "b2", "b3"]] += shift
    if loose:
        table.loc[table.kind == "z", "a1"] = np.random.default_rng(0).normal(size=n // 3)
    return table


def words(fit, **options):
    return " ".join(fit.report(**options).text().split())


@pytest.mark.parametrize("by", ["theme", "component"])
def test_alpha_is_that_of_psych(by):
    """From psych 2.2.9: alpha(items, check.keys = TRUE)."""
    found = pr.pca(answers(), keep=2).reliability(by)
    assert_allclose(found.scales["alpha"], [0.795066146, 0.7253242115], atol=1e-9)
    assert_allclose(found.scales["standardized_alpha"], [0.794940462, 0.7254688295], atol=1e-9)
    totals = [0.637038, 0.546682, 0.607294, 0.632114, 0.594775, 0.551411, 0.496167]
    without = [0.728120, 0.772636, 0.743266, 0.730933, 0.577362, 0.632413, 0.697818]
    assert_allclose(found.items["item_total"], totals, atol=1e-6)
    assert_allclose(found.items["alpha_without"], without, atol=1e-6)
    assert found.items.index[found.items["reversed"]].tolist() == ["a2"]


def test_a_codebook_keys_the_items():
    book = {"column": ["a2"], "direction": ["good"]}
    items = pr.pca(answers(), codebook=book).reliability().items
    assert items.index[items["reversed"]].tolist() == ["a1", "a3", "a4"]


def test_frequencies_are_repeated_rows():
    table = answers().reset_index(drop=True).assign(f=[1, 2, 3] * 50)
    repeated = table.loc[table.index.repeat(table.f)].drop(columns="f").reset_index(drop=True)
    counted = pr.pca(table, frequencies="f").reliability().scales
    assert_allclose(counted, pr.pca(repeated).reliability().scales)


def test_only_a_questionnaire_gets_the_section(crime):
    assert "One item, a2, runs against its scale" in words(pr.pca(answers()))
    assert "Cronbach" not in words(pr.pca(crime))


def test_groups_differ_on_the_component_that_was_shifted():
    fit = pr.pca(grouped(shift=0.6), group="kind", keep=2, rotation="varimax")
    assert (fit.group_test()["adjusted"] < 0.05).tolist() == [False, True]
    assert "more than chance on PC2" in words(fit)


def test_a_file_sorted_by_group_is_no_series():
    table, kinds = tables.blocks(0, {"a": 4, "b": 3}, n=300), np.arange(300) // 50
    table += np.random.default_rng(0).normal(size=(6, 7))[kinds]
    fit = pr.pca(table.assign(kind=kinds), group="kind")
    assert fit.group_test()["adjusted"].max() < 0.001
    assert fit.structure().rejected is False


def test_two_groups_give_the_cluster_jackknife_t():
    table = grouped(240).assign(kind=["x", "y"] * 120, school=np.arange(240) // 7)
    table["w"] = 1 + np.arange(240) % 5
    fit = pr.pca(table, group="kind", cluster="school", weights="w", keep=1)
    scores, design = fit.scores.PC1.to_numpy(), sm.add_constant((table.kind == "y").to_numpy(float))

    def gap(rows):
        return sm.WLS(scores[rows], design[rows], table.w.to_numpy()[rows]).fit().params[1]

    left = [gap((table.school != each).to_numpy()) for each in range(35)]
    assert_allclose(fit.group_test().statistic.iloc[0], gap(slice(None)) ** 2 / (34 * np.var(left)))


def test_the_loading_that_differs_is_named(tmp_path):
    table = grouped(loose=True)
    fit = pr.pca(table, group="kind", keep=2)
    found = fit.structure()
    assert found.rejected
    assert found.differing[0] == ("PC1", "a1")
    assert found.congruence.PC1.idxmin() == "z"
    own = table[table.kind == "z"].drop(columns="kind")
    scores = (own - own.mean()) / own.std() @ fit.eigenvectors.PC1
    assert_allclose(found.loadings.loc["PC1", "z"], own.corrwith(scores))
    assert "that differ: the correlation of" in words(fit, sections=["findings"])
    fit.report().save(tmp_path / "r.json")
    assert json.loads((tmp_path / "r.json").read_text())["structure"]["groups"]["pvalue"] < 0.05


def test_other_means_and_spreads_are_the_same_structure():
    table = grouped(shift=1)
    table.loc[table.kind == "y", "a1"] *= 2
    assert not pr.pca(table, group="kind", keep=2).structure().rejected


def test_gaps_are_left_empty():
    table = grouped()
    table.iloc[::6, 0] = np.nan
    fit = pr.pca(table, group="kind", keep=2)
    own = table[table.kind == "x"].drop(columns="kind").corr()
    weights = fit.eigenvectors.PC1
    assert_allclose(
        fit.structure().loadings.loc["PC1", "x"], own @ weights / (weights @ own @ weights) ** 0.5
    )


def test_a_panel_is_compared_by_period():
    fit = pr.pca(panel(), keep=2, preprocess="none")
    assert fit.structure().congruence.index.tolist() == ["2001 to 2003", "2004 to 2006"]
    assert "Is the structure the same?" in words(fit)
    mirrored = pr.pca(panel(years=2), within="entity").structure()
    assert mirrored.rejected is False


def test_a_stream_gives_the_same(tmp_path, monkeypatch):
    grouped(loose=True).assign(c=np.arange(300) // 5).to_csv(path := tmp_path / "t.csv")
    held = pr.pca(path, group="kind", cluster="c")
    monkeypatch.setattr(limits, "CELLS_IN_MEMORY", 10)
    monkeypatch.setattr(limits, "CHUNK_BYTES", 9000)
    streamed = pr.pca(path, group="kind", cluster="c")
    assert_allclose(streamed.group_test(), held.group_test())
    assert_allclose(streamed.structure().loadings, held.structure().loadings)


def test_too_little_gives_no_verdict():
    table = grouped(60)
    nested = pr.pca(table.assign(c=pd.factorize(table.kind)[0]), group="kind", cluster="c")
    assert nested.structure().pvalue is None
    assert "without a test" in words(nested)
    for ask in (nested.group_test, pr.pca(table).structure, pr.pca(table).group_test):
        with pytest.raises(pr.InputError, match="group column"):
            ask()
