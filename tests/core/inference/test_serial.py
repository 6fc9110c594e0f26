import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import fft, signal, special, stats
from statsmodels.datasets import longley

import pcareport as pr
from benchmarks.simulation.designs import DOMINANT, UNRELATED
from pcareport.core.inference import diagonality
from pcareport.core.inference.dependence import diagnose
from pcareport.core.inference.series import TimeAxis
from pcareport.core.moments import accumulate
from tests.core.inference.samples import draw, first_limits, first_page, statistics, values


def dependence_of(frame, **options):
    data = pr.dataset(frame, **options)
    return diagnose(data, accumulate(data))


@pytest.mark.parametrize(
    ("design", "kind", "trending", "volatile"),
    [
        ("AR(0.2)", "serial", False, False),
        ("AR(0.5)", "serial", False, False),
        ("Volatility spells", "serial", False, True),
        ("Random walks", "serial", True, False),
        ("Walks with drift", "serial", True, False),
        ("Three entities", "serial", False, False),
        ("Panel", "clustered", False, False),
    ],
)
def test_diagnosis(design, kind, trending, volatile):
    frame, options = draw(design, 300, UNRELATED, seed=2)
    found = dependence_of(frame, **options)
    assert (found.kind, found.trending, found.volatile) == (kind, trending, volatile)


def test_dates_alone_do_not_change_the_forms():
    frame, _ = draw("Normal", 100)
    dated = pr.pca(frame.assign(year=1901 + np.arange(100)), time="year")
    assert_allclose(statistics(dated), statistics(pr.pca(frame)))


def test_a_few_trending_series_among_many_are_found():
    frame, options = draw("AR(0.2)", 200)
    walks = np.random.default_rng(0).standard_normal((200, 4)).cumsum(axis=0)
    frame[["x6", "x7", "x8", "x9"]] = walks
    assert "Some of these series trend" in first_page(pr.pca(frame, **options))


def test_wilks_tests_the_residuals_and_skips_holes():
    frame, options = draw("AR(0.5)", 90)
    frame = frame.drop([20, 50, 51])
    full = frame.set_index("time").reindex(range(1001, 1091))
    residuals = []
    for name in full:
        lags = pd.concat([full[name].shift(lag) for lag in range(3)], axis=1).dropna()
        design = np.column_stack([np.ones(len(lags)), lags.index, lags.iloc[:, 1:]])
        residuals.append(lags.iloc[:, 0] - design @ np.linalg.lstsq(design, lags.iloc[:, 0])[0])
    z = stats.zscore(np.array(residuals).T)
    assert len(z) == 87 - 3 * 2
    m, j = len(z) - 2, np.arange(1, 10)
    mean = np.sum(special.digamma(m / 2) - special.digamma((m - j) / 2))
    variance = np.sum(special.polygamma(1, (m - j) / 2) - special.polygamma(1, m / 2))
    tau = ((z**2).T @ z**2 / len(z))[np.triu_indices(10, 1)].mean()
    w = -np.linalg.slogdet(np.corrcoef(z.T))[1] / max(tau, 1)
    expected = stats.gamma.sf(w, mean**2 / variance, scale=variance / mean)
    found = pr.pca(frame, **options).wilks_test().robust.pvalue
    assert np.log(found) == pytest.approx(np.log(expected))


def test_wilks_takes_out_the_seasons():
    frame, options = draw("Seasonal", 120, UNRELATED)
    x, t = values(frame), np.arange(2, 120)
    months = np.eye(12)[t % 12]
    residuals = [
        column[2:] - design @ np.linalg.lstsq(design, column[2:])[0]
        for column in x.T
        for design in [np.column_stack([months, t, column[1:-1], column[:-2]])]
    ]
    plain = diagonality.of_residuals(
        np.array(residuals).T, np.ones(118), 118 - 13, np.arange(10), 0.05
    )
    fit = pr.pca(frame, **options)
    assert fit.wilks_test().robust.statistic == pytest.approx(plain.statistic)
    z = stats.zscore(x).reshape(10, 12, 10)
    share = ((z.mean(axis=0) ** 2).mean() - 11 / 119) / (1 - 11 / 119)
    assert f"the month of the year accounts for {share:.0%}" in first_page(fit)


def test_unrelated_seasonal_series_are_seldom_found_related():
    samples = (draw("Seasonal", 120, UNRELATED, seed) for seed in range(40))
    tests = [pr.pca(frame, **options).wilks_test() for frame, options in samples]
    assert all(test.textbook.pvalue < 0.05 for test in tests)
    assert sum(test.rejected for test in tests) <= 5


@pytest.mark.parametrize("design", ["Normal", "AR(0.5)", "Random walks", "Volatility spells"])
@pytest.mark.parametrize("cycle", [4, 12])
def test_seasons_are_not_found_where_there_are_none(design, cycle):
    frame, _ = draw(design, 96)
    dated = frame.assign(time=1990 + np.arange(96) / cycle)
    seasons = dependence_of(dated, time="time").seasons
    assert not (seasons and seasons.notable)


def test_seasonal_series_are_named():
    frame, _ = draw("AR(0.5)", 120)
    frame["time"] = 1990 + np.arange(120) / 12
    frame[["x2", "x7"]] += 2 * np.cos(np.arange(120) * np.pi / 2)[:, None]
    assert re.search("x[27] and x[27] are seasonal", first_page(pr.pca(frame, time="time")))


def test_adjusted_series_are_not_called_seasonal(shared):
    assert "eason" not in first_page(pr.pca(shared / "data/published/fred-md.csv"))


def test_a_regression_warns_of_seasons_unless_it_controls_for_them():
    frame, options = draw("Seasonal", 120)
    frame["season"] = np.resize(list("abcdefghijkl"), 120)
    assert "are seasonal" in first_page(pr.pcr(frame, "x0", **options))
    assert "are seasonal" not in first_page(pr.pcr(frame, "x0", controls="season", **options))
    dummies = pd.get_dummies(frame.pop("season"), drop_first=True, dtype=float)
    spanned = pr.pcr(frame.join(dummies), "x0", controls=list(dummies), **options)
    assert "are seasonal" not in first_page(spanned)
    frame["party"] = np.random.default_rng(0).permutation(np.resize(list("abcdefghijkl"), 120))
    assert "are seasonal" in first_page(pr.pcr(frame, "x0", controls="party", **options))


def test_the_seasonal_share_is_of_the_variation_as_analysed():
    frame, options = draw("Seasonal", 120, UNRELATED, seed=1)
    frame[["x0", "x1"]] = 1000 * np.random.default_rng(0).standard_normal((120, 2))
    standardized = first_page(pr.pca(frame, **options))
    assert "are seasonal" in standardized
    assert "chance and the passing of time could also" in standardized
    assert "only component that stands" not in standardized
    assert "are seasonal" not in first_page(pr.pca(frame, scale=False, **options))


def test_intervals_that_do_not_exist_are_not_said_to_allow_for_anything():
    frame, options = draw("AR(0.5)", 100)
    text = first_page(pr.pca(frame.assign(law=1.0 * (frame.index > 97)), **options))
    assert "do not allow a margin of error" in text
    assert "intervals allow" not in text


def test_multiplicity_uses_cosine_projections():
    frame, options = draw("AR(0.5)", 200)
    fit = pr.pca(frame, scale=False, keep=3, **options)
    first, second = fit.scores["PC1"].to_numpy(), fit.scores["PC2"].to_numpy()
    g = np.column_stack([(first**2 - second**2) / 2, first * second])
    waves = fft.dct(g, axis=0, norm="ortho")
    effective = dependence_of(frame, **options).effective_periods
    assert effective == pytest.approx(200 * 0.75 / 1.25, rel=0.15)
    ratio = (waves[0] ** 2).sum() / (waves[1:14] ** 2).sum() * 13
    test = fit.multiplicity_test([1, 2]).robust
    assert test.statistic == pytest.approx((1 - 1 / effective) * ratio)
    assert test.pvalue == pytest.approx(stats.f.sf(test.statistic, test.df, 13 * test.df))


def test_intervals_leave_out_five_stretches():
    frame, options = draw("AR(0.5)", 100)
    x = values(frame)
    rests = [np.delete(x, slice(start, start + 20), axis=0) for start in range(0, 100, 20)]
    assert_allclose(pr.pca(frame, **options).conf_int().loc["PC1"], first_limits(x, rests))


def test_a_long_series_has_more_stretches_and_a_share_below_the_whole():
    frame, options = draw("Volatility spells", 1100, DOMINANT)
    frame.loc[:100, "x0":"x9"] = frame.loc[:100, "x0":"x9"].add(frame.x0[:101], axis=0)
    fit = pr.pca(frame, **options)
    assert fit._study.inference.grouping.count == 10
    assert fit.conf_int(of="cumulative").upper.PC1 < 0.99


def test_undated_series_that_rise_steadily_trend_though_they_dip():
    levels = np.random.default_rng(0).normal(1, 0.6, (180, 4)).cumsum(axis=0)
    assert (np.diff(levels, axis=0) < 0).any(axis=0).all()
    assert pr.pca(levels).changes is not None


def test_undated_rows_whose_slow_columns_move_in_steps_do_not_trend():
    random, years = np.random.default_rng(0), np.arange(1600) // 80
    prices = years[:, None] + random.normal(0, [0, 0.05, 0.05], (1600, 3))
    budgets = signal.lfilter([1], [1, -0.5], random.standard_normal((1600, 5)), axis=0)
    frame = pd.DataFrame(np.hstack([np.exp(prices / 10), budgets])).add_prefix("x")
    assert dependence_of(frame).kind == "serial"
    assert pr.pca(frame).changes is None


@pytest.mark.parametrize("scale", [True, False])
def test_trending_levels_get_no_intervals_and_are_set_beside_their_changes(scale):
    frame, options = draw("Walks with drift", 80, UNRELATED)
    frame = frame.drop(40)
    fit = pr.pca(frame, scale=scale, **options)
    assert fit.conf_int().isna().all(axis=None)
    assert fit.multiplicity_test([1, 2]).rejected is None
    assert fit.wilks_test().textbook.pvalue < 1e-9
    assert fit.wilks_test().rejected is False
    assert len(fit.changes.scores) == len(frame) - 2  # none across the hole


def test_undated_rows_in_order_get_the_forms_of_dated_ones():
    frame, options = draw("AR(0.5)", 200)
    dated, undated = pr.pca(frame, **options), pr.pca(values(frame))
    assert_allclose(statistics(undated), statistics(dated))
    assert_allclose(undated.conf_int(), dated.conf_int())
    assert "Each row resembles the one before it" in first_page(undated)
    assert pr.pca(values(draw("Random walks", 80)[0])).changes is not None


@pytest.mark.parametrize("columns", [2, 10])
def test_a_sorted_file_is_no_series(columns):
    frame = draw("Lognormal", 300)[0].iloc[:, :columns].sort_values("x0", ignore_index=True)
    assert dependence_of(frame).kind == "independent"
    assert "resembles" not in first_page(pr.pca(frame))


@pytest.mark.parametrize("classes", [3, 5])
@pytest.mark.parametrize("seed", range(5))
def test_a_file_listed_class_by_class_has_no_changes(seed, classes):
    random = np.random.default_rng(seed)
    centers = 3 * np.outer(np.arange(classes), random.normal(size=6)) + random.normal(
        size=(classes, 6)
    )
    assert (
        pr.pca(50 + centers.repeat(50, axis=0) + random.normal(size=(50 * classes, 6))).changes
        is None
    )


def test_a_long_undated_series_is_judged_by_its_first_rows():
    fit = pr.pca(values(draw("AR(0.9)", 12_000, UNRELATED)[0]))
    assert fit.wilks_test().textbook.pvalue < 1e-9
    assert (fit.wilks_test().rejected, fit.retention["parallel"]) == (False, 0)


def test_dates_that_seldom_follow_one_another_give_no_verdict():
    frame, options = draw("Random walks", 400, UNRELATED)
    fit = pr.pca(frame[frame.time % 6 < 2], **options)
    assert fit.wilks_test().rejected is None
    assert "These series trend" in first_page(fit)


def test_straight_lines_have_nothing_to_correlate():
    t = np.arange(30.0)
    frame = pd.DataFrame({"year": 1990 + np.arange(30), "a": 0.1 * t, "b": t**2, "c": 1.07**t})
    fit = pr.pca(frame, time="year")
    assert "time alone explains" in fit.wilks_test().reason
    assert "These series trend" in first_page(fit)


@pytest.mark.parametrize("n", [3, 4, 6, 9, 11, 12, 13, 16])
@pytest.mark.parametrize("design", ["Walks with drift", "AR(0.9)"])
def test_short_series_give_a_verdict_or_a_reason(design, n):
    frame, options = draw(design, n, UNRELATED)
    fit = pr.pca(frame, **options)
    for test in (fit.wilks_test(), fit.multiplicity_test([1, 2])):
        assert test.reason if test.rejected is None else 0 <= test.robust.pvalue <= 1
    limits = fit.conf_int()
    assert "reason" in limits.attrs or limits.lower["PC1"] < limits.upper["PC1"]
    assert "nan" not in first_page(fit).split()


def test_paths_break_at_holes_and_summarize_a_panel():
    frame, options = draw("Panel", 100)
    frame = frame[frame.time != 1003].sort_values(["cluster", "time"])
    data = pr.dataset(frame, **options)
    paths, scores = TimeAxis.of(data), data.rows.whole().values[:, 0]
    by_year = frame.groupby("time").x0
    years = range(1001, 1006)
    assert_allclose(paths.mean(scores), by_year.mean().reindex(years))
    lower = by_year.agg(lambda x: np.quantile(x, 0.25, method="inverted_cdf"))
    assert_allclose(paths.quantile(scores, 0.25), lower.reindex(years))


def test_longley_trends():
    fit = pr.pca(longley.load_pandas().data, time="YEAR")
    assert "These series trend" in first_page(fit)
    assert fit.wilks_test().rejected is not None


def test_treasury_changes(shared):
    path = shared / "data/published/treasury-yields-2022.csv"
    changes = pr.pca(path, scale=False, preprocess="diff")
    assert_allclose(changes.eigenvalues.share[:3], [0.7230, 0.0996, 0.0789], atol=5e-5)
    assert "trend" not in first_page(changes)
    assert pr.pca(path, scale=False).changes.eigenvalues.equals(changes.eigenvalues)
