"""Gaps: maximum-likelihood moments, their refits, and the scores of incomplete rows."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pcareport as pr
from pcareport.core import groups
from pcareport.core.gaps import em, imputation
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


def plain_em(values, weights=None, rounds=150):
    """The textbook algorithm, row by row."""
    weights = np.ones(len(values)) if weights is None else weights
    mean, covariance = np.nanmean(values, axis=0), np.diag(np.nanvar(values, axis=0))
    for _ in range(rounds):
        rows, doubt = values.copy(), np.zeros_like(covariance)
        for pattern in np.unique(np.isnan(values), axis=0):
            alike = (np.isnan(values) == pattern).all(axis=1)
            m, o = np.flatnonzero(pattern), np.flatnonzero(~pattern)
            slopes = np.linalg.solve(covariance[np.ix_(o, o)], covariance[np.ix_(o, m)])
            rows[np.ix_(alike, m)] = mean[m] + (values[np.ix_(alike, o)] - mean[o]) @ slopes
            left = covariance[np.ix_(m, m)] - covariance[np.ix_(m, o)] @ slopes
            doubt[np.ix_(m, m)] += weights[alike].sum() * left
        mean = np.average(rows, axis=0, weights=weights)
        covariance = np.cov(rows.T, aweights=weights, bias=True) + doubt / weights.sum()
    sd = np.sqrt(np.diag(covariance))
    return covariance / np.outer(sd, sd), rows


def poorer_report_less(n, seed=0):
    whole = holed(seed, n, 5, 2, 1)[0] * [1, 10, 1e3, 1e-3, 1] + [0, 5, 1e7, 0, 0]
    seen, random = whole.copy(), np.random.default_rng(1)
    seen[:, 3:][(whole[:, :1] < 0) & (random.random((n, 2)) < 0.5)] = np.nan
    return seen


def test_the_matrix_and_the_scores_are_those_of_plain_em():
    seen, weights = poorer_report_less(150), np.random.default_rng(2).uniform(1, 4, 150)
    fit = pr.pca(tables.labelled(seen).assign(w=weights), weights="w", keep="all")
    matrix, rows = plain_em(seen, weights)
    assert_allclose(fit.loadings @ fit.loadings.T, matrix, atol=1e-6)
    assert_allclose((filled(fit) - rows) / rows.std(axis=0), 0, atol=1e-5)


def test_a_sample_and_a_few_passes_reach_the_solution_for_all_rows(monkeypatch):
    seen = poorer_report_less(20_000)
    sampled = pr.pca(seen)
    limits = sampled.conf_int()
    monkeypatch.setattr(imputation, "SAMPLED_ROWS", 20_000)
    assert_allclose(sampled.eigenvalues, pr.pca(seen).eigenvalues, atol=3e-4)
    assert_allclose(limits, pr.pca(seen).conf_int(), atol=2e-3)


def test_a_replicate_is_a_refit_without_its_group():
    seen = poorer_report_less(400)
    study = pr.pca(seen)._study
    parts = study.inference.parts(groups.consecutive(study.data, 4))
    ours = np.array([each.correlation() for each in groups.complements(parts)])
    plain = np.array(
        [plain_em(np.delete(seen, rows, 0), rounds=40)[0] for rows in np.split(np.arange(400), 4)]
    )
    assert_allclose(ours - ours.mean(axis=0), plain - plain.mean(axis=0), atol=2e-3)


@pytest.mark.parametrize(
    ("n", "p", "noise"), [(200, 20, 0), (200, 20, 0.3), (80, 30, 0.3), (40, 120, 0.5)]
)
def test_the_fill_comes_near_the_noise(n, p, noise):
    whole, seen = holed(0, n, p, noise=noise)
    fit = pr.pca(seen)
    assert_allclose(filled(fit)[~np.isnan(seen)], whole[~np.isnan(seen)], atol=1e-12)
    assert np.sqrt(np.mean((filled(fit) - whole)[np.isnan(seen)] ** 2)) < 1.3 * noise + 0.01
    assert fit.variances.iloc[0] == pytest.approx(pr.pca(whole).variances.iloc[0], rel=0.03)


def test_a_missing_total_is_the_sum_of_its_parts():
    parts = holed(0, 100, 4, 2, 1)[0]
    seen = np.column_stack([parts, parts.sum(axis=1)])
    seen[:20, 4] = seen[20:30, 0] = np.nan
    assert_allclose(filled(pr.pca(seen))[:, [0, 4]].T, [parts[:, 0], parts.sum(axis=1)], atol=1e-4)


def test_a_row_of_negligible_weight_does_not_shape_the_fill():
    whole, seen = holed(0, noise=0.05)
    seen[:60] = np.random.default_rng(1).normal(0, 3, (60, 20))
    table = tables.labelled(seen).assign(w=[1e-9] * 60 + [1] * 140)

    def error(**options):
        fit = pr.pca(table, missing="impute", **options)
        return np.sqrt(np.mean((filled(fit) - whole)[np.isnan(seen)] ** 2))

    assert error(weights="w") < 0.1 < error(exclude=["w"])


def test_the_report_says_what_was_estimated_and_keeps_its_tests():
    seen = poorer_report_less(300)
    seen[seen[:, 0] < np.quantile(seen[:, 0], 0.2), 3] = np.nan
    fit, complete = pr.pca(seen), pr.pca(seen, missing="drop")
    assert fit.wilks_test().rejected and fit.multiplicity_test([1, 2]).robust
    assert fit.conf_int().notna().all(axis=None)
    assert f"{np.isnan(seen).sum()} missing values ({np.isnan(seen).mean():.1%} of the" in words(
        fit
    )
    share = complete.eigenvalues.share.iloc[0]
    alone = f"{len(complete.scores)} complete rows alone, the largest component carries {share:.1%}"
    assert alone in words(fit)


def test_filling_from_the_other_variables_does_not_make_them_related():
    verdicts = [pr.pca(holed(seed, 80, 8, 0, 1)[1]).wilks_test().rejected for seed in range(30)]
    assert sum(verdicts) <= 4


def test_few_incomplete_rows_are_left_out_unless_one_is_the_latest():
    table = pd.DataFrame(holed(0, 100, 4)[0], columns=list("abcd")).assign(year=range(1921, 2021))
    table.loc[10:13, "a"] = np.nan
    assert len(pr.pca(table).scores) == 96
    table.loc[99, "b"] = np.nan
    assert len(pr.pca(table).scores) == 100
    assert len(pr.pcr(table, "d").fittedvalues) == 95
    table.loc[[*range(10, 20), 99], ["a", "b", "c"]] = np.nan
    assert "The latest period, 2020, is among them" in " ".join(pr.pca(table).summary().split())


@pytest.mark.parametrize("shape", [(200, 8), (40, 30)])
@pytest.mark.parametrize("fitted_on", [0, 1])
def test_new_rows_are_filled_alike_by_a_saved_model(tmp_path, shape, fitted_on):
    both = holed(0, *shape)
    fit, new = pr.pca(both[fitted_on], keep=3), both[1][:5].copy()
    new[4, 1:] = np.nan
    fit.save(tmp_path / "model.json")
    scores = pr.load(tmp_path / "model.json").transform(new)
    assert_allclose(scores, fit.transform(new))
    assert_allclose(scores[:4], fit.scores[:4], atol=1e-10 if fitted_on else 0.6)
    assert scores.iloc[4].isna().all()
    assert pr.pca(both[0], missing="drop").transform(new).isna().any(axis=1).sum() > 1


def test_complete_data_keep_their_tests(crime):
    assert pr.pca(crime, missing="impute").wilks_test() == pr.pca(crime).wilks_test()


def test_failure_to_converge_is_said(monkeypatch, caplog):
    monkeypatch.setattr(em, "MOST_ROUNDS", 2)
    assert "estimates are unreliable" in words(pr.pca(holed(0)[1], missing="impute"))
    assert "estimates are unreliable" in caplog.text


def test_fred_md(shared):
    fit = pr.pca(shared / "data" / "published" / "fred-md.csv", missing="impute")
    assert fit.scores.shape[0] == 727
    assert np.isfinite(fit.scores).all(axis=None)
    assert "estimates are unreliable" not in words(fit)


def test_a_model_of_format_1_fills_gaps_as_it_did():
    tests = Path(__file__).parents[1]
    new = pd.read_csv(tests / "reference" / "survey.csv").iloc[[0, 25, 45]]
    new.loc[[0, 25], "q1"] = new.loc[[25, 45], "age"] = np.nan
    released = [[-1.50156426, -0.08860406], [0.30576213, -0.20086192], [-0.29386995, -0.31334281]]
    assert_allclose(
        pr.load(tests / "models" / "pca-gaps-1.json").transform(new), released, atol=1e-8
    )


def test_a_trending_level_that_starts_late_is_not_filled_below_zero(tmp_path):
    random, years = np.random.default_rng(0), np.arange(120)
    walks = random.normal(1, 0.5, (120, 3)).cumsum(axis=0)
    frame = pd.DataFrame(walks).add_prefix("x").assign(year=1900 + years)
    frame["mail"] = np.where(years < 50, np.nan, np.exp(years / 25))
    fit = pr.pca(frame)
    filled = fit._study.data.rows.whole().values[:50, -1]
    assert filled.min() == pytest.approx(0, abs=1e-9)
    assert fit._study.moments.mean[-1] == pytest.approx(np.exp(years / 25).mean(), rel=0.1)
    fit.save(tmp_path / "model.json")
    assert_allclose(pr.load(tmp_path / "model.json").transform(frame), fit.scores, atol=1e-9)
