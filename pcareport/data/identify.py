"""Find the keys, date and label the rows, and leave out those that the user names."""

from collections.abc import Collection
from dataclasses import replace

from pcareport.data import timing
from pcareport.data.keys import Keys
from pcareport.data.kinds import (
    column_kinds,
)
from pcareport.data.labels import exclude_rows, label_column, label_rows
from pcareport.data.model import Note
from pcareport.data.profile import Profile, profile_table
from pcareport.data.structure import find_structure
from pcareport.data.table import Table
from pcareport.errors import InputError
from pcareport.options.data import DataOptions


def identify_rows(
    table: Table,
    profile: Profile,
    keys: Keys,
    options: DataOptions,
    differenced: bool,
    *,
    dates_matter: bool = True,
) -> tuple[timing.Periods | None, Profile, list[Note]]:
    """Unless `dates_matter`, dates that cannot be read still label the rows, as written."""
    periods, dated = None, bool(keys.time) and not keys.repeats
    if dated:
        try:
            periods = timing.date_rows(table, keys, profile.rows, options.date_format)
        except InputError:
            if dates_matter:
                raise
    elif differenced:
        timing.count_rows(table, keys, table.find_all([options.cluster]), profile.rows)
    columns = keys.label_columns(dated)
    notes = label_rows(table, profile, keys, columns)
    notes += exclude_rows(table, options.exclude_rows, columns)
    if options.exclude_rows or ((dated or differenced) and table.batches.held):
        profile = profile_table(table)
    return periods, profile, notes


def find_keys(
    table: Table,
    profile: Profile,
    options: DataOptions,
    taken: Collection[int],
    *,
    lone_date_counts: bool = False,
) -> Keys:
    """`taken` are the columns asked for as numbers, which are not searched for keys."""
    kinds = column_kinds(table, profile, taken)
    keys = find_structure(table, profile, options, kinds, taken, lone_date_counts)
    label = table.find(options.id) if options.id else None
    if options.id is None and keys.entity is None:
        label = label_column(table, profile, keys)
    return replace(keys, label=label)
