"""Rank intervals: their refits, and their coverage."""

import numpy as np
import pandas as pd
import pytest

import pcareport as pr
from pcareport.methods.ranking.fit import sampling, weights
from tests import tables

LOADINGS = np.array([[0.9, 0], [0.8, 0], [0.7, 0.1], [0.6, 0.3], [0.5, 0], [0, 0.8], [0.1, 0.7]])
UNIQUE = np.sqrt(1 - (LOADINGS**2).sum(axis=1))
VECTOR = np.linalg.eigh(LOADINGS @ LOADINGS.T + np.diag(UNIQUE**2))[1][:, -1]


def sample(random, kind):
    """Rows whose population weights are VECTOR, and the options that say how they depend."""
    shocks, extra = random.standard_normal((50 if kind == "independent" else 160, 9)), {}
    if kind == "cluster":
        extra["cluster"] = [f"c{row // 8}" for row in range(160)]
        shocks = 0.8 * np.repeat(random.standard_normal((20, 9)), 8, axis=0) + 0.6 * shocks
    if kind == "time":
        extra["time"] = np.arange(1801, 1961)
        for row in range(1, 160):
            shocks[row] = 0.6 * shocks[row - 1] + 0.8 * shocks[row]
    table = tables.labelled(shocks[:, :2] @ LOADINGS.T + shocks[:, 2:] * UNIQUE)
    return table, extra


@pytest.mark.parametrize("kind", ["independent", "cluster", "time"])
def test_intervals_cover_the_ranks_under_the_population_weights(kind, monkeypatch):
    monkeypatch.setattr(sampling, "MOST_REFITS", 80)
    random, covered, widths = np.random.default_rng(1), [], []
    for _ in range(30):
        table, extra = sample(random, kind)
        fit = pr.pca(table.assign(**extra), **{name: name for name in extra})
        index = fit.index("PC1", good=["v1"], kind="ranking", sensitivity=False)
        found = index.table.loc[index.scores.index]
        truth = (table @ (VECTOR * np.sign(VECTOR[0]))).rank(ascending=False).to_numpy()
        covered.append(((found.sampling_lower <= truth) & (truth <= found.sampling_upper)).mean())
        widths.append((found.sampling_upper - found.sampling_lower).median() / len(table))
    assert 0.9 <= np.mean(covered) <= 0.995
    assert np.mean(widths) < 0.3


@pytest.mark.parametrize("shape", [(30, 5), (8, 20)])
def test_refits_are_those_of_rows_drawn_with_replacement(shape):
    table = tables.factors(0, *shape)
    study = pr.pca(table)._study
    grouping = study.inference.grouping
    draws = np.random.default_rng(0).multinomial(shape[0], np.full(shape[0], 1 / shape[0]), 5)
    for times, ours in zip(draws, sampling._resampled(study, grouping, 5), strict=True):
        rows = np.repeat(table.to_numpy(), times, axis=0)
        assert ours.mean == pytest.approx(rows.mean(axis=0))
        assert ours.correlation() == pytest.approx(np.corrcoef(rows.T))


def test_the_tails_are_order_statistics():
    rankings = np.array([np.random.default_rng(seed).permutation(40) + 1 for seed in range(99)])
    best, worst = sampling._tails(rankings, 3, 40)
    assert np.array_equal([best, worst], np.sort(rankings, axis=0)[[2, -3]])


def test_components_that_change_places_in_a_refit_are_matched_again():
    table = tables.blocks(3, {"a": 3, "b": 3}, n=80, noise=0.3)
    fit = pr.pca(table, keep=2, rotation="varimax", concepts={"A": ["a1", "a2", "a3"]})
    assert fit.variances.PC2 > 0.95 * fit.variances.PC1
    found = fit.index("A").table
    assert (found.sampling_upper - found.sampling_lower).median() < 12  # 40 or so, if they were not


def test_a_direction_that_rests_on_a_weak_loading_widens_the_intervals():
    table = tables.blocks(7, {"a": 4}, n=20)
    level = (table.sum(axis=1) - table.sum(axis=1).mean()).to_numpy()
    other = np.random.default_rng(0).standard_normal(20)
    other -= other @ level / (level @ level) * level
    fit = pr.pca(table.assign(weak=0.28 * level / level.std() + other / other.std()))
    firm, doubtful = (fit.index("PC1", good=name).table for name in ("a1", "weak"))
    assert list(firm.index) == list(doubtful.index)
    assert firm.sampling_upper.iloc[0] <= 4 and doubtful.sampling_upper.iloc[0] >= 17


def test_copies_within_a_cluster_add_no_precision():
    table = tables.blocks(4, {"a": 4}, n=25, noise=1.0)
    copies = pd.concat([table] * 16).rename_axis("unit").reset_index()

    def width(fit):
        found = fit.index("PC1", good=["a1"]).table
        return (found.sampling_upper - found.sampling_lower).mean() / len(found)

    assert width(pr.pca(copies, cluster="unit")) == pytest.approx(width(pr.pca(table)), rel=0.25)
    assert width(pr.pca(copies.drop(columns="unit"))) < 0.5 * width(pr.pca(table))


def test_a_rare_dummy_and_a_large_offset_do_no_harm():
    table = tables.blocks(5, {"a": 4}, n=40).round(2).assign(rare=[0.7] + [0.1] * 39)
    near, far = (pr.pca(each).index("PC1", good="a1").table for each in (table, table + 1e9))
    assert (near.sampling_upper - near.sampling_lower).median() <= 6
    assert (near - far)[["sampling_lower", "sampling_upper"]].abs().max(axis=None) <= 1


def test_batches_do_not_change_the_intervals(crime, monkeypatch):
    whole = pr.pca(crime).index("PC1", bad="murder").table
    monkeypatch.setattr(sampling, "BATCH_CELLS", 10)
    monkeypatch.setattr(weights, "CHUNK_CELLS", 70)
    pd.testing.assert_frame_equal(pr.pca(crime).index("PC1", bad="murder").table, whole)


def test_pair_weights_give_ranks_without_sampling_intervals():
    table = tables.blocks(6, {"a": 4}, n=40)
    table.iloc[0] += 8
    index = pr.pca(table, pair_weights="resistant").index("PC1", bad="a1")
    assert index.scores.std() == pytest.approx(1) and index.table.index[-1] == "r1"
    assert index.table.sampling_lower.isna().all() and index.table.rank_lower.notna().all()
    page = " ".join(index.report().text().split()).partition("1 The ranking")[0]
    assert "no margins of sampling error" in page and "less weight" in page


def test_trending_rows_get_ranks_but_no_intervals():
    walks = tables.labelled(np.random.default_rng(0).normal(1, 1, (80, 4)).cumsum(axis=0))
    fit = pr.pca(walks.assign(year=np.arange(1941, 2021)), time="year")
    index = fit.index("PC1", good="v1", kind="ranking", sensitivity=False)
    assert index.table.rank_lower.isna().all() and "trend" in index.table.attrs["reason"]
    assert "ranks have no margins of sampling error" in " ".join(index.report().text().split())


def test_a_row_with_gaps_is_ranked_and_marked_and_the_others_keep_their_intervals():
    table = tables.blocks(6, {"a": 6}, n=50, noise=0.9)
    whole = pr.pca(table).index(good="a1").table
    row = whole.index[25]
    table.loc[row, ["a2", "a3", "a4"]] = np.nan
    index = pr.pca(table).index(good="a1")
    found = index.table.loc[whole.index]
    assert found.filled_cells.sum() == found.filled_cells[row] == 3
    now, before = (each.sampling_upper - each.sampling_lower for each in (found, whole))
    assert now[row] > 2 * before[row] and abs(now.median() - before.median()) <= 1
    assert f"{row}*" in index.report().tables["ranks"].frame().index
    assert row not in pr.pca(table, missing="drop").index(good="a1").table.index


def test_the_error_of_a_filled_score_is_the_conditional_one():
    table = tables.factors(3, 200, 6)
    table.iloc[0, [1, 4]] = np.nan
    index = pr.pca(table).index("PC1", good=[pr.pca(table).loadings.PC1.idxmax()])._index
    precision = np.linalg.inv(index.pca.moments.correlation())[np.ix_([1, 4], [1, 4])]
    own = index.weights[[1, 4]]
    assert index.fill_errors[0] == pytest.approx(
        np.sqrt(own @ np.linalg.solve(precision, own)), 0.01
    )
    assert not index.fill_errors[1:].any()
