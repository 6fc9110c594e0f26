import numpy as np
import pytest
from statsmodels.tsa.adfvalues import mackinnoncrit
from statsmodels.tsa.stattools import adfuller

from pcareport.core.inference.series import Calendar
from pcareport.core.inference.unit_root import unit_root


def calendar(n):
    return Calendar.of_steps(np.arange(n))


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize("seed", range(12))
def test_matches_statsmodels(seed):
    shocks = np.random.default_rng(seed).standard_normal(150)
    series = np.convolve(shocks, [1, 0.8, 0.5], "same")
    series = series.cumsum() if seed % 2 else series
    ours = unit_root(series, calendar(150))
    statistic, _, lags, _, critical, _ = adfuller(series, maxlag=4, autolag="BIC")
    assert (ours.statistic, ours.lags) == (pytest.approx(statistic), lags)
    assert ours.critical_value == pytest.approx(critical["5%"])


@pytest.mark.parametrize("regressors", range(12))
def test_critical_values_for_residuals(regressors):
    test = unit_root(np.random.default_rng(0).standard_normal(81), calendar(81), regressors)
    assert test.critical_value == pytest.approx(mackinnoncrit(regressors + 1, "c", 80)[1])


def test_declines_short_series_and_many_regressors():
    series = np.random.default_rng(0).standard_normal(50)
    assert unit_root(series[:8], calendar(8)) is None
    assert unit_root(series, Calendar.of_steps(2 * np.arange(50))) is None
    assert unit_root(series, calendar(50), regressors=12) is None


def test_exact_trends_and_constants_are_not_stationary():
    for series in (np.arange(40) * 0.1, 1.05 ** np.arange(40), np.ones(40)):
        assert not unit_root(series, calendar(40)).stationary


def test_never_lags_across_a_hole_or_an_entity():
    steps, entities = np.array([0, 1, 3, 4, 5, 6, 7]), np.array([0, 0, 0, 0, 0, 1, 1])
    dates = Calendar.of_steps(steps, entities)
    assert dates.previous.tolist() == [-1, 0, -1, 2, 3, -1, 5]
    assert dates.histories(2).tolist() == [[4, 3, 2]]


def test_a_trend_that_flattens_is_not_stationary():
    steps = np.linspace(2, 0.5, 180) + np.random.default_rng(0).normal(0, 0.5, 180)
    test = unit_root(steps.cumsum(), calendar(180))
    assert test.statistic < test.critical_value
    assert not test.stationary
