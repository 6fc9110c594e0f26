"""An axis's limits, and which of matplotlib's locators and formatters it gets."""
# mypy: allow-untyped-calls

import math
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from functools import partial
from itertools import pairwise
from typing import Literal

import matplotlib.axis
import numpy as np
from matplotlib import dates, ticker
from numpy.typing import ArrayLike

from pcareport.document.charts import Axis, Guide
from pcareport.document.numbers import MINUS, fixed, share
from pcareport.render.figures.lettering import measure
from pcareport.render.figures.style import LABEL_SIZE

Limits = tuple[float, float]

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_YEARS = np.arange(2, 9991)
_NEW_YEARS = dates.date2num((_YEARS - 1970).astype("M8[Y]"))


def limits_for(axis: Axis, *values: ArrayLike | None, margin: float = 0.05) -> Limits:
    """The axis's own limits, or ones that hold every finite value with a margin."""
    log = axis.scale == "log"
    if axis.limits and axis.limits[0] != axis.limits[1]:
        if np.isfinite(axis.limits).all() and (not log or min(axis.limits) > 0):
            return axis.limits
    elif axis.categories:
        return -0.5, len(axis.categories) - 0.5
    every = np.concatenate([[], *(np.ravel(each) for each in values if each is not None)])
    finite = np.log10(every[(every > 0) & (every < np.inf)]) if log else every[np.isfinite(every)]
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
    room = (high - low) * margin
    if high - low <= 1e-12 * abs(high):
        room = 1.0 if axis.scale in ("integer", "years", "log") else abs(high) / 10 or 1.0
    if log:
        return 10 ** (low - room), 10 ** (high + room)
    if axis.scale == "integer" and low >= 1:  # there is no rank or component 0
        return max(low - room, 0.1), high + room
    return low - room, high + room


def guide_values(guides: Iterable[Guide], axis: str) -> list[float]:
    return [guide.value for guide in guides if guide.axis == axis]


def zero_line(axis: Literal["x", "y"], limits: Limits) -> list[Guide]:
    """A guide at zero, if the axis reaches well below it."""
    return [Guide(axis, 0)] if min(limits) < -0.06 * max(limits) else []


def set_ticks(target: matplotlib.axis.Axis, scale: str, length: float) -> dict[float, str]:
    """Give an axis of this length as many ticks as can be read. Return them, with their labels."""
    low, high = sorted(target.get_view_interval())
    level = isinstance(target, matplotlib.axis.XAxis)
    countable = scale == "integer" and high - low < 16
    most = length / 13 if countable else min(length / 24, 10) if level else min(length / 20, 7)
    by_date = scale == "years" and high - low < 2 and 2 < low < 9990
    formatter = _Labels(_dates if by_date else partial(_numbers, scale))
    target.set_major_formatter(formatter)
    for count in range(max(int(most), 4), 0, -1):
        if by_date:
            locator: ticker.Locator = _Calendar(count)
        elif scale == "log" and high > 5 * low:
            decades = math.log10(high / low)
            each = (1, 2, 5) if 3 * decades < count else (1, 3) if 2 * decades < count else (1,)
            locator = ticker.LogLocator(subs=each, numticks=count + 1 if each == (1,) else 99)
        else:
            whole = scale in ("integer", "years")
            kind = _Counts if scale == "integer" else ticker.MaxNLocator
            locator = kind(
                count + (count > 3), steps=[1, 2, 5, 10], integer=whole, min_n_ticks=min(count, 2)
            )
        target.set_major_locator(locator)
        slack = 1e-10 * (high - low) * (scale != "log")
        places = [value for value in locator() if low - slack <= value <= high + slack]
        labels = formatter.format_ticks(places)
        straight = target.get_transform().transform(np.array([low, *places, high]))
        gaps = np.diff(straight[1:-1]) / np.ptp(straight) * length
        needed = [measure(a + b, LABEL_SIZE) / 2 + 5 for a, b in pairwise(labels)]
        if not level or (gaps >= needed).all():
            break
    return dict(zip(places, labels, strict=True))


class _Counts(ticker.MaxNLocator):
    """Ranks and components start at 1."""

    def tick_values(self, vmin: float, vmax: float) -> Sequence[float]:
        ticks = list(super().tick_values(vmin, vmax))
        starts_at_one = 0 < min(vmin, vmax) <= 1 and ticks[:1] == [0] and max(ticks[:2]) > 2
        return [1, *ticks[1:]] if starts_at_one else ticks


class _Calendar(ticker.Locator):
    """matplotlib's choice of months or days, on an axis of decimal years."""

    def __init__(self, count: int) -> None:
        self._dates = dates.AutoDateLocator(UTC, minticks=2, maxticks=count + 1)
        self._dates.intervald[dates.MONTHLY] = [1, 2, 3, 6, 12, 24]
        self._dates.intervald[dates.DAILY] = [1, 2, 4, 7, 14, 31]

    def __call__(self) -> Sequence[float]:
        assert self.axis
        first, last = _moments(sorted(self.axis.get_view_interval()))
        # Over a few days the locator would turn to hours.
        finder = self._dates if (last - first).days > 4 else dates.DayLocator(tz=UTC)
        return np.interp(finder.tick_values(first, last), _NEW_YEARS, _YEARS).tolist()


class _Labels(ticker.Formatter):
    """Labels that depend on one another, as in their number of decimals."""

    def __init__(self, label_all: Callable[[list[float]], list[str]]) -> None:
        self._label_all = label_all

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self._label_all([x])[0]

    def format_ticks(self, values: list[float]) -> list[str]:
        return self._label_all(values)


def _moments(years: Sequence[float]) -> list[datetime]:
    return dates.num2date(np.interp(years, _YEARS, _NEW_YEARS), UTC)


def _dates(years: list[float]) -> list[str]:
    days = _moments([year + 1e-6 for year in years])
    monthly = all(day.day == 1 for day in days)
    return [f"{d.day} " * (not monthly) + f"{_MONTHS[d.month - 1]} {d.year}" for d in days]


def _numbers(scale: str, values: list[float]) -> list[str]:
    """As the tables print them, with the fewest digits that tell the ticks apart."""
    size = max(map(abs, values), default=0)
    if scale == "log":
        plain = size < 1e8 and min(values, default=0) > 1e-6
        return [_number(value, _last_digit([value]), plain) for value in values]
    power = _last_digit(values)
    if scale == "years":
        return [str(fixed(value, max(-power, 0))).replace(",", "") for value in values]
    if scale == "percent":
        return [str(share(value, max(-power - 2, 0))) for value in values]
    plain = size == 0 or (size >= 1e-4 and (size < 1e8 or power < 4))
    return [_number(value, power, plain) for value in values]


def _number(value: float, power: int, plain: bool) -> str:
    """Down to the digit for this power of ten."""
    if plain:
        return str(fixed(value, max(-power, 0)))
    if abs(value) < 10.0**power / 2:
        return "0"
    digits = max(math.floor(math.log10(abs(value)) + 1e-9) - power, 0)
    mantissa, exponent = f"{value:.{digits}e}".split("e")
    return f"{mantissa}e{int(exponent)}".replace("-", MINUS)


def _last_digit(values: Sequence[float]) -> int:
    """The largest power of ten of which the values are multiples, to a 1000th of their steps."""
    distinct = np.unique(values)
    step = np.diff(distinct).min() if len(distinct) > 1 else np.abs(distinct).sum() or 1
    top = math.floor(math.log10(step) + 1e-3)
    for power in range(top, top - 3, -1):
        multiples = distinct / 10.0**power
        if np.abs(multiples - multiples.round()).max(initial=0) < 10.0 ** (top - power - 3):
            return power
    return top - 3
