"""A quick subset of the simulation. The bounds allow for the noise of so few samples."""

import pytest

from benchmarks.simulation import measures
from benchmarks.simulation.tables import simulate


@pytest.mark.parametrize(
    "design", ["t(5)", "Undated AR(0.5)", "Clustered", "Panel, period shocks", "Ten entities"]
)
def test_unrelated_variables_fool_only_the_textbook_form(design):
    found = simulate(measures.unrelated, design, 200, 60)
    assert found["Wilks"].null_count() == 0
    assert found["Wilks"].sum() <= 8
    assert found["dimension"].sum() <= 8
    assert found["textbook"].mean() > 0.5


@pytest.mark.parametrize("design", ["Lognormal", "Weighted", "AR(0.5)", "Panel, period shocks"])
def test_multiplicity_keeps_its_size_and_has_power(design):
    found = simulate(measures.tied, design, 400, 25)
    assert max(found["pair"].sum(), found["block"].sum()) <= 4
    assert found["distinct"].mean() >= 0.8


@pytest.mark.parametrize(
    ("measure", "design"),
    [
        (measures.normalized, "Lognormal"),
        (measures.normalized, "Panel, period shocks"),
        (measures.centered, "AR(0.5)"),
        (measures.weak, "Normal"),
    ],
)
def test_intervals_cover(measure, design):
    found = simulate(measure, design, 200, 25).drop("extra", strict=False)
    assert min(found.mean().row(0)) >= 0.85
