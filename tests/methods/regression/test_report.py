"""Every sentence follows from the numbers, and the report keeps to its size."""

import json
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pcareport as pr
from pcareport.document.nodes import Listing
from tests.golden_forms import FORMS, form, pdf_pages


def words(model, *sections):
    return " ".join(model.report(sections=sections or None).text().split())


def test_longleys_summary_is_unchanged(longley, golden):
    golden("longley-summary.txt", str(pr.pcr(longley, "TOTEMP").summary()))


@pytest.mark.parametrize("extension", FORMS)
def test_longleys_report_is_unchanged(longley, golden, extension):
    golden(f"longley.{extension}", form(pr.pcr(longley, "TOTEMP").report(), extension))


def number(text):
    return float(text.replace(",", "").replace("−", "-").replace(" ", ""))


def evaluate(listing, values):
    first, *lines = map(str, listing.lines)
    terms = (line.strip().split(" × ") for line in lines)
    constant = number(first.split(" = ")[1])
    return constant + sum(number(size) * values[name.split(" (")[0]] for size, name in terms)


@pytest.mark.parametrize("seed", range(6))
def test_the_printed_equations_reproduce_the_fit(table, seed):
    random = np.random.default_rng(seed)
    frame = table(seed=seed).assign(c=random.standard_normal(60))
    frame = (frame + 10.0 ** random.integers(0, 6, 7)) * 10.0 ** random.integers(-7, 8, 7)
    model = pr.pcr(frame, "y", controls="c", keep=3, rotation=[None, "promax"][seed % 2])
    report = model.report(sections="regression")
    allowed = number(re.search(r"to within (\S+):", " ".join(report.text().split()))[1])
    assert allowed < model.resid.std() / 100
    values = frame.join(model.pca.z_scores.reset_index(drop=True))
    listings = [node for node in report.document.walk() if isinstance(node, Listing)]
    assert len(listings) == 2
    for listing in listings:
        assert np.abs(evaluate(listing, values) - model.predict(frame)).max() <= allowed


@pytest.mark.parametrize("seed", range(25))
def test_claims_follow_from_the_numbers(table, seed):
    random = np.random.default_rng(seed)
    n, p = random.choice([9, 25, 70]), random.choice([2, 4, 12])
    frame = table(n, p, random.choice([0, 0.8, 0.99]), random.choice([0.1, 2, 200]), seed)
    model = pr.pcr(frame, "y", keep=random.choice(["cv", "cv", "1", "all"]))
    first, whole, k = words(model, "findings"), words(model), model.n_components
    assert not re.search(r"[\u0370-\u03ff]", first)
    assert not re.search(r"\b(nan|inf|None)\b|[{}]", whole)
    assert ("does not exist" in first) == (model.ols is None) == (p >= n)
    assert ("needs no remedy" in first) == (model.vif.max() < 5 and k == p)
    assert ("overlap severely" in first) == (model.vif.max() >= 10)
    assert ("OLS regression itself" in first) == (k == p)
    if model.ols is not None:
        opposite = (model.params * model.ols.coefficient)[1:] < 0
        assert ("opposite sign" in first.partition("Against ordinary")[2]) == opposite.any()
    errors = model.cross_validation.rmse
    if errors[k] >= errors[0]:
        assert "explains" not in first.split("On held-out")[0]
    if "not shown to add" in first:
        assert model.dropped_tests.pvalue["all"] >= 0.05
    if "would add a significant" in first:
        assert model.dropped_tests.robust_pvalue.min() < 0.05


def test_each_situation_has_its_own_words(table):
    frame, noise = table(), np.random.default_rng(5).standard_normal(60)
    situations = {
        "is not shown to predict y better than the mean alone": frame.assign(y=noise),
        "is an identity": table(noise=0),
        "exact combinations of others": frame.assign(x5=frame.x0 - frame.x1),
        "more coefficients than observations": table(12, 30),
        "no multicollinearity to speak of": table(shared=0),
        "One observation, row 0, moves the slopes": frame.assign(
            x0=[20, *frame.x0[1:]], y=[-90, *frame.y[1:]]
        ),
    }
    for phrase, data in situations.items():
        assert phrase in words(pr.pcr(data, "y"))


def test_a_dropped_component_that_matters_is_named(longley):
    shuffled = longley.sample(frac=1, random_state=0)  # in order, the answer rests on the changes
    model = pr.pcr(shuffled, "TOTEMP", time=False, exclude="YEAR", keep=0.85)
    assert re.search(r"(matters is|points to) PC3\.", words(model, "findings"))


@pytest.mark.parametrize("seed", range(60))
def test_a_gain_is_quoted_for_the_components_that_were_tested(seed):
    random = np.random.default_rng(seed)
    x = random.standard_t(5, (50, 5)) + random.standard_normal((50, 1))
    frame = pd.DataFrame(x).assign(y=x @ random.normal(0, 0.2, 5) + random.standard_normal(50))
    model = pr.pcr(frame, "y", keep=1)
    first, tests = words(model, "findings"), model.dropped_tests
    gains = model.cross_validation.rsquared.diff()[2:].rename("PC{}".format)
    bars = pd.Series(0.05 / 4, tests.index).mask(tests.index == "all", 0.05)
    textbook, both = tests.pvalue < bars, tests[["pvalue", "robust_pvalue"]].max(axis=1) < bars
    claim = re.search(r"\. ([^.]+) would add (a significant )?([\d.]+)%", first)
    assert bool(claim) == textbook.any()
    if claim:
        named = re.findall(r"PC\d", claim[1])
        assert (both if claim[2] else textbook)[named or ["all"]].all()
        assert float(claim[3]) == pytest.approx(100 * gains[named or gains.index].sum(), abs=0.05)
    for mattering in re.findall(r"that matters? (?:is|are) ([^.]+)", first):
        assert both[re.findall(r"PC\d", mattering)].all()


def test_a_fit_that_only_the_textbook_test_accepts_says_so():
    contested = 0
    for seed in range(40):
        random = np.random.default_rng(seed)
        x = random.standard_t(3, (50, 4))
        model = pr.pcr(np.c_[x, 0.15 * x.sum(axis=1) + random.standard_normal(50)], "X5", keep=4)
        text = words(model, "findings", "dimensions")
        found = re.search(r"gives p [<=] ([\d.]+) in its textbook form, and p [<=] ([\d.]+)", text)
        assert float(found[1]) == pytest.approx(model.statsmodels.f_pvalue, abs=0.001)
        if "more than chance is mixed" in text:
            contested += 1
            assert float(found[1]) <= 0.05 <= float(found[2])
    assert contested


def test_separate_groups_are_told_apart(table):
    frame = table(200, 3, 0.98).join(table(200, 2, 0.99, seed=1).add_prefix("b").drop(columns="by"))
    text = words(pr.pcr(frame.assign(lone=np.sin(np.arange(200))), "y"), "diagnosis")
    assert "- x0, x1 and x2 move together" in text
    assert "- bx0 and bx1 move together" in text


@pytest.mark.parametrize("related", [True, False])
def test_trending_levels_say_whether_the_residuals_are_stationary(related):
    random = np.random.default_rng(3)
    walks = (0.3 + random.standard_normal((200, 4))).cumsum(axis=0)
    frame = pd.DataFrame(walks[:, :3], columns=list("abc")).assign(year=np.arange(1800, 2000))
    frame["y"] = walks[:, :3].sum(axis=1) + random.standard_normal(200) if related else walks[:, 3]
    text = words(pr.pcr(frame, "y"), "findings")
    assert "trend over time" in text
    assert ("speaks for a lasting relation" in text) == related
    assert ("may be spurious" in text) != related


def test_the_exports_hold_every_number(table, tmp_path):
    model = pr.pcr(table(80, 40).assign(g=["a", "b"] * 40), "y", controls="g", keep=3)
    model.report().save(tmp_path / "fit.json", tmp_path / "fit.xlsx")
    numbers = json.loads((tmp_path / "fit.json").read_text(encoding="utf-8"))
    assert numbers["kind"] == "pcr"
    assert numbers["terms"] == list(model.params.index)
    assert_allclose(numbers["coefficients"], model.params)
    assert_allclose(numbers["fit"]["residuals"], model.resid)
    book = openpyxl.load_workbook(tmp_path / "fit.xlsx")
    assert_allclose([row[1] for row in list(book["Coefficients"].values)[1:]], model.params)
    assert book["Fitted values"].max_row == 81


def test_a_crowded_report_keeps_to_its_pages(table):
    pytest.importorskip("weasyprint", exc_type=(ImportError, OSError))
    frame = table(300, 28, noise=0.3)
    frame = (frame - frame.mean()).cumsum()
    frame = frame.assign(g=np.resize(list("abcdefgh"), 300), year=np.arange(1700, 2000), flat=1)
    frame.loc[5, "x1"], frame["x28"] = np.nan, 1.0 * (frame.index == 9)
    labels = {
        name: f"{name}: gross value added per worker, at constant prices, " * 2 for name in frame
    }
    options = {"controls": "g", "keep": 8, "names": {"PC1": "Size", "PC20": "Noise"}}
    model = pr.pcr(frame, "y", variable_labels=labels, **options)
    pages, _ = pdf_pages(model.report(paper="Letter"))
    assert len(pages) <= 14
    assert "is not kept" in " ".join(pages[0].split())
    assert "The data" in pages[1][:300]
