"""What reports say of the columns: their labels and units, and the notes on how they were read."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from pcareport.data.keys.structure import Keys
from pcareport.data.model import Timeline, Variable
from pcareport.data.roles.choose import Roles
from pcareport.data.roles.themes import themes_of
from pcareport.data.table import SourceTable
from pcareport.options.data import DataOptions


def describer(table: SourceTable, roles: Roles, options: DataOptions) -> Callable[[int], Variable]:
    """Gives a column its label, unit and theme: the user's, or else the file's."""

    def by_column(texts: Mapping[str, str] | None) -> dict[int, str]:
        return {table.find(name): text for name, text in (texts or {}).items()}

    shared = Counter(table.labels.values())  # a label must tell its column from the others
    labels = {j: label for j, label in table.labels.items() if shared[label] == 1}
    labels |= by_column(options.variable_labels)
    units = {j: table.unit(j) for j in {*table.units, *table.styles}} | by_column(options.units)
    names, steps = table.names, roles.preprocess
    themes, directions = themes_of(table, roles.variables, options.themes), table.directions
    return lambda j: Variable(
        names[j],
        labels.get(j, names[j]),
        units.get(j),
        steps.get(j),
        themes.get(j),
        directions.get(j, 0),
    )


def note_keys(table: SourceTable, keys: Keys, entities: int, timeline: Timeline | None) -> None:
    """`entities` counts those of a panel, if they are the clusters."""
    if name := keys.id_name(table):
        table.note("labels", column=name)
    elif keys.label is not None and not table.headers[keys.label]:
        table.note("unnamed_labels", position=keys.label + 1)
    time = [table.names[j] for j in keys.time]
    if keys.entity is not None and entities:
        table.note("panel", entity=table.names[keys.entity], count=entities, columns=time)
    if timeline:
        first, *_, last = 2 * list(timeline.periods.values())
        holes = sum(step + 1 not in timeline.periods for step in timeline.periods) - 1
        table.note("time", columns=time, first=first, last=last, holes=holes)
    elif keys.entity is not None:
        code = "repeated_periods" if keys.repeats else "panel_unused"
        table.note(code, columns=time, entity=table.names[keys.entity])
    elif keys.repeats:
        table.note("repeated_dates", columns=time)


def note_numbers(table: SourceTable, columns: Sequence[int]) -> None:
    used = {j: table.styles[j] for j in columns if j in table.styles}
    table.note_columns("decimal_comma", (j for j in used if used[j].mark == ","))
    table.note_columns("thousands", (j for j in used if used[j].grouped))
    table.note_columns("symbols", (j for j in used if used[j].unit))
    table.note_columns("answers", (j for j in used if used[j].answers))
    table.note_columns("labelled_values", sorted({*table.scales}.intersection(columns)))
    if table.profile.flagged:
        table.note("flags", count=table.profile.flagged)


def note_similar_levels(table: SourceTable, levels: Mapping[int, Sequence[str]]) -> None:
    """Point out categories that differ only in case, width or a full stop."""
    for j, names in levels.items():
        seen: dict[str, str] = {}
        for name in names:
            folded = name
            if not (name.isascii() and name.isdigit()):  # there may be 100,000 such codes
                folded = re.sub(r" |\.(?!\d)", "", unicodedata.normalize("NFKC", name).casefold())
            if seen.setdefault(folded, name) != name:
                table.note("similar_levels", column=table.names[j], one=seen[folded], other=name)
                break
