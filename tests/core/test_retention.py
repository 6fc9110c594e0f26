import numpy as np
import pytest
from numpy.testing import assert_allclose

import pcareport as pr
from pcareport.core.inference.chance import normal_thresholds
from tests import tables


def spectrum(values, **options):
    return pr.pca(pr.from_matrix(np.diag(values), 200), scale=False, **options)


@pytest.mark.parametrize(
    ("keep", "count"),
    [(0.85, 3), (0.8, 2), (0.5, 1), ("90%", 3), (4, 4), ("all", 5), ("kaiser", 2), ("scree", 2)],
)
def test_each_rule(keep, count):
    assert spectrum([50, 30, 10, 6, 4], keep=keep).n_components == count


@pytest.mark.parametrize("keep", [0, -1, 1.0, 2.5, 6, "100%", "elbow", True, float("nan"), [2]])
def test_an_impossible_keep_is_refused(keep):
    with pytest.raises(pr.InputError, match="keep"):
        spectrum([50, 30, 10, 6, 4], keep=keep)


def test_a_share_just_short_of_the_target_is_not_printed_as_the_target():
    text = spectrum([84.97, 10, 5.03]).summary()
    assert "84.97%" in text
    assert "85.0%" not in text


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize(("n", "p"), [(50, 6), (12, 30)])
def test_parallel_analysis_agrees_with_shuffling_plain_normal_tables(scale, n, p):
    table, random = tables.factors(0, n, p), np.random.default_rng(1)
    matrix = np.corrcoef if scale else np.cov
    draws = [
        np.linalg.eigvalsh(matrix((random.standard_normal((n, p)) * table.std().to_numpy()).T))
        for _ in range(1500)
    ]
    expected = np.quantile(draws, 0.95, axis=0)[::-1][:5]
    found = pr.pca(table, scale=scale)._study.decomposition
    assert_allclose(normal_thresholds(found, n, scale)[:5], expected, rtol=0.07)


def test_parallel_analysis_finds_planted_factors_and_keeps_one_of_none():
    assert pr.pca(tables.blocks(0, {"a": 4, "b": 3, "c": 3}), keep="parallel").n_components == 3
    fit = pr.pca(tables.noise(0), keep="parallel")
    assert (fit.retention["parallel"], fit.n_components) == (0, 1)
