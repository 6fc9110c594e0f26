"""Spearman's and polychoric correlations, against R's cor and psych."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import pcareport as pr
from pcareport.core import polychoric
from tests.core.test_categories import SURVEY, R

ITEMS = ["q1", "q2", "q3", "q4"]


def matrix(source, correlation, **options):
    loadings = pr.pca(source, correlation=correlation, keep="all", **options).loadings.to_numpy()
    return loadings @ loadings.T


def test_polychoric_tetrachoric_and_polyserial_are_those_of_psych():
    assert_allclose(matrix(SURVEY, "polychoric", columns=ITEMS), R["pairs"], atol=1e-3)
    mixed = matrix(SURVEY, "polychoric", columns=["age", "q1"])
    assert mixed[0, 1] == pytest.approx(R["polyserial"], abs=0.02)  # psych correlates the codes


@pytest.mark.parametrize("rho", [-0.97, 0, 0.4, 0.99])
def test_an_exact_table_gives_its_correlation(rho):
    h, k = [-9, -1, 0.3, 9], [-9, 0, 1.5, 9]
    normal = stats.multivariate_normal(cov=[[1, rho], [rho, 1]], abseps=1e-9, releps=1e-9)
    cells = np.diff(np.diff([[normal.cdf([a, b]) for b in k] for a in h], axis=0)).clip(0)
    tables = np.block([[np.diag(cells.sum(1)), cells], [cells.T, np.diag(cells.sum(0))]])
    found = polychoric.correlations(tables.reshape(2, 3, 2, 3), np.zeros((2, 2)))
    assert found[0, 1] == pytest.approx(rho, abs=1e-3)


def test_spearman_is_that_of_r_whatever_the_units():
    table = pd.read_csv(SURVEY)[["income", "age", "q1", "q2"]]
    assert_allclose(matrix(table, "spearman"), R["spearman"], atol=1e-12)
    assert_allclose(matrix(table**3, "spearman"), R["spearman"], atol=1e-12)


@pytest.mark.parametrize("correlation", ["spearman", "polychoric"])
def test_frequencies_count_as_repeats(correlation):
    table = pd.read_csv(SURVEY)[ITEMS]
    counted = table.value_counts().reset_index()
    assert_allclose(
        matrix(counted, correlation, frequencies="count"), matrix(table, correlation), atol=1e-6
    )


@pytest.mark.parametrize("correlation", ["spearman", "polychoric"])
def test_new_rows_and_saved_models_score_alike(correlation, tmp_path):
    table = pd.read_csv(SURVEY)[["income", *ITEMS]].astype(float)
    table.loc[:30, "q1"] = np.nan
    fit = pr.pca(table, correlation=correlation)
    fit.save(tmp_path / "model.json")
    assert_allclose(pr.load(tmp_path / "model.json").transform(table[:50]), fit.scores[:50])
    assert fit.wilks_test().rejected and correlation in fit.report().text().lower()
    limits = fit.conf_int().iloc[0]
    assert limits["lower"] < fit.variances["PC1"] < limits["upper"]


def test_correlations_that_do_not_fit_together_are_mended():
    mended = polychoric.made_valid(np.array([[1, 0.9, 0.9], [0.9, 1, 0.2], [0.9, 0.2, 1]]))
    assert np.linalg.eigvalsh(mended)[0] > 0 and np.allclose(np.diag(mended), 1)


def test_continuous_variables_alone_are_refused():
    with pytest.raises(pr.InputError, match="ordered answers"):
        pr.pca(SURVEY, columns=["income", "age"], correlation="polychoric")
