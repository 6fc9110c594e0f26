"""Find the keys, date and label the rows, and leave out those that the user names."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
import polars as pl

from pcareport.data import words
from pcareport.data.cells.dates import period_columns, read_dates
from pcareport.data.cells.kinds import Kind
from pcareport.data.keys import timing
from pcareport.data.keys.labels import exclude_rows, label_column, label_rows, with_keys
from pcareport.data.keys.private import concealed, number_values, private_columns
from pcareport.data.keys.structure import Keys, find_structure
from pcareport.data.keys.voice import Voice, are_codes
from pcareport.data.keys.window import Window
from pcareport.data.model import Conventions, Frequency
from pcareport.data.table import SourceTable
from pcareport.errors import InputError
from pcareport.options.data import DataOptions

LONGEST_NAME = 80  # characters
_QUOTE_LABELS = ("excluded_rows", "section_lines", "footnote_lines")


@dataclass(frozen=True)
class RowIdentity:
    keys: Keys
    periods: timing.Periods | None = None
    frequency: Frequency | None = None
    # Where differences run along columns of periods: the column before each, or -1.
    earlier: Mapping[int, int] = field(default_factory=dict)
    window: Window | None = None
    named: bool = False  # the rows, or a panel's entities, have labels that tell a reader something
    private: Collection[int] = ()  # the columns whose values must not be shown


def identify(
    table: SourceTable,
    options: DataOptions,
    taken: Collection[int],
    differenced: bool,
    fitted: Conventions | None = None,
) -> RowIdentity:
    """For the new rows of a `fitted` model, dates that are not needed may be unreadable."""
    private = private_columns(table, options)
    keys = find_structure(table, options, taken, fitted is not None, private)
    label = usual = table.find(options.id) if options.id else None
    if options.id is None and keys.entity is None:
        label, usual = label_column(table, keys, private), label_column(table, keys, ())
    if usual in private:
        table.note("private_labels", columns=[table.names[usual]])
    # Telephone numbers are no measurements.
    codes: dict[int, Kind] = dict.fromkeys(
        private - {*taken, *table.find_all(options.exclude)}, "code"
    )
    keys = replace(keys, kinds=codes | {**keys.kinds}, label=None if label in private else label)
    found = _dated(table, keys, options, differenced, fitted)
    found = replace(found, window=Window.of(table, found.periods, options))

    told = len(table.notes)
    distinct = _label(table, found, private)
    labelled, naming = len(table.notes), [*keys.label_columns, *(j for j in private if j == usual)]
    exclude_rows(table, options.exclude_rows, naming)
    shown = {*keys.label_columns, *table.find_all([options.cluster, options.group])}
    if shown & private:
        del table.notes[told:labelled]
        found = _numbered(table, found, sorted(shown & private))
        _label(table, found, private)
    if private & {*naming, min(keys.kinds, default=-1)}:
        table.notes[:] = [concealed(n) if n.code in _QUOTE_LABELS else n for n in table.notes]
    found = replace(found, keys=_with_exported(table, found.keys, options, distinct, private))
    return replace(found, named=bool(naming) and not _coded(table, keys, private), private=private)


def _dated(
    table: SourceTable,
    keys: Keys,
    options: DataOptions,
    differenced: bool,
    fitted: Conventions | None,
) -> RowIdentity:
    frequency = fitted.frequency if fitted and differenced else None
    across = differenced and (fitted.across if fitted else not keys.time)
    if across and len(columns := period_columns(table.headers)) > 2 - bool(fitted):
        dates = read_dates(pl.Series(list(columns.values())), "header", options.date_format)
        steps, frequency = timing.number_periods(dates, "the header", frequency)
        at = np.array([*columns, -1])[timing.previous_rows(steps, 0 * steps)]
        earlier = dict(zip(columns, at.tolist(), strict=True))
        return RowIdentity(keys, frequency=frequency, earlier=earlier)
    if keys.dated:
        try:
            keep_all = bool(fitted) or options.missing == "error"
            periods = timing.date_rows(table, keys, options.date_format, frequency, keep_all)
            return RowIdentity(keys, periods, periods.frequency)
        except InputError:
            if differenced or not fitted:
                raise
    elif differenced:
        timing.count_rows(table, keys, next(iter(table.find_all([options.cluster])), None))
    return RowIdentity(keys)


def _coded(table: SourceTable, keys: Keys, private: Collection[int]) -> bool:
    """Whether the rows, or a panel's entities, go by numbers or codes."""
    first = next(iter(keys.label_columns), None)
    if first is None or first in private:
        return True
    if keys.dated and first == keys.time[0]:
        return False
    return first not in table.profile.sample or are_codes(table.profile.sample[first])


def _label(table: SourceTable, found: RowIdentity, private: Collection[int]) -> bool:
    keys, periods, word = found.keys, found.periods, None
    if keys.label_columns and _coded(table, keys, private):
        header = table.given_name(keys.label_columns[0])
        word = header if header and not words.says(header, "row_number", "counter") else "row"
    dates = {periods.printed[s]: said for s, said in periods.spoken.items()} if periods else {}
    return label_rows(table, keys, Voice(word, dates), private)


def _with_exported(
    table: SourceTable, keys: Keys, options: DataOptions, distinct: bool, private: Collection[int]
) -> Keys:
    """The label, and a panel's entity and date. If those are not `distinct`, every code too, and
    the names that tell the rows apart together."""
    own = [keys.label] if keys.label is not None and keys.id_name(table) else []
    own += [] if keys.entity is None else [keys.entity, keys.time[0]]
    codes = [j for j, kind in keys.kinds.items() if kind == "code" and table.given_name(j)]
    others = {*codes, *table.find_all([options.strata, options.cluster])} - {*private}
    more = [] if distinct else sorted({*others, *_joint_key(table, keys, private)})
    if columns := dict.fromkeys([*own, *more]):
        table.batches.apply(partial(with_keys, {j: table.names[j] for j in columns}, keys.time))
    return replace(keys, exported=tuple(columns))


def _joint_key(table: SourceTable, keys: Keys, private: Collection[int]) -> list[int]:
    """The first two or three columns of names or codes, if no two rows agree in them all, as with
    a state and its counties. Remarks are no names."""
    sample, kinds = table.profile.sample, keys.kinds
    named = [
        j
        for j in sorted(kinds.keys() & sample.keys() - {*private})
        if kinds[j] in ("text", "code") and table.given_name(j)
        if not (sample[j].str.len_chars() > LONGEST_NAME).any()
    ]
    for first in (named[:2], named[:3]) if len(named) > 1 else ():
        if pl.DataFrame({str(j): sample[j] for j in first}).is_unique().all():
            return first
    return []


def _numbered(table: SourceTable, found: RowIdentity, columns: list[int]) -> RowIdentity:
    """Private columns that the analysis needs keep their role, and show numbers for values."""
    table.note("private_keys", columns=[table.names[j] for j in columns])
    time = found.keys.time[0] if found.periods else None
    number_values(table, [j for j in columns if j != time])
    if not (found.periods and time in columns):
        return found
    periods, batch = found.periods.numbered(), table.batches.gather()
    texts = pl.Series(map(periods.printed.get, batch.extras["steps"].tolist()), dtype=pl.String)
    table.change(lambda _: replace(batch, texts={**batch.texts, found.keys.time[0]: texts}))
    return replace(found, periods=periods)
