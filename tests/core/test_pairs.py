"""Pair weights."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose

import pcareport as pr
from tests import tables


def pair_by_pair(z, weight):
    """The leading eigenvector and the shares, by the definition."""
    matrix = sum(
        weight(i, j) * np.outer(z[i] - z[j], z[i] - z[j])
        for i, j in itertools.combinations(range(len(z)), 2)
        if (z[i] != z[j]).any()
    )
    values, vectors = np.linalg.eigh(matrix)
    return vectors[:, -1:], values[::-1] / values.sum()


@pytest.mark.parametrize("kind", ["classes", "resistant"])
@pytest.mark.parametrize("scale", [True, False])
def test_against_a_sum_over_pairs(kind, scale):
    table = tables.factors(0, 30, 4)
    table.iloc[1] = table.iloc[0]
    classes, masses = np.array(list("abc"))[np.arange(30) % 3], np.linspace(0.5, 2, 30)
    sd = np.sqrt(np.diag(np.cov(table.T, aweights=masses)))
    z = table.to_numpy() / (sd if scale else 1)

    def weight(i, j):
        d = (
            1 / np.linalg.norm(z[i] - z[j])
            if kind == "resistant"
            else 1 + 9 * (classes[i] != classes[j])
        )
        return d * masses[i] * masses[j]

    vector, shares = pair_by_pair(z, weight)
    data = pr.dataset(table.assign(kind=classes, w=masses), group="kind", weights="w")
    fit = pr.pca(data, scale=scale, pair_weights=kind, keep=1)
    assert_allclose(fit.eigenvalues.share, shares, rtol=1e-8)
    assert_allclose(fit.eigenvectors, tables.signed_like(fit.eigenvectors, vector), atol=1e-8)


def two_classes():
    """They differ along v2, but v1 varies a little more."""
    random = np.random.default_rng(0)
    side = np.resize([-1, 1], 400)
    values = random.standard_normal((400, 3)) * [1.25, 0.2, 0.5] + np.outer(side, [0, 1, 0])
    return tables.labelled(values).assign(kind=np.where(side > 0, "up", "down"))


def test_equal_pair_weights_give_the_ordinary_analysis():
    table = two_classes()
    fit = pr.pca(table, group="kind", pair_weights="classes", between_classes=1)
    assert_allclose(fit.scores, pr.pca(table, group="kind").scores, atol=1e-9)


def test_class_weights_pull_the_classes_apart():
    table = two_classes()

    def separation(**options):
        scores = pr.pca(table, group="kind", scale=False, **options).scores.PC1
        return abs(scores.corr(table.kind == "up"))

    assert separation() < 0.3
    assert separation(pair_weights="classes") > 0.9


def test_distance_weights_resist_outliers():
    table = tables.noise(0, 200, 3) * [2, 0.5, 0.5]
    table.iloc[:2, 1] = [30, -30]
    assert abs(pr.pca(table, scale=False).eigenvectors.PC1.v1) < 0.2
    assert abs(pr.pca(table, scale=False, pair_weights="resistant").eigenvectors.PC1.v1) > 0.98


@pytest.mark.parametrize(
    ("kind", "told"), [("classes", "steered towards"), ("resistant", "given less weight")]
)
def test_the_report_says_what_was_done_and_declines_the_tests(kind, told):
    fit = pr.pca(two_classes(), group="kind", pair_weights=kind)
    assert fit.wilks_test().textbook is None
    report = fit.report()
    assert told in " ".join(report.text().split())
    assert not {"determinant-tests", "multiplicity"} & set(report.tables)
    between = report.tables["group-means"].frame().iloc[-1, 1]
    assert between == pytest.approx(fit.scores.PC1.corr(two_classes().kind == "up") ** 2)


def test_refusals(crime):
    with pytest.raises(pr.InputError, match="needs a group column"):
        pr.pca(crime, pair_weights="classes")
    with pytest.raises(pr.InputError, match="at most 50,000 rows"):
        pr.pca(np.random.default_rng(0).random((50_001, 2)), pair_weights="resistant")
    with pytest.raises(pr.InputError, match="not a matrix"):
        pr.pca(pr.from_matrix(crime.corr(), 51), pair_weights="resistant")
