"""Checks of the residuals, on a bounded sample of the rows. statsmodels is imported late."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from scipy import special

from pcareport.arrays import Floats, sums_by
from pcareport.core.inference.series import Calendar
from pcareport.core.moments import is_counted
from pcareport.methods.regression.fit import ftests
from pcareport.methods.regression.fit.sample import ResidualSample, draw_sample, sampled_share

if TYPE_CHECKING:
    from pcareport.methods.regression.fit.model import Regression

MOST_REGRESSORS = 300
FEWEST_DF = 3
INFLUENTIAL = 1.0  # Cook's distance

NoChecks = Literal["exact", "few-df", "many-terms"]


@dataclass(frozen=True)
class ResidualTest:
    statistic: float
    df: int
    pvalue: float


@dataclass(frozen=True)
class Influence:
    leverages: Floats
    distances: Floats  # Cook's; NaN for a row that has a coefficient to itself


@dataclass(frozen=True)
class Diagnostics:
    model: Regression

    @cached_property
    def sample(self) -> ResidualSample:
        return draw_sample(self.model)

    @property
    def sampled(self) -> bool:
        return sampled_share(self.model) < 1

    @property
    def reason(self) -> NoChecks | None:
        model = self.model
        if model.path.df(model.kept) < FEWEST_DF:
            return "few-df"
        if model.path.exact(model.kept):
            return "exact"
        many = model.kept + model.design.n_control_columns > MOST_REGRESSORS
        return "many-terms" if many else None

    def fit(self, target: Any, regressors: Any) -> Any:
        """The regression on the sample's rows, given as labelled pandas objects."""
        from statsmodels.regression.linear_model import OLS, WLS

        weights = self.sample.weights / self.sample.weights.mean()
        return (
            WLS(target, regressors, weights) if np.ptp(weights) else OLS(target, regressors)
        ).fit()

    @cached_property
    def _columns(self) -> Floats:
        """A constant and a basis of the regressors: the same fit, without the units' trouble."""
        centered = self.sample.regressors - self.sample.regressors.mean(axis=0)
        sizes = np.linalg.norm(centered, axis=0)
        centered /= np.where(sizes > 0, sizes, 1)
        values, vectors = np.linalg.eigh(centered.T @ centered)
        basis = (vectors / np.sqrt(np.maximum(values, 1e-10)))[:, values > 1e-10]
        return np.column_stack([np.ones(len(centered)), centered @ basis * len(centered) ** 0.5])

    @cached_property
    def _fit(self) -> Any:
        """Least squares on rows scaled by the roots of their weights."""
        from statsmodels.regression.linear_model import OLS

        roots = np.sqrt(self.sample.weights / self.sample.weights.mean())
        return OLS(self.sample.residuals * roots, self._columns * roots[:, None]).fit()

    @cached_property
    def heteroscedasticity(self) -> ResidualTest | None:
        """Breusch–Pagan, in Koenker's form. With skewed data one row can make it reject, so its
        p-value must hold without the row that adds most, and by groups if rows are dependent."""
        if self.reason:
            return None
        columns, df = self._columns, self._columns.shape[1] - 1
        squares = (self.sample.residuals / np.abs(self.sample.residuals).max()) ** 2

        def terms(values: Floats) -> Floats:
            """What each row adds to n R², in a regression of the values on the columns."""
            values = values - values.mean()
            return values * (columns @ (values @ columns)) / max(values @ values, 1e-300)

        found = terms(squares)
        squares[found.argmax()] = squares.mean()
        pvalue = special.chdtrc(df, max(min(found.sum(), terms(squares).sum()), 0))
        if self.model.dependence.kind != "independent":
            pvalue = max(pvalue, self._robust_spread())
        return ResidualTest(float(found.sum()), df, float(pvalue))

    def _robust_spread(self) -> float:
        sample, model = self.sample, self.model
        squares = sample.residuals**2
        terms = (squares - squares.mean())[:, None] * self._columns[:, 1:]
        groups = sample.clusters % model.errors.grouping.count
        if model.dependence.kind == "serial":
            time = model.data.time
            order = time.steps[sample.positions] if time else sample.positions
            groups = (order - order.min()) * model.errors.grouping.count // (np.ptp(order) + 1)
        test = ftests.robust(ftests.Scores([sums_by(groups, terms)]), range(terms.shape[1]))
        return test.pvalue if test else 1.0

    @cached_property
    def _calendar(self) -> Calendar | None:
        time, sample = self.model.data.time, self.sample
        # Taking out an entity's mean makes its residuals correlate.
        if time is None or self.reason or is_counted(self.model.data) or self.model.effects:
            return None
        calendar = Calendar.of_steps(time.steps[sample.positions], sample.clusters)
        return calendar if (calendar.previous >= 0).sum() >= FEWEST_DF else None

    @cached_property
    def autocorrelation(self) -> ResidualTest | None:
        """Breusch–Godfrey at lag 1, with no lag across a hole or from one entity to the next."""
        if self._calendar is None:
            return None
        from statsmodels.regression.linear_model import OLS

        residuals = self._fit.resid / self._fit.resid.std()
        lagged = np.append(residuals, 0)[self._calendar.previous]
        auxiliary = OLS(residuals, np.column_stack([self._fit.model.exog, lagged])).fit()
        statistic = len(residuals) * (1 - auxiliary.ssr / auxiliary.uncentered_tss)
        smaller = min(statistic, _lag_score(residuals, self._fit.model.exog, self._calendar) ** 2)
        return ResidualTest(float(statistic), 1, float(special.chdtrc(1, max(smaller, 0))))

    @property
    def lag_correlation(self) -> float | None:
        calendar = self._calendar
        return float(calendar.autocorrelations(self._fit.resid[:, None])[0]) if calendar else None

    @cached_property
    def durbin_watson(self) -> float | None:
        """For one unbroken series, or for undated rows in the order of the file."""
        data = self.model.data
        if self.reason or self.sampled or data.cluster or is_counted(data) or self.model.effects:
            return None
        if data.time and (np.diff(data.time.steps) != 1).any():
            return None
        from statsmodels.stats.stattools import durbin_watson

        return float(durbin_watson(self._fit.resid))

    @cached_property
    def influence(self) -> Influence | None:
        if self.reason:
            return None
        from statsmodels.stats.outliers_influence import OLSInfluence

        influence = OLSInfluence(self._fit)
        with np.errstate(divide="ignore", invalid="ignore"):
            leverages, distances = influence.hat_matrix_diag, influence.cooks_distance[0]
        return Influence(leverages, np.where(leverages < 1 - 1e-8, distances, np.nan))

    def most_influential(self, count: int) -> list[int]:
        """Places in the sample, one for each row of the data."""
        if self.influence is None:
            return []
        firsts = np.unique(self.sample.positions, return_index=True)[1]
        firsts = firsts[np.isfinite(self.influence.distances[firsts])]
        order = np.argsort(-self.influence.distances[firsts].round(12), kind="stable")
        return firsts[order[:count]].tolist()


def _lag_score(residuals: Floats, regressors: Floats, calendar: Calendar) -> float:
    """The lag-1 correlation against its exact mean and variance under independent errors. Smooth
    regressors make the residuals of a short series alternate, which Breusch–Godfrey overlooks."""
    now, before = calendar.histories(1).T
    basis = np.linalg.qr(regressors).Q
    neighbours = np.zeros_like(basis)
    neighbours[now] += basis[before] / 2
    neighbours[before] += basis[now] / 2
    inner, df = basis.T @ neighbours, len(basis) - basis.shape[1]
    mean = -np.trace(inner) / df
    squares = len(now) / 2 - 2 * (neighbours**2).sum() + (inner**2).sum()
    variance = 2 * (squares / df - mean**2) / (df + 2)
    found = residuals[now] @ residuals[before] / (residuals @ residuals)
    return float((found - mean) / np.sqrt(variance))
