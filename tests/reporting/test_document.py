"""Whole reports: golden files, options and length."""

import re

import pytest
from statsmodels.datasets import statecrime

import pcareport as pr
from pcareport import demo
from tests import tables
from tests.conftest import ROOT
from tests.golden_forms import FORMS, form, has_pango, pdf_pages

needs_pango = pytest.mark.skipif(not has_pango(), reason="Pango is absent")


@pytest.fixture(scope="module", params=["statecrime", "statecrime-centered", "enterprises"])
def example(request):
    name, crime = request.param, statecrime.load_pandas().data
    if name == "enterprises":
        fit = pr.pca(ROOT / "examples" / "enterprises.csv", **demo.OPTIONS)
    else:
        fit = pr.pca(crime, scale=name == "statecrime")
    return name, fit, fit.report()


@pytest.mark.parametrize("extension", FORMS)
def test_golden_reports(example, extension, golden):
    name, _, report = example
    golden(f"{name}.{extension}", form(report, extension))


def test_golden_summaries(example, golden):
    name, fit, _ = example
    golden(f"{name}.summary.txt", str(fit.summary()))


def test_the_same_input_gives_the_same_bytes(crime, tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        pr.pca(crime).report().save(tmp_path / folder / "r.html", tmp_path / folder / "r.pdf")
    for name in ("r.html", "r.pdf"):
        assert (tmp_path / "a" / name).read_bytes() == (tmp_path / "b" / name).read_bytes()


def test_the_analysts_own_words_and_choice_of_sections(crime):
    report = pr.pca(crime).report(
        title="Crime",
        author="Research unit",
        date="May 2025",
        sections=["appendix", "findings"],
        comments={"findings": "First thought.\n\nSecond\nthought."},
    )
    assert [section.id for section in report.document.sections] == ["findings", "appendix"]
    text = report.text()
    assert all(words in text for words in ("Research unit", "May 2025", "Second thought.\n"))
    assert "Section" not in text  # no reference to what was left out


def test_maps_on_any_pair_of_components(crime):
    fit = pr.pca(crime, keep=2, names={"PC2": "Rural"})
    report = fit.report(plane=["Rural", "PC4"])
    chart = next(n for n in report.document.walk() if getattr(n, "id", "") == "score-map").panels[0]
    assert (chart.x.label, chart.y.label) == (
        "PC2: Rural (20.8%)",
        "PC4: white, urban and violent (6.7%)",
    )
    expected = pr.pca(crime, keep=4).z_scores[["PC2", "PC4"]]
    assert chart.points == pytest.approx(expected.to_numpy())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sections": ["finding"]}, 'Did you mean "findings"'),
        ({"sections": ["data"], "comments": "Lost words"}, "no such section"),
        ({"plane": ["PC1", "PC9"]}, "The last is PC7"),
        ({"plane": ["PC1", "1"]}, "twice"),
        ({"paper": "A3"}, "paper must be"),
        ({"titel": "x"}, 'Did you mean "title"'),
    ],
)
def test_bad_report_options(crime, options, message):
    with pytest.raises(pr.InputError, match=message):
        pr.pca(crime).report(**options)


def test_labels_replace_column_codes(crime):
    labels = {name: f"Indicator {j}" for j, name in enumerate(crime)}
    fit = pr.pca(crime, variable_labels=labels, units={"murder": "per 100,000"})
    page = fit.report(sections=["findings", "data", "tests", "dimensions", "meaning"]).html()
    assert "per 100,000" in page
    assert not re.search("hs_grad|murder|poverty", page)


def long_names(table):
    return table.rename(
        columns=lambda name: f"Gross value added of the sector per employed {name}",
        index=lambda name: f"An enterprise that has a very long legal name {name}",
    )


@needs_pango
@pytest.mark.parametrize(
    "table",
    [
        long_names(tables.factors(0, 30_000, 60, 8, 1.5)),
        tables.factors(1, 40, 300, 7, 1),
        tables.factors(2, 55, 24, 6, 0.7) ** 3,
    ],
)
def test_a_default_report_is_short_and_its_findings_fit_one_page(table):
    report = pr.pca(table).report(paper="Letter")
    pages, content = pdf_pages(report)
    assert len(pages) <= 14
    assert max(len(content), len(report.html().encode())) < 2_000_000
    assert re.search("How far to trust it", pages[0])
    assert re.match(r"1\s+The data", pages[1])


@pytest.mark.parametrize(
    ("keep", "printed"),
    [
        (3, range(1, 11)),
        (12, range(1, 14)),
        (13, range(1, 15)),
        (14, [*range(1, 11), 14, 15]),
        (20, [*range(1, 11), 20]),
    ],
)
def test_the_eigenvalues_have_no_gap_that_goes_unsaid(keep, printed):
    table = pr.pca(tables.factors(3, 80, 20, 4, 1), keep=keep).report().tables["eigenvalues"]
    assert [int(re.match(r"PC(\d+)", name)[1]) for name in table.frame().index] == list(printed)
    assert (f"skip from PC10 to PC{keep}" in " ".join(repr(table).split())) == (keep >= 14)
