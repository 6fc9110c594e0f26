"""Categories as variables, against FactoMineR's FAMD and MCA."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pcareport as pr
from pcareport import InputError
from pcareport.data import limits

SURVEY = Path(__file__).parents[1] / "reference" / "survey.csv"
R = json.loads(SURVEY.with_suffix(".json").read_text())
MIXED = ["income", "age", "fridge", "floor", "fuel"]


@pytest.fixture
def survey():
    return pd.read_csv(SURVEY)[MIXED]


def values(fit):
    return fit.eigenvalues["eigenvalue"].to_numpy()


def test_the_figures_are_those_of_famd(survey):
    fit, famd = pr.pca(SURVEY, columns=MIXED, keep=3), R["famd"]
    assert_allclose(values(fit), famd["eigenvalues"], atol=1e-8)
    assert fit.variables == list(fit.loadings.index) == MIXED
    assert_allclose(fit.cos2, famd["squares"], atol=1e-8)
    sign = np.sign(fit.scores["PC1"] @ famd["first_scores"]) * np.sqrt(240 / 239)
    assert_allclose(fit.scores["PC1"] * sign, famd["first_scores"], atol=1e-8)
    assert_allclose(fit.contributions.sum(), 1)
    means = fit.scores["PC1"].groupby(survey["floor"].to_numpy()).mean() / np.sqrt(values(fit)[0])
    assert fit.levels.loc["floor=tile", "PC1"] == pytest.approx(means["tile"] * np.sqrt(240 / 239))
    assert fit.levels.loc["floor=tile", "share"] == pytest.approx((survey.floor == "tile").mean())


def test_weights_and_categories_alone():
    weighted = pr.pca(SURVEY, columns=MIXED, weights="weight")
    assert_allclose(values(weighted), R["weighted"], atol=1e-8)
    assert_allclose(values(pr.pca(SURVEY, columns=MIXED[2:])) / 3, R["mca"], atol=1e-8)


def test_every_way_to_write_and_name_them_gives_the_same(survey, tmp_path):
    coded = survey.assign(floor=survey.floor.map({"cement": 1, "earth": 2, "tile": 3}))
    typed = survey.copy()
    typed.loc[::7, "floor"] = typed.floor.str.upper() + " "
    survey.astype({"floor": "category", "fuel": "category", "fridge": "category"}).to_stata(
        tmp_path / "t.dta", write_index=False
    )
    fits = [
        pr.pca(survey, categorical=True),
        pr.pca(coded, categorical=["floor", "fuel"]),
        pr.pca(typed, categorical=["floor", "fuel", "fridge"]),
        pr.pca(tmp_path / "t.dta", columns=MIXED),
    ]
    for fit in fits:
        assert_allclose(values(fit), R["famd"]["eigenvalues"], atol=1e-6)
    assert "floor=tile" in fits[2].levels.index
    assert pr.pca(tmp_path / "t.dta").variables == ["income", "age", "fridge"]


def test_alphabetical_codes_are_no_scale_even_when_shared(tmp_path):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.integers(1, 4, (50, 5)), columns=["a", "b", "c", "x", "y"])

    def variables(*labels):
        shared = {name: dict(enumerate(labels, 1)) for name in "abc"}
        table.to_stata(tmp_path / "t.dta", write_index=False, value_labels=shared)
        return pr.pca(tmp_path / "t.dta").variables

    assert variables("brick", "mud", "wood") == ["x", "y"]
    assert variables("never", "sometimes", "always") == list(table)


def test_rare_levels_do_not_make_a_component(survey):
    table = pd.concat([survey] * 4, ignore_index=True)
    table["roof"], table["boat"] = np.where(table.age > 45, "tin", "thatch"), "No"
    plain = values(pr.pca(table, categorical=True))
    table.loc[0, ["floor", "fuel", "roof", "boat"]] = "marble", "solar", "slate", "Yes"
    assert_allclose(values(pr.pca(table, categorical=True))[:3], plain[:3], atol=0.02)


def test_gaps_count_by_variable_and_a_saved_model_scores_alike(survey, tmp_path):
    whole = pr.pca(survey, categorical=True)
    survey.loc[:40, "fuel"] = survey.loc[30:60, "floor"] = survey.loc[35, "age"] = None
    fit = pr.pca(survey, categorical=True)
    assert len(values(fit)) == len(values(whole)) and len(fit.scores) == 239
    assert values(fit)[0] == pytest.approx(values(whole)[0], rel=0.03)
    fit.save(tmp_path / "model.json")
    model = pr.load(tmp_path / "model.json")
    assert_allclose(model.transform(survey.iloc[:, ::-1]).drop(35), fit.scores, atol=1e-6)
    assert_allclose(model.filled_cells(survey)[[0, 31, 35, 100]], [1, 2, np.nan, 0])
    assert_allclose(model.transform(survey.iloc[100]), fit.scores.loc[[100]])
    with pytest.raises(InputError, match=r'(?s)"floor".*Did you mean "tile"'):
        model.transform(survey.assign(floor="tiles"))


def test_a_stream_gives_the_same(survey, tmp_path, monkeypatch):
    survey.loc[:40, "fuel"] = None
    survey.to_parquet(tmp_path / "t.parquet")
    held = pr.pca(survey, categorical=True).conf_int()
    monkeypatch.setattr(limits, "BLOCK_CELLS", 400)
    monkeypatch.setattr(limits, "CELLS_IN_MEMORY", 2450)
    assert_allclose(pr.pca(tmp_path / "t.parquet", categorical=True).conf_int(), held, rtol=1e-6)


def test_the_levels_of_one_category_are_no_evidence_of_a_relation(survey):
    assert pr.pca(survey, categorical=True).wilks_test().rejected
    shuffled = survey.apply(lambda x: np.random.default_rng(len(set(x))).permutation(x))
    fit = pr.pca(shuffled, categorical=True)
    assert fit.wilks_test().textbook.df == 8 * 7 / 2 - 1 - 3
    assert (fit.wilks_test().rejected, fit.n_dimensions) == (False, 0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scale": False}, "no units"),
        ({"preprocess": {"floor": "log"}}, "holds categories"),
        ({"correlation": "spearman"}, "needs ordered values"),
    ],
)
def test_what_categories_cannot_do(survey, options, message):
    with pytest.raises(InputError, match=message):
        pr.pca(survey, categorical=True, **options)


def test_too_many_levels_are_refused(survey):
    with pytest.raises(InputError, match="at most 250"):
        pr.pca(pd.concat([survey] * 2).assign(k=range(480)), categorical=["k"])


def test_the_households(shared):
    assets = pd.read_csv(shared / "data" / "households.csv").loc[:, "electricity":].columns
    for kind in ("csv", "dta"):
        fit = pr.pca(shared / "data" / f"households.{kind}", columns=assets)
        assert_allclose(values(fit)[:3], [4.2466018, 1.6228217, 1.0920574], atol=1e-7)


def test_a_report_shows_each_category_as_one_variable():
    fit = pr.pca(SURVEY, columns=MIXED[:4], supplementary=["fuel"], keep=2)
    text = " ".join(fit.report().text().split())
    tile = fit.levels.loc["floor=tile"]
    assert "240 observations of 4 variables" in text
    assert f"floor: tile {tile['share']:.1%} {tile['PC1']:.2f}" in text
    assert f"floor {fit.loadings.loc['floor', 'PC1']:.2f}" in text
    assert "The levels of the supplementary categories" in text and "fuel: gas" in text
    limits = fit.conf_int(of="loadings").loc["PC1"]
    assert list(limits.index[limits["lower"].notna()]) == MIXED[:3]


def test_strata_narrow_the_intervals_and_tell_their_clusters_apart():
    random, strata = np.random.default_rng(0), np.arange(800) // 100
    values = random.standard_normal((800, 4)) + np.where(strata < 2, 4, 0)[:, None]
    table = pd.DataFrame(values, columns=list("abcd")).assign(h=strata, psu=np.arange(800) // 5)

    def width(table, **design):
        return np.ptp(
            pr.pca(table, columns=list("abcd"), cluster="psu", **design).conf_int().iloc[0]
        )

    assert width(table, strata="h") < 0.7 * width(table)
    renumbered = pr.dataset(table.assign(psu=table.psu % 20), cluster="psu", strata="h")
    assert len(renumbered.cluster.levels) == 160
