"""The default index, the method's choices, pillars and winsorizing."""

import re
from contextlib import suppress
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import mstats

import pcareport as pr
from tests import tables

pytestmark = pytest.mark.usefixtures("few_refits")


def findings(index):
    return " ".join(index.report(sections=["findings"]).text().split())


def true_declarations(signs):
    for size in (1, 2, len(signs)):
        for names in combinations(signs, size):
            yield {
                "good": [name for name in names if signs[name] > 0],
                "bad": [name for name in names if signs[name] < 0],
            }


@pytest.mark.parametrize("rotation", [None, "varimax"])
def test_one_factor_gives_one_ranking_whatever_is_truly_declared(rotation):
    signs = {"a1": 1, "a2": -1, "a3": 1, "a4": 1}
    fit = pr.pca(tables.blocks(0, {"a": 4}, n=60, noise=1) * signs, rotation=rotation)
    assert fit.n_components == 3
    first, *others = (fit.index(**each) for each in true_declarations(signs))
    assert list(first.component_weights) == [1] and (first.weights * pd.Series(signs) > 0.2).all()
    for other in others:
        pd.testing.assert_frame_equal(other.table, first.table)


def test_a_contrast_that_stands_out_is_never_counted():
    table = tables.blocks(1, {"a": 4, "b": 3}, n=300)
    fit = pr.pca(table.add(0.8 * np.random.default_rng(9).standard_normal(300), axis=0))
    assert fit.n_dimensions == 2
    for declared in true_declarations(dict.fromkeys(table, 1)):
        assert list(fit.index(**declared).scores) == pytest.approx(list(fit.z_scores.PC1))
    assert "own variables against one another" in findings(fit.index(good="a1"))


def test_a_separate_dimension_counts_once_it_has_a_direction():
    fit = pr.pca(tables.blocks(0, {"a": 4, "b": 2}, n=200))
    alone, both = fit.index(good="a1"), fit.index(good="a3", bad="b2")
    assert list(alone.component_weights.index) == ["PC1"]
    assert "neither end of it was declared" in findings(alone)
    assert list(both.component_weights.index) == ["PC1", "PC2"] and both.weights.b1 < -0.1
    assert list(fit.index(good=["a1", "a2"], bad="b1").scores) == pytest.approx(list(both.scores))
    assert list(fit.index("all", good="a1", bad="b1").scores) == pytest.approx(list(both.scores))


def test_a_declaration_that_the_first_dimension_bears_out_adds_no_other():
    table = tables.blocks(0, {"a": 12, "b": 3}, n=2000, noise=0.3)
    table[["b1", "b2", "b3"]] += 0.33 * table[["a1"]].to_numpy()
    fit = pr.pca(table)
    assert fit.n_dimensions == 2 and 0.3 < fit.loadings.PC1.b1 < 0.6 * fit.loadings.PC2.b1
    for good in (["a1"], ["a1", "b1"], list(table)):
        assert list(fit.index(good=good).scores) == pytest.approx(list(fit.z_scores.PC1))
    assert "counts the declared variables without it" in findings(fit.index(good=["a1", "b1"]))
    with pytest.raises(pr.InputError, match="which way is up for PC1"):
        fit.index(bad="b1")  # which would turn all the others upside down


def factor_table(seed):
    """One to three factors, related or not, and the true direction of each variable."""
    random = np.random.default_rng(seed)
    own = np.repeat(range(seed % 3 + 1), [[5], [4, 2], [3, 2, 2]][seed % 3])
    n, shared = [50, 200][seed % 2], [0, 0.2, 0.5][seed // 6]
    factors = random.normal(0, (1 - shared) ** 0.5, (n, 3)) + random.normal(0, shared**0.5, (n, 1))
    signs = random.choice([-1, 1], len(own))
    values = (factors[:, own] + 0.5 * random.standard_normal((n, len(own)))) * signs
    return pd.DataFrame(values).add_prefix("v"), pd.Series(signs).add_prefix("v")


@pytest.mark.parametrize("seed", range(18))
def test_a_true_statement_that_the_ranking_bears_out_never_changes_it(seed):
    table, signs = factor_table(seed)
    fit, found = pr.pca(table, rotation="varimax" if seed % 5 == 4 else None), {}
    for names in (each for size in range(len(signs)) for each in combinations(table, size + 1)):
        good, bad = ([name for name in names if signs[name] == side] for side in (1, -1))
        with suppress(pr.InputError):
            found[frozenset(names)] = fit.index(good=good, bad=bad)._index
    assert frozenset(table) in found and len(found) >= 0.9 * (2 ** len(signs) - 1)
    for names, index in found.items():
        borne_out = (index.weights * signs > 0) & (index.correlations * signs >= 0.3)
        for name in signs.index[borne_out]:
            assert np.array_equal(found[names | {name}].weights, index.weights)
        assert (index.weights * signs)[list(names)].min() > 0
    if seed % 3 == 0:
        assert len({tuple(index.weights) for index in found.values()}) == 1


@pytest.mark.parametrize("seed", range(1, 18, 2))
def test_the_first_page_names_every_declared_variable_that_counts_the_other_way(seed):
    table, signs = factor_table(seed)
    signs["v0"] *= -1
    index = pr.pca(table).index(good=signs.index[signs > 0], bad=signs.index[signs < 0])
    told = " ".join(re.findall(r"Though declared \w+, (.*?) the score", findings(index)))
    assert set(re.findall(r"v\d", told)) == set(signs.index[index.weights * signs < 0]) != set()


def test_a_codebook_declares_and_one_contrary_variable_is_named():
    table = tables.blocks(2, {"a": 5}, n=60) * [1, 1, 1, -1, -1]
    codebook = pd.DataFrame({"column": list(table), "direction": [*["good"] * 4, "bad"]})
    index = pr.pca(table, codebook=codebook).index()
    assert list(np.sign(index.weights)) == [1, 1, 1, -1, -1]
    assert "Though declared good, a4 lowers the score" in findings(index)


def test_the_range_is_that_of_the_rankings_made_in_the_other_ways(crime):
    declared = {"good": ["hs_grad", "white"], "bad": ["violent", "murder", "poverty"]}

    def ranks(table):
        own = {side: [n for n in names if n in table] for side, names in declared.items()}
        return pr.pca(table).index("PC1", **own).ranks

    fit = pr.pca(crime)
    index = fit.index(**declared)
    signs = np.sign(np.sign(index.weights) @ index.pca.loadings**3)
    blends = (index.pca.z_scores * index.pca.variances * signs).cumsum(axis=1)
    table = index.table.loc[crime.index]
    others = pd.concat(
        [
            *(ranks(crime.drop(columns=name)) for name in crime),
            ranks(crime.rank()),
            blends.rank(ascending=False),
            table[["equal_weights_rank", "sampling_lower", "sampling_upper"]],
        ],
        axis=1,
    )
    assert list(table.rank_lower) == list(others.min(axis=1))
    assert list(table.rank_upper) == list(others.max(axis=1))
    plain = fit.index(**declared, sensitivity=False).table
    assert list(plain.rank_upper) == list(plain.sampling_upper) == list(index.table.sampling_upper)


def test_each_theme_has_the_index_of_its_own_variables(tmp_path):
    table = tables.blocks(1, {"a": 3, "b": 3}, n=80)
    table = table.add(np.random.default_rng(9).standard_normal(80), axis=0) * [1, 1, 1, -1, -1, -1]
    themes = {"Income": ["a1", "a2", "a3"], "Safety": ["b1", "b2", "b3"]}
    index = pr.pca(table, themes=themes).index(good="a1")
    for name, declared in (("Income", {"good": "a1"}), ("Safety", {"bad": "b1"})):
        own = pr.pca(table[themes[name]]).index("PC1", **declared)
        assert list(index.subindices[name]) == pytest.approx(list(own.scores))
    printed = index.report().tables
    assert printed["pillar-table"].frame()["Share of the index"].sum() == pytest.approx(1)
    index.report().save(tmp_path / "r.csv")
    exported = pd.read_csv(tmp_path / "r.csv")
    assert list(exported["From Income"] + exported["From Safety"]) == pytest.approx(
        [*exported.Score]
    )
    assert "Equal pillars" in printed["choices"].frame().index


def test_the_scale_runs_from_0_to_100(crime):
    table = pr.pca(crime).index(bad="murder").table
    assert list(table.score_100) == pytest.approx(
        list(100 * (table.score - table.score.min()) / np.ptp(table.score))
    )


@pytest.mark.parametrize("n", [51, 40])
def test_winsorizing_is_that_of_scipy_and_spares_a_rare_dummy(crime, n):
    table = crime.head(n).assign(rare=[1] + [0] * (n - 1))
    pulled = table.apply(lambda x: mstats.winsorize(x.to_numpy(), (0.05, 0.05)).data)
    index = pr.pca(table).index(bad="murder", winsorize=0.05)
    theirs = pr.pca(pulled.assign(rare=table.rare)).index(bad="murder")
    assert list(index.scores) == pytest.approx(list(theirs.scores))
    assert f"{(pulled != table).drop(columns='rare').sum(axis=None)} values were" in findings(index)
