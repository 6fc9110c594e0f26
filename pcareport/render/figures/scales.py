"""From data to points on the page, and the ticks that say how."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from pcareport.arrays import Floats
from pcareport.document.charts import Axis, Guide
from pcareport.document.numbers import MINUS, fixed, share

Limits = tuple[float, float]
Ticks = dict[float, str]

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


@dataclass(frozen=True)
class Scale:
    """Puts the two `limits` at the two `ends`."""

    limits: Limits
    ends: Limits
    log: bool = False

    def __call__(self, values: ArrayLike) -> Floats:
        low, high = _straighten(self.limits, self.log)
        part = (_straighten(values, self.log) - low) / (high - low)
        return self.ends[0] + part * (self.ends[1] - self.ends[0])

    def invert(self, points: ArrayLike) -> Floats:
        low, high = _straighten(self.limits, self.log)
        part = (np.asarray(points) - self.ends[0]) / (self.ends[1] - self.ends[0])
        values = low + part * (high - low)
        return 10**values if self.log else values


def _straighten(values: ArrayLike, log: bool) -> Floats:
    """On a log scale, whatever is not positive lies infinitely far down."""
    values = np.asarray(values, dtype=float)
    with np.errstate(divide="ignore"):
        return np.log10(np.maximum(values, 0)) if log else values


def limits_for(axis: Axis, *values: ArrayLike, margin: float = 0.05) -> Limits:
    """The axis's own limits, or ones that hold every finite value with a margin."""
    log = axis.scale == "log"
    if axis.limits and axis.limits[0] != axis.limits[1]:
        if np.isfinite(_straighten(axis.limits, log)).all():
            return axis.limits
    elif axis.categories:
        return -0.5, len(axis.categories) - 0.5
    straight = _straighten(np.concatenate([[], *map(np.ravel, values)]), log)
    finite = straight[np.isfinite(straight)]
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


def tick_choices(axis: Axis, limits: Limits, most: int) -> Iterator[Ticks]:
    """Sets of at most so many ticks, ever sparser, down to a single tick."""
    low, high = sorted(limits)
    if axis.scale == "log" and high > 5 * low:
        choices = _logarithmic(low, high)
    elif axis.scale == "years" and high - low < 2 and 1 < low < 9990:
        choices = _calendar(low, high)
    else:
        choices = _linear(axis, low, high, most)
    last: Ticks = {}
    for choice in choices:
        ticks = {value: text for value, text in choice.items() if low <= value <= high}
        if len(ticks) < 2:
            break
        last = ticks
        if len(ticks) <= most:
            yield ticks
    if len(last) > most:  # the next step up leaves too few
        yield last
    yield dict(list((last or ticks).items())[:1])


def _linear(axis: Axis, low: float, high: float, most: int) -> Iterator[Ticks]:
    first = math.floor(math.log10((high - low) / most) - 0.5)
    for power in count(max(first, 0) if axis.scale in ("integer", "years") else first):
        for multiple in (1, 2, 5):
            step = multiple * 10.0**power
            if (high - low) / step > 2.6 * most:
                continue
            steps = range(math.floor(low / step), math.ceil(high / step) + 1)
            values = [float(f"{i * multiple}e{power}") for i in steps]
            if axis.scale == "integer" and 0 < low <= 1 < step / 2:
                values.insert(0, 1.0)  # counts and ranks start here
            size = max(abs(low), abs(high))
            yield {value: _format(value, power, size, axis.scale) for value in values}


def _logarithmic(low: float, high: float) -> Iterator[Ticks]:
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    plain = low > 1e-6 and high < 1e8

    def ticks(multiples: tuple[int, ...], stride: int) -> Ticks:
        pairs = [(float(f"{m}e{p}"), p) for p in powers if p % stride == 0 for m in multiples]
        return {v: str(fixed(v, max(-p, 0))) if plain else _scientific(v, p) for v, p in pairs}

    yield ticks((1, 2, 5), 1)
    yield ticks((1, 3), 1)
    for stride in count(1):
        yield ticks((1,), stride)


def _calendar(low: float, high: float) -> Iterator[Ticks]:
    years = range(math.floor(low), math.floor(high) + 1)
    if high - low < 0.25:
        for stride in (1, 2, 7, 14):
            yield {
                year + day / length: f"{when.day} {_MONTHS[when.month - 1]} {year}"
                for year in years
                for length in [date(year, 12, 31).timetuple().tm_yday]
                for day in range(0, length - stride + 1, stride)
                for when in [date(year, 1, 1) + timedelta(day)]
            }
    for stride in (1, 2, 3, 6, 12):
        yield {y + m / 12: f"{_MONTHS[m]} {y}" for y in years for m in range(0, 12, stride)}


def _format(value: float, power: int, size: float, scale: str) -> str:
    """A multiple of 10 ** power, on an axis that reaches `size`."""
    if scale == "years":
        return f"{value:z.0f}".replace("-", MINUS)
    if scale == "percent":
        return str(share(value, max(-power - 2, 0)))
    if (size >= 1e8 and power >= 4) or size < 1e-4:
        return _scientific(value, power)
    return str(fixed(value, max(-power, 0)))


def _scientific(value: float, power: int) -> str:
    if value == 0:
        return "0"
    digits = max(math.floor(math.log10(abs(value))) - power, 0)
    mantissa, exponent = f"{value:.{digits}e}".split("e")
    return f"{mantissa}e{int(exponent)}".replace("-", MINUS)
