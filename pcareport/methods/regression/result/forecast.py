"""The result of `pcr` with a horizon."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pcareport.late import pd
from pcareport.methods.pca.result import PCAResult
from pcareport.methods.regression.fit.forecast.model import Forecast
from pcareport.methods.regression.options import RegressionOptions
from pcareport.methods.regression.report.forecast.contents import contents, term_names
from pcareport.methods.regression.report.forecast.words import TOO_SHORT
from pcareport.options.report import ReportOptions
from pcareport.reporting.contract import Contents
from pcareport.results import frames
from pcareport.results.reportable import Reportable


@dataclass(frozen=True, repr=False, eq=False)
class ForecastResult(Reportable):
    """A forecast from principal components, with its backtest."""

    _model: Forecast

    @property
    def forecast(self) -> float:
        """The target `horizon` periods after `origin`; for one in differences, their sum."""
        return self._model.value

    @property
    def origin(self) -> str:
        """The last period in which the target is known."""
        model = self._model
        return model.data.rows.whole().labels.take(model.history.rows[[model.current.origin]])[0]

    def forecast_interval(self, alpha: float | None = None) -> "pd.Series[float]":
        """Limits for the outcome, from the backtest's errors.

        Parameters
        ----------
        alpha : float, optional
            The interval covers 1 − alpha. By default, the fit's.

        Returns
        -------
        Series
            `lower` and `upper`. Where they are NaN, `attrs["reason"]` says why.

        Examples
        --------
        >>> import numpy as np, pcareport as pr
        >>> rows = np.random.default_rng(0).standard_normal((120, 4))
        >>> pr.pcr(rows, "X1", horizon=1).forecast_interval().round().tolist()
        [-2.0, 2.0]
        """
        options = self._model.options if alpha is None else RegressionOptions(alpha=alpha)
        limits = frames.series(self._model.limits(options.alpha), ["lower", "upper"], "forecast")
        limits.attrs.update({} if self._model.backtest.is_long else {"reason": str(TOO_SHORT)})
        return limits

    @property
    def backtest(self) -> "pd.DataFrame":
        """By origin: the `actual` outcome, the `forecast`, and the lags' own `benchmark`."""
        model, past = self._model, self._model.backtest
        index = frames.row_index(model.data)[model.history.rows[past.origins]].rename("origin")
        columns = {"actual": past.actual, "forecast": past.forecast, "benchmark": past.benchmark}
        return pd.DataFrame(columns, index)

    @property
    def accuracy(self) -> "pd.Series[float]":
        """The backtest's `rmse`, `benchmark_rmse`, their `ratio`, and Clark and West's `pvalue`."""
        past = self._model.backtest
        errors = [past.rmse, past.benchmark_rmse, past.ratio] if len(past) else [np.nan] * 3
        values = np.array([*errors, past.test.pvalue if past.test else np.nan])
        return frames.series(values, ["rmse", "benchmark_rmse", "ratio", "pvalue"], "accuracy")

    @property
    def n_components(self) -> int:
        """How many components the current forecast uses."""
        return self._model.current.kept

    @property
    def names(self) -> dict[str, str]:
        """Their names, keyed PC1, PC2, …."""
        return self.pca.names

    @cached_property
    def pca(self) -> PCAResult:
        """The analysis of the predictors at the last origin, with gaps at their means."""
        return PCAResult(self._model.pca)

    @property
    def params(self) -> "pd.Series[float]":
        """The current equation: `Intercept`, the predictors, the target's lags, the controls."""
        model = self._model
        values = np.append(model.intercept, model.slopes)
        return frames.series(values, term_names(model), "coefficient")

    def _contents(self, options: ReportOptions | None) -> Contents:
        return contents(self._model, options)

    def __repr__(self) -> str:
        model = self._model
        return (
            f"<ForecastResult: {model.target.name}, {model.history.horizon} ahead of {self.origin}>"
        )
