"""Forecasts: against a plain loop, free of any look ahead, and in their report."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from statsmodels.datasets import macrodata

import pcareport as pr
from benchmarks.simulation import forecasts as simulation
from benchmarks.simulation.tables import simulate
from pcareport.cli import main
from tests.golden_forms import form
from tests.methods.regression import plain


def months(n=120, p=6, strength=1.0, seed=0):
    """The series share a factor, which the target follows a month later."""
    random = np.random.default_rng(seed)
    factor = random.standard_normal(n)
    frame = pd.DataFrame(factor[:, None] + random.standard_normal((n, p)) + 50).add_prefix("x")
    frame["y"] = strength * np.roll(factor, 1) + random.standard_normal(n)
    return frame.assign(date=pd.date_range("2000-01", periods=n, freq="MS").strftime("%Y-%m"))


def first_page(fit, **options):
    return " ".join(fit.report(sections="findings", **options).text().split())


@pytest.mark.parametrize(("p", "horizon", "lags"), [(6, 1, 0), (6, 3, 2), (150, 2, 1)])
@pytest.mark.parametrize("gaps", [False, True])
def test_every_origin_matches_a_plain_refit(p, horizon, lags, gaps):
    frame = months(90, p)
    if gaps:
        frame.loc[:9, "x1"] = frame.loc[[3, 20], "x2"] = np.nan
    fit = pr.pcr(frame, "y", horizon=horizon, lags=lags, keep=2)
    past, x = fit.backtest, frame.filter(like="x")
    origins = pd.Index(frame.date).get_indexer(past.index.str[:7])
    assert origins[-1] == 89 - horizon
    assert_allclose(past.actual, frame.y[origins + horizon])
    expected = [plain.forecast(x, frame.y, origin, horizon, lags, 2) for origin in [*origins, 89]]
    assert_allclose(past[["forecast", "benchmark"]], expected[:-1], atol=1e-8)
    assert fit.forecast == pytest.approx(expected[-1][0])
    latest = [1, *x.iloc[-1], *frame.y[::-1][:lags]]
    assert fit.params @ latest == pytest.approx(fit.forecast)


def test_a_target_in_differences_is_summed_over_the_horizon():
    frame = months().assign(y=lambda f: np.exp(f.y.cumsum() / 100))
    fit = pr.pcr(frame, "y", horizon=6, keep=1, preprocess={"y": "logdiff"})
    assert fit.backtest.actual.iloc[-1] == pytest.approx(np.log(frame.y[119] / frame.y[113]))
    growth, x = np.log(frame.y).diff()[1:], frame.filter(like="x")[1:]
    assert fit.forecast == pytest.approx(plain.forecast(x, growth, 118, 6, 4, 1, summed=True)[0])


def test_trending_levels_are_fitted_as_growth_and_given_back_as_levels():
    frame = months().assign(y=lambda f: np.exp((2 + f.y).cumsum() / 100))
    levels = pr.pcr(frame, "y", horizon=3, keep=1)
    assert_allclose(levels.backtest.actual, frame.y[-len(levels.backtest) :])
    growth = np.log(frame.y).diff()
    expected = plain.forecast(frame.filter(like="x")[1:], growth[1:], 118, 3, 4, 1, summed=True)
    assert np.log(levels._model.benchmark / frame.y[119]) == pytest.approx(expected[1])
    assert np.log(levels.forecast / frame.y[119]) == pytest.approx(expected[0], rel=1e-3)
    assert "y trends over time" in first_page(levels)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"keep": 0.6},
        {"keep": "bai-ng"},
        {"outlier_cells": 2},
        {"controls": "x5"},
        {"scale": False},
    ],
)
@pytest.mark.parametrize("trending", [False, True])
def test_nothing_after_an_origin_changes_its_forecast(options, trending):
    frame, random = months(), np.random.default_rng(1)
    numbers = frame.columns[:-1]
    if trending:
        frame[numbers] = (frame[numbers] + 5).cumsum() + 1000
    frame.loc[[5, 50, 70], "x0"] = np.nan
    changed = frame.copy()
    changed.loc[71:, numbers] = random.uniform(1, 1e4, (49, len(numbers)))
    before, after = (pr.pcr(each, "y", horizon=3, **options).backtest for each in (frame, changed))
    known = before.index.str[:7] <= frame.date[70]
    assert 20 < known.sum() < len(before)
    made = ["forecast", "benchmark"]
    assert_allclose(after[made][: known.sum()], before[made][known], rtol=1e-10)
    assert not np.isin(after.forecast[known.sum() :], before.forecast).any()


def test_no_lag_or_outcome_crosses_a_missing_month():
    frame = months()
    past = pr.pcr(frame.drop(index=80), "y", horizon=2, lags=2).backtest
    absent = set(frame.date[45:118]) - set(past.index.str[:7])
    assert absent == set(frame.date[[78, 80, 81]])


def test_a_series_that_is_not_in_yet_is_inferred_from_the_others():
    frame = months(p=30)
    frame.iloc[-1, :30] += 4
    ragged = frame.copy()
    ragged.iloc[-1, :12] = np.nan
    whole, early = (pr.pcr(each, "y", horizon=1, keep=1) for each in (frame, ragged))
    assert early.forecast == pytest.approx(whole.forecast, rel=0.1)
    assert "no value for Dec 2009" in first_page(early)


def test_the_first_page_says_when_the_components_stopped_helping():
    frame = months(300, strength=3)
    frame.loc[200:, "y"] = months(300, strength=0).y[200:]
    text = first_page(pr.pcr(frame, "y", horizon=1))
    assert "they have done harm" in text
    assert "components helped" in first_page(pr.pcr(months(), "y", horizon=1))
    assert "components helped" not in first_page(pr.pcr(months(strength=0, seed=1), "y", horizon=1))


def test_the_interval_covers_and_the_test_keeps_its_size():
    covered, alarms, found = (
        simulate(simulation.forecasts, "Normal, 1 ahead", 100, 10).mean().row(0)
    )
    assert covered >= 0.85
    assert alarms <= 0.2 < 0.5 < found


def test_a_short_backtest_gives_a_forecast_and_no_interval():
    fit = pr.pcr(months(30), "y", horizon=4)
    assert np.isfinite(fit.forecast)
    assert "too short" in fit.forecast_interval().attrs["reason"]
    assert "too short" in " ".join(fit.report().text().split())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"horizon": 0}, "horizon must be"),
        ({"horizon": None, "lags": 2}, "Give horizon too"),
        ({"horizon": 110}, "needs at least 134 periods"),
        ({"folds": 5}, "backtest"),
        ({"keep": 7}, "allow only 6"),
        ({"keep": "parallel"}, "another rule"),
        ({"weights": "x0"}, "no weights"),
        ({"cluster": "kind"}, "one series"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(pr.InputError, match=message):
        pr.pcr(months().assign(kind=["a", "b"] * 60), "y", **{"horizon": 1, **options})


def test_the_command_and_the_exports(tmp_path):
    months().to_csv(source := tmp_path / "months.csv", index=False)
    fit = pr.pcr(source, "y", horizon=2, lags=1)
    command = ["pcr", str(source), "--target=y", "--horizon=2", "--lags=1"]
    assert main([*command, "-o", f"{tmp_path}/f.csv", "-o", f"{tmp_path}/f.json"]) == 0
    last = pd.read_csv(tmp_path / "f.csv").iloc[-1]
    assert_allclose(
        [last.Forecast, last.Lower, last.Upper], [fit.forecast, *fit.forecast_interval()]
    )
    saved = json.loads((tmp_path / "f.json").read_text())
    assert_allclose(saved["backtest"]["benchmark"], fit.backtest.benchmark)
    assert main([*command, "--save-model", f"{tmp_path}/model.json"]) == 2
    assert fit._model.contributions[0] == pytest.approx(fit._model.current.mean, abs=0.05)
    assert "2009" not in (page := first_page(fit, anonymous=True))
    assert "The forecast of y" in page


def test_fred_md_gives_the_figures_computed_independently(shared):
    source, options = shared / "data/published/fred-md.csv", {"start": "1960-03"}
    data = pr.dataset(source, missing="impute", **options)
    whole = ~np.isnan(data.rows.whole().values[:-3]).any(axis=0)
    columns = [each.name for each, kept in zip(data.variables, whole, strict=True) if kept]
    past = pr.pcr(source, "INDPRO", horizon=12, keep=5, columns=columns, **options).backtest
    errors = past[["forecast", "benchmark"]].sub(past.actual, axis=0) ** 2
    parts = errors, errors[:"1984-13"], errors["1985":]
    ratios = [np.sqrt(each.forecast.sum() / each.benchmark.sum()) for each in parts]
    assert_allclose(ratios, [0.89, 0.65, 1.11], atol=0.01)


def test_the_examples_report_is_unchanged(golden):
    fit = pr.pcr(macrodata.load_pandas().data, "unemp", horizon=4)
    golden("forecast.txt", form(fit.report(), "txt"))


def test_a_series_that_ends_early_or_starts_late_changes_no_earlier_forecast():
    frame = months(300)
    frame.loc[130:, "x0"] = np.nan
    late = {f"z{j}": frame.x1.shift(j).where(frame.index >= 200) for j in range(len(frame.columns))}
    whole, early = (pr.pcr(each, "y", horizon=1) for each in (frame.assign(**late), frame[:160]))
    shared = whole.backtest.index.intersection(early.backtest.index)
    assert len(shared) > 30
    assert_allclose(whole.backtest.loc[shared], early.backtest.loc[shared])
    assert "x0" not in whole.params


def test_a_trending_series_that_starts_late_enters_as_its_changes():
    frame = months(300)
    frame["late"] = (1 + frame.x0).cumsum().where(frame.index >= 110)
    assert "late trends over time" in first_page(pr.pcr(frame, "y", horizon=1))
