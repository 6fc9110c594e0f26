"""Where built names come from, and the tables' caps."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pcareport as pr
from pcareport.core.shapes import order_of
from pcareport.data.model import Variable
from tests import tables

MATURITIES = {"3Mo": 0.25, "6Mo": 0.5, "1Yr": 1, "2Yr": 2, "3Yr": 3, "5Yr": 5, "10Yr": 10}
SHARED = Path(__file__).parents[3] / "shared" / "data"


def yields(seed=0):
    """Nelson and Siegel's curves."""
    rng, x = np.random.default_rng(seed), 0.7 * np.array([*MATURITIES.values()])
    slope = (1 - np.exp(-x)) / x
    factors = rng.normal(size=(200, 3)) * [4, 1.5, 2]
    curves = factors @ [np.ones(7), slope, slope - np.exp(-x)]
    return pd.DataFrame(curves + 0.01 * rng.normal(size=(200, 7)), columns=[*MATURITIES])


def words(fit, **options):
    return " ".join(fit.report(**options).text().split())


@pytest.mark.parametrize(
    ("labels", "ordered"),
    [
        ("1 Mo,1 Yr,6 Mo,30 Yr", True),
        ("1990,1991,1992,1993,1995", True),
        ("0-4,5-9,10-14,15-19,20+", True),
        ("age 20,age 21,age 22,age 23,age 24", True),
        ("r1,r3,r6,r12,r120", True),
        ("gdp1990,gdp1995,gdp2000,gdp2005,gdp2010", True),
        ("x1,x2,x3,x4,x5,x6", False),
        ("0,1,2,3,4,5", False),
        ("hv206,hv207,hv208,hv209,hv210", False),
        ("311,312,321,322,334", False),
        ("gdp1990,gdp1995,pop1990,pop1995,pop2000", False),
    ],
)
def test_which_labels_make_a_scale(labels, ordered):
    assert (order_of([Variable(x, x) for x in labels.split(",")]) is not None) == ordered


@pytest.mark.parametrize("seed", range(4))
def test_level_slope_and_curvature_are_always_turned_the_same_way(seed):
    table = yields(seed).sample(frac=1, axis=1, random_state=seed)
    fit = pr.pca(table, keep=3)
    assert list(fit.names.values()) == ["Level", "Slope", "Curvature"]
    assert fit.loadings.PC2["10Yr"] > 0 > fit.loadings.PC2["3Mo"]
    assert fit.loadings.PC3["2Yr"] > 0 > fit.loadings.PC3["10Yr"]


def test_shapes_are_shown_even_where_they_are_not_kept():
    fit = pr.pca(yields())
    assert fit.n_components == 1
    loadings = fit.report().tables["loadings"].frame()
    assert list(loadings.columns[:3]) == ["PC1: Level", "PC2: Slope", "PC3: Curvature"]
    assert list(loadings.index) == [*MATURITIES]


def test_markers_find_their_component_and_keep_it():
    fit = pr.pca(yields(), concepts={"Inversion": ["-10Yr", "3Mo"]})
    assert fit.names == {"PC1": "Level", "PC2": "Inversion"}
    assert fit.scores.PC2.corr(yields()["3Mo"] - yields()["10Yr"]) > 0.9
    assert "More are kept" in words(fit)


def test_reverse_turns_the_scores_and_the_name():
    plain, turned = pr.pca(yields(), keep=2), pr.pca(yields(), keep=2, reverse="PC2")
    assert np.allclose(turned.scores, plain.scores * [1, -1])
    assert turned.names["PC2"] == "Reversed slope"
    with pytest.raises(pr.InputError, match="concept's signs"):
        pr.pca(yields(), concepts={"Slope": ["10Yr", "-3Mo"]}, reverse="Slope")
    with pytest.raises(pr.InputError, match='no component "PC3"'):
        pr.pca(yields(), keep=2, reverse="PC3")


def test_totals_have_an_overall_size_and_its_contrasts_are_shown():
    rng = np.random.default_rng(0)
    totals = 50 * rng.lognormal(size=(80, 1)) * rng.lognormal(sigma=0.2, size=(80, 4))
    table = pd.DataFrame(totals, columns=["staff", "sales", "assets", "wages"])
    fit = pr.pca(table)
    assert fit.names == {"PC1": "Overall size"}
    assert words(fit).count("This component is not kept") == 2
    assert pr.pca(table, preprocess="log").names == fit.names
    assert pr.pca(table.add_suffix(" per head")).names != fit.names
    assert pr.pca(table - table.median()).names != fit.names


def test_themes_name_components_and_have_their_mean_r2():
    table = tables.blocks(0, {"a": 6, "b": 3})
    table[["a5", "a6"]] *= -1
    themes = {
        "Output": ["a1", "a2", "a3", "a4"],
        "Slack": ["a5", "a6"],
        "Prices": ["b1", "b2", "b3"],
    }
    fit = pr.pca(table, themes=themes)
    assert list(fit.names.values()) == ["Output versus Slack", "Prices"]
    printed = fit.report().tables["themes"].frame()
    expected = np.mean([table[each].corr(fit.scores.PC2) ** 2 for each in themes["Prices"]])
    assert printed.loc["Prices", "PC2: Prices"] == pytest.approx(expected)


def test_a_category_is_one_variable_in_a_name_and_a_level_in_a_concept():
    table = tables.blocks(0, {"a": 3}, noise=0.5)
    floor = pd.cut(table.a1, [-9, -0.6, 0.6, 9], labels=["earth", "cement", "tile"])
    table = pd.DataFrame(
        {"floor": floor.astype(str), "fridge": (table.a2 > 0) * 1, "rooms": table.a3}
    )
    options = {"categorical": ["floor", "fridge"], "keep": 2}
    fit = pr.pca(table, **options)
    assert sorted(fit.names["PC1"].replace(" and", ",").split(", ")) == ["floor", "fridge", "rooms"]
    assert "floor: cement" in fit.names["PC2"]
    assert str(fit._view.ends(0)[1]) == "low rooms, no fridge and floor: earth"
    poor = pr.pca(table, concepts={"Poverty": ["floor=earth", "fridge=No"]}, **options)
    assert poor.names["PC1"] == "Poverty"
    assert poor.scores.PC1.corr(table.rooms) < -0.8
    with pytest.raises(pr.InputError, match="floor=tile"):
        pr.pca(table, concepts={"Wealth": ["floor"]}, **options)


def test_shared_words():
    table = tables.blocks(0, {"a": 4, "b": 3})
    table.columns = [
        *(f"School enrolment, {x} (%)" for x in ("girls", "boys", "primary", "secondary")),
        *(f"{x} mortality rate" for x in ("Infant", "Child", "Maternal")),
    ]
    assert list(pr.pca(table).names.values()) == ["School enrolment", "mortality rate"]


@pytest.mark.parametrize("seed", range(6))
def test_names_are_short_and_distinct_whatever_the_labels(seed):
    rng = np.random.default_rng(seed)
    parts = ["Gross", "net", "of", "very long indeed", "(US$)", "x" * 50, "and", "人口,"]
    labels = [
        " ".join([*rng.choice(parts, rng.integers(1, 9)), "abcdefghijkl"[j]]) for j in range(12)
    ]
    table = pd.DataFrame(rng.normal(size=(40, 12)), columns=labels)
    names = list(pr.pca(table, keep="all", rotation=[None, "varimax"][seed % 2]).names.values())
    assert len(set(names)) == 12
    assert all(len(name) <= 45 and " more" not in name for name in names)


@pytest.mark.skipif(not SHARED.exists(), reason="the shared data are absent")
def test_real_tables():
    book = SHARED / "fred-md-codebook.csv"
    fred = pr.pca(SHARED / "published" / "fred-md.csv", codebook=book, keep=3).names
    assert "Output and income" in fred["PC1"]
    assert "Prices" in fred.values()
    treasury = SHARED / "published" / "treasury-yields-2022.csv"
    assert pr.pca(treasury, concepts={"Slope": ["10Yr", "-3Mo"]}).names["PC2"] == "Slope"


def test_a_cap_cuts_many_rows_or_none_and_the_formula_is_whole_or_absent():
    few = pr.pca(tables.blocks(0, {"a": 13, "b": 12})).report().tables
    assert (len(few["loadings"].frame()), len(few["weights"].frame())) == (25, 26)
    fit = pr.pca(tables.blocks(0, {"a": 25, "b": 15}))
    assert len(fit.report().tables["loadings"].frame()) == 24
    assert "weights" not in fit.report().tables
    full = fit.report(full_tables=True).tables
    assert (len(full["loadings"].frame()), len(full["weights"].frame())) == (40, 41)


def test_loadings_are_sorted_by_component():
    table = tables.blocks(0, {"a": 4, "b": 3}).sample(frac=1, axis=1, random_state=1)
    printed = pr.pca(table).report().tables["loadings"].frame()
    assert [name[0] for name in printed.index] == [*"aaaabbb"]
    assert printed.iloc[:4, 0].is_monotonic_decreasing
