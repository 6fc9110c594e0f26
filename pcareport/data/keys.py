"""The columns that identify rows: labels, codes, dates and a panel's entities."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import polars as pl

from pcareport.arrays import Floats
from pcareport.data import headers, limits
from pcareport.data.batch import Batch, Flaw
from pcareport.data.cells import NUMBER_GAPS
from pcareport.data.dates import are_dates
from pcareport.data.profile import Profile
from pcareport.data.table import Table
from pcareport.options.data import DataOptions

Kind = Literal["text", "code", "row_number", "date", "date_part"]
_PARTS = {headers.QUARTER: 4, headers.MONTH: 12, headers.DAY: 31}


@dataclass(frozen=True)
class Keys:
    kinds: Mapping[int, Kind]  # every column that is not a variable unless asked for
    time: tuple[int, ...] = ()  # a column of dates, or a year and its quarter, or month and day
    quarterly: bool = False  # the year is followed by a quarter
    entity: int | None = None  # of a panel
    repeats: bool = False  # a date comes twice, for one entity if there are any
    label: int | None = None

    def date_texts(self, columns: Mapping[int, pl.Series]) -> pl.Series:
        texts, *parts = (columns[j] for j in self.time)
        for part in parts:
            texts = texts + ("Q" + part.str.strip_prefix("Q") if self.quarterly else "-" + part)
        return texts

    def label_columns(self, dated: bool) -> list[int]:
        if self.label is not None and self.label != self.entity:
            return [self.label]
        if self.entity is not None:
            return [self.entity, self.time[0]]
        return [self.time[0]] if dated else []

    def id_name(self, table: Table) -> str | None:
        if self.label is None or self.label == self.entity:
            return None
        return None if table.is_unnamed_index(self.label) else table.names[self.label]


def find_keys(
    table: Table,
    profile: Profile,
    options: DataOptions,
    taken: Collection[int],
    *,
    lone_date_counts: bool = False,
) -> Keys:
    """`taken` are the columns asked for as numbers, which are not searched for keys."""
    kinds = {
        j: kind
        for j in sorted(profile.sample)
        if j not in taken and (kind := _kind(table, profile, j))
    }
    if "date" not in kinds.values():
        kinds = {
            j: kind for j, kind in kinds.items() if kind != "date_part" or not profile.numeric[j]
        }
    keys = _with_time(table, profile, options, kinds, taken, lone_date_counts)
    label = table.find(options.id) if options.id else None
    if options.id is None and keys.entity is None:
        label = _label_column(table, profile, keys)
    return replace(keys, label=label)


def _kind(table: Table, profile: Profile, j: int) -> Kind | None:
    if not profile.filled[j]:
        return None
    name, texts = table.headers[j], profile.sample[j].drop_nulls()
    numbers = texts.cast(pl.Float64, strict=False).drop_nulls().drop_nans().to_numpy()
    whole = bool(len(numbers)) and bool((numbers == np.abs(np.floor(numbers))).all())
    if _holds_dates_as_named(name, texts):
        return "date"
    for part, most in _PARTS.items():
        if headers.says(part, name) and (numbers.max() <= most if whole else not len(numbers)):
            return "date" if are_dates(texts, numbers_too=False) else "date_part"
    if not profile.numeric[j] or j in table.categorical:
        return "date" if are_dates(texts, numbers_too=False) else "text"
    row_names = _holds_row_names(table, j)
    if (row_names or name in headers.OLD_INDEX) and _are_regular_years(np.unique(numbers)):
        return "date"
    kind = _whole_number_kind(table, j, numbers) if whole else None
    return kind or ("code" if row_names else None)


def _holds_row_names(table: Table, j: int) -> bool:
    return j in table.index or (j == 0 and table.headers[0] in ("", "Unnamed: 0"))


def _are_regular_years(distinct: Floats) -> bool:
    if len(distinct) < 2 or not 1800 <= distinct[0] < distinct[-1] <= 2100:
        return False
    gaps = np.diff(distinct)
    return bool(np.isclose(gaps, np.median(gaps), rtol=0.15).mean() >= 0.75)


def _holds_dates_as_named(name: str, texts: pl.Series) -> bool:
    """Years, 202003 and the like are dates only under a header that says so."""
    if not (headers.says(headers.YEAR, name) or headers.says(headers.DATE, name)):
        return False
    texts = texts.filter(~texts.str.to_lowercase().is_in(NUMBER_GAPS))
    # A header that only mentions a year, such as "Year end stock", needs likelier years.
    span = r"1_[5-9]\d|2_[01]\d" if headers.says(headers.TIME, name) else r"1_[89]\d|2_0[0-5]"
    years = texts.str.contains(rf"^({span})\d([.,]\d+)?$".replace("_", "[,.' ]?")).sum()
    if 10 * years >= 9 * len(texts) > 0:
        return True
    # Large whole numbers under "Sales this year" or "Time" are not days.
    plain = headers.says(headers.TIME, name) and name.lower() != "time"
    return plain and are_dates(texts, numbers_too=True)


def _whole_number_kind(table: Table, j: int, numbers: Floats) -> Kind | None:
    name, distinct = table.headers[j], np.unique(numbers)
    if headers.says(headers.CODE, name):
        return "code"
    consecutive = len(distinct) > 1 and distinct[-1] - distinct[0] == len(distinct) - 1
    unique = len(distinct) == len(numbers)
    rows = table.batches.rows or 0  # before any were left out
    rising = len(numbers) > 2 and bool((np.diff(numbers) > 0).all())
    leads = j == 0 and rows >= 10
    if leads and unique and consecutive and _are_regular_years(distinct):
        return "date"
    if consecutive and distinct[0] <= 1 and headers.says(headers.PERIOD, name):
        return "date"
    if rising and numbers[-1] <= rows and (leads or headers.says(headers.COUNTER, name)):
        return "row_number"
    if name.lower() in ("no", "obs") and distinct[-1] > rows and not (rising and j == 0):
        return None  # nitric oxide, votes against, or a count of observations
    if unique and (headers.says(headers.ROW_NUMBER, name) or name in headers.OLD_INDEX):
        return "row_number"
    return None


def _with_time(
    table: Table,
    profile: Profile,
    options: DataOptions,
    kinds: dict[int, Kind],
    taken: Collection[int],
    lone_date_counts: bool,
) -> Keys:
    if options.time is False:
        return Keys(kinds)
    dated = [j for j, kind in kinds.items() if kind == "date"]
    plain = [j for j in dated if j in table.index or headers.says(headers.TIME, table.headers[j])]
    unique_names = any(
        kind == "text" and _distinct(profile.sample[j]) == 1 for j, kind in kinds.items()
    )
    # Among named firms, a column such as "Founded" does not date the observations.
    others = [j for j in dated if _holds_row_names(table, j)]
    others += [j for j in dated if not unique_names and (j == 0 or not profile.numeric[j])]
    columns = table.find_all([options.time]) or plain or others[:1]
    choices = [keys for j in columns for keys in _with_parts(table, kinds, j)]
    if not (lone_date_counts and options.time and options.id is None):
        choices = [keys for keys in choices if any(_varies(profile, j) for j in keys.time)]
    if not choices:
        return Keys(kinds)

    entities = table.find_all([options.cluster, options.id])
    given = len(entities)
    entities += [j for j, kind in kinds.items() if kind in ("text", "code") and j not in entities]
    wanted = {*entities, *(j for keys in choices for j in keys.time)}
    complete = profile.rows * len(table.names) <= limits.CELLS_IN_MEMORY
    texts = profile.sample
    if complete and (profile.rows > limits.SAMPLE_ROWS or not wanted <= set(texts)):
        texts = _texts(table, wanted)
    found = [_structure(keys, texts, entities, given, complete) for keys in choices]
    keys = min(found, key=lambda keys: (keys.repeats, keys.repeats and keys.entity is None))
    if keys.repeats and keys.entity is None:
        most = None if complete else limits.SAMPLE_ROWS
        entity = _numbered_entity(table, keys, {*taken, *kinds, *keys.time}, most)
        if entity is not None:
            return replace(keys, kinds={**kinds, entity: "code"}, entity=entity, repeats=False)
    return keys


def _numbered_entity(
    table: Table, keys: Keys, skipped: Collection[int], most: int | None
) -> int | None:
    """A column of whole numbers that makes a mostly full grid with the dates, whatever its name."""

    def pairs(texts: Mapping[int, pl.Series], j: int) -> pl.DataFrame:
        return pl.DataFrame({"entity": texts[j], "date": keys.date_texts(texts)}).drop_nulls()

    head = next(iter(table.batches)).take(slice(2000))  # these rows rule out nearly all columns
    dates = {j: head.text(j) for j in keys.time}
    whole = (head.numbers == np.floor(head.numbers)).mean(axis=0) > 0.9
    candidates = [
        j
        for j in np.flatnonzero(whole).tolist()
        if j not in skipped
        and not headers.says(headers.TIME, table.headers[j])
        and pairs({**dates, j: head.text(j)}, j).is_unique().all()
    ]
    candidates = sorted(candidates, key=lambda j: head.text(j).n_unique())[:5]
    texts = _texts(table, {*keys.time, *candidates}, most) if candidates else {}
    for j in candidates:
        grid = pairs(texts, j)
        entities, periods = (column.n_unique() for column in grid)
        if len(grid) >= entities * max(0.6 * periods, 1.5) and grid.is_unique().all():
            return j
    return None


def _varies(profile: Profile, j: int) -> bool:
    if profile.numeric[j]:
        return bool(profile.varies[j])
    return profile.rows > limits.SAMPLE_ROWS or profile.sample[j].drop_nulls().n_unique() > 1


def _with_parts(table: Table, kinds: dict[int, Kind], column: int) -> list[Keys]:
    """The column alone, and if it holds years, with the quarters, months and days beside it."""
    choices = [Keys(kinds, (column,))]
    if headers.says(headers.YEAR, table.headers[column]):
        quarter, month, day = (
            [j for j in kinds if kinds[j] == "date_part" and headers.says(part, table.headers[j])][
                :1
            ]
            for part in _PARTS
        )
        choices += [Keys(kinds, (column, *quarter), quarterly=True)] * len(quarter)
        choices += [Keys(kinds, (column, *month)), Keys(kinds, (column, *month, *day))] * len(month)
    return choices


def _texts(table: Table, columns: Collection[int], most: int | None = None) -> dict[int, pl.Series]:
    def texts(batch: Batch) -> dict[int, pl.Series]:
        return {j: batch.text(j)[:most] for j in columns}

    return table.batches.fold(texts, lambda a, b: {j: pl.concat([a[j], b[j]])[:most] for j in a})


def _structure(
    keys: Keys, texts: Mapping[int, pl.Series], entities: Sequence[int], given: int, complete: bool
) -> Keys:
    """Whether the dates are those of one series, of a panel, or repeat in no pattern."""
    dates = keys.date_texts(texts)
    dated = dates.is_not_null()
    dates = dates.filter(dated)
    if dates.n_unique() == len(dates):
        return keys
    merits = {}
    for rank, j in enumerate(entities):
        names = texts[j].filter(dated)
        pairs = pl.DataFrame({"entity": names, "date": dates}).n_unique()
        crossed = max(names.n_unique() * complete, dates.n_unique()) <= len(dates) / 1.5
        if pairs >= 0.95 * len(dates) and (crossed or rank < given):
            merits[j] = (pairs, rank < given, keys.kinds.get(j) == "text", -names.n_unique())
    entity = max(merits, key=merits.__getitem__, default=None)
    repeats = entity is None or merits[entity][0] < len(dates)
    return replace(keys, entity=entity, repeats=repeats)


def _distinct(texts: pl.Series) -> float:
    return texts.drop_nulls().n_unique() / len(texts)


def _label_column(table: Table, profile: Profile, keys: Keys) -> int | None:
    """Names before codes before row numbers. Dated rows need no codes, nor remarks."""
    dated = bool(keys.time) and not keys.repeats
    ranks = {}
    for j, kind in keys.kinds.items():
        share, index = _distinct(profile.sample[j]), j in table.index
        figures = 2 * profile.flaws[j, Flaw.FIGURE] > profile.filled[j]
        wordy = (profile.sample[j].str.len_chars().to_numpy() > 80).mean() > 0.5
        if kind == "text" and share > (0.9 if dated else 0.6) and not (figures and j and not index):
            ranks[j] = (0, not index, wordy, share < 0.9)
        elif kind != "text" and share == 1 and not dated:
            named_index = index and not table.is_unnamed_index(j)
            ranks[j] = (-1 if named_index else 1, kind != "code" or index, False, False)
    return min(ranks, key=ranks.__getitem__, default=None)
