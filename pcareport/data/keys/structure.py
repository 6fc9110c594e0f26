"""Which columns date the rows, and whether they are one series or a panel."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from pcareport.data import limits
from pcareport.data.batch import Batch
from pcareport.data.cells.kinds import (
    DATE_PARTS,
    Kind,
    column_kinds,
    dates_the_rows,
    distinct_share,
    holds_row_names,
)
from pcareport.data.table import SourceTable
from pcareport.data.words import says
from pcareport.options.data import DataOptions


@dataclass(frozen=True)
class Keys:
    kinds: Mapping[int, Kind]  # every column that is not a variable unless asked for
    time: tuple[int, ...] = ()  # a column of dates, or a year and its quarter, or month and day
    quarterly: bool = False  # the year is followed by a quarter
    entity: int | None = None  # of a panel
    repeats: bool = False  # a date comes twice, for one entity if there are any
    label: int | None = None
    exported: tuple[int, ...] = ()  # the columns by which results merge back onto the source

    @property
    def dated(self) -> bool:
        return bool(self.time) and not self.repeats

    @property
    def label_columns(self) -> list[int]:
        if self.label is not None and self.label != self.entity:
            return [self.label]
        if self.entity is not None:
            return [self.entity, self.time[0]]
        return [self.time[0]] if self.dated else []

    def date_texts(self, columns: Mapping[int, pl.Series]) -> pl.Series:
        texts, *parts = (columns[j] for j in self.time)
        for part in parts:
            texts = texts + ("Q" + part.str.strip_prefix("Q") if self.quarterly else "-" + part)
        return texts

    def id_name(self, table: SourceTable) -> str | None:
        return (
            None if self.label in (None, self.entity) else table.given_name(self.label_columns[0])
        )


def find_structure(
    table: SourceTable,
    options: DataOptions,
    taken: Collection[int],
    lone_date_counts: bool,
    private: Collection[int] = (),
) -> Keys:
    """`taken` are the columns asked for as numbers, which are not searched for keys."""
    kinds, profile = column_kinds(table, taken), table.profile
    if options.time is False:
        return Keys(kinds)
    dated = [j for j, kind in kinds.items() if kind == "date"]
    plain = [j for j in dated if dates_the_rows(table, j)]
    unique_names = any(
        kind == "text" and distinct_share(profile.sample[j]) == 1 for j, kind in kinds.items()
    )
    # Among named firms, a column such as "Founded" does not date the observations.
    others = [j for j in dated if holds_row_names(table, j)]
    others += [j for j in dated if not (unique_names or says(table.headers[j], "event"))]
    columns = table.find_all([options.time]) or plain or others[:1]
    choices = [keys for j in columns for keys in _with_parts(table, kinds, j)]
    if not (lone_date_counts and options.time and not options.id):
        choices = [keys for keys in choices if any(_varies(table, j) for j in keys.time)]
    if not choices:
        return Keys(kinds)

    entities = table.find_all([options.cluster, options.id])
    given = len(entities)
    entities += [j for j, kind in kinds.items() if kind in ("text", "code") and j not in entities]
    wanted = {*entities, *(j for keys in choices for j in keys.time)}
    complete = profile.rows * len(table.names) <= limits.CELLS_IN_MEMORY
    texts = profile.sample
    if (complete and profile.rows > limits.SAMPLE_ROWS) or not wanted <= set(texts):
        texts = _texts(table, wanted, None if complete else limits.SAMPLE_ROWS)
    found = [_structure(keys, texts, entities, given, complete, private) for keys in choices]
    keys = min(found, key=lambda keys: (keys.repeats, keys.repeats and keys.entity is None))
    if keys.repeats and keys.entity is None:
        most = None if complete else limits.SAMPLE_ROWS
        entity = _numbered_entity(table, keys, {*taken, *kinds, *keys.time}, most)
        if entity is not None:
            keys = replace(keys, kinds={**kinds, entity: "code"}, entity=entity, repeats=False)
    trends = dict.fromkeys(_trends(table, keys.time[0]) - {*taken, *keys.kinds}, "date")
    return replace(keys, kinds={**keys.kinds, **trends})  # type: ignore[dict-item]


def _trends(table: SourceTable, time: int) -> set[int]:
    """The columns that only count the years, as 1, 2, 3 beside 1981, 1982, 1983."""
    head = table.profile.head
    if len(np.unique(head[:, time])) < 5:
        return set()
    with np.errstate(invalid="ignore"):
        return set(np.flatnonzero(np.ptp(head - head[:, [time]], axis=0) == 0).tolist())


def _numbered_entity(
    table: SourceTable, keys: Keys, skipped: Collection[int], most: int | None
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
        and not says(table.headers[j], "time")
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


def _varies(table: SourceTable, j: int) -> bool:
    profile = table.profile
    if profile.numeric[j]:
        return bool(profile.varies[j])
    return profile.rows > limits.SAMPLE_ROWS or profile.sample[j].drop_nulls().n_unique() > 1


def _with_parts(table: SourceTable, kinds: dict[int, Kind], column: int) -> list[Keys]:
    """The column alone, and if it holds years, with the quarters, months and days beside it."""
    choices = [Keys(kinds, (column,))]
    if says(table.headers[column], "mentions_time"):
        quarter, month, day = (
            [j for j in kinds if kinds[j] == "date_part" and says(table.headers[j], part)][:1]
            for part in DATE_PARTS
        )
        choices += [Keys(kinds, (column, *quarter), quarterly=True)] * len(quarter)
        choices += [Keys(kinds, (column, *month)), Keys(kinds, (column, *month, *day))] * len(month)
    return choices


def _texts(
    table: SourceTable, columns: Collection[int], most: int | None = None
) -> dict[int, pl.Series]:
    def texts(batch: Batch) -> dict[int, pl.Series]:
        return {j: batch.text(j)[:most] for j in columns}

    return table.batches.fold(texts, lambda a, b: {j: pl.concat([a[j], b[j]])[:most] for j in a})


def _structure(
    keys: Keys,
    texts: Mapping[int, pl.Series],
    entities: Sequence[int],
    given: int,
    complete: bool,
    private: Collection[int],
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
        pairs = (names.hash(1) ^ dates.hash(2)).n_unique()
        crossed = max(names.n_unique() * complete, dates.n_unique()) <= len(dates) / 1.5
        if pairs >= 0.95 * len(dates) and (crossed or rank < given):
            text = keys.kinds.get(j) == "text"
            spelt = names[:100].str.contains(r"\p{Ll}").any()  # Norway, and not NOR
            merits[j] = (pairs, rank < given, j not in private, text, -names.n_unique(), spelt)
    entity = max(merits, key=merits.__getitem__, default=None)
    repeats = entity is None or merits[entity][0] < len(dates)
    return replace(keys, entity=entity, repeats=repeats)
