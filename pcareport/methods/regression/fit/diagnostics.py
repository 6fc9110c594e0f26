"""Checks of the residuals, on a bounded sample of the rows. statsmodels is imported late."""

from __future__ import annotations

from dataclasses import dataclass, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np
from scipy import special

from pcareport.arrays import Floats, Ints
from pcareport.core.inference.series import Calendar
from pcareport.core.inference.unit_root import UnitRoot, unit_root
from pcareport.core.moments import count_units, is_counted
from pcareport.core.passes import gather, positions, scramble, weights_of
from pcareport.data.model import Block
from pcareport.methods.regression.fit.design import terms_of

if TYPE_CHECKING:
    from pcareport.methods.regression.fit.model import Regression

MOST_REGRESSORS = 300
FEWEST_DF = 3
INFLUENTIAL = 1.0  # Cook's distance

NoChecks = Literal["exact", "few-df", "many-terms"]
MOST_ROWS = 100_000
FIT_BUDGET = 1e8  # multiplications for one fit on the sample
STRETCH = 100  # dated rows are sampled in runs, which keeps their neighbours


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
        """Breusch–Pagan, in Koenker's form."""
        if self.reason:
            return None
        from statsmodels.stats.diagnostic import het_breuschpagan

        statistic, pvalue, *_ = het_breuschpagan(self.sample.residuals, self._columns)
        return ResidualTest(float(statistic), self._columns.shape[1] - 1, float(pvalue))

    @cached_property
    def _calendar(self) -> Calendar | None:
        time, sample = self.model.data.time, self.sample
        if time is None or self.reason or is_counted(self.model.data):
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
        return ResidualTest(float(statistic), 1, float(special.chdtrc(1, max(statistic, 0))))

    @property
    def lag_correlation(self) -> float | None:
        calendar = self._calendar
        return float(calendar.autocorrelations(self._fit.resid[:, None])[0]) if calendar else None

    @cached_property
    def durbin_watson(self) -> float | None:
        """For one unbroken series, or for undated rows in the order of the file."""
        data = self.model.data
        if self.reason or self.sampled or data.cluster or is_counted(data):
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

    @cached_property
    def cointegration(self) -> Cointegration | None:
        """For trending levels only."""
        model = self.model
        return Cointegration.of(model) if model.dependence.trending and not self.reason else None


@dataclass(frozen=True)
class ResidualSample:
    """The sampled rows, in their order. One with a frequency is repeated."""

    positions: Ints
    labels: tuple[str, ...]
    regressors: Floats  # the kept components' z-scores, then the controls
    target: Floats
    fitted: Floats
    weights: Floats  # sampling weights, or ones
    clusters: Ints
    reach: Floats  # blocks × (terms, z-scores): the largest sizes, in all rows

    def __add__(self, later: Self) -> Self:
        pairs = ((getattr(self, each.name), getattr(later, each.name)) for each in fields(self))
        parts: list[Any] = [a + b if type(a) is tuple else np.concatenate([a, b]) for a, b in pairs]
        return type(self)(*parts)

    def __len__(self) -> int:
        return len(self.target)

    @property
    def residuals(self) -> Floats:
        return self.target - self.fitted


def sampled_share(model: Regression) -> float:
    width = model.kept + model.design.n_control_columns + 1
    most = max(min(MOST_ROWS, FIT_BUDGET // width**2), 5 * width)
    units = count_units(model.data, model.path.moments)
    return min(most / units, 1.0)


def draw_sample(model: Regression) -> ResidualSample:
    components, line, share = model.pca.components, model.line, sampled_share(model)
    counted, stretch = is_counted(model.data), STRETCH if model.data.time else 1

    def summarize(block: Block) -> ResidualSample:
        weights = weights_of(block)
        chance = (scramble(-1 - positions(block) // stretch) >> 32) / 2.0**31
        copies = np.floor(share * (weights if counted else 1) + chance).astype(np.int64)
        rows, terms = np.repeat(np.arange(len(block)), copies), terms_of(block)
        z = components.z_scores(components.scores(block.values))
        assert block.target is not None
        return ResidualSample(
            positions=block.start + rows,
            labels=tuple(block.labels.spoken(rows)),
            regressors=np.hstack([z[rows], terms[rows, len(components.scale) :]]),
            target=block.target[rows],
            fitted=line.predict(block)[rows],
            weights=np.ones(len(rows)) if counted else weights[rows],
            clusters=0 * rows if block.clusters is None else block.clusters[rows],
            reach=np.concatenate([np.abs(each).max(axis=0) for each in (terms, z)])[None],
        )

    return gather(model.data, summarize)


@dataclass(frozen=True)
class Cointegration:
    """Evidence on whether a regression on trending levels is spurious."""

    test: UnitRoot | None  # Engle–Granger's, on the residuals
    changes_explained: float  # the equation's R² for changes from one period to the next

    @classmethod
    def of(cls, model: Regression) -> Self:
        block, calendar = model.data.rows.whole(), Calendar.of(model.data)
        assert block.target is not None
        residuals = model.line.residuals(block)
        now, before = calendar.histories(1).T
        left, total = ((each[now] - each[before]) for each in (residuals, block.target))
        varies = len(now) > 2 and total.std() > 1e-9 * np.abs(total).max()
        numeric = sum(control.levels is None for control in model.design.controls)
        test = unit_root(residuals, calendar, model.kept + numeric)
        return cls(test, float(1 - left.var() / total.var()) if varies else np.nan)
