import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pcareport as pr
from pcareport.core import groups
from pcareport.core.moments import accumulate
from tests.core.inference.samples import draw, first_page, statistics, values
from tests.tables import factors

KINDS = ["Normal", "AR(0.5)", "Clustered", "Panel", "Three entities"]


@pytest.mark.parametrize("design", KINDS)
@pytest.mark.parametrize("scale", [True, False])
def test_the_unit_of_sampling_weights_changes_nothing(design, scale):
    frame, options = draw(design, 150)
    weights = np.random.default_rng(1).lognormal(0, 0.5, len(frame))
    small, large = (
        pr.pca(frame.assign(w=weights * unit), weights="w", scale=scale, **options)
        for unit in (1, 1000)
    )
    assert_allclose(small.eigenvalues, large.eigenvalues)
    assert_allclose(small.conf_int(), large.conf_int())
    assert_allclose(statistics(small), statistics(large))
    assert first_page(small) == first_page(large)


@pytest.mark.parametrize("design", KINDS)
def test_equal_weights_are_no_weights(design):
    frame, options = draw(design, 150)
    plain, weighted = pr.pca(frame, **options), pr.pca(frame.assign(w=2.5), weights="w", **options)
    assert_allclose(weighted.conf_int(), plain.conf_int())
    assert_allclose(statistics(weighted), statistics(plain))


@pytest.mark.parametrize("design", ["Lognormal", "Clustered"])
@pytest.mark.parametrize("scale", [True, False])
def test_a_frequency_is_a_repeated_row(design, scale):
    frame, options = draw(design, 80)
    counts = np.random.default_rng(1).integers(1, 4, len(frame))
    counted = pr.pca(frame.assign(f=counts), frequencies="f", scale=scale, **options)
    repeated = pr.pca(
        frame.loc[frame.index.repeat(counts)].reset_index(drop=True), scale=scale, **options
    )
    assert_allclose(counted.eigenvalues, repeated.eigenvalues)
    assert_allclose(counted.loadings, repeated.loadings)
    assert_allclose(counted.conf_int(), repeated.conf_int())
    assert_allclose(statistics(counted), statistics(repeated))


def test_weighted_eigenvalues_match_r(crime, r_results):
    reference, fit = r_results["statecrime"], pr.pca(crime, weights="urban")
    assert_allclose(fit.eigenvalues.eigenvalue, reference["eigenvalues_weighted_by_urban"])


@pytest.mark.parametrize("role", ["weights", "frequencies"])
@pytest.mark.parametrize("bad", [-1, np.nan])
def test_a_negative_or_missing_weight_is_refused(role, bad):
    frame = factors(0).assign(w=2.0)
    frame.loc["r5", "w"] = bad
    with pytest.raises(pr.InputError, match='"w"'):
        pr.pca(frame, **{role: "w"})


def test_textbook_forms_and_the_report_use_kish_n():
    frame, options = draw("Weighted", 200)
    kish = frame.weights.sum() ** 2 / (frame.weights**2).sum()
    fit = pr.pca(frame, **options)
    w = -np.log(fit.eigenvalues.eigenvalue).sum()
    assert fit.wilks_test().textbook.statistic == pytest.approx((kish - 25 / 6) * w)
    assert f"the 200 rows are worth about {kish:.0f} of equal weight" in first_page(fit)


@pytest.mark.parametrize(("rows", "most"), [(12, 10**4), (300, 100), (300, 10**12), (20_000, 500)])
def test_large_frequencies_give_the_width_that_theory_does(rows, most):
    frame, _ = draw("Normal", rows)
    counts = np.random.default_rng(1).integers(1, most, rows)
    fit = pr.pca(frame.assign(f=counts), frequencies="f", scale=False)
    squares = fit.scores["PC1"].to_numpy() ** 2
    error = np.sqrt(np.cov(squares, fweights=counts) / counts.sum())
    lower, upper = fit.conf_int().loc["PC1"]
    assert upper - lower == pytest.approx(2 * 1.98 * error, rel=0.2)


@pytest.mark.parametrize("p", [3, 40])
def test_large_frequencies_are_dealt_in_full_and_in_few_pieces(p):
    random = np.random.default_rng(0)
    counts = random.integers(1, 10 ** random.integers(1, 9, 30))
    frame = pd.DataFrame(random.standard_normal((30, p))).add_prefix("x").assign(f=counts)
    data = pr.dataset(frame, frequencies="f")
    grouping = groups.at_random(data, 10, counts.sum())
    assert len(grouping.assign(data.rows.whole()).rows) < 11_000
    rests = list(groups.leave_each_out(data, grouping))
    assert sum(rest.mass for rest in rests) == pytest.approx(9 * accumulate(data).mass)
    assert_allclose(sum(rest.mass * rest.mean for rest in rests), 9 * counts @ values(frame))
