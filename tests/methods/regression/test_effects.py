"""Fixed effects, against regressions on dummies and against linearmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import pcareport as pr
from pcareport.cli import main
from tests.methods.regression import plain

X = ["x0", "x1", "x2"]


def panel(firms=30, years=6, kept=1.0, seed=0):
    """Firms and years have effects, which the predictors and the target share."""
    random = np.random.default_rng(seed)
    firm, year = np.divmod(np.arange(firms * years), years)
    shared = 3 * random.standard_normal(firms)[firm] + random.standard_normal(years)[year]
    x = random.standard_normal((len(firm), 3)) + shared[:, None]
    frame = pd.DataFrame(x, columns=X).assign(nr=13 + 7 * firm, year=1980 + year)
    frame["union"] = 1.0 * (random.standard_normal(len(firm)) + shared > 0)
    frame["y"] = x @ [1, 0.5, 0] + frame.union - 2 * shared + random.standard_normal(len(firm))
    return frame[random.random(len(frame)) < kept].reset_index(drop=True)


def on_dummies(frame, terms, effects, weights=1.0):
    dummies = pd.get_dummies(frame[effects].astype(str), drop_first=True, dtype=float)
    return sm.WLS(frame.y, sm.add_constant(frame[terms].join(dummies)), weights).fit()


def words(model, *sections):
    return " ".join(model.report(sections=sections or None).text().split())


@pytest.mark.parametrize("effects", [["nr"], ["nr", "year"], ["nr", "year", "site"]])
@pytest.mark.parametrize("dense", [500, 0])
@pytest.mark.parametrize("weighted", [False, True])
def test_effects_give_what_dummies_give(effects, dense, weighted, monkeypatch):
    monkeypatch.setattr("pcareport.methods.regression.fit.effects.DENSE", dense)
    frame, random = panel(kept=0.8), np.random.default_rng(1)
    frame["site"], frame["w"] = random.integers(0, 9, len(frame)), random.uniform(1, 3, len(frame))
    options = {"columns": X, "controls": "union", "weights": "w" if weighted else None}
    model = pr.pcr(frame, "y", absorb=effects, keep="all", **options)
    expected = on_dummies(frame, [*X, "union"], effects, frame.w if weighted else 1.0)
    assert list(model.params.index) == ["Intercept", *X, "union"]
    assert_allclose(model.params[1:], expected.params[1:5])
    assert_allclose(model.fittedvalues, expected.fittedvalues, atol=1e-8)
    assert_allclose(model.resid, expected.resid, atol=1e-8)
    assert model._model.design.absorbed == len(frame) - 5 - expected.df_resid


@pytest.mark.parametrize("two_way", [False, True])
def test_effects_match_linearmodels(two_way):
    models = pytest.importorskip("linearmodels")
    frame = panel(80, kept=0.9)
    model = pr.pcr(frame, "y", absorb=["nr", "year"][: 1 + two_way], controls="union", keep="all")
    rows = frame.set_index(["nr", "year"])
    terms = sm.add_constant(rows[[*X, "union"]])
    expected = models.PanelOLS(rows.y, terms, entity_effects=True, time_effects=two_way).fit(
        cov_type="clustered", cluster_entity=True
    )
    assert_allclose(model.params, expected.params)
    assert model.rsquared == pytest.approx(expected.rsquared)
    if two_way:  # or else ours also allow for shocks by year
        assert_allclose(model.bse[1:], expected.std_errors[1:], rtol=0.1)


def test_an_entity_or_a_period_among_the_controls_is_an_effect():
    frame = panel()
    for options in ({}, {"cluster": "nr"}):
        model = pr.pcr(frame, "y", controls=["union", "nr", "year"], keep="all", **options)
        expected = on_dummies(frame, [*X, "union"], ["nr", "year"])
        assert_allclose(model.params[1:], expected.params[1:5])
    text = words(model, "findings", "regression")
    for phrase in ("nr effects Yes", "year effects Yes", "Within R²"):
        assert phrase in text
    assert "union" in words(model, "findings")
    assert "nr: 20" not in text


def test_components_errors_and_overlap_are_those_within():
    frame = panel().drop(columns=["year", "union"])
    model = pr.pcr(frame, "y", absorb="nr", keep=2)
    within = frame.drop(columns="nr") - frame.groupby("nr").transform("mean")
    assert_allclose(model.params[X], plain.fit(within[X], within.y, 2)[1:])
    assert_allclose(model.bse[X], plain.jackknife(within[X], within.y, 2, frame.nr)[1:])
    expected = plain.rmse(within[X], within.y, 2, frame.nr) * np.sqrt(6 / 5)
    assert model.cross_validation.rmse[2] == pytest.approx(expected)
    assert_allclose(model.vif, np.diag(np.linalg.inv(within[X].corr())))


def test_what_the_effects_absorb_is_left_out_and_named():
    frame = panel().assign(school=lambda f: f.nr % 5, age=lambda f: f.year - f.nr % 11)
    model = pr.pcr(frame, "y", columns=[*X, "school"], controls="age", absorb=["nr", "year"])
    assert list(model.params.index[1:]) == X
    assert "school and age were left out" in words(model, "findings")
    assert_allclose(model.predict(frame.drop(columns=["school", "age"])), model.fittedvalues)
    with pytest.raises(pr.InputError, match='absorb "school"'):
        pr.pcr(frame, "y", columns=["x0", "school"], absorb="nr")
    with pytest.raises(pr.InputError, match='determine "school"'):
        pr.pcr(frame, "school", columns=X, absorb="nr")


def test_a_saved_model_predicts_with_the_effects(tmp_path, caplog):
    frame = panel(300, 3)
    model = pr.pcr(frame, "y", absorb=["nr", "year"])
    model.save(tmp_path / "model.json")
    new = frame.iloc[::-7].drop(columns="y")
    loaded = pr.load(tmp_path / "model.json")
    assert_allclose(loaded.predict(new), model.fittedvalues.to_numpy()[::-7])
    assert_allclose(loaded.predict_interval(new), model.predict_interval(new))
    row = frame.iloc[4]
    by_hand = model.params.iloc[0] + model.params[1:] @ row[model.params.index[1:]]
    by_hand += model.effects["nr"]["20"] + model.effects["year"]["1981"]
    assert by_hand == pytest.approx(model.fittedvalues.iloc[4])
    assert loaded.predict(new.assign(nr=[1, *new.nr[1:]])).isna().sum() == 1
    assert "No fixed effect of nr or year was fitted for 1 of" in caplog.text


def test_a_stream_gives_the_same_and_the_command_takes_absorb(tmp_path, monkeypatch):
    frame = panel(60).drop(columns="year").sample(frac=1, random_state=0, ignore_index=True)
    expected = pr.pcr(frame, "y", absorb="nr")
    frame.to_csv(source := tmp_path / "panel.csv", index=False)
    assert main(["pcr", str(source), "--target=y", "--absorb=nr", "-o", f"{tmp_path}/f.csv"]) == 0
    assert_allclose(pd.read_csv(tmp_path / "f.csv").Fitted, expected.fittedvalues)
    for name, value in {"CELLS_IN_MEMORY": 100, "BLOCK_CELLS": 200, "CHUNK_BYTES": 5000}.items():
        monkeypatch.setattr(f"pcareport.data.limits.{name}", value)
    streamed = pr.pcr(source, "y", absorb="nr")
    for name in ("params", "bse", "cross_validation"):
        assert_allclose(getattr(streamed, name), getattr(expected, name), atol=1e-12)


@pytest.mark.parametrize("anonymous", [False, True])
def test_an_anonymous_report_exports_no_effects(anonymous):
    report = pr.pcr(panel(), "y", absorb="nr").report(anonymous=anonymous, sections="findings")
    assert bool(report.numbers().get("effects")) != anonymous
    assert ("Fixed effects" in [sheet.name for sheet in report.document.sheets]) != anonymous
