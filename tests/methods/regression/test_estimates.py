"""The numbers, against published results, R, statsmodels and a plain implementation."""

from dataclasses import replace
from functools import reduce

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from statsmodels.stats import diagnostic, outliers_influence

import pcareport as pr
from pcareport.data.model import Block
from pcareport.methods.regression.fit.model import Regression
from tests.methods.regression import plain

SIX = ["GNPDEFL", "GNP", "UNEMP", "ARMED", "POP", "YEAR"]


def predictors(frame):
    return frame.filter(regex=r"^x\d")


def test_longley_with_all_components_is_the_certified_ols(longley):
    certified = [-3482258.6346, 15.06187227, -0.03581917929, -2.020229804, -1.033226867]
    model = pr.pcr(longley, "TOTEMP", columns=SIX, keep="all", folds="loo")
    assert_allclose(model.params, [*certified, -0.05110410565, 1829.151465], rtol=1e-9)
    assert list(model.params.index) == ["Intercept", *SIX]
    errors = [1124.62, 1075.56, 503.97, 610.53, 438.23, 424.77]
    assert_allclose(model.cross_validation.rmse[1:], errors, atol=0.005)


@pytest.mark.parametrize("options", [{}, {"columns": SIX}, {"time": False, "exclude": "YEAR"}])
def test_longley_by_default_has_unemployment_lower_employment(longley, options):
    model = pr.pcr(longley, "TOTEMP", **options)
    assert model.n_components >= 3
    assert model.params["UNEMP"] < 0


def test_the_share_rule_turns_the_sign_on_longley(longley):
    model = pr.pcr(longley, "TOTEMP", columns=SIX, keep=0.85)
    assert model.n_components == 2
    assert model.params["UNEMP"] > 0


@pytest.mark.parametrize(("name", "target"), [("longley", "TOTEMP"), ("cement", "y")])
def test_every_k_matches_pls(request, longley, r_results, name, target):
    expected, data = r_results[name], longley
    if name == "cement":
        data = request.getfixturevalue("shared") / "data" / "cement.csv"
    model = pr.pcr(data, target, columns=expected["variables"], folds="loo")
    assert_allclose(model.params_by_k.iloc[:, 1:], expected["slopes_by_k"], rtol=1e-8)
    assert_allclose(model.params_by_k.Intercept, expected["intercept_by_k"], rtol=1e-8)
    assert_allclose(model.cross_validation.rmse[1:], expected["loo_rmse_by_k"], rtol=1e-8)
    assert_allclose(model.vif, expected["vif"], rtol=1e-8)


@pytest.mark.parametrize(("n", "p"), [(30, 5), (14, 40)])
@pytest.mark.parametrize("controlled", [False, True])
@pytest.mark.parametrize("weighted", [False, True])
def test_slopes_errors_and_folds_match_plain_refits(table, n, p, controlled, weighted):
    frame, random = table(n, p), np.random.default_rng(1)
    frame["c"] = frame.x0 + random.standard_normal(n)
    frame["g"], frame["w"] = np.resize(["a", "b", "c"], n), random.uniform(0.5, 2, n)
    controls = np.column_stack([frame.c, frame.g == "b", frame.g == "c"]) if controlled else None
    x, more = predictors(frame), (controls, frame.w.to_numpy() if weighted else None)
    options = {"controls": ["c", "g"] if controlled else None, "weights": "w" if weighted else None}
    model = pr.pcr(frame, "y", columns=list(x), keep=3, **options)
    assert_allclose(model.bse, plain.jackknife(x, frame.y, 3, range(n), *more), rtol=1e-7)
    for k in range(1, 6):
        assert_allclose(model.params_by_k.loc[k], plain.fit(x, frame.y, k, *more), rtol=1e-7)
    for k in range(6):
        expected = plain.rmse(x, frame.y, k, range(n), *more)
        assert model.cross_validation.rmse[k] == pytest.approx(expected)


def test_centered_components(table):
    frame = table()
    expected = plain.fit(predictors(frame), frame.y, 2, scale=False)
    assert_allclose(pr.pcr(frame, "y", keep=2, scale=False).params, expected)


def test_clusters_are_the_units_of_folds_and_errors(table):
    frame = table().assign(firm=np.repeat(np.arange(12), 5))
    model, x = pr.pcr(frame, "y", cluster="firm", keep=2), predictors(frame)
    assert_allclose(model.bse, plain.jackknife(x, frame.y, 2, frame.firm))
    assert model.cross_validation.rmse[2] == pytest.approx(plain.rmse(x, frame.y, 2, frame.firm))


def test_dated_rows_are_left_out_in_stretches(table):
    frame = (table() - 10).cumsum().assign(year=np.arange(1950, 2010))
    model, x = pr.pcr(frame.sample(frac=1, random_state=0), "y", keep=2), predictors(frame)
    assert_allclose(model.bse, plain.jackknife(x, frame.y, 2, np.arange(60) // 12))
    expected = plain.rmse(x, frame.y, 2, np.arange(60) // 6)
    assert model.cross_validation.rmse[2] == pytest.approx(expected)


def test_a_frequency_is_a_repeated_row(table):
    frame = table(30).assign(f=np.resize([1, 2, 3], 30))
    counted = pr.pcr(frame, "y", frequencies="f", keep=2)
    repeated = pr.pcr(
        frame.loc[frame.index.repeat(frame.f)].drop(columns="f"), "y", keep=2, id=False
    )
    for name in ("params", "bse", "cross_validation", "dropped_tests"):
        assert_allclose(getattr(counted, name), getattr(repeated, name), rtol=1e-8)
    assert_allclose(counted.statsmodels.bse, repeated.statsmodels.bse)


def test_the_size_of_sampling_weights_changes_nothing(table):
    frame = table().assign(w=np.linspace(1, 4, 60))
    first, second = (pr.pcr(frame.assign(w=frame.w * f), "y", weights="w") for f in (1, 1000))
    for name in ("params", "bse", "cross_validation", "dropped_tests"):
        assert_allclose(getattr(first, name), getattr(second, name), rtol=1e-8)
    assert_allclose(first.predict_interval(frame), second.predict_interval(frame))


def test_an_offset_does_no_harm(table):
    frame = (table() * 1024).round() / 1024
    near, far = pr.pcr(frame, "y", keep=2), pr.pcr(frame + 2.0**30, "y", keep=2)
    assert_allclose(far.params[1:], near.params[1:], rtol=1e-9)
    assert_allclose(far.cross_validation, near.cross_validation, rtol=1e-8, atol=1e-12)


class Pieces:
    """Rows that arrive in blocks."""

    def __init__(self, block, size):
        starts, self.whole = range(0, len(block), size), lambda: block
        self.blocks = [
            Block(i, block.values[i : i + size], block.labels, target=block.target[i : i + size])
            for i in starts
        ]

    def __iter__(self):
        return iter(self.blocks)

    def reduce(self, summarize, merge):
        return reduce(merge, map(summarize, self))


def test_blocks_give_what_whole_rows_give(table):
    whole = pr.pcr(table(500), "y")
    data = whole._model.data
    pieces = replace(data, rows=Pieces(data.rows.whole(), 37))
    streamed = pr.PCRResult(Regression.of(pieces, whole._model.options))
    for name in ("params", "bse", "cross_validation", "dropped_tests"):
        assert_allclose(getattr(streamed, name), getattr(whole, name), rtol=1e-10, atol=1e-14)
    assert_allclose(streamed.statsmodels.params, whole.statsmodels.params)


def test_the_target_never_shapes_the_components(table):
    frame = table()
    expected = pr.pca(predictors(frame), keep=2).loadings
    pd.testing.assert_frame_equal(pr.pcr(frame, "y", keep=2).pca.loadings, expected)


@pytest.mark.parametrize("rotation", [None, "varimax", "promax"])
def test_a_rotation_changes_only_the_equation_in_components(table, rotation):
    frame = table().assign(c=np.sin(np.arange(60)))
    model = pr.pcr(frame, "y", controls="c", keep=3, rotation=rotation)
    assert_allclose(model.params, plain.fit(predictors(frame), frame.y, 3, frame[["c"]]))
    design = np.column_stack([np.ones(60), model.pca.z_scores, frame.c])
    assert_allclose(model.component_params, np.linalg.lstsq(design, frame.y)[0])
    assert_allclose(model.statsmodels.params, model.component_params)
    assert_allclose(model.fittedvalues + model.resid, frame.y)


def test_f_tests_and_inflation_match_statsmodels(table):
    frame = table().assign(c=lambda f: f.x1 + np.sin(np.arange(60)))
    model, full = (pr.pcr(frame, "y", controls="c", keep=keep) for keep in (2, "all"))
    statistic, pvalue, df = full.statsmodels.compare_f_test(model.statsmodels)
    assert_allclose(model.dropped_tests.loc["all"][:4], [statistic, df, 60 - 7, pvalue])
    assert model.dropped_tests.pvalue["PC5"] == pytest.approx(full.statsmodels.pvalues["PC5"])
    exog = sm.add_constant(frame.drop(columns="y")).to_numpy()
    inflation = [outliers_influence.variance_inflation_factor(exog, j) for j in range(1, 6)]
    assert_allclose(model.vif, inflation)
    assert_allclose(model.ols.coefficient, sm.OLS(frame.y, exog).fit().params)


def test_condition_indices_and_proportions(table):
    x = predictors(frame := table())
    _, singular, axes = np.linalg.svd((x - x.mean()) / x.std(), full_matrices=False)
    parts, found = (axes / singular[:, None]) ** 2, pr.pcr(frame, "y").collinearity
    assert_allclose(found.condition_index, singular[0] / singular)
    assert_allclose(found[x.columns], parts / parts.sum(axis=0))


def test_residual_checks_match_statsmodels(longley):
    model = pr.pcr(longley, "TOTEMP")
    fit, tables = model.statsmodels, model.report().tables
    checks = tables["checks"].frame().Statistic
    pagan = diagnostic.het_breuschpagan(fit.resid, fit.model.exog)[0]
    assert checks["Breusch–Pagan"] == pytest.approx(pagan)
    lagged = np.column_stack([fit.model.exog, fit.resid.shift(fill_value=0)])
    assert checks["Breusch–Godfrey"] == pytest.approx(16 * sm.OLS(fit.resid, lagged).fit().rsquared)
    distances = np.sort(fit.get_influence().cooks_distance[0])[::-1]
    assert_allclose(tables["influence"].frame().iloc[:, -1], distances[:3])


def test_exactly_collinear_predictors_get_the_shortest_solution(table):
    frame = table().assign(x5=lambda f: f.x0 + f.x1)
    model = pr.pcr(frame, "y", keep="all")
    assert_allclose(model.params, plain.fit(predictors(frame), frame.y, 5))
    assert model.ols is None
    assert np.isinf(model.vif).tolist() == [True, True, False, False, False, True]
    assert model.bse.notna().all()


def test_a_control_that_repeats_a_predictor_still_fits(table):
    frame = table()
    model = pr.pcr(frame.assign(c=2 * frame.x0), "y", controls="c", keep="all")
    assert model.ols is None
    assert_allclose(model.fittedvalues, pr.pcr(frame, "y", keep="all").fittedvalues)


def test_a_rare_dummy_gets_no_standard_error(table):
    frame = table().assign(x5=np.arange(60) == 7).astype(float)
    model = pr.pcr(frame, "y", keep=2)
    assert model.bse.isna().tolist() == [False] * 6 + [True]
    assert "x5" in model.conf_int().attrs["reason"]
    expected = plain.rmse(predictors(frame), frame.y, 2, range(60))
    assert model.cross_validation.rmse[2] == pytest.approx(expected)


def test_a_lone_level_harms_no_slope_whether_or_not_it_is_the_base(table):
    frame = table()
    first, last = (
        pr.pcr(frame.assign(g=[lone, *"mn" * 29, "m"]), "y", controls="g", keep=2) for lone in "az"
    )
    assert_allclose(first.bse[1:6], last.bse[1:6])
    assert_allclose(first.cross_validation, last.cross_validation)
    assert np.isnan(last.bse["g[z]"])
    assert np.isnan(first.bse["Intercept"])


def test_the_choice_rises_to_a_small_component_that_matters(table):
    frame = table(200, 6, noise=2)
    frame["y"] += 1.2 * pr.pca(predictors(frame), keep="all").z_scores["PC6"].to_numpy()
    assert pr.pcr(frame, "y").n_components == 6
