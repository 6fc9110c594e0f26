"""Past forecasts against what happened, and against the target's own lags."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy import special

from pcareport.arrays import Floats, Ints
from pcareport.core.inference.outcomes import critical_t
from pcareport.core.inference.variances import Variance

FEWEST_ERRORS, FEWEST_HORIZONS = 12, 4  # for an interval or a test; both must be reached
PARTS = 3


@dataclass(frozen=True)
class ClarkWest:
    statistic: float
    df: int

    @property
    def pvalue(self) -> float:
        """One-sided."""
        return float(special.stdtr(self.df, -self.statistic))


@dataclass(frozen=True)
class Backtest:
    """The forecasts whose outcome is known."""

    horizon: int
    origins: Ints
    actual: Floats
    forecast: Floats
    benchmark: Floats

    def __len__(self) -> int:
        return len(self.origins)

    @property
    def rmse(self) -> float:
        return float(np.sqrt(np.mean((self.actual - self.forecast) ** 2)))

    @property
    def benchmark_rmse(self) -> float:
        return float(np.sqrt(np.mean((self.actual - self.benchmark) ** 2)))

    @property
    def ratio(self) -> float:
        return self.rmse / self.benchmark_rmse if self.benchmark_rmse else 1.0

    @property
    def gains(self) -> Floats:
        """The squared error that the components saved at each origin."""
        return (self.actual - self.benchmark) ** 2 - (self.actual - self.forecast) ** 2

    @property
    def is_long(self) -> bool:
        return len(self) >= max(FEWEST_ERRORS, FEWEST_HORIZONS * self.horizon)

    @cached_property
    def test(self) -> ClarkWest | None:
        """Clark and West's, for nested models. The errors overlap, so the long-run variance comes
        from a few cosine transforms, which makes the ratio a t."""
        if not self.is_long:
            return None
        terms = self.gains + (self.forecast - self.benchmark) ** 2
        spread = Variance.of_sum(terms, len(self) / (2 * self.horizon))
        return (
            ClarkWest(float(terms.sum() / spread.value**0.5), spread.df) if spread.value else None
        )

    def beats(self, alpha: float) -> bool:
        """The test alone can favour components whose slopes cost more than they gain."""
        return self.ratio < 1 and self.test is not None and self.test.pvalue < alpha

    def reach(self, alpha: float) -> float:
        """Half the width of an interval for the next error. Overlapping errors count for less,
        and the latest part counts alone if its errors are larger."""
        if not self.is_long:
            return np.nan
        size = max(self.rmse, self.between(*self.cuts[-2:]).rmse)
        return float(critical_t(len(self) / self.horizon, alpha) * size)

    def between(self, start: int, stop: int) -> Self:
        arrays = {name: each[start:stop] for name, each in vars(self).items() if np.ndim(each)}
        return replace(self, **arrays)

    @property
    def cuts(self) -> list[int]:
        """Where the equal parts that are judged one by one begin, and where the last ends."""
        count = PARTS if len(self) >= PARTS * max(FEWEST_ERRORS // 2, self.horizon) else 1
        return [len(self) * part // count for part in range(count + 1)]
