"""Names, concepts and rotation."""

import shutil
import subprocess

import numpy as np
import pytest
from numpy.testing import assert_allclose

import pcareport as pr
from pcareport.core.components import leading_variables
from tests import tables

CONCEPTS = {"Efficiency": ["a1", "a2", "a3"], "Size": ["b1", "b2", "b3"]}


def words(fit):
    return " ".join(fit.report().text().split())


def test_leading_variables_carry_three_quarters_and_take_runners_up():
    assert leading_variables(np.array([0.1, -0.9, 0.3])) == [1]
    assert leading_variables(np.array([0.9, 0.9, -0.88, 0.85, 0.2])) == [0, 1, 2, 3]


def test_a_built_name_has_the_leading_labels_and_their_signs():
    table = tables.blocks(0, {"a": 3, "b": 2})
    table["a3"] *= -1
    names = pr.pca(table, variable_labels={"a3": "Cost"}).names
    assert names["PC1"] in ("a1 and a2 versus Cost", "a2 and a1 versus Cost")
    assert sorted(names["PC2"].split(" and ")) == ["b1", "b2"]


def test_a_given_name_appears_wherever_the_component_does(crime):
    built = pr.pca(crime).names["PC1"]
    report = pr.pca(crime, names={"PC1": "Deprivation"}).report()
    assert f"PC1: {built}" not in report.html() and f"“{built}”" not in report.html()
    for table in ("components", "eigenvalues", "loadings", "weights"):
        assert "Deprivation" in repr(report.tables[table])
    assert "Deprivation" in report.figures["score-map"].axes[0].get_xlabel()


def test_names_follow_their_components_when_new_data_swap_them():
    this_year = tables.blocks(0, {"a": 4, "b": 3})
    next_year = tables.blocks(1, {"a": 3, "b": 4})
    assert list(pr.pca(this_year, concepts=CONCEPTS).names.values()) == ["Efficiency", "Size"]
    assert list(pr.pca(next_year, concepts=CONCEPTS).names.values()) == ["Size", "Efficiency"]


def test_a_concept_orients_its_component():
    table = tables.blocks(0, {"a": 4, "b": 2})
    fit = pr.pca(table, concepts={"Thrift": ["-a1", "-a2", "-a3", "-a4"]})
    assert fit.names["PC1"] == "Thrift"
    assert fit.scores.PC1.corr(table.a1) < -0.9
    assert (fit.loadings.PC1[:4] < 0).all()
    assert_allclose(fit.reconstruct(), pr.pca(table).reconstruct())


@pytest.mark.parametrize(
    ("terms", "verdict"),
    [
        (["a1", "b1"], "Poor match"),
        ([*(f"a{j}" for j in range(1, 10)), "-a10"], "Wrong sign on a10"),
    ],
)
def test_a_poor_match_is_reported_and_not_forced(terms, verdict):
    fit = pr.pca(tables.blocks(0, {"a": 10, "b": 3}), concepts={"Idea": terms})
    assert "Idea" not in fit.names.values()
    assert verdict in map(str, fit.report().tables["concepts"].frame()["Result"])
    assert "“Idea” has no component of its own" in words(fit)


def test_two_concepts_cannot_share_a_component():
    concepts = {"Part": ["a1", "a2", "a3"], "Whole": ["a1", "a2", "a3", "a4"]}
    fit = pr.pca(tables.blocks(0, {"a": 4, "b": 2}), concepts=concepts)
    assert fit.names["PC1"] == "Whole"
    assert "Part" not in fit.names.values()


def test_blended_concepts_are_separated_by_a_rotation():
    table = tables.blocks(0, {"a": 3, "b": 3})
    table[["b1", "b2", "b3"]] += 0.5 * table[["a1", "a2", "a3"]].to_numpy()
    assert not set(pr.pca(table, keep=2, concepts=CONCEPTS).names.values()) & set(CONCEPTS)
    for rotation in ("varimax", "promax"):
        fit = pr.pca(table, keep=2, concepts=CONCEPTS, rotation=rotation)
        assert set(fit.names.values()) == set(CONCEPTS)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"names": {"PC9": "X"}}, 'no component "PC9"'),
        ({"names": {"PC5": "X"}}, "PC5 has a name, but is not kept"),
        ({"names": {"PC1": "X", "PC2": "X"}}, "both be named"),
        ({"names": {"PC1": " "}}, "names must be"),
        ({"concepts": {"X": ["murdre"]}}, 'Did you mean "murder"'),
        ({"concepts": {"X": ["murder", "-murder"]}}, "twice"),
        ({"concepts": {"X": []}}, "concepts must be"),
        ({"rotation": "oblimin"}, "rotation must be"),
        ({"scale": {"murder": 1}}, "scale has no value"),
        ({"scale": [1, 2]}, "2 values, for 7 variables"),
        ({"between_classes": 3}, "only with pair_weights"),
        ({"alpha": 5}, "alpha must be"),
        ({"kep": 2}, 'Did you mean "keep"'),
    ],
)
def test_bad_options_name_their_cause(crime, options, message):
    with pytest.raises(pr.InputError, match=message):
        pr.pca(crime, **options)


def test_rotation_leaves_the_tests_alone(crime):
    plain, rotated = pr.pca(crime), pr.pca(crime, rotation="promax")
    assert plain.eigenvalues.equals(rotated.eigenvalues)
    assert plain.multiplicity_test([2, 3]).robust == rotated.multiplicity_test([2, 3]).robust


def test_varimax_leaves_the_worst_start():
    loadings = pr.pca(tables.blocks(0, {"a": 2}, noise=1), keep=2, rotation="varimax").loadings
    assert_allclose(loadings.abs().max(axis=1), loadings.abs().max(axis=None))
    assert loadings.abs().max(axis=None) > 0.95


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is absent")
def test_promax_matches_r(crime, tmp_path):
    crime.to_csv(tmp_path / "crime.csv", index=False)
    script = (
        "p <- prcomp(read.csv('crime.csv'), scale.=TRUE);"
        "l <- varimax((p$rotation %*% diag(p$sdev))[, 1:3], eps=1e-14)$loadings;"
        "cat(promax(unclass(l))$loadings)"
    )
    printed = subprocess.check_output(["Rscript", "-e", script], cwd=tmp_path, text=True)
    expected = np.array(printed.split(), dtype=float).reshape(3, 7).T
    loadings = pr.pca(crime, keep=3, rotation="promax").loadings
    assert_allclose(loadings, tables.signed_like(loadings, expected), atol=1e-6)
