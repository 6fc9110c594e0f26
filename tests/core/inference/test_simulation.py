"""A quick subset of the simulation. The bounds on size allow for the noise of so few samples."""

import pytest

import pcareport as pr
from benchmarks.simulation import measures
from benchmarks.simulation.measures import simulate
from tests.core.inference.samples import draw, first_page


@pytest.mark.parametrize(
    "design", ["t(5)", "AR(0.5)", "Random walks", "Clustered", "Panel, period shocks"]
)
def test_unrelated_variables_fool_only_the_textbook_form(design):
    found = simulate(measures.unrelated, design, 100, 60)
    assert found["Wilks"].null_count() == 0
    assert found["Wilks"].mean() <= 0.12
    assert found["textbook Wilks"].mean() > 0.5


@pytest.mark.parametrize("design", ["Lognormal", "Weighted", "AR(0.5)", "Clustered"])
def test_multiplicity_keeps_its_size_and_has_power(design):
    found = simulate(measures.tied, design, 200, 60)
    assert max(found["pair"].mean(), found["block"].mean()) <= 0.12
    assert found["distinct"].mean() >= 0.85


@pytest.mark.parametrize(
    ("measure", "design"),
    [
        (measures.normalized, "Lognormal"),
        (measures.normalized, "AR(0.5)"),
        (measures.normalized, "Panel"),
        (measures.centered, "Lognormal"),
        (measures.regression, "Clustered"),
    ],
)
def test_intervals_cover(measure, design):
    """The README's bound. Over this many samples, a coverage has a standard error of 0.013."""
    assert 0.92 <= simulate(measure, design, 100, 150)["coverage"].mean() <= 0.98


@pytest.mark.parametrize(
    ("design", "n", "scale", "warned"),
    [
        ("Lognormal", 60, False, True),
        ("Volatility spells", 60, False, True),
        ("Clustered", 60, False, True),
        ("Normal", 200, False, False),
        ("Lognormal", 60, True, False),
    ],
)
def test_the_report_warns_where_intervals_are_weak(design, n, scale, warned):
    frame, options = draw(design, n)
    assert (
        "may understate the uncertainty" in first_page(pr.pca(frame, scale=scale, **options))
    ) == warned
