"""What reports say of the columns: their labels, units and themes, and how they were read."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence

from pcareport.data.keys.structure import Keys
from pcareport.data.model import Timeline, Variable
from pcareport.data.roles.choose import Roles
from pcareport.data.table import SourceTable
from pcareport.errors import InputError
from pcareport.options.data import DataOptions

FEWEST_ITEMS = 3
SHORTEST_WORD = 3  # a shorter stem is no name, so its theme is called "N1–N5"
_NUMBERED = re.compile(r"([^\W\d_][^\d]*?)[\s_.-]*\d+[a-z]?|(\w+?)[_.](?:\d+|[a-z])")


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


def themes_of(
    table: SourceTable, variables: Sequence[int], given: Mapping[str, Sequence[str]] | None
) -> Mapping[int, str]:
    """By column. The user's themes add to a codebook's or the header's; stems are a last resort."""
    own: dict[int, str] = {}
    for theme, names in (given or {}).items():
        for j in table.find_all(names):
            if own.setdefault(j, theme) != theme:
                raise InputError(f'"{table.names[j]}" is in two themes, "{own[j]}" and "{theme}".')
    if table.bare:  # X1, X2, … are our own names
        return own
    return {**table.themes, **own} or _by_stem(table.names, variables)


def _by_stem(names: Sequence[str], variables: Sequence[int]) -> dict[int, str]:
    """Only if several runs of numbered items make up most of the variables."""
    runs = defaultdict[str, list[int]](list)
    for j in variables:
        if numbered := _NUMBERED.fullmatch(names[j]):
            runs[numbered[1] or numbered[2]].append(j)
    long = {stem: run for stem, run in runs.items() if len(run) >= FEWEST_ITEMS}
    if len(long) < 2 or 2 * sum(map(len, long.values())) <= len(variables):
        return {}
    return {
        j: stem if len(stem) >= SHORTEST_WORD else f"{names[run[0]]}–{names[run[-1]]}"
        for stem, run in long.items()
        for j in run
    }
