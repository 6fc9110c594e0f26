"""Which classes are found, and whether they are called natural."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_wine
from statsmodels import datasets

import pcareport as pr
from benchmarks.simulation.typology import DESIGNS, adjusted_rand, cloud, is_right, planted
from pcareport.data import limits
from pcareport.methods.typology.fit import sample, typology
from tests.conftest import ROOT


def three(n=150, seed=0):
    return planted((1, 1, 1), 9, np.random.default_rng(seed), n, 6)


def within(scores, classes):
    return ((scores - scores.groupby(np.asarray(classes)).transform("mean")) ** 2).sum().sum()


@pytest.mark.parametrize("name", ["statecrime", "macrodata", "grunfeld"])
def test_the_partition_is_that_of_hcpc_or_a_tighter_one(name):
    """The reference is FactoMineR 2.7's HCPC(PCA(x, ncp = 5), nb.clust = k): a digit per row."""
    table = getattr(datasets, name).load_pandas().data
    fit = pr.pca(table.drop(columns=["year", "quarter", "firm"], errors="ignore").to_numpy())
    for k, digits in json.loads((ROOT / "tests/reference/hcpc.json").read_text())[name].items():
        found, theirs = fit.typology(int(k)), list(digits)
        tighter = within(found.pca.scores, found.classes) < within(found.pca.scores, theirs)
        assert tighter or adjusted_rand(found.classes, theirs) >= 0.9


@pytest.mark.parametrize("name", list(DESIGNS)[:-1:2])
def test_planted_classes_are_found_and_one_cloud_is_classless(name):
    random = np.random.default_rng(2)
    assert all(is_right(*DESIGNS[name](random, 210, 8)) for _ in range(2))


@pytest.mark.parametrize("name", ["One cloud: lognormal", "Classes of 6:3:1, 8 apart"])
def test_so_they_are_in_a_table_of_states(name):
    random = np.random.default_rng(3)
    assert sum(is_right(*DESIGNS[name](random, 49, 6)) for _ in range(20)) >= 18


def test_the_wines_fall_into_their_three_cultivars(tmp_path):
    wine = load_wine(as_frame=True)
    found = pr.pca(wine.data).typology()
    assert (found.natural, found.n_classes) == (True, 3)
    assert adjusted_rand(found.classes, wine.target) > 0.8
    found.save(tmp_path / "wine.json")
    assert pr.load(tmp_path / "wine.json").predict(wine.data).tolist() == found.classes.tolist()


def test_profiles_are_the_means_in_own_units():
    table = np.exp(three()[0] / 4).assign(
        extra=np.where(np.arange(150) % 4, np.arange(150), np.nan)
    )
    found = pr.pca(table, preprocess={"x0": "log"}, supplementary=["extra"]).typology()
    expected = table.assign(x0=np.log(table.x0)).groupby(found.classes).mean()
    assert_allclose(found.profiles, expected.assign(x0=np.exp(expected.x0)))
    assert found.profiles.index.tolist() == [1, 2, 3]
    assert found.pca.scores.PC1.groupby(found.classes).mean().is_monotonic_increasing


def test_profiles_of_ranks_and_categories_are_in_own_units_too():
    table = three()[0].assign(floor=lambda t: np.where(t.x0 > t.x0.median(), "tile", "earth"))
    ranked = pr.pca(table, correlation="spearman").typology(3)
    assert_allclose(ranked.profiles, table.drop(columns="floor").groupby(ranked.classes).mean())
    mixed = pr.pca(table, categorical=["floor"]).typology(3)
    tiled = (table.floor == "tile").groupby(mixed.classes).mean()
    assert_allclose(mixed.profiles["floor=tile"], tiled, atol=1e-12)


def test_typical_members_are_nearest_to_their_center(crime):
    found = pr.pca(crime).typology(3)
    scores = found.pca.scores
    distances = ((scores - scores.groupby(found.classes).transform("mean")) ** 2).sum(axis=1)
    for number, members in found.typical.items():
        assert members == distances[found.classes == number].nsmallest(5).index.tolist()


def test_stability_tells_real_classes_from_slices_of_a_ball():
    ball = cloud("unrelated", np.random.default_rng(0), 150, 6)[0]
    assert pr.pca(three()[0]).typology().stability.min() > 0.95
    assert pr.pca(ball).typology(3).stability.max() < 0.65


def test_neither_a_rotation_nor_the_order_of_the_rows_changes_the_classes(crime):
    plain = pr.pca(crime, keep=3).typology(4).classes
    for fit in pr.pca(crime, keep=3, rotation="promax"), pr.pca(crime[::-1], keep=3):
        assert adjusted_rand(fit.typology(4).classes[plain.index], plain) == 1


def test_frequencies_are_repeated_rows(crime):
    counts = np.random.default_rng(0).integers(1, 5, len(crime))
    counted = pr.pca(crime.assign(count=counts), frequencies="count").typology(4)
    repeated = pr.pca(crime.to_numpy().repeat(counts, axis=0)).typology(4)
    assert_allclose(counted.profiles, repeated.profiles)


def test_sampling_weights_count_in_the_profiles_whatever_their_scale():
    table, weights = three()[0], np.random.default_rng(0).uniform(1, 4, 150)
    small, large = (
        pr.pca(table.assign(w=weights * k), weights="w").typology() for k in (1e-4, 1e4)
    )
    assert small.natural and small.classes.equals(large.classes)
    first = small.classes == 1
    assert_allclose(small.profiles.loc[1], np.average(table[first], 0, weights[first]))


def test_a_far_outlier_is_no_kind_and_hides_none():
    table, truth = three()
    table.loc[150] = table.mean() + 25 * np.array([1, -1, 1, -1, 1, -1])
    found = pr.pca(table).typology()
    assert (found.natural, found.n_natural) == (True, 3)
    assert adjusted_rand(found.classes[:150], truth) == 1


def test_the_steps_of_a_short_scale_make_no_classes():
    random = np.random.default_rng(0)
    answers = np.clip(
        np.rint(random.normal(3, 1, (3000, 1)) + random.normal(0, 0.6, (3000, 2))), 1, 5
    )
    assert pr.pca(answers, scale=False).typology().n_natural == 1


def test_a_large_table_is_reduced_and_streams_alike(monkeypatch, tmp_path):
    monkeypatch.setattr(sample, "MOST_ROWS", 1_000)
    monkeypatch.setattr(typology, "SEARCH_ROWS", 600)
    monkeypatch.setattr(typology, "TREE_ROWS", 200)
    table, truth = three(6_000)
    table.to_csv(tmp_path / "rows.csv", index=False)
    held = pr.pca(table).typology()
    assert adjusted_rand(held.classes, truth) > 0.99
    monkeypatch.setattr(limits, "CELLS_IN_MEMORY", 10_000)
    monkeypatch.setattr(limits, "CHUNK_BYTES", 100_000)
    streamed = pr.pca(tmp_path / "rows.csv").typology()
    assert streamed.classes.tolist() == held.classes.tolist()
    assert_allclose(streamed.profiles, held.profiles)
    assert_allclose(streamed.stability, held.stability)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"classes": 1}, "from 2 to 20"),
        ({"classes": 5}, "only 4 rows differ"),
        ({"classes": 2, "class_names": {3: "Third"}}, "only 2 classes"),
        ({"classes": 2, "class_names": ["Same", "Same"]}, 'both be named "Same"'),
        ({"clases": 2}, 'Did you mean "classes"'),
    ],
)
def test_refusals(options, message):
    rows = pd.DataFrame([[1.5, 2, 9], [4, 1.5, 3], [7, 8, 2.5], [3, 9, 8]] * 3)
    with pytest.raises(pr.InputError, match=message):
        pr.pca(rows).typology(**options)


def test_a_matrix_has_no_rows_to_class(crime):
    with pytest.raises(pr.InputError, match="takes the rows"):
        pr.pca(pr.from_matrix(crime.corr(), n=51)).typology()
