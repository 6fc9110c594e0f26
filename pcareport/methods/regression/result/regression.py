"""The result of `pcr`."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.naming import key
from pcareport.core.passes import stacked
from pcareport.inputs import log
from pcareport.late import pd
from pcareport.methods.pca.result import PCAResult
from pcareport.methods.regression.fit.design import INTERCEPT
from pcareport.methods.regression.fit.equation import Equation
from pcareport.methods.regression.fit.model import Regression
from pcareport.methods.regression.model import PCRModel
from pcareport.methods.regression.report import trust
from pcareport.methods.regression.report.contents import contents
from pcareport.options.forms import one_of
from pcareport.options.report import ReportOptions
from pcareport.reporting.contract import Contents
from pcareport.results import frames
from pcareport.results.reportable import Reportable
from pcareport.results.schema import Schema


@dataclass(frozen=True, repr=False, eq=False)
class PCRResult(PCRModel, Reportable):
    """A principal-component regression. Each table is a new pandas frame."""

    _model: Regression

    @cached_property
    def _schema(self) -> Schema:  # type: ignore[override]
        return Schema.of(self._model.given, self._model.given.controls)

    @cached_property
    def _equation(self) -> Equation:  # type: ignore[override]
        return self._model.equation

    @property
    def _line(self) -> Equation:
        return self._model.line

    def _alpha(self, alpha: float | None) -> float:
        return self._model.options.alpha if alpha is None else super()._alpha(alpha)

    def _why_no_errors(self) -> str:
        return str(trust.errors(self._model))

    def _by_term(self, values: Floats, name: str) -> "pd.Series[float]":
        return frames.series(values, self._model.design.names, name)

    # Components

    @property
    def n_components(self) -> int:
        """How many components are kept."""
        return self._model.kept

    @property
    def names(self) -> dict[str, str]:
        """The kept components' names, keyed PC1, PC2, …."""
        return self.pca.names

    @cached_property
    def pca(self) -> PCAResult:
        """The principal-component analysis of the predictors, with the same components kept."""
        return PCAResult(self._model.pca)

    # Coefficients

    @property
    def params(self) -> "pd.Series[float]":
        """The coefficients in the original units: `Intercept`, the predictors, the controls."""
        return self._by_term(self._model.coefficients, "coefficient")

    @property
    def bse(self) -> "pd.Series[float]":
        """Jackknife standard errors. Where one is NaN, `attrs["reason"]` says why."""
        errors = self._by_term(self._model.estimates.errors, "std_error")
        if self._model.estimates.fragile.any():
            errors.attrs["reason"] = str(trust.no_intervals(self._model))
        return errors

    def conf_int(
        self, alpha: float | None = None, method: Literal["ols", "components"] | None = None
    ) -> "pd.DataFrame":
        """Confidence intervals for the coefficients.

        Parameters
        ----------
        alpha : float, optional
            The intervals cover 1 − alpha. By default, the fit's.
        method : "ols" or "components", optional
            "ols" covers the true slopes: it is the robust OLS interval, stretched to include the
            estimate. "components" covers the slopes that this many components give in the
            population. By default "ols", wherever OLS exists.

        Returns
        -------
        DataFrame
            `lower` and `upper` limits, by term. Where one is NaN, `attrs["reason"]` says why.

        Examples
        --------
        >>> from pcareport import demo, pcr
        >>> fit = pcr(demo.enterprises(), "profit", keep=2)
        >>> print(fit.conf_int(alpha=0.1).loc["margin", "lower"] > 0)
        True
        """
        model, alpha = self._model, self._alpha(alpha)
        if method is not None:
            method = one_of("ols", "components").checked("method", method)
        limits = model.errors.limits(alpha)
        if method != "ols":
            shared = model.estimates.limits(alpha)
            # Where OLS gives a term no slope of its own, only the components' interval exists.
            only = np.append(False, model.path.inseparable) & (model.spurious is None)
            only |= method == "components" or model.no_ols == "wide"
            limits.lower[only], limits.upper[only] = shared.lower[only], shared.upper[only]
        table = pd.DataFrame({"lower": limits.lower, "upper": limits.upper}, model.design.names)
        if table.isna().any(axis=None):
            table.attrs["reason"] = str(trust.no_intervals(model))
        return table

    def cov_params(self) -> "pd.DataFrame":
        """The jackknife covariance matrix of the coefficients.

        Returns
        -------
        DataFrame
            Terms by terms, as in `params`.

        Examples
        --------
        >>> from pcareport import demo, pcr
        >>> fit = pcr(demo.enterprises(), "profit", keep=2)
        >>> fit.cov_params().shape
        (8, 8)
        """
        estimates, names = self._model.estimates, self._model.design.names
        known = np.outer(~estimates.fragile, ~estimates.fragile)
        return frames.frame(
            np.where(known, estimates.root.T @ estimates.root, np.nan), names, names
        )

    @property
    def component_params(self) -> "pd.Series[float]":
        """The equation in the kept components' z-scores and the controls."""
        model = self._model
        controls = model.design.names[1:][model.design.control_columns]
        index = [INTERCEPT, *frames.keys(model.kept), *controls]
        return frames.series(model.component_coefficients, index, "coefficient")

    @property
    def params_by_k(self) -> "pd.DataFrame":
        """The coefficients for every number of components, a row for each."""
        model = self._model
        counts = range(1, model.path.rank + 1)
        table = frames.frame(model.path.all_coefficients().T, counts, model.design.names)
        return table.rename_axis("components")

    @property
    def ols(self) -> "pd.DataFrame | None":
        """The OLS `coefficient` and jackknife `std_error`; None where OLS does not exist."""
        if (found := self._model.ols) is None:
            return None
        columns = {"coefficient": found.values, "std_error": found.errors}
        return pd.DataFrame(columns, self._model.design.names)

    @property
    def effects(self) -> "dict[str, pd.Series[float]]":
        """For each absorbed column, what each of its levels adds to a prediction."""
        pairs = zip(self._model.design.effects, self._model.line.offsets, strict=True)
        return {
            each.variable.name: frames.series(offsets.values, list(each.levels or ()), "effect")
            for each, offsets in pairs
        }

    # The diagnosis and the choice

    @property
    def vif(self) -> "pd.Series[float]":
        """Variance inflation factors: infinite in an exact relation, and NaN for wide data."""
        found, names = self._model.verdicts.collinearity, self.pca.variables
        return frames.series(
            found.inflation if found else np.full(len(names), np.nan), names, "vif"
        )

    @property
    def collinearity(self) -> "pd.DataFrame | None":
        """Each direction's `condition_index` and variance proportions; None for wide data."""
        found = self._model.verdicts.collinearity
        if found is None:
            return None
        values = np.column_stack([found.condition_indices, found.proportions.T])
        return frames.frame(
            values, range(1, len(values) + 1), ["condition_index", *self.pca.variables]
        )

    @property
    def cross_validation(self) -> "pd.DataFrame":
        """The held-out `rmse`, `mse` and its `std_error`, and `rsquared`, from 0 components up."""
        found, path = self._model.validation, self._model.path
        columns = {"rmse": found.rmse, "mse": found.errors, "std_error": found.standard_errors}
        return pd.DataFrame(columns | {"rsquared": 1 - path.unexplained}).rename_axis("components")

    @property
    def dropped_tests(self) -> "pd.DataFrame":
        """F-tests of each dropped component, and of `all` together. Empty where none applies."""
        verdicts = self._model.verdicts
        tests = {key(index): test for index, test in verdicts.each_dropped.items()}
        tests |= {"all": verdicts.dropped} if verdicts.dropped else {}
        values = [
            [each.textbook.statistic, *each.textbook.df, each.textbook.pvalue, each.robust_pvalue]
            for each in tests.values()
        ]
        headers = ["statistic", "df_num", "df_denom", "pvalue", "robust_pvalue"]
        return frames.frame(np.reshape(values, (-1, len(headers))), list(tests), headers)

    # The fit

    @property
    def rsquared(self) -> float:
        """The share of the target's variance that is explained; with fixed effects, within them."""
        return float(1 - self._model.path.unexplained[self.n_components])

    @property
    def fittedvalues(self) -> "pd.Series[float]":
        """The equation's value for each analysed row."""
        data, line = self._model.given, self._model.line
        values = stacked(data, line.predict)
        return frames.series(values, frames.row_index(data), "fitted")

    @property
    def resid(self) -> "pd.Series[float]":
        """The target less the fitted values."""
        data, line = self._model.data, self._model.line
        values = stacked(data, line.residuals)
        return frames.series(values, frames.row_index(data), "residual")

    @cached_property
    def statsmodels(self) -> Any:
        """The statsmodels fit on the kept components' z-scores and the controls.

        Its standard errors take the components as given, so they do not carry over to the
        predictors. On large data it is fitted to a sample, and a warning is logged.
        """
        diagnostics = self._model.diagnostics
        sample, target = diagnostics.sample, self._model.design.target.name
        if diagnostics.sampled:
            message = "The statsmodels fit uses a sample of %s observations."
            log.warning(message, f"{len(sample):,}")
        values = np.column_stack([np.ones(len(sample)), sample.regressors])
        index = frames.row_index(self._model.data)[sample.positions]
        regressors = frames.frame(values, index, list(self.component_params.index))
        within = sample.target - sample.absorbed
        return diagnostics.fit(frames.series(within, regressors.index, target), regressors)

    # Documents

    def _contents(self, options: ReportOptions | None) -> Contents:
        return contents(self._model, options)

    def __repr__(self) -> str:
        design = self._model.design
        return (
            f"<PCRResult: {design.target.name} on {self.n_components} components of "
            f"{len(design.variables)} predictors>"
        )
