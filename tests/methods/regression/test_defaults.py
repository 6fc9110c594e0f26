"""With no options: the number of components, intervals that cover, and relations by definition."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import pcareport as pr
from benchmarks.simulation import regression as simulation
from benchmarks.simulation.tables import simulate
from pcareport.cli import main


def first_page(model):
    return " ".join(model.report(sections="findings").text().split())


@pytest.mark.parametrize("seed", range(5))
def test_predictors_that_overlap_little_are_all_kept(table, seed):
    frame = table(100, shared=0.6, seed=seed)
    assert pr.pcr(frame, "y").n_components == 5
    assert pr.pcr(frame, "y", keep="cv").n_components < 5


def test_components_are_dropped_where_that_earns_its_place(table):
    assert pr.pcr(table(shared=0.99), "y").n_components == 1
    assert pr.pcr(table(50, 30, shared=0.5, noise=10), "y").n_components < 10


def test_intervals_are_those_of_ols_stretched_to_the_estimate(table):
    frame = table(200, shared=0.5).assign(y=lambda f: f.y - f.x0)
    model, full = (pr.pcr(frame, "y", keep=keep) for keep in (1, "all"))
    limits, ols = model.conf_int(), full.conf_int()
    assert_allclose(limits.lower, np.minimum(ols.lower, model.params))
    assert_allclose(limits.upper, np.maximum(ols.upper, model.params))
    assert limits.lower["x0"] < 0 < limits.upper["x0"]
    own = model.conf_int(method="components")
    assert_allclose(own.upper - model.params, 1.984217 * model.bse, rtol=1e-6)
    assert own.lower["x0"] > 0
    with pytest.raises(pr.InputError, match="method must be"):
        model.conf_int(method="bootstrap")


def test_without_ols_only_the_components_have_intervals(table):
    model = pr.pcr(table(12, 30), "y")
    assert_allclose(model.conf_int(), model.conf_int(method="components"))
    assert model.conf_int(method="ols").isna().all(axis=None)
    assert "95%" not in first_page(model)


def test_unrelated_trends_are_judged_by_their_changes():
    rows = simulation.sample("Walks with drift", 100, seed=1, strength=0)[0]
    model = pr.pcr(rows, "y")
    changes = pr.pcr(rows.diff().assign(year=rows.year)[1:], "y").conf_int()[1:]
    assert_allclose(model.conf_int().lower[1:], np.minimum(changes.lower, model.params[1:]))
    assert model.rsquared > 0.5
    assert "not shown to predict the changes in y" in first_page(model)


@pytest.mark.parametrize("kind", ["Undated AR(0.7)", "Seasons", "Random walks", "Period shocks"])
def test_intervals_cover(kind):
    found = simulate(simulation.intervals, kind, 200, 8)
    assert found["slopes"].mean() >= 0.88


def test_prediction_intervals_follow_the_spread(tmp_path):
    random = np.random.default_rng(0)
    x = random.standard_normal((6000, 3))
    frame = pd.DataFrame(x).add_prefix("x")
    frame["wage"] = np.exp(2 + x @ [0.3, 0.2, 0] + 0.4 * random.standard_normal(6000))
    model, new = pr.pcr(frame[:1000], "wage"), frame[1000:]
    limits = model.predict_interval(new)
    by_tenth = new.wage.between(limits.lower, limits.upper).groupby(
        pd.qcut(limits.predicted, 10, labels=False)
    )
    assert by_tenth.mean().between(0.9, 0.99).all()
    model.save(tmp_path / "model.json")
    assert_allclose(pr.load(tmp_path / "model.json").predict_interval(new), limits)


@pytest.mark.parametrize("change", [np.log, np.square, np.sqrt, lambda y: 100 / y])
def test_the_target_in_disguise_is_left_out_or_pointed_out(table, change):
    frame = table().assign(y=lambda f: np.exp(f.y / 8))
    disguised = frame.assign(ly=change(frame.y).round(3))
    model = pr.pcr(disguised, "y")
    assert_allclose(model.params, pr.pcr(frame, "y").params)
    assert "ly was left out because it is the target in disguise" in first_page(model)
    assert "ly is y in disguise" in first_page(pr.pcr(disguised, "y", columns=["x0", "ly"]))


def test_identities_are_named(table):
    frame = table(shared=0.5) + 20
    rounded = frame.assign(y=frame.x0 + frame.x1 - frame.x3).round(1)
    assert "weighted sum of x0, x1 and x3" in first_page(pr.pcr(rounded, "y"))
    ratio = frame.assign(y=(100 * frame.x2 / frame.x4).round(1))
    assert "product or ratio of x2 and x4" in first_page(pr.pcr(ratio, "y"))
    assert "identity" not in first_page(pr.pcr(table(noise=0.05), "y"))


def test_unrelated_trends_have_no_prediction_limits(tmp_path, capsys):
    rows = simulation.sample("Walks with drift", 100, seed=1, strength=0)[0]
    model, saved, new = pr.pcr(rows, "y"), tmp_path / "model.json", tmp_path / "new.csv"
    model.save(saved)
    for each in (model, pr.load(saved)):
        found = each.predict_interval(rows)
        assert_allclose(found.predicted, model.predict(rows))
        assert found[["lower", "upper"]].isna().all(axis=None)
        assert "trend over time" in found.attrs["reason"]
    rows.to_csv(new, index=False)
    assert main(["score", str(saved), str(new), "-o", str(tmp_path / "out.csv")]) == 0
    assert pd.read_csv(tmp_path / "out.csv").count().tolist() == [100, 100, 0, 0]
    assert "trend over time" in capsys.readouterr().err


def test_walks_that_pass_for_stationary_have_no_prediction_limits():
    fits = (pr.pcr(simulation.sample("Random walks", 60, seed)[0], "y") for seed in range(40))
    passed = [fit._model for fit in fits if fit._model._slow and not fit._model.spurious]
    assert len(passed) >= 3
    assert not any(model.equation.has_errors for model in passed)
    assert pr.pcr(simulation.sample("Cointegrated", 200, 0)[0], "y")._model.equation.has_errors


def test_one_row_does_not_make_the_spread_vary(table):
    frame = table(200)
    frame.loc[0, "x0"], frame.loc[0, "y"] = 4 * frame.x0.std(), frame.y.mean() - 9 * frame.y.std()
    test = pr.pcr(frame, "y", keep="all")._model.diagnostics.heteroscedasticity
    assert stats.chi2.sf(test.statistic, test.df) < 0.01 < test.pvalue


def test_a_controls_levels_are_one_whatever_their_case(table):
    clean = table(60).assign(region=["North", "North", "North", "South", "South", "East"] * 10)
    typed = clean.assign(region=["North", "north", "North", "South", "South", "East"] * 10)
    model = pr.pcr(typed, "y", controls="region")
    assert_allclose(model.params, pr.pcr(clean, "y", controls="region").params)
    assert_allclose(model.predict(typed), model.predict(clean))
    assert pr.dataset(typed, group="region").group.levels == ("East", "North", "South")
