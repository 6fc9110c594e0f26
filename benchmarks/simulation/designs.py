"""Populations with known eigenvalues, and ways of drawing rows from them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl
from scipy import signal, special

import pcareport as pr
from pcareport.data.rows.blocks import HeldRows

_DATED: dict[tuple[Any, ...], Any] = {}

Random = np.random.Generator


def factor_model(sizes: tuple[int, ...], loading: float = 0.8, overlap: float = 0.0) -> np.ndarray:
    """The matrix that mixes unit shocks into variables of unit variance. Each factor drives a
    block of variables; `overlap` is the correlation between factors."""
    factors = np.linalg.cholesky(overlap + (1 - overlap) * np.eye(len(sizes)))
    common = loading * np.repeat(factors, sizes, axis=0)
    return np.hstack([common, np.sqrt(1 - loading**2) * np.eye(sum(sizes))])


DISTINCT = factor_model((5, 3, 2), overlap=0.3)  # three distinct eigenvalues, then seven equal
SEPARATE = factor_model((5, 3, 2))
TIED = factor_model((6, 2, 2))  # the second and the third are equal
DOMINANT = factor_model((10,), loading=0.85)
UNRELATED = np.eye(10)
WEAK = factor_model((10, 10, 10), loading=0.5)  # the 0.85 rule cuts deep among 27 equal ones
# Twenty variables whose eigenvalues fall gradually, as in most real tables.
GRADUAL = np.linalg.cholesky(0.6 ** np.abs(np.subtract.outer(np.arange(20), np.arange(20))))
WEAKLY_RELATED = factor_model((10,), loading=0.15**0.5)


@dataclass(frozen=True)
class Sample:
    shocks: np.ndarray  # uncorrelated columns, of mean 0 and variance 1 in the population
    roles: dict[str, np.ndarray] = field(default_factory=dict)  # time, cluster, weights
    spoil: Callable[[np.ndarray], np.ndarray] = np.asarray  # what befalls the finished table
    covariance: np.ndarray | None = None  # of the shocks, where a sample has one of its own

    def truth(self, mixing: np.ndarray) -> np.ndarray:
        """The population's covariance matrix."""
        d = mixing.shape[1]
        return (
            mixing @ (np.eye(d) if self.covariance is None else self.covariance[:d, :d]) @ mixing.T
        )

    def frame(self, mixing: np.ndarray) -> pl.DataFrame:
        values = self.spoil(self.shocks[:, : mixing.shape[1]] @ mixing.T)
        return pl.DataFrame({f"x{j}": column for j, column in enumerate(values.T)} | self.roles)

    @property
    def options(self) -> dict[str, Any]:
        return {role: role for role in self.roles}

    def dataset(self, mixing: np.ndarray) -> Any:
        """Reading takes about as long as the analysis, so each layout that recurs is read once."""
        frame = self.frame(mixing)
        if "time" not in self.roles and (self.roles or self.spoil is not np.asarray):
            return pr.dataset(frame, **self.options)
        key = frame.shape, *(column.tobytes() for column in self.roles.values())
        if key not in _DATED:
            _DATED[key] = pr.dataset(frame, **self.options)
        block = _DATED[key].rows.whole()
        values = frame.drop(*self.roles).to_numpy()[block.labels.rows - block.labels.rows.min()]
        return replace(_DATED[key], rows=HeldRows([replace(block, values=values)]))


Design = Callable[[Random, int, int], Sample]


def normal(random: Random, n: int, d: int) -> Sample:
    return Sample(random.standard_normal((n, d)))


def student(random: Random, n: int, d: int) -> Sample:
    return Sample(random.standard_normal((n, d)) / np.sqrt(random.chisquare(5, (n, 1)) / 3))


def lognormal(random: Random, n: int, d: int) -> Sample:
    return Sample((random.lognormal(size=(n, d)) - np.exp(0.5)) / np.sqrt(np.e**2 - np.e))


def autoregress(shocks: np.ndarray, rho: float) -> np.ndarray:
    shocks[1:] *= np.sqrt(1 - rho**2)
    return signal.lfilter([1], [1, -rho], shocks, axis=0)


def _dated(shocks: np.ndarray) -> Sample:
    return Sample(shocks, {"time": 1001 + np.arange(len(shocks))})


def autoregressive(rho: float) -> Design:
    return lambda random, n, d: _dated(autoregress(random.standard_normal((n, d)), rho))


def volatile(random: Random, n: int, d: int) -> Sample:
    """Unpredictable shocks, whose common size moves slowly."""
    size = np.exp(0.5 * autoregress(random.standard_normal((n, 1)), 0.9) - 0.25)
    return _dated(size * random.standard_normal((n, d)))


def seasonal(random: Random, n: int, d: int) -> Sample:
    """Monthly AR(0.5) series. Half of the variance is a yearly pattern, drawn for each series."""
    months = np.arange(n)
    shocks = autoregress(random.standard_normal((n, d)), 0.5)
    pattern = random.standard_normal((12, d))
    shocks += pattern[months % 12]
    covariance = (np.eye(d) + np.cov(pattern.T, ddof=0)) / 2
    return Sample(shocks / np.sqrt(2), {"time": 1901 + months / 12}, covariance=covariance)


def random_walk(drift: float) -> Design:
    return lambda random, n, d: _dated(random.normal(drift, 1, (n, d)).cumsum(axis=0))


def clustered(random: Random, n: int, d: int) -> Sample:
    """n / 5 clusters of unequal size, which account for half of the variance."""
    count = n // 5
    chances = random.lognormal(0, 0.7, count)
    others = random.choice(count, n - count, p=chances / chances.sum())
    members = np.sort(np.append(np.arange(count), others))
    shocks = random.standard_normal((count, d))[members] + random.standard_normal((n, d))
    return Sample(shocks / np.sqrt(2), {"cluster": members})


def giant_clusters(random: Random, n: int, d: int) -> Sample:
    """As `clustered`, but each cluster has a lognormal scale, as countries do."""
    sample = clustered(random, n, d)
    scales = random.lognormal(-1, 1, (n // 5, 1))[sample.roles["cluster"]]
    return replace(sample, shocks=sample.shocks * scales)


def _panel(shocks: np.ndarray) -> Sample:
    periods, entities = np.indices(shocks.shape[:2]).reshape(2, -1)
    return Sample(shocks.reshape(len(periods), -1), {"time": 1001 + periods, "cluster": entities})


def panel(common: float) -> Design:
    """n / 5 persistent entities over five years. A `common` share of the variance comes from
    shocks that all entities feel, drawn anew for each sample."""

    def draw(random: Random, n: int, d: int) -> Sample:
        own = autoregress(random.standard_normal((5, n // 5, d)), 0.9)
        shared = random.standard_normal((5, 1, d))
        return _panel(np.sqrt(1 - common) * own + np.sqrt(common) * shared)

    return draw


def panel_with_trend(random: Random, n: int, d: int) -> Sample:
    """As `panel`, but a third of the first factor's variance is the same rise in every sample."""
    sample = panel(0.0)(random, n, d)
    rise = (sample.roles["time"] - sample.roles["time"].mean()) / sample.roles["time"].std()
    sample.shocks[:, 0] = np.sqrt(2 / 3) * sample.shocks[:, 0] + np.sqrt(1 / 3) * rise
    return sample


def long_panel(random: Random, n: int, d: int) -> Sample:
    """Three AR(0.5) entities over n / 3 years, with half of their shocks in common."""
    shocks = random.standard_normal((n // 3, 3, d)) + random.standard_normal((n // 3, 1, d))
    return _panel(autoregress(shocks / np.sqrt(2), 0.5))


def few_entities(random: Random, n: int, d: int) -> Sample:
    """Ten persistent entities over n / 10 years."""
    own = autoregress(random.standard_normal((n // 10, 10, d)), 0.5)
    return _panel((own + random.standard_normal((10, d))) / np.sqrt(2))


def lasting_shocks(random: Random, n: int, d: int) -> Sample:
    """n / 20 AR(0.9) entities over 20 years. A fifth of the variance is shared, and AR(0.8)."""
    own = autoregress(random.standard_normal((20, n // 20, d)), 0.9)
    shared = autoregress(random.standard_normal((20, 1, d)), 0.8)
    return _panel(np.sqrt(0.8) * own + np.sqrt(0.2) * shared)


def undated(design: Design) -> Design:
    return lambda random, n, d: replace(design(random, n, d), roles={})


def spoiled(design: Design, spoil: Callable[[Random, np.ndarray], np.ndarray]) -> Design:
    return lambda random, n, d: replace(design(random, n, d), spoil=partial(spoil, random))


def in_order(random: Random, values: np.ndarray) -> np.ndarray:
    return values[np.argsort(values[:, 0])]


def random_gaps(random: Random, values: np.ndarray) -> np.ndarray:
    return np.where(random.random(values.shape) < 0.15, np.nan, values)


def selective_gaps(random: Random, values: np.ndarray) -> np.ndarray:
    """The rows that are low on the first variable lack 40% of the others."""
    gaps = (random.random(values.shape) < 0.4) & (values[:, :1] < 0)
    gaps[:, 0] = False
    return np.where(gaps, np.nan, values)


def with_total(random: Random, values: np.ndarray) -> np.ndarray:
    """A total comes first, and each figure is rounded on its own."""
    return np.column_stack([values[:, :4].sum(axis=1), values]).round(1)


def with_dummies(random: Random, values: np.ndarray) -> np.ndarray:
    return np.hstack([values[:, :3].argmax(axis=1)[:, None] == np.arange(3), values[:, 3:]])


def as_shares(random: Random, values: np.ndarray) -> np.ndarray:
    """Six parts of unequal size and spread, as percentages with one decimal."""
    parts = np.exp(values[:, :6] * np.linspace(0.2, 0.7, 6)) * [6, 1, 3, 1, 2, 1]
    return np.hstack([(100 * parts / parts.sum(axis=1, keepdims=True)).round(1), values[:, 6:]])


def weighted(random: Random, n: int, d: int) -> Sample:
    """A survey that draws a third of its rows from the tenth of the population that is highest on
    the first factor, and has unequal weights within both strata."""
    shocks, top = random.standard_normal((n, d)), random.random(n) < 1 / 3
    shocks[:, 0] = special.ndtri(
        np.where(top, random.uniform(0.9, 1, n), random.uniform(0, 0.9, n))
    )
    weights = np.where(top, 0.3, 1.35) * random.lognormal(0, 0.5, n)
    return Sample(shocks, {"weights": weights})


DESIGNS: dict[str, Design] = {
    "Normal": normal,
    "t(5)": student,
    "Lognormal": lognormal,
    "Weighted": weighted,
    "AR(0.2)": autoregressive(0.2),
    "AR(0.5)": autoregressive(0.5),
    "AR(0.9)": autoregressive(0.9),
    "Volatility spells": volatile,
    "Random walks": random_walk(0),
    "Walks with drift": random_walk(0.5),
    "Seasonal": seasonal,
    "Clustered": clustered,
    "Giant clusters": giant_clusters,
    "Panel": panel_with_trend,
    "Panel, period shocks": panel(0.2),
    "Panel, lasting shocks": lasting_shocks,
    "Ten entities": few_entities,
    "Three entities": long_panel,
    "Undated AR(0.5)": undated(autoregressive(0.5)),
    "Undated walks": undated(random_walk(0)),
    "Sorted": spoiled(normal, in_order),
    "Random gaps": spoiled(lognormal, random_gaps),
    "Selective gaps": spoiled(normal, selective_gaps),
    "Total": spoiled(normal, with_total),
    "Dummies": spoiled(normal, with_dummies),
    "Shares": spoiled(normal, as_shares),
}
