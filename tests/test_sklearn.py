import importlib
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

import pcareport as pr

pytest.importorskip("sklearn")

from sklearn import decomposition
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from pcareport.sklearn import PCA, PCR


@pytest.mark.parametrize("estimator", [PCA(), PCR(folds=4)], ids=["PCA", "PCR"])
def test_check_estimator(estimator):
    results = check_estimator(estimator, on_fail=None, on_skip=None)
    assert len(results) > 40
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] == "failed"] == []


def test_scores_are_those_of_pca_and_of_scikit_learn(crime):
    ours = PCA(keep=3).set_output(transform="pandas").fit_transform(crime)
    assert_allclose(ours, pr.pca(crime, keep=3).scores)
    assert list(ours.index) == list(crime.index)
    theirs = decomposition.PCA(3, svd_solver="full").fit(crime)
    centered = PCA(keep=3, scale=False).fit(crime)
    assert_allclose(centered.explained_variance_, theirs.explained_variance_)
    assert_allclose(centered.explained_variance_ratio_, theirs.explained_variance_ratio_)
    expected = theirs.inverse_transform(theirs.transform(crime))
    assert_allclose(centered.inverse_transform(centered.transform(crime)), expected)


def test_a_rotation_is_undone_by_the_inverse(crime):
    fitted = PCA(keep="all", rotation="promax").fit(crime)
    assert_allclose(fitted.inverse_transform(fitted.transform(crime)), crime)


def test_the_regressor_is_the_transformer_in_a_pipeline(crime):
    X, y = crime.drop(columns="murder"), crime.murder
    expected = make_pipeline(PCA(keep=3), LinearRegression()).fit(X, y).predict(X)
    assert_allclose(PCR(keep=3).fit(X, y).predict(X), expected)
    assert_allclose(PCR().fit(X, y).coef_, pr.pcr(crime, "murder").params[1:])
    search = GridSearchCV(make_pipeline(PCR()), {"pcr__keep": [1, 6]}, cv=3).fit(X, y)
    assert np.isfinite(search.cv_results_["mean_test_score"]).all()


def test_every_column_is_a_feature(crime):
    X = crime.drop(columns="murder").assign(
        flat=1, year=np.arange(1960, 2011), row=np.arange(51) ** 2
    )
    fitted = PCR(keep="all").fit(X, crime.murder)
    assert_allclose(fitted.coef_, LinearRegression().fit(X, crime.murder).coef_, atol=1e-9)


def test_a_missing_scikit_learn_names_its_install_command(monkeypatch):
    monkeypatch.delitem(sys.modules, "pcareport.sklearn")
    monkeypatch.setitem(sys.modules, "sklearn.base", None)
    with pytest.raises(ImportError, match=r'pip install "\.\[sklearn\]"'):
        importlib.import_module("pcareport.sklearn")
