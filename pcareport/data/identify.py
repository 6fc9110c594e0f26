"""Give the rows their periods and labels, and leave out those that the user names."""

from pcareport.data import timing
from pcareport.data.keys import Keys
from pcareport.data.labels import exclude_rows, label_rows
from pcareport.data.model import Note
from pcareport.data.profile import Profile, profile_table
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
) -> tuple[timing.Calendar | None, Profile, list[Note]]:
    """Unless `dates_matter`, dates that cannot be read still label the rows, as written."""
    calendar, dated = None, bool(keys.time) and not keys.repeats
    if dated:
        try:
            calendar = timing.date_rows(table, keys, profile.rows, options.date_format)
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
    return calendar, profile, notes
