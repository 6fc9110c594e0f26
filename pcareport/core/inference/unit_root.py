"""Does a series wander, or return to its mean? The augmented Dickey–Fuller test at 5%."""

from dataclasses import dataclass, replace

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.inference.series import Calendar

FEWEST_CHANGES = 8
FEWEST_TURNS = 3  # periods × (1 − autocorrelation); a random walk has about 5
BEYOND_DOUBT = 1.0  # from the 5% critical value to about the 0.2% one

# MacKinnon (2010): the 5% critical value as a polynomial in 1/T, with a constant in the model,
# for the residuals of a regression on 0 to 11 trending series.
RESPONSE_SURFACES = (
    (-2.86154, -2.8903, -4.234, -40.04),
    (-3.33613, -6.1101, -6.823, 0.0),
    (-3.74066, -8.5632, -10.852, 27.982),
    (-4.096, -11.2349, -11.175, 0.0),
    (-4.41519, -14.0405, -12.575, 0.0),
    (-4.70693, -16.9178, -17.492, 60.007),
    (-4.97684, -19.9021, -22.045, 110.761),
    (-5.22924, -23.0023, -24.646, 144.479),
    (-5.46697, -26.2057, -26.627, 176.382),
    (-5.69244, -29.4521, -30.994, 251.016),
    (-5.90714, -32.8336, -30.275, 249.994),
    (-6.11279, -36.2681, -32.505, 314.802),
)


@dataclass(frozen=True)
class UnitRoot:
    statistic: float
    critical_value: float
    lags: int
    smooth: bool = False  # it never turns back, though the test may take a flattening for that

    @property
    def stationary(self) -> bool:
        """A unit root is rejected."""
        return self.statistic < self.critical_value and not self.smooth

    @property
    def surely_stationary(self) -> bool:
        return self.stationary and self.statistic < self.critical_value - BEYOND_DOUBT


def unit_root(series: Floats, calendar: Calendar, regressors: int = 0) -> UnitRoot | None:
    """Test one value per row; None where too few rows are adjacent, or regressors too many.

    For the residuals of a regression on trending series, `regressors` is their number, which
    makes this the Engle–Granger test. A panel is represented by its median entity.
    """
    if regressors >= len(RESPONSE_SURFACES):
        return None
    order = np.argsort(calendar.entities, kind="stable")
    entities = np.split(order, np.cumsum(np.bincount(calendar.entities))[:-1])
    now, before = calendar.histories(1).T
    changes = np.full(len(series) + 1, np.nan)  # the last entry stands for "no such row"
    changes[now] = series[now] - series[before]
    previous = np.append(calendar.previous, -1)
    tests = []
    for rows in entities:
        rows = rows[previous[rows] >= 0]
        if len(rows) >= FEWEST_CHANGES:
            lagged = [rows]
            for _ in range(min(int(4 * (len(rows) / 100) ** 0.25), (len(rows) - 6) // 4)):
                lagged.append(previous[lagged[-1]])
            level = series[previous[rows]]
            tests.append(_dickey_fuller(level, changes[np.array(lagged).T], regressors))
    tests.sort(key=lambda test: test.statistic - test.critical_value)
    turns = (1 - calendar.autocorrelations(series[:, None])[0]) * calendar.n_periods
    smooth = bool(turns < FEWEST_TURNS and not regressors)
    return replace(tests[len(tests) // 2], smooth=smooth) if tests else None


def _dickey_fuller(level: Floats, changes: Floats, regressors: int) -> UnitRoot:
    """`changes` holds each change and then its lags. Schwarz's criterion picks how many to use."""
    known = np.cumprod(np.isfinite(changes), axis=1, dtype=bool)
    most = int((known.sum(axis=0) >= max(len(level) / 2, FEWEST_CHANGES)).sum()) - 1
    common = known[:, most]
    count = common.sum()
    criteria = [
        count * np.log(_regress(level[common], changes[common, : lags + 1])[1])
        + lags * np.log(count)
        for lags in range(most + 1)
    ]
    lags = int(np.argmin(criteria))
    statistic, _ = _regress(level[known[:, lags]], changes[known[:, lags], : lags + 1])
    critical = np.polyval(RESPONSE_SURFACES[regressors][::-1], 1 / known[:, lags].sum())
    return UnitRoot(statistic, float(critical), lags)


def _regress(level: Floats, changes: Floats) -> tuple[float, float]:
    """The level's t ratio and the residual sum of squares, both free of the series' unit."""
    columns = np.column_stack([level, changes])
    columns -= columns.mean(axis=0)
    columns /= np.abs(columns).max() or 1
    pair, lags = columns[:, :2], columns[:, 2:]
    x, y = (pair - lags @ np.linalg.lstsq(lags, pair)[0]).T
    spread = max(x @ x, 1e-24)
    slope = x @ y / spread
    left = max(((y - slope * x) ** 2).sum(), 1e-24)  # an exact trend leaves only rounding
    return float(slope * np.sqrt(spread * (len(y) - 2 - lags.shape[1]) / left)), float(left)
