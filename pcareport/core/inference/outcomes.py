"""The result of a test or an interval, or the reason why there is none."""

import math
from dataclasses import dataclass
from typing import Any, Literal, Self

from scipy import special

from pcareport.arrays import Floats

Reason = Literal[
    "wide",  # no more observations than variables
    "singular",  # some variables are exact combinations of others
    "matrix",  # there are no rows
    "trending",  # levels that trend have no population matrix
    "large-block",  # too many eigenvalues at once
    "fragile-column",  # a column is constant once a jackknife group is left out
    "few-units",
    "few-clusters",
    "short-series",  # too few adjacent periods, or too persistent for their number
    "few-spells",  # too short a series to show how its variances come and go
    "no-residual",  # trends or period effects explain all variables, or all but one
    "filled",  # some cells are estimates
    "pair-weights",
]


@dataclass(frozen=True)
class Statistic:
    """A statistic referred to χ²(df), or to F(df, denominator_df)."""

    statistic: float
    df: float
    pvalue: float
    critical_value: float
    denominator_df: float | None = None

    @property
    def distribution(self) -> Literal["chi2", "F"]:
        return "chi2" if self.denominator_df is None else "F"

    @classmethod
    def chi2(cls, statistic: float, df: float, alpha: float) -> Self:
        statistic = max(float(statistic), 0.0)
        tail, critical = special.chdtrc(df, statistic), special.chdtri(df, alpha)
        return cls(statistic, df, float(tail), float(critical))

    @classmethod
    def f(cls, statistic: float, df: float, denominator_df: float, alpha: float) -> Self:
        if math.isinf(denominator_df):
            limit = cls.chi2(df * statistic, df, alpha)
            tail, critical = limit.pvalue, limit.critical_value / df
        else:
            tail = special.fdtrc(df, denominator_df, statistic)
            critical = special.fdtri(df, denominator_df, 1 - alpha)
        return cls(float(statistic), float(df), float(tail), float(critical), denominator_df)


@dataclass(frozen=True)
class Outcome:
    """A test in both forms. `reason` says why the robust one, or both, are missing."""

    alpha: float
    textbook: Statistic | None = None
    robust: Statistic | None = None
    reason: Reason | None = None

    @classmethod
    def of(cls, alpha: float, textbook: Statistic, robust: Statistic | Reason) -> Self:
        if isinstance(robust, str):
            return cls(alpha, textbook, reason=robust)
        return cls(alpha, textbook, robust)

    @property
    def decisive(self) -> Statistic | None:
        """The robust form gives the verdict. For a matrix alone, the textbook form has to."""
        return self.textbook if self.reason == "matrix" else self.robust

    @property
    def rejected(self) -> bool | None:
        return None if self.decisive is None else self.decisive.pvalue < self.alpha


@dataclass(frozen=True)
class Limits:
    """Confidence limits; NaN where there is no interval."""

    lower: Floats
    upper: Floats


def critical_t(df: Floats | float, alpha: float) -> Any:
    """How many standard errors a two-sided interval reaches each way, by Student's t."""
    return -special.stdtrit(df, alpha / 2)
