"""Bai and Ng's criterion."""

import numpy as np
import pandas as pd
import pytest

import pcareport as pr


def panel(k, n, p, seed=0):
    random = np.random.default_rng(seed)
    values = random.normal(size=(n, k)) @ random.normal(size=(k, p)) + random.normal(size=(n, p))
    return pd.DataFrame(values, pd.date_range("1990", periods=n, freq="MS")).add_prefix("s")


@pytest.mark.parametrize(("k", "n", "p"), [(0, 100, 40), (1, 100, 40), (4, 200, 60), (3, 40, 90)])
def test_it_matches_the_residuals_of_each_fit_and_finds_the_factors(k, n, p):
    table = panel(k, n, p)
    z = ((table - table.mean()) / table.std()).to_numpy()
    axes = np.linalg.svd(z)[2]
    criteria = [
        np.log(((z - z @ axes[:j].T @ axes[:j]) ** 2).mean())
        + j * (n + p) / (n * p) * np.log(min(n, p))
        for j in range(9)
    ]
    assert pr.pca(table).retention["bai-ng"] == np.argmin(criteria) == k
    holed = table.mask(np.random.default_rng(1).random((n, p)) < 0.05)
    assert pr.pca(holed, keep="bai-ng").n_components == max(k, 1)


def test_it_stands_beside_the_other_rules_only_for_wide_dated_tables():
    assert "bai-ng" not in pr.pca(panel(2, 100, 8)).retention
    assert "bai-ng" not in pr.pca(panel(2, 100, 40).to_numpy()).retention
    assert "Bai and Ng" in pr.pca(panel(2, 100, 40)).summary()


def test_fred_md_by_mccracken_and_ng_s_recipe(shared):
    path, codebook = shared / "data/published/fred-md.csv", shared / "data/fred-md-codebook.csv"
    fit = pr.pca(path, keep="bai-ng", outlier_cells=10, codebook=codebook)
    assert (len(fit.scores), len(fit.variables), fit.n_components) == (727, 128, 7)
    published = [0.1444, 0.0715, 0.0679, 0.0551, 0.0431, 0.0343, 0.0317]
    assert np.allclose(fit.eigenvalues["share"][:7], published, atol=0.002)
    assert fit.names["PC1"].startswith("Output") and fit.names["PC2"] == "Prices"
