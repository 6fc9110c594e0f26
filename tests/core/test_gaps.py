"""missing="impute"."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from statsmodels.multivariate.pca import PCA

import pcareport as pr
from pcareport.core import gaps
from tests import tables


def holed(seed, n=200, p=20, k=3, noise=0.3):
    random = np.random.default_rng(seed)
    whole = random.standard_normal((n, k)) @ random.standard_normal((k, p))
    whole += noise * random.standard_normal((n, p))
    return whole, np.where(random.random((n, p)) < 0.2, np.nan, whole)


def filled(fit):
    return (fit.reconstruct() + fit.residuals).to_numpy()


def words(fit):
    return " ".join(fit.report().text().split())


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("n", "p", "noise"), [(200, 20, 0), (200, 20, 0.3), (40, 120, 0.5)])
def test_the_fill_beats_means_and_statsmodels(seed, n, p, noise):
    whole, seen = holed(seed, n, p, noise=noise)

    def error(values):
        return np.sqrt(np.mean((values - whole)[np.isnan(seen)] ** 2))

    ours = filled(pr.pca(seen, missing="impute"))
    assert_allclose(ours[~np.isnan(seen)], whole[~np.isnan(seen)], atol=1e-12)
    assert error(ours) < 0.4 * error(np.nanmean(seen, axis=0))
    assert error(ours) <= error(PCA(seen, ncomp=3, missing="fill-em").projection)


def test_a_row_of_negligible_weight_does_not_shape_the_fill():
    whole, seen = holed(0, noise=0.05)
    seen[:60] = np.random.default_rng(1).normal(0, 3, (60, 20))
    table = tables.labelled(seen).assign(w=[1e-9] * 60 + [1] * 140)

    def error(**options):
        fit = pr.pca(table, missing="impute", **options)
        return np.sqrt(np.mean((filled(fit) - whole)[np.isnan(seen)] ** 2))

    assert error(weights="w") < 0.1 < error(exclude=["w"])


def test_filled_cells_are_not_treated_as_data():
    seen = holed(0)[1]
    fit = pr.pca(seen, missing="impute")
    for test in (fit.wilks_test(), fit.multiplicity_test([1, 2])):
        assert (test.textbook, test.robust, test.rejected) == (None, None, None)
        assert "filled" in test.reason
    assert fit.conf_int().isna().all(axis=None)
    assert fit.conf_int("textbook").isna().all(axis=None)
    assert f"{np.isnan(seen).sum()} empty cells were filled in" in words(fit)
    assert "did not converge" not in words(fit)


def test_new_rows_are_filled_alike():
    seen = holed(0)[1]
    fit = pr.pca(seen, missing="impute")
    assert_allclose(fit.transform(seen[:5]), fit.scores[:5], atol=1e-10)


def test_complete_data_keep_their_tests(crime):
    assert pr.pca(crime, missing="impute").wilks_test() == pr.pca(crime).wilks_test()


def test_unrelated_variables_are_filled_with_their_means():
    seen = holed(0, k=0, noise=1)[1]
    fit = pr.pca(seen, missing="impute")
    assert_allclose(
        filled(fit), np.where(np.isnan(seen), np.nanmean(seen, axis=0), seen), atol=1e-12
    )
    assert "each holds its variable’s mean" in words(fit)


def test_failure_to_converge_is_said(monkeypatch, caplog):
    monkeypatch.setattr(gaps, "MOST_ROUNDS", 2)
    assert "did not converge" in words(pr.pca(holed(0)[1], missing="impute"))
    assert "did not converge" in caplog.text


def test_fred_md(shared):
    fit = pr.pca(shared / "data" / "published" / "fred-md.csv", missing="impute")
    assert fit.scores.shape[0] == 729
    assert np.isfinite(fit.scores).all(axis=None)
    assert "did not converge" not in words(fit)
