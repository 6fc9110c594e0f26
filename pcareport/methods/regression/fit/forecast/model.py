"""A forecast of a dated target from the predictors' components and its own lags."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.decomposition import resolve_scale
from pcareport.core.fit import PCAFit
from pcareport.core.passes import Recomputed
from pcareport.data.model import Dataset, Variable
from pcareport.data.rows.blocks import HeldRows, taken
from pcareport.errors import InputError
from pcareport.methods.regression.fit.design import Design
from pcareport.methods.regression.fit.forecast.backtest import Backtest
from pcareport.methods.regression.fit.forecast.history import History
from pcareport.methods.regression.fit.forecast.origins import OriginFit, origin_fits
from pcareport.methods.regression.fit.model import named_fit
from pcareport.methods.regression.options import RegressionOptions
from pcareport.parallel import one_blas_thread

USUAL_LAGS = 4


@dataclass(frozen=True)
class Forecast(Recomputed):
    data: Dataset
    options: RegressionOptions
    history: History
    current: OriginFit
    made: Floats  # at each origin: its period, the forecast, the benchmark, the components kept

    @classmethod
    def of(cls, data: Dataset, options: RegressionOptions) -> Self:
        _refuse_unfit(data)
        assert options.horizon
        lags = USUAL_LAGS if options.lags is None else options.lags
        history = History.of(data, options.horizon, lags, data.options.outlier_cells)
        scale, made, fit = resolve_scale(options.scale, data.variables), [], None
        with one_blas_thread():
            for fit in origin_fits(history, scale, options.keep):
                made.append((fit.origin, fit.forecast, fit.benchmark, fit.kept))
        if fit is None:
            raise InputError(
                "Too few periods have the target, its lags and two predictors for a forecast. "
                "Fill the gaps, or give fewer lags."
            )
        if isinstance(options.keep, int) and fit.kept < options.keep:
            raise InputError(f"keep is {options.keep}, but these data allow only {fit.kept}.")
        forecast = cls(data, options, history, fit, np.array(made))
        _ = (options.names or options.concepts) and forecast.pca.given_names
        return forecast

    @property
    def design(self) -> Design:
        return Design.of(self.data)

    @property
    def target(self) -> Variable:
        return self.design.target

    @property
    def lags(self) -> int:
        return self.history.own.shape[1] - self.design.n_control_columns

    # Past and present forecasts

    @cached_property
    def _as_fitted(self) -> Backtest:
        origins = self.made[:, 0].astype(int)
        known = ~np.isnan(actual := self.history.outcome[origins])
        return Backtest(
            self.history.horizon, origins[known], actual[known], *self.made[known, 1:3].T
        )

    @cached_property
    def backtest(self) -> Backtest:
        """In the target's own units."""
        past = self._as_fitted
        names = "actual", "forecast", "benchmark"
        values = {name: self.history.restored(past.origins, getattr(past, name)) for name in names}
        return replace(past, **values)  # type: ignore[arg-type]

    def _restored(self, *values: float) -> Floats:
        return self.history.restored(np.array([self.current.origin]), np.array(values))

    @property
    def value(self) -> float:
        return float(self._restored(self.current.forecast)[0])

    @property
    def benchmark(self) -> float:
        return float(self._restored(self.current.benchmark)[0])

    def limits(self, alpha: float) -> Floats:
        """NaN where the backtest is too short."""
        reach = self._as_fitted.reach(alpha)
        return self._restored(self.current.forecast - reach, self.current.forecast + reach)

    # The current equation

    @cached_property
    def _named(self) -> tuple[PCAFit, dict[int, str]]:
        data, history, fit = self.data, self.history, self.current
        values = history.predictors[: fit.origin + 1]
        present = np.flatnonzero(~np.isnan(values).all(axis=1))
        rows, values = history.rows[present], values[present][:, fit.used]
        block = replace(
            taken(data.rows.whole(), rows), values=np.where(np.isnan(values), fit.center, values)
        )
        filled = replace(
            data,
            variables=tuple(history.variables[j] for j in fit.used),
            n_rows=len(rows),
            rows=HeldRows([block]),
            time=data.time and data.time.of_rows(rows),
            gaps=None,
        )
        scale = resolve_scale(self.options.scale, data.variables)
        own = tuple(scale[fit.used]) if isinstance(scale, np.ndarray) else bool(scale)
        options = replace(self.options, scale=own, keep=fit.kept)
        whole = PCAFit.of(filled, replace(options, names=None, concepts=None))
        return named_fit(replace(whole, options=options), fit.kept, chosen=True)

    @property
    def pca(self) -> PCAFit:
        """Of the predictors at the last origin, with gaps at their means."""
        return self._named[0]

    @property
    def slopes(self) -> Floats:
        """On the used predictors, in their units, and then on the own terms."""
        own, on_scores = np.split(self.current.slopes, [self.history.own.shape[1]])
        return np.append(self.current.weights @ on_scores, own)

    @property
    def latest(self) -> Floats:
        return np.append(self.current.latest, self.history.own[self.current.origin])

    @property
    def intercept(self) -> float:
        return float(self.current.forecast - self.slopes @ self.latest)

    @cached_property
    def on_components(self) -> tuple[Floats, Floats]:
        """The components' slopes, and their readings at the origin, in standard deviations."""
        components, used = self.pca.components, len(self.current.used)
        readings = components.z_scores(components.scores(self.current.latest[None]))[0]
        return (self.slopes[:used] * components.scale) @ components.loadings, readings

    @property
    def contributions(self) -> Floats:
        """To the forecast: of the usual outcome, the lags, the controls, and each component."""
        fit, own = self.current, self.history.own.shape[1]
        lags, controls = np.split((fit.offsets * fit.slopes)[:own], [self.lags])
        parts = np.array([lags.sum(), controls.sum(), *np.multiply(*self.on_components)])
        return np.append(fit.forecast - parts.sum(), parts)


def _refuse_unfit(data: Dataset) -> None:
    if data.cluster or Design.of(data).effects:
        raise InputError(
            "A forecast takes one series of rows, and not a panel or fixed effects. Choose one "
            "entity with where."
        )
    if data.weighting:
        raise InputError("A forecast takes no weights or frequencies.")
    if data.time is None and data.named_rows:
        raise InputError(
            "A forecast needs rows in time, and these have names and no dates. Name the column of "
            "dates in time, or, if the rows are in time order, give id=False (--id none)."
        )
