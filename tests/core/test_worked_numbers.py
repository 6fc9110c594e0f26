"""Published and independently computed results."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import linalg, stats

import pcareport as pr
from tests.core.inference.samples import first_limits
from tests.tables import signed_like

SMITH_X = [2.5, 0.5, 2.2, 1.9, 3.1, 2.3, 2.0, 1.0, 1.5, 1.1]
SMITH_Y = [2.4, 0.7, 2.9, 2.2, 3.0, 2.7, 1.6, 1.1, 1.6, 0.9]


def test_smiths_tutorial():
    fit = pr.pca(np.column_stack([SMITH_X, SMITH_Y]), scale=False)
    assert_allclose(fit.eigenvalues.eigenvalue, [1.284028, 0.049083], atol=5e-7)
    assert_allclose(fit.eigenvectors.PC1, [0.677873, 0.735179], atol=5e-7)
    assert fit.eigenvalues.share.PC1 == pytest.approx(0.9632, abs=5e-5)
    assert_allclose(fit.scores.PC1[:3], [0.8280, -1.7776, 0.9922], atol=5e-5)


def test_a_covariance_matrix():
    matrix = pr.from_matrix([[11, -6, 2], [-6, 10, -4], [2, -4, 6]], 50)
    fit = pr.pca(matrix, scale=False, keep="all")
    assert_allclose(fit.eigenvalues.eigenvalue, [18, 6, 3])
    assert_allclose(fit.eigenvectors.PC3, np.array([1, 2, 2]) / 3)


@pytest.mark.parametrize(("scale", "share"), [(True, 0.7724), (False, 0.8254)])
def test_three_points(scale, share):
    fit = pr.pca(np.array([[2, 3], [8, 2], [10, 7]]), scale=scale)
    assert fit.eigenvalues.share.PC1 == pytest.approx(share, abs=5e-5)


def test_broken_stick_and_information_content():
    fit = pr.pca(pr.from_matrix(np.diag([0.5, 0.3, 0.1, 0.06, 0.04]), 100), scale=False)
    expected = [0.4567, 0.2567, 0.1567, 0.09, 0.04]
    assert_allclose(fit._study.retention.broken_stick, expected, atol=5e-5)
    assert (fit.retention["broken-stick"], fit.n_components) == (2, 3)


def test_determinant_tests():
    r = np.sqrt(1 - np.exp(-2.48909))
    fit = pr.pca(pr.from_matrix(linalg.block_diag([[1, r], [r, 1]], np.eye(3)), 53))
    wilks, diagonality = fit.wilks_test().textbook, fit.diagonality_test().textbook
    assert_allclose([wilks.statistic, diagonality.statistic], [125.70, 123.21], atol=5e-3)
    assert wilks.df == diagonality.df == 10
    assert wilks.critical_value == pytest.approx(18.307, abs=5e-4)
    assert wilks.pvalue == pytest.approx(stats.chi2.sf(wilks.statistic, 10), rel=1e-9)


def test_statecrime_intervals(crime):
    fit = pr.pca(crime)
    assert fit.eigenvalues.eigenvalue.PC1 == pytest.approx(4.06198, abs=5e-6)
    assert_allclose(fit.conf_int("textbook").loc["PC1"], [2.91810, 6.68080], atol=5e-6)
    rests = [np.delete(crime.to_numpy(), row, axis=0) for row in range(len(crime))]
    assert_allclose(fit.conf_int().loc["PC1"], first_limits(crime.to_numpy(), rests))
    assert fit.conf_int().lower.PC1 == pytest.approx(3.33434, abs=5e-6)


def test_statecrime_diagonality(crime):
    fit = pr.pca(crime)
    test = fit.diagonality_test()
    assert (test.textbook.statistic, test.textbook.df) == (pytest.approx(284.345, abs=5e-4), 21)
    assert test.robust.pvalue == pytest.approx(1.5503e-9, rel=5e-5)
    assert test.rejected is True


def test_statecrime_multiplicity(crime):
    test = pr.pca(crime).multiplicity_test([2, 3])
    assert_allclose([test.textbook.statistic, test.textbook.pvalue], [7.45325, 0.024074], rtol=3e-5)
    robust = [test.robust.statistic, test.robust.df, test.robust.pvalue]
    assert_allclose(robust, [3.91763, 2, 0.019888], rtol=3e-5)


@pytest.mark.parametrize("form", ["normalized", "centered"])
def test_components_match_r(crime, r_results, form):
    expected = r_results["statecrime"][form]
    fit = pr.pca(crime, scale=form == "normalized", keep="all")
    signs = np.sign((fit.eigenvectors.to_numpy() * expected["eigenvectors"]).sum(axis=0))
    assert fit.variables == expected["variables"]
    assert_allclose(fit.eigenvalues.eigenvalue, expected["eigenvalues"], rtol=1e-9)
    assert_allclose(fit.eigenvectors * signs, expected["eigenvectors"], atol=1e-9)
    assert_allclose(fit.correlations * signs, expected["correlations"], atol=1e-9)
    assert_allclose(fit.scores.iloc[0] * signs, expected["first_row_scores"], atol=1e-9)


def test_diagnostics_match_psych_and_factominer(crime, r_results):
    expected, fit = r_results["statecrime"], pr.pca(crime, keep=3)
    bartlett = fit.diagonality_test().textbook
    for name, value in expected["bartlett"].items():
        assert getattr(bartlett, name) == pytest.approx(value, rel=1e-9)
    assert fit.kmo == pytest.approx(expected["kmo"]["overall"], rel=1e-9)
    assert_allclose(fit.kmo_by_variable, expected["kmo"]["by_variable"], rtol=1e-9)
    assert_allclose(100 * fit.row_contributions, expected["row_contributions_percent"], atol=1e-9)
    assert_allclose(fit.row_cos2, expected["row_cos2"], atol=1e-9)


def test_varimax_matches_r(crime, r_results):
    loadings = pr.pca(crime, keep=3, rotation="varimax").loadings
    assert_allclose(
        loadings, signed_like(loadings, r_results["statecrime"]["varimax_3"]), atol=1e-6
    )
