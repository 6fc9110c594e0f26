"""Outliers, peers, groups and supplementary variables."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial import distance

import pcareport as pr
from tests import tables


@pytest.mark.parametrize("rotation", [None, "varimax", "promax"])
def test_distances_against_plain_formulas(crime, rotation):
    fit, plain = pr.pca(crime, rotation=rotation), pr.pca(crime)
    assert_allclose(fit.outliers.score_distance, np.linalg.norm(plain.z_scores, axis=1))
    residuals = np.linalg.norm(plain.residuals / crime.std(), axis=1)
    assert_allclose(fit.outliers.residual_distance, residuals)
    printed = fit.report().tables["outlier-table"].frame().iloc[:-1, :2].sort_index()
    flagged = fit.outliers.query("outlier").iloc[:, :2]
    assert list(printed.index) == list(flagged.index) == ["District of Columbia", "Hawaii"]
    assert_allclose(printed.astype(float), flagged)


def test_normal_samples_seldom_have_outliers():
    flagged = [pr.pca(tables.factors(seed), keep=2).outliers.outlier.any() for seed in range(150)]
    assert 0.02 < np.mean(flagged) < 0.16  # two cutoffs, each at 5%


@pytest.mark.parametrize("rotation", [None, "promax"])
def test_nearest(crime, rotation):
    scores = pr.pca(crime).scores
    gaps = distance.cdist(scores.loc[["Ohio"]], scores)[0]
    peers = pr.pca(crime, rotation=rotation).nearest("Ohio", 3)
    assert list(peers.index) == list(scores.index[np.argsort(gaps)[1:4]])
    assert_allclose(peers.distance, np.sort(gaps)[1:4])


def test_nearest_takes_a_new_row_and_corrects_a_label(crime):
    fit = pr.pca(crime)
    assert fit.nearest(crime.loc[["Ohio"]] * 1.0001, 1).index[0] == "Ohio"
    with pytest.raises(pr.InputError, match='Did you mean "Ohio"'):
        fit.nearest("Ohoi")


def test_transform_matches_columns_by_name(crime):
    fit = pr.pca(crime, rotation="varimax")
    new = crime.iloc[:3, ::-1].assign(extra="text")
    assert_allclose(fit.transform(new), fit.scores.iloc[:3])
    assert list(fit.transform(new).index) == list(crime.index[:3])
    assert_allclose(fit.reconstruct(new), fit.reconstruct().iloc[:3])
    new.iloc[1, 0] = np.nan
    new.iloc[2, 1:-1] = np.nan
    assert fit.transform(new).PC1.isna().tolist() == [False, False, True]
    with pytest.raises(pr.InputError, match="murder"):
        fit.transform(crime.drop(columns="murder"))


def test_groups_and_supplementary_variables_are_shown_but_shape_nothing():
    table = tables.factors(2, n=90)
    extra = table.v1 * 2 + np.arange(90) % 7
    extra.iloc[:5] = np.nan
    kinds = np.where(table.v2 > table.v2.median(), "high", "low")
    fit = pr.pca(table.assign(extra=extra, kind=kinds), supplementary=["extra"], group="kind")
    assert_allclose(fit.scores, pr.pca(table).scores)
    printed = fit.report().tables
    assert_allclose(printed["supplementary"].frame().iloc[0], fit.scores.corrwith(extra))
    means = fit.z_scores.groupby(kinds).mean()
    found = printed["group-means"].frame().iloc[:, 1:].astype(float)
    assert_allclose(found.loc[["high", "low"]], means)
    assert_allclose(found.loc["Variance between groups"], (means**2).sum() * 45 / 89)


def test_the_extremes_of_a_table_in_many_blocks():
    values = np.random.default_rng(0).standard_normal((120_000, 2)) @ np.ones((2, 40))
    values += np.random.default_rng(1).standard_normal(values.shape)
    fit = pr.pca(values, keep=2)
    found = fit._view.observations
    highest = [found.labels[row] for row in found.highest(0, 3, 1)]
    assert highest == [f"row {each}" for each in fit.scores.PC1.nlargest(3).index]
    assert not re.search(r"row \d", fit.report(sections=["findings", "meaning"]).text())


def test_scores_line_up_with_a_frames_own_index():
    table = tables.factors(0, 30).reset_index(drop=True)
    table.iloc[4, 0], table.iloc[17] = np.nan, 100
    for frame in (table, table.set_axis(table.index * 10 + 5)):
        fit = pr.pca(frame)
        assert fit.scores.index.equals(frame.index.delete(4))
        assert frame.assign(score=fit.scores.PC1).score.abs().idxmax() == frame.index[17]
        assert re.search(rf"in PC1 is\s(row\s)?{frame.index[17]}\.", fit.summary())
    assert pr.pca(table.to_numpy()).scores.index.equals(table.index.delete(4))
