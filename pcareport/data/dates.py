"""Dates as people write them → moments, and the periods that they count."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from pcareport.arrays import Floats, Ints, Mask
from pcareport.data.batch import mask, number_texts
from pcareport.errors import InputError

_Y = r"(?P<y>1[5-9]\d\d|2[01]\d\d)"
_YY = r"(?P<y>1[5-9]\d\d|2[01]\d\d|\d\d)"
_M, _D = r"(?P<m>\d\d?)", r"(?P<d>\d\d?)(?:st|nd|rd|th)?"
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NAME = rf"(?P<m>{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_CLOCK = (
    r"(?:[ t](?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))? ?(?P<noon>[ap]m)?"
    r" ?(?:z|utc|(?P<zone>[-+]\d\d):?(?P<zone_minute>\d\d))?)?"
)
_DAY_FIRST, _MONTH_FIRST = rf"{_D}[-/]{_M}[-/]{_YY}{_CLOCK}", rf"{_M}[-/]{_D}[-/]{_YY}{_CLOCK}"
# In lower case. The first of the forms that read most cells is taken.
_FORMS = (
    rf"{_Y}[-/.]{_M}[-/.]{_D}{_CLOCK}",
    rf"{_D}\. ?{_M}\. ?{_Y}{_CLOCK}",
    rf"(?P<d>\d\d)\.(?P<m>\d\d)\.(?P<y>\d\d){_CLOCK}",
    _DAY_FIRST,
    _MONTH_FIRST,
    rf"{_D}[- ]?{_NAME}[-, ]*{_YY}{_CLOCK}",
    rf"{_NAME}[- ]{_D}[-, ]+{_Y}{_CLOCK}",
    rf"{_Y}[- ]{_NAME}[- ]{_D}",
    rf"{_Y}[-:. ]?[qk]0?(?P<q>[1-4])",
    rf"q(?P<q>[1-4])[-/ ]*{_YY}",
    rf"(?P<q>[1-4])q[-/ ]*{_YY}",
    rf"{_Y}[- ]?[hs](?P<h>[12])",
    rf"{_Y}[- ]?w(?P<w>\d\d?)",
    rf"{_Y}[-/–](?P<next>\d\d|\d{{4}})",
    rf"{_Y}:(?P<q>[1-4])",
    rf"{_Y}(?:[-/:]|[- ]?m){_M}",
    rf"{_M}[-/]{_Y}",
    rf"{_NAME}[-/ ]*{_YY}",
    rf"{_Y}[-/ ]?{_NAME}",
    rf"(?:fy|cy|yr) ?{_Y}",
)
# These are numbers too, so they are dates only under a header that says so.
_NUMERIC_FORMS = (
    rf"{_Y}(?:[.,]0+)?",
    rf"{_Y}(?P<m>\d\d)(?P<d>\d\d)",
    rf"{_Y}(?P<m>\d\d)",
    rf"{_Y}(?P<q>[1-4])",
    rf"(?P<m>\d\d)\.{_Y}",
    r"(?P<y>[12])[,.' ](?P<rest>\d{3})",
    r"(?P<serial>[1-6]\d{4})(?:\.0+)?",
)
_LAST_SHORT_YEAR = 45  # 45 is 2045, and 46 is 1946
_DAY = 86_400_000
_LONGEST_CLOSURE = 4  # weekdays on which a market may be shut


@dataclass(frozen=True)
class Dates:
    """An entry for each of a column's distinct texts."""

    read: Mask
    steps: Ints
    years: Floats
    printed: list[str]


def are_dates(texts: pl.Series, numbers_too: bool) -> bool:
    """Whether most of these cells are dates."""
    distinct = texts.drop_nulls().unique(maintain_order=True)[:50]
    if not distinct.str.contains(r"\d").any():
        return False
    return 2 * max(map(_count, _readings(distinct, numbers_too).values()), default=0) > len(
        distinct
    )


def read_dates(texts: pl.Series, column: str, pattern: str | None) -> Dates:
    """Read distinct texts, given in the order of the rows."""
    if pattern:
        try:
            parsed = texts.str.strptime(pl.Datetime("ms"), pattern, strict=False)
        except pl.exceptions.PolarsError:
            raise InputError(f'date_format "{pattern}" does not describe a date.') from None
        return _dates(pl.DataFrame({"moment": parsed, "printed": texts}))
    readings = _readings(texts, numbers_too=True)
    most = max(map(_count, readings.values()), default=0)
    best = [form for form, reading in readings.items() if _count(reading) == most]
    numbers = texts.cast(pl.Float64, strict=False)
    if most < numbers.is_finite().sum():
        return _counted(numbers.to_numpy(), texts)
    if _DAY_FIRST in best and _MONTH_FIRST in best:
        return _settle(readings[_DAY_FIRST], readings[_MONTH_FIRST], texts, column)
    return _dates(readings[best[0]]) if best else _counted(numbers.to_numpy(), texts)


def _count(reading: pl.DataFrame) -> int:
    return reading["moment"].count()


def _readings(texts: pl.Series, numbers_too: bool) -> dict[str, pl.DataFrame]:
    folded = texts.str.to_lowercase()
    forms = _FORMS + _NUMERIC_FORMS if numbers_too else _FORMS
    return {
        form: _reading(texts, folded.str.extract_groups(f"^{form}$").struct.unnest())
        for form in forms
        if folded[:50].str.contains(f"^{form}$").any()
    }


def _reading(texts: pl.Series, groups: pl.DataFrame) -> pl.DataFrame:
    """Each text's moment, null if there is no such date, and how it is printed."""

    def part(name: str, default: int = 1) -> pl.Expr:
        if name not in groups.columns:
            return pl.lit(default)
        named = pl.col(name).replace(_MONTHS, [str(month) for month in range(1, 13)])
        return named.cast(pl.Float64).cast(pl.Int64).fill_null(default)

    has = set(groups.columns)
    year = part("y", 0) * 1000 + part("rest") if "rest" in has else part("y", 0)
    year = pl.when(year > 99).then(year).otherwise(year + 1900 + 100 * (year <= _LAST_SHORT_YEAR))
    month = part("m") + 3 * (part("q") - 1) + 6 * (part("h") - 1)
    day = pl.format("{}-{}-{}", year, month, part("d")).str.to_date("%Y-%m-%d", strict=False)
    if "w" in has:
        day = pl.date(year, 1, 4).dt.truncate("1w") + pl.duration(weeks=part("w") - 1)
    if "serial" in has:  # days as Excel counts them
        day = pl.date(1899, 12, 30) + pl.duration(days=part("serial"))
    valid = pl.col(groups.columns[0]).is_not_null()
    if "next" in has:
        valid &= part("next") % 100 == (year + 1) % 100
    moment, printed = day.cast(pl.Datetime("ms")), day.cast(pl.String)
    if (
        "hour" in has
        and groups.select(pl.struct("hour", "minute", "second", "noon").n_unique()).item() > 1
    ):
        afternoon = (pl.col("noon") == "pm").cast(pl.Int64)
        hour = (part("hour", 0) % 12 + 12 * afternoon).fill_null(part("hour", 0))
        seconds = pl.col("second").cast(pl.Float64).fill_null(0)
        offset = 60 * part("zone", 0) + part("zone", 0).sign() * part("zone_minute", 0)
        seconds += 60 * (part("minute", 0) + 60 * hour - offset)
        moment, printed = moment + pl.duration(milliseconds=1000 * seconds), pl.lit(texts)
    elif "q" in has:
        printed = pl.format("{}Q{}", year, part("q"))
    elif "m" in has and "d" not in has:
        printed = printed.str.head(7)
    elif has <= {"y", "rest"}:
        printed = year.cast(pl.String)
    elif not has & {"d", "serial"}:
        printed = pl.lit(texts)
    return groups.select(moment=pl.when(valid).then(moment), printed=printed)


def _dates(reading: pl.DataFrame) -> Dates:
    read = mask(reading["moment"].is_not_null())
    moments = reading["moment"].dt.replace_time_zone(None).to_numpy().astype("M8[ms]")[read]
    steps, years = np.zeros(len(read), np.int64), np.zeros(len(read))
    distinct, position = np.unique(moments, return_inverse=True)
    steps[read] = np.cumsum([0, *_strides(distinct)])[position]
    year = moments.astype("M8[Y]")
    length = (year + 1).astype("M8[ms]") - year.astype("M8[ms]")
    years[read] = 1970 + year.astype(int) + (moments - year) / length
    return Dates(read, steps, years, reading["printed"].fill_null("").to_list())


def _strides(moments: np.ndarray) -> Ints:
    """How many periods lie between each of these increasing moments and the next."""
    if len(moments) < 2:
        return np.zeros(0, np.int64)
    days = np.diff(moments).astype(np.int64) / _DAY
    if days.min() >= 25:
        months = np.diff(moments.astype("M8[M]")).astype(np.int64)
        return (
            _multiples(months, months.min()) if months.min() else _multiples(days, np.median(days))
        )
    dates = moments.astype("M8[D]")
    if not 0.9 < np.median(days) < 4 or (np.diff(dates) == np.timedelta64(0)).any():
        return _multiples(days, np.median(days))
    weekday = (dates.astype(np.int64) + 3) % 7
    traded = np.bincount(weekday, minlength=7) > len(dates) / 50
    if traded.all():
        return np.diff(dates).astype(np.int64)
    missed = np.busday_count(dates[:-1] + 1, dates[1:], weekmask=traded.tolist())
    return np.where(missed <= _LONGEST_CLOSURE, 1, missed + 1)


def _multiples(gaps: np.ndarray, usual: float | np.floating) -> Ints:
    return np.maximum(np.floor(gaps / usual + 0.5), 1).astype(np.int64)


def _counted(numbers: Floats, texts: pl.Series) -> Dates:
    """Periods that are plain numbers, such as waves or decimal years."""
    read = np.isfinite(numbers)
    distinct, position = np.unique(numbers[read], return_inverse=True)
    gaps, steps = np.diff(distinct), np.zeros(len(read), np.int64)
    if len(gaps):
        steps[read] = np.cumsum([0, *_multiples(gaps, np.quantile(gaps, 0.5, method="lower"))])[
            position
        ]
        if (distinct % 1).any():  # with the decimals that tell the periods apart
            decimals = max(2, int(np.ceil(-np.log10(gaps.min()))))
            texts = number_texts(numbers.round(decimals))
    return Dates(read, steps, numbers, texts.to_list())


def _settle(
    day_first: pl.DataFrame, month_first: pl.DataFrame, texts: pl.Series, column: str
) -> Dates:
    """Choose between 1 February and 2 January, by which gives regular dates or dates in order."""
    readings = [_dates(day_first), _dates(month_first)]
    if day_first["moment"].equals(month_first["moment"]):
        return readings[0]
    if day_first["moment"].dt.year().n_unique() == len(texts):  # one date a year: no matter
        return _dates(day_first.with_columns(printed=texts))
    steps = [dates.steps[dates.read] for dates in readings]
    regular = [bool(np.ptp(each) < 1.1 * len(each)) for each in steps]
    ordered = [bool((np.diff(each) > 0).all() or (np.diff(each) < 0).all()) for each in steps]
    for evidence in (regular, ordered):
        if sum(evidence) == 1 and len(texts) >= 6:
            return readings[evidence.index(True)]
    example = texts.filter(day_first["moment"] != month_first["moment"])[0]
    raise InputError(
        f'The dates in column "{column}", such as "{example}", may have the day or the month '
        'first. Give date_format, such as "%d/%m/%Y" or "%m/%d/%Y".'
    )
