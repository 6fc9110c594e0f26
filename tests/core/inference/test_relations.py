"""Verdicts beside relations that hold by construction, and intervals among ties."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import pcareport as pr
from benchmarks.simulation.designs import TIED, UNRELATED, WEAK, WEAKLY_RELATED
from tests.core.inference.samples import draw, first_page, values


def words(fit):
    return " ".join(fit.report().text().split())


@pytest.mark.parametrize("decimals", [1, 12])
@pytest.mark.parametrize("place", [0, 2, 10])
def test_a_total_is_left_out_wherever_it_stands(place, decimals):
    parts, _ = draw("Normal", 80, WEAKLY_RELATED)
    table = parts.copy()
    table.insert(place, "sum", parts.x0 + parts.x3 + parts.x4)
    fit, plain = pr.pca(table.round(decimals)), pr.pca(parts.round(decimals))
    for form in ("textbook", "robust"):
        ours, theirs = (getattr(each.diagonality_test(), form) for each in (fit, plain))
        assert ours.pvalue == pytest.approx(theirs.pvalue)


def test_a_total_alone_is_no_finding():
    fit = pr.pca(draw("Total", 300, UNRELATED)[0])
    assert (fit.wilks_test().rejected, fit.n_dimensions) == (False, 0)
    assert "x0 is made up of x1, x2, x3 and x4, so the tests leave it out" in words(fit)


def test_dummies_are_compared_only_with_other_variables():
    """With one other variable, Wilks's Λ is 1 − R² of its analysis of variance."""
    random = np.random.default_rng(0)
    level = random.integers(0, 4, 120)
    y = random.standard_normal(120) + 0.2 * level
    table = pd.get_dummies(level, prefix="d", dtype=float).assign(y=y)
    test, anova = pr.pca(table).wilks_test(), stats.f_oneway(*(y[level == k] for k in range(4)))
    assert test.textbook.df == 3
    assert test.textbook.pvalue == pytest.approx(anova.pvalue, rel=0.1)


def test_rounded_shares_are_related_only_if_their_parts_are():
    fit = pr.pca(draw("Shares", 2000, UNRELATED)[0].iloc[:, :6])
    assert (fit.wilks_test().rejected, fit.n_dimensions) == (False, 0)
    assert "are shares of one whole" in words(fit)
    linked = UNRELATED.copy()
    linked[1, 0] = linked[3, 2] = 1
    assert pr.pca(draw("Shares", 2000, linked)[0].iloc[:, :6]).wilks_test().rejected


def test_close_correlation_is_no_relation_by_construction():
    random = np.random.default_rng(0)
    table = random.standard_normal((200, 1)) + 0.05 * random.standard_normal((200, 5))
    assert pr.pca(table.round(2)).wilks_test().textbook.df == 10


def test_tied_eigenvalues_share_an_interval_and_their_loadings_have_none():
    fit = pr.pca(draw("Normal", 300, TIED)[0], keep=3)
    limits, loadings = fit.conf_int(), fit.conf_int(of="loadings")
    assert limits.drop_duplicates().index.tolist() == ["PC1", "PC2", "PC4"]
    assert loadings.loc["PC1"].notna().all(axis=None)
    assert loadings.loc[["PC2", "PC3"]].isna().all(axis=None)
    assert "not shown to be distinct" in loadings.attrs["reason"]
    assert "which holds for each of them: PC2 and PC3; PC4 to PC10" in words(fit)
    assert repr(fit.report().document).count("Each loading is drawn") == 1


def test_the_kept_share_reaches_down_to_that_of_rows_held_out():
    x = values(draw("Normal", 200, WEAK)[0])
    fit = pr.pca(x)
    z, k, carried = stats.zscore(x), fit.n_components, 0
    for rows in np.split(np.arange(200), 20):
        axes = np.linalg.eigh(np.corrcoef(np.delete(z, rows, axis=0).T)).eigenvectors[:, -k:]
        carried += ((z[rows] @ axes) ** 2).sum() / z.size
    lower, upper = fit.conf_int(of="cumulative").iloc[k - 1]
    assert carried - 0.07 < lower < carried < upper
    lower, upper = fit.conf_int().iloc[0] / x.shape[1]
    assert f"between {lower:.1%} and {upper:.1%}" in first_page(fit)


@pytest.mark.parametrize("p", [10, 30])
def test_loadings_match_a_plain_jackknife(p):
    mixing = np.hstack([np.linspace(0.5, 1, p)[:, None], np.eye(p)])
    frame, options = draw("AR(0.5)", 200, mixing)
    x = values(frame)

    def fisher(rows):
        sizes, axes = np.linalg.eigh(np.corrcoef(rows.T))
        return np.arctanh(np.abs(axes[:, -1]) * np.sqrt(sizes[-1]))

    parts = np.array([fisher(np.delete(x, slice(i, i + 40), axis=0)) for i in range(0, 200, 40)])
    reach, bias = (
        stats.t.ppf(0.975, 4) * 2 * parts.std(axis=0),
        4 * (parts.mean(axis=0) - fisher(x)),
    )
    expected = fisher(x) + np.array([-np.maximum(bias, 0) - reach, reach - np.minimum(bias, 0)])
    found = pr.pca(frame, **options).conf_int(of="loadings").loc["PC1"]
    assert_allclose(found.T, np.tanh(expected), atol=3e-3)


def test_a_short_series_in_its_own_units_gets_no_intervals():
    frame, options = draw("Volatility spells", 60)
    limits = pr.pca(frame, scale=False, **options).conf_int()
    assert limits.isna().all(axis=None)
    assert "so short a series" in limits.attrs["reason"]


def test_textbook_intervals_are_for_eigenvalues_only():
    with pytest.raises(pr.InputError, match="only for the eigenvalues"):
        pr.pca(draw("Normal", 60)[0]).conf_int("textbook", of="loadings")
