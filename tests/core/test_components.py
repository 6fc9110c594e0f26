"""The decomposition against plain formulas, and what must not change it."""

from decimal import Decimal, localcontext

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA

import pcareport as pr
from pcareport.core.moments import CrossProducts
from tests import tables
from tests.core.inference.samples import first_limits

SHAPES = [(80, 7), (12, 30), (9, 9), (3000, 60)]


def every_number(fit):
    """Estimates and test statistics, in an order that ignores that of the rows and columns."""
    tests = [fit.wilks_test(), fit.diagonality_test(), fit.multiplicity_test([1, 2])]
    forms = [form for test in tests for form in (test.textbook, test.robust) if form]
    return np.concatenate(
        [
            fit.eigenvalues.eigenvalue,
            fit.correlations.sort_index().to_numpy().ravel(),
            fit.z_scores.sort_index().to_numpy().ravel(),
            fit.conf_int().iloc[:2].to_numpy().ravel(),
            [value for form in forms for value in (form.statistic, form.df, form.pvalue)],
            [fit.kmo, *fit.retention.values()],
        ]
    )


@pytest.mark.parametrize(("n", "p"), SHAPES)
@pytest.mark.parametrize("scale", [True, False])
def test_against_a_full_svd(n, p, scale):
    table = tables.factors(n + p, n, p)
    z = (table - table.mean()) / (table.std() if scale else 1)
    fit, oracle = pr.pca(table, scale=scale, keep=3), PCA(svd_solver="full").fit(z.to_numpy())
    rank = min(n - 1, p)
    assert_allclose(fit.eigenvalues.eigenvalue, oracle.explained_variance_[:rank], rtol=1e-8)
    vectors = tables.signed_like(fit.eigenvectors, oracle.components_[:3].T)
    assert_allclose(fit.eigenvectors, vectors, atol=1e-9)
    assert_allclose(fit.scores, z.to_numpy() @ vectors, atol=1e-8)


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("rotation", [None, "varimax", "promax"])
@pytest.mark.parametrize("units", [1, [1, 1000, 0.01, 30, 1, 0.1, 5]])
def test_the_parts_fit_together(scale, rotation, units):
    table = tables.factors(1, k=3) * units
    fit = pr.pca(table, scale=scale, keep=3, rotation=rotation)
    divisor = table.std() if scale else 1
    correlations = np.corrcoef(table.T, fit.scores.T)[:7, 7:]
    assert_allclose(fit.correlations, correlations, atol=1e-10)
    assert_allclose(fit.scores.var(), fit.variances)
    assert_allclose(fit.z_scores.std(), 1)
    assert_allclose(fit.reconstruct() + fit.residuals, table)
    assert (fit.residuals / divisor).var().sum() == pytest.approx(fit.residual_variance)
    assert_allclose(fit.communalities, fit.reconstruct().var() / table.var())
    assert fit.variances.sum() == pytest.approx(fit.eigenvalues.eigenvalue[:3].sum())
    assert fit.variances.is_monotonic_decreasing
    assert_allclose(fit.contributions.sum(), 1)
    assert_allclose(fit.cos2, correlations**2, atol=1e-10)
    assert ((fit.correlations**3).sum() > 0).all()


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("n", "p"), [(60, 6), (15, 40), (20, 2)])
@pytest.mark.parametrize("scale", [True, False])
def test_order_and_offset_change_nothing(seed, n, p, scale):
    table = (tables.factors(seed, n, p) * 64).round() / 64  # exact after adding 1e9
    expected = every_number(pr.pca(table, scale=scale, keep=2))
    shuffled = table.sample(frac=1, random_state=seed).sample(frac=1, axis=1, random_state=seed)
    assert_allclose(every_number(pr.pca(shuffled, scale=scale, keep=2)), expected, 1e-8, 1e-10)
    assert_allclose(every_number(pr.pca(table + 1e9, scale=scale, keep=2)), expected, 1e-5, 1e-6)
    far = pr.pca(table + 1e9, scale=scale).eigenvalues
    assert_allclose(far, pr.pca(table, scale=scale).eigenvalues, rtol=1e-9)


@pytest.mark.parametrize("seed", range(6))
def test_units_change_nothing_when_normalized(seed):
    table = tables.factors(seed)
    units = 10.0 ** np.random.default_rng(seed).integers(-9, 10, table.shape[1])
    assert_allclose(every_number(pr.pca(table * units)), every_number(pr.pca(table)), 1e-8, 1e-10)


def eigenvalues_below(matrix, bound):
    """Sylvester's law of inertia, in 80-digit arithmetic."""
    rows = [[cell - bound * (i == j) for j, cell in enumerate(row)] for i, row in enumerate(matrix)]
    for i, pivot in enumerate(rows):
        for row in rows[i + 1 :]:
            factor = row[i] / pivot[i]
            row[:] = [cell - factor * above for cell, above in zip(row, pivot, strict=True)]
    return sum(row[i] < 0 for i, row in enumerate(rows))


@pytest.mark.parametrize("p", [7, 32])
def test_small_eigenvalues_keep_nine_digits_when_units_are_1e9_apart(p):
    units = np.random.default_rng(p).permutation(np.logspace(0, 9, p))
    table = tables.factors(p, 70, p) * units
    fit = pr.pca(table, scale=False, keep="all")
    with localcontext(prec=80):
        cells = np.vectorize(Decimal)(table.to_numpy())
        centered = cells - cells.sum(axis=0) / len(cells)
        covariance = centered.T @ centered / (len(cells) - 1)
        for smaller, value in enumerate(fit.eigenvalues.eigenvalue[::-1]):
            bounds = (Decimal(value * (1 + step)) for step in (-1e-9, 1e-9))
            assert [eigenvalues_below(covariance, b) for b in bounds] == [smaller, smaller + 1]
    assert_allclose(fit.z_scores.cov(), np.eye(p), atol=1e-5)
    assert_allclose(fit.communalities, 1, atol=1e-5)


@pytest.mark.parametrize("scale", [True, False])
def test_an_exact_dependency_drops_a_component_and_is_named(scale):
    table = tables.factors(3)
    table["sum"] = table.v1 + 1000 * table.v4
    fit = pr.pca(table, scale=scale, keep="all")
    assert fit.n_components == 7
    assert_allclose(fit.reconstruct(), table, rtol=1e-7)
    test = fit.wilks_test()
    assert (test.textbook.df, test.rejected) == (21, True)  # of the seven that remain
    assert "sum is made up of v1 and v4" in " ".join(fit.report().text().split())
    assert np.isnan(fit.kmo)


def test_wide_data_decline_the_determinant_tests():
    test = pr.pca(tables.factors(0, 10, 25)).diagonality_test()
    assert test.rejected is None
    assert "not more observations than variables" in test.reason


def test_a_scale_per_column():
    table = tables.factors(4, p=3)
    fit = pr.pca(table, scale={"v3": 0.1, "v1": 2, "v2": 5})
    expected = np.linalg.eigvalsh((table / [2, 5, 0.1]).cov())[::-1]
    assert_allclose(fit.eigenvalues.eigenvalue, expected)
    assert_allclose(pr.pca(table, scale=[2, 5, 0.1]).eigenvalues, fit.eigenvalues)
    assert_allclose(pr.pca(table, scale=table.std()).eigenvalues, pr.pca(table).eigenvalues)
    assert "divided by a scale that the analyst chose" in " ".join(fit.report().text().split())


def test_moments_of_parts_add_up():
    random = np.random.default_rng(0)
    values, weights = random.standard_normal((50, 4)) + 1e6, random.uniform(0.1, 3, 50)
    parts = [
        CrossProducts.of(values[rows], weights[rows])
        for rows in np.split(np.arange(50), [0, 1, 30])
    ]
    total = sum(parts[1:], parts[0])
    assert_allclose(total.covariance(), np.cov(values.T, aweights=weights), rtol=1e-9)
    assert_allclose(total.mean, np.average(values, axis=0, weights=weights))


def test_the_jackknife_is_delete_one_up_to_100_rows():
    for table in (tables.factors(5, 30, 4), tables.factors(5, 12, 20)):
        rests = [table.drop(row).to_numpy() for row in table.index]
        found, (lower, upper) = pr.pca(table).conf_int(), first_limits(table.to_numpy(), rests)
        # A block of ties shares one interval, from its first's upper limit to its last's lower one.
        tied = found.upper.iloc[0] == found.upper.iloc[1]
        assert found.upper.iloc[0] == pytest.approx(upper, rel=1e-8)
        assert tied or found.lower.iloc[0] == pytest.approx(lower, rel=1e-8)
        assert found.lower.iloc[0] <= lower * (1 + 1e-8)


def test_a_rare_dummy_declines_the_robust_interval():
    table = tables.factors(6, 40).assign(rare=[1] + [0] * 39)
    limits = pr.pca(table).conf_int()
    assert limits.isna().all(axis=None)
    assert "rare" in limits.attrs["reason"]


def test_results_cannot_be_changed_through_their_frames():
    fit = pr.pca(tables.factors(0))
    before, scores = fit.scores.copy(), fit.scores
    scores.iloc[:] = 0
    fit.names["PC1"] = "changed"
    assert fit.scores.equals(before)
    assert fit.names["PC1"] != "changed"
    with pytest.raises(AttributeError):
        fit.n_components = 1
