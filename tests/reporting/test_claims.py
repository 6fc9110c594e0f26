"""What a report says, checked against numbers computed without it."""

import re

import numpy as np
import pytest
from scipy import stats

import pcareport as pr
from pcareport.document.nodes import Bullets, Paragraph, Section, Table
from pcareport.document.numbers import Number
from pcareport.document.text import Text
from tests import tables

QUOTED = re.compile(r"([vr]\d+) \((−?[\d,.]+)\)")


def random_case(seed):
    random = np.random.default_rng(seed)
    n, p = random.choice([5, 12, 40, 150]), random.choice([2, 3, 6, 14, 45])
    table = tables.factors(seed, n, p, random.integers(1, 5), random.choice([0.2, 1, 4]))
    if seed % 3 == 0:
        table = np.exp(table / table.std())
    options = {
        "scale": bool(random.integers(3)),
        "keep": random.choice(np.array([0.85, 0.6, 2, "all", "parallel"], dtype=object)),
        "rotation": random.choice([None, None, "varimax", "promax"]),
    }
    return table, pr.pca(table, **options)


def texts(nodes):
    for node in nodes:
        if isinstance(node, Paragraph):
            yield node.text
        elif isinstance(node, Bullets):
            yield from node.items
        elif isinstance(node, Section):
            yield from texts(node.blocks)


def prose(report, section=None):
    nodes = [n for n in report.document.walk() if isinstance(n, Section) and n.id == section]
    found = texts(nodes if section else report.document.sections)
    return " ".join(map(str, found)).replace("\xa0", " ")


def printed_as(text, value):
    decimals = len(text.partition(".")[2])
    return abs(float(text.replace("−", "-").replace(",", "")) - value) <= 0.5001 * 10**-decimals


@pytest.mark.parametrize("seed", range(40))
def test_sentences_follow_from_the_numbers(seed):
    table, fit = random_case(seed)
    report = fit.report()
    total = table.shape[1] if fit._study.standardized else table.var().sum()
    for key in fit.names:
        if not (text := prose(report, key.lower())):
            continue
        scores = fit.scores[key]
        z = scores / scores.std()
        assert printed_as(re.search(r"carries ([\d.]+)%", text)[1], 100 * scores.var() / total)
        for verb, sign in (("rises", 1), ("falls", -1)):
            clause = re.search(rf"{verb} with (.*?)(, and falls|\. )", text)
            for name, value in QUOTED.findall(clause[1] if clause else ""):
                assert sign * fit.loadings[key][name] > 0
                assert printed_as(value, fit.loadings[key][name])
                if fit._study.rotation != "promax":
                    assert sign * table[name].corr(scores) > 0
        for word, sign in (("highest", 1), ("lowest", -1)):
            found = QUOTED.findall(re.search(rf"{word} for (.*?)(, and lowest|\.( |$))", text)[1])
            assert [name for name, _ in found] == list((sign * z).nlargest(len(found)).index)
            assert found
            assert all(printed_as(value, z[name]) and sign * z[name] > 0 for name, value in found)

    first_page = prose(report, "findings")
    assert not re.search("[Α-ω]", first_page + repr(report.tables["components"]))
    rejected = fit.wilks_test().rejected
    if rejected and fit.n_dimensions != 0:
        assert "No pattern in" not in first_page
    elif rejected is False and not fit._study.inference.inconclusive:
        assert first_page.startswith("No pattern in")
    assert ("The analysis is warranted" in prose(report)) == (rejected is True)
    assert not re.search(r"\bnan\b|\{|  |\(\)| [,.]", prose(report))


@pytest.mark.parametrize("seed", range(40, 60))
def test_a_figure_quoted_beside_a_table_is_in_that_table(seed):
    report = random_case(seed)[1].report()
    nodes = list(report.document.walk())
    printed = {
        str(getattr(cell, "number", cell))
        for node in nodes
        if isinstance(node, Table)
        for row in node.rows
        for cell in row
    }
    sections = {node.id: node for node in nodes if isinstance(node, Section)}
    beside_tables = [
        sections["findings"].blocks[0],
        *sections["tests"].blocks[:2],
        sections["dimensions"].blocks[0],
    ]
    quoted = [
        span
        for text in texts(beside_tables)
        for span in Text(text.spans).spans
        if isinstance(span, Number) and span.kind != "count" and span.digits
    ]
    assert quoted
    untabled = {"0.001", *re.findall(r"correlate by up to ([\d.]+)\.", prose(report))}
    assert {str(number) for number in quoted} - untabled <= printed


def test_no_structure():
    report = pr.pca(tables.noise(3)).report()
    assert prose(report, "findings").startswith("No pattern in the seven variables can be")
    assert "tentative, because the variables are not shown to be related" in prose(report)


def test_no_structure_in_wide_data():
    assert "No pattern in the 60 variables" in pr.pca(tables.noise(1, 20, 60)).report().text()


def test_one_component_is_enough():
    report = pr.pca(tables.blocks(0, {"a": 5}, noise=0.2), names={"PC1": "Size"}).report()
    assert prose(report, "findings").startswith("All five variables go together")
    assert "It is the only component that stands out" in prose(report, "findings")
    assert "A dropped component serves as an axis" in prose(report, "observations")


def test_one_component_dominates():
    report = pr.pca(tables.blocks(0, {"a": 6, "b": 1}), names={"PC1": "Size"}, keep=2).report()
    assert "All the variables but b1 go together" in prose(report, "findings")
    assert "largest component (“Size”), carries 7" in prose(report, "findings")


def test_tied_components_have_tentative_names_unless_rotated():
    table = tables.blocks(0, {"a": 3, "b": 3})
    report = pr.pca(table).report()
    assert "PC1 and PC2 are tentative" in prose(report, "findings")
    assert "does not tell apart PC1 and PC2" in prose(report)
    assert "tentative" not in prose(pr.pca(table, rotation="varimax").report())


def test_one_variable_swamps_a_centered_analysis(crime):
    weight = crime.violent.var() / crime.var().sum()
    text = prose(pr.pca(crime, scale=False).report(), "findings")
    assert f"violent alone supplies {weight:.1%}" in text


def test_the_first_page_names_the_row_that_drives_a_component(crime):
    scores = pr.pca(crime).scores.PC1
    part = scores["District of Columbia"] ** 2 / (scores**2).sum()
    without = pr.pca(crime.drop("District of Columbia")).eigenvalues.share.PC1
    text = prose(pr.pca(crime).report(), "findings")
    assert f"District of Columbia, supplies {part:.0%} of the variation in" in text
    assert f"holds without it, and then carries {without:.1%}" in text


def test_a_row_that_makes_a_component_alone():
    table = tables.noise(0, 60, 5)
    table.loc["r7"] = 25
    assert "does not hold without it" in prose(pr.pca(table).report(), "findings")


def is_called_curved(values):
    return "along a curve" in prose(pr.pca(tables.labelled(values)).report(sections="observations"))


@pytest.mark.parametrize("seed", range(4))
def test_curves_are_called_curved_and_straight_clouds_are_not(seed):
    random = np.random.default_rng(seed)
    x, jitter = random.uniform(-1, 1, 150), 0.03 * random.standard_normal((150, 2))
    assert is_called_curved(np.column_stack([x, x**2]) + jitter)
    assert is_called_curved(np.column_stack([np.cos(np.pi * x), np.sin(np.pi * x)]) + jitter)
    for law in (stats.norm, stats.uniform, stats.t(4), stats.lognorm(0.7)):
        for n in (40, 400):
            factors = law.rvs(size=(n, 3), random_state=random)
            assert not is_called_curved(factors @ random.standard_normal((3, 5)))


def test_a_matrix_alone(crime):
    report = pr.pca(pr.from_matrix(crime.corr(), 51)).report()
    assert "Only a matrix was given" in prose(report, "findings")
    assert "highest for" not in prose(report)
    assert "observations" not in [section.id for section in report.document.sections]
    assert list(report.tables["components"].frame().columns) == ["Share", "A high score means"]


@pytest.mark.parametrize("scale", [True, False])
def test_variables_that_are_all_the_same(scale):
    table = tables.noise(0, 20, 1).assign(v2=lambda t: 2 * t.v1, v3=lambda t: -t.v1)
    report = pr.pca(table, scale=scale).report()
    assert "carries 100.0% of the" in prose(report, "findings")
    assert "<svg" in report.html()


def test_one_huge_row_does_not_hide_the_structure():
    random = np.random.default_rng(0)
    sizes = np.exp(random.standard_normal((80, 1)) + 0.3 * random.standard_normal((80, 40)))
    sizes[0] = 10 * sizes.max(axis=0)
    fit = pr.pca(tables.labelled(sizes))
    assert fit.wilks_test().rejected
    text = prose(fit.report())
    assert "without power, so it tests the variables" in text
    assert not re.search("No pattern in|do not warrant", text)


def test_the_first_page_says_that_changes_were_analysed():
    report = pr.pca(tables.factors(0).cumsum(), preprocess="diff", id=False).report()
    assert "79 changes in 7 variables" in str(report.document.subtitle)
    assert "rises" in str(report.document.sections[0].blocks[0].text)


def test_a_misprint_is_pointed_out_in_the_summary():
    table = tables.factors(0, 400, noise=0.2)
    table.loc["r9", "v3"] += 6 * table.v3.std()
    text = " ".join(pr.pca(table, keep=2).summary().split())
    assert "lies far outside the rest, most of all in v3" in text


def test_overlapping_components_are_not_added_up(crime):
    fit = pr.pca(crime, rotation="promax")
    assert "Together they carry" not in prose(fit.report())
    assert (
        f"correlate by up to {fit.scores.corr().abs().replace(1, 0).max(axis=None):.2f}"
        in prose(fit.report())
    )


def test_every_redundant_variable_is_counted():
    table = tables.factors(0, p=6).assign(
        a=lambda t: t.v1 + t.v2, b=lambda t: t.v3 - t.v4, c=lambda t: 2 * t.v5
    )
    text = prose(pr.pca(table).report())
    assert "a is made up of v1 and v2" in text
    assert "v3 is made up of v4 and b" in text
    assert "c follows from v5" in text


def test_loadings_and_scores_keep_their_own_axes(crime):
    loadings, scores = pr.pca(crime, scale=False).report().figures["loadings-pc1"].axes
    assert scores.get_xlim()[1] < 10 < 100 < loadings.get_xlim()[1]


def test_a_name_is_not_tentative_when_the_intervals_lie_apart():
    values = tables.factors(0, 50, 4).to_numpy(copy=True)
    values[:, 0] *= 100
    values[0, 0] += 30 * values[:, 0].std()
    fit = pr.pca(values, scale=False)
    limits = fit.conf_int()
    assert fit.multiplicity_test([1, 2]).rejected is False
    assert limits.lower["PC1"] > limits.upper["PC2"]
    text = " ".join(fit.summary().split())
    assert "PC1 is tentative" not in text and "PC1 and PC2 are tentative" not in text
    assert "do not overlap" in text
