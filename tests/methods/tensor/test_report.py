"""What the report on a tensor PCA claims, and how long it is."""

import re
import runpy

import numpy as np
import pytest

import pcareport as pr
from pcareport.document.nodes import Section
from tests.conftest import ROOT
from tests.golden_forms import form, has_pango, pdf_pages


def words(report):
    return " ".join(report.text().split()).replace("−", "-")


def any_fit(seed):
    random = np.random.default_rng(seed)
    shape = [(2, 2, 2), (3, 2, 1), (9, 4, 6), (30, 25, 4), (6, 3, 45)][seed % 5]
    entities, indicators, periods = (random.standard_normal((n, 2)) for n in shape)
    periods = periods.cumsum(axis=0) + random.choice([0, 5, 50])
    array = np.einsum("ik,jk,tk->ijt", entities, indicators, periods) * (seed % 7 != 0)
    return pr.tensor_pca(
        array + 0.5 * random.standard_normal(shape),
        entities=[f"e{i}" for i in range(shape[0])],
        periods=range(1971, 1971 + shape[2]),
        center=["period", "overall", "none", "entity"][seed % (4 if shape[2] > 1 else 3)],
        scale=seed % 3 != 0,
    )


@pytest.mark.parametrize("seed", range(40))
def test_every_claim_follows_from_the_numbers(seed):
    fit = any_fit(seed)
    report = fit.report()
    text, reached = words(report), fit.components.cumulative.iloc[-1]
    assert not re.search(r"[{}]|\bnan\b", text)
    assert ("No few components" in text) == (reached < 0.85)
    total = re.search(r"carr(?:y|ies) ([\d.]+)%", text)
    assert float(total[1]) == pytest.approx(100 * reached, abs=0.0501)
    assert "none of these applies" in text and re.search("is centered on|not centered", text)
    parts = {node.id: node for node in report.document.walk() if isinstance(node, Section)}
    for key in list(fit.names)[:4]:
        told = str(parts[key.lower()].blocks[0].text).replace("−", "-")
        scores, loadings, strengths = fit.scores[key], fit.loadings[key], fit.strengths[key]
        up, _, down = told.partition("falls with")
        assert (loadings[re.findall(r"X\d+", up)] > 0).all()
        assert (loadings[re.findall(r"X\d+", down)] < 0).all()
        high, low = re.search(r"highest for (e\d+).*lowest for (e\d+)", told).groups()
        assert (scores[high], scores[low]) == pytest.approx((scores.max(), scores.min()))
        for entity, value in re.findall(r"(e\d+) \((\S+)\)", told):
            assert float(value) == pytest.approx(scores[entity], abs=0.00501)
        for value, period in re.findall(r"(-?\d\.\d\d) in (\d{4})", told):
            assert float(value) == pytest.approx(strengths[period], abs=0.00501)
        assert ("is reversed" in told) == (strengths.min() < -0.1 * strengths.max())
        if "grows" in told or "fades" in told:
            assert ("grows" in told) == (strengths.iloc[-1] > strengths.iloc[0])
        if driver := re.search(r"One entity, (e\d+), supplies (\d+)%", told):
            assert int(driver[2]) == round(100 * scores[driver[1]] ** 2 / len(scores)) >= 50


@pytest.mark.parametrize(
    ("strengths", "brief"),
    [
        ([1, 1.1, 1, 0.95, 1], "Steady"),
        ([1, 2, 3, 4, 6], "Grows"),
        ([-6, -4, -3, -2, -1], "Fades"),
        ([2, 1, 0, -1, -2], "Negative, then positive"),
        ([1, -1, 1, -1, 1], "Changes sign"),
        ([1, 1, 4, 1, 1], "Strongest in period 3"),
        ([2], "One period"),
    ],
)
def test_each_course_over_time(strengths, brief):
    fit = pr.tensor_pca(np.einsum("i,j,t->ijt", [1, 2, 6], [1, 2], strengths))
    assert fit.report().tables["components"].frame()["Over time"].iloc[0] == brief
    assert "reproduces the panel exactly" in words(fit.report())


def test_entities_that_are_all_alike_are_not_ranked():
    fit = pr.tensor_pca(np.einsum("i,j,t->ijt", [1, 1, 1], [1, 2], [1, 2, 4]), center="overall")
    assert "Every entity has the same score." in words(fit.report())


def test_the_map_takes_any_pair():
    array = np.random.default_rng(0).standard_normal((8, 4, 5))
    fit = pr.tensor_pca(array, keep=3, names={"PC3": "Third"})
    nodes = fit.report(plane=["third", "PC1"]).document.walk()
    chart = next(n for n in nodes if getattr(n, "id", "") == "entity-map").panels[0]
    assert chart.points == pytest.approx(fit.scores[["PC3", "PC1"]].to_numpy())
    with pytest.raises(pr.InputError, match="The last is PC3"):
        fit.report(plane=["PC1", "PC4"])


def test_golden_report(golden):
    report = runpy.run_path(str(ROOT / "examples" / "grunfeld.py"))["report"]()
    golden("grunfeld.txt", form(report, "txt"))


def largest_fit():
    random = np.random.default_rng(0)
    modes = [random.standard_t(1.5, (n, 14)) for n in (200, 40, 30)]
    array = np.einsum("ik,jk,tk->ijt", *(mode / np.linalg.norm(mode, axis=0) for mode in modes))
    array[5:9, 0, 3] = np.nan

    def labels(count):
        return [f"{i} and the many long words of a name".ljust(50, "x") for i in range(count)]

    return pr.tensor_pca(array, entities=labels(200), indicators=labels(40), keep=14)


@pytest.mark.skipif(not has_pango(), reason="Pango is absent")
def test_the_findings_take_one_page_and_the_report_at_most_fourteen():
    pages, _ = pdf_pages(largest_fit().report(paper="Letter"))
    assert len(pages) <= 14
    assert "What is kept misses" in pages[0] and not re.search("[α-ωΑ-Ω]", pages[0])
