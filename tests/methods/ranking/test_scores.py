"""Scores, directions, ranks and groups, against plain formulas."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.decomposition import PCA
from statsmodels.datasets import grunfeld

import pcareport as pr
from pcareport.cli import main
from pcareport.methods.ranking.fit import index as index_fit
from pcareport.methods.ranking.fit.ranks import percentiles_of, quantiles_of, ranks_of
from tests import tables

TWO = {"Wealth": ["a1", "a2", "a3", "a4"], "Crime": ["b1", "b2"]}


@pytest.fixture
def crime(crime):
    return crime.rename(index=str.strip)


@pytest.fixture
def two_blocks():
    return tables.blocks(0, {"a": 4, "b": 2}, n=120)


def standardized(table):
    return (table - table.mean()) / table.std()


@pytest.mark.parametrize("scale", [True, False])
def test_one_component_is_its_standardized_score(crime, scale):
    theirs = PCA(1, whiten=True, svd_solver="full").fit_transform(
        standardized(crime) if scale else crime
    )[:, 0]
    theirs *= -np.sign(np.corrcoef(theirs, crime.violent)[0, 1])
    index = pr.pca(crime, scale=scale).index("PC1", bad=["violent"])
    assert index.scores.to_numpy() == pytest.approx(theirs)
    assert list(index.scores.index) == list(crime.index)
    assert list(index.ranks) == list(stats.rankdata(-theirs))
    assert index.table.index[-1] == "District of Columbia"
    assert list(index.table["rank"]) == list(range(1, 52))


@pytest.mark.parametrize("rotation", [None, "varimax", "promax"])
def test_kept_components_are_weighted_by_variance(two_blocks, rotation):
    fit = pr.pca(two_blocks, keep=2, concepts=TWO, rotation=rotation)
    index = fit.index()
    assert list(index.component_weights) == pytest.approx(list(fit.variances / fit.variances.sum()))
    assert list(index.scores) == pytest.approx(list(standardized(fit.z_scores @ fit.variances)))


@pytest.mark.parametrize("scale", [True, False])
def test_contributions_add_up_to_the_scores(crime, scale):
    index = pr.pca(crime, scale=scale).index("PC1", bad="violent")
    assert index.contributions.to_numpy() == pytest.approx(
        (standardized(crime) * index.weights).to_numpy()
    )
    assert list(index.contributions.sum(axis=1)) == pytest.approx(list(index.scores))
    table = index.report().tables["index-weights"].frame().loc[list(crime)]
    assert list(table.Correlation) == pytest.approx(list(crime.corrwith(index.scores)))
    assert table.Share.sum() == pytest.approx(1)


def test_equal_weights_follow_the_declared_direction_or_else_the_index(crime):
    index = pr.pca(crime).index("PC1", good=["hs_grad", "urban"], bad=["murder"])
    assert index.weights["urban"] < 0 < index.weights["white"]
    signs = pd.Series(-1, crime.columns).mask(crime.columns.isin(["hs_grad", "urban", "white"]), 1)
    expected = (standardized(crime) @ signs).rank(ascending=False)
    assert list(index.table.equal_weights_rank[crime.index]) == list(expected)
    assert "Though declared good, urban lowers" in " ".join(index.summary().split())


@pytest.mark.parametrize("seed", range(8))
def test_no_arbitrary_sign_reaches_the_ranking(seed):
    table = tables.blocks(seed, {"a": 5}, n=30)
    random = np.random.default_rng(seed)
    signs = pd.Series(random.choice([-1, 1], 5), table.columns)
    other = (table * signs).iloc[random.permutation(30), random.permutation(5)]
    declared = {"good" if signs.a1 > 0 else "bad": ["a1"]}
    ours = pr.pca(other).index("PC1", **declared).table
    theirs = pr.pca(table).index("PC1", good=["a1"]).table
    assert list(ours.index) == list(theirs.index)
    assert list(ours.score) == pytest.approx(list(theirs.score))
    assert table.a1[ours.index[0]] > table.a1.mean()


def test_a_reversed_component_takes_its_name_and_concept_along(two_blocks):
    fit = pr.pca(two_blocks, keep=2, concepts=TWO)
    index = fit.index(bad=["b1"])
    assert index.pca.names == {"PC1": "Wealth", "PC2": "Crime, reversed"}
    assert index.pca.loadings.to_numpy() == pytest.approx(fit.loadings.to_numpy() * [1, -1])
    assert fit.names["PC2"] == "Crime"
    text = " ".join(index.report().text().split())
    assert "low b1 and low b2" in text and "It falls with b" in text
    assert '"Crime": ["b1", "b2"]' in text  # the options, as they were given
    assert list(index.pca.index().scores) == pytest.approx(list(index.scores))


def test_a_built_name_follows_the_reversal(two_blocks):
    index = pr.pca(two_blocks, keep=2).index("pc2", bad=["b1"])
    assert index.pca.names["PC2"].startswith("Low b")


def test_a_component_goes_by_its_name(two_blocks):
    fit = pr.pca(two_blocks, keep=2, concepts=TWO)
    assert list(fit.index("Crime").scores) == pytest.approx(list(fit.z_scores.PC2))


@pytest.mark.parametrize(
    ("fitting", "options", "message"),
    [
        ({}, {"component": "PC1"}, r'which way is up for PC1.*good=\["a\d"\]'),
        ({"names": {"PC1": "Wealth"}}, {"component": "Wealth"}, "which way is up for PC1"),
        ({}, {"component": "all", "good": ["a1"]}, 'which way is up for PC2.*component="PC1"'),
        ({}, {"component": "PC1", "good": ["b1"]}, "None of the good or bad variables"),
        ({}, {"component": "PC1", "good": ["a1"], "bad": ["a2"]}, '"a1" is good.*"a2" is bad'),
        ({}, {}, "which way is up for PC1"),
        ({}, {"good": ["a1"], "bad": ["a2"]}, '"a1" is good.*"a2" is bad'),
        ({"concepts": TWO}, {"winsorize": 5}, "winsorize must be a share"),
        ({"concepts": TWO}, {"kind": "series"}, "one row for each date"),
        ({}, {"good": ["a1"], "bad": ["a1"]}, "both good and bad"),
        ({}, {"good": ["a11"]}, 'good: There is no analysed variable "a11"'),
        ({}, {"component": "PC3", "good": ["a1"]}, "Set keep to 3"),
        ({"concepts": TWO}, {"component": "Welth"}, 'Did you mean "Wealth"'),
        ({"concepts": {"Mix": ["a1", "-a2"]}}, {"component": "Mix"}, "names no component"),
        ({"concepts": TWO}, {"quantiles": 1}, "quantiles must be"),
        ({"concepts": TWO}, {"goood": ["a1"]}, 'Did you mean "good"'),
        ({"concepts": TWO, "alpha": 1e-6}, {}, "alpha of at least"),
    ],
)
def test_refusals(two_blocks, fitting, options, message):
    with pytest.raises(pr.InputError, match=message):
        pr.pca(two_blocks, keep=2, **fitting).index(**options)


def test_a_matrix_or_too_many_rows_are_refused(two_blocks, monkeypatch):
    with pytest.raises(pr.InputError, match="matrix alone gives no ranking"):
        pr.pca(pr.from_matrix(two_blocks.corr(), 120)).index("PC1", good=["a1"])
    monkeypatch.setattr(index_fit, "MOST_ROWS", 100)
    with pytest.raises(pr.InputError, match="at most 100 rows"):
        pr.pca(two_blocks).index("PC1", good=["a1"])


def test_scores_that_differ_by_rounding_alone_are_tied():
    random = np.random.default_rng(0)
    first = random.integers(1, 6, 100)
    second = np.clip(first + random.integers(-1, 2, 100), 1, 5)
    table = pd.DataFrame({"a": [*first, *second], "b": [*second, *first]}) + 0.1
    found = pr.pca(table).index("PC1", good=["a"]).table
    totals = np.r_[first + second, first + second]
    assert list(found["rank"]) == sorted(stats.rankdata(-totals, "min"))
    assert (found.groupby("rank")[["quantile", "percentile"]].nunique() == 1).all(axis=None)


@pytest.mark.parametrize("seed", range(20))
def test_groups_respect_weights_and_ties(seed):
    random = np.random.default_rng(seed)
    scores, weights = random.integers(0, 12, 30) / 7, random.integers(1, 9, 30)
    ranks = ranks_of(scores)
    percentiles = percentiles_of(ranks, weights)
    expected = stats.percentileofscore(np.repeat(scores, weights), scores, "mean") / 100
    assert percentiles == pytest.approx(expected)
    groups = quantiles_of(percentiles, 4)
    assert (np.abs((groups - 0.5) / 4 - expected) <= 0.125 + 1e-12).all()
    assert list(quantiles_of(percentiles_of(ranks, weights * 0.1), 4)) == list(groups)


def test_groups_without_weights_are_those_of_pandas():
    index = pr.pca(tables.blocks(1, {"a": 3}, n=60)).index("PC1", good="a1", quantiles=10)
    assert list(index.table["quantile"]) == list(pd.qcut(index.table.score, 10, labels=False) + 1)


def test_frequencies_are_repeated_rows():
    table = tables.blocks(2, {"a": 3}, n=25)
    times = np.random.default_rng(0).integers(1, 5, 25)
    counted = pr.pca(table.assign(n=times), frequencies="n").index("PC1", good="a1").table
    repeated = table.iloc[np.repeat(np.arange(25), times)].reset_index(drop=True)
    theirs = pr.pca(repeated).index("PC1", good="a1").table.drop_duplicates("rank")
    for column in ("score", "percentile", "quantile"):
        assert list(counted[column]) == pytest.approx(list(theirs[column]))


def test_the_command_ranks_the_firms_in_the_last_year(tmp_path, capsys):
    columns, source = ["invest", "value", "capital"], tmp_path / "grunfeld.csv"
    grunfeld.load_pandas().data.to_csv(source, index=False)
    words = ["index", str(source), "--where", "year=1954", "--columns", ",".join(columns)]
    assert main([*words, "--component", "PC1"]) == 2
    assert "--good or --bad" in capsys.readouterr().err
    words += ["--component", "PC1", "--good", "invest,value"]
    assert main([*words, "-o", str(tmp_path / "r.csv"), "-o", str(tmp_path / "r.json")]) == 0
    table = pd.read_csv(source).query("year == 1954").set_index("firm")[columns]
    vector = np.linalg.eigh(table.corr())[1][:, -1]
    expected = standardized(standardized(table) @ (vector * np.sign(vector[0])))
    expected = expected.sort_values(ascending=False)
    written = pd.read_csv(tmp_path / "r.csv", index_col=0)
    assert list(written.index) == list(expected.index) and len(written) == 11
    assert list(written.Score) == pytest.approx(list(expected))
    numbers = json.loads((tmp_path / "r.json").read_text())
    assert numbers["ranking"]["rank_upper"] == list(written["Worst rank"])
    assert np.sum(numbers["contributions"], axis=1) == pytest.approx(list(expected))
    assert main(words) == 0
    assert f"{expected.index[0]} ranks first" in capsys.readouterr().out
