"""scikit-learn estimators around `pca` and `pcr`."""

from typing import Any, Literal, Self

import numpy as np

import pcareport
from pcareport.arrays import Floats, Mask
from pcareport.errors import InputError
from pcareport.options.keywords import Scale
from pcareport.options.model import DEFAULT_SHARE

try:
    from sklearn.base import (
        BaseEstimator,
        ClassNamePrefixFeaturesOutMixin,
        RegressorMixin,
        TransformerMixin,
    )
    from sklearn.utils.validation import check_array, check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        "pcareport.sklearn needs scikit-learn. In the pcareport checkout, run: "
        'pip install ".[sklearn]"'
    ) from error

__all__ = ["PCA", "PCR"]

# A pipeline's rows are plain observations: nothing in them is a date, a label or a total.
_AS_THEY_ARE = {"id": False, "time": False, "cluster": False, "totals": "keep"}


def _table(X: Floats) -> tuple[dict[str, Floats], Mask]:
    """The columns that vary, by name, and which they are. The others get no weight."""
    varies = np.ptp(X, axis=0) > 0
    if varies.sum() < 2:
        raise InputError(f"Components need two features that vary, not {varies.sum()} feature(s).")
    return {f"x{j}": X[:, j] for j in np.flatnonzero(varies)}, varies


def _options(estimator: Any, table: dict[str, Floats], varies: Mask) -> dict[str, Any]:
    options = {**estimator.get_params(), **_AS_THEY_ARE, "columns": list(table)}
    if np.shape(estimator.scale) == varies.shape:
        options["scale"] = np.asarray(estimator.scale)[varies]
    return options


class PCA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Principal components as a transformer. The parameters are those of `pcareport.pca`.

    Attributes
    ----------
    n_components_ : int
    mean_ : array of shape (n_features,)
    components_ : array of shape (n_components, n_features)
        The scores are `(X - mean_) @ components_.T`: these weights include the scaling.
    explained_variance_, explained_variance_ratio_ : array of shape (n_components,)
    """

    def __init__(
        self,
        keep: float | str = DEFAULT_SHARE,
        scale: Scale = True,
        rotation: Literal["varimax", "promax"] | None = None,
    ):
        self.keep, self.scale, self.rotation = keep, scale, rotation

    def fit(self, X: Any, y: Any = None) -> Self:
        """Find the components.

        Parameters
        ----------
        X : array of shape (n_samples, n_features)
            Numbers, with no gaps.
        y : None
            Ignored.

        Returns
        -------
        PCA
            This estimator.

        Examples
        --------
        >>> from pcareport.sklearn import PCA
        >>> X = [[2, 3], [8, 2], [10, 7]]
        >>> PCA(keep=1).fit(X).explained_variance_ratio_.round(4).tolist()
        [0.7724]
        """
        X = validate_data(self, X, dtype=np.float64, ensure_min_samples=3)
        table, varies = _table(X)
        found = pcareport.pca(table, **_options(self, table, varies))._study.components
        self.n_components_, self.mean_ = len(found), X.mean(axis=0)
        self.explained_variance_, self.explained_variance_ratio_ = found.variances, found.shares
        self.components_, self._patterns = np.zeros((2, len(found), len(varies)))
        self.components_[:, varies] = found.weights.T / found.scale
        self._patterns[:, varies] = found.z_scores(found.loadings).T * found.scale
        return self

    def transform(self, X: Any) -> Floats:
        """Score rows on the components.

        Parameters
        ----------
        X : array of shape (n_samples, n_features)
            Numbers, with no gaps.

        Returns
        -------
        array of shape (n_samples, n_components)
            The scores.

        Examples
        --------
        >>> from pcareport.sklearn import PCA
        >>> X = [[2, 3], [8, 2], [10, 7]]
        >>> PCA(keep=1).fit(X).transform(X).shape
        (3, 1)
        """
        check_is_fitted(self)
        return (validate_data(self, X, reset=False) - self.mean_) @ self.components_.T

    def inverse_transform(self, X: Any) -> Floats:
        """Rebuild rows from their scores.

        Parameters
        ----------
        X : array of shape (n_samples, n_components)
            Scores.

        Returns
        -------
        array of shape (n_samples, n_features)
            The rows, in the features' own units.

        Examples
        --------
        >>> from pcareport.sklearn import PCA
        >>> X = [[2, 3], [8, 2], [10, 7]]
        >>> model = PCA(keep=2).fit(X)
        >>> model.inverse_transform(model.transform([[8, 2]])).round(6).tolist()
        [[8.0, 2.0]]
        """
        check_is_fitted(self)
        return self.mean_ + check_array(X) @ self._patterns

    @property
    def _n_features_out(self) -> int:
        return self.n_components_


class PCR(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Principal-component regression. The parameters are those of `pcareport.pcr`.

    Attributes
    ----------
    n_components_ : int
    coef_ : array of shape (n_features,)
        The slopes, in the features' own units.
    intercept_ : float
    """

    def __init__(
        self,
        keep: float | str = "auto",
        scale: Scale = True,
        folds: int | Literal["loo"] | None = None,
        alpha: float = 0.05,
    ):
        self.keep, self.scale, self.folds, self.alpha = keep, scale, folds, alpha

    def fit(self, X: Any, y: Any) -> Self:
        """Regress the target on the components of the features.

        Parameters
        ----------
        X : array of shape (n_samples, n_features)
            Numbers, with no gaps.
        y : array of shape (n_samples,)
            The target.

        Returns
        -------
        PCR
            This estimator.

        Examples
        --------
        >>> from pcareport.sklearn import PCR
        >>> X, y = [[1, 2], [2, 1], [3, 5], [4, 3], [6, 7]], [4, 5, 11, 11, 19]
        >>> PCR(keep="all").fit(X, y).coef_.round(6).tolist()
        [2.0, 1.0]
        """
        X, y = validate_data(self, X, y, dtype=np.float64, y_numeric=True, ensure_min_samples=4)
        table, varies = _table(X)
        columns = {**table, "y": y.astype(np.float64)}
        fit = pcareport.pcr(columns, "y", **_options(self, table, varies))
        self.n_components_, self.coef_ = fit.n_components, np.zeros(len(varies))
        self.intercept_, *self.coef_[varies] = fit.params
        return self

    def predict(self, X: Any) -> Floats:
        """Predict the target.

        Parameters
        ----------
        X : array of shape (n_samples, n_features)
            Numbers, with no gaps.

        Returns
        -------
        array of shape (n_samples,)
            The predictions.

        Examples
        --------
        >>> from pcareport.sklearn import PCR
        >>> X, y = [[1, 2], [2, 1], [3, 5], [4, 3], [6, 7]], [4, 5, 11, 11, 19]
        >>> PCR(keep="all").fit(X, y).predict([[5, 5]]).round(6).tolist()
        [15.0]
        """
        check_is_fitted(self)
        return validate_data(self, X, reset=False) @ self.coef_ + self.intercept_
