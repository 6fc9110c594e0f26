"""An estimator is one class: the fit, its inference and its report all follow from it."""

from dataclasses import replace
from functools import partial

import pytest
from numpy.testing import assert_allclose

import pcareport as pr
from pcareport.core import estimators
from pcareport.core.estimators.base import Estimator
from pcareport.core.inference.suite import NoInference
from pcareport.core.moments import CrossProducts
from pcareport.document.text import say


class FirstThirty(Estimator):
    def applies(self, source, options):
        return True

    def estimate(self, so_far):
        moments = CrossProducts.of(so_far.source.rows.whole().values[:30])
        return replace(so_far, reweighted=moments, inference=partial(NoInference, reason="thirty"))

    def describe(self, told, found, labels):
        return replace(
            told,
            cautions=(*told.cautions, say("Only thirty rows count.")),
            methods=(*told.methods, say("The first rows were taken.")),
            no_inference=say("the rows were picked"),
        )


@pytest.mark.parametrize("scale", [True, False])
def test_a_new_estimator_needs_no_other_change(crime, monkeypatch, scale):
    expected = pr.pca(crime[:30], scale=scale).eigenvalues
    monkeypatch.setattr(estimators, "ESTIMATORS", (*estimators.ESTIMATORS, FirstThirty()))
    fit = pr.pca(crime, scale=scale)
    assert_allclose(fit.eigenvalues, expected)
    assert fit.wilks_test().reason == "The test does not apply, because the rows were picked."
    assert fit.conf_int().isna().all(axis=None)
    text = " ".join(fit.report().text().split())
    assert "Only thirty rows count." in text and "The first rows were taken." in text
    assert ("Normalized" if scale else "Centered") in text


def test_estimators_combine(crime):
    crime.iloc[3, 2] = None
    text = " ".join(pr.pca(crime, missing="impute", pair_weights="resistant").summary().split())
    assert "was estimated" in text and "Distant observations" in text
