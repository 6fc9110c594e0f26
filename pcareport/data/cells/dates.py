"""Dates as people write them → moments, and the periods that they count."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from pcareport.arrays import Floats, Ints, Mask
from pcareport.data import words
from pcareport.data.batch import mask, number_texts
from pcareport.data.model import Frequency
from pcareport.errors import InputError

_Y = r"(?P<y>1[5-9]\d\d|2[01]\d\d)"
_YY = r"(?P<y>1[5-9]\d\d|2[01]\d\d|\d\d)"
_M, _D = r"(?P<m>\d\d?)", r"(?P<d>\d\d?)(?:st|nd|rd|th)?"
_MONTHS = {n: str(m) for m, names in enumerate(words.listed("months"), 1) for n in names.split()}
_NAME = rf"(?P<m>{'|'.join(_MONTHS)})[a-zà-ÿа-я]{{0,7}}\.?"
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
    rf"{_Y}[-:. ]?(?:q|kw?|t)0?(?P<q>[1-4])",
    rf"q(?P<q>[1-4])[-/ ]*{_YY}",
    rf"(?P<q>[1-4])q[-/ ]*{_YY}",
    rf"{_Y}[- ]?[hs](?P<h>[12])",
    rf"{_Y}[- ]?w(?P<w>\d\d?)",
    rf"{_Y}[-/–](?P<next>\d\d|\d{{4}})",
    rf"{_Y}:(?P<q>[1-4])",
    rf"{_Y}(?:[-/:]|[- ]?mm?){_M}",
    rf"{_M}[-/]{_Y}",
    rf"{_NAME}[-/ ]*{_YY}",
    rf"{_Y}[-/ ]?{_NAME}",
    rf"(?:fy|cy|yr) ?{_Y}",
    rf"{_Y} ?(?:jj00|년|年度?|[гр]\.?|год|рік)",
)
# These are numbers too, so they are dates only under a header that says so.
_NUMERIC_FORMS = (
    rf"{_Y}(?:[.,]0+)?",
    rf"{_Y}(?P<m>\d\d)(?P<d>\d\d)",
    rf"{_Y}(?P<m>\d\d)",
    r"(?P<y>\d\d)(?P<m>\d\d)(?P<d>\d\d)",
    rf"{_Y}(?P<q>[1-4])",
    rf"(?P<m>\d\d)\.{_Y}",
    r"(?P<y>[12])[,.' ](?P<rest>\d{3})",
    r"(?P<serial>[1-6]\d{4})(?:\.0+)?",
)
_AROUND_PERIOD = (
    r"^(?:(?i)[xyf]|year[ _.]?)?(\d{4}.*?)(?: ?\[.*\]| ?\d\)| ?\(\w{1,3}\)|\*+|\.0| [a-z])?$"
)
_LAST_SHORT_YEAR = 45  # 45 is 2045, and 46 is 1946
_DAY = 86_400_000
_LONGEST_CLOSURE = 4  # weekdays on which a market may be shut


@dataclass(frozen=True)
class Dates:
    """An entry for each of a column's distinct texts."""

    read: Mask
    points: np.ndarray  # of those that were read: moments, or numbers that count periods
    printed: list[str]

    @property
    def years(self) -> Floats:
        if self.points.dtype.kind == "f":
            return self.points
        year = self.points.astype("M8[Y]")
        length = (year + 1).astype("M8[ms]") - year.astype("M8[ms]")
        return 1970 + year.astype(int) + (self.points - year) / length

    def frequency(self) -> Frequency | None:
        points = np.unique(self.points)
        if len(points) < 2:
            return None
        if points.dtype.kind == "f":
            return Frequency("number", float(np.quantile(np.diff(points), 0.5, method="lower")))
        days, dates = _gaps(points, "day"), points.astype("M8[D]")
        if days.min() >= 25 and (months := _gaps(points, "month").min()):
            return Frequency("month", float(months))
        if not 0.9 < np.median(days) < 4 or len(np.unique(dates)) < len(dates):
            return Frequency("day", float(np.median(days)))
        worked = np.bincount((dates.astype(np.int64) + 3) % 7, minlength=7) > len(dates) / 50
        return Frequency("day", 1.0, "".join(map(str, worked.astype(int))))

    def steps(self, frequency: Frequency | None) -> Ints:
        """Each point's period, counted from 0, so that neighbours in time differ by 1."""
        points, position = np.unique(self.points, return_inverse=True)
        if frequency is None:
            return position
        if frequency.weekdays:
            dates = points.astype("M8[D]")
            missed = np.busday_count(dates[:-1] + 1, dates[1:], weekmask=frequency.weekdays)
            closed = missed <= _LONGEST_CLOSURE * ("0" in frequency.weekdays)
            strides = np.where(closed, 1, missed + 1)
        else:
            strides = np.maximum(
                np.floor(_gaps(points, frequency.unit) / frequency.length + 0.5), 1
            )
        return np.cumsum([0, *strides]).astype(np.int64)[position]


def _gaps(points: np.ndarray, unit: str) -> Floats:
    if unit == "number":
        return np.diff(points)
    counted = points.astype("M8[M]" if unit == "month" else "M8[ms]").astype(np.int64)
    return np.diff(counted) / (1 if unit == "month" else _DAY)


def are_dates(texts: pl.Series, numbers_too: bool) -> bool:
    """Whether most of these cells are dates."""
    distinct = texts.drop_nulls().unique(maintain_order=True)[:50]
    if not distinct.str.contains(r"\d").any():
        return False
    return 2 * max(map(_count, _readings(distinct, numbers_too).values()), default=0) > len(
        distinct
    )


def period_columns(headers: Sequence[str]) -> dict[int, str]:
    """The columns that are headed by periods, as in "2018 [YR2018]" or "X2018", with those."""
    bare = pl.Series(headers, dtype=pl.String).str.replace(_AROUND_PERIOD, "$1")
    found = np.flatnonzero(mask(bare.str.contains(r"(^|\D)(1[89]|20)\d\d|^\pL+[- ]\d\d$")))
    if len(found) < 2 or not (readings := _readings(bare[found], numbers_too=True)):
        return {}
    found = found[mask(max(readings.values(), key=_count)["moment"].is_not_null())]
    # Among X1 to X3000 there are no years, and a period heads only one column.
    numbered = mask(bare.str.contains(r"^[XYFxyf]?\d+$")).sum()
    if len(found) < max(2, numbered / 1.2) or bare[found].n_unique() < len(found):
        return {}
    return dict(zip(found.tolist(), bare[found], strict=True))


def read_dates(texts: pl.Series, column: str, pattern: str | None) -> Dates:
    """Read distinct texts, given in the order of the rows."""
    if pattern:
        try:
            parsed = texts.str.strptime(pl.Datetime("ms"), pattern, strict=False)
        except pl.exceptions.PolarsError:
            raise InputError(f'date_format "{pattern}" does not describe a date.') from None
        if "%y" in pattern:
            early = parsed.dt.offset_by("-100y")
            parsed = early.zip_with(parsed.dt.year() > 2000 + _LAST_SHORT_YEAR, parsed)
        return _dates(pl.DataFrame({"moment": parsed, "printed": texts}))
    if words.says(column, "year") and texts.str.contains(r"^\d\d?$").all():
        short = texts.cast(pl.Int64)  # unless they count years through the turn of the century
        if (short > _LAST_SHORT_YEAR).any() and not (short == _LAST_SHORT_YEAR).any():
            texts = ((short - _LAST_SHORT_YEAR - 1) % 100 + 1901 + _LAST_SHORT_YEAR).cast(pl.String)
    if len(texts) >= 12 and texts.str.contains(r"^\d{4}\.(0[1-9]|1[012]?)$").all():
        texts = texts.str.pad_end(7, "0").str.replace(r"\.", "-")  # 2020.1 is October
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
        named = pl.col(name).replace(_MONTHS)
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
    return Dates(read, moments, reading["printed"].fill_null("").to_list())


def _counted(numbers: Floats, texts: pl.Series) -> Dates:
    """Periods that are plain numbers, such as waves or decimal years."""
    read = np.isfinite(numbers)
    distinct = np.unique(numbers[read])
    if len(distinct) > 1 and (distinct % 1).any():  # with the decimals that tell the periods apart
        decimals = max(2, int(np.ceil(-np.log10(np.diff(distinct).min()))))
        texts = number_texts(numbers.round(decimals))
    return Dates(read, numbers[read], texts.to_list())


def _settle(
    day_first: pl.DataFrame, month_first: pl.DataFrame, texts: pl.Series, column: str
) -> Dates:
    """Choose between 1 February and 2 January, by which gives regular dates or dates in order."""
    readings = [_dates(day_first), _dates(month_first)]
    if day_first["moment"].equals(month_first["moment"]):
        return readings[0]
    if day_first["moment"].dt.year().n_unique() == len(texts):  # one date a year: no matter
        return _dates(day_first.with_columns(printed=texts))
    steps = [dates.steps(dates.frequency()) for dates in readings]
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
